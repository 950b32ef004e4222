// The bus master touches only the bytes of its job, and writes only if that is a write.
module prove_master
  import litepqc_pkg::*;
(
    input logic clk_i,
    input logic on
);
  bus_job_t job_q;
  // Both count bytes from the start of the job's first word.
  logic [32:0] asked_q, end_q;
  logic [32:0] at_q;  // the place of the word that is requested
  logic [29:0] word_q;
  logic [3:0] inside_job;

  always_ff @(posedge clk_i) begin
    if (dut.u_bus_master.asks) begin
      {at_q, asked_q} <= {asked_q, asked_q + 33'd4};
      word_q <= job_q.address[31:2] + asked_q[31:2];
    end
    if (dut.u_core.start.bus) begin
      {job_q, asked_q} <= {dut.u_core.jobs.bus, 33'd0};
      end_q <= 33'(dut.u_core.jobs.bus.length) + 33'(dut.u_core.jobs.bus.address[1:0]);
    end
  end

  always_comb begin
    for (int i = 0; i < 4; i++) begin
      inside_job[i] = {at_q[32:2], 2'(i)} >= 33'(job_q.address[1:0]) && {at_q[32:2], 2'(i)} < end_q;
    end
  end

  always_comb begin
    if (on && dut.u_bus_master.request_q) begin
      the_master_selects_the_bytes_of_its_job : assert (dut.wbm_adr_o == word_q && dut.wbm_sel_o == inside_job);
      only_outputs_are_written : assert (dut.wbm_we_o == (job_q.mode == BusWrite));
    end
    if (on && dut.u_core.busy.bus) lemma_mode : assert (dut.u_bus_master.mode_q == job_q.mode);
    if (on && dut.u_core.busy.bus && dut.u_bus_master.more) begin
      lemma_cursor :
      assert (dut.u_bus_master.word == job_q.address[31:2] + asked_q[31:2] && asked_q[1:0] == 0 &&
              dut.u_bus_master.first == (asked_q == 0 ? job_q.address[1:0] : '0) &&
              34'(asked_q) + 34'(dut.u_bus_master.u_cursor.left_q) == 34'(end_q));
    end
  end
endmodule

// What the CPU writes reaches the queue, and what leaves the queue reaches the units, unchanged.
// prove_queue.sv is about the queue itself.
module prove_commands
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  logic written_q, failed_q, granted_q;
  logic [35:0] word_q;
  logic [15:0] row_q;
  word_t [11:0] operands_q;  // by register, from COMMAND on
  job_t job, stream_job_q, lanes_job_q;

  function automatic word_t operand(logic [5:0] register);
    return operands_q[register-RegCommand];
  endfunction

  assign job = '{
          command: unpack_command(operand(RegCommand)),
          polys: unpack_polys(operand(RegPolys)),
          count: 11'(operand(RegCount)),
          address: operand(RegAddress),
          length: operand(RegLength),
          tail: operand(RegTail),
          offset: operand(RegOffset),
          bound: operand(RegBound),
          factor: operand(RegFactor),
          bias: operand(RegBias),
          modulus: operand(RegModulus),
          reciprocal: operand(RegReciprocal)
      };

  always_ff @(posedge clk_i) begin
    written_q <= dut.wbs_cyc_i && dut.wbs_stb_i && !dut.wbs_ack_o && !dut.rst_i && dut.wbs_we_i &&
        &dut.wbs_sel_i && dut.wbs_adr_i inside {[RegCommand : RegReciprocal]};
    word_q <= {4'(dut.wbs_adr_i - RegCommand), dut.wbs_dat_i};
    failed_q <= ((dut.push && dut.free == 0) || dut.dispatch_error != 0) && !dut.zeroize;
    for (int i = 0; i < 12; i++) begin
      if (dut.pop && dut.queued_operand == 4'(i)) operands_q[i] <= dut.queued_data;
    end
    if (dut.zeroize) operands_q <= '0;
    if (dut.start_lanes) lanes_job_q <= job;
    if (dut.start_stream) begin
      stream_job_q <= job;
      if (is(job, OpLoad) || is(job, OpStore)) stream_job_q.length <= StateBytes;
    end
    granted_q <= dut.fetch_grant && !dut.zeroize;
    row_q <= dut.fetch_row << 1;
  end

  always_comb begin
    if (on) begin
      each_write_is_queued_once :
      assert (dut.u_queue.push_i == written_q && (!written_q || dut.u_queue.data_i == word_q));
      a_lost_word_or_a_dropped_command_is_an_error : assert (dut.halted || !failed_q);
      a_command_has_the_latest_operands : assert (dut.job == job);
      if (u_stream.state != StreamIdle) the_stream_keeps_its_command : assert (u_stream.job == stream_job_q);
      if (!(u_lanes.state inside {Idle, Flush})) the_lanes_keep_theirs : assert (u_lanes.job == lanes_job_q);
      if (granted_q) the_encoder_gets_its_row : assert (dut.u_ntt_core.issued.read_row == row_q);
    end
  end
endmodule

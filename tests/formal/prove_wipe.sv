// The secret gets into no register before a SECRET, and a wipe leaves none that depends on it.
// Every reset and wipe is taken to begin with the secret in all the registers that it can reach.
//
// prove_sweep.sv shows that the polynomial memories are blank once their sweep has ended.
module prove_wipe
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  logic exposed_q, cleared_q;
  logic [4:0] age_q;  // of the wipe, up to 20
  logic clear, exposed, closing, buffers, others;
  logic [1:0] cores, swept;

  assign clear   = dut.u_core.wipe || dut.u_core.zeroize;
  assign exposed = exposed_q && (!cleared_q || dut.u_core.wiping);
  assign closing = exposed && cleared_q;

  taint_state u_taint (
      .spill_i  (clear),
      .reads_i  (!exposed ? 2'b00 : closing ? ~swept : 2'b11),
      .cores_o  (cores),
      .buffers_o(buffers),
      .others_o (others)
  );

  always_ff @(posedge clk_i) begin
    exposed_q <= exposed;
    if (age_q < 20) age_q <= age_q + 1;
    if (dut.u_core.start.gadgets && dut.u_core.jobs.gadgets.work.kind == GadgetSecret) {exposed_q, cleared_q} <= 2'b10;
    if (clear) {exposed_q, cleared_q, age_q} <= {2'b11, 5'd0};
  end

  always_comb begin
    if (on) begin
      if (!exposed) no_register_keeps_the_secret : assert ({cores, buffers, others} == 0);
      a_wipe_outlasts_both_sweeps : assert (closing || &swept);

      if (!exposed || closing) lemma_shut : assert (`GADGETS.job_q.kind != GadgetSecret);
      if (closing) begin
        lemma_idle :
        assert ({`GADGETS.busy_o, `GADGETS.job_q.kind, `GADGETS.valid_q, `GADGETS.store_o, `SHARED.waiting_q,
                 `GADGETS.u_operands.rows_left_q, `GADGETS.u_sponge.state_q, `GADGETS.u_sponge.full_q} == 0);
        if (age_q >= 20) lemma_others : assert (!others && `GADGETS.u_sponge.free);
        if (!`SHARED.wiping_o) lemma_buffers : assert (!buffers);
      end
    end
  end

  for (genvar share = 0; share < 2; share++) begin : gen_share
    lanes_state_e state;
    assign state = lanes_state_e'(`CORE(share).u_stepper.state_q);
    assign swept[share] = !`CORE(share).u_memory.sweeping_q && !`CORE(share).u_memory.swept_q;

    always_comb begin
      if (on) begin
        if (!swept[share] || `CORE(share).table_wiping) lemma_sweep : assert (closing && state == Flush);
        if (closing) begin
          lemma_core : assert (`CORE(share).is_wipe_q && (state == Flush || (state == Idle && !cores[share])));
        end
      end
    end
  end
endmodule

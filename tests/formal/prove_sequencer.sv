// A program makes progress whatever its words are, and the engine is wiped after it.
module prove_sequencer
  import litepqc_pkg::*;
  import litepqc_plan_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  sequencer_state_e state;
  logic [2:0] age;
  logic [15:0] next, next_q;
  logic [9:0] attempts_q;
  logic steers, ran_q, took_q, dirty_q, wiping_q;

  assign state = sequencer_state_e'(dut.u_core.u_sequencer.state_q);
  assign age = dut.u_core.u_dispatch.age_q;
  assign next = dut.u_core.u_sequencer.next_q;
  assign steers = age != 0 && dut.u_core.u_dispatch.purpose == ForSequencer;

  always_ff @(posedge clk_i) begin
    {ran_q, took_q} <= {dut.u_core.running && !dut.u_core.zeroize, dut.u_core.u_sequencer.takes};
    {next_q, attempts_q} <= {next, dut.u_core.attempts};
    if (!dut.u_core.wiping) wiping_q <= 1'b0;
    if (dut.u_core.wipe) {dirty_q, wiping_q} <= 2'b01;
    if (dut.u_core.running && (state != Wipe || dut.u_core.start != 0)) dirty_q <= 1'b1;
    if (dut.u_core.zeroize) {dirty_q, wiping_q} <= '0;
  end

  always_comb begin
    if (on) begin
      a_whole_wipe_follows_every_program : assert (!ran_q || dut.u_core.running || !(dirty_q || wiping_q));
      // Both numbers have a limit, so a program takes only so many words.
      if (ran_q) begin
        the_only_way_back_counts_an_attempt :
        assert (dut.u_core.attempts == attempts_q ? 17'(next) >= 17'(next_q) + 17'(took_q) :
                11'(dut.u_core.attempts) == 11'(attempts_q) + 1);
      end
      no_busy_unit_is_started : assert ((dut.u_core.start & dut.u_core.busy) == 0 && (dut.u_core.start == 0 || !dut.u_core.wiping));
      nothing_starts_after_an_error : assert (!dut.u_core.halted || (dut.u_core.start == 0 && !dut.u_core.flow_start));

      lemma_age : assert (age inside {0, 1, 3, 7} && state <= Wipe);
      lemma_awaits : assert (age != 7 || (dut.u_core.u_dispatch.needs_q & ~dut.u_core.u_dispatch.awaits_q) == 0);
      lemma_no_unit : assert (age != 7 || dut.u_core.u_dispatch.purpose == ForUnits || dut.u_core.u_dispatch.awaits_q == 0);
      lemma_checked : assert (age != 7 || dut.u_core.u_dispatch.claim.well_formed || dut.u_core.u_dispatch.error != 0);
      lemma_ending : assert (!(state inside {Ending, Wipe} && dut.u_core.instruction_valid) && (state != Wipe || age == 0));
      if (state == Wipe) begin
        lemma_wipe : assert ((!dirty_q || dut.u_core.wipe) && !((dut.u_core.wipe || wiping_q) && dut.u_core.u_dispatch.quiet_q));
      end
      if (steers) begin
        lemma_flow :
        assert (dut.u_core.u_sequencer.holding_q && !dut.u_core.instruction_valid && dut.u_core.u_dispatch.planned_units == 0 &&
                (dut.u_core.flow.kind != FlowRun || dut.u_core.u_dispatch.barrier) &&
                (!dut.u_core.u_dispatch.claim.well_formed || dut.u_core.running != (dut.u_core.flow.kind == FlowRun)));
      end
      if (dut.u_core.running && (steers || dut.u_core.instruction_valid)) lemma_inside : assert (!next[15]);
    end
  end
endmodule

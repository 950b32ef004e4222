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

  assign state = sequencer_state_e'(`SEQUENCER.state_q);
  assign age = `DISPATCH.age_q;
  assign next = `SEQUENCER.next_q;
  assign steers = age != 0 && `DISPATCH.purpose == ForSequencer;

  always_ff @(posedge clk_i) begin
    {ran_q, took_q} <= {`CONTROL.running && !dut.u_core.zeroize, `SEQUENCER.takes};
    {next_q, attempts_q} <= {next, `CONTROL.attempts};
    if (!dut.u_core.wiping) wiping_q <= 1'b0;
    if (dut.u_core.wipe) {dirty_q, wiping_q} <= 2'b01;
    if (`CONTROL.running && (state != Wipe || dut.u_core.start != 0)) dirty_q <= 1'b1;
    if (dut.u_core.zeroize) {dirty_q, wiping_q} <= '0;
  end

  always_comb begin
    if (on) begin
      a_whole_wipe_follows_every_program : assert (!ran_q || `CONTROL.running || !(dirty_q || wiping_q));
      // Both numbers have a limit, so a program takes only so many words.
      if (ran_q) begin
        the_only_way_back_counts_an_attempt :
        assert (`CONTROL.attempts == attempts_q ? 17'(next) >= 17'(next_q) + 17'(took_q) :
                11'(`CONTROL.attempts) == 11'(attempts_q) + 1);
      end
      no_busy_unit_is_started : assert ((dut.u_core.start & dut.u_core.busy) == 0 && (dut.u_core.start == 0 || !dut.u_core.wiping));
      nothing_starts_after_an_error : assert (!`CONTROL.halted || (dut.u_core.start == 0 && !`CONTROL.flow_start));

      lemma_age : assert (age inside {0, 1, 3, 7} && state <= Wipe);
      lemma_awaits : assert (age != 7 || (`DISPATCH.needs_q & ~`DISPATCH.awaits_q) == 0);
      lemma_no_unit : assert (age != 7 || `DISPATCH.purpose == ForUnits || `DISPATCH.awaits_q == 0);
      lemma_checked : assert (age != 7 || `DISPATCH.claim.well_formed || `DISPATCH.error != 0);
      lemma_ending : assert (!(state inside {Ending, Wipe} && `CONTROL.instruction_valid) && (state != Wipe || age == 0));
      if (state == Wipe) begin
        lemma_wipe : assert ((!dirty_q || dut.u_core.wipe) && !((dut.u_core.wipe || wiping_q) && `DISPATCH.quiet_q));
      end
      if (steers) begin
        lemma_flow :
        assert (`SEQUENCER.holding_q && !`CONTROL.instruction_valid && `DISPATCH.planned_units == 0 &&
                (`CONTROL.flow.kind != FlowRun || `DISPATCH.barrier) &&
                (!`DISPATCH.claim.well_formed || `CONTROL.running != (`CONTROL.flow.kind == FlowRun)));
      end
      if (`CONTROL.running && (steers || `CONTROL.instruction_valid)) lemma_inside : assert (!next[15]);
    end
  end
endmodule

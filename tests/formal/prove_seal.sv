// From a SECRET until the end of a wipe the engine is keyed. Meanwhile it serves only the built-in
// program that asked, on every way out of it. prove_order.sv shows that it follows that program's words.
module prove_seal
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  logic runs, starts, reads_secret, keyed;
  logic keyed_q;
  logic closing_q;  // its wipe has begun
  logic built_in_q;  // the last RUN named a built-in program
  logic broken_q;  // it has dropped an instruction, or an error has stood
  logic ran_q;
  logic [3:0] flags_q, may_fall_q, to_fall_q;
  logic [Arguments-1:0] given_q;

  assign runs = `CONTROL.flow_start && `CONTROL.flow.kind == FlowRun;
  assign starts = `DISPATCH.due;
  assign reads_secret = dut.u_core.start.gadgets && dut.u_core.jobs.gadgets.work.kind == GadgetSecret;
  assign keyed = keyed_q && (!closing_q || dut.u_core.wiping);

  always_ff @(posedge clk_i) begin
    keyed_q <= keyed;
    if (reads_secret) {keyed_q, closing_q} <= 2'b10;
    if (dut.u_core.wipe || dut.u_core.zeroize) closing_q <= 1'b1;
    if (!on) keyed_q <= 1'b0;

    if (`CONTROL.halted || (`DISPATCH.leaves && !`DISPATCH.starts)) broken_q <= 1'b1;
    if (runs) {built_in_q, broken_q} <= {`CONTROL.flow.number != 8'(Loaded), 1'b0};
    {ran_q, flags_q, given_q} <= {on && `CONTROL.running, `CONTROL.flags, `CONTROL.given};
    to_fall_q <= runs ? '1 : `CONTROL.flow_start && `CONTROL.flow.kind == FlowRetry ? `CONTROL.flow.mask : '0;
    may_fall_q <= to_fall_q;
  end

  always_comb begin
    if (on) begin
      if (reads_secret) only_a_built_in_program_reads_the_secret : assert (`CONTROL.running && built_in_q);
      if (keyed && !closing_q) begin
        the_program_keeps_the_engine : assert (`CONTROL.running && built_in_q && !runs && !`CONTROL.pop);
      end
      if (keyed && closing_q) nothing_starts_before_the_wipe_ends : assert (!starts && dut.u_core.start == 0);
      if (`CONTROL.running && broken_q) nothing_starts_after_a_lost_instruction : assert (!starts);

      if (ran_q && `CONTROL.running && `SEQUENCER.state_q != 3'(Wipe)) begin
        the_arguments_stand : assert (`CONTROL.given == given_q && !`CONTROL.write_address && !`CONTROL.write_length);
        only_retry_lowers_a_flag : assert ((flags_q & ~`CONTROL.flags & ~may_fall_q) == 0);
      end
      if (`CONTROL.flow_start && `CONTROL.flow.kind != FlowSkip) begin
        a_branch_sees_every_flag : assert (dut.u_core.busy == 0 && dut.u_core.raise_flags == 0);
      end
      if (ran_q && !`CONTROL.running) a_program_leaves_no_flag : assert (`CONTROL.flags == 0);
    end
  end
endmodule

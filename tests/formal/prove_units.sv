// A unit is busy only from its start on, and nothing runs beside a wipe. Dispatch relies on both.
module prove_units
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  units_t started_q, was_busy_q, working;
  logic cleared_q, flushing;

  always_comb begin
    working = dut.u_core.busy;
    working.lanes &= !dut.u_core.u_datapath.lanes_wiping;
  end
  assign flushing = 3'(dut.u_core.u_datapath.gen_plain.u_ntt_core.u_stepper.state_q) == Flush;

  always_ff @(posedge clk_i) begin
    cleared_q  <= dut.u_core.wipe || dut.u_core.zeroize;
    started_q  <= dut.u_core.start;
    was_busy_q <= dut.u_core.busy;
  end

  always_comb begin
    if (on) begin
      if (cleared_q) begin
        a_wipe_stops_every_unit : assert (dut.u_core.wiping && working == 0);
      end else begin
        busy_rises_only_with_a_start : assert ((dut.u_core.busy & ~was_busy_q & ~started_q) == 0);
        // The squeezer's job is for its listener to cancel, at any time. The masked units are absent.
        a_start_is_taken :
        assert ((started_q & ~dut.u_core.busy &
                 ~units_t'{squeezer: 1'b1, gadgets: 1'b1, masked_sponge: 1'b1, default: '0}) == 0);
      end
      nothing_runs_beside_a_wipe : assert (!dut.u_core.wiping || working == 0);

      lemma_wiping : assert (dut.u_core.wiping || !dut.u_core.u_datapath.lanes_wiping);
      lemma_flush :
      assert ((!dut.u_core.busy.lanes || flushing == dut.u_core.u_datapath.lanes_wiping) &&
              (flushing || !(dut.u_core.u_datapath.gen_plain.u_ntt_core.memory_wiping || dut.u_core.u_datapath.gen_plain.u_ntt_core.table_wiping)));
      lemma_bus : assert (!(dut.u_bus_master.more && dut.u_bus_master.reading) ||
                          dut.u_bus_master.open_q);
    end
  end
endmodule

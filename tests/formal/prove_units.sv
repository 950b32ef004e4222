// A unit is busy only from its start on, and nothing runs beside a wipe. Dispatch relies on both.
module prove_units
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  units_t started_q, was_busy_q, working;
  units_t may_rise;
  logic cleared_q, zeroized_q;

  always_comb begin
    working = dut.u_core.busy;
    working.lanes &= !`DATAPATH.lanes_wiping;
    working.masked_sponge = 1'b0;  // It touches no memory, and clears itself during a wipe.
    may_rise = started_q;
    may_rise.masked_sponge = was_busy_q.gadgets;
  end

  always_ff @(posedge clk_i) begin
    cleared_q  <= dut.u_core.wipe || dut.u_core.zeroize;
    zeroized_q <= dut.u_core.zeroize;
    started_q  <= dut.u_core.start;
    was_busy_q <= dut.u_core.busy;
  end

  always_comb begin
    if (on) begin
      if (cleared_q) begin
        a_wipe_stops_every_unit : assert (dut.u_core.wiping && working == 0);
      end else begin
        busy_rises_only_with_a_start : assert ((dut.u_core.busy & ~was_busy_q & ~may_rise) == 0);
        // The squeezer's job is for its listener to cancel, at any time. The masked sponge takes none.
        a_start_is_taken :
        assert ((started_q & ~dut.u_core.busy &
                 ~units_t'{squeezer: 1'b1, gadgets: Shares == 1, masked_sponge: 1'b1, default: '0}) == 0);
      end
      nothing_runs_beside_a_wipe : assert (!dut.u_core.wiping || working == 0);
      if (Shares == 2) begin
        a_flag_comes_from_a_job : assert (dut.u_core.raise_flags == 0 || (was_busy_q != 0 && !zeroized_q));
        a_short_decoder_is_busy_until_it_has_said_so : assert (!`DATAPATH.decoder_short || dut.u_core.busy.decoder);
      end

      lemma_wiping : assert (dut.u_core.wiping || !`DATAPATH.lanes_wiping);
      lemma_bus : assert (!(dut.u_bus_master.more && dut.u_bus_master.reading) ||
                          dut.u_bus_master.open_q);
`ifdef SHARE
      lemma_gadgets : assert (dut.u_core.busy.gadgets || (!`GADGETS.absorbing && `GADGETS.left_q == 0));
      lemma_decoder :
      assert ((`DATAPATH.u_decoder.active_q ||
               (!`DATAPATH.store && (`DATAPATH.u_decoder.kept_q == 0 || `DATAPATH.u_decoder.full_q))) &&
              !(`DATAPATH.u_decoder.opening_q && (`DATAPATH.u_decoder.active_q || `DATAPATH.u_decoder.kept_q != 0)));
      lemma_filters :
      assert (3'(`DATAPATH.u_outlet.state_q) == Move || {`DATAPATH.u_outlet.busy, `DATAPATH.u_outlet.malformed} == 0);
`endif
    end
  end

  for (genvar share = 0; share < Shares; share++) begin : gen_share
    logic flushing;
    assign flushing = 3'(`CORE(share).u_stepper.state_q) == Flush;

    always_comb begin
      if (on) begin
        lemma_flush :
        assert ((!`CORE(share).busy_o || flushing == `CORE(share).wiping_o) &&
                (flushing || !(`CORE(share).memory_wiping || `CORE(share).table_wiping)));
        if (dut.u_core.wiping) lemma_wipe : assert (`CORE(share).is_wipe_q);
      end
    end
  end
endmodule

// The streams from the bus, the scratch memory, the inlet and the outlet keep their handshake, and
// flow only while the unit at their other end listens to them.
module prove_streams
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  localparam int Word = $bits(word_beat_t), Wide = $bits(wide_beat_t);
  port_state_e inlet, outlet;
  logic bus_reads, bus_writes, scratch_reads, staged;

  assign inlet = port_state_e'(dut.u_core.u_datapath.u_inlet.state_q);
  assign outlet = port_state_e'(dut.u_core.u_datapath.u_outlet.state_q);
  assign staged = dut.u_core.u_datapath.u_inlet.staged_q;
  assign bus_reads = dut.u_bus_master.open_q && dut.u_bus_master.streaming;
  assign bus_writes = dut.u_bus_master.open_q && !dut.u_bus_master.reading;
  assign scratch_reads = dut.u_core.u_datapath.u_scratch.open_q || dut.u_core.u_datapath.scratch_valid;

  prove_handshake #(Word) u_bus (clk_i, on, dut.read_valid, dut.u_core.u_datapath.inlet_ready, dut.read_beat);
  prove_handshake #(Word) u_scratch (clk_i, on, dut.u_core.u_datapath.scratch_valid, dut.u_core.u_datapath.inlet_ready, dut.u_core.u_datapath.scratch_beat);
  prove_handshake #(Wide) u_inlet (clk_i, on, dut.u_core.u_datapath.inlet_valid, dut.u_core.u_datapath.u_inlet.ready_i, dut.u_core.u_datapath.inlet_beat);
  prove_handshake #(Word) u_outlet (clk_i, on, dut.u_core.u_datapath.outlet_valid, dut.u_core.u_datapath.u_outlet.ready_i, dut.u_core.u_datapath.outlet_beat);

  prove_beats #(Wide) u_inlet_beats (
      .on,
      .state(inlet),
      .closed(inlet == Empty && !staged),
      .beats(dut.u_core.u_datapath.u_inlet.u_fifo.beats_q),
      .read (dut.u_core.u_datapath.u_inlet.u_fifo.read_q),
      .write(dut.u_core.u_datapath.u_inlet.u_fifo.write_q),
      .level(dut.u_core.u_datapath.u_inlet.level),
      .valid(dut.u_core.u_datapath.inlet_valid)
  );

  prove_beats #(Word) u_outlet_beats (
      .on,
      .state(outlet),
      .closed(outlet == Empty),
      .beats(dut.u_core.u_datapath.u_outlet.u_fifo.beats_q),
      .read (dut.u_core.u_datapath.u_outlet.u_fifo.read_q),
      .write(dut.u_core.u_datapath.u_outlet.u_fifo.write_q),
      .level(dut.u_core.u_datapath.u_outlet.level),
      .valid(dut.u_core.u_datapath.outlet_valid)
  );

  always_comb begin
    if (on) begin
      if (bus_reads) the_inlet_listens_to_the_bus : assert (dut.u_core.u_datapath.inlet_source == Bus && inlet inside {Open, Move});
      if (scratch_reads) begin
        the_inlet_listens_to_the_scratch_memory :
        assert (dut.u_core.u_datapath.inlet_source == ScratchMemory && inlet inside {Open, Move});
      end
      if (bus_writes) the_outlet_feeds_the_bus : assert (dut.u_core.u_datapath.outlet_sink == Bus && outlet != PortIdle);

      if (staged) lemma_staged : assert (inlet > Open && dut.u_core.u_datapath.u_inlet.beat_q.last == (inlet == Empty));
      lemma_filters :
      assert (outlet == Move || !(dut.u_core.u_datapath.u_outlet.busy != 0 || dut.u_core.u_datapath.u_outlet.filtered_valid_q));
      lemma_reply : assert (bus_reads || !dut.u_bus_master.got_q);
      lemma_request :
      assert (!dut.u_bus_master.request_q || !dut.u_bus_master.reading ||
              dut.u_bus_master.open_q);
      lemma_scratch :
      assert (!(dut.u_core.u_datapath.scratch_valid && dut.u_core.u_datapath.scratch_beat.last && dut.u_core.u_datapath.u_scratch.open_q));
    end
  end
endmodule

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

  assign inlet = port_state_e'(`DATAPATH.u_inlet.state_q);
  assign outlet = port_state_e'(`DATAPATH.u_outlet.state_q);
  assign staged = `DATAPATH.u_inlet.staged_q;
  assign bus_reads = dut.u_bus_master.open_q && dut.u_bus_master.streaming;
  assign bus_writes = dut.u_bus_master.open_q && !dut.u_bus_master.reading;
  assign scratch_reads = `DATAPATH.u_scratch.open_q || `DATAPATH.scratch_valid;

  prove_handshake #(Word) u_bus (clk_i, on, dut.read_valid, `DATAPATH.inlet_ready, dut.read_beat);
  prove_handshake #(Word) u_scratch (clk_i, on, `DATAPATH.scratch_valid, `DATAPATH.inlet_ready, `DATAPATH.scratch_beat);
  prove_handshake #(Wide) u_inlet (clk_i, on, `DATAPATH.inlet_valid, `DATAPATH.u_inlet.ready_i, `DATAPATH.inlet_beat);
  prove_handshake #(Word) u_outlet (clk_i, on, `DATAPATH.outlet_valid, `DATAPATH.u_outlet.ready_i, `DATAPATH.outlet_beat);

  prove_beats #(Wide) u_inlet_beats (
      .on,
      .state(inlet),
      .closed(inlet == Empty && !staged),
      .beats(`DATAPATH.u_inlet.u_fifo.beats_q),
      .read (`DATAPATH.u_inlet.u_fifo.read_q),
      .write(`DATAPATH.u_inlet.u_fifo.write_q),
      .level(`DATAPATH.u_inlet.level),
      .valid(`DATAPATH.inlet_valid)
  );

  prove_beats #(Word) u_outlet_beats (
      .on,
      .state(outlet),
      .closed(outlet == Empty),
      .beats(`DATAPATH.u_outlet.u_fifo.beats_q),
      .read (`DATAPATH.u_outlet.u_fifo.read_q),
      .write(`DATAPATH.u_outlet.u_fifo.write_q),
      .level(`DATAPATH.u_outlet.level),
      .valid(`DATAPATH.outlet_valid)
  );

  always_comb begin
    if (on) begin
      if (bus_reads) the_inlet_listens_to_the_bus : assert (`DATAPATH.inlet_source == Bus && inlet inside {Open, Move});
      if (scratch_reads) begin
        the_inlet_listens_to_the_scratch_memory :
        assert (`DATAPATH.inlet_source == ScratchMemory && inlet inside {Open, Move});
      end
      if (bus_writes) the_outlet_feeds_the_bus : assert (`DATAPATH.outlet_sink == Bus && outlet != PortIdle);

      if (staged) lemma_staged : assert (inlet > Open && `DATAPATH.u_inlet.beat_q.last == (inlet == Empty));
      lemma_filters :
      assert (outlet == Move || !(`DATAPATH.u_outlet.busy != 0 || `DATAPATH.u_outlet.filtered_valid_q));
      lemma_reply : assert (bus_reads || !dut.u_bus_master.got_q);
      lemma_request :
      assert (!dut.u_bus_master.request_q || !dut.u_bus_master.reading ||
              dut.u_bus_master.open_q);
      lemma_scratch :
      assert (!(`DATAPATH.scratch_valid && `DATAPATH.scratch_beat.last && `DATAPATH.u_scratch.open_q));
    end
  end
endmodule

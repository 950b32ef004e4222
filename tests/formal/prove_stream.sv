// The stream unit joins the source and the sink that its command names, and the decoder stays in its destination.
module prove_stream
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
#(
    parameter int Lanes = 4
) (
    input logic on
);
  job_t job;
  stream_state_e state;
  span_t target;
  logic [2:0] source, sink;  // memory, sponge, polynomial
  logic running, reading;

  assign job = dut.u_stream.job_q;
  assign state = stream_state_e'(dut.u_stream.state_q);
  assign running = state inside {Home, Homing, Move};
  assign reading = dut.u_stream.u_bus_master.more_q || dut.u_stream.got;
  assign target = dut.store_table ? table_destination(job) : destination(job);
  assign source = reads_memory(job) ? 3'b100 : is(job, OpEncode) ? 3'b001 : 3'b010;
  assign sink = squeezes_to_memory(job) || encodes_to_memory(job) ? 3'b100 :
      is(job, OpDecode) ? 3'b001 : 3'b010;

  always_comb begin
    if (on) begin
      if (dut.store) begin
        the_decoder_stays_in_its_destination :
        assert (u_dispatch.stream_legal && covers(target, 32'(dut.store_row) * 2 * Lanes));
      end
      if (state != StreamIdle && (is(job, OpLoad) || is(job, OpStore))) begin
        a_state_has_its_own_length : assert (job.length == StateBytes);
      end

      lemma_state : assert (state <= Close && (is(job, OpStore) || !(state inside {Home, Homing})));
      if (reading || dut.u_stream.u_bus_master.request_q) begin
        lemma_bus : assert (state == Move && !dut.u_stream.bus_error && (source[2] || (sink[2] && !reading)));
      end
      if (state != StreamIdle) begin
        lemma_job :
        assert (u_dispatch.stream_legal && job.command.opcode < OpWipe &&
                dut.u_stream.source_q == source && dut.u_stream.sink_q == sink);
      end
      if (running && is(job, OpEncode)) begin
        lemma_fetched :
        assert ($countones({dut.u_ntt_core.fetched_q, dut.u_stream.u_encoder.has_next_q}) ==
                32'(dut.u_stream.u_encoder.requested_q));
      end
      if (running && is(job, OpDecode) && !dut.u_stream.full) begin
        lemma_decoded : assert (dut.u_stream.u_decoder.pairs_q < dut.u_stream.u_decoder.wanted);
      end
    end
  end
endmodule

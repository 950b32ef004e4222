// Each command that leaves the queue starts once, or is dropped with an error. Two commands that
// run side by side share nothing that either writes.
module prove_dispatch
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
#(
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input logic clk_i,
    input logic on
);
  logic held_q, wipes_q, starts, dropped, lanes_run, flushing, stream_legal, lanes_legal;
  logic [2:0] age;
  job_t job, stream_job, lanes_job;
  span_t streamed;
  span_t [2:0] worked;

  assign age = dut.u_dispatch.age_q;
  assign {job, stream_job, lanes_job} = {dut.job, dut.u_stream.job_q, dut.u_ntt_core.job_q};
  assign starts = dut.u_dispatch.start;
  assign dropped = age[2] && (dut.halted || dut.dispatch_error != 0);
  assign lanes_run = dut.lanes_busy && !dut.wiping;
  assign flushing = 3'(dut.u_ntt_core.u_sequencer.state_q) == Flush;
  assign stream_legal = legal(stream_job, Coefficients, Twiddles);
  assign lanes_legal = legal(lanes_job, Coefficients, Twiddles);
  assign streamed = is(stream_job, OpEncode) ? first_source(stream_job) : destination(stream_job);
  assign worked = {second_source(lanes_job), first_source(lanes_job), destination(lanes_job)};

  always_ff @(posedge clk_i) begin
    if (dut.pop) held_q <= dut.u_dispatch.register_i == RegCommand;
    if (starts || dropped || dut.zeroize) begin
      if (!dut.pop || dut.zeroize) held_q <= 1'b0;
    end
    wipes_q <= starts && is(job, OpWipe) && !dut.zeroize;
  end

  function automatic logic same(span_t x, span_t y);
    return x.used ? x == y : !y.used;
  endfunction

  always_comb begin
    if (on) begin
      no_command_is_lost : assert (!(held_q && dut.pop) && held_q == age[0]);
      no_command_is_repeated : assert (held_q || !starts);
      each_goes_to_its_unit :
      assert (dut.start_lanes == (starts && on_lanes(job.command.opcode)) && dut.wipe == wipes_q &&
              dut.start_stream == (starts && job.command.opcode < OpWipe));
      only_legal_commands_start : assert (!starts || legal(job, Coefficients, Twiddles));
      no_busy_unit_is_started :
      assert (!((dut.start_lanes || dut.wipe) && dut.lanes_busy) &&
              !((dut.start_stream || dut.wipe) && dut.stream_busy));
      nothing_runs_beside_a_wipe : assert (!(dut.wiping && dut.stream_busy));
      if (lanes_run && dut.stream_busy) begin
        no_written_polynomial_is_shared :
        assert (!overlap(streamed, worked[0]) && !table_destination(stream_job).used &&
                (is(stream_job, OpEncode) || !(overlap(streamed, worked[1]) || overlap(streamed, worked[2]))));
      end

      lemma_age : assert (age inside {0, 1, 3, 7} && (age == 0 || !dut.wipe));
      lemma_wipe :
      assert ((!dut.lanes_busy || flushing == dut.wiping) &&
              (flushing || !(dut.u_ntt_core.memory_wiping || dut.u_ntt_core.table_wiping)));
      lemma_words :
      assert (job.command == unpack_command(dut.u_dispatch.command_q) &&
              job.count == dut.u_dispatch.count_q[10:0]);
      if (dut.stream_busy) begin
        lemma_stream_span :
        assert (same(streamed, dut.u_dispatch.stream_span_q) &&
                dut.u_dispatch.stream_writes_q == destination(stream_job).used &&
                dut.u_dispatch.loading_table_q == table_destination(stream_job).used);
      end
      if (lanes_run) begin
        lemma_lanes_spans :
        assert (same(worked[0], dut.u_dispatch.lanes_spans_q[0]) &&
                same(worked[1], dut.u_dispatch.lanes_spans_q[1]) &&
                same(worked[2], dut.u_dispatch.lanes_spans_q[2]));
      end
    end
  end
endmodule

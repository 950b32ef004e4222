// Only legal jobs start, and two that run side by side share nothing that either writes.
// That is shown for one granule and one byte of the scratch memory, which may be any.
module prove_dispatch
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_plan_pkg::*;
  import prove_pkg::*;
#(
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input logic       clk_i,
    input logic       on,
    input logic [9:0] watch_i
);
  typedef struct packed {
    logic decoder_writes, decoder_fills_table, encoder_reads, lanes_write;
    logic [1:0] lanes_read;
    logic inlet_reads, outlet_writes, gadgets_write;
    logic [1:0] gadgets_read;
  } touches_t;

  logic [9:0] watched_q;
  touches_t next, last_q;  // of the instruction in dispatch, and of each unit's last job
  logic one_copy_q;  // the inlet and the outlet serve the same instruction
  jobs_t jobs;
  units_t needs, awaits, runs;
  logic passed;

  assign jobs = dut.u_core.jobs;
  assign {needs, awaits, runs} = {`DISPATCH.needs_q, `DISPATCH.awaits_q, u_units.working};
  assign passed = `DISPATCH.age_q == 7 && `DISPATCH.error == 0;

  function automatic logic in_scratch(bytes_t bytes);
    return bytes.used && bytes.address >> ScratchBits == Scratch >> ScratchBits &&
        watched_q >= bytes.address[9:0] && 32'(10'(watched_q - bytes.address[9:0])) < bytes.length;
  endfunction

  function automatic logic gadgets_touch(touches_t touches);
    return touches.gadgets_write || |touches.gadgets_read;
  endfunction

  function automatic logic all_legal(units_t units);
    logic decodes = seeds(jobs) ? jobs.decoder.count != 0 :
        fits(decoded(jobs.decoder), jobs.decoder.to_table ? Twiddles : Coefficients);
    return (!units.lanes || legal(jobs.lanes, Coefficients)) && (!units.decoder || decodes) &&
        (!units.encoder || fits(encoded(jobs.encoder), Coefficients)) &&
        (!units.gadgets || fits(gathered(jobs.gadgets), Coefficients));
  endfunction

  function automatic logic watched(span_t span);
    return watched_q >= span.first && 11'(watched_q) < span.limit;
  endfunction

  always_comb begin
    next.decoder_fills_table = needs.decoder && jobs.decoder.to_table;
    next.decoder_writes = needs.decoder && !jobs.decoder.to_table && !seeds(jobs) &&
        has(decoded(jobs.decoder), 32'(watched_q));
    next.encoder_reads = needs.encoder && has(encoded(jobs.encoder), 32'(watched_q));
    next.lanes_write = needs.lanes && has(destination(jobs.lanes), 32'(watched_q));
    next.lanes_read[1] = needs.lanes && has(first_source(jobs.lanes), 32'(watched_q));
    next.lanes_read[0] = needs.lanes && has(second_source(jobs.lanes), 32'(watched_q));
    next.gadgets_write = needs.gadgets && has(gathered(jobs.gadgets), 32'(watched_q));
    next.gadgets_read[1] = needs.gadgets && has(operand(jobs.gadgets, jobs.gadgets.reads.a), 32'(watched_q));
    next.gadgets_read[0] = needs.gadgets && has(operand(jobs.gadgets, jobs.gadgets.reads.b), 32'(watched_q));
    next.inlet_reads = needs.inlet && jobs.inlet.source == ScratchMemory && in_scratch(`DISPATCH.claim.source);
    next.outlet_writes = needs.outlet && jobs.outlet.sink == ScratchMemory && in_scratch(`DISPATCH.claim.target);
  end

  always_ff @(posedge clk_i) begin
    if (!on) watched_q <= watch_i;
    if (dut.u_core.start.decoder) {last_q.decoder_writes, last_q.decoder_fills_table} <= {next.decoder_writes, next.decoder_fills_table};
    if (dut.u_core.start.encoder) last_q.encoder_reads <= next.encoder_reads;
    if (dut.u_core.start.lanes) {last_q.lanes_write, last_q.lanes_read} <= {next.lanes_write, next.lanes_read};
    if (dut.u_core.start.gadgets) {last_q.gadgets_write, last_q.gadgets_read} <= {next.gadgets_write, next.gadgets_read};
    if (dut.u_core.start.inlet) last_q.inlet_reads <= next.inlet_reads;
    if (dut.u_core.start.outlet) last_q.outlet_writes <= next.outlet_writes;
    if (dut.u_core.start.inlet || dut.u_core.start.outlet) one_copy_q <= dut.u_core.start.inlet && dut.u_core.start.outlet;
    if (!on) last_q <= '0;
  end

  // The units with whose last jobs the instruction in dispatch has a hazard.
  units_t hazards;
  always_comb begin
    hazards = '0;
    hazards.decoder = (last_q.decoder_writes && (next.encoder_reads || next.lanes_write || |next.lanes_read)) ||
        (last_q.decoder_fills_table && needs.lanes);
    hazards.encoder = last_q.encoder_reads && (next.decoder_writes || next.lanes_write);
    hazards.lanes = (last_q.lanes_write && (next.decoder_writes || next.encoder_reads)) ||
        (|last_q.lanes_read && next.decoder_writes) || next.decoder_fills_table;
    hazards.decoder |= last_q.decoder_writes && gadgets_touch(next);
    hazards.encoder |= last_q.encoder_reads && next.gadgets_write;
    hazards.lanes |= (last_q.lanes_write && gadgets_touch(next)) || (|last_q.lanes_read && next.gadgets_write);
    hazards.gadgets = (last_q.gadgets_write && (next.encoder_reads || |next.lanes_read)) ||
        (gadgets_touch(last_q) && (next.decoder_writes || next.lanes_write));
    hazards.inlet = last_q.inlet_reads && next.outlet_writes;
    hazards.outlet = last_q.outlet_writes && next.inlet_reads;
  end

  always_comb begin
    if (on) begin
      a_wipe_waits_for_every_unit : assert (!dut.u_core.wipe || (dut.u_core.busy == 0 && dut.u_core.start == 0));
      if (runs.decoder && runs.lanes) begin
        the_lanes_avoid_the_decoder :
        assert (!last_q.decoder_fills_table && !(last_q.decoder_writes && (last_q.lanes_write || |last_q.lanes_read)));
      end
      if (runs.encoder && last_q.encoder_reads) begin
        the_encoder_reads_what_nothing_writes :
        assert (!(runs.decoder && last_q.decoder_writes) && !(runs.lanes && last_q.lanes_write));
      end
      if (runs.gadgets && gadgets_touch(last_q)) begin
        the_gadgets_avoid_the_others :
        assert (!(runs.decoder && last_q.decoder_writes) && !(runs.lanes && last_q.lanes_write) &&
                !(last_q.gadgets_write && ((runs.encoder && last_q.encoder_reads) || (runs.lanes && |last_q.lanes_read))));
      end
      if (runs.inlet && runs.outlet && !one_copy_q) begin
        no_written_scratch_is_shared : assert (!(last_q.inlet_reads && last_q.outlet_writes));
      end
      only_legal_jobs_start : assert (all_legal(dut.u_core.start));
      if (dut.u_core.start.lanes) a_started_job_is_coherent : assert (coherent(jobs.lanes));
      if (passed) begin
        lemma_legal : assert (all_legal(needs));
        both_ends_of_a_stream_start_together :
        assert ((needs.bus && jobs.bus.mode == BusRead) == (needs.inlet && jobs.inlet.source == Bus) &&
                (needs.bus && jobs.bus.mode inside {BusWrite, BusCompare}) == (needs.outlet && jobs.outlet.sink == Bus));

        lemma_hazards : assert ((hazards & ~awaits) == 0);
        lemma_one_unit :
        assert ($countones({needs.decoder, needs.encoder, needs.lanes, needs.gadgets}) <= 1 &&
                (`DISPATCH.purpose == ForUnits || needs == 0) &&
                (`DISPATCH.purpose != ForWipe || `DISPATCH.barrier));
        lemma_footprint :
        assert ((watched(`DISPATCH.footprint.d) || !(next.decoder_writes || next.lanes_write || next.gadgets_write)) &&
                (watched(`DISPATCH.footprint.a) || !(next.encoder_reads || next.lanes_read[1] || next.gadgets_read[1])) &&
                (watched(`DISPATCH.footprint.b) || !(next.lanes_read[0] || next.gadgets_read[0])) &&
                (watched(`DISPATCH.footprint.scratch_read) || !next.inlet_reads) &&
                (watched(`DISPATCH.footprint.scratch_write) || !next.outlet_writes));
      end
      lemma_quiet : assert (!`DISPATCH.quiet_q || (dut.u_core.busy == 0 && !dut.u_core.wipe));
      lemma_spans :
      assert ((watched(`DISPATCH.decoder_writes_q) || !last_q.decoder_writes) &&
              (`DISPATCH.decoder_fills_table_q || !last_q.decoder_fills_table) &&
              (watched(`DISPATCH.encoder_reads_q) || !last_q.encoder_reads) &&
              (watched(`DISPATCH.lanes_write_q) || !last_q.lanes_write) &&
              (watched(`DISPATCH.lanes_read_q[0]) || !last_q.lanes_read[0]) &&
              (watched(`DISPATCH.lanes_read_q[1]) || !last_q.lanes_read[1]) &&
              (watched(`DISPATCH.gadgets_write_q) || !last_q.gadgets_write) &&
              (watched(`DISPATCH.gadgets_read_q[0]) || !last_q.gadgets_read[0]) &&
              (watched(`DISPATCH.gadgets_read_q[1]) || !last_q.gadgets_read[1]) &&
              (watched(`DISPATCH.inlet_reads_q) || !last_q.inlet_reads) &&
              (watched(`DISPATCH.outlet_writes_q) || !last_q.outlet_writes));
    end
  end
endmodule

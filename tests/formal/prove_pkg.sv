// What the manual says a job may touch, written apart from the engine's own checker.
package prove_pkg;
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;

`ifdef SHARE
  localparam int Shares = 2;
`else
  localparam int Shares = 1;
`endif

  // The states of three units, in their order there.
  typedef enum logic [2:0] {Queue, Jump, Program, Ending, Wipe} sequencer_state_e;
  typedef enum logic [2:0] {PortIdle, Open, Move, Close, Empty} port_state_e;
  typedef enum logic [2:0] {Idle, Prepare, Run, Gap, Drain, Flush} lanes_state_e;

  typedef struct packed {
    logic        used;
    logic [9:0]  first;
    logic [12:0] limit;
  } granules_t;

  function automatic granules_t granules(logic used, logic [9:0] first, logic [11:0] count);
    return '{used: used, first: first, limit: 13'(first) + 13'(count)};
  endfunction

  function automatic granules_t destination(lanes_job_t job);
    return granules(!job.test, job.walk.d, 12'(job.walk.count));
  endfunction

  function automatic granules_t first_source(lanes_job_t job);
    return granules(1'b1, job.walk.a, 12'(job.walk.count));
  endfunction

  function automatic granules_t second_source(lanes_job_t job);
    logic used = job.walk.multiply ? !job.walk.from_table : job.walk.add;
    return granules(used, job.walk.b, 12'(job.walk.count) << job.walk.pairs);
  endfunction

  function automatic granules_t decoded(decoder_job_t job);
    return granules(1'b1, job.d, 12'(job.count));
  endfunction

  function automatic logic seeds(jobs_t jobs);
    return Shares == 2 && jobs.shares.share == ToGenerator;
  endfunction

  function automatic granules_t encoded(encoder_job_t job);
    return granules(1'b1, job.a, 12'(job.count));
  endfunction

  function automatic granules_t gathered(gadget_job_t job);
    return granules(!(job.work.kind inside {GadgetTest, GadgetAbsorb}), job.d, 12'(job.count));
  endfunction

  function automatic granules_t operand(gadget_job_t job, granule_t first);
    return granules(job.reads.count != 0, first, 12'(job.reads.count));
  endfunction

  function automatic logic has(granules_t span, int unsigned granule);
    return span.used && granule >= 32'(span.first) && granule < 32'(span.limit);
  endfunction

  function automatic logic covers(granules_t span, int unsigned coefficient);
    return has(span, coefficient >> GranuleBits);
  endfunction

  function automatic logic fits(granules_t span, int entries);
    return !span.used || (span.limit > 13'(span.first) && span.limit <= 13'(entries / Granule));
  endfunction

  function automatic logic coherent(lanes_job_t job);
    walk_t walk = job.walk;
    return (walk.multiply || !walk.pairs) && !(job.test && (walk.multiply || walk.transform)) &&
        !(walk.transform && (walk.multiply || walk.add));
  endfunction

  function automatic logic legal(lanes_job_t job, int coefficients);
    walk_t walk = job.walk;
    logic [10:0] low = walk.count - 1;
    logic whole = (walk.count & low) == 0 && (11'(walk.d | walk.a) & low) == 0;
    logic layers_ok = walk.layers != 0 && {walk.count, 5'd0} >> walk.layers != 0;
    return fits(destination(job), coefficients) && fits(first_source(job), coefficients) &&
        fits(second_source(job), coefficients) && coherent(job) && (!walk.transform || (whole && layers_ok));
  endfunction
endpackage

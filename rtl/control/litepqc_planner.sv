// Reads an instruction, in one cycle: which units it needs, the job of each, and what it claims.
// Only this module and litepqc_gadget_plan_pkg know the instructions' operands. The places of bytes
// are left open here, for dispatch to fill in once the checker has found them.
module litepqc_planner
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_plan_pkg::*;
  import litepqc_gadget_plan_pkg::*;
#(
    parameter int Width  = 32,
    parameter int Shares = 1
) (
    input  logic                         clk_i,
    input  logic                         rst_i,
    input  logic                         take_i,
    input  instruction_t                 words_i,
    input  logic                         in_program_i,
    input  logic                         built_in_i,
    input  logic         [         15:0] counter_i,
    input  logic         [Arguments-1:0] given_i,
    input  word_t                        modulus_i,
    input  word_t                        reciprocal_i,

    output purpose_e                     purpose_o,
    output logic                         barrier_o,  // it waits for all earlier instructions
    output units_t                       units_o,
    output jobs_t                        jobs_o,     // RING's operands are in the lanes' job
    output flow_job_t                    flow_o,
    output claim_t                       claim_o
);
  function automatic logic rate_allowed(logic [4:0] rate);
    return rate inside {9, 13, 17, 18, 21};
  endfunction

  function automatic logic bits_allowed(logic [5:0] bits);
    return bits != 0 && bits <= 32;
  endfunction

  function automatic poly_t poly(granule_t first, count_t count);
    return '{used: 1'b1, first: first, granules: 12'(count)};
  endfunction

  function automatic bytes_t bytes(word_t address, word_t length);
    return '{used: 1'b1, address: address, length: length};
  endfunction

  function automatic word_t counted(word_t tail, logic adds);
    return {tail[31:16], tail[15:0] + (adds ? counter_i : '0)};
  endfunction

  always_ff @(posedge clk_i) begin
    if (take_i) begin
      automatic logic [5:0] opcode = words_i[0][5:0];
      automatic operands_t op = read_as_each(words_i);
      automatic purpose_e purpose = ForUnits;
      automatic units_t units = '0;
      automatic jobs_t jobs = '0;
      automatic flow_job_t flow = '0;
      automatic claim_t claim = '0;
      automatic logic allowed = 1'b1;
      automatic logic modulus_fits = 64'(modulus_i) >> Width == 0;
      automatic walk_t walk = '0;

      jobs.lanes.modulus = modulus_i;
      jobs.lanes.reciprocal = reciprocal_i;
      claim.aligned = 1'b1;

      case (opcode)
        OpRing: begin
          purpose = ForRing;
          {jobs.lanes.modulus, jobs.lanes.reciprocal} = {op.as_ring.modulus, op.as_ring.reciprocal};
        end
        OpWipe: purpose = ForWipe;

        OpAbsorb: begin
          automatic absorb_operands_t o = op.as_absorb;
          {units.inlet, units.absorber} = '1;
          claim.source = bytes(o.address, o.length);
          claim.whole = o.whole;
          allowed = o.tail_bytes <= 4 && (rate_allowed(o.rate) || !o.start) &&
              (in_program_i || !(o.whole || o.counted));
          jobs.inlet.sink = Sponge;
          jobs.inlet.continues = !o.start;
          jobs.inlet.tail_bytes = o.tail_bytes;
          jobs.inlet.tail = counted(o.tail, o.counted);
          jobs.absorber = '{
              start: o.start,
              finish: o.finish,
              brief: o.finish && !o.whole && o.length[31:7] == 0 && o.length[6:0] < 68,
              load: 1'b0,
              rate: o.rate,
              argument: o.suffix
          };
        end
        OpLoad: begin
          automatic load_operands_t o = op.as_load;
          {units.inlet, units.absorber} = '1;
          claim.source = bytes(o.address, StateBytes);
          allowed = rate_allowed(o.rate) && o.position[7:3] < o.rate;
          jobs.inlet.sink = Sponge;
          jobs.absorber = '{start: 1'b1, load: 1'b1, rate: o.rate, argument: o.position, default: '0};
        end
        OpSqueeze, OpStore: begin
          automatic logic stores = opcode == OpStore;
          automatic word_t length = stores ? StateBytes : op.as_squeeze.length;
          {units.outlet, units.squeezer} = '1;
          claim.target = bytes(stores ? op.as_store.address : op.as_squeeze.address, length);
          claim.compares = !stores && op.as_squeeze.compare;
          jobs.outlet.source = Sponge;
          jobs.bus.flag = op.as_squeeze.flag;
          jobs.squeezer = '{store: stores, to_decoder: 1'b0, length: length};
        end

        OpBlank: begin
          claim.source = bytes(op.as_blank.address, op.as_blank.length);
          {claim.compares, jobs.bus.flag} = {1'b1, op.as_blank.flag};
        end

        OpDecode, OpSample: begin
          automatic logic samples = opcode == OpSample;
          automatic decode_operands_t o = samples ? {op.as_sample, op.as_decode.address} : op.as_decode;
          {units.decoder, units.squeezer, units.inlet} = {1'b1, samples, !samples};
          claim.source = '{used: !samples, address: o.address, length: o.length};
          claim.d = '{used: !o.to_table, first: o.d, granules: 12'(o.count)};
          if (o.to_table) claim.table_limit = (28'(o.d) + 28'(o.count)) << GranuleBits;
          allowed = o.count != 0 && modulus_fits && bits_allowed(o.bits) && o.stride >= o.bits &&
              o.stride <= 32 && !(o.binomial && (o.bits[0] || o.bits > 16));
          jobs.shares.share = share_e'(o.share);
          if (o.share != 0 && o.to_table) allowed = 1'b0;
          jobs.inlet.sink = Codec;
          jobs.squeezer = '{store: 1'b0, to_decoder: 1'b1, length: o.length};
          jobs.decoder = '{
              format: {o.bits, o.negate, o.flip, o.offset, modulus_i},
              stride: o.stride,
              binomial: o.binomial,
              reject: o.reject,
              check: o.check,
              flag: o.flag,
              bound: o.bound,
              resume: o.resume,
              partial: o.partial,
              from_sponge: samples,
              to_table: o.to_table,
              d: o.d,
              count: o.count
          };
          if (Shares == 2 && jobs.shares.share == ToGenerator) begin
            {claim.d.used, jobs.decoder.format.modulus} = '0;
            allowed &= o.bits == 32 && o.offset == 0 &&
                {o.negate, o.flip, o.reject, o.check, o.resume, o.partial} == 0;
          end
        end
        OpEncode, OpFeed: begin
          automatic logic feeds = opcode == OpFeed;
          automatic encode_operands_t o = op.as_encode;
          if (feeds) {o.negate, o.flip, o.bits, o.a, o.count, o.offset} = op.as_feed;
          {units.encoder, units.outlet, units.inlet, units.absorber} = {1'b1, !feeds, feeds, feeds};
          claim.a = poly(o.a, o.count);
          claim.target = '{used: !feeds, address: o.address, length: 32'(o.count) * 32'(o.bits) * 4};
          claim.compares = !feeds && o.compare;
          if (!feeds) jobs.shares.share = share_e'(o.share);
          allowed = o.count != 0 && modulus_fits && bits_allowed(o.bits) && jobs.shares.share != ToGenerator;
          jobs.inlet = '{source: Codec, sink: Sponge, continues: 1'b1, default: '0};
          jobs.outlet.source = Codec;
          jobs.bus.flag = o.flag;
          jobs.encoder = '{format: {o.bits, o.negate, o.flip, o.offset, modulus_i}, a: o.a, count: o.count};
        end

        OpNtt: begin
          automatic ntt_operands_t o = op.as_ntt;
          {walk.transform, walk.inverse, walk.layers, walk.root} = {1'b1, o.inverse, o.layers, o.root};
          {walk.d, walk.a, walk.b, walk.count} = {o.d, o.a, o.b, o.count};
          claim.aligned = (11'(o.d | o.a) & (o.count - 1)) == 0;
          claim.built_in = o.built_in;
          claim.table_limit = (28'(o.b) << GranuleBits) + ((28'(o.root) + 1) << (o.layers - 1));
          allowed = (o.count & (o.count - 1)) == 0 && o.layers != 0 &&
              {o.count, GranuleBits'(0)} >> o.layers != 0;
        end
        OpMultiply: begin
          automatic multiply_operands_t o = op.as_multiply;
          {walk.multiply, walk.add, walk.pairs, walk.swap} = {1'b1, o.accumulate, o.pairs, o.swap};
          {walk.from_table, walk.d, walk.a, walk.b, walk.count} = {o.from_table, o.d, o.a, o.b, o.count};
          jobs.lanes.subtract = o.subtract;
          claim.b = '{used: !o.from_table, first: o.b, granules: 12'(o.count) << o.pairs};
          claim.apart = o.pairs;
          claim.built_in = o.built_in;
          if (o.from_table) claim.table_limit = (28'(o.b) + 28'(claim.b.granules)) << GranuleBits;
          allowed = !(o.pairs && o.swap) && (o.from_table || !o.built_in);
        end
        OpScale: begin
          {jobs.shares.once, walk.count, walk.d, walk.a, jobs.lanes.factor, jobs.lanes.offset} = op.as_scale;
        end
        OpAdd: begin
          {jobs.lanes.subtract, jobs.shares.once, walk.count, walk.d, walk.a, walk.b,
           jobs.lanes.factor} = op.as_add;
          walk.add = 1'b1;
          claim.b  = poly(walk.b, walk.count);
        end
        OpRound: begin
          {jobs.lanes.shift, jobs.shares.once, walk.count, walk.d, walk.a, jobs.lanes.factor,
           jobs.lanes.offset, jobs.lanes.bias} = op.as_round;
          jobs.lanes.round = 1'b1;
        end
        OpTest: begin
          {jobs.lanes.shift, jobs.lanes.flag, walk.count, walk.a, jobs.lanes.factor, jobs.lanes.offset,
           jobs.lanes.bias} = op.as_test;
          {jobs.lanes.round, jobs.lanes.test} = '1;
        end

        OpCopy: begin
          claim.source = bytes(op.as_copy.address, op.as_copy.length);
          claim.target = bytes(op.as_copy.target, op.as_copy.length);
        end
        OpSelect: begin
          claim.source = bytes(op.as_select.address, op.as_select.length);
          claim.target = bytes(op.as_select.target, op.as_select.length);
          {claim.selects, claim.other, jobs.outlet.flag} = {1'b1, op.as_select.other, op.as_select.flag};
        end
        OpPack, OpUnpack: begin
          automatic logic packs = opcode == OpPack;
          automatic pack_operands_t o = packs ? op.as_pack : op.as_unpack;
          automatic word_t maps_length = 32'(o.maps) * 32, list_length = 32'(o.most) + 32'(o.maps);
          claim.source = bytes(o.address, packs ? maps_length : list_length);
          claim.target = bytes(o.target, packs ? list_length : maps_length);
          allowed = o.most != 0 && o.maps != 0 && o.maps <= 8;
          jobs.outlet.filter = packs ? FilterPack : FilterUnpack;
          jobs.outlet.hints = '{most: o.most, maps: o.maps};
          jobs.outlet.flag = o.flag;
        end
        OpBall: begin
          automatic ball_operands_t o = op.as_ball;
          {units.outlet, units.squeezer} = '1;
          claim.target = bytes(o.address, 64);
          allowed = o.weight != 0 && o.weight <= 64;
          jobs.outlet = '{source: Sponge, sink: Bus, filter: FilterBall, weight: o.weight, default: '0};
          jobs.squeezer.length = o.length;
        end

        OpRun: {purpose, flow.kind, flow.number} = {ForSequencer, FlowRun, op.as_run};
        OpStop: {purpose, flow.kind, flow.mask, flow.result} = {ForSequencer, FlowStop, op.as_stop};
        OpRetry: begin
          {purpose, flow.kind} = {ForSequencer, FlowRetry};
          {flow.mask, flow.result, flow.distance, flow.step, flow.limit} = op.as_retry;
        end
        OpSkip: begin
          {purpose, flow.kind, flow.distance} = {ForSequencer, FlowSkip, op.as_skip.distance};
          flow.skips = given_i[op.as_skip.argument] == op.as_skip.given;
        end
        default: ;
      endcase

      if (opcode inside {OpCopy, OpSelect, OpPack, OpUnpack}) begin
        {units.inlet, units.outlet} = '1;
        {jobs.inlet.sink, jobs.outlet.source} = {Across, Across};
      end
      if (opcode inside {OpNtt, OpMultiply, OpScale, OpAdd, OpRound, OpTest}) begin
        units.lanes = 1'b1;
        claim.a = poly(walk.a, walk.count);
        claim.d = '{used: !jobs.lanes.test, first: walk.d, granules: 12'(walk.count)};
        allowed &= walk.count != 0 && modulus_fits && (modulus_i[0] || jobs.lanes.round);
      end
      if (Shares == 2 && opcode inside {[OpMaskedAbsorb : OpSecret]}) begin
        automatic gadget_plan_t plan = gadget_plan(opcode, {
          op.as_masked_absorb, op.as_masked_squeeze, op.as_masked_xor, op.as_masked_and, op.as_masked_add,
          op.as_masked_test, op.as_masked_sift, op.as_verdict, op.as_random, op.as_secret
        });
        {units.gadgets, claim.needs_masks, claim.needs_secret} = {2'b11, opcode == OpSecret};
        jobs.gadgets = plan.job;
        jobs.gadgets.work.range = counted(plan.job.work.range, plan.counted);
        claim.a = '{used: plan.job.reads.count != 0, first: plan.job.reads.a, granules: 12'(plan.job.count)};
        claim.b = '{used: claim.a.used, first: plan.job.reads.b, granules: 12'(plan.job.count)};
        claim.d = '{used: plan.writes, first: plan.job.d, granules: 12'(plan.job.count)};
        allowed = plan.allowed && (in_program_i || !plan.counted) &&
            (rate_allowed(plan.job.work.hash.rate) || !plan.job.work.hash.start);
      end
      if (Shares == 1) {allowed, jobs.shares} = {allowed && jobs.shares == 0, shares_job_t'(0)};
      jobs.lanes.walk = walk;
      jobs.lanes.built_in = claim.built_in;
      claim.well_formed = well_formed(words_i, in_program_i, built_in_i, Shares == 2);
      claim.operands_allowed = allowed;

      purpose_o <= purpose;
      barrier_o <= opcode inside {OpWipe, OpSelect, OpRun, OpStop, OpRetry};
      units_o <= units;
      jobs_o <= jobs;
      flow_o <= flow;
      claim_o <= claim;
    end
    if (rst_i) {purpose_o, barrier_o, units_o} <= '0;
  end
endmodule

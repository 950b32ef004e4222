// The planner's part for the masked instructions: the gadget unit's job for each.
package litepqc_gadget_plan_pkg;
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;

  // Their part of operands_t.
  typedef struct packed {
    masked_absorb_operands_t as_masked_absorb;
    masked_squeeze_operands_t as_masked_squeeze;
    masked_xor_operands_t as_masked_xor;
    masked_and_operands_t as_masked_and;
    masked_add_operands_t as_masked_add;
    masked_test_operands_t as_masked_test;
    masked_sift_operands_t as_masked_sift;
    verdict_operands_t as_verdict;
    random_operands_t as_random;
    secret_operands_t as_secret;
  } masked_operands_t;

  typedef struct packed {
    gadget_job_t job;
    logic        writes;   // it has a D
    logic        counted;  // the program's counter is added to its tail
    logic        allowed;
  } gadget_plan_t;

  // The five instructions with two operands. They have the same ones, but for D and JOINED.
  function automatic gadget_job_t two_operands(gadget_e kind, masked_xor_operands_t o);
    gadget_job_t job = '0;
    {job.work.kind, job.work.joined_to, job.d, job.count} = {kind, o.joined, o.d, o.count};
    {job.work.half_a, job.work.shift_a, job.work.mask_a} = {o.half_a, o.shift_a, o.mask_a};
    {job.work.shift_b, job.work.mask_b} = {o.shift_b, o.mask_b};
    job.work.b_shares = o.constant ? 2'b00 : {1'b1, !o.half_b};
    job.work.invert = o.invert || o.constant;
    job.work.carry_in = o.invert && !o.constant;
    job.reads = '{a: o.a, b: o.constant ? o.a : o.b, count: o.count};
    return job;
  endfunction

  function automatic gadget_plan_t gadget_plan(logic [5:0] opcode, masked_operands_t op);
    gadget_plan_t plan = '0;
    gadget_job_t job = '0;
    masked_xor_operands_t o = '0;
    {plan.writes, plan.allowed, job.work.mask_a} = '1;
    case (opcode)
      OpMaskedXor: job = two_operands(GadgetXor, op.as_masked_xor);
      OpMaskedAnd: job = two_operands(GadgetAnd, op.as_masked_and);
      OpMaskedAdd: job = two_operands(GadgetAdd, op.as_masked_add);
      OpMaskedTest: begin
        {o.half_a, o.half_b, o.constant, o.invert, o.shift_a, o.shift_b, o.count, o.a, o.b, o.mask_a,
         o.mask_b} = op.as_masked_test;
        {job, plan.writes} = {two_operands(GadgetTest, o), 1'b0};
      end
      OpMaskedSift: begin
        {o.half_a, o.half_b, o.constant, o.invert, o.shift_a, o.shift_b, o.count, o.d, o.a, o.b, o.mask_a,
         o.mask_b} = op.as_masked_sift;
        job = two_operands(GadgetSift, o);
      end
      OpMaskedAbsorb: begin
        masked_absorb_operands_t h = op.as_masked_absorb;
        {job.work.kind, job.count, plan.writes, plan.counted} = {GadgetAbsorb, h.count, 1'b0, h.counted};
        {job.work.half_a, job.work.shift_a, job.work.mask_a} = {h.half_a, h.shift_a, low_mask(h.bits)};
        {job.work.bits, job.work.range} = {5'(h.bits), h.tail};
        job.work.hash = {h.start, h.finish, h.tail_bytes, h.rate, h.suffix};
        job.reads = '{a: h.a, b: h.a, count: h.count};
        plan.allowed = h.tail_bytes <= 4 && h.bits <= 8 && (h.bits != 0 || h.count == 0);
      end
      OpMaskedSqueeze: begin
        masked_squeeze_operands_t h = op.as_masked_squeeze;
        {job.work.kind, job.count, job.d, job.work.joined_to} = {GadgetSqueeze, h.count, h.d, h.joined};
        {job.work.bits, job.work.mask_a} = {5'(h.bits), low_mask(h.bits)};
        plan.allowed = h.bits != 0 && h.bits <= 24;
      end
      OpVerdict: {job.work.kind, job.count, job.d, job.work.joined_to, job.work.mask_a} = {GadgetVerdict, op.as_verdict};
      OpSecret: {job.work.kind, job.work.both, job.count, job.d, job.work.mask_a} = {GadgetSecret, 1'b1, 11'd1, op.as_secret, 32'hff};
      default: {job.work.kind, job.work.both, job.count, job.d, job.work.range} = {GadgetRandom, op.as_random};
    endcase
    plan.allowed &= job.work.joined_to != 2'b10 && (job.count != 0 || opcode == OpMaskedAbsorb);
    plan.job = job;
    return plan;
  endfunction
endpackage

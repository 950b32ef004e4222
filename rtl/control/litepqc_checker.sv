// Finds what an instruction touches, one cycle after its claim is presented, and after two where its
// bytes are and whether it is allowed. The units rely on this: an instruction that passes ends, and
// stays inside its operands. In a program, those lie inside the arguments or the scratch memory.
// All bytes on the bus lie inside the window, once that is locked.
module litepqc_checker
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_plan_pkg::*;
  import litepqc_programs_pkg::BuiltInTwiddles;
#(
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input  logic                               clk_i,
    input  logic                               enable_i,
    input  claim_t                             claim_i,
    input  logic                               in_program_i,
    input  logic                               seeded_i,
    input  logic                               has_secret_i,
    input  window_t                            window_i,
    output logic       [$clog2(Arguments)-1:0] argument_o,
    input  word_t                              argument_address_i,
    input  word_t                              argument_length_i,
    output footprint_t                         footprint_o,
    output place_t                             place_o,
    output logic       [                  3:0] error_o
);
  function automatic logic in_scratch(word_t address);
    return in_program_i && (address & Scratch) != 0;
  endfunction

  function automatic logic fits_scratch(word_t address, word_t length);
    return (address ^ Scratch) >> (ScratchBits + 1) == 0 && length >> (ScratchBits + 1) == 0 &&
        12'(address[ScratchBits:0]) + 12'(length[ScratchBits:0]) <= 12'(ScratchBytes);
  endfunction

  function automatic logic fits_memory(poly_t poly);
    return !poly.used || 13'(poly.first) + 13'(poly.granules) <= 13'(Coefficients / Granule);
  endfunction

  function automatic span_t span(logic used, logic [9:0] first, logic [10:0] length);
    return '{first: first, limit: used ? 11'(first) + length : '0};
  endfunction

  function automatic logic collides(span_t d, span_t source);
    return overlap(d, source) && (claim_i.apart || d.first != source.first);
  endfunction

  bytes_t source, target, outer;  // the outer one is on the bus
  logic reads_scratch, writes_scratch, reads_bus, writes_bus;
  assign source = claim_i.source;
  assign target = claim_i.target;
  assign reads_scratch = source.used && in_scratch(source.address);
  assign writes_scratch = target.used && in_scratch(target.address);
  assign reads_bus = source.used && !reads_scratch;
  assign writes_bus = target.used && !writes_scratch;
  assign outer = reads_bus ? source : '{writes_bus, target.address, target.length};
  assign argument_o = $clog2(Arguments)'(outer.address >> ArgumentShift);

  logic operands_ok_q;
  logic polys_ok_q;
  logic scratch_ok_q;
  logic bounded_q;  // the bytes must lie in an argument
  logic confined_q;  // and in the window
  word_t base_q;
  word_t room_q;
  word_t offset_q;
  logic [32:0] end_q;

  logic [32:0] address;
  logic outside;
  assign address = 33'(base_q) + 33'(offset_q);
  assign outside = address < {1'b0, window_i.first, 2'b00} ||
      34'(base_q) + 34'(end_q) > {32'(window_i.last) + 32'd1, 2'b00};

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      automatic word_t offset = in_program_i ? 32'(outer.address[ArgumentShift-1:0]) : outer.address;
      footprint_o.d <= span(claim_i.d.used, claim_i.d.first, 11'(claim_i.d.granules));
      footprint_o.a <= span(claim_i.a.used, claim_i.a.first, 11'(claim_i.a.granules));
      footprint_o.b <= span(claim_i.b.used, claim_i.b.first, 11'(claim_i.b.granules));
      footprint_o.scratch_read <= span(reads_scratch, 10'(source.address), 11'(source.length));
      footprint_o.scratch_write <= span(writes_scratch, 10'(target.address), 11'(target.length));
      operands_ok_q <= claim_i.operands_allowed && !(reads_bus && writes_bus) &&
          !(claim_i.compares && (reads_scratch || writes_scratch)) && !(claim_i.whole && reads_scratch) &&
          !(claim_i.selects && !(reads_scratch && in_scratch(claim_i.other) &&
                                 source.address[1:0] == 0 && claim_i.other[1:0] == 0));
      polys_ok_q <= claim_i.aligned && fits_memory(claim_i.d) && fits_memory(claim_i.a) &&
          fits_memory(claim_i.b) &&
          claim_i.table_limit <= (claim_i.built_in ? 28'(BuiltInTwiddles) : 28'(Twiddles));
      scratch_ok_q <= (!reads_scratch || fits_scratch(source.address, source.length)) &&
          (!writes_scratch || fits_scratch(target.address, target.length)) &&
          (!claim_i.selects || fits_scratch(claim_i.other, source.length));
      bounded_q <= in_program_i && outer.used;
      confined_q <= window_i.locked && outer.used && (claim_i.whole ? argument_length_i : outer.length) != 0;
      base_q <= in_program_i ? argument_address_i : '0;
      room_q <= argument_length_i;
      offset_q <= offset;
      end_q <= claim_i.whole ? 33'(argument_length_i) : 33'(offset) + 33'(outer.length);
      place_o.length <= outer.length;
      place_o.other <= scratch_address_t'(claim_i.other);
      {place_o.reads_bus, place_o.writes_bus} <= {reads_bus, writes_bus};

      // The second cycle.
      place_o.address <= 32'(address);
      if (claim_i.whole) place_o.length <= room_q;
      if (!claim_i.well_formed) error_o <= ErrOpcode;
      else if (!operands_ok_q) error_o <= ErrOperand;
      else if (!polys_ok_q || collides(footprint_o.d, footprint_o.a) ||
               collides(footprint_o.d, footprint_o.b)) error_o <= ErrRange;
      else if (!scratch_ok_q || (bounded_q &&
               (claim_i.whole ? offset_q != 0 : end_q > 33'(room_q)))) error_o <= ErrArgument;
      else if (confined_q && outside) error_o <= ErrWindow;
      else if (claim_i.needs_secret && !has_secret_i) error_o <= ErrNoSecret;
      else if (claim_i.needs_masks && !seeded_i) error_o <= ErrUnseeded;
      else error_o <= '0;
    end
  end
endmodule

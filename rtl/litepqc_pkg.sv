// Types and modular arithmetic that the units share.
package litepqc_pkg;
  import litepqc_interface_pkg::*;

  typedef logic [31:0] word_t;

  localparam int GranuleBits = $clog2(Granule);

  localparam int GearboxBits = 512;
  typedef logic [$clog2(GearboxBits):0] level_t;

  // A command with its operands. A unit keeps a copy while it runs, and uses only part of it.
  typedef struct packed {
    command_t    command;
    polys_t      polys;
    logic [10:0] count;
    word_t       address;
    word_t       length;
    word_t       tail;
    word_t       offset;
    word_t       bound;
    word_t       factor;
    word_t       bias;
    word_t       modulus;
    word_t       reciprocal;
  } job_t;

  // The granules [first, limit) of polynomial memory that an operand covers.
  typedef struct packed {
    logic        used;
    logic [9:0]  first;
    logic [12:0] limit;
  } span_t;

  function automatic logic overlap(span_t x, span_t y);
    return x.used && y.used && 13'(x.first) < y.limit && 13'(y.first) < x.limit;
  endfunction

  function automatic logic on_lanes(logic [3:0] opcode);
    return opcode inside {OpNtt, OpMultiply, OpLinear, OpRound};
  endfunction

  // For x + y < 2q. With q = 0 this and mod_sub work modulo 2^32.
  function automatic word_t mod_add(word_t x, word_t y, word_t q);
    logic [32:0] sum = 33'(x) + 33'(y);
    logic [33:0] reduced = 34'(sum) - 34'(q);
    return 32'(reduced[33] ? 34'(sum) : reduced);
  endfunction

  // For -q <= x - y < q.
  function automatic word_t mod_sub(word_t x, word_t y, word_t q);
    logic [32:0] difference = 33'(x) - 33'(y);
    return difference[31:0] + (difference[32] ? q : '0);
  endfunction

  // The low `bits` bits, for 0 to 32.
  function automatic word_t low_mask(logic [5:0] bits);
    return ~(32'hffffffff << bits);
  endfunction
endpackage

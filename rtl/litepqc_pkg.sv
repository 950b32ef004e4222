// What passes between the units, and the modular arithmetic that they share.
package litepqc_pkg;
  import litepqc_interface_pkg::*;

  typedef logic [31:0] word_t;
  typedef logic [9:0] granule_t;  // a place in polynomial memory or in the table
  typedef logic [10:0] count_t;  // a length in granules

  typedef logic [31:0][7:0] secret_t;  // the device secret

  localparam int GranuleBits = $clog2(Granule);
  localparam int ScratchBits = $clog2(ScratchBytes);
  typedef logic [ScratchBits-1:0] scratch_address_t;

  // Streams. A beat passes in a cycle in which both valid and ready are high, and holds its bytes
  // from `first` up to but not including `stop`, which may be none. Each job's stream ends with one
  // beat that is `last`.

  typedef struct packed {
    word_t      data;
    logic [1:0] first;
    logic [2:0] stop;
    logic       last;
  } word_beat_t;

  typedef struct packed {
    logic [63:0] data;
    logic [2:0]  first;
    logic [3:0]  stop;
    logic        last;
  } wide_beat_t;

  // Jobs. A unit takes one when `start_i` is high, which is only while it is not busy.

  typedef enum logic [1:0] {
    BusRead,
    BusWrite,
    BusCompare,
    BusBlank
  } bus_mode_e;

  typedef struct packed {
    bus_mode_e  mode;
    word_t      address;
    word_t      length;
    logic [1:0] flag;
  } bus_job_t;

  typedef struct packed {
    scratch_address_t     address;
    logic [ScratchBits:0] length;
  } scratch_read_job_t;

  typedef enum logic [2:0] {
    Bus,
    ScratchMemory,
    Sponge,
    Codec,  // the encoder as a source, and the decoder as a sink
    Across  // from the inlet to the outlet
  } port_e;

  typedef struct packed {
    port_e      source;
    port_e      sink;
    logic       continues;  // the bytes join those that the sponge has already
    logic [2:0] tail_bytes;
    word_t      tail;
  } inlet_job_t;

  typedef enum logic [1:0] {
    FilterNone,
    FilterBall,
    FilterPack,
    FilterUnpack
  } filter_e;

  typedef struct packed {
    logic [7:0] most;
    logic [3:0] maps;
  } hints_job_t;

  typedef struct packed {
    port_e      source;
    port_e      sink;
    logic [1:0] skip;    // the bytes of the first word that lie before the target
    filter_e    filter;
    logic [6:0] weight;
    hints_job_t hints;
    logic [1:0] flag;
  } outlet_job_t;

  typedef struct packed {
    logic       start;
    logic       finish;
    logic       brief;     // fewer than 72 bytes come between the start and the finish
    logic       load;
    logic [4:0] rate;
    logic [7:0] argument;  // the suffix, or the position of a load
  } absorb_job_t;

  typedef struct packed {
    logic  store;
    logic  to_decoder;
    word_t length;
  } squeeze_job_t;

  // How fields stand for coefficients, in both directions.
  typedef struct packed {
    logic [5:0] bits;
    logic       negate;
    logic       flip;
    word_t      offset;
    word_t      modulus;
  } format_t;

  typedef struct packed {
    format_t    format;
    logic [5:0] stride;
    logic       binomial;
    logic       reject;
    logic       check;
    logic [1:0] flag;
    word_t      bound;
    logic       resume;
    logic       partial;
    logic       from_sponge;
    logic       to_table;
    granule_t   d;
    count_t     count;
  } decoder_job_t;

  typedef struct packed {
    format_t  format;
    granule_t a;
    count_t   count;
  } encoder_job_t;

  // Which rows the NTT core visits, and in what order.
  typedef struct packed {
    logic        transform;
    logic        inverse;
    logic [3:0]  layers;
    logic [11:0] root;
    logic        multiply;
    logic        add;
    logic        pairs;
    logic        swap;
    logic        from_table;
    granule_t    d;
    granule_t    a;
    granule_t    b;
    count_t      count;
  } walk_t;

  typedef struct packed {
    walk_t      walk;
    logic       built_in;
    logic       subtract;
    logic       round;
    logic       test;
    logic [1:0] flag;
    logic [5:0] shift;
    word_t      offset;
    word_t      factor;
    word_t      bias;
    word_t      modulus;
    word_t      reciprocal;
  } lanes_job_t;

  // The operand SHARE.
  typedef enum logic [1:0] {
    BothShares,
    FirstShare,
    SecondShare,
    ToGenerator
  } share_e;

  // With two shares, this goes with each job of the decoder, the encoder and the lanes.
  typedef struct packed {
    share_e share;
    logic   once;
  } shares_job_t;

  typedef enum logic [3:0] {
    GadgetXor,
    GadgetAnd,
    GadgetAdd,
    GadgetTest,
    GadgetSift,
    GadgetAbsorb,
    GadgetSqueeze,
    GadgetVerdict,
    GadgetRandom,
    GadgetSecret
  } gadget_e;

  typedef struct packed {
    logic       start;
    logic       finish;
    logic [2:0] tail_bytes;
    logic [4:0] rate;
    logic [7:0] suffix;
  } masked_hash_t;

  typedef struct packed {
    gadget_e      kind;
    logic         half_a;
    logic [4:0]   shift_a;
    word_t        mask_a;
    logic [1:0]   b_shares;   // those that count
    logic         invert;
    logic [4:0]   shift_b;
    word_t        mask_b;
    logic         carry_in;
    logic [1:0]   joined_to;  // the shares that get the joined result
    logic         both;
    word_t        range;      // or the tail of a hash
    logic [4:0]   bits;
    masked_hash_t hash;
  } gadget_work_t;

  // The polynomials that a gadget reads. If it has only one, b is a.
  typedef struct packed {
    granule_t a;
    granule_t b;
    count_t   count;
  } gadget_rows_t;

  typedef struct packed {
    gadget_work_t work;
    gadget_rows_t reads;
    granule_t     d;
    count_t       count;
  } gadget_job_t;

  typedef enum logic [1:0] {
    FlowRun,
    FlowStop,
    FlowRetry,
    FlowSkip
  } flow_e;

  typedef struct packed {
    flow_e       kind;
    logic [7:0]  number;
    logic [3:0]  mask;
    logic [3:0]  result;
    logic [13:0] distance;
    logic [5:0]  step;
    logic [9:0]  limit;
    logic        skips;
  } flow_job_t;

  // One bit for each unit that takes jobs. A new unit joins here and in jobs_t, litepqc_planner says
  // which instructions need it, and litepqc_dispatch what it must wait for.
  typedef struct packed {
    logic bus;
    logic inlet;
    logic outlet;
    logic absorber;
    logic squeezer;
    logic decoder;
    logic encoder;
    logic lanes;
    logic gadgets;
    logic masked_sponge;  // takes no job of its own, but goes on after one of the gadgets'
  } units_t;

  typedef struct packed {
    bus_job_t          bus;
    scratch_read_job_t scratch_read;   // starts with the inlet's job, if that is its source
    scratch_address_t  scratch_write;  // and this with the outlet's
    inlet_job_t        inlet;
    outlet_job_t       outlet;
    absorb_job_t       absorber;
    squeeze_job_t      squeezer;
    decoder_job_t      decoder;
    encoder_job_t      encoder;
    lanes_job_t        lanes;
    gadget_job_t       gadgets;
    shares_job_t       shares;
  } jobs_t;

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

  // The bytes of a word from `first` up to but not including `stop`.
  function automatic logic [3:0] byte_mask(logic [1:0] first, logic [2:0] stop);
    return (4'hf << first) & ~(4'hf << stop);
  endfunction
endpackage

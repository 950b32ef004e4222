// Generated from rtl/registers.toml and rtl/instructions.toml by `make generate`.
package litepqc_interface_pkg;
  localparam int Id = 'h4c505102;
  localparam int Granule = 'h20;
  localparam int QueueWords = 'h200;
  localparam int StateBytes = 'hc8;
  localparam int Arguments = 'h8;
  localparam int ScratchBytes = 'h400;
  localparam int Scratch = 'h80000000;
  localparam int ArgumentShift = 'h1c;
  localparam int Masked = 'h20;
  localparam int Sealed = 'h40;
  localparam int Loaded = 'hff;
  localparam int LongestInstruction = 6;
  localparam logic [5:0] RegId = 0;
  localparam logic [5:0] RegCapability = 1;
  localparam logic [5:0] RegStatus = 2;
  localparam logic [5:0] RegControl = 3;
  localparam logic [5:0] RegFlags = 4;
  localparam logic [5:0] RegInterrupt = 5;
  localparam logic [5:0] RegTag = 6;
  localparam logic [5:0] RegPrograms = 7;
  localparam logic [5:0] RegBusySponge = 8;
  localparam logic [5:0] RegBusyCodec = 9;
  localparam logic [5:0] RegBusyLanes = 10;
  localparam logic [5:0] RegBusyBus = 11;
  localparam logic [5:0] RegAttempts = 12;
  localparam logic [5:0] RegProgram = 13;
  localparam logic [5:0] RegWindowFirst = 14;
  localparam logic [5:0] RegWindowLast = 15;
  localparam logic [5:0] RegInstruction = 16;
  localparam logic [5:0] RegOperand = 17;
  localparam logic [5:0] RegAddress = 32;
  localparam logic [5:0] RegLength = 40;
  localparam logic [5:0] OpRing = 1;
  localparam logic [5:0] OpWipe = 2;
  localparam logic [5:0] OpAbsorb = 8;
  localparam logic [5:0] OpSqueeze = 9;
  localparam logic [5:0] OpLoad = 10;
  localparam logic [5:0] OpStore = 11;
  localparam logic [5:0] OpBlank = 12;
  localparam logic [5:0] OpDecode = 16;
  localparam logic [5:0] OpSample = 17;
  localparam logic [5:0] OpEncode = 18;
  localparam logic [5:0] OpFeed = 19;
  localparam logic [5:0] OpNtt = 24;
  localparam logic [5:0] OpMultiply = 25;
  localparam logic [5:0] OpScale = 26;
  localparam logic [5:0] OpAdd = 27;
  localparam logic [5:0] OpRound = 28;
  localparam logic [5:0] OpTest = 29;
  localparam logic [5:0] OpCopy = 32;
  localparam logic [5:0] OpSelect = 33;
  localparam logic [5:0] OpPack = 34;
  localparam logic [5:0] OpUnpack = 35;
  localparam logic [5:0] OpBall = 36;
  localparam logic [5:0] OpMaskedAbsorb = 38;
  localparam logic [5:0] OpMaskedSqueeze = 39;
  localparam logic [5:0] OpMaskedXor = 40;
  localparam logic [5:0] OpMaskedAnd = 41;
  localparam logic [5:0] OpMaskedAdd = 42;
  localparam logic [5:0] OpMaskedTest = 43;
  localparam logic [5:0] OpMaskedSift = 44;
  localparam logic [5:0] OpVerdict = 45;
  localparam logic [5:0] OpRandom = 46;
  localparam logic [5:0] OpSecret = 47;
  localparam logic [5:0] OpRun = 48;
  localparam logic [5:0] OpStop = 49;
  localparam logic [5:0] OpRetry = 50;
  localparam logic [5:0] OpSkip = 51;
  localparam logic [3:0] ErrOpcode = 1;
  localparam logic [3:0] ErrOperand = 2;
  localparam logic [3:0] ErrRange = 3;
  localparam logic [3:0] ErrOverflow = 4;
  localparam logic [3:0] ErrBus = 5;
  localparam logic [3:0] ErrShort = 6;
  localparam logic [3:0] ErrRegister = 7;
  localparam logic [3:0] ErrProgram = 8;
  localparam logic [3:0] ErrArgument = 9;
  localparam logic [3:0] ErrUnseeded = 10;
  localparam logic [3:0] ErrFault = 11;
  localparam logic [3:0] ErrWindow = 12;
  localparam logic [3:0] ErrNoSecret = 13;

  typedef struct packed {
    logic [3:0] program_words;
    logic [3:0] twiddles;
    logic [2:0] reserved_21;
    logic [4:0] coefficients;
    logic [1:0] reserved_14;
    logic [5:0] width;
    logic [2:0] reserved_5;
    logic masked;
    logic [3:0] lanes;
  } capability_t;

  typedef struct packed {
    logic [9:0] free;
    logic [3:0] reserved_12;
    logic [3:0] error;
    logic [3:0] result;
    logic reserved_3;
    logic locked;
    logic unfilled;
    logic busy;
  } status_t;

  typedef struct packed {
    logic lock;
    logic clear_program;
    logic clear_counters;
    logic clear_flags;
    logic clear_error;
    logic zeroize;
  } control_t;

  typedef struct packed {
    logic error;
    logic idle;
  } interrupt_t;

  typedef logic [LongestInstruction-1:0][31:0] instruction_t;

  typedef struct packed {
    logic [31:0] modulus;
    logic [31:0] reciprocal;
  } ring_operands_t;

  typedef struct packed {
    logic start;
    logic finish;
    logic [2:0] tail_bytes;
    logic [4:0] rate;
    logic whole;
    logic counted;
    logic [7:0] suffix;
    logic [31:0] address;
    logic [31:0] length;
    logic [31:0] tail;
  } absorb_operands_t;

  typedef struct packed {
    logic compare;
    logic [1:0] flag;
    logic [31:0] address;
    logic [31:0] length;
  } squeeze_operands_t;

  typedef struct packed {
    logic [4:0] rate;
    logic [7:0] position;
    logic [31:0] address;
  } load_operands_t;

  typedef struct packed {
    logic [31:0] address;
  } store_operands_t;

  typedef struct packed {
    logic [1:0] flag;
    logic [31:0] address;
    logic [31:0] length;
  } blank_operands_t;

  typedef struct packed {
    logic negate;
    logic flip;
    logic binomial;
    logic reject;
    logic check;
    logic resume;
    logic partial;
    logic to_table;
    logic [1:0] flag;
    logic [5:0] bits;
    logic [1:0] share;
    logic [5:0] stride;
    logic [9:0] d;
    logic [10:0] count;
    logic [31:0] length;
    logic [31:0] offset;
    logic [31:0] bound;
    logic [31:0] address;
  } decode_operands_t;

  typedef struct packed {
    logic negate;
    logic flip;
    logic binomial;
    logic reject;
    logic check;
    logic resume;
    logic partial;
    logic to_table;
    logic [1:0] flag;
    logic [5:0] bits;
    logic [1:0] share;
    logic [5:0] stride;
    logic [9:0] d;
    logic [10:0] count;
    logic [31:0] length;
    logic [31:0] offset;
    logic [31:0] bound;
  } sample_operands_t;

  typedef struct packed {
    logic negate;
    logic flip;
    logic compare;
    logic [1:0] flag;
    logic [5:0] bits;
    logic [1:0] share;
    logic [9:0] a;
    logic [10:0] count;
    logic [31:0] address;
    logic [31:0] offset;
  } encode_operands_t;

  typedef struct packed {
    logic negate;
    logic flip;
    logic [5:0] bits;
    logic [9:0] a;
    logic [10:0] count;
    logic [31:0] offset;
  } feed_operands_t;

  typedef struct packed {
    logic inverse;
    logic built_in;
    logic [3:0] layers;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
    logic [11:0] root;
  } ntt_operands_t;

  typedef struct packed {
    logic accumulate;
    logic subtract;
    logic pairs;
    logic swap;
    logic from_table;
    logic built_in;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
  } multiply_operands_t;

  typedef struct packed {
    logic once;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [31:0] factor;
    logic [31:0] offset;
  } scale_operands_t;

  typedef struct packed {
    logic subtract;
    logic once;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
    logic [31:0] factor;
  } add_operands_t;

  typedef struct packed {
    logic [5:0] shift;
    logic once;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [31:0] factor;
    logic [31:0] offset;
    logic [31:0] bias;
  } round_operands_t;

  typedef struct packed {
    logic [5:0] shift;
    logic [1:0] flag;
    logic [10:0] count;
    logic [9:0] a;
    logic [31:0] factor;
    logic [31:0] offset;
    logic [31:0] bias;
  } test_operands_t;

  typedef struct packed {
    logic [31:0] address;
    logic [31:0] length;
    logic [31:0] target;
  } copy_operands_t;

  typedef struct packed {
    logic [1:0] flag;
    logic [31:0] address;
    logic [31:0] length;
    logic [31:0] target;
    logic [31:0] other;
  } select_operands_t;

  typedef struct packed {
    logic [7:0] most;
    logic [1:0] flag;
    logic [3:0] maps;
    logic [31:0] address;
    logic [31:0] target;
  } pack_operands_t;

  typedef struct packed {
    logic [7:0] most;
    logic [1:0] flag;
    logic [3:0] maps;
    logic [31:0] address;
    logic [31:0] target;
  } unpack_operands_t;

  typedef struct packed {
    logic [6:0] weight;
    logic [31:0] address;
    logic [31:0] length;
  } ball_operands_t;

  typedef struct packed {
    logic start;
    logic finish;
    logic [2:0] tail_bytes;
    logic [4:0] rate;
    logic half_a;
    logic counted;
    logic [7:0] suffix;
    logic [5:0] bits;
    logic [9:0] a;
    logic [10:0] count;
    logic [4:0] shift_a;
    logic [31:0] tail;
  } masked_absorb_operands_t;

  typedef struct packed {
    logic [5:0] bits;
    logic [10:0] count;
    logic [9:0] d;
    logic [1:0] joined;
  } masked_squeeze_operands_t;

  typedef struct packed {
    logic half_a;
    logic half_b;
    logic constant;
    logic invert;
    logic [4:0] shift_a;
    logic [4:0] shift_b;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
    logic [1:0] joined;
    logic [31:0] mask_a;
    logic [31:0] mask_b;
  } masked_xor_operands_t;

  typedef struct packed {
    logic half_a;
    logic half_b;
    logic constant;
    logic invert;
    logic [4:0] shift_a;
    logic [4:0] shift_b;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
    logic [1:0] joined;
    logic [31:0] mask_a;
    logic [31:0] mask_b;
  } masked_and_operands_t;

  typedef struct packed {
    logic half_a;
    logic half_b;
    logic constant;
    logic invert;
    logic [4:0] shift_a;
    logic [4:0] shift_b;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
    logic [1:0] joined;
    logic [31:0] mask_a;
    logic [31:0] mask_b;
  } masked_add_operands_t;

  typedef struct packed {
    logic half_a;
    logic half_b;
    logic constant;
    logic invert;
    logic [4:0] shift_a;
    logic [4:0] shift_b;
    logic [10:0] count;
    logic [9:0] a;
    logic [9:0] b;
    logic [31:0] mask_a;
    logic [31:0] mask_b;
  } masked_test_operands_t;

  typedef struct packed {
    logic half_a;
    logic half_b;
    logic constant;
    logic invert;
    logic [4:0] shift_a;
    logic [4:0] shift_b;
    logic [10:0] count;
    logic [9:0] d;
    logic [9:0] a;
    logic [9:0] b;
    logic [31:0] mask_a;
    logic [31:0] mask_b;
  } masked_sift_operands_t;

  typedef struct packed {
    logic [10:0] count;
    logic [9:0] d;
    logic [1:0] joined;
    logic [31:0] mask_a;
  } verdict_operands_t;

  typedef struct packed {
    logic both;
    logic [10:0] count;
    logic [9:0] d;
    logic [31:0] range;
  } random_operands_t;

  typedef struct packed {
    logic [9:0] d;
  } secret_operands_t;

  typedef struct packed {
    logic [7:0] number;
  } run_operands_t;

  typedef struct packed {
    logic [3:0] mask;
    logic [3:0] result;
  } stop_operands_t;

  typedef struct packed {
    logic [3:0] mask;
    logic [3:0] result;
    logic [13:0] distance;
    logic [5:0] step;
    logic [9:0] limit;
  } retry_operands_t;

  typedef struct packed {
    logic [2:0] argument;
    logic given;
    logic [13:0] distance;
  } skip_operands_t;

  // An instruction's words, read as each kind of instruction.
  typedef struct packed {
    ring_operands_t as_ring;
    absorb_operands_t as_absorb;
    squeeze_operands_t as_squeeze;
    load_operands_t as_load;
    store_operands_t as_store;
    blank_operands_t as_blank;
    decode_operands_t as_decode;
    sample_operands_t as_sample;
    encode_operands_t as_encode;
    feed_operands_t as_feed;
    ntt_operands_t as_ntt;
    multiply_operands_t as_multiply;
    scale_operands_t as_scale;
    add_operands_t as_add;
    round_operands_t as_round;
    test_operands_t as_test;
    copy_operands_t as_copy;
    select_operands_t as_select;
    pack_operands_t as_pack;
    unpack_operands_t as_unpack;
    ball_operands_t as_ball;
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
    run_operands_t as_run;
    stop_operands_t as_stop;
    retry_operands_t as_retry;
    skip_operands_t as_skip;
  } operands_t;

  function automatic operands_t read_as_each(instruction_t words);
    operands_t op;
    op.as_ring = {words[1][31:0], words[2][31:0]};
    op.as_absorb = {words[0][6], words[0][7], words[0][10:8], words[0][15:11], words[0][16], words[0][17], words[0][25:18], words[1][31:0], words[2][31:0], words[3][31:0]};
    op.as_squeeze = {words[0][8], words[0][15:14], words[1][31:0], words[2][31:0]};
    op.as_load = {words[0][15:11], words[0][25:18], words[1][31:0]};
    op.as_store = {words[1][31:0]};
    op.as_blank = {words[0][15:14], words[1][31:0], words[2][31:0]};
    op.as_decode = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][10], words[0][11], words[0][12], words[0][13], words[0][15:14], words[0][22:17], words[0][24:23], words[0][30:25], words[1][9:0], words[1][31:21], words[2][31:0], words[3][31:0], words[4][31:0], words[5][31:0]};
    op.as_sample = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][10], words[0][11], words[0][12], words[0][13], words[0][15:14], words[0][22:17], words[0][24:23], words[0][30:25], words[1][9:0], words[1][31:21], words[2][31:0], words[3][31:0], words[4][31:0]};
    op.as_encode = {words[0][6], words[0][7], words[0][8], words[0][15:14], words[0][22:17], words[0][24:23], words[1][19:10], words[1][31:21], words[2][31:0], words[3][31:0]};
    op.as_feed = {words[0][6], words[0][7], words[0][22:17], words[1][19:10], words[1][31:21], words[2][31:0]};
    op.as_ntt = {words[0][6], words[0][11], words[0][15:12], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20], words[2][11:0]};
    op.as_multiply = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][10], words[0][11], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20]};
    op.as_scale = {words[0][12], words[0][31:21], words[1][9:0], words[1][19:10], words[2][31:0], words[3][31:0]};
    op.as_add = {words[0][7], words[0][12], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20], words[2][31:0]};
    op.as_round = {words[0][11:6], words[0][12], words[0][31:21], words[1][9:0], words[1][19:10], words[2][31:0], words[3][31:0], words[4][31:0]};
    op.as_test = {words[0][11:6], words[0][15:14], words[0][31:21], words[1][19:10], words[2][31:0], words[3][31:0], words[4][31:0]};
    op.as_copy = {words[1][31:0], words[2][31:0], words[3][31:0]};
    op.as_select = {words[0][15:14], words[1][31:0], words[2][31:0], words[3][31:0], words[4][31:0]};
    op.as_pack = {words[0][13:6], words[0][15:14], words[0][19:16], words[1][31:0], words[2][31:0]};
    op.as_unpack = {words[0][13:6], words[0][15:14], words[0][19:16], words[1][31:0], words[2][31:0]};
    op.as_ball = {words[0][12:6], words[1][31:0], words[2][31:0]};
    op.as_masked_absorb = {words[0][6], words[0][7], words[0][10:8], words[0][15:11], words[0][16], words[0][17], words[0][25:18], words[1][5:0], words[1][19:10], words[1][31:21], words[2][4:0], words[3][31:0]};
    op.as_masked_squeeze = {words[0][11:6], words[0][31:21], words[1][9:0], words[1][31:30]};
    op.as_masked_xor = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][14:10], words[0][19:15], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20], words[1][31:30], words[2][31:0], words[3][31:0]};
    op.as_masked_and = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][14:10], words[0][19:15], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20], words[1][31:30], words[2][31:0], words[3][31:0]};
    op.as_masked_add = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][14:10], words[0][19:15], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20], words[1][31:30], words[2][31:0], words[3][31:0]};
    op.as_masked_test = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][14:10], words[0][19:15], words[0][31:21], words[1][19:10], words[1][29:20], words[2][31:0], words[3][31:0]};
    op.as_masked_sift = {words[0][6], words[0][7], words[0][8], words[0][9], words[0][14:10], words[0][19:15], words[0][31:21], words[1][9:0], words[1][19:10], words[1][29:20], words[2][31:0], words[3][31:0]};
    op.as_verdict = {words[0][31:21], words[1][9:0], words[1][31:30], words[2][31:0]};
    op.as_random = {words[0][6], words[0][31:21], words[1][9:0], words[2][31:0]};
    op.as_secret = {words[1][9:0]};
    op.as_run = {words[0][15:8]};
    op.as_stop = {words[0][11:8], words[0][15:12]};
    op.as_retry = {words[0][11:8], words[0][15:12], words[0][31:18], words[1][5:0], words[1][25:16]};
    op.as_skip = {words[0][10:8], words[0][11], words[0][31:18]};
    return op;
  endfunction

  // Whether an instruction exists, may stand where it does, and has no stray bit.
  function automatic logic well_formed(
      instruction_t words, logic in_program, logic built_in, logic masked);
    case (words[0][5:0])
      OpRing: return (words & instruction_t'(96'hffffffc0)) == 0;
      OpWipe: return (words & instruction_t'(32'hffffffc0)) == 0;
      OpAbsorb: return (words & instruction_t'(128'hfc000000)) == 0;
      OpSqueeze: return (words & instruction_t'(96'hffff3ec0)) == 0;
      OpLoad: return (words & instruction_t'(64'hfc0307c0)) == 0;
      OpStore: return (words & instruction_t'(64'hffffffc0)) == 0;
      OpBlank: return (words & instruction_t'(96'hffff3fc0)) == 0;
      OpDecode: return (words & instruction_t'(192'h1ffc0080010000)) == 0;
      OpSample: return (words & instruction_t'(160'h1ffc0080010000)) == 0;
      OpEncode: return (words & instruction_t'(128'h1003fffe013e00)) == 0;
      OpFeed: return (words & instruction_t'(96'h1003ffff81ff00)) == 0;
      OpNtt: return (words & instruction_t'(96'hfffff000c0000000001f0780)) == 0;
      OpMultiply: return (words & instruction_t'(64'hc0000000001ff000)) == 0;
      OpScale: return (words & instruction_t'(128'hfff00000001fefc0)) == 0;
      OpAdd: return (words & instruction_t'(96'hc0000000001fef40)) == 0;
      OpRound: return (words & instruction_t'(160'hfff00000001fe000)) == 0;
      OpTest: return (words & instruction_t'(160'hfff003ff001f3000)) == 0;
      OpCopy: return (words & instruction_t'(128'hffffffc0)) == 0 && in_program;
      OpSelect: return (words & instruction_t'(160'hffff3fc0)) == 0 && in_program;
      OpPack: return (words & instruction_t'(96'hfff00000)) == 0 && in_program;
      OpUnpack: return (words & instruction_t'(96'hfff00000)) == 0 && in_program;
      OpBall: return (words & instruction_t'(96'hffffe000)) == 0;
      OpMaskedAbsorb: return (words & instruction_t'(128'hffffffe0001003c0fc000000)) == 0 && masked;
      OpMaskedSqueeze: return (words & instruction_t'(64'h3ffffc00001ff000)) == 0 && masked;
      OpMaskedXor: return (words & instruction_t'(128'h100000)) == 0 && masked;
      OpMaskedAnd: return (words & instruction_t'(128'h100000)) == 0 && masked;
      OpMaskedAdd: return (words & instruction_t'(128'h100000)) == 0 && masked;
      OpMaskedTest: return (words & instruction_t'(128'hc00003ff00100000)) == 0 && masked;
      OpMaskedSift: return (words & instruction_t'(128'hc000000000100000)) == 0 && masked;
      OpVerdict: return (words & instruction_t'(96'h3ffffc00001fffc0)) == 0 && masked;
      OpRandom: return (words & instruction_t'(96'hfffffc00001fff80)) == 0 && masked;
      OpSecret: return (words & instruction_t'(64'hfffffc00ffffffc0)) == 0 && built_in && masked;
      OpRun: return (words & instruction_t'(32'hffff00c0)) == 0 && !in_program;
      OpStop: return (words & instruction_t'(32'hffff00c0)) == 0 && in_program;
      OpRetry: return (words & instruction_t'(64'hfc00ffc0000300c0)) == 0 && in_program;
      OpSkip: return (words & instruction_t'(32'h3f0c0)) == 0 && in_program;
      default: return 1'b0;
    endcase
  endfunction

  function automatic logic [2:0] words_of(logic [5:0] opcode);
    case (opcode)
      OpRing: return 3;
      OpWipe: return 1;
      OpAbsorb: return 4;
      OpSqueeze: return 3;
      OpLoad: return 2;
      OpStore: return 2;
      OpBlank: return 3;
      OpDecode: return 6;
      OpSample: return 5;
      OpEncode: return 4;
      OpFeed: return 3;
      OpNtt: return 3;
      OpMultiply: return 2;
      OpScale: return 4;
      OpAdd: return 3;
      OpRound: return 5;
      OpTest: return 5;
      OpCopy: return 4;
      OpSelect: return 5;
      OpPack: return 3;
      OpUnpack: return 3;
      OpBall: return 3;
      OpMaskedAbsorb: return 4;
      OpMaskedSqueeze: return 2;
      OpMaskedXor: return 4;
      OpMaskedAnd: return 4;
      OpMaskedAdd: return 4;
      OpMaskedTest: return 4;
      OpMaskedSift: return 4;
      OpVerdict: return 3;
      OpRandom: return 3;
      OpSecret: return 2;
      OpRun: return 1;
      OpStop: return 1;
      OpRetry: return 2;
      OpSkip: return 1;
      default: return 1;
    endcase
  endfunction
endpackage

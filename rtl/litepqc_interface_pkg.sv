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
  localparam logic [5:0] RegInstruction = 16;
  localparam logic [5:0] RegAddress = 32;
  localparam logic [5:0] RegLength = 40;
  localparam logic [5:0] OpRing = 1;
  localparam logic [5:0] OpWipe = 2;
  localparam logic [5:0] OpAbsorb = 8;
  localparam logic [5:0] OpSqueeze = 9;
  localparam logic [5:0] OpLoad = 10;
  localparam logic [5:0] OpStore = 11;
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

  typedef struct packed {
    logic [3:0] program_words;
    logic [3:0] twiddles;
    logic [2:0] reserved_21;
    logic [4:0] coefficients;
    logic [1:0] reserved_14;
    logic [5:0] width;
    logic [3:0] reserved_4;
    logic [3:0] lanes;
  } capability_t;

  typedef struct packed {
    logic [9:0] free;
    logic [3:0] reserved_12;
    logic [3:0] error;
    logic [3:0] result;
    logic [1:0] reserved_2;
    logic unfilled;
    logic busy;
  } status_t;

  typedef struct packed {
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

  // The words of an instruction, read as each kind.

  typedef struct packed {
    logic [31:0] reciprocal;
    logic [31:0] modulus;
    logic [25:0] reserved_6;
    logic [5:0] opcode;
  } ring_op_t;

  typedef struct packed {
    logic [25:0] reserved_6;
    logic [5:0] opcode;
  } wipe_op_t;

  typedef struct packed {
    logic [31:0] tail;
    logic [31:0] length;
    logic [31:0] address;
    logic [5:0] reserved_26;
    logic [7:0] suffix;
    logic counted;
    logic whole;
    logic [4:0] rate;
    logic [2:0] tail_bytes;
    logic finish;
    logic start;
    logic [5:0] opcode;
  } absorb_op_t;

  typedef struct packed {
    logic [31:0] length;
    logic [31:0] address;
    logic [15:0] reserved_16;
    logic [1:0] flag;
    logic [4:0] reserved_9;
    logic compare;
    logic [1:0] reserved_6;
    logic [5:0] opcode;
  } squeeze_op_t;

  typedef struct packed {
    logic [31:0] address;
    logic [5:0] reserved_26;
    logic [7:0] position;
    logic [1:0] reserved_16;
    logic [4:0] rate;
    logic [4:0] reserved_6;
    logic [5:0] opcode;
  } load_op_t;

  typedef struct packed {
    logic [31:0] address;
    logic [25:0] reserved_6;
    logic [5:0] opcode;
  } store_op_t;

  typedef struct packed {
    logic [31:0] address;
    logic [31:0] bound;
    logic [31:0] offset;
    logic [31:0] length;
    logic [10:0] count;
    logic [10:0] reserved_42;
    logic [9:0] d;
    logic reserved_31;
    logic [5:0] stride;
    logic [1:0] reserved_23;
    logic [5:0] bits;
    logic reserved_16;
    logic [1:0] flag;
    logic to_table;
    logic partial;
    logic resume;
    logic check;
    logic reject;
    logic binomial;
    logic flip;
    logic negate;
    logic [5:0] opcode;
  } decode_op_t;

  typedef struct packed {
    logic [31:0] bound;
    logic [31:0] offset;
    logic [31:0] length;
    logic [10:0] count;
    logic [10:0] reserved_42;
    logic [9:0] d;
    logic reserved_31;
    logic [5:0] stride;
    logic [1:0] reserved_23;
    logic [5:0] bits;
    logic reserved_16;
    logic [1:0] flag;
    logic to_table;
    logic partial;
    logic resume;
    logic check;
    logic reject;
    logic binomial;
    logic flip;
    logic negate;
    logic [5:0] opcode;
  } sample_op_t;

  typedef struct packed {
    logic [31:0] offset;
    logic [31:0] address;
    logic [10:0] count;
    logic reserved_52;
    logic [9:0] a;
    logic [18:0] reserved_23;
    logic [5:0] bits;
    logic reserved_16;
    logic [1:0] flag;
    logic [4:0] reserved_9;
    logic compare;
    logic flip;
    logic negate;
    logic [5:0] opcode;
  } encode_op_t;

  typedef struct packed {
    logic [31:0] offset;
    logic [10:0] count;
    logic reserved_52;
    logic [9:0] a;
    logic [18:0] reserved_23;
    logic [5:0] bits;
    logic [8:0] reserved_8;
    logic flip;
    logic negate;
    logic [5:0] opcode;
  } feed_op_t;

  typedef struct packed {
    logic [19:0] reserved_76;
    logic [11:0] root;
    logic [1:0] reserved_62;
    logic [9:0] b;
    logic [9:0] a;
    logic [9:0] d;
    logic [10:0] count;
    logic [4:0] reserved_16;
    logic [3:0] layers;
    logic built_in;
    logic [3:0] reserved_7;
    logic inverse;
    logic [5:0] opcode;
  } ntt_op_t;

  typedef struct packed {
    logic [1:0] reserved_62;
    logic [9:0] b;
    logic [9:0] a;
    logic [9:0] d;
    logic [10:0] count;
    logic [8:0] reserved_12;
    logic built_in;
    logic from_table;
    logic swap;
    logic pairs;
    logic subtract;
    logic accumulate;
    logic [5:0] opcode;
  } multiply_op_t;

  typedef struct packed {
    logic [31:0] offset;
    logic [31:0] factor;
    logic [11:0] reserved_52;
    logic [9:0] a;
    logic [9:0] d;
    logic [10:0] count;
    logic [14:0] reserved_6;
    logic [5:0] opcode;
  } scale_op_t;

  typedef struct packed {
    logic [31:0] factor;
    logic [1:0] reserved_62;
    logic [9:0] b;
    logic [9:0] a;
    logic [9:0] d;
    logic [10:0] count;
    logic [12:0] reserved_8;
    logic subtract;
    logic reserved_6;
    logic [5:0] opcode;
  } add_op_t;

  typedef struct packed {
    logic [31:0] bias;
    logic [31:0] offset;
    logic [31:0] factor;
    logic [11:0] reserved_52;
    logic [9:0] a;
    logic [9:0] d;
    logic [10:0] count;
    logic [8:0] reserved_12;
    logic [5:0] shift;
    logic [5:0] opcode;
  } round_op_t;

  typedef struct packed {
    logic [31:0] bias;
    logic [31:0] offset;
    logic [31:0] factor;
    logic [11:0] reserved_52;
    logic [9:0] a;
    logic [9:0] reserved_32;
    logic [10:0] count;
    logic [4:0] reserved_16;
    logic [1:0] flag;
    logic [1:0] reserved_12;
    logic [5:0] shift;
    logic [5:0] opcode;
  } test_op_t;

  typedef struct packed {
    logic [31:0] target;
    logic [31:0] length;
    logic [31:0] address;
    logic [25:0] reserved_6;
    logic [5:0] opcode;
  } copy_op_t;

  typedef struct packed {
    logic [31:0] other;
    logic [31:0] target;
    logic [31:0] length;
    logic [31:0] address;
    logic [15:0] reserved_16;
    logic [1:0] flag;
    logic [7:0] reserved_6;
    logic [5:0] opcode;
  } select_op_t;

  typedef struct packed {
    logic [31:0] target;
    logic [31:0] address;
    logic [11:0] reserved_20;
    logic [3:0] maps;
    logic [1:0] flag;
    logic [7:0] most;
    logic [5:0] opcode;
  } pack_op_t;

  typedef struct packed {
    logic [31:0] target;
    logic [31:0] address;
    logic [11:0] reserved_20;
    logic [3:0] maps;
    logic [1:0] flag;
    logic [7:0] most;
    logic [5:0] opcode;
  } unpack_op_t;

  typedef struct packed {
    logic [31:0] length;
    logic [31:0] address;
    logic [18:0] reserved_13;
    logic [6:0] weight;
    logic [5:0] opcode;
  } ball_op_t;

  typedef struct packed {
    logic [15:0] reserved_16;
    logic [7:0] number;
    logic [1:0] reserved_6;
    logic [5:0] opcode;
  } run_op_t;

  typedef struct packed {
    logic [15:0] reserved_16;
    logic [3:0] result;
    logic [3:0] mask;
    logic [1:0] reserved_6;
    logic [5:0] opcode;
  } stop_op_t;

  typedef struct packed {
    logic [5:0] reserved_58;
    logic [9:0] limit;
    logic [9:0] reserved_38;
    logic [5:0] step;
    logic [13:0] distance;
    logic [1:0] reserved_16;
    logic [3:0] result;
    logic [3:0] mask;
    logic [1:0] reserved_6;
    logic [5:0] opcode;
  } retry_op_t;

  typedef struct packed {
    logic [13:0] distance;
    logic [5:0] reserved_12;
    logic given;
    logic [2:0] argument;
    logic [1:0] reserved_6;
    logic [5:0] opcode;
  } skip_op_t;

  typedef struct packed {
    ring_op_t as_ring;
    wipe_op_t as_wipe;
    absorb_op_t as_absorb;
    squeeze_op_t as_squeeze;
    load_op_t as_load;
    store_op_t as_store;
    decode_op_t as_decode;
    sample_op_t as_sample;
    encode_op_t as_encode;
    feed_op_t as_feed;
    ntt_op_t as_ntt;
    multiply_op_t as_multiply;
    scale_op_t as_scale;
    add_op_t as_add;
    round_op_t as_round;
    test_op_t as_test;
    copy_op_t as_copy;
    select_op_t as_select;
    pack_op_t as_pack;
    unpack_op_t as_unpack;
    ball_op_t as_ball;
    run_op_t as_run;
    stop_op_t as_stop;
    retry_op_t as_retry;
    skip_op_t as_skip;
  } instruction_t;

  function automatic instruction_t read_as_each(logic [LongestInstruction-1:0][31:0] words);
    instruction_t op;
    op.as_ring = words[2:0];
    op.as_wipe = words[0:0];
    op.as_absorb = words[3:0];
    op.as_squeeze = words[2:0];
    op.as_load = words[1:0];
    op.as_store = words[1:0];
    op.as_decode = words[5:0];
    op.as_sample = words[4:0];
    op.as_encode = words[3:0];
    op.as_feed = words[2:0];
    op.as_ntt = words[2:0];
    op.as_multiply = words[1:0];
    op.as_scale = words[3:0];
    op.as_add = words[2:0];
    op.as_round = words[4:0];
    op.as_test = words[4:0];
    op.as_copy = words[3:0];
    op.as_select = words[4:0];
    op.as_pack = words[2:0];
    op.as_unpack = words[2:0];
    op.as_ball = words[2:0];
    op.as_run = words[0:0];
    op.as_stop = words[0:0];
    op.as_retry = words[1:0];
    op.as_skip = words[0:0];
    return op;
  endfunction

  // Whether an instruction exists, may stand where it does, and has no reserved bit set.
  `define LITEPQC_WELL_FORMED(op, in_program) ( \
      (op.as_ring.opcode == OpRing && op.as_ring.reserved_6 == 0) || \
      (op.as_wipe.opcode == OpWipe && op.as_wipe.reserved_6 == 0) || \
      (op.as_absorb.opcode == OpAbsorb && op.as_absorb.reserved_26 == 0) || \
      (op.as_squeeze.opcode == OpSqueeze && op.as_squeeze.reserved_16 == 0 && op.as_squeeze.reserved_9 == 0 && op.as_squeeze.reserved_6 == 0) || \
      (op.as_load.opcode == OpLoad && op.as_load.reserved_26 == 0 && op.as_load.reserved_16 == 0 && op.as_load.reserved_6 == 0) || \
      (op.as_store.opcode == OpStore && op.as_store.reserved_6 == 0) || \
      (op.as_decode.opcode == OpDecode && op.as_decode.reserved_42 == 0 && op.as_decode.reserved_31 == 0 && op.as_decode.reserved_23 == 0 && op.as_decode.reserved_16 == 0) || \
      (op.as_sample.opcode == OpSample && op.as_sample.reserved_42 == 0 && op.as_sample.reserved_31 == 0 && op.as_sample.reserved_23 == 0 && op.as_sample.reserved_16 == 0) || \
      (op.as_encode.opcode == OpEncode && op.as_encode.reserved_52 == 0 && op.as_encode.reserved_23 == 0 && op.as_encode.reserved_16 == 0 && op.as_encode.reserved_9 == 0) || \
      (op.as_feed.opcode == OpFeed && op.as_feed.reserved_52 == 0 && op.as_feed.reserved_23 == 0 && op.as_feed.reserved_8 == 0) || \
      (op.as_ntt.opcode == OpNtt && op.as_ntt.reserved_76 == 0 && op.as_ntt.reserved_62 == 0 && op.as_ntt.reserved_16 == 0 && op.as_ntt.reserved_7 == 0) || \
      (op.as_multiply.opcode == OpMultiply && op.as_multiply.reserved_62 == 0 && op.as_multiply.reserved_12 == 0) || \
      (op.as_scale.opcode == OpScale && op.as_scale.reserved_52 == 0 && op.as_scale.reserved_6 == 0) || \
      (op.as_add.opcode == OpAdd && op.as_add.reserved_62 == 0 && op.as_add.reserved_8 == 0 && op.as_add.reserved_6 == 0) || \
      (op.as_round.opcode == OpRound && op.as_round.reserved_52 == 0 && op.as_round.reserved_12 == 0) || \
      (op.as_test.opcode == OpTest && op.as_test.reserved_52 == 0 && op.as_test.reserved_32 == 0 && op.as_test.reserved_16 == 0 && op.as_test.reserved_12 == 0) || \
      (op.as_copy.opcode == OpCopy && in_program && op.as_copy.reserved_6 == 0) || \
      (op.as_select.opcode == OpSelect && in_program && op.as_select.reserved_16 == 0 && op.as_select.reserved_6 == 0) || \
      (op.as_pack.opcode == OpPack && in_program && op.as_pack.reserved_20 == 0) || \
      (op.as_unpack.opcode == OpUnpack && in_program && op.as_unpack.reserved_20 == 0) || \
      (op.as_ball.opcode == OpBall && op.as_ball.reserved_13 == 0) || \
      (op.as_run.opcode == OpRun && !in_program && op.as_run.reserved_16 == 0 && op.as_run.reserved_6 == 0) || \
      (op.as_stop.opcode == OpStop && in_program && op.as_stop.reserved_16 == 0 && op.as_stop.reserved_6 == 0) || \
      (op.as_retry.opcode == OpRetry && in_program && op.as_retry.reserved_58 == 0 && op.as_retry.reserved_38 == 0 && op.as_retry.reserved_16 == 0 && op.as_retry.reserved_6 == 0) || \
      (op.as_skip.opcode == OpSkip && in_program && op.as_skip.reserved_12 == 0 && op.as_skip.reserved_6 == 0))

  function automatic logic [2:0] words_of(logic [5:0] opcode);
    case (opcode)
      OpRing: return 3;
      OpWipe: return 1;
      OpAbsorb: return 4;
      OpSqueeze: return 3;
      OpLoad: return 2;
      OpStore: return 2;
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
      OpRun: return 1;
      OpStop: return 1;
      OpRetry: return 2;
      OpSkip: return 1;
      default: return 1;
    endcase
  endfunction
endpackage

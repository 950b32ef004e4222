// The sponge: an absorber and a squeezer, which take turns at the one Keccak state.
//
// Each may be given a job while the other still has one, and then waits for that to end. A job's
// last permutation goes on after the job has ended.
//
// When a whole block is wanted, the squeezer copies it to a buffer and starts the next permutation
// at once. A block then takes 25 cycles in place of 45. The state is left just as if the block had
// been read word by word, so a later job cannot tell. A folded state has no such buffer.
module litepqc_sponge
  import litepqc_pkg::*;
  import litepqc_keccak_pkg::*;
#(
    parameter int Slices = 64  // of the state, that a cycle works on: 8, 16, 32 or 64
) (
    input  logic               clk_i,
    input  logic               clear_i,
    output logic               working_o,

    input  logic               absorb_start_i,
    input  absorb_job_t        absorb_job_i,
    output logic               absorber_busy_o,
    // Where in a word the first byte must stand, unless the job starts the state afresh.
    output logic               position_valid_o,
    output logic         [2:0] position_o,
    input  logic               valid_i,
    output logic               ready_o,
    input  lane_t              data_i,  // of a beat, and zero outside its bytes
    input  logic         [3:0] stop_i,
    input  logic               last_i,

    input  logic               squeeze_start_i,
    input  squeeze_job_t       squeeze_job_i,
    output logic               squeezer_busy_o,
    output logic               to_decoder_o,
    output logic               valid_o,
    input  logic               ready_i,
    output wide_beat_t         beat_o,
    input  logic               cancel_i  // ends the squeezer's job with no last beat
);
  typedef enum logic [2:0] {
    AbsorberIdle,
    AbsorberWait,
    AbsorberMove,
    AbsorberClose,  // pad, or seek after LOAD
    AbsorberWalk
  } absorber_e;

  typedef enum logic [2:0] {
    SqueezerIdle,
    SqueezerWait,
    SqueezerHome,    // STORE sends the state home,
    SqueezerHoming,  // and waits until it is there
    SqueezerOpen,
    SqueezerMove
  } squeezer_e;

  absorber_e absorber_q;
  squeezer_e squeezer_q;
  absorb_job_t absorb_job_q;
  logic absorber_behind_q;  // the squeezer's job came first
  logic squeezer_behind_q;
  logic absorbing_q;  // in AbsorberMove, with the state cleared if it was to be
  logic squeezing_q;  // in SqueezerMove
  logic restart_q;
  logic raw_q;
  logic [4:0] rate_q;

  logic ready;
  logic walking;

  assign absorber_busy_o = absorber_q != AbsorberIdle;
  assign squeezer_busy_o = squeezer_q != SqueezerIdle;
  assign position_valid_o = absorbing_q;
  assign ready_o = absorbing_q && ready;

  // The absorber.
  logic absorbs, absorbed;
  assign absorbs  = valid_i && ready_o;
  assign absorbed = absorbs && last_i;

  always_ff @(posedge clk_i) begin
    restart_q <= 1'b0;
    absorbing_q <= absorber_q == AbsorberMove && !absorbed;
    if (!squeezer_busy_o) absorber_behind_q <= 1'b0;
    unique case (absorber_q)
      AbsorberIdle: ;
      AbsorberWait:
      if (!absorber_behind_q || !squeezer_busy_o) begin
        absorber_q <= AbsorberMove;
        restart_q  <= absorb_job_q.start;
        if (absorb_job_q.start) rate_q <= absorb_job_q.rate;
      end
      AbsorberMove:
      if (absorbed) absorber_q <= absorb_job_q.finish || absorb_job_q.load ? AbsorberClose : AbsorberIdle;
      AbsorberClose: if (ready) absorber_q <= AbsorberWalk;
      default: if (!walking) absorber_q <= AbsorberIdle;
    endcase
    if (absorb_start_i) begin
      {absorber_q, absorb_job_q, absorber_behind_q} <= {AbsorberWait, absorb_job_i, squeezer_busy_o};
    end
    if (clear_i) begin
      {absorber_q, absorb_job_q, absorbing_q} <= '0;
      restart_q <= 1'b1;
      rate_q <= 5'(MostRateLanes);
    end
  end

  // The squeezer.
  logic store_q;
  logic [32:0] left_q;  // from the start of word 0 to the end of the job, in bytes
  logic has_word_q;  // left_q >= 8
  logic takes_block;  // a whole block is wanted next
  logic buffering;
  lane_t word;

  logic direct, copies, offers, squeezes, squeezed;
  assign direct = squeezing_q && !buffering;
  assign copies = direct && ready && takes_block;
  assign offers = direct && !takes_block;
  assign squeezes = offers && ready && ready_i;
  assign squeezed = valid_o && ready_i && beat_o.last;
  // An empty last beat need not wait for the permutation.
  assign valid_o = buffering || (offers && (ready || (!has_word_q && left_q[2:0] == 0)));
  assign beat_o = {
    word, buffering ? {3'd0, 4'd8, 1'b0} : {position_o, has_word_q ? 4'd8 : 4'(left_q[2:0]), !has_word_q}
  };

  always_ff @(posedge clk_i) begin
    if (!absorber_busy_o) squeezer_behind_q <= 1'b0;
    if (squeezer_busy_o) has_word_q <= left_q[32:4] != 0 || (left_q[3] && !squeezes);
    if (squeezes || copies) left_q <= left_q - (copies ? 33'({rate_q, 3'd0}) : 33'd8);
    unique case (squeezer_q)
      SqueezerIdle: ;
      SqueezerWait:
      if (!squeezer_behind_q || !absorber_busy_o) begin
        squeezer_q <= store_q ? SqueezerHome : SqueezerOpen;
        if (!store_q) left_q <= left_q + 33'(position_o);
      end
      SqueezerHome: if (ready) squeezer_q <= SqueezerHoming;
      SqueezerHoming: if (ready) squeezer_q <= SqueezerOpen;
      SqueezerOpen: {squeezer_q, squeezing_q} <= {SqueezerMove, 1'b1};
      default: ;
    endcase
    if (squeeze_start_i) begin
      {squeezer_q, squeezer_behind_q} <= {SqueezerWait, absorber_busy_o};
      {store_q, to_decoder_o, left_q} <= {squeeze_job_i.store, squeeze_job_i.to_decoder, 33'(squeeze_job_i.length)};
    end
    if (squeezed || cancel_i || clear_i) {squeezer_q, squeezing_q} <= '0;
    if (clear_i) {store_q, to_decoder_o, left_q, has_word_q} <= '0;
  end

  always_ff @(posedge clk_i) begin
    raw_q <= (absorber_q == AbsorberMove && absorb_job_q.load && !absorbed) ||
        (squeezer_q inside {SqueezerOpen, SqueezerMove} && store_q);
  end

  assign working_o = (!ready && !restart_q) || absorbs || squeezes || (buffering && ready_i);

  logic step;
  logic walk;
  logic [3:0] stop;
  walk_e walk_kind;
  assign step = absorbs || squeezes;
  assign stop = absorbing_q ? stop_i : has_word_q ? 4'd8 : 4'(left_q[2:0]);
  assign walk = (absorber_q == AbsorberClose || squeezer_q == SqueezerHome) && ready;
  assign walk_kind = squeezer_q == SqueezerHome ? WalkHome : absorb_job_q.load ? WalkSeek : WalkPad;

  if (Slices == 64) begin : gen_whole
    lane_t [MostRateLanes-1:0] block;
    lane_t [MostRateLanes-1:0] buffer_q;
    logic [4:0] buffered_q;
    logic buffering_q;  // buffered_q != 0
    logic has_block_q;  // left_q covers the longest block
    logic home;

    assign buffering = buffering_q;
    assign takes_block = has_block_q && home;
    assign word = buffering_q ? buffer_q[0] : block[0];

    always_ff @(posedge clk_i) begin
      if (squeezer_busy_o) begin
        has_block_q <= !store_q && (left_q[32:8] != 0 || left_q[7:0] >= 8'(8 * MostRateLanes));
      end
      if (buffering_q && ready_i) {buffered_q, buffering_q} <= {buffered_q - 5'd1, buffered_q != 1};
      if (copies) {buffered_q, buffering_q} <= {rate_q, 1'b1};
      if (squeezed || cancel_i || clear_i) buffering_q <= 1'b0;
      if (clear_i) {has_block_q, buffered_q} <= '0;
    end

    always_ff @(posedge clk_i) begin
      if (restart_q) buffer_q <= '0;
      else if (copies) buffer_q <= block;
      else if (buffering_q && ready_i) buffer_q[MostRateLanes-2:0] <= buffer_q[MostRateLanes-1:1];
    end

    litepqc_keccak u_keccak (
        .clk_i,
        .clear_i    (restart_q),
        .rate_i     (rate_q),
        .brief_i    (absorb_job_q.brief),
        .raw_i      (raw_q),
        .ready_o    (ready),
        .walking_o  (walking),
        .home_o     (home),
        .byte_o     (position_o),
        .block_o    (block),
        .step_i     (step),
        .stop_i     (stop),
        .data_i     (absorbing_q ? data_i : '0),
        .skip_i     (copies),
        .walk_i     (walk),
        .walk_kind_i(walk_kind),
        .walk_byte_i(absorb_job_q.argument)
    );
  end else begin : gen_folded
    logic unused_brief;  // any word is reached at once
    assign unused_brief = absorb_job_q.brief;
    assign {buffering, takes_block, walking} = '0;

    litepqc_folded_keccak #(
        .Slices(Slices)
    ) u_keccak (
        .clk_i,
        .clear_i    (restart_q),
        .rate_i     (rate_q),
        .raw_i      (raw_q),
        .reading_i  (squeezing_q),
        .ready_o    (ready),
        .byte_o     (position_o),
        .word_o     (word),
        .step_i     (step),
        .stop_i     (stop),
        .data_i,
        .walk_i     (walk),
        .walk_kind_i(walk_kind),
        .walk_byte_i(absorb_job_q.argument)
    );
  end
endmodule

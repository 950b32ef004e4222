// The outlet: lines bytes up with the words of memory, to which they are written or compared.
//
//   sponge or inlet --> 2 beats --> halves ----------------+--> packer --> Depth words --> bus or scratch
//                              \--> bytes --> a filter ----+
//   encoder -----------------------------------------------+
//
// A 64-bit beat always takes two steps as halves, or eight as bytes, however many bytes it holds.
module litepqc_outlet
  import litepqc_pkg::*;
#(
    parameter int Depth = 8  // or 4
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  logic              start_i,
    input  outlet_job_t       job_i,
    output logic              busy_o,
    output port_e             source_o,
    output port_e             sink_o,
    output logic        [3:0] flags_o,
    output logic              short_o,
    input  logic              bus_failed_i,  // the sponge is stopped, which could go on for 4 GiB

    input  logic              wide_valid_i,
    output logic              wide_ready_o,
    input  wide_beat_t        wide_beat_i,
    output logic              sponge_cancel_o,

    input  logic              encoder_valid_i,
    output logic              encoder_ready_o,
    input  word_beat_t        encoder_beat_i,

    output logic              valid_o,
    input  logic              ready_i,
    output word_beat_t        beat_o,
    output logic              keeps_up_o  // another word stands behind this beat
);
  typedef enum logic [2:0] {
    Idle,
    Open,
    Move,
    Close,  // the packer gives up what it has left
    Drain
  } state_e;

  state_e state_q;
  outlet_job_t job_q;
  logic [2:0] at_q;  // the byte of the wide beat at which this step starts
  logic open_q;  // the sponge or the inlet has more to give
  logic dry_q;  // no more of the source is used

  logic moving, room, filtered;
  assign moving = state_q == Move;
  assign filtered = job_q.filter != FilterNone;
  assign busy_o = state_q != Idle;
  assign source_o = job_q.source;
  assign sink_o = job_q.sink;

  // The sponge's ready enables its whole state, so it must come straight from registers.
  logic wide_room, wide_valid, wide_used;
  logic [1:0] unused_wide_level;
  wide_beat_t wide;
  assign wide_ready_o = open_q && wide_room;
  assign sponge_cancel_o = open_q && dry_q;

  litepqc_fifo #(
      .Width($bits(wide_beat_t)),
      .Depth(2)
  ) u_wide (
      .clk_i,
      .clear_i(clear_i || state_q == Open),
      .valid_i(wide_valid_i && open_q),
      .ready_o(wide_room),
      .beat_i (wide_beat_i),
      .valid_o(wide_valid),
      .ready_i(wide_used),
      .beat_o (wide),
      .level_o(unused_wide_level)
  );

  // The filters. Once their source is dry they get zeros, so each always comes to its end.
  logic byte_valid;
  logic [7:0] byte_data;
  logic [FilterUnpack:FilterBall] starts, wants, gives, busy;
  logic [FilterUnpack:FilterBall][7:0] given;
  logic too_many, malformed;

  assign byte_valid = moving && (dry_q || (wide_valid && at_q >= wide.first && 4'(at_q) < wide.stop));
  assign byte_data = dry_q ? '0 : wide.data[8*at_q+:8];
  assign starts = state_q == Open ? 3'(4'b1 << job_q.filter >> 1) : '0;

  litepqc_ball u_ball (
      .clk_i,
      .clear_i,
      .start_i (starts[FilterBall]),
      .weight_i(job_q.weight),
      .busy_o  (busy[FilterBall]),
      .valid_i (byte_valid),
      .ready_o (wants[FilterBall]),
      .data_i  (byte_data),
      .valid_o (gives[FilterBall]),
      .ready_i (room),
      .data_o  (given[FilterBall])
  );

  litepqc_hint_packer u_hint_packer (
      .clk_i,
      .clear_i,
      .start_i   (starts[FilterPack]),
      .job_i     (job_q.hints),
      .busy_o    (busy[FilterPack]),
      .too_many_o(too_many),
      .valid_i   (byte_valid),
      .ready_o   (wants[FilterPack]),
      .data_i    (byte_data),
      .valid_o   (gives[FilterPack]),
      .ready_i   (room),
      .data_o    (given[FilterPack])
  );

  litepqc_hint_unpacker u_hint_unpacker (
      .clk_i,
      .clear_i,
      .start_i    (starts[FilterUnpack]),
      .job_i      (job_q.hints),
      .busy_o     (busy[FilterUnpack]),
      .malformed_o(malformed),
      .valid_i    (byte_valid),
      .ready_o    (wants[FilterUnpack]),
      .data_i     (byte_data),
      .valid_o    (gives[FilterUnpack]),
      .ready_i    (room),
      .data_o     (given[FilterUnpack])
  );

  logic filtered_valid_q;
  logic [7:0] filtered_q;

  always_ff @(posedge clk_i) begin
    if (room) filtered_valid_q <= |gives;
    if (room && |gives) filtered_q <= given[job_q.filter];
    if (clear_i) {filtered_valid_q, filtered_q} <= '0;
  end

  logic listening, passes, has_enough;
  assign listening = moving && !dry_q;
  assign passes = listening && wide_valid && (filtered ? |wants || busy == 0 : room);
  assign wide_used = passes && at_q[2] && (&at_q[1:0] || !filtered);
  assign has_enough = listening &&
      (gives[FilterBall] || (bus_failed_i && job_q.source == Sponge && job_q.sink == Bus));
  assign encoder_ready_o = listening && job_q.source == Codec && room;

  logic take, packed_valid;
  word_beat_t beat, packed_beat;

  function automatic logic [2:0] within_half(logic [3:0] place);
    logic [3:0] start = {1'b0, at_q[2], 2'b0};
    return place <= start ? '0 : place >= start + 4 ? 3'd4 : 3'(place - start);
  endfunction

  word_beat_t half, filtered_byte;
  assign half = '{
          data: wide.data[32*at_q[2]+:32],
          first: 2'(within_half(4'(wide.first))),
          stop: wide.first[2] && !at_q[2] ? '0 : within_half(wide.stop),
          last: 1'b0
      };
  assign filtered_byte = '{data: 32'(filtered_q), stop: 3'd1, default: '0};

  // The stream ends for the packer only in Close, when the filter has ended too.
  logic closing;
  word_beat_t chosen;
  assign closing = state_q == Close;
  assign packed_beat.last = closing;
  assign chosen = job_q.source == Codec ? encoder_beat_i : filtered ? filtered_byte : half;
  assign beat = {chosen.data, closing ? 5'd0 : {chosen.first, chosen.stop}, closing};
  assign take = closing ? room : job_q.source == Codec ? encoder_valid_i && encoder_ready_o :
      filtered ? filtered_valid_q && room : passes;

  always_ff @(posedge clk_i) begin
    flags_o <= 4'(too_many || malformed) << job_q.flag;
    short_o <= dry_q && wants[FilterBall];
    if (passes) at_q <= at_q + (filtered ? 3'd1 : 3'd4);
    if ((wide_valid_i && wide_ready_o && wide_beat_i.last) || dry_q) open_q <= 1'b0;
    if ((wide_used && wide.last) || has_enough ||
        (encoder_valid_i && encoder_ready_o && chosen.last)) begin
      dry_q <= 1'b1;
    end
    unique case (state_q)
      Idle: ;
      Open: {state_q, open_q} <= {Move, job_q.source != Codec};
      Move: if (dry_q && busy == 0 && !filtered_valid_q) state_q <= Close;
      Close: if (room) state_q <= Drain;
      default: if (valid_o && ready_i && beat_o.last) state_q <= Idle;
    endcase
    if (start_i) {state_q, job_q, at_q, dry_q} <= {Open, job_i, 4'd0};
    if (clear_i) {state_q, job_q, at_q, open_q, dry_q, flags_o, short_o} <= '0;
  end

  litepqc_packer #(
      .Bytes(4)
  ) u_packer (
      .clk_i,
      .clear_i,
      .start_i(state_q == Open),
      .skip_i (job_q.skip),
      .take_i (take),
      .beat_i (beat),
      .valid_o(packed_valid),
      .data_o (packed_beat.data),
      .first_o(packed_beat.first),
      .stop_o (packed_beat.stop)
  );

  // Only the last beat can be empty, so with three in the queue the second is not.
  logic [$clog2(Depth):0] level;
  assign keeps_up_o = level >= 3;

  // Each job starts with it empty, so that no share of a secret overwrites another.
  litepqc_fifo #(
      .Width($bits(word_beat_t)),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .clear_i(clear_i || state_q == Open),
      .valid_i(packed_valid),
      .ready_o(room),
      .beat_i (packed_beat),
      .valid_o,
      .ready_i,
      .beat_o,
      .level_o(level)
  );
endmodule

// The inlet: gathers bytes from memory or from the encoder into 64-bit beats, and appends a tail.
//
//   bus, scratch or encoder --> a register --> packer --> Depth beats --> sponge, decoder or outlet
//
// Its queue lets a seed arrive while the sponge still serves the instruction before, and lets the
// bus go on while the sponge permutes.
module litepqc_inlet
  import litepqc_pkg::*;
#(
    parameter int Depth = 8  // or 4
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             start_i,
    input  inlet_job_t       job_i,
    output logic             busy_o,
    output port_e            source_o,
    output port_e            sink_o,
    // Where in a lane the sponge's next byte goes, once that is known.
    input  logic             position_valid_i,
    input  logic       [2:0] position_i,

    input  logic             valid_i,
    output logic             ready_o,
    input  word_beat_t       beat_i,
    output logic             keeps_up_o,  // three more beats will be taken at once

    output logic             valid_o,
    input  logic             ready_i,
    output wide_beat_t       beat_o
);
  typedef enum logic [2:0] {
    Idle,
    Open,   // the packer learns where to start
    Move,   // the source's last beat, which is empty, carries the tail
    Close,  // the packer gives up what it has left
    Drain
  } state_e;

  state_e state_q;
  inlet_job_t job_q;

  word_beat_t beat_q;
  logic staged_q;  // beat_q waits for the packer

  logic room, take, packed_valid;
  logic [$clog2(Depth):0] level;
  word_beat_t beat;
  wide_beat_t packed_beat;

  assign busy_o = state_q != Idle;
  assign source_o = job_q.source;
  assign sink_o = job_q.sink;
  assign ready_o = state_q == Move && room;
  assign keeps_up_o = state_q == Move && int'(level) <= Depth - 3;
  assign take = room && (state_q == Close || (state_q == Move && valid_i));
  assign packed_beat.last = beat_q.last;

  always_comb begin
    beat = beat_i;
    if (beat_i.last) beat = '{data: job_q.tail, first: '0, stop: job_q.tail_bytes, last: 1'b0};
    if (state_q == Close) beat = '{last: 1'b1, default: '0};
  end

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Idle: ;
      Open: if (!job_q.continues || position_valid_i) state_q <= Move;
      Move: if (take && beat_i.last) state_q <= Close;
      Close: if (take) state_q <= Drain;
      default: if (valid_o && ready_i && beat_o.last) state_q <= Idle;
    endcase
    if (room) staged_q <= take;
    if (take) beat_q <= beat;
    if (start_i) {state_q, job_q} <= {Open, job_i};
    if (clear_i) {state_q, job_q, staged_q, beat_q} <= '0;
  end

  litepqc_packer #(
      .Bytes(8)
  ) u_packer (
      .clk_i,
      .clear_i,
      .start_i(state_q == Open),
      .skip_i (job_q.continues ? position_i : '0),
      .take_i (staged_q && room),
      .beat_i (beat_q),
      .valid_o(packed_valid),
      .data_o (packed_beat.data),
      .first_o(packed_beat.first),
      .stop_o (packed_beat.stop)
  );

  // Each job starts with it empty, so that no share of a secret overwrites another.
  litepqc_fifo #(
      .Width($bits(wide_beat_t)),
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

// A Keccak state for small engines. It does what litepqc_keccak does, `Slices` slices at a time.
//
// With g = 64 / Slices, a permutation takes 25 g cycles, and a word that goes in or out g + 1. The
// word passes through a shift register, and the state is not ready meanwhile.
module litepqc_folded_keccak
  import litepqc_keccak_pkg::*;
#(
    parameter int Slices = 8
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic  [4:0] rate_i,
    input  logic        raw_i,
    input  logic        reading_i,  // ready_o then also waits for word_o
    output logic        ready_o,
    output logic  [2:0] byte_o,
    output lane_t       word_o,
    input  logic        step_i,
    input  logic  [3:0] stop_i,
    input  lane_t       data_i,
    input  logic        walk_i,
    input  walk_e       walk_kind_i,
    input  logic  [7:0] walk_byte_i
);
  typedef logic [Slices-1:0] part_t;

  typedef enum logic [2:0] {
    Idle,
    Read,
    Write,
    Suffix,
    Mark,  // the padding's last bit
    Permute
  } state_e;

  state_e state_q;
  logic [4:0] last_q;  // the last word of the rate
  logic [4:0] lane_q;
  logic [2:0] group_q;
  logic loaded_q;  // word_o is the state's word
  logic turns_q;  // the next word follows this write
  logic marks_q;
  logic raw_q;

  logic free;
  logic moving;
  logic moved;
  logic at_last;
  slice_step_t step;
  part_t iota;
  part_t read;
  part_t [24:0] rotated;
  part_t [24:0] mixed;

  assign ready_o = state_q == Idle && free && (loaded_q || !reading_i);
  assign moving = state_q inside {Read, Write, Suffix, Mark};
  assign moved = moving && group_q == 3'(64 / Slices - 1);
  assign at_last = lane_q == (raw_q ? 5'd24 : last_q);

  always_ff @(posedge clk_i) begin
    automatic logic turns = state_q == Write ? moved && turns_q : step_i && reading_i && stop_i[3];
    if (moving) {word_o, group_q} <= {read, word_o[63:Slices], moved ? 3'd0 : group_q + 3'd1};
    if (state_q == Idle) raw_q <= raw_i;
    if (moved || state_q == Permute) {state_q, loaded_q} <= {Idle, state_q == Read};
    if (moved && state_q == Suffix) {state_q, lane_q, word_o} <= {Mark, last_q, marks_q, 63'd0};
    if (moved && state_q == Mark) {state_q, lane_q} <= {Permute, 5'd0};
    if (state_q == Idle && free && reading_i && !loaded_q) state_q <= Read;
    if (step_i) byte_o <= stop_i[2:0];
    if (step_i && !reading_i) {state_q, word_o, turns_q} <= {Write, data_i, stop_i[3]};
    if (turns) begin
      lane_q   <= at_last ? '0 : lane_q + 1;
      loaded_q <= 1'b0;
      state_q  <= at_last && !raw_q ? Permute : state_q == Write ? Idle : Read;
    end
    if (walk_i) begin
      {byte_o, loaded_q} <= '0;
      marks_q <= walk_byte_i != 0;
      unique case (walk_kind_i)
        WalkPad:  {state_q, word_o} <= {Suffix, 64'(walk_byte_i) << (8 * byte_o)};
        WalkSeek: {lane_q, byte_o} <= walk_byte_i;
        default:  lane_q <= '0;
      endcase
    end
    if (clear_i) begin
      {state_q, lane_q, group_q, byte_o, loaded_q, word_o, turns_q, marks_q} <= '0;
      last_q <= rate_i - 1;
    end
  end

  litepqc_slice_steps #(
      .Slices(Slices)
  ) u_steps (
      .clk_i,
      .clear_i,
      .permute_i(state_q == Permute),
      .ready_o  (free),
      .lane_i   (lane_q),
      .group_i  (group_q),
      .write_i  (moving && state_q != Read),
      .step_o   (step),
      .iota_o   (iota)
  );

  litepqc_slices #(
      .Slices(Slices)
  ) u_slices (
      .clk_i,
      .step_i(step),
      .iota_i(iota),
      .chi_o (rotated),
      .chi_i (mixed),
      .data_o(read),
      .data_i(moving ? word_o[Slices-1:0] : '0)
  );

  for (genvar i = 0; i < 25; i++) begin : gen_chi
    assign mixed[i] = rotated[i] ^ (~rotated[beside(i, 1)] & rotated[beside(i, 2)]);
  end
endmodule

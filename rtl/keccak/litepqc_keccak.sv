// The Keccak state: one round a cycle, or one 64-bit word in or out.
//
// A state that is addressed by word does not route. So the words of the rate form a circular shift
// register, and data is XORed in or read only at word 0. After a whole turn every word is home again
// and the permutation starts at once, whether the turn absorbed or squeezed. A block therefore takes
// its rate in words plus 24 cycles. A seed's block takes only 9 plus 24, because the words beyond
// those are zero but for the padding's last bit.
module litepqc_keccak
  import litepqc_keccak_pkg::*;
(
    input  logic                      clk_i,
    // Zeroes the state and takes the rate, even in the middle of a permutation.
    input  logic                      clear_i,
    input  logic  [              4:0] rate_i,       // 9, 13, 17, 18 or 21 words
    input  logic                      brief_i,      // fewer than 72 bytes will come, and then a pad
    // Makes the ring all 25 words with no permutation, to load or store. Change it only at home.
    input  logic                      raw_i,
    // A step, a walk or a skip may start only when ready.
    output logic                      ready_o,
    output logic                      walking_o,
    output logic                      home_o,       // the next byte is the first of the block
    output logic  [              2:0] byte_o,       // the next byte's place in word 0
    output lane_t [MostRateLanes-1:0] block_o,
    // A step XORs data_i into word 0, and moves to its byte stop_i; with 8, to the next word.
    input  logic                      step_i,
    input  logic  [              3:0] stop_i,
    input  lane_t                     data_i,
    input  logic                      skip_i,       // at home: permute without a turn
    input  logic                      walk_i,
    input  walk_e                     walk_kind_i,
    input  logic  [              7:0] walk_byte_i   // the suffix (0 for zeros alone), or the position
);
  state_t state_q;
  logic [4:0] last_q;  // the last word of the rate
  logic [4:0] lane_q;  // the word of the block that is in place 0
  logic [4:0] round_q;
  logic permuting_q;
  logic mark_q;  // this walk sets the padding's last bit
  logic brief_q;
  walk_e walk_kind_q;
  logic [7:0] suffix_q;
  logic [7:0] position_q;

  logic [4:0] last;
  logic at_last, arrived, turn, marks;
  assign last = raw_i ? 5'd24 : brief_q ? 5'd8 : last_q;
  assign at_last = lane_q == last;
  assign arrived = walk_kind_q == WalkSeek && lane_q == position_q[7:3];
  assign turn = walking_o ? !arrived : step_i && stop_i[3];
  assign marks = walking_o && mark_q && at_last;

  assign ready_o = !permuting_q && !walking_o;
  assign home_o = lane_q == 0 && byte_o == 0;
  assign block_o = state_q[MostRateLanes-1:0];

  // Word 0 with this cycle's input.
  lane_t head;
  always_comb begin
    head = walking_o ? 64'(suffix_q) << (8 * byte_o) : data_i;
    head[63] ^= marks && !brief_q;
    head ^= state_q[0];
  end

  function automatic logic can_be_last(int lane);
    return lane + 1 inside {9, 13, 17, 18, 21};
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q <= '0;
    end else if (permuting_q) begin
      state_q <= keccak_round(state_q, RoundConstants[round_q]);
    end else if (turn) begin
      for (int i = 0; i < 24; i++) begin
        if (i < 9 || 5'(i) <= last) begin
          state_q[i] <= can_be_last(i) && last == 5'(i) ? head : state_q[i+1];
        end else if (can_be_last(i) && marks && last_q == 5'(i)) begin
          state_q[i][63] <= 1'b1;
        end
      end
      if (raw_i) state_q[24] <= head;
    end else if (step_i) begin
      state_q[0] <= head;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i) byte_o <= stop_i[2:0];
    if (skip_i) permuting_q <= 1'b1;
    if (turn) begin
      lane_q <= at_last ? '0 : lane_q + 1;
      if (at_last) begin
        permuting_q <= walking_o ? walk_kind_q == WalkPad : !raw_i;
        walking_o   <= 1'b0;
        brief_q     <= 1'b0;
      end
    end
    if (walking_o) begin
      suffix_q <= '0;
      byte_o   <= arrived ? position_q[2:0] : '0;
      if (arrived) walking_o <= 1'b0;
    end
    if (walk_i) begin
      walking_o   <= 1'b1;
      walk_kind_q <= walk_kind_i;
      position_q  <= walk_byte_i;
      suffix_q    <= walk_kind_i == WalkPad ? walk_byte_i : '0;
      mark_q      <= walk_kind_i == WalkPad && walk_byte_i != 0;
    end
    if (permuting_q) begin
      round_q <= round_q + 1;
      if (round_q == 5'(Rounds - 1)) begin
        round_q     <= '0;
        permuting_q <= 1'b0;
      end
    end
    if (clear_i) begin
      last_q      <= rate_i - 1;
      brief_q     <= brief_i && rate_i != 9;
      lane_q      <= '0;
      byte_o      <= '0;
      round_q     <= '0;
      permuting_q <= 1'b0;
      walking_o   <= 1'b0;
    end
  end
endmodule

// The Keccak sponge: one round a cycle, and one lane or one byte in or out a cycle.
//
// A state that is addressed by word does not route. So the lanes of the rate form a ring that
// turns past lane 0, the only place where data is XORed in or read. After a whole turn every lane
// is home again and the permutation starts at once, whether the turn absorbed or squeezed.
// A block therefore takes its rate in lanes plus 24 cycles. A seed's block takes only 9 plus 24,
// because the lanes beyond those are zero but for the padding's last bit.
module litepqc_sponge
  import litepqc_keccak_pkg::*;
(
    input  logic        clk_i,
    // Zeroes the state and takes the rate, even in the middle of a permutation.
    input  logic        clear_i,
    input  logic  [4:0] rate_i,     // 9, 13, 17, 18 or 21 lanes
    input  logic        brief_i,    // fewer than 72 bytes will come, and then a pad
    // Makes the ring all 25 lanes with no permutation, to load or store. Change it only at home.
    input  logic        raw_i,
    // A step or a walk may start only when ready.
    output logic        ready_o,
    // A step passes one byte, or a whole lane if aligned. It reads data_o, and may absorb data_i.
    input  logic        step_i,
    input  logic        whole_i,
    input  logic        absorb_i,
    input  lane_t       data_i,
    output lane_t       data_o,
    output logic        aligned_o,
    input  logic        walk_i,
    input  walk_e       walk_kind_i,
    input  logic  [7:0] walk_byte_i  // the suffix to pad with (0 for zeros alone), or the position
);
  state_t state_q;
  logic [4:0] last_q, lane_q, round_q;
  logic [2:0] byte_q;
  logic permuting_q, walking_q, mark_q, brief_q;
  walk_e walk_kind_q;
  logic [7:0] suffix_q, position_q;

  logic [4:0] last;
  logic at_last, arrived, turn, marks;
  assign last = raw_i ? 5'd24 : brief_q ? 5'd8 : last_q;
  assign at_last = lane_q == last;
  assign arrived = walk_kind_q == WalkSeek && lane_q == position_q[7:3];
  assign turn = walking_q ? !arrived : step_i && (whole_i || byte_q == 7);
  assign marks = walking_q && mark_q && at_last;

  assign ready_o = !permuting_q && !walking_q;
  assign aligned_o = byte_q == 0;
  assign data_o = {state_q[0][63:8], state_q[0][8*byte_q+:8]};

  // Lane 0 with this cycle's input.
  lane_t head;
  always_comb begin
    logic [7:0] single;
    single = walking_q ? suffix_q : absorb_i ? data_i[7:0] : '0;
    head   = !walking_q && absorb_i && whole_i ? data_i : 64'(single) << (8 * byte_q);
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
    if (step_i) byte_q <= whole_i ? '0 : byte_q + 1;
    if (turn) begin
      lane_q <= at_last ? '0 : lane_q + 1;
      if (at_last) begin
        permuting_q <= walking_q ? walk_kind_q == WalkPad : !raw_i;
        walking_q   <= 1'b0;
        brief_q     <= 1'b0;
      end
    end
    if (walking_q) begin
      suffix_q <= '0;
      byte_q   <= arrived ? position_q[2:0] : '0;
      if (arrived) walking_q <= 1'b0;
    end
    if (walk_i) begin
      walking_q   <= 1'b1;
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
      byte_q      <= '0;
      round_q     <= '0;
      permuting_q <= 1'b0;
      walking_q   <= 1'b0;
    end
  end
endmodule

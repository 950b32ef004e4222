// Turns a stream of bytes into a queue of bits, from which up to 64 are taken each cycle.
//
// Only a stream's first beat starts late and only its last stops early, so the beats can be stored
// whole. The bits shown beyond the level are stale, and the decoder must ignore them.
module litepqc_gearbox (
    input  logic              clk_i,
    input  logic              clear_i,     // before each stream
    input  logic              push_i,
    output logic              room_o,
    input  logic       [63:0] data_i,
    input  logic       [ 2:0] first_i,
    input  logic       [ 3:0] stop_i,
    output logic       [ 8:0] level_o,
    input  logic              pop_i,
    input  logic       [ 6:0] pop_bits_i,  // at most the level
    output logic       [63:0] data_o
);
  logic [3:0][63:0] words_q;
  logic [2:0] write_q;  // in words. Both pointers have a bit to spare, to tell full from empty.
  logic [8:0] read_q;  // in bits
  logic begun_q;

  // The 64 bits from the pointer on lie in one even and one odd word.
  always_comb begin
    logic [63:0] in_odd, window;
    in_odd = ({64{1'b1}} << read_q[5:0]) ^ {64{!read_q[6]}};
    window = (words_q[{read_q[7], 1'b1}] & in_odd) | (words_q[{^read_q[7:6], 1'b0}] & ~in_odd);
    data_o = 64'({window, window} >> read_q[5:0]);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {words_q, write_q, read_q, begun_q, level_o} <= '0;
      room_o <= 1'b1;
    end else begin
      // The pop is decided late in the cycle, so it only chooses between two finished sums.
      automatic logic [8:0] pushed = level_o + (push_i ? 9'({stop_i - 4'(first_i), 3'd0}) : '0);
      automatic logic [2:0] used = write_q - read_q[8:6];
      level_o <= pop_i ? pushed - 9'(pop_bits_i) : pushed;
      room_o  <= used < 3 || (used == 3 && !push_i);
      if (pop_i) read_q <= read_q + 9'(pop_bits_i);
      if (push_i) begin
        for (int i = 0; i < 4; i++) if (write_q[1:0] == 2'(i)) words_q[i] <= data_i;
        write_q <= write_q + 1;
        begun_q <= 1'b1;
        if (!begun_q) read_q <= 9'({first_i, 3'd0});
      end
    end
  end
endmodule

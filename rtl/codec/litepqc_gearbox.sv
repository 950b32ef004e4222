// A queue of bits: up to 64 go in and up to 64 come out each cycle, lowest first.
// It stands between every source and every sink, so none needs a shifter of its own. It is deep
// enough that the other end goes on during a permutation, and that the bus can move bursts.
//
// A push writes all 64 bits and a pop shows 64, whatever their counts. The bits beyond a push's
// count land in free space; those beyond the level are stale, and the sink must ignore them.
module litepqc_gearbox
  import litepqc_pkg::*;
(
    input  logic          clk_i,
    input  logic          clear_i,
    output logic          room_o,       // 64 bits are free, so a push is allowed
    input  logic          push_i,
    input  logic   [ 6:0] push_bits_i,
    input  logic   [63:0] push_data_i,
    output level_t        level_o,
    input  logic          pop_i,
    input  logic   [ 6:0] pop_bits_i,   // at most the level
    output logic   [63:0] pop_data_o
);
  localparam int PointerBits = $clog2(GearboxBits);
  localparam int Pairs = GearboxBits / 128;
  typedef logic [PointerBits-1:0] pointer_t;
  typedef logic [PointerBits-8:0] pair_t;

  logic [Pairs-1:0][1:0][63:0] words_q;
  pointer_t write_q, read_q;

  // The 64 bits from a pointer on lie in one even and one odd word. This marks those in the odd.
  function automatic logic [63:0] in_odd_word(logic [6:0] pointer);
    return ({64{1'b1}} << pointer[5:0]) ^ {64{!pointer[6]}};
  endfunction

  function automatic pair_t pair_of(logic [PointerBits-7:0] word, logic odd);
    return word[PointerBits-7:1] + pair_t'(word[0] && !odd);
  endfunction

  always_comb begin
    logic [63:0] odd, window;
    odd = in_odd_word(read_q[6:0]);
    window = (words_q[pair_of(read_q[PointerBits-1:6], 1'b1)][1] & odd) |
        (words_q[pair_of(read_q[PointerBits-1:6], 1'b0)][0] & ~odd);
    pop_data_o = 64'({window, window} >> read_q[5:0]);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      words_q <= '0;
      write_q <= '0;
    end else if (push_i) begin
      automatic logic [63:0] odd = in_odd_word(write_q[6:0]);
      automatic logic [63:0] rotated = 64'({push_data_i, push_data_i} << write_q[5:0] >> 64);
      for (int i = 0; i < Pairs; i++) begin
        if (pair_of(write_q[PointerBits-1:6], 1'b1) == pair_t'(i)) begin
          words_q[i][1] <= (rotated & odd) | (words_q[i][1] & ~odd);
        end
        if (pair_of(write_q[PointerBits-1:6], 1'b0) == pair_t'(i)) begin
          words_q[i][0] <= (rotated & ~odd) | (words_q[i][0] & odd);
        end
      end
      write_q <= write_q + pointer_t'(push_bits_i);
    end
  end

  // The pop is decided late in the cycle, so it only chooses between two finished sums.
  level_t pushed, level_d;
  assign pushed  = level_o + (push_i ? level_t'(push_bits_i) : '0);
  assign level_d = pop_i ? pushed - level_t'(pop_bits_i) : pushed;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      read_q  <= '0;
      level_o <= '0;
      room_o  <= 1'b1;
    end else begin
      if (pop_i) read_q <= read_q + pointer_t'(pop_bits_i);
      level_o <= level_d;
      // level_d <= GearboxBits - 64, with no carry chain.
      room_o  <= !level_d[PointerBits] && !(&level_d[PointerBits-1:6] && |level_d[5:0]);
    end
  end
endmodule

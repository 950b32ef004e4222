// Turns a stream of bytes into a queue of bits, from which up to Bits are taken each cycle.
//
// Only a stream's first beat starts late and only its last stops early, so the beats can be stored
// whole. The bits shown beyond the level are stale, and the decoder must ignore them.
module litepqc_gearbox #(
    parameter int Bits = 64  // or 32
) (
    input  logic            clk_i,
    input  logic            clear_i,     // before each stream
    input  logic            push_i,
    output logic            room_o,
    input  logic [    63:0] data_i,
    input  logic [     2:0] first_i,
    input  logic [     3:0] stop_i,
    output logic [     8:0] level_o,
    input  logic            pop_i,
    input  logic [     6:0] pop_bits_i,  // at most the level
    output logic [Bits-1:0] data_o
);
  localparam int Words = 4 * Bits / 64;
  localparam int WordBits = $clog2(Words);
  localparam int PlaceBits = $clog2(Bits);
  typedef logic [WordBits+6:0] pointer_t;

  logic [Words-1:0][63:0] words_q;
  logic [WordBits:0] write_q;  // in words. Both pointers have a bit to spare, to tell full from empty.
  pointer_t read_q;  // in bits
  logic begun_q;

  // The bits from the pointer on lie in one even and one odd quarter of the store.
  always_comb begin
    logic [3:0][Bits-1:0] quarters;
    logic [1:0] quarter;
    logic [PlaceBits-1:0] place;
    logic [Bits-1:0] in_odd, window;
    quarters = words_q;
    {quarter, place} = read_q[PlaceBits+1:0];
    in_odd = ({Bits{1'b1}} << place) ^ {Bits{!quarter[0]}};
    window = (quarters[{quarter[1], 1'b1}] & in_odd) | (quarters[{^quarter, 1'b0}] & ~in_odd);
    data_o = Bits'({window, window} >> place);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {words_q, write_q, read_q, begun_q, level_o} <= '0;
      room_o <= 1'b1;
    end else begin
      // The pop is decided late in the cycle, so it only chooses between two finished sums.
      automatic logic [8:0] pushed = level_o + (push_i ? 9'({stop_i - 4'(first_i), 3'd0}) : '0);
      automatic logic [WordBits:0] used = write_q - read_q[WordBits+6:6];
      level_o <= pop_i ? pushed - 9'(pop_bits_i) : pushed;
      room_o  <= int'(used) < Words - 1 || (int'(used) == Words - 1 && !push_i);
      if (pop_i) read_q <= read_q + pointer_t'(pop_bits_i);
      if (push_i) begin
        for (int i = 0; i < Words; i++) if (write_q[WordBits-1:0] == WordBits'(i)) words_q[i] <= data_i;
        write_q <= write_q + 1;
        begun_q <= 1'b1;
        if (!begun_q) read_q <= pointer_t'({first_i, 3'd0});
      end
    end
  end
endmodule

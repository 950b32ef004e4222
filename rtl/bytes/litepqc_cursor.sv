// Walks over a range of bytes one word at a time, and says which bytes of each word are in it.
module litepqc_cursor #(
    parameter int AddrBits   = 32,
    parameter int LengthBits = 32
) (
    input  logic                  clk_i,
    input  logic                  clear_i,    // ends the walk
    input  logic                  start_i,
    input  logic [  AddrBits-1:0] address_i,
    input  logic [LengthBits-1:0] length_i,
    input  logic                  step_i,
    output logic                  more_o,     // this word has bytes of the range
    output logic                  ends_o,     // the next has none
    output logic                  whole_next_o,
    output logic [  AddrBits-3:0] word_o,
    output logic [           1:0] first_o,
    output logic [           2:0] stop_o      // if it ends here
);
  logic [LengthBits:0] left_q;  // from the start of this word to the end of the range

  assign whole_next_o = left_q[LengthBits:3] != 0;
  assign ends_o = !whole_next_o && left_q[2:0] <= 4;
  assign stop_o = left_q[2:0];

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      word_o  <= word_o + 1;
      first_o <= '0;
      left_q  <= left_q - 4;
      if (ends_o) more_o <= 1'b0;
    end
    if (start_i) begin
      {word_o, first_o} <= address_i;
      left_q <= (LengthBits + 1)'(length_i) + (LengthBits + 1)'(address_i[1:0]);
      more_o <= length_i != 0;
    end
    if (clear_i) more_o <= 1'b0;
  end
endmodule

// Packs the bytes of short beats into beats of Bytes bytes, the first of which starts at skip_i.
// Bytes that a beat does not hold are zero. The last beat that comes in must be empty, and the last
// that goes out has what was left over. A beat goes out in the cycle in which it is completed.
module litepqc_packer
  import litepqc_pkg::*;
#(
    parameter  int Bytes    = 4,  // 4 or 8
    localparam int FillBits = $clog2(Bytes)
) (
    input  logic                      clk_i,
    input  logic                      clear_i,
    input  logic                      start_i,
    input  logic       [FillBits-1:0] skip_i,
    input  logic                      take_i,   // beat_i passes, and there is room for a beat out
    input  word_beat_t                beat_i,
    output logic                      valid_o,
    output logic       [ Bytes*8-1:0] data_o,
    output logic       [FillBits-1:0] first_o,
    output logic       [  FillBits:0] stop_o
);
  logic [Bytes-1:0][7:0] held_q;
  logic [FillBits-1:0] fill_q;

  logic [2:0] count;
  logic [FillBits:0] total;
  logic [3:0][7:0] rotated;  // byte i belongs at the places that are i modulo 4
  logic [Bytes-1:0][7:0] joined;
  logic [Bytes-1:0][7:0] spilled;

  assign count = beat_i.stop - 3'(beat_i.first);
  assign total = (FillBits + 1)'(fill_q) + (FillBits + 1)'(count);
  assign valid_o = take_i && (total[FillBits] || beat_i.last);
  assign stop_o = total[FillBits] ? (FillBits + 1)'(Bytes) : total;
  assign data_o = joined;

  always_comb begin
    rotated = 32'({2{beat_i.data}} >> (8 * 2'(beat_i.first - fill_q[1:0])));
    for (int i = 0; i < Bytes; i++) begin
      joined[i]  = held_q[i] | (i >= int'(fill_q) && i < int'(total) ? rotated[i%4] : '0);
      spilled[i] = i < 3 && i + Bytes < int'(total) ? rotated[i%4] : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (take_i) begin
      held_q <= valid_o ? spilled : joined;
      fill_q <= total[FillBits-1:0];
      if (valid_o) first_o <= '0;
    end
    if (start_i) {fill_q, first_o} <= {2{skip_i}};
    if (clear_i) {held_q, fill_q, first_o} <= '0;
  end
endmodule

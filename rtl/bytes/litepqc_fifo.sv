// A short first-in, first-out queue of beats. It is made of flip-flops, so one cycle clears it.
// Both ready_o and valid_o come straight from registers.
module litepqc_fifo #(
    parameter  int Width    = 32,
    parameter  int Depth    = 8,   // a power of two
    localparam int AddrBits = $clog2(Depth)
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  logic              valid_i,
    output logic              ready_o,
    input  logic [ Width-1:0] beat_i,
    output logic              valid_o,
    input  logic              ready_i,
    output logic [ Width-1:0] beat_o,
    output logic [AddrBits:0] level_o
);
  logic [Depth-1:0][Width-1:0] beats_q;
  logic [AddrBits-1:0] write_q;
  logic [AddrBits-1:0] read_q;

  logic push, pop;
  assign push = valid_i && ready_o;
  assign pop = valid_o && ready_i;
  assign ready_o = !level_o[AddrBits];
  assign beat_o = beats_q[read_q];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {beats_q, write_q, read_q, level_o, valid_o} <= '0;
    end else begin
      if (push) begin
        for (int i = 0; i < Depth; i++) if (write_q == AddrBits'(i)) beats_q[i] <= beat_i;
        write_q <= write_q + 1;
      end
      if (pop) read_q <= read_q + 1;
      if (push != pop) begin
        level_o <= push ? level_o + 1 : level_o - 1;
        valid_o <= push || level_o != 1;
      end
    end
  end
endmodule

// A first-in, first-out queue in block RAM, whose head is shown before it is popped.
module litepqc_queue #(
    parameter  int Width    = 36,
    parameter  int Depth    = 512,
    localparam int AddrBits = $clog2(Depth)
) (
    input  logic              clk_i,
    input  logic              rst_i,
    input  logic              push_i,   // ignored when nothing is free
    input  logic [ Width-1:0] data_i,
    output logic [AddrBits:0] free_o,
    output logic              empty_o,
    output logic              valid_o,
    output logic [ Width-1:0] data_o,
    input  logic              pop_i
);
  logic [AddrBits-1:0] write_q, read_q;
  logic stored, write, read;

  assign stored = !free_o[AddrBits];
  assign write = push_i && free_o != 0;
  assign read = stored && (!valid_o || pop_i);
  assign empty_o = !stored && !valid_o;

  litepqc_ram #(
      .Width(Width),
      .Depth(Depth)
  ) u_ram (
      .clk_i,
      .write_i     (write),
      .write_addr_i(write_q),
      .write_data_i(data_i),
      .read_i      (read),
      .read_addr_i (read_q),
      .read_data_o (data_o)
  );

  always_ff @(posedge clk_i) begin
    if (write) write_q <= write_q + 1;
    if (read) read_q <= read_q + 1;
    if (write != read) free_o <= write ? free_o - 1 : free_o + 1;
    valid_o <= read || (valid_o && !pop_i);
    if (rst_i) begin
      {write_q, read_q, valid_o} <= '0;
      free_o <= (AddrBits + 1)'(Depth);
    end
  end
endmodule

// The two ECP5 cells for which Yosys has no behaviour, in the modes that _netlist_cells.py admits.

// MULT18X18D without registers.
module ecp5_multiplier (
    input  logic [17:0] a_i,
    input  logic [17:0] b_i,
    input  logic        a_signed_i,
    input  logic        b_signed_i,
    output logic [35:0] product_o
);
  assign product_o = {{18{a_signed_i & a_i[17]}}, a_i} * {{18{b_signed_i & b_i[17]}}, b_i};
endmodule

// DP16KD that writes on one port, if at all, and reads on the other. A read of the word that is being
// written gives rubbish, as the result is undefined. Unless it is given contents, it starts with
// arbitrary ones.
module ecp5_block_ram #(
    parameter int                 Width    = 18,  // 1, 2, 4, 9, 18 or 36
    parameter logic [18*1024-1:0] Contents = 0
) (
    input  logic             clk_i,
    input  logic             cea_i,
    input  logic             wea_i,
    input  logic [     13:0] ada_i,
    input  logic [     35:0] di_i,
    input  logic             ceb_i,
    input  logic [     13:0] adb_i,
    output logic [Width-1:0] do_o
);
  // A wider word takes fewer address bits. From 18 on, the lowest enable its bytes of nine bits.
  localparam int Unused = $clog2(Width + 1) - 1;

  logic [Width-1:0] words_q[1 << (14 - Unused)];
  logic [35:0] mask;
  logic [13-Unused:0] written, read;
  logic writes;

  // Words of fewer than nine bits leave out the top bit of each byte.
  if (Contents != 0) begin : gen_contents
    logic [18*1024-1:0] contents = Contents;
    initial begin
      for (int i = 0; i < 1 << (14 - Unused); i++) words_q[i] = contents[i*Width+(Width<9?i*Width/8 : 0)+:Width];
    end
  end

  assign mask = Width < 18 ? '1 : {{9{ada_i[3]}}, {9{ada_i[2]}}, {9{ada_i[1]}}, {9{ada_i[0]}}};
  assign writes = cea_i && wea_i && Width'(mask) != 0;
  assign written = ada_i[13:Unused];
  assign read = adb_i[13:Unused];

  always_ff @(posedge clk_i) begin
    if (writes) words_q[written] <= words_q[written] & ~Width'(mask) | Width'(di_i & mask);
    if (ceb_i) do_o <= writes && written == read ? ~Width'(di_i) : words_q[read];
  end
endmodule

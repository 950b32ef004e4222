// The table of twiddles: gives each lane its entry, three enabled cycles after it is asked for.
//
// The entries that one step needs are neighbours, so they come from one read.
module litepqc_twiddles
  import litepqc_ntt_pkg::*;
  import litepqc_programs_pkg::BuiltInTable, litepqc_programs_pkg::BuiltInTwiddles;
#(
    parameter int Lanes    = 8,
    parameter int Width    = 32,
    parameter int Twiddles = 4096
) (
    input  logic                             clk_i,
    input  logic                             rst_i,        // clears the table
    output logic                             wiping_o,
    input  logic                             store_i,
    input  index_t                           store_row_i,  // in rows of 2 * Lanes
    input  logic    [2*Lanes-1:0][Width-1:0] store_data_i, // zero after reset
    input  index_t                           index_i,
    input  logic                             enable_i,
    input  logic                             built_in_i,
    // In a transform the lanes of one block share an entry; otherwise each has its own.
    input  logic                             transform_i,
    input  stride_t                          stride_i,
    output logic    [  Lanes-1:0][Width-1:0] twiddles_o
);
  localparam int Depth = Twiddles / (2 * Lanes);
  localparam int AddrBits = $clog2(Depth);
  localparam int LaneBits = $clog2(Lanes);

  logic [AddrBits-1:0] sweep_q;
  always_ff @(posedge clk_i) begin
    if (rst_i) {wiping_o, sweep_q} <= '1;
    else if (wiping_o) {wiping_o, sweep_q} <= {wiping_o, sweep_q} - 1;
  end

  logic [1:0][Lanes-1:0][Width-1:0] rows;
  litepqc_ram #(
      .Width(2 * Lanes * Width),
      .Depth(Depth)
  ) u_ram (
      .clk_i,
      .write_i     (store_i || wiping_o),
      .write_addr_i(wiping_o ? sweep_q : AddrBits'(store_row_i % index_t'(Depth))),
      .write_data_i(store_data_i),
      .read_i      (enable_i),
      .read_addr_i (AddrBits'(index_i >> (LaneBits + 1))),
      .read_data_o (rows)
  );

  // The built-in table is logic: as block RAM, its width would take six blocks for 2 KiB.
  localparam int BuiltInRows = BuiltInTwiddles / Lanes;
  localparam int EntryBits = Width < $bits(BuiltInTable[0]) ? Width : $bits(BuiltInTable[0]);
  typedef logic [Lanes*EntryBits-1:0] built_in_t[BuiltInRows];

  function automatic built_in_t built_in_rows();
    built_in_t all;
    for (int i = 0; i < BuiltInTwiddles; i++) begin
      all[i/Lanes][i%Lanes*EntryBits+:EntryBits] = EntryBits'(BuiltInTable[i]);
    end
    return all;
  endfunction

  (* rom_style = "logic" *) built_in_t built_in = built_in_rows();
  logic [Lanes-1:0][EntryBits-1:0] built_in_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) built_in_q <= built_in_i ? built_in[$clog2(BuiltInRows)'(index_i>>LaneBits)] : '0;
  end

  logic [Lanes-1:0][Width-1:0] row_q;
  logic [Lanes-1:0][LaneBits:0] choice_q;
  logic [LaneBits:0] index_q;
  stride_t stride_q;

  // The index counts down in the inverse, from a number whose low bits are all ones. So XOR both
  // adds a lane's block in one direction and subtracts it in the other.
  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      index_q <= index_i[LaneBits:0];
      stride_q <= stride_i;
      for (int lane = 0; lane < Lanes; lane++) begin
        automatic int block = transform_i ? 0 : lane;
        row_q[lane] <= built_in_i ? Width'(built_in_q[lane]) : rows[index_q[LaneBits]][lane];
        for (int stride = 0; stride < LaneBits; stride++) begin
          if (stride_q == stride_t'(stride)) block = partner(lane, stride, Lanes) >> (stride + 1);
        end
        choice_q[lane]   <= (LaneBits + 1)'((int'(index_q) ^ block) & (Lanes - 1));
        twiddles_o[lane] <= row_q[int'(choice_q[lane])&(Lanes-1)];
      end
    end
  end
endmodule

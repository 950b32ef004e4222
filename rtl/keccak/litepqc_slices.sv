// A Keccak state in LUT RAM, with all of a round but chi, for `Slices` of its 64 slices at a time.
//
// The memory has two pages. A pass reads one and writes the other, a group of slices each cycle.
// Rho is an offset in each lane's read address, and pi is wiring. Chi is left to the parent, which
// can so mask it. Theta comes last, and belongs to the next round:
//
//   page --> rho, pi --> chi_o ... chi_i --> iota --> theta --> the other page
//        \-----------------------------------^ the first pass, and bytes that go in
//
// Theta of slice 0 needs the parity of slice 63, which comes last. So that term is kept in a
// register, and added when the next pass reads slice 0.
module litepqc_slices
  import litepqc_keccak_pkg::*;
#(
    parameter int Slices = 8  // 8, 16 or 32
) (
    input  logic                           clk_i,
    input  slice_step_t                    step_i,
    input  logic        [      Slices-1:0] iota_i,
    output logic        [24:0][Slices-1:0] chi_o,
    input  logic        [24:0][Slices-1:0] chi_i,
    // Between permutations: the step's group of its lane, and what a write XORs into it.
    output logic        [      Slices-1:0] data_o,
    input  logic        [      Slices-1:0] data_i
);
  localparam int Groups = 64 / Slices;
  typedef logic [Slices-1:0] part_t;
  typedef logic [$clog2(Groups)-1:0] group_t;

  logic [4:0] before_q;  // each column's parity in the slice before this group
  logic [4:0] wrapped_q;  // and in slice 63 of the pass before

  part_t [24:0] stored;
  part_t [24:0] chosen;
  part_t [4:0] parity;
  part_t [4:0] added;

  assign data_o = stored[step_i.lane];

  always_comb begin
    chosen = step_i.from_chi ? chi_i : stored;
    chosen[0] ^= iota_i;
    for (int x = 0; x < 5; x++) begin
      parity[x] = chosen[x] ^ chosen[x+5] ^ chosen[x+10] ^ chosen[x+15] ^ chosen[x+20];
    end
    for (int x = 0; x < 5; x++) begin
      automatic part_t shifted = {parity[(x+1)%5][Slices-2:0], before_q[(x+1)%5]};
      added[x] = step_i.theta ? parity[(x+4)%5] ^ shifted : data_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i.write && step_i.theta) begin
      for (int x = 0; x < 5; x++) begin
        before_q[x] <= parity[x][Slices-1] && !step_i.ends_pass;
        if (step_i.ends_pass) wrapped_q[x] <= parity[x][Slices-1];
      end
    end
    if (step_i.zero) {before_q, wrapped_q} <= '0;
  end

  for (genvar i = 0; i < 25; i++) begin : gen_lane
    localparam int X = i % 5, Y = i / 5;
    localparam int Whole = int'(RhoOffsets[i]) / Slices, Rest = int'(RhoOffsets[i]) % Slices;
    localparam part_t Low = part_t'('1) >> Rest;  // the bits that rho leaves in their group

    (* ram_style = "distributed" *) part_t parts_q[2*Groups];
    group_t low_group;
    group_t high_group;
    part_t fixed;

    assign low_group = group_t'(step_i.read_group) - (step_i.from_chi ? group_t'(Whole) : '0);
    assign high_group = group_t'(step_i.read_group) - (step_i.from_chi ? group_t'(Whole + 1) : '0);
    assign stored[i] = parts_q[{step_i.read_page, low_group}] & Low |
        parts_q[{step_i.read_page, high_group}] & ~Low;
    assign fixed = stored[i] ^ part_t'(wrapped_q[(X+1)%5] && low_group == 0);
    assign chi_o[Y+5*((2*X+3*Y)%5)] = part_t'({2{fixed}} >> (Slices - Rest));

    always_ff @(posedge clk_i) begin
      if (step_i.write && (step_i.every_lane || step_i.lane == i)) begin
        parts_q[{step_i.write_page, group_t'(step_i.write_group)}] <= step_i.zero ? '0 : chosen[i] ^ added[X];
      end
    end
  end
endmodule

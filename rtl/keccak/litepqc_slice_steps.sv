// Steps litepqc_slices through a permutation, or through clearing both of its pages.
//
// A permutation is 25 passes: the first does only theta, and the last leaves it out. A pass takes a
// cycle for each group of slices, and `Latency` more.
module litepqc_slice_steps
  import litepqc_keccak_pkg::*;
#(
    parameter int Slices  = 8,
    parameter int Latency = 0   // of chi
) (
    input  logic                     clk_i,
    input  logic                     clear_i,    // also in the middle of a permutation
    input  logic                     permute_i,  // only when ready
    output logic                     ready_o,
    // While ready: the place to read, and whether to XOR data into it.
    input  logic        [       4:0] lane_i,
    input  logic        [       2:0] group_i,
    input  logic                     write_i,
    output slice_step_t              step_o,
    output logic        [Slices-1:0] iota_o
);
  localparam int Groups = 64 / Slices;

  logic clearing_q;
  logic permuting_q;
  logic page_q;
  logic [4:0] pass_q;
  logic [3:0] cycle_q;  // of the pass
  logic from_chi_q;
  logic theta_q;
  logic [6:0] constant_q;

  logic ends_pass;
  logic [2:0] written;
  assign ready_o = !clearing_q && !permuting_q;
  assign ends_pass = cycle_q == 4'(Groups + Latency - 1);
  assign written = 3'(cycle_q - 4'(Latency));
  assign step_o = '{
          lane: lane_i,
          read_page: page_q,
          read_group: ready_o ? group_i : from_chi_q ? 3'(cycle_q) : written,
          write: ready_o ? write_i : Latency == 0 || cycle_q != 0,
          write_page: page_q ^ !ready_o,
          write_group: ready_o ? group_i : written,
          every_lane: !ready_o,
          from_chi: from_chi_q,
          theta: theta_q,
          ends_pass: ends_pass,
          zero: clearing_q
      };

  always_comb begin
    automatic lane_t constant = '0;
    for (int j = 0; j < 7; j++) constant[(1<<j)-1] = constant_q[j];
    iota_o = constant[int'(written)%Groups*Slices+:Slices];
  end

  always_ff @(posedge clk_i) begin
    if (permute_i) {permuting_q, theta_q} <= '1;
    if (!ready_o) begin
      cycle_q <= ends_pass ? '0 : cycle_q + 1;
      if (ends_pass) begin
        automatic logic more = pass_q != (clearing_q ? 5'd1 : 5'(Rounds));
        page_q <= !page_q;
        pass_q <= more ? pass_q + 1 : '0;
        from_chi_q <= more && permuting_q;
        theta_q <= permuting_q && pass_q < 5'(Rounds - 1);
        constant_q <= more && permuting_q ? RoundConstants[pass_q] : '0;
        if (!more) {clearing_q, permuting_q} <= '0;
      end
    end
    if (clear_i) begin
      {permuting_q, page_q, pass_q, cycle_q, from_chi_q, theta_q, constant_q} <= '0;
      clearing_q <= 1'b1;
    end
  end
endmodule

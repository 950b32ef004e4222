// The way into the shares: each gets the value, or 0, a cycle later.
// A value that is meant for one share stops at a register, and no glitch brings it to the other.
module litepqc_split #(
    parameter int Bits = 1
) (
    input  logic                 clk_i,
    input  logic                 enable_i,
    input  logic [1:0]           give_i,
    input  logic      [Bits-1:0] value_i,
    output logic [1:0][Bits-1:0] shares_o
);
  logic [1:0][Bits-1:0] given_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) for (int share = 0; share < 2; share++) given_q[share] <= give_i[share] ? value_i : '0;
  end

  assign shares_o = given_q;
endmodule

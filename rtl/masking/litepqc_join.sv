// The way out of the shares: the XOR of those that are taken, a cycle later.
// A share that is not taken stops at a register, so not even a glitch brings it to the XOR.
module litepqc_join #(
    parameter int Bits = 1
) (
    input  logic                 clk_i,
    input  logic [1:0]           take_i,
    input  logic [1:0][Bits-1:0] shares_i,
    output logic      [Bits-1:0] value_o
);
  logic [1:0][Bits-1:0] taken_q;

  always_ff @(posedge clk_i) begin
    for (int share = 0; share < 2; share++) taken_q[share] <= take_i[share] ? shares_i[share] : '0;
  end

  assign value_o = taken_q[0] ^ taken_q[1];
endmodule

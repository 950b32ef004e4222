// All that the control learns of the secret is whether there is one.
module prove_presence (
    input logic clk_i,
    input logic on
);
  always_comb begin
    if (on) one_bit_says_that_there_is_a_secret : assert (`DISPATCH.has_secret_i == !(dut.secret_i inside {'0, '1}));
  end
endmodule

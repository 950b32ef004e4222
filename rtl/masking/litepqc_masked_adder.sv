// Adds two words that are Boolean shares, one pair a cycle, with a latency of 32 enabled cycles.
//
// The carry ripples through 32 masked gates, one a cycle. So bit j of the operands is delayed by j
// cycles to meet it, and the result's bits are lined up again afterwards. With the carries cut, the
// same gates give a AND b, and the sum is a XOR b.
module litepqc_masked_adder
  import litepqc_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        enable_i,
    // Steady while data is on its way.
    input  logic        carries_i,
    input  logic        carry_in_i,
    input  logic        and_i,
    input  word_t [1:0] masks_i,
    input  word_t [1:0] a_i,
    input  word_t [1:0] b_i,
    output word_t [1:0] result_o,
    output logic  [1:0] carry_o
);
  word_t [1:0] a;
  word_t [1:0] b;
  word_t [1:0] carry;  // into each bit
  word_t [1:0] majority;
  word_t [1:0] sum_q;

  // The majority of a, b and c is (a + c)(b + c) + c.
  litepqc_masked_and #(
      .Bits(32)
  ) u_gates (
      .a_i(a ^ carry),
      .b_i(b ^ carry),
      .d_i(carry),
      .c_o(majority),
      .*
  );

  for (genvar share = 0; share < 2; share++) begin : gen_share
    assign carry[share]   = carries_i ? {majority[share][30:0], share == 0 && carry_in_i} : '0;
    assign carry_o[share] = majority[share][31];

    always_ff @(posedge clk_i) begin
      if (clear_i) sum_q[share] <= '0;
      else if (enable_i) sum_q[share] <= a[share] ^ b[share] ^ carry[share];
    end

    litepqc_skew u_a (
        .word_i(a_i[share]),
        .word_o(a[share]),
        .*
    );
    litepqc_skew u_b (
        .word_i(b_i[share]),
        .word_o(b[share]),
        .*
    );
    litepqc_skew #(
        .Undo(1'b1)
    ) u_result (
        .word_i(and_i ? majority[share] : sum_q[share]),
        .word_o(result_o[share]),
        .*
    );
  end
endmodule

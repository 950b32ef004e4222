// The masked flag: whether any test has failed since it was lowered. It follows a failure by four
// enabled cycles.
//
// A gate must not take its own output in the next cycle. So the loop has one more register, and
// holds two results in turn, for the even and the odd cycles. A second gate combines them.
module litepqc_verdict (
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       enable_i,
    input  logic [3:0] masks_i,
    input  logic       lower_i,  // for at least two enabled cycles
    input  logic       test_i,
    input  logic [1:0] fails_i,
    output logic [1:0] raised_o
);
  localparam logic [1:0] Not = 2'b01;  // inverting one share inverts the value

  logic [1:0] fails_q;
  logic [1:0] other_q;  // the other cycles have failed
  logic [1:0] these;
  logic [1:0] either;

  litepqc_masked_and u_loop (
      .masks_i(masks_i[1:0]),
      .a_i    (other_q ^ Not),
      .b_i    (fails_q ^ Not),
      .d_i    (Not),
      .c_o    (these),
      .*
  );

  litepqc_masked_and u_both (
      .masks_i(masks_i[3:2]),
      .a_i    (other_q ^ Not),
      .b_i    (these ^ Not),
      .d_i    (Not),
      .c_o    (either),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) {fails_q, other_q, raised_o} <= '0;
    else if (enable_i) {fails_q, other_q, raised_o} <= {test_i ? fails_i : 2'b00, lower_i ? 2'b00 : these, either};
  end
endmodule

// The one assumption of the proofs: a reset in the first cycle. It takes two to reach every register.
module prove_start (
    input  logic clk_i,
    input  logic rst_i,
    output logic on
);
  logic [1:0] started_q = '0;
  always_ff @(posedge clk_i) started_q <= {started_q[0], 1'b1};
  assign on = started_q[1];

  always_comb begin
    if (!started_q[0]) a_reset_comes_first : assume (rst_i);
    lemma_start : assert (started_q != 2'b10 && (started_q != 2'b01 || dut.u_core.zeroize));
  end
endmodule

// c = a b + d over GF(2), on two shares, a cycle later. This is the only place where a value of one
// share meets a value of the other and stays secret.
//
// It is Knichel and Moradi's gate HPC3, in the smaller form of Cassiers et al. ("Compress", 2024).
// It isolates probes (PINI), also those that see glitches. Its user keeps two rules:
//   - Each enabled cycle brings fresh masks, which no other gate gets.
//   - A path from c_o back to the same bit of this gate passes a register.
module litepqc_masked_and #(
    parameter int Bits = 1
) (
    input  logic                 clk_i,
    input  logic                 clear_i,
    input  logic                 enable_i,
    input  logic [1:0][Bits-1:0] masks_i,
    input  logic [1:0][Bits-1:0] a_i,
    input  logic [1:0][Bits-1:0] b_i,
    input  logic [1:0][Bits-1:0] d_i,
    output logic [1:0][Bits-1:0] c_o
);
  logic [1:0][Bits-1:0] own_q;
  logic [1:0][Bits-1:0] a_q;
  logic [1:0][Bits-1:0] blinded_q;  // the only value that crosses to the other share

  for (genvar share = 0; share < 2; share++) begin : gen_share
    always_ff @(posedge clk_i) begin
      if (clear_i) begin
        {own_q[share], a_q[share], blinded_q[share]} <= '0;
      end else if (enable_i) begin
        own_q[share] <= a_i[share] & (b_i[share] ^ masks_i[0]) ^ masks_i[1] ^ d_i[share];
        a_q[share] <= a_i[share];
        blinded_q[share] <= b_i[share] ^ masks_i[0];
      end
    end

    assign c_o[share] = own_q[share] ^ a_q[share] & blinded_q[1-share];
  end
endmodule

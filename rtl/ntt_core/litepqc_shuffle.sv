// Rearranges two rows so that each lane gets both inputs of one butterfly, when they lie in the
// same row. The same wiring puts the results back. It is combinational.
module litepqc_shuffle
  import litepqc_ntt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Width = 32
) (
    input  stride_t                          stride_i,
    input  logic    [2*Lanes-1:0][Width-1:0] rows_i,
    output logic    [2*Lanes-1:0][Width-1:0] rows_o
);
  always_comb begin
    rows_o = rows_i;
    for (int stride = 0; (1 << stride) < Lanes; stride++) begin
      if (stride_i == stride_t'(stride)) begin
        for (int i = 0; i < 2 * Lanes; i++) rows_o[i] = rows_i[partner(i, stride, Lanes)];
      end
    end
  end
endmodule

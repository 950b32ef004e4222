// Delays bit j of a word by j enabled cycles, or with `Undo` by 31 - j.
module litepqc_skew
  import litepqc_pkg::*;
#(
    parameter bit Undo = 1'b0
) (
    input  logic  clk_i,
    input  logic  clear_i,
    input  logic  enable_i,
    input  word_t word_i,
    output word_t word_o
);
  // Stage k delays, by 2^k cycles, the bits whose delay has a 1 in place k.
  localparam word_t [4:0] Delayed = {32'hffff0000, 32'hff00ff00, 32'hf0f0f0f0, 32'hcccccccc, 32'haaaaaaaa};

  for (genvar k = 0; k < 5; k++) begin : gen_stage
    localparam word_t Late = Undo ? ~Delayed[k] : Delayed[k];
    word_t [2**k-1:0] line_q;
    word_t in;
    word_t out;

    if (k == 0) begin : gen_first
      assign in = word_i;
    end else begin : gen_later
      assign in = gen_stage[k-1].out;
    end
    assign out = line_q[2**k-1] & Late | in & ~Late;

    always_ff @(posedge clk_i) begin
      if (clear_i) line_q <= '0;
      else if (enable_i) line_q <= $bits(line_q)'({line_q, in & Late});
    end
  end

  assign word_o = gen_stage[4].out;
endmodule

// A beat that is offered stands, unchanged, until it is taken or the engine is reset.
module prove_handshake #(
    parameter int Width = 1
) (
    input logic             clk_i,
    input logic             on,
    input logic             valid,
    input logic             ready,
    input logic [Width-1:0] beat
);
  logic waiting_q;
  logic [Width-1:0] beat_q;
  always_ff @(posedge clk_i) {waiting_q, beat_q} <= {on && valid && !ready && !dut.u_core.zeroize, beat};
  always_comb if (on && waiting_q) a_beat_waits_until_it_is_taken : assert (valid && beat == beat_q);
endmodule

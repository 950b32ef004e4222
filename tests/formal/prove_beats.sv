// The queue of an inlet or an outlet holds one stream, whose last beat is its last entry.
module prove_beats
  import prove_pkg::*;
#(
    parameter int Width = 1  // a beat's lowest bit says that it is the last
) (
    input logic                        on,
    input port_state_e                 state,
    input logic                        closed,  // the last beat has gone in
    input logic        [7:0][Width-1:0] beats,
    input logic        [2:0]           read,
    input logic        [2:0]           write,
    input logic        [3:0]           level,
    input logic                        valid
);
  logic [7:0] marked;
  always_comb begin
    for (int i = 0; i < 8; i++) begin
      marked[i] = 4'(3'(3'(i) - read)) >= level || beats[i][0] == (closed && 3'(i + 1) == write);
    end
  end

  always_comb begin
    if (on) begin
      lemma_level : assert (level <= 8 && level[2:0] == write - read && valid == (level != 0));
      lemma_state : assert (state <= Empty && (state > Open || !valid) && (!closed || valid));
      lemma_last : assert (&marked);
    end
  end
endmodule

// The k-th word to leave the queue is the k-th that it took, for any k, and none is held back.
module prove_queue #(
    localparam int Width = 33,
    localparam int Depth = 512
) (
    input logic             clk_i,
    input logic             rst_i,
    input logic             push_i,
    input logic [Width-1:0] data_i,
    input logic             pop_i,
    input logic [     10:0] watch_i
);
  logic [9:0] free_o;
  logic empty_o, valid_o;
  logic [Width-1:0] data_o, watched_q;

  litepqc_queue #(Width, Depth) dut (.*);

  logic on = 1'b0, waited_q;
  logic [10:0] pushed_q, popped_q, k_q, held, ahead;
  assign held  = pushed_q - popped_q;
  assign ahead = k_q - popped_q;

  always_ff @(posedge clk_i) begin
    if (push_i && free_o != 0) begin
      pushed_q <= pushed_q + 1;
      if (pushed_q == k_q) watched_q <= data_i;
    end
    if (pop_i && valid_o) popped_q <= popped_q + 1;
    waited_q <= held != 0 && !valid_o;
    if (rst_i) {on, k_q, pushed_q, popped_q, waited_q} <= {1'b1, watch_i, 23'b0};
  end

  always_comb begin
    if (on) begin
      it_counts_its_words :
      assert (free_o <= 10'(Depth) && held == 11'(Depth) - 11'(free_o) + 11'(valid_o) && empty_o == (held == 0));
      the_head_shows_in_a_cycle : assert (valid_o || !waited_q);
      if (valid_o && ahead == 0) it_keeps_order_and_value : assert (data_o == watched_q);

      lemma_pointers : assert (dut.write_q == pushed_q[8:0] && dut.read_q == 9'(popped_q + 11'(valid_o)));
      if (ahead >= 11'(valid_o) && ahead < held) lemma_word : assert (dut.u_ram.words_q[k_q[8:0]] == watched_q);
    end
  end
endmodule

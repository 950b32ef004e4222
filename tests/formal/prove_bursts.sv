// Every burst that the AXI master issues after the lock lies inside the window.
module prove_bursts
  import litepqc_plan_pkg::*;
(
    input logic clk_i,
    input logic on
);
  window_t window;
  logic confined_q;  // the burst on the bus was issued after the lock

  assign window = `CONTROL.window;

  function automatic logic fits(logic [31:0] address, logic [7:0] length);
    return address[31:2] >= window.first && 31'(address[31:2]) + 31'(length) <= 31'(window.last);
  endfunction

  always_ff @(posedge clk_i) begin
    if (dut.u_master.issues) confined_q <= window.locked;
    if (dut.u_core.rst_i || !on) confined_q <= 1'b0;
  end

  always_comb begin
    if (on) begin
      if (confined_q) begin
        a_burst_lies_in_the_window :
        assert (window.locked && fits(dut.m_axi_araddr, dut.m_axi_arlen) && fits(dut.m_axi_awaddr, dut.m_axi_awlen));
      end

      lemma_open : assert (!(dut.u_master.u_words.more && dut.u_master.u_words.reading) || dut.u_master.u_words.open_q);
      lemma_quiet : assert (!`DISPATCH.quiet_q || !(dut.u_master.words_busy || dut.u_master.more_q));
      if (window.locked && dut.u_master.more_q) begin
        lemma_rest :
        assert (dut.u_master.next_q >= 31'(window.first) && dut.u_master.next_q <= dut.u_master.end_q &&
                dut.u_master.end_q <= 31'(window.last));
      end
    end
  end
endmodule

// Once the window is locked, every request of the Wishbone master lies inside it.
module prove_window
  import litepqc_plan_pkg::*;
(
    input logic clk_i,
    input logic on
);
  window_t window;
  logic [33:0] limit;  // of the bytes that the master has still to ask for

  assign window = `CONTROL.window;
  assign limit  = 34'({dut.u_bus_master.word, 2'b00}) + 34'(dut.u_bus_master.u_cursor.left_q);

  always_comb begin
    if (on) begin
      if (window.locked && dut.u_bus_master.request_q) begin
        a_request_lies_in_the_window : assert (dut.wbm_adr_o >= window.first && dut.wbm_adr_o <= window.last);
      end

      lemma_request : assert (dut.u_bus_master.request_q || !(dut.wbm_cyc_o || dut.wbm_stb_o));
      lemma_open : assert (!(dut.u_bus_master.more && dut.u_bus_master.reading) || dut.u_bus_master.open_q);
      lemma_quiet : assert (!`DISPATCH.quiet_q || !dut.bus_busy);
      if (window.locked && dut.u_bus_master.open_q && dut.u_bus_master.more) begin
        lemma_cursor :
        assert (dut.u_bus_master.word >= window.first && dut.u_bus_master.u_cursor.left_q != 0 &&
                limit <= 34'({window.last, 2'b11}) + 1);
      end
    end
  end
endmodule

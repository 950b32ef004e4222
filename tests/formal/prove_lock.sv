// Only a reset undoes the lock or moves a locked window, and every later job lies inside it.
module prove_lock
  import litepqc_plan_pkg::*;
(
    input logic clk_i,
    input logic on
);
  window_t window, window_q;
  logic kept_q, passed;
  logic [33:0] limit;

  assign window = `CONTROL.window;
  assign passed = `DISPATCH.age_q == 7 && `DISPATCH.error == 0;
  assign limit = 34'(dut.u_core.jobs.bus.address) + 34'(dut.u_core.jobs.bus.length);

  always_ff @(posedge clk_i) {kept_q, window_q} <= {on && window.locked && !dut.u_core.rst_i, window};

  always_comb begin
    if (on) begin
      if (kept_q) only_a_reset_unlocks : assert (window == window_q);
      if (window.locked && passed && `DISPATCH.needs_q.bus && dut.u_core.jobs.bus.length != 0) begin
        a_job_lies_in_the_window :
        assert (dut.u_core.jobs.bus.address[31:2] >= window.first && limit <= 34'({window.last, 2'b11}) + 1);
      end

      lemma_age : assert (`DISPATCH.age_q inside {0, 1, 3, 7});
    end
  end
endmodule

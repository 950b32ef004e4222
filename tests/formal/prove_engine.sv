// The whole engine under any input at all. The one assumption is a reset in the first cycle.
//
// In each part, `lemma` marks what is there only to make the induction go through.
module prove_engine #(
    parameter int Lanes        = 8,
    parameter int Width        = 32,
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input logic        clk_i,
    input logic        rst_i,
    input logic        wbs_cyc_i,
    input logic        wbs_stb_i,
    input logic        wbs_we_i,
    input logic [ 5:0] wbs_adr_i,
    input logic [ 3:0] wbs_sel_i,
    input logic [31:0] wbs_dat_i,
    input logic [31:0] wbm_dat_i,
    input logic        wbm_ack_i,
    input logic        wbm_err_i,
    input logic [13:0] watch_i
);
  logic irq_o, wbs_ack_o, wbm_cyc_o, wbm_stb_o, wbm_we_o;
  logic [31:0] wbs_dat_o, wbm_dat_o;
  logic [29:0] wbm_adr_o;
  logic [3:0] wbm_sel_o;
  logic [2:0] wbm_cti_o;

  litepqc #(
      .Lanes       (Lanes),
      .Width       (Width),
      .Coefficients(Coefficients),
      .Twiddles    (Twiddles),
      .Programs    (0)  // The proofs take any words for a program.
  ) dut (
      .*
  );

  // The reset takes two cycles to reach every register.
  logic [1:0] started_q = '0;
  logic on;
  always_ff @(posedge clk_i) started_q <= {started_q[0], 1'b1};
  assign on = started_q[1];
  always_comb begin
    if (!started_q[0]) assume (rst_i);
    lemma_start : assert (started_q != 2'b10 && (started_q != 2'b01 || dut.u_core.zeroize));
  end

  prove_commands u_commands (.*);
  prove_sequencer u_sequencer (.*);
  prove_units u_units (.*);
  prove_dispatch #(Coefficients, Twiddles) u_dispatch (.watch_i(watch_i[9:0]), .*);
  prove_arguments u_arguments (.*);
  prove_master u_master (.*);
  prove_streams u_streams (.*);
  prove_bus u_bus (.*);
  prove_codec #(Lanes) u_codec (.*);
  prove_lanes #(Lanes, Coefficients) u_lanes (.*);
endmodule

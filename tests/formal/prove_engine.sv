// The whole engine under any input at all. It has two shares if SHARE is defined.
// prove_start.sv has the one assumption about the inputs.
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
    input logic [47:0] watch_i,

    input logic [255:0] secret_i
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
      .Shares      (prove_pkg::Shares),
      .Programs    (0)  // The proofs take any words for a program.
  ) dut (
      .*
  );

  logic on;
  prove_start u_start (.*);
  prove_commands u_commands (.*);
  prove_sequencer u_sequencer (.*);
  prove_units u_units (.*);
  prove_dispatch #(Coefficients, Twiddles) u_dispatch (.watch_i(watch_i[9:0]), .*);
  prove_arguments u_arguments (.*);
  prove_master u_master (.*);
  prove_streams u_streams (.*);
  prove_bus u_bus (.*);
  prove_codec #(Lanes) u_codec (.*);
  prove_lanes #(Lanes, Coefficients) u_lanes (.watch_i(watch_i[13:0]), .*);
  prove_lock u_lock (.*);
  prove_window u_window (.*);
`ifdef SHARE
  prove_stores #(Lanes) u_stores (.*);
  prove_presence u_presence (.*);
  prove_order u_order (.*);
  prove_seal u_seal (.*);
  prove_wipe u_wipe (.*);
  prove_gates u_gates (.public_i(watch_i[1:0]), .*);
`endif
endmodule

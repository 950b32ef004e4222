// The LitePQC engine for Wishbone. docs/design/architecture.md explains it, and
// docs/reference/registers.md lists its registers.
//
// One clock, and a synchronous reset after which the engine is busy while it clears its memories.
// Both ports are classic Wishbone with word addresses and little-endian bytes. The master also
// announces incrementing bursts, which a slave may ignore.
module litepqc
  import litepqc_pkg::*;
#(
    parameter int          Lanes        = 8,      // 1, 2, 4 or 8
    parameter int          Width        = 32,     // bits in a coefficient, 12 to 32
    parameter int          Coefficients = 16384,  // a power of two, 1024 to 32768
    parameter int          Twiddles     = 4096,   // a power of two, 512 to 16384
    parameter logic [31:0] Programs     = '1,     // bit i: build program i in, if it fits this size
    parameter int          ProgramWords = 1024,   // of a loaded program: a power of two, 64 to 16384
    parameter int          Slices       = 64,     // of the Keccak state in each cycle: 8, 16, 32 or 64
    parameter int          Shares       = 1       // 2 for masking, which needs Width 32 and 2 lanes or more
) (
    input  logic        clk_i,
    input  logic        rst_i,
    output logic        irq_o,
    // The device secret, for two shares. Tie it to a constant. All zeros or all ones is none.
    input logic [255:0] secret_i,

    input  logic        wbs_cyc_i,
    input  logic        wbs_stb_i,
    input  logic        wbs_we_i,
    input  logic [ 5:0] wbs_adr_i,
    input  logic [ 3:0] wbs_sel_i,
    input  logic [31:0] wbs_dat_i,
    output logic [31:0] wbs_dat_o,
    output logic        wbs_ack_o,

    output logic        wbm_cyc_o,
    output logic        wbm_stb_o,
    output logic        wbm_we_o,
    output logic [29:0] wbm_adr_o,
    output logic [ 3:0] wbm_sel_o,
    output logic [ 2:0] wbm_cti_o,
    output logic [31:0] wbm_dat_o,
    input  logic [31:0] wbm_dat_i,
    input  logic        wbm_ack_i,
    input  logic        wbm_err_i
);
  // Every request is acknowledged in the next cycle.
  logic request;
  assign request = wbs_cyc_i && wbs_stb_i && !wbs_ack_o;
  always_ff @(posedge clk_i) wbs_ack_o <= request && !rst_i;

  // Between the core and the master. litepqc_core.sv explains them.
  logic long_bursts;
  logic bus_clear;
  logic bus_start;
  bus_job_t bus_job;
  logic bus_busy;
  logic [3:0] bus_flags;
  logic bus_error;
  logic read_valid;
  logic read_ready;
  word_beat_t read_beat;
  logic read_keeps_up;
  logic write_valid;
  logic write_ready;
  word_t write_data;
  logic write_last;
  logic write_keeps_up;

  litepqc_core #(
      .Lanes       (Lanes),
      .Width       (Width),
      .Coefficients(Coefficients),
      .Twiddles    (Twiddles),
      .Programs    (Programs),
      .ProgramWords(ProgramWords),
      .Slices      (Slices),
      .Shares      (Shares)
  ) u_core (
      .clk_i,
      .rst_i,
      .irq_o,
      .secret_i,
      .reg_request_i   (request),
      .reg_write_i     (wbs_we_i),
      .reg_number_i    (wbs_adr_i),
      .reg_select_i    (wbs_sel_i),
      .reg_data_i      (wbs_dat_i),
      .reg_data_o      (wbs_dat_o),
      .long_bursts_o   (long_bursts),
      .bus_clear_o     (bus_clear),
      .bus_start_o     (bus_start),
      .bus_job_o       (bus_job),
      .bus_busy_i      (bus_busy),
      .bus_working_i   (wbm_cyc_o),
      .bus_flags_i     (bus_flags),
      .bus_error_i     (bus_error),
      .read_valid_i    (read_valid),
      .read_ready_o    (read_ready),
      .read_beat_i     (read_beat),
      .read_keeps_up_o (read_keeps_up),
      .write_valid_o   (write_valid),
      .write_ready_i   (write_ready),
      .write_data_o    (write_data),
      .write_last_o    (write_last),
      .write_keeps_up_o(write_keeps_up)
  );

  litepqc_bus_master u_bus_master (
      .clear_i         (bus_clear),
      .start_i         (bus_start),
      .job_i           (bus_job),
      .long_bursts_i   (long_bursts),
      .busy_o          (bus_busy),
      .flags_o         (bus_flags),
      .error_o         (bus_error),
      .read_valid_o    (read_valid),
      .read_ready_i    (read_ready),
      .read_beat_o     (read_beat),
      .read_keeps_up_i (read_keeps_up),
      .write_valid_i   (write_valid),
      .write_ready_o   (write_ready),
      .write_data_i    (write_data),
      .write_last_i    (write_last),
      .write_keeps_up_i(write_keeps_up),
      .*
  );
endmodule

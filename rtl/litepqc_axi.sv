// The LitePQC engine for AXI: an AXI4-Lite slave for the registers, and an AXI4 master for the data.
// docs/guides/axi.md shows how to use it, and litepqc.sv explains the parameters that it shares.
//
// The ports have the names by which vendors' tools recognise a bus. The reset is synchronous, and
// must reach the other ends of both buses too.
module litepqc_axi
  import litepqc_pkg::*;
#(
    parameter int          Lanes        = 8,
    parameter int          Width        = 32,
    parameter int          Coefficients = 16384,
    parameter int          Twiddles     = 4096,
    parameter logic [31:0] Programs     = '1,
    parameter int          ProgramWords = 1024,
    parameter int          Slices       = 64,
    parameter int          Shares       = 1,

    parameter int          BurstWords   = 256,      // the longest burst: a power of two, 2 to 256
    parameter logic [ 3:0] AxCache      = 4'b0010,  // normal memory, neither cached nor buffered
    parameter logic [ 2:0] AxProt       = 3'b010    // unprivileged, non-secure data
) (
    input  logic        aclk,
    input  logic        aresetn,
    output logic        irq,
    input logic [255:0] secret_i,  // as in litepqc.sv

    input  logic [ 7:0] s_axil_awaddr,
    input  logic [ 2:0] s_axil_awprot,
    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    output logic [ 1:0] s_axil_bresp,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    input  logic [ 7:0] s_axil_araddr,
    input  logic [ 2:0] s_axil_arprot,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,

    output logic        m_axi_awid,
    output logic [31:0] m_axi_awaddr,
    output logic [ 7:0] m_axi_awlen,
    output logic [ 2:0] m_axi_awsize,
    output logic [ 1:0] m_axi_awburst,
    output logic        m_axi_awlock,
    output logic [ 3:0] m_axi_awcache,
    output logic [ 2:0] m_axi_awprot,
    output logic        m_axi_awvalid,
    input  logic        m_axi_awready,
    output logic [31:0] m_axi_wdata,
    output logic [ 3:0] m_axi_wstrb,
    output logic        m_axi_wlast,
    output logic        m_axi_wvalid,
    input  logic        m_axi_wready,
    input  logic        m_axi_bid,
    input  logic [ 1:0] m_axi_bresp,
    input  logic        m_axi_bvalid,
    output logic        m_axi_bready,
    output logic        m_axi_arid,
    output logic [31:0] m_axi_araddr,
    output logic [ 7:0] m_axi_arlen,
    output logic [ 2:0] m_axi_arsize,
    output logic [ 1:0] m_axi_arburst,
    output logic        m_axi_arlock,
    output logic [ 3:0] m_axi_arcache,
    output logic [ 2:0] m_axi_arprot,
    output logic        m_axi_arvalid,
    input  logic        m_axi_arready,
    input  logic        m_axi_rid,
    input  logic [31:0] m_axi_rdata,
    input  logic [ 1:0] m_axi_rresp,
    input  logic        m_axi_rlast,
    input  logic        m_axi_rvalid,
    output logic        m_axi_rready
);
  localparam logic [2:0] FourBytes = 3'b010;
  localparam logic [1:0] Incrementing = 2'b01;

  // All bursts have one ID, so they are answered in order.
  assign {m_axi_awid, m_axi_awsize, m_axi_awburst, m_axi_awlock} = {1'b0, FourBytes, Incrementing, 1'b0};
  assign {m_axi_arid, m_axi_arsize, m_axi_arburst, m_axi_arlock} = {1'b0, FourBytes, Incrementing, 1'b0};
  assign {m_axi_awcache, m_axi_awprot} = {AxCache, AxProt};
  assign {m_axi_arcache, m_axi_arprot} = {AxCache, AxProt};

  logic unused_inputs;
  assign unused_inputs = ^{s_axil_awprot, s_axil_arprot, m_axi_bid, m_axi_rid};

  // Between the slave and the core.
  logic reg_request;
  logic reg_write;
  logic [5:0] reg_number;
  logic [3:0] reg_select;
  word_t reg_written;
  word_t reg_read;

  // Between the core and the master. litepqc_core.sv explains them.
  logic unused_long_bursts;
  logic bus_clear;
  logic bus_start;
  bus_job_t bus_job;
  logic bus_busy;
  logic bus_working;
  logic [3:0] bus_flags;
  logic bus_error;
  logic read_valid;
  logic read_ready;
  word_beat_t read_beat;
  logic unused_read_keeps_up;
  logic write_valid;
  logic write_ready;
  word_t write_data;
  logic write_last;
  logic unused_write_keeps_up;

  litepqc_axi_slave u_slave (
      .clk_i        (aclk),
      .rst_i        (!aresetn),
      .reg_request_o(reg_request),
      .reg_write_o  (reg_write),
      .reg_number_o (reg_number),
      .reg_select_o (reg_select),
      .reg_data_o   (reg_written),
      .reg_data_i   (reg_read),
      .*
  );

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
      .clk_i           (aclk),
      .rst_i           (!aresetn),
      .irq_o           (irq),
      .secret_i,
      .reg_request_i   (reg_request),
      .reg_write_i     (reg_write),
      .reg_number_i    (reg_number),
      .reg_select_i    (reg_select),
      .reg_data_i      (reg_written),
      .reg_data_o      (reg_read),
      .long_bursts_o   (unused_long_bursts),
      .bus_clear_o     (bus_clear),
      .bus_start_o     (bus_start),
      .bus_job_o       (bus_job),
      .bus_busy_i      (bus_busy),
      .bus_working_i   (bus_working),
      .bus_flags_i     (bus_flags),
      .bus_error_i     (bus_error),
      .read_valid_i    (read_valid),
      .read_ready_o    (read_ready),
      .read_beat_i     (read_beat),
      .read_keeps_up_o (unused_read_keeps_up),
      .write_valid_o   (write_valid),
      .write_ready_i   (write_ready),
      .write_data_o    (write_data),
      .write_last_o    (write_last),
      .write_keeps_up_o(unused_write_keeps_up)
  );

  litepqc_axi_master #(
      .BurstWords(BurstWords)
  ) u_master (
      .clk_i        (aclk),
      .rst_i        (!aresetn),
      .clear_i      (bus_clear),
      .start_i      (bus_start),
      .job_i        (bus_job),
      .busy_o       (bus_busy),
      .working_o    (bus_working),
      .flags_o      (bus_flags),
      .error_o      (bus_error),
      .read_valid_o (read_valid),
      .read_ready_i (read_ready),
      .read_beat_o  (read_beat),
      .write_valid_i(write_valid),
      .write_ready_o(write_ready),
      .write_data_i (write_data),
      .write_last_i (write_last),
      .*
  );
endmodule

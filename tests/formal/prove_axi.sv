// The engine for AXI under any input at all, for the proofs about the window.
module prove_axi (
    input logic        clk_i,
    input logic        rst_i,
    input logic [ 7:0] s_axil_awaddr,
    input logic        s_axil_awvalid,
    input logic [31:0] s_axil_wdata,
    input logic [ 3:0] s_axil_wstrb,
    input logic        s_axil_wvalid,
    input logic        s_axil_bready,
    input logic [ 7:0] s_axil_araddr,
    input logic        s_axil_arvalid,
    input logic        s_axil_rready,
    input logic        m_axi_awready,
    input logic        m_axi_wready,
    input logic [ 1:0] m_axi_bresp,
    input logic        m_axi_bvalid,
    input logic        m_axi_arready,
    input logic [31:0] m_axi_rdata,
    input logic [ 1:0] m_axi_rresp,
    input logic        m_axi_rlast,
    input logic        m_axi_rvalid
);
  /* verilator lint_off PINMISSING */
  litepqc_axi #(
      .Programs(0)
  ) dut (
      .aclk   (clk_i),
      .aresetn(!rst_i),
      .s_axil_awaddr,
      .s_axil_awvalid,
      .s_axil_wdata,
      .s_axil_wstrb,
      .s_axil_wvalid,
      .s_axil_bready,
      .s_axil_araddr,
      .s_axil_arvalid,
      .s_axil_rready,
      .m_axi_awready,
      .m_axi_wready,
      .m_axi_bresp,
      .m_axi_bvalid,
      .m_axi_arready,
      .m_axi_rdata,
      .m_axi_rresp,
      .m_axi_rlast,
      .m_axi_rvalid
  );
  /* verilator lint_on PINMISSING */

  logic on;
  prove_start u_start (.*);
  prove_lock u_lock (.*);
  prove_bursts u_bursts (.*);
endmodule

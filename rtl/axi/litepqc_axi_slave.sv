// The AXI4-Lite slave: turns reads and writes into accesses to the registers, one at a time.
//
// Every output comes from a register. A read goes before a write, but needs four cycles, so writes
// still get their turns. Neither waits for the other's response to be taken.
module litepqc_axi_slave
  import litepqc_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,

    input  logic  [7:0] s_axil_awaddr,
    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  word_t       s_axil_wdata,
    input  logic  [3:0] s_axil_wstrb,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    output logic  [1:0] s_axil_bresp,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    input  logic  [7:0] s_axil_araddr,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    output word_t       s_axil_rdata,
    output logic  [1:0] s_axil_rresp,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,

    output logic        reg_request_o,
    output logic        reg_write_o,
    output logic  [5:0] reg_number_o,
    output logic  [3:0] reg_select_o,
    output word_t       reg_data_o,
    input  word_t       reg_data_i
);
  localparam logic [1:0] Okay = 2'b00;

  logic fetched_q;  // reg_data_i answers a read
  logic reads;  // a read is taken in the next cycle
  logic writes;
  logic [1:0] unused_byte;

  assign reads = !reg_request_o && s_axil_arvalid && !fetched_q && !s_axil_rvalid;
  assign writes = !reg_request_o && !reads && s_axil_awvalid && s_axil_wvalid &&
      (!s_axil_bvalid || s_axil_bready);

  assign s_axil_wready = s_axil_awready;
  assign s_axil_bresp = Okay;
  assign s_axil_rresp = Okay;

  assign reg_request_o = s_axil_awready || s_axil_arready;
  assign reg_write_o = s_axil_awready;
  assign {reg_number_o, unused_byte} = s_axil_awready ? s_axil_awaddr : s_axil_araddr;
  assign reg_select_o = s_axil_wstrb;
  assign reg_data_o = s_axil_wdata;

  always_ff @(posedge clk_i) begin
    s_axil_awready <= writes;
    s_axil_bvalid <= s_axil_awready || (s_axil_bvalid && !s_axil_bready);
    s_axil_arready <= reads;
    fetched_q <= s_axil_arready;
    s_axil_rvalid <= fetched_q || (s_axil_rvalid && !s_axil_rready);
    if (fetched_q) s_axil_rdata <= reg_data_i;
    if (rst_i) {s_axil_awready, s_axil_bvalid, s_axil_arready, fetched_q, s_axil_rvalid} <= '0;
  end
endmodule

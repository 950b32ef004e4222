// A plain SystemVerilog bench: it has the engine hash "abc" in a small AXI memory.
module litepqc_axi_tb;
  import litepqc_interface_pkg::*;

  // SHA3-256 of "abc", with its first byte on the left.
  localparam logic [255:0] Digest = 256'h3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532;
  // The digest straddles a 4 KiB boundary, and starts at an odd address.
  localparam int Source = 'h100, Target = 'hff3;
  // The options of ABSORB: START, FINISH, and SHA3-256's RATE and SUFFIX.
  localparam int Sha3 = 1 << 6 | 1 << 7 | 17 << 11 | 'h06 << 18;

  logic aclk = 0, aresetn = 0, irq;
  always #5 aclk = !aclk;

  logic [7:0] s_axil_awaddr, s_axil_araddr;
  logic [2:0] s_axil_awprot = '0, s_axil_arprot = '0;
  logic [31:0] s_axil_wdata, s_axil_rdata;
  logic [3:0] s_axil_wstrb = '1;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic s_axil_awvalid = 0, s_axil_wvalid = 0, s_axil_arvalid = 0, s_axil_bready = 1, s_axil_rready = 1;
  logic s_axil_awready, s_axil_wready, s_axil_arready, s_axil_bvalid, s_axil_rvalid;

  logic [31:0] m_axi_awaddr, m_axi_araddr, m_axi_wdata, m_axi_rdata;
  logic [7:0] m_axi_awlen, m_axi_arlen;
  logic [3:0] m_axi_awcache, m_axi_arcache, m_axi_wstrb;
  logic [2:0] m_axi_awsize, m_axi_arsize, m_axi_awprot, m_axi_arprot;
  logic [1:0] m_axi_awburst, m_axi_arburst, m_axi_bresp = '0, m_axi_rresp = '0;
  logic m_axi_awid, m_axi_arid, m_axi_awlock, m_axi_arlock, m_axi_bid = 0, m_axi_rid = 0;
  logic m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready, m_axi_arvalid, m_axi_rready;
  logic m_axi_awready, m_axi_wready = 0, m_axi_bvalid = 0, m_axi_arready, m_axi_rvalid = 0, m_axi_rlast;

  litepqc_axi #(.Lanes(1), .Width(12), .Coefficients(1024), .Twiddles(512)) u_engine (
      .secret_i('0),
      .*
  );

  // The memory serves one burst in each direction at a time.
  logic [7:0] memory[8192];
  logic [12:0] read_at, write_at;
  logic [7:0] unread;

  assign m_axi_arready = !m_axi_rvalid;
  assign m_axi_rdata = {memory[read_at+3], memory[read_at+2], memory[read_at+1], memory[read_at]};
  assign m_axi_rlast = unread == 0;
  assign m_axi_awready = !m_axi_wready && !m_axi_bvalid;

  always @(posedge aclk) begin
    if (m_axi_arvalid && m_axi_arready) {m_axi_rvalid, read_at, unread} <= {1'b1, m_axi_araddr[12:0], m_axi_arlen};
    if (m_axi_rvalid && m_axi_rready) {m_axi_rvalid, read_at, unread} <= {!m_axi_rlast, read_at + 13'd4, unread - 8'd1};
    if (m_axi_awvalid && m_axi_awready) {m_axi_wready, write_at} <= {1'b1, m_axi_awaddr[12:0]};
    if (m_axi_bready) m_axi_bvalid <= 1'b0;
    if (m_axi_wvalid && m_axi_wready) begin
      for (int i = 0; i < 4; i++) if (m_axi_wstrb[i]) memory[write_at+13'(i)] <= m_axi_wdata[8*i+:8];
      {m_axi_wready, m_axi_bvalid, write_at} <= {!m_axi_wlast, m_axi_wlast, write_at + 13'd4};
    end
    if (!aresetn) begin
      {m_axi_rvalid, m_axi_wready, m_axi_bvalid} <= '0;
      {memory[Source], memory[Source+1], memory[Source+2]} <= "abc";
    end
  end

  // These act on falling edges. The engine takes an address and its data together.
  task automatic write(logic [5:0] register, logic [31:0] value);
    {s_axil_awvalid, s_axil_wvalid, s_axil_awaddr, s_axil_wdata} = {2'b11, register, 2'b00, value};
    do @(negedge aclk); while (!s_axil_bvalid);
    {s_axil_awvalid, s_axil_wvalid} = '0;
  endtask

  task automatic wait_until_idle();
    status_t status;
    do begin
      {s_axil_arvalid, s_axil_araddr} = {1'b1, RegStatus, 2'b00};
      do @(negedge aclk); while (!s_axil_rvalid);
      {s_axil_arvalid, status} = {1'b0, status_t'(s_axil_rdata)};
    end while (status.busy);
    if (status.error != 0) $fatal(1, "The engine reports error %0d.", status.error);
  endtask

  initial begin
    repeat (3) @(negedge aclk);
    aresetn = 1;
    wait_until_idle();
    write(RegInstruction, 32'(OpAbsorb) | Sha3);
    write(RegOperand, Source);
    write(RegOperand, 3);  // LENGTH
    write(RegOperand, 0);  // TAIL
    write(RegInstruction, 32'(OpSqueeze));
    write(RegOperand, Target);
    write(RegOperand, 32);  // LENGTH
    wait_until_idle();
    for (int i = 0; i < 32; i++) begin
      if (memory[Target+i] !== Digest[255-8*i-:8]) $fatal(1, "Byte %0d of the digest is wrong.", i);
    end
    $display("The digest is right.");
    $finish;
  end

  initial begin
    repeat (20000) @(negedge aclk);
    $fatal(1, "The engine did not finish.");
  end
endmodule

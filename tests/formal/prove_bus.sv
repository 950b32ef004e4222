// Both Wishbone ports keep to the protocol.
module prove_bus (
    input logic clk_i,
    input logic on
);
  localparam logic [2:0] Incrementing = 3'b010, EndOfBurst = 3'b111;

  logic [37:0] request, request_q;
  logic [31:0] data_q;
  logic asked_q, waiting_q, promised_q;
  assign request = {dut.wbm_we_o, dut.wbm_adr_o, dut.wbm_sel_o, dut.wbm_cti_o};

  always_ff @(posedge clk_i) begin
    asked_q <= dut.wbs_cyc_i && dut.wbs_stb_i && !dut.wbs_ack_o && !dut.rst_i;
    waiting_q <= on && dut.wbm_stb_o && !dut.wbm_ack_i && !dut.wbm_err_i && !dut.zeroize;
    promised_q <= on && dut.wbm_stb_o && dut.wbm_ack_i && !dut.wbm_err_i && !dut.zeroize &&
        dut.wbm_cti_o == Incrementing;
    {request_q, data_q} <= {request, dut.wbm_dat_o};
  end

  always_comb begin
    if (on) begin
      each_request_is_answered_once : assert (dut.wbs_ack_o == asked_q);
      the_master_holds_its_request :
      assert (!waiting_q || (dut.wbm_stb_o && {request, dut.wbm_dat_o} == {request_q, data_q}));
      if (promised_q) begin
        a_burst_goes_on_at_once :
        assert (dut.wbm_stb_o && request[37:3] == request_q[37:3] + 35'h10 &&
                dut.wbm_cti_o inside {Incrementing, EndOfBurst});
      end
      the_master_is_quiet_when_idle : assert (dut.stream_busy || !dut.wbm_cyc_o);
    end
  end
endmodule

// The bus master keeps to Wishbone's protocol. prove_commands.sv has the slave's part.
module prove_bus
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  localparam logic [2:0] Incrementing = 3'b010, EndOfBurst = 3'b111;

  logic [37:0] request, request_q;
  logic [31:0] data_q;
  logic waiting_q, promised_q;
  logic [5:0] answers_q;  // since the master last let go of the bus
  assign request = {dut.wbm_we_o, dut.wbm_sel_o, dut.wbm_adr_o, dut.wbm_cti_o};

  // The most that the inlet can hold by the time that this request is answered.
  int unsigned bytes_ahead;
  assign bytes_ahead = 8 * 32'(`DATAPATH.u_inlet.level) + 32'(`DATAPATH.u_inlet.u_packer.fill_q) +
      4 * (32'(u_streams.staged) + 32'(dut.u_bus_master.got_q));

  function automatic logic in_a_word(logic [4:0] range);
    return 3'(range[4:3]) <= range[2:0] && range[2:0] <= 4;
  endfunction

  always_ff @(posedge clk_i) begin
    waiting_q <= on && dut.wbm_stb_o && !dut.wbm_ack_i && !dut.wbm_err_i && !dut.u_core.zeroize;
    promised_q <= on && dut.wbm_stb_o && dut.wbm_ack_i && !dut.wbm_err_i && !dut.u_core.zeroize &&
        dut.wbm_cti_o == Incrementing;
    answers_q <= on && dut.wbm_cyc_o ? answers_q + 6'(dut.wbm_ack_i) : '0;
    {request_q, data_q} <= {request, dut.wbm_dat_o};
  end

  always_comb begin
    if (on) begin
      the_master_holds_its_request :
      assert (!waiting_q || (dut.wbm_stb_o && {request, dut.wbm_dat_o} == {request_q, data_q}));
      if (promised_q) begin
        a_burst_goes_on_at_once :
        assert (dut.wbm_stb_o && request[37:3] == {request_q[37:33], request_q[32:3] + 30'd1} &&
                dut.wbm_cti_o inside {Incrementing, EndOfBurst});
      end
      the_master_is_quiet_when_idle : assert (dut.u_core.busy.bus || !dut.wbm_cyc_o);
      if (dut.wbm_cyc_o) the_master_lets_go_after_32_words : assert (dut.wbm_stb_o && answers_q < 32);

      if (dut.wbm_cyc_o) lemma_answers : assert (answers_q <= 6'(dut.wbm_adr_o[4:0]));
      if (dut.u_bus_master.request_q) begin
        lemma_release :
        assert (dut.u_bus_master.word == dut.wbm_adr_o + 30'd1 &&
                (dut.u_bus_master.releases_q || !(&dut.wbm_adr_o[4:0])));
      end
      lemma_ranges :
      assert ((!dut.u_bus_master.more || in_a_word(dut.u_bus_master.range)) &&
              (!dut.u_bus_master.request_q || in_a_word(dut.u_bus_master.range_q)) &&
              (!dut.u_bus_master.got_q || in_a_word(dut.u_bus_master.reply_range_q)));
      if (u_streams.bus_reads && u_streams.staged) begin
        lemma_staged : assert (in_a_word({`DATAPATH.u_inlet.beat_q.first, `DATAPATH.u_inlet.beat_q.stop}));
      end
      if (dut.u_bus_master.request_q && dut.wbm_cti_o == Incrementing) begin
        lemma_burst :
        assert (dut.u_bus_master.open_q && dut.u_bus_master.more &&
                &dut.wbm_sel_o &&
                dut.u_bus_master.range == 5'd4 && !dut.u_bus_master.releases_q &&
                dut.wbm_we_o == (dut.u_bus_master.mode_q == litepqc_pkg::BusWrite));
        lemma_room :
        assert (!u_streams.bus_reads || (u_streams.inlet == Move && bytes_ahead < 64));
        lemma_supply : assert (!u_streams.bus_writes || `DATAPATH.outlet_valid);
      end
    end
  end
endmodule

// The bus master touches only the bytes of its command, and writes only those that are an output.
module prove_master
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  job_t job;
  word_t address, left, length;
  level_t level;
  logic [2:0] bytes;
  logic requests;

  assign job = dut.u_stream.job_q;
  assign level = dut.u_stream.level;
  assign left = dut.u_stream.left_q;
  assign address = dut.u_stream.u_bus_master.address_q;
  assign bytes = dut.u_stream.u_bus_master.bytes;
  assign requests = dut.u_stream.u_bus_master.put_i || (dut.u_stream.u_bus_master.more_q && dut.u_stream.bus_ready);

  // ENCODE has no LENGTH: it may write the bits that the encoder has made.
  logic [22:0] encoded_q;
  assign length = is(job, OpEncode) ? 32'(encoded_q[22:3]) : job.length;

  // Requests cover the bytes from ADDRESS on, one after the other. passed_q counts them.
  word_t next_q, first_q;
  logic [32:0] passed_q;
  logic [2:0] bytes_q;
  always_ff @(posedge clk_i) begin
    if (dut.u_stream.push) encoded_q <= encoded_q + 23'({job.command.bits, 1'b0});
    if (requests) begin
      {first_q, bytes_q} <= {next_q, bytes};
      next_q <= next_q + 32'(bytes);
      passed_q <= passed_q + 33'(bytes);
    end
    if (u_stream.state == Open) {next_q, passed_q, encoded_q} <= {job.address, 56'b0};
  end

  always_comb begin
    if (on && dut.u_stream.u_bus_master.request_q) begin
      the_master_takes_the_next_bytes :
      assert (dut.wbm_adr_o == first_q[31:2] && 8'(dut.wbm_sel_o) == ~(8'hff << bytes_q) << first_q[1:0]);
      the_master_stays_in_its_length : assert (passed_q <= 33'(length));
      only_outputs_are_written : assert (dut.wbm_we_o == (u_stream.sink[2] && !job.command.compare));
    end
    if (on && u_stream.running && !dut.u_stream.bus_error) begin
      lemma_level :
      assert (level <= level_t'(GearboxBits) && dut.u_stream.room == (level <= level_t'(GearboxBits - 64)));
      if (dut.u_stream.u_bus_master.request_q && dut.wbm_cti_o == 3'b010) begin
        lemma_burst :
        assert (address == {dut.wbm_adr_o + 30'd1, 2'd0} && &dut.wbm_sel_o && !(&dut.wbm_adr_o[2:0]) &&
                (u_stream.sink[2] ? level >= 32 : dut.u_stream.u_bus_master.more_q &&
                 dut.u_stream.u_bus_master.left_q >= 4 &&
                 int'(level) + (dut.u_stream.got ? 32 : 0) <= GearboxBits - 64));
      end
      if (dut.u_stream.got) begin
        lemma_reply : assert (dut.u_stream.got_bytes <= 4);
      end
      if (dut.u_stream.u_bus_master.request_q) begin
        lemma_request : assert (dut.u_stream.u_bus_master.bytes_q <= 4);
      end
      if (dut.u_stream.u_bus_master.more_q) begin
        lemma_read :
        assert (address == next_q && dut.u_stream.u_bus_master.left_q != 0 &&
                34'(passed_q) + 34'(dut.u_stream.u_bus_master.left_q) == 34'(job.length));
      end
      if (u_stream.sink[2]) begin
        lemma_write : assert (address == next_q);
      end
      if (squeezes_to_memory(job)) begin
        lemma_squeezed :
        assert (level[2:0] == 0 && 34'(passed_q) + 34'(level >> 3) + 34'(left) == 34'(job.length) &&
                dut.u_stream.has_lane_q == (left >= 8) && dut.u_stream.has_byte_q == (left != 0));
      end
      if (encodes_to_memory(job)) begin
        lemma_encoded :
        assert ({1'b0, passed_q, 3'b0} + 37'(level) == 37'(encoded_q) && encoded_q <= {u_encoder.pairs_q, 6'b0});
      end
    end
  end
endmodule

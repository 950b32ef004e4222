// The decoder stores only rows of its destination, and the encoder fetches only those of its source.
module prove_codec
  import litepqc_pkg::*;
  import prove_pkg::*;
#(
    parameter int Lanes = 8
) (
    input logic clk_i,
    input logic on
);
  decoder_job_t decoder_q;
  granules_t source_q;
  logic seeds_q;  // the decoder's rows go to the generator of masks
  logic granted_q;
  logic [15:0] row_q;
  int unsigned fetched;

  assign fetched = 32'(`DATAPATH.fetch_row) * 2 * Lanes;

  always_ff @(posedge clk_i) begin
    if (dut.u_core.start.decoder) decoder_q <= dut.u_core.jobs.decoder;
    if (dut.u_core.start.decoder) seeds_q <= seeds(dut.u_core.jobs);
    if (dut.u_core.start.encoder) source_q <= encoded(dut.u_core.jobs.encoder);
    {granted_q, row_q} <= {`DATAPATH.fetch_grant && !dut.u_core.zeroize, `DATAPATH.fetch_row << 1};
  end

  always_comb begin
    if (on) begin
      if (`DATAPATH.store && !seeds_q) begin
        the_decoder_stays_in_its_destination :
        assert (dut.u_core.busy.decoder && `DATAPATH.store_table == decoder_q.to_table &&
                covers(decoded(decoder_q), 32'(`DATAPATH.store_row) * 2 * Lanes));
      end
      if (`DATAPATH.fetch) the_encoder_stays_in_its_source : assert (covers(source_q, fetched));
      if (granted_q) the_encoder_gets_its_row : assert (`NTT.issued.read_row == row_q);

      if (`DATAPATH.store) lemma_store : assert (`DATAPATH.u_decoder.active_q);
      if (dut.u_core.busy.decoder) begin
        lemma_job :
        assert (`DATAPATH.u_decoder.job_q == decoder_q && decoder_q.count != 0 &&
                (seeds_q || fits(decoded(decoder_q), 32768)));
      end
      if (`DATAPATH.u_decoder.active_q && !`DATAPATH.u_decoder.full_q) begin
        lemma_decoded : assert (`DATAPATH.u_decoder.groups_q < `DATAPATH.u_decoder.wanted);
      end
      lemma_opening : assert (!(`DATAPATH.u_decoder.opening_q && `DATAPATH.u_decoder.active_q));
      if (`DATAPATH.u_decoder.kept_q != 0) begin
        lemma_kept :
        assert (!`DATAPATH.u_decoder.opening_q && (`DATAPATH.u_decoder.active_q || `DATAPATH.u_decoder.full_q));
      end
      if (dut.u_core.busy.encoder) begin
        lemma_rows :
        assert (source_q.used && fits(source_q, 32768) && fetched >= 32'(source_q.first) << GranuleBits &&
                fetched + 32'(`DATAPATH.u_encoder.rows_left_q) * 2 * Lanes == 32'(source_q.limit) << GranuleBits);
      end
    end
  end
endmodule

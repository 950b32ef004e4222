// With two shares, a row that the decoder or the gadget unit stores lies in its job's destination,
// and is stored while that unit is busy.
module prove_stores
  import litepqc_pkg::*;
  import prove_pkg::*;
#(
    parameter int Lanes = 2
) (
    input logic clk_i,
    input logic on
);
  localparam int Stages = 36;

  granules_t destination_q;
  logic [Stages:0][15:0] entered_q;  // the coefficients that have reached each stage, and passed the last
  logic [15:0] total;
  logic [Stages-1:0] valid, counted;
  logic [19:0] first, next;  // the destination's first coefficient, and the next to be gathered

  assign valid = `GADGETS.valid_q;
  assign total = 16'(destination_q.limit - 13'(destination_q.first)) << GranuleBits;
  assign first = 20'(destination_q.first) << GranuleBits;
  assign next  = (20'(`GADGETS.store_row_o) + 20'(`GADGETS.store_o != 0)) * 20'(2 * Lanes) + 20'(`GADGETS.column_q);

  always_ff @(posedge clk_i) begin
    if (`GADGETS.flows) entered_q <= {entered_q[Stages-1:0], entered_q[0] + 16'(`GADGETS.enters)};
    if (dut.u_core.start.gadgets) destination_q <= gathered(dut.u_core.jobs.gadgets);
    if (dut.u_core.start.gadgets) entered_q <= '0;
  end

  always_comb begin
    for (int i = 0; i < Stages; i++) begin
      counted[i] = 17'(entered_q[i]) == 17'(entered_q[i+1]) + 17'(valid[i]) && entered_q[i+1] <= total;
    end
  end

  always_comb begin
    if (on) begin
      if (`GADGETS.store_o != 0) begin
        a_gadget_stays_in_its_destination :
        assert (dut.u_core.busy.gadgets && covers(destination_q, 32'(`SHARED.gadgets_store_row) * 2 * Lanes));
      end
      if (`SHARED.waiting_q != 0) begin
        a_waiting_row_stays_in_its_destination :
        assert (dut.u_core.busy.decoder && `SHARED.to_table_q == u_codec.decoder_q.to_table &&
                covers(decoded(u_codec.decoder_q), 32'(`SHARED.row_q) * 2 * Lanes));
      end
      if (dut.u_core.wipe || dut.u_core.wiping) begin
        the_codec_rests_in_a_wipe : assert (!`DATAPATH.store && !`DATAPATH.fetch);
      end

      if (`DATAPATH.decoding) lemma_seeds : assert (u_codec.seeds_q == (`SHARED.decoded_q == ToGenerator));
      lemma_idle : assert (dut.u_core.busy.gadgets || (valid == 0 && `GADGETS.left_q == 0));
      if (dut.u_core.busy.gadgets) begin
        lemma_kind : assert (destination_q.used == !(`GADGETS.job_q.kind inside {GadgetTest, GadgetAbsorb}));
        if (`GADGETS.absorbs) lemma_absorbed : assert (valid[Stages-1:2] == 0);
        if (destination_q.used) begin
          lemma_counts :
          assert (fits(destination_q, 32768) && &counted && 17'(entered_q[0]) + 17'(`GADGETS.left_q) == 17'(total));
          lemma_next : assert (next >= first && next <= first + 20'(entered_q[Stages]));
        end
      end
    end
  end
endmodule

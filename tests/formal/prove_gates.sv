// What leaves the shared core comes from the rows that were asked for, and from nothing else.
//
// Every read of polynomial memory counts as tainted, except those of the encoder from its own share,
// and those of a public job of the lanes. TEST is one in share 0, and any other job may be.
module prove_gates
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::*;
(
    input logic       clk_i,
    input logic       on,
    input logic [1:0] public_i
);
  logic [1:0] public_q;  // for each share
  logic encodes_q;  // the step is one of the encoder's
  logic second_q;  // which reads share 1
  logic sifts_q, sifted_q, tests_q, tested_q;
  logic encoded, flagged, skipped;
  logic [1:0] reads;

  always_ff @(posedge clk_i) begin
    if (dut.u_core.start.lanes) tests_q <= dut.u_core.jobs.lanes.test;
    if (dut.u_core.start.lanes) public_q <= public_i | 2'(dut.u_core.jobs.lanes.test);
    if (dut.u_core.start.encoder) second_q <= dut.u_core.jobs.shares.share == SecondShare;
    if (dut.u_core.start.gadgets) sifts_q <= dut.u_core.jobs.gadgets.work.kind == GadgetSift;
    if (`NTT.advance) encodes_q <= `DATAPATH.fetch_grant;
    sifted_q <= !on || (sifts_q && dut.u_core.busy.gadgets);
    tested_q <= tests_q && dut.u_core.busy.lanes && !`SHARED.wiping_o;
  end

  /* verilator lint_off PINMISSING */
  taint_state u_taint (
      .spill_i(1'b0),
      .reads_i(reads)
  );
  /* verilator lint_on PINMISSING */
  taint_of u_encoded (128'(`DATAPATH.u_encoder.next_q), encoded);
  taint_of u_flagged (128'(`SHARED.flags_o), flagged);
  taint_of u_skipped (128'(`GADGETS.skipped), skipped);

  always_comb begin
    if (on) begin
      the_encoder_gets_only_its_own_rows : assert (!encoded);
      a_flag_tells_only_of_the_operand_of_test : assert (!flagged && (`SHARED.flags_o == 0 || tested_q));
      only_sift_tells_what_it_skips : assert (!skipped || sifted_q);
    end
  end

  for (genvar share = 0; share < 2; share++) begin : gen_share
    logic written, stored;
    assign reads[share] = `CORE(share).issued.operand != OperandNone ? !public_q[share] :
        !(encodes_q && second_q == share[0]);

    taint_of u_written (128'(`CORE(share).u_memory.write_data_i), written);
    taint_of u_stored (128'(`CORE(share).u_twiddles.store_data_i), stored);

    always_comb begin
      if (on) begin
        if (`CORE(share).u_memory.write_i &&
            (`CORE(share).store_i ? `SHARED.gadgets_store == 0 : public_q[share])) begin
          public_operands_give_a_public_result : assert (!written);
        end
        if (`CORE(share).u_twiddles.u_ram.write_i) the_table_stays_public : assert (!stored);
      end
    end
  end
endmodule

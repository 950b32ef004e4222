// What the CPU writes reaches the queue, and what leaves the queue or a program reaches dispatch,
// unchanged. prove_queue.sv is about the queue itself.
module prove_commands
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
(
    input logic clk_i,
    input logic on
);
  logic asked_q, written_q, failed_q, peeked_q;
  logic [32:0] word_q;
  instruction_t words_q;  // the last that were taken, the newest first
  logic [2:0] have, length;

  assign have   = `SEQUENCER.have_q;
  assign length = `CONTROL.instruction_valid ? `SEQUENCER.wanted_q : have;

  always_ff @(posedge clk_i) begin
    automatic logic asks = dut.wbs_cyc_i && dut.wbs_stb_i && !dut.wbs_ack_o && !dut.rst_i;
    asked_q <= asks;
    peeked_q <= asks && dut.wbs_adr_i == RegFlags && `CONTROL.running;
    written_q <= asks && dut.wbs_we_i && &dut.wbs_sel_i && dut.wbs_adr_i inside {RegInstruction, RegOperand};
    word_q <= {dut.wbs_adr_i == RegInstruction, dut.wbs_dat_i};
    failed_q <= ((`CONTROL.push && dut.u_core.free == 0) || `CONTROL.dispatch_error != 0) && !dut.u_core.zeroize;
    if (`CONTROL.running ? `SEQUENCER.takes : dut.u_core.queued && `CONTROL.pop) begin
      words_q[0] <= `CONTROL.running ? `SEQUENCER.program_word : dut.u_core.queued_word;
      for (int i = 1; i < LongestInstruction; i++) words_q[i] <= words_q[i-1];
    end
  end

  logic intact;
  always_comb begin
    intact = 1'b1;
    for (int n = 1; n <= LongestInstruction; n++) begin
      for (int i = 0; i < n; i++) if (length == 3'(n) && `CONTROL.instruction[i] != words_q[n-1-i]) intact = 1'b0;
    end
  end

  always_comb begin
    if (on) begin
      each_request_is_answered_once : assert (dut.wbs_ack_o == asked_q);
      a_program_hides_its_flags : assert (!peeked_q || dut.wbs_dat_o == 0);
      each_write_is_queued_once :
      assert (dut.u_core.u_queue.push_i == written_q && (!written_q || dut.u_core.u_queue.data_i == word_q));
      a_lost_word_or_a_refused_instruction_is_an_error : assert (`CONTROL.halted || !failed_q);
      an_instruction_is_the_words_last_taken :
      assert (intact && (length == 0 || `SEQUENCER.wanted_q == words_of(`CONTROL.instruction[0][5:0])));

      lemma_have : assert (have == 0 || (!`CONTROL.instruction_valid && have < `SEQUENCER.wanted_q));
    end
  end
endmodule

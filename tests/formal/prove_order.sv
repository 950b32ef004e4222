// A built-in program's instructions reach dispatch with the ROM's words, in the manual's order.
// That is shown for one address of the ROM and the word there, which may be any.
module prove_order
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic        clk_i,
    input logic        on,
    input logic [47:0] watch_i
);
  logic [15:0] watched_q;
  word_t word_q;
  logic [15:0] first_read_q, second_read_q;  // the addresses in the ROM's two stages
  logic [15:0] start_q;
  logic [15:0] place_q;  // of the next instruction, from the program's start
  logic from_program_q;  // the instruction in dispatch

  logic follows, takes;
  logic [2:0] have, size;
  logic [15:0] fetching;
  flow_job_t flow;

  assign follows = `CONTROL.built_in && u_sequencer.state inside {Jump, Program};
  assign takes = `CONTROL.instruction_valid && `CONTROL.instruction_ready;
  assign size = words_of(`CONTROL.instruction[0][5:0]);
  assign have = `CONTROL.instruction_valid ? size : `SEQUENCER.have_q;
  assign fetching = start_q + `SEQUENCER.next_q;
  assign flow = `CONTROL.flow;

  always_ff @(posedge clk_i) begin
    if (!on) {watched_q, word_q} <= watch_i;
    if (`CONTROL.rom_o.read) {second_read_q, first_read_q} <= {first_read_q, `CONTROL.rom_o.address};
    if (takes) {place_q, from_program_q} <= {place_q + 16'(size), `CONTROL.running};
    if (`CONTROL.flow_start) begin
      if (flow.kind == FlowRun) {start_q, place_q} <= {`CONTROL.rom_i.place.start, 16'd0};
      if (flow.kind == FlowSkip && flow.skips) place_q <= place_q + 16'(flow.distance);
      if (flow.kind == FlowRetry && (`CONTROL.flags & flow.mask) != 0) place_q <= place_q - 16'(flow.distance);
    end
  end

  logic intact;
  always_comb begin
    automatic logic [15:0] at = watched_q - start_q - place_q;
    intact = at >= 16'(have) || `CONTROL.instruction[3'(at)] == word_q;
  end

  always_comb begin
    the_rom_gives_the_word_after_two_reads :
    assume ((second_read_q != watched_q || `CONTROL.rom_i.word == word_q) && `CONTROL.rom_i.place.length <= 1 << 14);
    if (on) begin
      if (`DISPATCH.age_q != 0) a_program_and_the_queue_never_mix : assert (from_program_q == `CONTROL.running);
      if (follows) an_instruction_is_the_next_of_the_rom : assert (intact);

      lemma_held : assert (!`SEQUENCER.holding_q || have == 0);
      if (have != 0) begin
        lemma_size :
        assert (`SEQUENCER.wanted_q == size && `SEQUENCER.have_q < size &&
                !(`CONTROL.instruction_valid && `SEQUENCER.have_q != 0));
      end
      if (u_sequencer.state == Jump) lemma_jump : assert (have == 0 && `DISPATCH.age_q == 0);
      if (follows) begin
        lemma_place :
        assert (`SEQUENCER.next_q == place_q + 16'(have) && `SEQUENCER.u_fetcher.start_q == start_q &&
                `SEQUENCER.length <= 1 << 14);
      end
      if (follows && u_sequencer.state == Program && `SEQUENCER.next_q < 16'(`SEQUENCER.length)) begin
        automatic logic [2:0] stages = {`SEQUENCER.program_valid, `SEQUENCER.u_fetcher.fetched_q};
        automatic logic [15:0] address = `CONTROL.rom_o.address;
        lemma_stages :
        assert (stages inside {0, 1, 3, 7} && address == fetching + 16'($countones(stages)) &&
                (!stages[0] || first_read_q == address - 16'd1) && (!stages[1] || second_read_q == address - 16'd2));
        if (stages[2] && fetching == watched_q) lemma_word : assert (`SEQUENCER.program_word == word_q);
      end
    end
  end
endmodule

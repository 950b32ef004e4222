// Gathers instructions, a word a cycle, from the queue or from a program, and runs programs.
//
// RUN, STOP, RETRY and SKIP go through dispatch like any other instruction, and come back here as a
// job. Nothing is fetched behind them until they have. A program ends by STOP, by its last attempt
// or by any error, and on each of these ways the engine is wiped before the queue goes on.
module litepqc_sequencer
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_control_pkg::*;
#(
    parameter int ProgramWords = 1024
) (
    input  logic                clk_i,
    input  logic                rst_i,
    output logic                busy_o,
    output logic                running_o,
    output logic                built_in_o,  // and its words come from the ROM
    input  logic                halted_i,  // an error stands
    output logic                ending_o,  // the rest of the program is dropped
    output logic         [ 3:0] error_o,
    output logic         [ 3:0] result_o,  // once the program's outputs are complete
    output logic         [ 9:0] attempts_o,
    output logic         [15:0] counter_o,
    input  logic         [ 3:0] flags_i,
    output logic         [ 3:0] lower_flags_o,
    output logic                forget_ring_o,
    output logic                forget_tag_o,
    output logic                forget_arguments_o,

    input  logic                forget_program_i,
    input  logic                append_i,
    output logic         [14:0] loaded_length_o,
    output rom_request_t        rom_o,
    input  rom_reply_t          rom_i,
    input  word_t               loaded_word_i,

    input  logic                queue_valid_i,
    output logic                queue_ready_o,
    input  logic                queue_first_i,
    input  word_t               queue_word_i,

    output logic                valid_o,
    input  logic                ready_i,
    output instruction_t        words_o,
    input  logic                start_i,
    input  flow_job_t           job_i,
    input  logic                idle_i,
    output logic                wipe_o
);
  typedef enum logic [2:0] {
    Queue,
    Jump,
    Program,
    Drain,    // waits for the instructions that have started
    Wipe
  } state_e;

  state_e state_q;
  logic [15:0] next_q;  // the number of the program's next word
  logic [2:0] have_q;  // the words of this instruction so far
  logic [2:0] wanted_q;
  logic [3:0] result_q;
  logic holding_q;  // an instruction that may change the flow is in dispatch

  logic program_valid, loaded, listening, misplaced, escapes, takes;
  logic [14:0] length;
  word_t program_word, word;

  assign running_o = state_q != Queue;
  assign built_in_o = running_o && !loaded;
  assign result_o = state_q == Wipe || (!busy_o && idle_i) ? result_q : '0;
  assign ending_o = state_q == Drain;
  assign busy_o = running_o || valid_o || holding_q;
  assign listening = !valid_o && !holding_q;
  assign misplaced = queue_valid_i && queue_first_i != (have_q == 0) && !halted_i;
  assign queue_ready_o = listening && state_q == Queue && !misplaced;
  assign escapes = state_q == Program && listening && next_q >= 16'(length);
  assign takes = queue_ready_o ? queue_valid_i : state_q == Program && listening && program_valid && !escapes;
  assign word = running_o ? program_word : queue_word_i;
  assign wipe_o = state_q == Drain && idle_i;
  assign forget_ring_o = (start_i && job_i.kind == FlowRun) || state_q == Wipe;
  assign forget_tag_o = state_q == Jump && loaded;
  assign forget_arguments_o = state_q == Wipe;

  litepqc_fetcher #(
      .ProgramWords(ProgramWords)
  ) u_fetcher (
      .forget_i(rst_i || forget_program_i),
      .choose_i(start_i && job_i.kind == FlowRun),
      .number_i(job_i.number),
      .length_o(length),
      .loaded_o(loaded),
      .jump_i  (state_q == Jump),
      .target_i(next_q[13:0]),
      .valid_o (program_valid),
      .ready_i (state_q == Program && listening),
      .word_o  (program_word),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (takes) begin
      automatic logic [2:0] wanted = have_q == 0 ? words_of(word[5:0]) : wanted_q;
      for (int i = 0; i < LongestInstruction; i++) if (have_q == 3'(i)) words_o[i] <= word;
      wanted_q <= wanted;
      have_q <= have_q + 1 == wanted ? '0 : have_q + 1;
      valid_o <= have_q + 1 == wanted;
      next_q <= next_q + 1;
    end
    if (ready_i) holding_q <= 1'b0;
    if (valid_o && ready_i) begin
      valid_o   <= 1'b0;
      holding_q <= words_o[0][5:0] inside {OpRun, OpStop, OpRetry, OpSkip};
    end

    error_o <= '0;
    lower_flags_o <= '0;
    unique case (state_q)
      Jump: state_q <= Program;
      Drain: if (idle_i) state_q <= Wipe;
      Wipe: begin
        lower_flags_o <= '1;
        if (idle_i) state_q <= Queue;
      end
      default: ;
    endcase

    if (start_i) begin
      automatic logic raised = (flags_i & job_i.mask) != 0;
      unique case (job_i.kind)
        FlowRun: begin
          {state_q, next_q, result_q, counter_o} <= {Jump, 36'd0};
          attempts_o <= 1;
          lower_flags_o <= '1;
        end
        FlowStop: if (raised || job_i.mask == 0) {state_q, result_q} <= {Drain, job_i.result};
        FlowRetry:
        if (raised && attempts_o >= job_i.limit) begin
          {state_q, result_q} <= {Drain, job_i.result};
        end else if (raised) begin
          {state_q, next_q} <= {Jump, next_q - 16'(job_i.distance)};
          attempts_o <= attempts_o + 1;
          counter_o <= counter_o + 16'(job_i.step);
          lower_flags_o <= job_i.mask;
        end
        default: if (job_i.skips) {state_q, next_q} <= {Jump, next_q + 16'(job_i.distance)};
      endcase
    end

    // These two are reported in their turn, behind the instructions before.
    if (state_q == Queue && listening && misplaced && ready_i) error_o <= ErrOpcode;
    if (escapes && ready_i) {state_q, error_o, have_q} <= {Drain, ErrProgram, 3'd0};
    // Words are dropped one by one, so the next after CLEAR_ERROR starts an instruction.
    if (halted_i) {result_q, valid_o, have_q} <= '0;
    if (halted_i && state_q inside {Jump, Program}) state_q <= Drain;
    if (rst_i) begin
      {state_q, have_q, valid_o, holding_q, words_o} <= '0;
      {error_o, result_q, attempts_o, counter_o, lower_flags_o} <= '0;
    end
  end
endmodule

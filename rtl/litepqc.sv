// The LitePQC engine. docs/design/architecture.md explains it, and
// docs/reference/registers.md lists its registers.
//
// One clock, and a synchronous reset after which the engine is busy while it clears its memories.
// Both ports are classic Wishbone with word addresses and little-endian bytes. The master also
// announces incrementing bursts, which a slave may ignore.
module litepqc
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_programs_pkg::*;
#(
    parameter int          Lanes        = 8,      // 1, 2, 4 or 8
    parameter int          Width        = 32,     // bits in a coefficient, 12 to 32
    parameter int          Coefficients = 16384,  // a power of two, 1024 to 32768
    parameter int          Twiddles     = 4096,   // a power of two, 512 to 16384
    parameter logic [31:0] Programs     = '1,     // bit i: build program i in, if it fits this size
    parameter int          ProgramWords = 1024    // of a loaded program: a power of two, 64 to 16384
) (
    input  logic        clk_i,
    input  logic        rst_i,
    output logic        irq_o,

    input  logic        wbs_cyc_i,
    input  logic        wbs_stb_i,
    input  logic        wbs_we_i,
    input  logic [ 5:0] wbs_adr_i,
    input  logic [ 3:0] wbs_sel_i,
    input  logic [31:0] wbs_dat_i,
    output logic [31:0] wbs_dat_o,
    output logic        wbs_ack_o,

    output logic        wbm_cyc_o,
    output logic        wbm_stb_o,
    output logic        wbm_we_o,
    output logic [29:0] wbm_adr_o,
    output logic [ 3:0] wbm_sel_o,
    output logic [ 2:0] wbm_cti_o,
    output logic [31:0] wbm_dat_o,
    input  logic [31:0] wbm_dat_i,
    input  logic        wbm_ack_i,
    input  logic        wbm_err_i
);
  function automatic logic power_of_two(int value, int least, int most);
    return value >= least && value <= most && (value & (value - 1)) == 0;
  endfunction

  if (!power_of_two(Lanes, 1, 8)) begin : gen_bad_lanes
    $fatal(1, "Lanes must be 1, 2, 4 or 8");
  end
  if (Width < 12 || Width > 32) begin : gen_bad_width
    $fatal(1, "Width must be 12 to 32");
  end
  if (!power_of_two(Coefficients, 1024, 32768)) begin : gen_bad_coefficients
    $fatal(1, "Coefficients must be a power of two from 1024 to 32768");
  end
  if (!power_of_two(Twiddles, 512, 16384)) begin : gen_bad_twiddles
    $fatal(1, "Twiddles must be a power of two from 512 to 16384");
  end
  if (!power_of_two(ProgramWords, 64, 16384)) begin : gen_bad_program_words
    $fatal(1, "ProgramWords must be a power of two from 64 to 16384");
  end

  function automatic logic [31:0] programs_that_fit();
    logic [31:0] fit = '0;
    for (int i = 0; i < BuiltInPrograms; i++) begin
      fit[i] = ProgramWidth[i] <= Width && ProgramCoefficients[i] <= Coefficients;
    end
    return fit;
  endfunction

  localparam logic [31:0] BuiltIn = Programs & programs_that_fit();

  // From the registers.
  logic zeroize, halted, push, first, append, forget_program, write_address, write_length;
  logic [$clog2(Arguments)-1:0] written_argument;
  logic [3:0] flags;
  word_t written;

  // From the queue and the arguments.
  logic queued, queued_first, queue_empty;
  logic [9:0] free;
  logic [Arguments-1:0] given;
  word_t queued_word, argument_address, argument_length;

  // From the sequencer.
  logic sequencer_busy, running, ending, pop, program_full, instruction_valid, wipe_after_program;
  logic forget_ring, forget_tag, forget_arguments;
  logic [3:0] sequencer_error, result, lower_flags;
  logic [9:0] attempts;
  logic [15:0] counter;
  instruction_t instruction;

  // From dispatch.
  logic instruction_ready, idle, flow_start, wipe;
  logic [3:0] dispatch_error;
  logic [$clog2(Arguments)-1:0] argument;
  flow_job_t flow;
  units_t start;
  jobs_t jobs;

  // From the datapath.
  logic wiping, unfilled;
  logic [3:0] datapath_error, raise_flags, working;
  units_t busy;

  litepqc_registers #(
      .Capability('{
          lanes: 4'(Lanes),
          width: 6'(Width),
          coefficients: 5'($clog2(Coefficients)),
          twiddles: 4'($clog2(Twiddles)),
          program_words: 4'($clog2(ProgramWords)),
          default: '0
      }),
      .Programs(BuiltIn)
  ) u_registers (
      .zeroize_o       (zeroize),
      .data_o          (written),
      .push_o          (push),
      .first_o         (first),
      .free_i          (free),
      .append_o        (append),
      .program_full_i  (program_full),
      .forget_program_o(forget_program),
      .write_address_o (write_address),
      .write_length_o  (write_length),
      .argument_o      (written_argument),
      .busy_i          (!queue_empty || sequencer_busy || !idle),
      .running_i       (running),
      .unfilled_i      (unfilled),
      .result_i        (queue_empty ? result : '0),
      .attempts_i      (attempts),
      .forget_tag_i    (forget_tag),
      .error_i         (datapath_error != 0 ? datapath_error : dispatch_error != 0 ? dispatch_error : sequencer_error),
      .halted_o        (halted),
      .raise_flags_i   (raise_flags),
      .lower_flags_i   (lower_flags),
      .flags_o         (flags),
      .units_busy_i    (working),
      .*
  );

  litepqc_queue #(
      .Width(33),
      .Depth(QueueWords)
  ) u_queue (
      .clk_i,
      .rst_i  (zeroize),
      .push_i (push),
      .data_i ({first, written}),
      .free_o (free),
      .empty_o(queue_empty),
      .valid_o(queued),
      .data_o ({queued_first, queued_word}),
      .pop_i  (pop)
  );

  litepqc_arguments u_arguments (
      .clk_i,
      .clear_i        (zeroize || forget_arguments),
      .write_address_i(write_address),
      .write_length_i (write_length),
      .write_number_i (written_argument),
      .data_i         (written),
      .given_o        (given),
      .number_i       (argument),
      .address_o      (argument_address),
      .length_o       (argument_length)
  );

  litepqc_sequencer #(
      .Programs    (BuiltIn),
      .ProgramWords(ProgramWords)
  ) u_sequencer (
      .clk_i,
      .rst_i             (zeroize),
      .busy_o            (sequencer_busy),
      .running_o         (running),
      .halted_i          (halted),
      .ending_o          (ending),
      .error_o           (sequencer_error),
      .result_o          (result),
      .attempts_o        (attempts),
      .counter_o         (counter),
      .flags_i           (flags),
      .lower_flags_o     (lower_flags),
      .forget_ring_o     (forget_ring),
      .forget_tag_o      (forget_tag),
      .forget_arguments_o(forget_arguments),
      .forget_program_i  (forget_program),
      .append_i          (append),
      .appended_i        (written),
      .program_full_o    (program_full),
      .queue_valid_i     (queued),
      .queue_ready_o     (pop),
      .queue_first_i     (queued_first),
      .queue_word_i      (queued_word),
      .valid_o           (instruction_valid),
      .ready_i           (instruction_ready),
      .words_o           (instruction),
      .start_i           (flow_start),
      .job_i             (flow),
      .idle_i            (idle),
      .wipe_o            (wipe_after_program)
  );

  litepqc_dispatch #(
      .Width       (Width),
      .Coefficients(Coefficients),
      .Twiddles    (Twiddles)
  ) u_dispatch (
      .clk_i,
      .rst_i             (zeroize),
      .valid_i           (instruction_valid),
      .ready_o           (instruction_ready),
      .words_i           (instruction),
      .halted_i          (halted || ending),
      .error_o           (dispatch_error),
      .idle_o            (idle),
      .in_program_i      (running),
      .forget_ring_i     (forget_ring),
      .counter_i         (counter),
      .flags_i           (flags),
      .given_i           (given),
      .argument_o        (argument),
      .argument_address_i(argument_address),
      .argument_length_i (argument_length),
      .flow_start_o      (flow_start),
      .flow_o            (flow),
      .start_o           (start),
      .jobs_o            (jobs),
      .busy_i            (busy),
      .wipe_i            (wipe_after_program),
      .wipe_o            (wipe),
      .wiping_i          (wiping)
  );

  litepqc_datapath #(
      .Lanes       (Lanes),
      .Width       (Width),
      .Coefficients(Coefficients),
      .Twiddles    (Twiddles)
  ) u_datapath (
      .rst_i        (zeroize),
      .wipe_i       (wipe),
      .wiping_o     (wiping),
      .start_i      (start),
      .jobs_i       (jobs),
      .busy_o       (busy),
      .long_bursts_i(running || !instruction_ready),
      .error_o      (datapath_error),
      .flags_o      (raise_flags),
      .unfilled_o   (unfilled),
      .working_o    (working),
      .*
  );
endmodule

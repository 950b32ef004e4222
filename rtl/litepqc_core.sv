// The engine without its bus ports. litepqc.sv adds Wishbone to it, and has the parameters' ranges.
//
// A top module turns its slave's requests into accesses to the registers, and has a bus master that
// carries out one job at a time.
module litepqc_core
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_programs_pkg::*;
#(
    parameter int          Lanes        = 8,
    parameter int          Width        = 32,
    parameter int          Coefficients = 16384,
    parameter int          Twiddles     = 4096,
    parameter logic [31:0] Programs     = '1,
    parameter int          ProgramWords = 1024,
    parameter int          Slices       = 64,
    parameter int          Shares       = 1
) (
    input  logic              clk_i,
    input  logic              rst_i,
    output logic              irq_o,

    // An access to a register, at most in every second cycle.
    input  logic              reg_request_i,
    input  logic              reg_write_i,
    input  logic       [ 5:0] reg_number_i,
    input  logic       [ 3:0] reg_select_i,
    input  word_t             reg_data_i,
    output word_t             reg_data_o,        // from the next cycle until the next access

    output logic              long_bursts_o,     // the engine does not need the CPU for now

    // The bus master's job, which it takes while it is not busy. It stays busy until all that it
    // wrote has reached memory, so that the next job sees it.
    output logic              bus_clear_o,       // drop the job, and forget all data
    output logic              bus_start_o,
    output bus_job_t          bus_job_o,
    input  logic              bus_busy_i,
    input  logic              bus_working_i,     // counted in BUSY_BUS
    input  logic       [ 3:0] bus_flags_i,       // each rises for a cycle
    input  logic              bus_error_i,       // rises for a cycle

    // The bytes that a BusRead brings.
    input  logic              read_valid_i,
    output logic              read_ready_o,
    input  word_beat_t        read_beat_i,
    output logic              read_keeps_up_o,   // three more beats will be taken at once

    // The bytes for a BusWrite or a BusCompare: a beat for each word that has bytes of the job.
    output logic              write_valid_o,
    input  logic              write_ready_i,
    output word_t             write_data_o,
    output logic              write_last_o,
    output logic              write_keeps_up_o   // another word stands behind this beat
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
  if (!power_of_two(Slices, 8, 64)) begin : gen_bad_slices
    $fatal(1, "Slices must be 8, 16, 32 or 64");
  end
  if (Shares != 1 && !(Shares == 2 && Width == 32 && Lanes >= 2)) begin : gen_bad_shares
    $fatal(1, "Shares must be 1, or 2 with Width 32 and at least 2 lanes");
  end

  // Behind one lane and a folded sponge, a wide codec and long queues would only wait. Such an engine
  // does without them, and has programs that are compiled for its pace and for less memory.
  localparam logic Serial = Lanes == 1 && Slices < 64;

  // With two shares, a program fits only if its masked form does too.
  function automatic logic [31:0] programs_that_fit();
    logic [31:0] fit = '0;
    for (int i = 0; i < BuiltInPrograms; i++) begin
      logic fits = ProgramWidth[i] <= Width && ProgramCoefficients[i] <= Coefficients;
      if (ProgramSerial[i] != int'(Serial)) continue;
      if (ProgramNumber[i] < Masked) fit[ProgramNumber[i]] = fits;
      else if (Shares == 2) fit[ProgramNumber[i]-Masked] &= fits;
    end
    return fit;
  endfunction

  localparam logic [31:0] BuiltIn = Programs & programs_that_fit();

  // From the registers.
  logic zeroize;  // a reset or ZEROIZE
  logic halted;  // an error stands
  logic [3:0] flags;
  word_t written;  // what the CPU wrote, for one of the following
  logic push;  // it goes into the queue
  logic first;  // and starts an instruction
  logic append;  // it goes behind the loaded program
  logic write_address;  // it is an argument's address
  logic write_length;  // or its length
  logic [$clog2(Arguments)-1:0] written_argument;
  logic forget_program;

  // From the queue.
  logic queued;  // a word stands at its head
  word_t queued_word;
  logic queued_first;  // that word starts an instruction
  logic queue_empty;
  logic [9:0] free;  // words

  // From the arguments.
  logic [Arguments-1:0] given;  // those whose length is not 0
  word_t argument_address;  // of the one that dispatch asks for
  word_t argument_length;

  // From the sequencer.
  logic sequencer_busy;
  logic running;  // a program, up to the end of its wipe
  logic ending;  // the rest of the program is dropped
  logic pop;
  logic program_full;
  logic instruction_valid;
  instruction_t instruction;
  logic wipe_after_program;
  logic forget_ring;
  logic forget_tag;
  logic forget_arguments;
  logic [3:0] sequencer_error;
  logic [3:0] result;
  logic [3:0] lower_flags;
  logic [9:0] attempts;
  logic [15:0] counter;  // what RETRY advances and COUNTED adds

  // From dispatch.
  logic instruction_ready;
  logic idle;  // no instruction waits or runs
  logic [3:0] dispatch_error;
  logic [$clog2(Arguments)-1:0] argument;
  logic flow_start;
  flow_job_t flow;  // the sequencer's job
  units_t start;
  jobs_t jobs;
  logic wipe;

  // From the datapath.
  units_t busy;
  logic wiping;
  logic unfilled;
  logic [3:0] datapath_error;
  logic [3:0] raise_flags;
  logic [3:0] working;  // in the order of the busy counters

  assign long_bursts_o = running || !instruction_ready;

  litepqc_registers #(
      .Capability('{
          lanes: 4'(Lanes),
          masked: Shares == 2,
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

  // An error drops the RUN that the arguments were meant for, so they must not wait for another.
  litepqc_arguments u_arguments (
      .clk_i,
      .clear_i        (zeroize || forget_arguments || (halted && !running)),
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
      .ProgramWords(ProgramWords),
      .Shares      (Shares),
      .Serial      (Serial)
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
      .Twiddles    (Twiddles),
      .Shares      (Shares)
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
      .Twiddles    (Twiddles),
      .Slices      (Slices),
      .Shares      (Shares),
      .Serial      (Serial)
  ) u_datapath (
      .rst_i     (zeroize),
      .wipe_i    (wipe),
      .wiping_o  (wiping),
      .start_i   (start),
      .jobs_i    (jobs),
      .busy_o    (busy),
      .error_o   (datapath_error),
      .flags_o   (raise_flags),
      .unfilled_o(unfilled),
      .working_o (working),
      .*
  );
endmodule

// All that decides what the datapath does: the registers, the arguments, the sequencer and dispatch.
// Their block RAMs stand outside, so that two copies of this can share them.
module litepqc_control
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_plan_pkg::window_t;
  import litepqc_control_pkg::*;
#(
    parameter capability_t Capability = '0,  // which has the engine's sizes
    parameter logic [31:0] Programs   = '0
) (
    input  logic         clk_i,
    input  control_in_t  in_i,
    output control_out_t out_o,
    output rom_request_t rom_o,
    input  rom_reply_t   rom_i
);
  localparam int ProgramWords = 1 << Capability.program_words;

  // From the registers.
  logic zeroize;  // a reset, an alarm or ZEROIZE
  logic irq;
  word_t read;
  window_t window;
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

  // From the arguments.
  logic [Arguments-1:0] given;  // those whose length is not 0
  word_t argument_address;  // of the one that dispatch asks for
  word_t argument_length;

  // From the sequencer.
  logic sequencer_busy;
  logic running;  // a program, up to the end of its wipe
  logic built_in;
  logic ending;  // the rest of the program is dropped
  logic pop;
  logic [14:0] loaded_length;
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

  logic program_full, appends;
  assign program_full = loaded_length[$clog2(ProgramWords)];
  assign appends = append && !program_full;
  assign out_o = '{
          strobes: '{
              irq: irq,
              long_bursts: running || !instruction_ready,
              zeroize: zeroize,
              push: push,
              append: appends,
              pop: pop,
              start: start,
              wipe: wipe
          },
          read: read,
          written: written,
          first: first,
          loaded_length: 14'(loaded_length),
          jobs: jobs
      };

  litepqc_registers #(
      .Capability(Capability),
      .Programs  (Programs)
  ) u_registers (
      .clk_i,
      .rst_i           (in_i.rst),
      .alarm_i         (in_i.alarm),
      .zeroize_o       (zeroize),
      .window_o        (window),
      .irq_o           (irq),
      .reg_request_i   (in_i.request),
      .reg_write_i     (in_i.write),
      .reg_number_i    (in_i.number),
      .reg_select_i    (in_i.select),
      .reg_data_i      (in_i.data),
      .reg_data_o      (read),
      .data_o          (written),
      .push_o          (push),
      .first_o         (first),
      .free_i          (in_i.free),
      .append_o        (append),
      .program_full_i  (program_full),
      .forget_program_o(forget_program),
      .write_address_o (write_address),
      .write_length_o  (write_length),
      .argument_o      (written_argument),
      .busy_i          (!in_i.queue_empty || sequencer_busy || !idle),
      .running_i       (running),
      .unfilled_i      (in_i.unfilled),
      .result_i        (in_i.queue_empty ? result : '0),
      .attempts_i      (attempts),
      .forget_tag_i    (forget_tag),
      .error_i         (in_i.error != 0 ? in_i.error : dispatch_error != 0 ? dispatch_error : sequencer_error),
      .halted_o        (halted),
      .raise_flags_i   (in_i.raise_flags),
      .lower_flags_i   (lower_flags),
      .flags_o         (flags),
      .units_busy_i    (in_i.working)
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
      .ProgramWords(ProgramWords)
  ) u_sequencer (
      .clk_i,
      .rst_i             (zeroize),
      .busy_o            (sequencer_busy),
      .running_o         (running),
      .built_in_o        (built_in),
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
      .append_i          (appends),
      .loaded_length_o   (loaded_length),
      .rom_o,
      .rom_i,
      .loaded_word_i     (in_i.loaded_word),
      .queue_valid_i     (in_i.queued),
      .queue_ready_o     (pop),
      .queue_first_i     (in_i.queued_first),
      .queue_word_i      (in_i.queued_word),
      .valid_o           (instruction_valid),
      .ready_i           (instruction_ready),
      .words_o           (instruction),
      .start_i           (flow_start),
      .job_i             (flow),
      .idle_i            (idle),
      .wipe_o            (wipe_after_program)
  );

  litepqc_dispatch #(
      .Width       (int'(Capability.width)),
      .Coefficients(1 << Capability.coefficients),
      .Twiddles    (1 << Capability.twiddles),
      .Shares      (Capability.masked ? 2 : 1)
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
      .built_in_i        (built_in),
      .has_secret_i      (in_i.has_secret),
      .window_i          (window),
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
      .busy_i            (in_i.busy),
      .wipe_i            (wipe_after_program),
      .wipe_o            (wipe),
      .wiping_i          (in_i.wiping)
  );
endmodule

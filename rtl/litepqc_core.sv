// The engine without its bus ports. litepqc.sv adds Wishbone to it, and has the parameters' ranges.
//
// A top module turns its slave's requests into accesses to the registers, and has a bus master that
// carries out one job at a time.
module litepqc_core
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_control_pkg::*;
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
    input  secret_t           secret_i,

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

  // With two shares, a program fits only if its masked and sealed forms do too.
  function automatic logic [31:0] programs_that_fit();
    logic [31:0] fit = '0;
    for (int i = 0; i < BuiltInPrograms; i++) begin
      logic fits = ProgramWidth[i] <= Width && ProgramCoefficients[i] <= Coefficients;
      if (ProgramSerial[i] != int'(Serial)) continue;
      if (ProgramNumber[i] < Masked) fit[ProgramNumber[i]] = fits;
      else if (Shares == 2) fit[ProgramNumber[i]-(ProgramNumber[i]<Sealed?Masked : Sealed)] &= fits;
    end
    return fit;
  endfunction

  localparam logic [31:0] BuiltIn = Programs & programs_that_fit();

  localparam capability_t Capability = '{
      lanes: 4'(Lanes),
      masked: Shares == 2,
      width: 6'(Width),
      coefficients: 5'($clog2(Coefficients)),
      twiddles: 4'($clog2(Twiddles)),
      program_words: 4'($clog2(ProgramWords)),
      default: '0
  };
  localparam int LoadedBits = $clog2(ProgramWords);

  // litepqc_control_pkg.sv explains these. Each copy of the control has a port of the ROM.
  control_in_t to_control;
  control_out_t control;
  rom_request_t [Shares-1:0] rom_requests;
  rom_reply_t [Shares-1:0] rom_replies;
  logic alarm;
  logic queued;
  word_t queued_word;
  logic queued_first;
  logic queue_empty;
  logic [9:0] free;
  word_t loaded_word;
  units_t busy;
  logic wiping;
  logic unfilled;
  logic [3:0] datapath_error;
  logic [3:0] raise_flags;
  logic [3:0] working;
  logic zeroize;
  units_t start;
  jobs_t jobs;
  logic wipe;
  logic unused_length;  // its top bits, for a short program memory

  assign to_control = '{
          rst: rst_i,
          alarm: alarm,
          has_secret: Shares == 2 && |secret_i && !(&secret_i),
          request: reg_request_i,
          write: reg_write_i,
          number: reg_number_i,
          select: reg_select_i,
          data: reg_data_i,
          queued: queued,
          queued_word: queued_word,
          queued_first: queued_first,
          queue_empty: queue_empty,
          free: free,
          loaded_word: loaded_word,
          busy: busy,
          wiping: wiping,
          unfilled: unfilled,
          error: datapath_error,
          raise_flags: raise_flags,
          working: working
      };
  assign irq_o = control.strobes.irq;
  assign long_bursts_o = control.strobes.long_bursts;
  assign reg_data_o = control.read;
  assign zeroize = control.strobes.zeroize;
  assign start = control.strobes.start;
  assign jobs = control.jobs;
  assign wipe = control.strobes.wipe;
  assign unused_length = |control.loaded_length;

  litepqc_control #(
      .Capability(Capability),
      .Programs  (BuiltIn)
  ) u_control (
      .clk_i,
      .in_i (to_control),
      .out_o(control),
      .rom_o(rom_requests[0]),
      .rom_i(rom_replies[0])
  );

  if (Shares == 1) begin : gen_alone
    assign alarm = 1'b0;
  end else begin : gen_lockstep
    litepqc_lockstep #(
        .Capability(Capability),
        .Programs  (BuiltIn)
    ) u_lockstep (
        .clk_i,
        .in_i   (to_control),
        .out_i  (control),
        .rom_o  (rom_requests[1]),
        .rom_i  (rom_replies[1]),
        .alarm_o(alarm)
    );
  end

  litepqc_queue #(
      .Width(33),
      .Depth(QueueWords)
  ) u_queue (
      .clk_i,
      .rst_i  (zeroize),
      .push_i (control.strobes.push),
      .data_i ({control.first, control.written}),
      .free_o (free),
      .empty_o(queue_empty),
      .valid_o(queued),
      .data_o ({queued_first, queued_word}),
      .pop_i  (control.strobes.pop)
  );

  litepqc_program_rom #(
      .Programs(BuiltIn),
      .Shares  (Shares),
      .Serial  (Serial)
  ) u_rom (
      .clk_i,
      .requests_i(rom_requests),
      .replies_o (rom_replies)
  );

  litepqc_ram #(
      .Width(32),
      .Depth(ProgramWords)
  ) u_loaded (
      .clk_i,
      .write_i     (control.strobes.append),
      .write_addr_i(LoadedBits'(control.loaded_length)),
      .write_data_i(control.written),
      .read_i      (rom_requests[0].read),
      .read_addr_i (LoadedBits'(rom_requests[0].address)),
      .read_data_o (loaded_word)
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

// The registers. Every access is answered in the next cycle, whatever the engine does:
// the CPU may hold the bus that the master needs, so a full queue is an error and not a stall.
module litepqc_registers
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_plan_pkg::window_t;
#(
    parameter capability_t Capability = '0,
    parameter logic [31:0] Programs   = '0
) (
    input  logic                          clk_i,
    input  logic                          rst_i,
    input  logic                          alarm_i,
    output logic                          zeroize_o,  // a cycle after these or ZEROIZE: resets the rest
    output window_t                       window_o,
    output logic                          irq_o,

    input  logic                          reg_request_i,
    input  logic                          reg_write_i,
    input  logic  [                  5:0] reg_number_i,
    input  logic  [                  3:0] reg_select_i,
    input  word_t                         reg_data_i,
    output word_t                         reg_data_o,

    // Writes that others take.
    output word_t                         data_o,
    output logic                          push_o,
    output logic                          first_o,  // it is the first word of an instruction
    input  logic  [                  9:0] free_i,
    output logic                          append_o,
    input  logic                          program_full_i,
    output logic                          forget_program_o,
    output logic                          write_address_o,
    output logic                          write_length_o,
    output logic  [$clog2(Arguments)-1:0] argument_o,

    input  logic                          busy_i,
    input  logic                          running_i,
    input  logic                          unfilled_i,
    input  logic  [                  3:0] result_i,
    input  logic  [                  9:0] attempts_i,
    input  logic                          forget_tag_i,
    input  logic  [                  3:0] error_i,
    output logic                          halted_o,
    input  logic  [                  3:0] raise_flags_i,
    input  logic  [                  3:0] lower_flags_i,
    output logic  [                  3:0] flags_o,
    input  logic  [                  3:0] units_busy_i  // in the order of the busy counters
);
  logic [5:0] register_q;
  logic write_q;
  logic whole_q;
  logic alarmed_q;
  logic [3:0] error_q;
  word_t tag_q;
  word_t [3:0] counters_q;
  logic [3:0] units_busy_q;
  interrupt_t interrupt_q;

  logic write, sets_up, moves_window, stray, overflows;
  control_t control;
  status_t status;

  assign write = write_q && whole_q;
  assign sets_up = write && !running_i;
  assign moves_window = write && !window_o.locked && register_q inside {RegWindowFirst, RegWindowLast};
  assign push_o = write && register_q inside {RegInstruction, RegOperand};
  assign first_o = register_q == RegInstruction;
  assign append_o = sets_up && register_q == RegProgram;
  assign write_address_o = sets_up && register_q >> $clog2(Arguments) == RegAddress >> $clog2(Arguments);
  assign write_length_o = sets_up && register_q >> $clog2(Arguments) == RegLength >> $clog2(Arguments);
  assign argument_o = $clog2(Arguments)'(register_q);
  assign control = write && register_q == RegControl ? control_t'(data_o) : '0;
  assign forget_program_o = control.clear_program && !running_i;
  assign halted_o = error_q != 0;
  assign overflows = (push_o && free_i == 0) || (append_o && program_full_i);
  // An instruction that was checked before the lock must not start after it.
  assign stray = (control.lock && busy_i) ||
      (write_q && !(push_o || append_o || write_address_o || write_length_o || moves_window) &&
       !(whole_q && register_q inside {RegControl, RegInterrupt, RegTag}));
  assign status = '{
          busy: busy_i || zeroize_o,
          unfilled: unfilled_i,
          locked: window_o.locked,
          result: halted_o ? '0 : result_i,
          error: error_q,
          free: free_i,
          default: '0
      };

  always_ff @(posedge clk_i) begin
    // A bus that narrows a wide store sends the other half with no byte selected.
    write_q   <= reg_request_i && reg_write_i && reg_select_i != 0 && !rst_i;
    zeroize_o <= rst_i || alarm_i || control.zeroize;
    alarmed_q <= alarm_i && !rst_i;
    if (reg_request_i) begin
      register_q <= reg_number_i;
      data_o <= reg_data_i;
      whole_q <= &reg_select_i;
      case (reg_number_i)
        RegId: reg_data_o <= Id;
        RegCapability: reg_data_o <= 32'(Capability);
        RegStatus: reg_data_o <= 32'(status);
        RegFlags: reg_data_o <= running_i ? '0 : 32'(flags_o);
        RegInterrupt: reg_data_o <= 32'(interrupt_q);
        RegTag: reg_data_o <= tag_q;
        RegPrograms: reg_data_o <= Programs;
        RegBusySponge: reg_data_o <= counters_q[0];
        RegBusyCodec: reg_data_o <= counters_q[1];
        RegBusyLanes: reg_data_o <= counters_q[2];
        RegBusyBus: reg_data_o <= counters_q[3];
        RegAttempts: reg_data_o <= 32'(attempts_i);
        RegWindowFirst: reg_data_o <= {window_o.first, 2'b00};
        RegWindowLast: reg_data_o <= {window_o.last, 2'b11};
        default: reg_data_o <= '0;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (write && register_q == RegTag) tag_q <= data_o;
    if (forget_tag_i) tag_q <= '0;
    if (write && register_q == RegInterrupt) interrupt_q <= interrupt_t'(data_o);
    if (!halted_o || control.clear_error) error_q <= stray ? ErrRegister : overflows ? ErrOverflow : error_i;
    flags_o <= (control.clear_flags && !running_i ? '0 : flags_o & ~lower_flags_i) | raise_flags_i;
    irq_o <= (interrupt_q.idle && !status.busy) || (interrupt_q.error && halted_o);
    units_busy_q <= units_busy_i;
    for (int i = 0; i < 4; i++) if (units_busy_q[i]) counters_q[i] <= counters_q[i] + 1;
    if (zeroize_o || control.clear_counters) {counters_q, units_busy_q} <= '0;
    if (zeroize_o) {tag_q, interrupt_q, error_q, flags_o, irq_o} <= '0;
    if (alarmed_q) error_q <= ErrFault;
  end

  always_ff @(posedge clk_i) begin
    if (moves_window && register_q == RegWindowFirst) window_o.first <= data_o[31:2];
    if (moves_window && register_q == RegWindowLast) window_o.last <= data_o[31:2];
    if (control.lock && !busy_i) window_o.locked <= 1'b1;
    if (rst_i) window_o <= '{locked: 1'b0, first: '0, last: '1};
  end
endmodule

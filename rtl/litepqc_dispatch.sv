// Collects operands from the queue, and starts commands in order on the two units.
//
// A command starts once its unit is free, and neither it nor the command that runs on the other
// writes a polynomial that they share. So results are those of running them one by one. An operand
// takes one cycle and a command three more, all hidden behind the command before.
module litepqc_dispatch
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
#(
    parameter int Width        = 32,
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        valid_i,
    input  logic  [5:0] register_i,
    input  word_t       data_i,
    output logic        pop_o,
    input  logic        halted_i,  // an error stands, so commands are dropped
    output logic  [3:0] error_o,
    output logic        busy_o,
    output job_t        job_o,
    output logic        start_stream_o,
    output logic        start_lanes_o,
    output logic        wipe_o,
    input  logic        stream_busy_i,
    input  logic        lanes_busy_i,
    input  logic        wiping_i
);
  word_t command_q, count_q;
  logic [2:0] age_q;  // bit i: a command has waited for at least i cycles
  logic done;

  assign busy_o = age_q[0] || wipe_o;
  assign pop_o  = valid_i && !age_q[0];

  always_ff @(posedge clk_i) begin
    age_q <= done ? '0 : {age_q[1:0], age_q[0]};
    if (pop_o) begin
      case (register_i)
        RegCommand: begin
          command_q <= data_i;
          job_o.command <= unpack_command(data_i);
          age_q <= 3'b001;
        end
        RegPolys: job_o.polys <= unpack_polys(data_i);
        RegCount: {count_q, job_o.count} <= {data_i, data_i[10:0]};
        RegAddress: job_o.address <= data_i;
        RegLength: job_o.length <= data_i;
        RegTail: job_o.tail <= data_i;
        RegOffset: job_o.offset <= data_i;
        RegBound: job_o.bound <= data_i;
        RegFactor: job_o.factor <= data_i;
        RegBias: job_o.bias <= data_i;
        RegModulus: job_o.modulus <= data_i;
        RegReciprocal: job_o.reciprocal <= data_i;
        default: ;
      endcase
    end
    if (rst_i) {job_o, command_q, count_q, age_q} <= '0;
  end

  span_t [2:0] spans, lanes_spans_q;
  span_t stream_span, stream_span_q;
  logic [3:0] error;

  litepqc_checker #(
      .Width       (Width),
      .Coefficients(Coefficients),
      .Twiddles    (Twiddles)
  ) u_checker (
      .clk_i,
      .enable_i (age_q[0]),
      .job_i    (job_o),
      .command_i(command_q),
      .count_i  (count_q),
      .spans_o  (spans),
      .error_o  (error)
  );

  logic for_lanes_q, is_wipe_q, conflict_q, loading_table_q, stream_writes_q;
  assign stream_span = spans[0].used ? spans[0] : spans[1];

  always_ff @(posedge clk_i) begin
    if (age_q[0]) begin
      for_lanes_q <= on_lanes(job_o.command.opcode);
      is_wipe_q <= job_o.command.opcode == OpWipe;
      conflict_q <= for_lanes_q ? loading_table_q : is_wipe_q || job_o.command.opcode == OpDecode && job_o.command.tabled;
      for (int i = 0; i < 3; i++) begin
        if (for_lanes_q ? (i == 0 || stream_writes_q) && overlap(spans[i], stream_span_q) :
            (i == 0 || spans[0].used) && overlap(stream_span, lanes_spans_q[i])) begin
          conflict_q <= 1'b1;
        end
      end
    end
    if (start_lanes_o) lanes_spans_q <= spans;
    if (start_stream_o) begin
      stream_span_q   <= stream_span;
      stream_writes_q <= spans[0].used;
      loading_table_q <= job_o.command.opcode == OpDecode && job_o.command.tabled;
    end
  end

  logic blocked, start;
  assign blocked = wiping_i || (for_lanes_q ? lanes_busy_i || (conflict_q && stream_busy_i) :
      stream_busy_i || (conflict_q && lanes_busy_i));
  assign start = age_q[2] && !halted_i && error == 0 && !blocked;
  assign done = age_q[2] && (halted_i || error != 0 || !blocked);
  assign error_o = age_q[2] ? error : '0;
  assign start_lanes_o = start && for_lanes_q;
  assign start_stream_o = start && !for_lanes_q && !is_wipe_q;

  // A register, because it clears thousands of others.
  always_ff @(posedge clk_i) wipe_o <= start && is_wipe_q && !rst_i;
endmodule

// Polynomial memory and the butterfly lanes that work on it.
//
//   stage 0      the stepper's step addresses memory
//   stages 1, 2  block RAM, then the bank exchange; the encoder takes its rows here
//   stage 3      rows shuffled for the lanes
//   stage 4      the lanes' operands
//   stages 5-10  the butterflies
//   stage 11     results shuffled back and written
//
// Outside a transform the two rows of an operand go to the lanes one after the other, so the
// results are complete one stage later. The decoder's rows have priority: each freezes the whole
// pipeline for the one cycle in which it takes the write port.
module litepqc_ntt_core
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::*;
#(
    parameter int Lanes        = 8,
    parameter int Width        = 32,
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input  logic                            clk_i,
    input  logic                            rst_i,
    // Start or wipe only when not busy, and neither store nor fetch while wiping.
    input  logic                            start_i,
    input  lanes_job_t                      job_i,
    input  logic                            wipe_i,
    output logic                            busy_o,
    output logic                            wiping_o,
    output logic   [        3:0]            flags_o,
    // The decoder's port and the encoder's, in rows of 2 * Lanes.
    input  logic                            store_i,
    input  logic                            store_table_i,
    input  logic                            store_kept_i,  // only keep step with the other share's core
    input  index_t                          store_row_i,
    input  logic   [2*Lanes-1:0][Width-1:0] store_data_i,
    input  logic                            fetch_i,
    input  index_t                          fetch_row_i,
    output logic                            fetch_grant_o,
    output logic                            fetch_valid_o,
    output logic   [2*Lanes-1:0][Width-1:0] fetch_data_o
);
  localparam int ResultStage = 10;
  localparam stride_t Neighbours = stride_t'($clog2(Lanes));
  typedef logic [Lanes-1:0][Width-1:0] row_t;

  typedef struct packed {
    stride_t stride;
    logic    write;
    index_t  write_row;
  } result_t;

  lanes_job_t job_q;
  logic is_wipe_q;

  always_ff @(posedge clk_i) begin
    if (start_i) {job_q, is_wipe_q} <= {job_i, 1'b0};
    if (rst_i || wipe_i) {job_q, is_wipe_q} <= {lanes_job_t'(0), 1'b1};
  end

  // These follow the job by a cycle, long before its first row arrives.
  butterfly_mode_e mode_q;
  logic transform_q;
  logic w_from_memory_q;
  logic w_from_table_q;

  always_ff @(posedge clk_i) begin
    transform_q <= job_q.walk.transform;
    w_from_memory_q <= job_q.walk.multiply && !job_q.walk.from_table;
    w_from_table_q <= job_q.walk.transform || job_q.walk.from_table;
    if (job_q.walk.transform) mode_q <= job_q.walk.inverse ? Inverse : Forward;
    else mode_q <= job_q.round ? Round : job_q.subtract ? Subtract : Add;
  end

  logic advance, enable, memory_wiping, table_wiping;
  assign advance  = !store_i;
  assign enable   = advance && busy_o;
  assign wiping_o = busy_o && is_wipe_q;

  step_t issued;
  // What each stage needs of its step.
  index_t twiddle_q;  // stage 1
  pick_e [2:1] pick_q;
  operand_e [3:1] operand_q;
  logic [3:1] add_q;
  result_t [ResultStage+1:1] result_q;
  result_t retiring;
  logic [2:0] fetched_q;

  litepqc_stepper #(
      .Lanes  (Lanes),
      .Latency(ResultStage + 2)
  ) u_stepper (
      .clk_i,
      .rst_i,
      .advance_i  (advance),
      .start_i,
      .job_i      (job_q.walk),
      .flush_i    (wipe_i || memory_wiping || table_wiping),
      .busy_o,
      .fetch_i,
      .fetch_row_i(fetch_row_i << 1),
      .fetch_grant_o,
      .step_o     (issued)
  );

  always_ff @(posedge clk_i) begin
    if (enable) begin
      twiddle_q <= issued.twiddle;
      pick_q <= {pick_q[1], issued.pick};
      operand_q <= {operand_q[2:1], issued.operand};
      add_q <= {add_q[2:1], issued.add};
      result_q <= {result_q[ResultStage:1], issued.stride, issued.write, issued.write_row};
    end
    if (advance) fetched_q <= {fetched_q[1:0], fetch_grant_o};
    if (rst_i) begin
      for (int stage = 1; stage <= ResultStage + 1; stage++) result_q[stage].write <= 1'b0;
      fetched_q <= '0;
    end
  end
  assign fetch_valid_o = fetched_q[2] && advance;

  logic [2*Lanes-1:0][Width-1:0] shuffled, unshuffled;
  row_t [1:0] rows_q, results;
  row_t twiddles, second_row_q, early_u_q, u_q, v_q;

  litepqc_shuffle #(
      .Lanes(Lanes),
      .Width(Width)
  ) u_shuffle (
      .stride_i(result_q[2].stride),
      .rows_i  (fetch_data_o),
      .rows_o  (shuffled)
  );

  // An operand's first row is in rows_q[0] in its own cycle, and its second waits in second_row_q.
  function automatic row_t serial(operand_e operand);
    return operand_q[3] == operand ? rows_q[0] : second_row_q;
  endfunction

  always_ff @(posedge clk_i) begin
    if (enable) begin
      for (int i = 0; i < 2 * Lanes; i++) begin
        automatic logic other = pick_q[2] == PickOther ||
            pick_q[2] == (i % 2 == 0 ? PickOdd : PickEven);
        rows_q[i/Lanes][i%Lanes] <= other ? fetch_data_o[i^1] : shuffled[i];
      end
      second_row_q <= rows_q[1];
      early_u_q <= serial(OperandU);
      u_q <= transform_q ? rows_q[0] : add_q[3] ? early_u_q : {Lanes{Width'(job_q.offset)}};
      v_q <= transform_q ? rows_q[1] : serial(OperandV);
    end
  end

  litepqc_twiddles #(
      .Lanes   (Lanes),
      .Width   (Width),
      .Twiddles(Twiddles)
  ) u_twiddles (
      .clk_i,
      .rst_i,
      .wiping_o   (table_wiping),
      .store_i    (store_i && store_table_i),
      .store_row_i,
      .store_data_i,
      .index_i    (twiddle_q),
      .enable_i   (enable),
      .built_in_i (job_q.built_in),
      .transform_i(transform_q),
      .stride_i   (result_q[1].stride),
      .twiddles_o (twiddles)
  );

  // w is read a cycle after v, so it skips stage 4.
  row_t w;
  assign w = w_from_memory_q ? serial(OperandW) : twiddles;

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    litepqc_butterfly #(
        .Width(Width)
    ) u_butterfly (
        .clk_i,
        .enable_i    (enable),
        .mode_i      (mode_q),
        .modulus_i   (Width'(job_q.modulus)),
        .reciprocal_i(job_q.reciprocal),
        .bias_i      (job_q.bias),
        .shift_i     (job_q.shift),
        .u_i         (u_q[lane]),
        .v_i         (v_q[lane]),
        .w_i         (w_from_memory_q || w_from_table_q ? 32'(w[lane]) : job_q.factor),
        .x_o         (results[0][lane]),
        .y_o         (results[1][lane])
    );
  end

  assign retiring = transform_q ? result_q[ResultStage] : result_q[ResultStage+1];

  litepqc_shuffle #(
      .Lanes(Lanes),
      .Width(Width)
  ) u_unshuffle (
      .stride_i(retiring.stride),
      .rows_i  (results),
      .rows_o  (unshuffled)
  );

  always_ff @(posedge clk_i) begin
    flags_o <= '0;
    if (enable && retiring.write && job_q.test && !rst_i) flags_o[job_q.flag] <= |results;
  end

  litepqc_poly_memory #(
      .Lanes       (Lanes),
      .Width       (Width),
      .Coefficients(Coefficients)
  ) u_memory (
      .clk_i,
      .rst_i,
      .wipe_i,
      .wiping_o      (memory_wiping),
      .advance_i     (advance),
      .read_i        (issued.read),
      .read_row_i    (issued.read_row),
      .read_stride_i (issued.stride),
      .read_data_o   (fetch_data_o),
      .load_i        (store_i || busy_o),
      .write_i       (store_i ? !store_table_i && !store_kept_i : busy_o && retiring.write && !job_q.test),
      .write_row_i   (store_i ? store_row_i << 1 : retiring.write_row),
      .write_stride_i(store_i ? Neighbours : retiring.stride),
      .write_data_i  (store_i ? store_data_i : unshuffled)
  );
endmodule

// Coefficients to bytes, two fields a cycle or with Serial one, and at most a word.
//
// One row is fetched while the one before it drains. Three stages follow, which stall together
// when the bits that wait fill a word: subtract the offset, cut the fields, and join them.
module litepqc_encoder
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int   Lanes  = 8,
    parameter int   Width  = 32,
    parameter logic Serial = 1'b0
) (
    input  logic                                  clk_i,
    input  logic                                  clear_i,
    input  logic                                  start_i,
    input  encoder_job_t                          job_i,
    output logic                                  busy_o,
    output logic                                  working_o,

    output logic                                  fetch_o,
    output index_t                                fetch_row_o,  // in rows of 2 * Lanes
    input  logic                                  fetch_grant_i,
    input  logic                                  fetch_valid_i,
    input  logic         [2*Lanes-1:0][Width-1:0] fetch_data_i,

    output logic                                  valid_o,
    input  logic                                  ready_i,
    output word_beat_t                            beat_o
);
  localparam int RowShift = GranuleBits - $clog2(2 * Lanes);
  localparam int Fields = Serial ? 1 : 2;
  localparam int WaitingBits = 32 * Fields + 31;

  format_t format_q;
  logic [2*Lanes-1:0][Width-1:0] next_q;
  logic [2*Lanes-1:0][Width-1:0] row_q;
  index_t rows_left_q;
  logic [2*Lanes/Fields-1:0] groups_q;  // one bit for each group of fields that is still in row_q
  logic requested_q;
  logic has_next_q;
  logic [WaitingBits-1:0] waiting_q;  // bits on their way out, and zeros above them
  logic [6:0] fill_q;
  logic done_q;  // nothing is left but the last beat

  logic has_word, advance, refill;
  assign has_word = fill_q[6:5] != 0;
  assign advance = busy_o && !fill_q[6] && (!fill_q[5] || ready_i);
  assign refill = advance && has_next_q && groups_q >> 1 == 0;
  // A row of eight lanes lasts long enough for the next to be asked for a cycle later.
  assign fetch_o = busy_o && rows_left_q != 0 && (!requested_q || (Lanes < 8 && refill));
  assign working_o = advance && groups_q[0];

  always_ff @(posedge clk_i) begin
    if (fetch_valid_i) begin
      next_q <= fetch_data_i;
      has_next_q <= 1'b1;
    end
    if (refill) begin
      row_q <= next_q;
      groups_q <= '1;
      {requested_q, has_next_q} <= '0;
    end else if (advance) begin
      // The top group stays, which saves a multiplexer and is never read again.
      for (int i = 0; i < 2 * Lanes - Fields; i++) row_q[i] <= row_q[i+Fields];
      groups_q <= groups_q >> 1;
    end
    if (fetch_grant_i) begin
      requested_q <= 1'b1;
      fetch_row_o <= fetch_row_o + 1;
      rows_left_q <= rows_left_q - 1;
    end
    if (valid_o && ready_i && done_q) busy_o <= 1'b0;
    if (start_i) begin
      busy_o <= 1'b1;
      format_q <= job_i.format;
      fetch_row_o <= index_t'(job_i.a) << RowShift;
      rows_left_q <= index_t'(job_i.count) << RowShift;
    end
    if (clear_i) {busy_o, format_q, requested_q, has_next_q, groups_q, next_q, row_q} <= '0;
  end

  word_t mask_q;
  word_t flip_q;
  logic [Fields-1:0][Width-1:0] value_q;
  word_t [Fields-1:0] field_q;
  logic [32*Fields-1:0] joined_q;
  logic has_values_q, has_fields_q, has_joined_q;

  always_ff @(posedge clk_i) begin
    if (busy_o) begin
      automatic logic gives = has_word && ready_i, gets = advance && has_joined_q;
      mask_q <= low_mask(format_q.bits);
      flip_q <= word_t'(format_q.flip) << (format_q.bits - 1);
      waiting_q <= (gives ? waiting_q >> 32 : waiting_q) | (gets ? WaitingBits'(joined_q) << fill_q[4:0] : '0);
      fill_q <= gets ? 7'(fill_q[4:0]) + (7'(format_q.bits) << (Fields - 1)) : gives ? fill_q - 32 : fill_q;
      done_q <= rows_left_q == 0 &&
          {requested_q, groups_q[0], has_values_q, has_fields_q, has_joined_q, has_word} == 0;
    end
    if (advance) begin
      for (int i = 0; i < Fields; i++) begin
        automatic word_t x = 32'(row_q[i]);
        value_q[i] <= Width'(mod_sub(format_q.negate ? format_q.offset : x,
                                     format_q.negate ? x : format_q.offset, format_q.modulus));
        field_q[i] <= (32'(value_q[i]) & mask_q) ^ flip_q;
      end
      joined_q <= (32 * Fields)'(64'(field_q[0]) |
          (Serial ? '0 : 64'({field_q[Fields-1], 1'b0}) << 5'(format_q.bits - 1)));
      {has_joined_q, has_fields_q, has_values_q} <= {has_fields_q, has_values_q, groups_q[0]};
    end
    if (start_i) done_q <= 1'b0;
    if (clear_i) {has_joined_q, has_fields_q, has_values_q, fill_q, done_q} <= '0;
    if (clear_i) {value_q, field_q, joined_q, waiting_q} <= '0;
  end

  assign valid_o = has_word || (busy_o && done_q);
  assign beat_o  = '{data: waiting_q[31:0], first: '0, stop: has_word ? 3'd4 : '0, last: !has_word};
endmodule

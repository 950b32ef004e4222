// Coefficients to bits, two fields a cycle.
//
// One row is fetched while the one before it drains. Three stages follow, which stall together
// when the gearbox has no room: subtract the offset, cut the fields, and join them.
module litepqc_encoder
  import litepqc_pkg::*;
#(
    parameter  int Lanes = 4,
    parameter  int Width = 32,
    localparam int RowBits = 11 + GranuleBits - $clog2(2 * Lanes)
) (
    input  logic                          clk_i,
    input  logic                          clear_i,
    // verilator lint_off UNUSEDSIGNAL
    input  job_t                          job_i,        // steady from start_i to the end
    // verilator lint_on UNUSEDSIGNAL
    input  logic                          start_i,
    input  logic                          active_i,     // the cycles after start_i
    output logic                          done_o,
    output logic                          fetch_o,
    output logic [RowBits-1:0]            fetch_row_o,  // in rows of 2 * Lanes
    input  logic                          fetch_grant_i,
    input  logic                          fetch_valid_i,
    input  logic [2*Lanes-1:0][Width-1:0] fetch_data_i,
    input  logic                          room_i,
    output logic                          valid_o,      // data_o has 2 * BITS bits
    output logic [       63:0]            data_o
);
  logic [2*Lanes-1:0][Width-1:0] next_q, row_q;
  logic [RowBits-1:0] rows_left_q;
  logic [Lanes-1:0] pairs_q;  // one bit for each pair that is still in row_q
  logic requested_q, has_next_q, advance, refill;

  assign advance = active_i && room_i;
  assign refill  = advance && has_next_q && pairs_q >> 1 == 0;
  assign fetch_o = active_i && rows_left_q != 0 && (!requested_q || refill);

  always_ff @(posedge clk_i) begin
    if (fetch_valid_i) begin
      next_q <= fetch_data_i;
      has_next_q <= 1'b1;
    end
    if (refill) begin
      row_q <= next_q;
      pairs_q <= '1;
      {requested_q, has_next_q} <= '0;
    end else if (advance) begin
      // The top pair stays, which saves a multiplexer and is never read again.
      for (int i = 0; i < 2 * Lanes - 2; i++) row_q[i] <= row_q[i+2];
      pairs_q <= pairs_q >> 1;
    end
    if (fetch_grant_i) begin
      requested_q <= 1'b1;
      fetch_row_o <= fetch_row_o + 1;
      rows_left_q <= rows_left_q - 1;
    end
    if (start_i) begin
      fetch_row_o <= RowBits'(job_i.polys.a) << (RowBits - 11);
      rows_left_q <= RowBits'(job_i.count) << (RowBits - 11);
    end
    if (clear_i || start_i) {requested_q, has_next_q, pairs_q} <= '0;
    if (clear_i) {next_q, row_q} <= '0;
  end

  word_t mask_q, flip_q;
  logic [1:0][Width-1:0] value_q;
  word_t [1:0] field_q;
  logic has_values_q, has_fields_q;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      mask_q <= low_mask(job_i.command.bits);
      flip_q <= word_t'(job_i.command.flip) << (job_i.command.bits - 1);
    end
    if (advance) begin
      for (int i = 0; i < 2; i++) begin
        automatic word_t x = 32'(row_q[i]);
        value_q[i] <= Width'(mod_sub(job_i.command.negate ? job_i.offset : x,
                                     job_i.command.negate ? x : job_i.offset, job_i.modulus));
        field_q[i] <= (32'(value_q[i]) & mask_q) ^ flip_q;
      end
      data_o <= 64'(field_q[0]) | 64'({field_q[1], 1'b0}) << 5'(job_i.command.bits - 1);
      {valid_o, has_fields_q, has_values_q} <= {has_fields_q, has_values_q, pairs_q[0]};
    end
    if (clear_i || start_i) {valid_o, has_fields_q, has_values_q} <= '0;
    if (clear_i) {value_q, field_q, data_o} <= '0;
  end

  assign done_o = rows_left_q == 0 &&
      {requested_q, pairs_q[0], has_values_q, has_fields_q, valid_o} == 0;
endmodule

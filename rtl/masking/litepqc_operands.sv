// Fetches a gadget's operands ahead, row by row, and shows one coefficient of each at a time.
// Each share has buffers of its own.
module litepqc_operands
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int Lanes = 2
) (
    input  logic                      clk_i,
    input  logic                      wiping_i,  // for at least four cycles
    input  logic                      start_i,
    input  gadget_rows_t              job_i,

    output logic                      fetch_o,
    output index_t                    fetch_row_o,  // in rows of 2 * Lanes
    input  logic                      fetch_grant_i,
    input  logic                      fetch_valid_i,
    input  word_t  [1:0][2*Lanes-1:0] fetch_data_i,

    output logic                      valid_o,
    input  logic                      ready_i,
    output word_t  [1:0]              a_o,
    output word_t  [1:0]              b_o
);
  localparam int ColumnBits = $clog2(2 * Lanes);
  localparam int RowShift = GranuleBits - ColumnBits;

  index_t a_row_q;
  index_t b_row_q;
  index_t rows_left_q;
  logic two_q;  // B is not the same as A
  logic asks_b_q;
  logic gets_b_q;
  // Rows of the buffers, with a bit to spare to tell full from empty.
  logic [2:0] asked_q;
  logic [2:0] got_q;
  logic [2:0] used_q;
  logic [ColumnBits-1:0] column_q;

  assign fetch_o = rows_left_q != 0 && asked_q != (used_q ^ 3'd4);
  assign fetch_row_o = asks_b_q ? b_row_q : a_row_q;
  assign valid_o = got_q != used_q;

  always_ff @(posedge clk_i) begin
    if (fetch_grant_i) asks_b_q <= two_q && !asks_b_q;
    if (fetch_grant_i && asks_b_q == two_q) begin
      {a_row_q, b_row_q} <= {a_row_q + 16'd1, b_row_q + 16'd1};
      {rows_left_q, asked_q} <= {rows_left_q - 16'd1, asked_q + 3'd1};
    end
    if (fetch_valid_i) gets_b_q <= two_q && !gets_b_q;
    if (fetch_valid_i && gets_b_q == two_q) got_q <= got_q + 1;
    if (valid_o && ready_i) {used_q, column_q} <= {used_q, column_q} + 1;
    if (start_i) begin
      {a_row_q, b_row_q} <= {index_t'(job_i.a) << RowShift, index_t'(job_i.b) << RowShift};
      {rows_left_q, two_q} <= {index_t'(job_i.count) << RowShift, job_i.a != job_i.b};
    end
    if (wiping_i) begin
      {rows_left_q, asks_b_q, gets_b_q, column_q} <= '0;
      {asked_q, got_q, used_q} <= {3{got_q + 3'd1}};
    end
  end

  for (genvar share = 0; share < 2; share++) begin : gen_share
    (* ram_style = "distributed" *) word_t [2*Lanes-1:0] a_q[4];
    (* ram_style = "distributed" *) word_t [2*Lanes-1:0] b_q[4];

    // The end of a wipe leaves zeros at the memory's port.
    always_ff @(posedge clk_i) begin
      if (wiping_i || (fetch_valid_i && !gets_b_q)) a_q[got_q[1:0]] <= fetch_data_i[share];
      if (wiping_i || fetch_valid_i) b_q[got_q[1:0]] <= fetch_data_i[share];
    end

    assign a_o[share] = a_q[used_q[1:0]][column_q];
    assign b_o[share] = b_q[used_q[1:0]][column_q];
  end
endmodule

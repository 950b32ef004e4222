// Polynomial memory: two rows read and two written each cycle, and the wipe.
//
// A row's bank is the parity of its number. The two rows of a step differ in one bit, so they are
// always in different banks, and the whole crossbar is one exchange. A read takes two enabled
// cycles, and a write can be read by a step two cycles later.
module litepqc_poly_memory
  import litepqc_ntt_pkg::*;
#(
    parameter int Lanes        = 8,
    parameter int Width        = 32,
    parameter int Coefficients = 16384
) (
    input  logic                             clk_i,
    // Reset clears all of memory, and a wipe clears it up to the highest row written.
    input  logic                             rst_i,
    input  logic                             wipe_i,
    output logic                             wiping_o,
    input  logic                             advance_i,
    input  logic                             read_i,
    input  index_t                           read_row_i,
    input  stride_t                          read_stride_i,
    output logic    [1:0][Lanes*Width-1:0]   read_data_o,
    // The write register follows write_data_i while load_i is high, which lets zeros flush it.
    input  logic                             load_i,
    input  logic                             write_i,
    input  index_t                           write_row_i,
    input  stride_t                          write_stride_i,
    input  logic    [1:0][Lanes*Width-1:0]   write_data_i
);
  localparam int Depth = Coefficients / (2 * Lanes);
  localparam int RowBits = $clog2(Depth) + 1;
  typedef logic [RowBits-2:0] address_t;

  function automatic logic bank_of(index_t row);
    return ^(row & index_t'((1 << RowBits) - 1));
  endfunction

  function automatic address_t address_in(logic bank, index_t row, stride_t stride);
    return address_t'((bank == bank_of(row) ? row : row | row_distance(stride, Lanes)) >> 1);
  endfunction

  logic [1:0][Lanes*Width-1:0] banks, write_data_q;
  address_t [1:0] write_address_q;
  address_t dirty_q;
  logic write_q, read_q, read_swap_q, sweeping_q, swept_q;

  for (genvar bank = 0; bank < 2; bank++) begin : gen_bank
    litepqc_ram #(
        .Width(Lanes * Width),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .write_i     (write_q),
        .write_addr_i(write_address_q[bank]),
        .write_data_i(write_data_q[bank]),
        .read_i      (advance_i && read_i),
        .read_addr_i (address_in(bank[0], read_row_i, read_stride_i)),
        .read_data_o (banks[bank])
    );
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      read_q <= read_i;
      read_swap_q <= bank_of(read_row_i);
      if (read_q) read_data_o <= read_swap_q ? {banks[0], banks[1]} : banks;
    end
  end

  always_ff @(posedge clk_i) begin
    write_q <= write_i || sweeping_q;
    if (sweeping_q) begin
      write_data_q <= '0;
      write_address_q <= {2{dirty_q}};
    end else if (load_i) begin
      write_data_q <= bank_of(write_row_i) ? {write_data_i[0], write_data_i[1]} : write_data_i;
      write_address_q[0] <= address_in(1'b0, write_row_i, write_stride_i);
      write_address_q[1] <= address_in(1'b1, write_row_i, write_stride_i);
    end
  end

  // Every job that writes covers the same addresses in both banks, so bank 0 tells all.
  always_ff @(posedge clk_i) begin
    swept_q <= sweeping_q;
    if (sweeping_q) begin
      if (dirty_q == 0) sweeping_q <= 1'b0;
      else dirty_q <= dirty_q - 1;
    end else if (write_q && !swept_q && (write_address_q[0] | write_address_q[1]) > dirty_q) begin
      dirty_q <= write_address_q[0] | write_address_q[1];  // They differ in at most one bit.
    end
    if (rst_i) dirty_q <= '1;
    if (rst_i || wipe_i) sweeping_q <= 1'b1;
  end
  assign wiping_o = sweeping_q;
endmodule

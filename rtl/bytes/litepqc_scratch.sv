// The scratch memory, in which a program keeps seeds, digests and other short strings of bytes.
// It reads a word and writes a word each cycle.
module litepqc_scratch
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
(
    input  logic              clk_i,
    // Reset clears all of it, and a wipe clears it up to the highest word written.
    input  logic              rst_i,
    input  logic              wipe_i,
    output logic              wiping_o,

    input  logic              read_start_i,
    input  scratch_read_job_t read_job_i,
    output logic              read_valid_o,
    input  logic              read_ready_i,
    output word_beat_t        read_beat_o,

    input  logic              write_start_i,
    input  logic [ScratchBits-3:0] write_word_i,
    input  logic              write_i,        // it takes a beat in any cycle
    input  word_t             write_data_i,
    input  logic [3:0]        write_bytes_i
);
  typedef logic [ScratchBits-3:0] address_t;

  (* no_rw_check *) word_t words_q[ScratchBytes/4];
  word_t read_data_q;
  logic [5:0] read_range_q;  // first, stop and last
  logic open_q;  // the last beat is still to be made
  address_t write_q;
  address_t dirty_q;
  logic sweeping_q;
  logic swept_q;  // word 0 is read, which clears the port

  logic more, ends, unused_whole_next, step;
  address_t word;
  logic [1:0] first;
  logic [2:0] stop;
  assign step = open_q && (!read_valid_o || read_ready_i);
  assign read_beat_o = {read_data_q, read_range_q};
  assign wiping_o = sweeping_q || swept_q;

  litepqc_cursor #(
      .AddrBits  (ScratchBits),
      .LengthBits(ScratchBits + 1)
  ) u_cursor (
      .clk_i,
      .clear_i     (1'b0),
      .start_i     (read_start_i || sweeping_q),
      .address_i   (sweeping_q ? '0 : read_job_i.address),
      .length_i    (sweeping_q ? '0 : read_job_i.length),
      .step_i      (step && more),
      .more_o      (more),
      .ends_o      (ends),
      .whole_next_o(unused_whole_next),
      .word_o      (word),
      .first_o     (first),
      .stop_o      (stop)
  );

  always_ff @(posedge clk_i) begin
    if ((step && more) || swept_q) read_data_q <= words_q[word];
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      if (sweeping_q || (write_i && write_bytes_i[i])) begin
        words_q[sweeping_q?dirty_q : write_q][8*i+:8] <= sweeping_q ? '0 : write_data_i[8*i+:8];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (read_ready_i) read_valid_o <= 1'b0;
    if (step) begin
      read_valid_o <= 1'b1;
      read_range_q <= more ? {first, ends ? stop : 3'd4, 1'b0} : 6'd1;
      open_q <= more;
    end
    if (read_start_i) open_q <= 1'b1;

    if (write_i) write_q <= write_q + 1;
    if (write_start_i) write_q <= write_word_i;
    swept_q <= sweeping_q;
    if (sweeping_q) begin
      if (dirty_q == 0) sweeping_q <= 1'b0;
      else dirty_q <= dirty_q - 1;
    end else if (write_i && write_bytes_i != 0 && write_q > dirty_q) begin
      dirty_q <= write_q;
    end
    if (rst_i) dirty_q <= '1;
    if (rst_i || wipe_i) {sweeping_q, open_q, read_valid_o} <= 3'b100;
  end
endmodule

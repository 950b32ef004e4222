// The Wishbone master: reads bytes from memory, writes them, or compares them with it.
//
// Requests follow each other with no gap, but the bus is let go after every eighth word so that
// the CPU can fetch and issue commands. A request is never withdrawn, except by a clear. It is marked
// as part of a burst only when the next whole word is certain to follow at once.
module litepqc_bus_master
  import litepqc_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         start_i,
    input  word_t        address_i,
    input  word_t        read_length_i,  // 0 when the bytes come from put_i
    input  logic         reading_i,
    input  logic         compare_i,
    input  logic         keeps_up_i,     // the word after this request's will not have to wait
    output logic         idle_o,
    output logic         mismatch_o,
    output logic         error_o,
    // Bytes read. They are taken in any cycle with room.
    input  logic         room_i,
    output logic         got_o,
    output logic  [ 2:0] got_bytes_o,
    output word_t        got_data_o,
    // Bytes to write or compare: one, or a whole word if aligned.
    output logic         ready_o,
    output logic         aligned_o,
    input  logic         put_i,
    input  logic         put_whole_i,
    input  word_t        put_data_i,

    output logic         wbm_cyc_o,
    output logic         wbm_stb_o,
    output logic         wbm_we_o,
    output logic  [29:0] wbm_adr_o,
    output logic  [ 3:0] wbm_sel_o,
    output logic  [ 2:0] wbm_cti_o,
    output word_t        wbm_dat_o,
    input  word_t        wbm_dat_i,
    input  logic         wbm_ack_i,
    input  logic         wbm_err_i
);
  localparam logic [2:0] Single = 3'b000, Incrementing = 3'b010, EndOfBurst = 3'b111;

  word_t address_q, left_q, reply_q;
  logic [3:0] reply_sel_q;
  logic [2:0] bytes_q;
  logic [1:0] skip_q, reply_skip_q;
  logic request_q, pause_q, more_q, compared_q;

  // reply_q is free by the time of any acknowledge: a request is held back while it is not.
  logic acknowledged;
  assign wbm_stb_o = request_q && !pause_q && (!got_o || room_i);
  assign wbm_cyc_o = wbm_stb_o;
  assign acknowledged = wbm_stb_o && wbm_ack_i;
  assign ready_o = !request_q || acknowledged;
  assign aligned_o = address_q[1:0] == 0;
  assign idle_o = !(more_q || request_q || got_o || compared_q);
  assign got_data_o = reply_q >> (8 * reply_skip_q);

  logic [2:0] to_word_end, bytes;
  logic ends, followed;
  assign to_word_end = 3'd4 - 3'(address_q[1:0]);
  assign ends = left_q[31:3] == 0 && left_q[2:0] <= to_word_end;
  assign bytes = reading_i ? (ends ? left_q[2:0] : to_word_end) : put_whole_i ? 3'd4 : 3'd1;
  assign followed = keeps_up_i && aligned_o && !(&address_q[4:2]) && (!reading_i || left_q[31:3] != 0);

  always_ff @(posedge clk_i) begin
    pause_q <= acknowledged && &wbm_adr_o[2:0];
    compared_q <= acknowledged && compare_i;
    error_o <= wbm_stb_o && wbm_err_i;
    mismatch_o <= 1'b0;
    for (int i = 0; i < 4; i++) begin
      if (compared_q && reply_sel_q[i] && reply_q[8*i+:8] != 0) mismatch_o <= 1'b1;
    end
    if (room_i) got_o <= 1'b0;
    if (acknowledged) begin
      request_q <= 1'b0;
      got_o <= reading_i;
      got_bytes_o <= bytes_q;
      reply_q <= wbm_dat_i ^ wbm_dat_o;  // reads send zeros
      reply_sel_q <= wbm_sel_o;
      reply_skip_q <= skip_q;
    end
    if (put_i || (more_q && ready_o)) begin
      request_q <= 1'b1;
      wbm_we_o <= !reading_i && !compare_i;
      wbm_adr_o <= address_q[31:2];
      wbm_sel_o <= ~(4'hf << bytes) << address_q[1:0];
      wbm_cti_o <= followed ? Incrementing : request_q && wbm_cti_o == Incrementing ? EndOfBurst : Single;
      wbm_dat_o <= reading_i ? '0 : put_whole_i ? put_data_i : {4{put_data_i[7:0]}};
      bytes_q <= bytes;
      skip_q <= address_q[1:0];
      // A read that stops short of the word's end is the last, so it can count the whole word.
      address_q <= reading_i || put_whole_i || &address_q[1:0] ?
          {address_q[31:2] + 30'd1, 2'd0} : {address_q[31:2], address_q[1:0] + 2'd1};
      left_q <= left_q - 32'(to_word_end);
      if (ends) more_q <= 1'b0;
    end
    if (start_i) begin
      address_q <= address_i;
      left_q <= read_length_i;
      more_q <= read_length_i != 0;
    end
    if (clear_i || error_o || (wbm_stb_o && wbm_err_i)) {request_q, more_q, got_o} <= '0;
    if (clear_i) {reply_q, wbm_dat_o, pause_q, compared_q, mismatch_o, error_o} <= '0;
  end
endmodule

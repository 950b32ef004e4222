// The Wishbone master: reads bytes from memory, writes them, compares them with it, or looks
// whether they are blank.
//
// Requests follow each other with no gap, but the bus is let go after every eighth word so that
// the CPU can fetch code and queue instructions. While a program runs or the next instruction is
// already waiting, the engine does not need the CPU, and it is every 32nd.
//
// A request is never withdrawn, except by a clear. It is marked as part of a burst only when the next
// is certain to follow at once, and both are whole words, as Wishbone's rule 4.40 demands. Whatever
// the stream holds, only the job's bytes are selected. After an error a job makes no more requests,
// but its stream still ends.
module litepqc_bus_master
  import litepqc_pkg::*;
#(
    parameter logic LetsGo = 1'b1  // 0 inside the AXI master, which has these requests to itself
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  logic              start_i,
    input  bus_job_t          job_i,
    input  logic              long_bursts_i,
    output logic              busy_o,
    output logic       [ 3:0] flags_o,
    output logic              error_o,

    output logic              read_valid_o,
    input  logic              read_ready_i,
    output word_beat_t        read_beat_o,
    input  logic              read_keeps_up_i,   // three more beats will be taken at once

    input  logic              write_valid_i,
    output logic              write_ready_o,
    input  word_t             write_data_i,      // a beat for each word that has bytes of the job
    input  logic              write_last_i,
    input  logic              write_keeps_up_i,  // another word stands behind this beat

    output logic              wbm_cyc_o,
    output logic              wbm_stb_o,
    output logic              wbm_we_o,
    output logic       [29:0] wbm_adr_o,
    output logic       [ 3:0] wbm_sel_o,
    output logic       [ 2:0] wbm_cti_o,
    output word_t             wbm_dat_o,
    input  word_t             wbm_dat_i,
    input  logic              wbm_ack_i,
    input  logic              wbm_err_i
);
  localparam logic [2:0] Single = 3'b000, Incrementing = 3'b010, EndOfBurst = 3'b111;

  bus_mode_e mode_q;
  logic [1:0] flag_q;
  logic open_q;  // the stream has not ended
  logic request_q;
  logic releases_q;  // the bus is let go after this request
  logic pause_q;
  logic [4:0] range_q;  // first and stop of this request
  word_t reply_q;
  logic [4:0] reply_range_q;
  logic got_q;  // reply_q holds a beat
  logic compared_q;  // reply_q holds a difference, or bytes that may be blank
  logic zeros_q;  // all bytes so far were 0x00
  logic ones_q;  // or 0xFF

  // reply_q is free by the time of any acknowledge: a request is held back while it is not.
  logic reading, streaming, fetched, acknowledged, refused, free;
  assign reading = mode_q inside {BusRead, BusBlank};
  assign streaming = mode_q == BusRead;
  assign wbm_stb_o = request_q && !pause_q && (!got_q || read_ready_i);
  assign wbm_cyc_o = wbm_stb_o;
  assign acknowledged = wbm_stb_o && wbm_ack_i;
  assign refused = wbm_stb_o && wbm_err_i;
  assign free = !request_q || acknowledged;
  assign busy_o = open_q || request_q || compared_q;

  logic more, ends, whole_next, asks, releases, followed;
  logic [29:0] word;
  logic [1:0] first;
  logic [2:0] stop;
  logic [4:0] range;
  assign write_ready_o = open_q && !reading && free;
  assign asks = more && (reading ? free : write_valid_i && write_ready_o);
  assign range = {first, ends ? stop : 3'd4};
  assign releases = LetsGo && &word[2:0] && (&word[4:3] || !long_bursts_i);
  assign followed = !releases && first == 0 && whole_next &&
      (reading ? read_keeps_up_i || !streaming : write_keeps_up_i);

  litepqc_cursor u_cursor (
      .clk_i,
      .clear_i     (clear_i || refused),
      .start_i,
      .address_i   (job_i.address),
      .length_i    (job_i.length),
      .step_i      (asks),
      .more_o      (more),
      .ends_o      (ends),
      .whole_next_o(whole_next),
      .word_o      (word),
      .first_o     (first),
      .stop_o      (stop)
  );

  assign fetched = open_q && reading && !more && !request_q && !got_q && !compared_q;
  assign read_valid_o = got_q || (fetched && streaming);
  assign read_beat_o  = {reply_q, got_q ? reply_range_q : 5'd0, !got_q};

  always_ff @(posedge clk_i) begin
    pause_q <= acknowledged && releases_q;
    compared_q <= acknowledged && mode_q inside {BusCompare, BusBlank};
    error_o <= refused;
    flags_o <= '0;
    if (compared_q) begin
      automatic logic [3:0] selected = byte_mask(reply_range_q[4:3], reply_range_q[2:0]);
      for (int i = 0; i < 4; i++) begin
        if (selected[i] && reply_q[8*i+:8] != 8'h00) {zeros_q, flags_o[flag_q]} <= {1'b0, !reading};
        if (selected[i] && reply_q[8*i+:8] != 8'hff) ones_q <= 1'b0;
      end
    end
    if (fetched && !streaming) flags_o[flag_q] <= zeros_q || ones_q;
    if (read_ready_i) got_q <= 1'b0;
    if (acknowledged) begin
      request_q <= 1'b0;
      got_q <= streaming;
      reply_q <= wbm_dat_i ^ wbm_dat_o;  // reads send zeros
      reply_range_q <= range_q;
    end
    if (asks) begin
      request_q <= 1'b1;
      releases_q <= releases;
      range_q <= range;
      wbm_we_o <= mode_q == BusWrite;
      wbm_adr_o <= word;
      wbm_sel_o <= byte_mask(range[4:3], range[2:0]);
      wbm_cti_o <= followed ? Incrementing : request_q && wbm_cti_o == Incrementing ? EndOfBurst : Single;
      wbm_dat_o <= reading ? '0 : write_data_i;
    end
    if (reading ? fetched && (read_ready_i || !streaming) :
        write_valid_i && write_ready_o && write_last_i) begin
      open_q <= 1'b0;
    end
    if (refused) {request_q, got_q} <= '0;
    if (start_i) {mode_q, flag_q, open_q} <= {job_i.mode, job_i.flag, 1'b1};
    // One job's last word may be a share whose other half the next job moves.
    if (start_i || clear_i) {zeros_q, ones_q, reply_q} <= {2'b11, 32'd0};
    if (clear_i) begin
      {open_q, request_q, got_q, pause_q, compared_q, flags_o, error_o} <= '0;
      wbm_dat_o <= '0;
    end
  end
endmodule

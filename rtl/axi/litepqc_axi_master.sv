// The AXI4 master: cuts a job into bursts, and serves litepqc_bus_master's words from them.
//
// litepqc_bus_master selects the bytes, compares them and ends the streams, as it does on Wishbone.
// It asks for each of the job's words once and in order, so reads are issued ahead of it. A write
// burst is issued once its first word is there. No burst crosses a multiple of BurstWords words, so
// none crosses 4 KiB.
//
// A burst cannot be withdrawn. If an error or a clear ends the job early, the rest of the bursts
// that were issued is read and dropped, or written with no strobe. This unit stays busy until the
// last response, so the next job sees all that this one wrote.
module litepqc_axi_master
  import litepqc_pkg::*;
#(
    parameter int BurstWords = 256
) (
    input  logic              clk_i,
    input  logic              rst_i,    // the bus is reset too
    input  logic              clear_i,  // it is not
    input  logic              start_i,
    input  bus_job_t          job_i,
    output logic              busy_o,
    output logic              working_o,
    output logic       [ 3:0] flags_o,
    output logic              error_o,

    output logic              read_valid_o,
    input  logic              read_ready_i,
    output word_beat_t        read_beat_o,

    input  logic              write_valid_i,
    output logic              write_ready_o,
    input  word_t             write_data_i,
    input  logic              write_last_i,

    output word_t             m_axi_awaddr,
    output logic       [ 7:0] m_axi_awlen,
    output logic              m_axi_awvalid,
    input  logic              m_axi_awready,
    output word_t             m_axi_wdata,
    output logic       [ 3:0] m_axi_wstrb,
    output logic              m_axi_wlast,
    output logic              m_axi_wvalid,
    input  logic              m_axi_wready,
    input  logic       [ 1:0] m_axi_bresp,
    input  logic              m_axi_bvalid,
    output logic              m_axi_bready,
    output word_t             m_axi_araddr,
    output logic       [ 7:0] m_axi_arlen,
    output logic              m_axi_arvalid,
    input  logic              m_axi_arready,
    input  word_t             m_axi_rdata,
    input  logic       [ 1:0] m_axi_rresp,
    input  logic              m_axi_rlast,
    input  logic              m_axi_rvalid,
    output logic              m_axi_rready
);
  localparam int BurstBits = $clog2(BurstWords);
  localparam logic [2:0] MostPending = 4;
  localparam logic [1:0] Okay = 2'b00;

  if (BurstWords < 2 || BurstWords > 256 || BurstWords != 1 << BurstBits) begin : gen_bad_burst_words
    $fatal(1, "BurstWords must be a power of two from 2 to 256");
  end

  // The job. Word addresses have a bit to spare, since a job may wrap around the end of memory.
  logic writing_q;
  logic more_q;  // a burst is still to be issued
  logic [30:0] next_q;  // its first word
  logic [30:0] end_q;  // the job's last word
  logic failed_q;  // a write has failed
  logic fails_q;  // in the cycle before

  // The bursts.
  logic [2:0] pending_q;  // issued, and not yet answered in full
  logic [29:0] word_q;  // the first of the newest
  logic [7:0] length_q;  // its words, less one
  logic sending_q;  // it is a write, and still lacks words
  logic [7:0] unsent_q;  // so many, less one

  // The words.
  logic words_busy;
  logic words_error;
  logic asks;
  logic [3:0] select;
  word_t data;

  logic is_final;  // the next burst is the job's last
  logic [BurstBits-1:0] length;
  logic issues;
  logic sends;  // a word goes into the write channel
  logic carries;  // and is one of the job's
  logic answered;  // a burst ends
  logic write_fails;
  logic read_fails;

  assign is_final = next_q[30:BurstBits] == end_q[30:BurstBits];
  assign length = (is_final ? end_q[BurstBits-1:0] : '1) - next_q[BurstBits-1:0];
  assign issues = more_q && words_busy && pending_q != MostPending && !m_axi_arvalid && !m_axi_awvalid &&
      (!writing_q || (asks && !sending_q));
  assign sends = sending_q && (!m_axi_wvalid || m_axi_wready) && (carries || !words_busy);
  assign carries = asks && !failed_q;
  assign answered = m_axi_bvalid || (m_axi_rvalid && m_axi_rready && m_axi_rlast);
  assign write_fails = m_axi_bvalid && m_axi_bresp != Okay;
  assign read_fails = m_axi_rvalid && m_axi_rresp != Okay;

  assign m_axi_awaddr = {word_q, 2'b00};
  assign m_axi_araddr = {word_q, 2'b00};
  assign m_axi_awlen = length_q;
  assign m_axi_arlen = length_q;
  assign m_axi_bready = 1'b1;
  assign m_axi_rready = asks || !words_busy;

  assign working_o = pending_q != 0;
  assign error_o = words_error || fails_q;
  assign busy_o = words_busy || working_o || error_o;

  logic unused_cycle;
  logic unused_write;
  logic [29:0] unused_address;
  logic [2:0] unused_burst;

  litepqc_bus_master #(
      .LetsGo(1'b0)
  ) u_words (
      .long_bursts_i   (1'b1),
      .busy_o          (words_busy),
      .error_o         (words_error),
      .read_keeps_up_i (1'b0),
      .write_keeps_up_i(1'b0),
      .wbm_cyc_o       (unused_cycle),
      .wbm_stb_o       (asks),
      .wbm_we_o        (unused_write),
      .wbm_adr_o       (unused_address),
      .wbm_sel_o       (select),
      .wbm_cti_o       (unused_burst),
      .wbm_dat_o       (data),
      .wbm_dat_i       (m_axi_rdata),
      .wbm_ack_i       (sends || (m_axi_rvalid && !read_fails)),
      .wbm_err_i       (failed_q || read_fails),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (issues) begin
      word_q <= next_q[29:0];
      length_q <= 8'(length);
      next_q <= {next_q[30:BurstBits] + 1'b1, BurstBits'(0)};
      more_q <= !is_final;
    end
    if (write_fails || read_fails || !words_busy) more_q <= 1'b0;
    // What comes back from a job that was cleared is no longer anyone's error.
    fails_q <= write_fails && writing_q;
    if (write_fails) failed_q <= 1'b1;
    if (start_i) begin
      writing_q <= job_i.mode == BusWrite;
      more_q <= job_i.length != 0;
      next_q <= 31'(job_i.address[31:2]);
      end_q <= 31'((33'(job_i.address) + 33'(job_i.length) - 33'd1) >> 2);
      failed_q <= 1'b0;
    end
    if (rst_i || clear_i) {writing_q, more_q, fails_q} <= '0;
  end

  always_ff @(posedge clk_i) begin
    pending_q <= pending_q + 3'(issues) - 3'(answered);
    m_axi_arvalid <= issues ? !writing_q : m_axi_arvalid && !m_axi_arready;
    m_axi_awvalid <= issues ? writing_q : m_axi_awvalid && !m_axi_awready;
    if (issues) {sending_q, unsent_q} <= {writing_q, 8'(length)};

    // WDATA is 0 except in the bytes that are being written.
    if (m_axi_wready) {m_axi_wvalid, m_axi_wstrb, m_axi_wdata} <= '0;
    if (sends) begin
      for (int i = 0; i < 4; i++) m_axi_wdata[8*i+:8] <= carries && select[i] ? data[8*i+:8] : '0;
      m_axi_wstrb <= carries ? select : '0;
      m_axi_wlast <= unsent_q == 0;
      m_axi_wvalid <= 1'b1;
      sending_q <= unsent_q != 0;
      unsent_q <= unsent_q - 1;
    end
    if (rst_i) begin
      {pending_q, sending_q, m_axi_arvalid, m_axi_awvalid} <= '0;
      {m_axi_wvalid, m_axi_wstrb, m_axi_wdata} <= '0;
    end
  end
endmodule

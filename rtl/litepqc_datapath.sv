// The units, and the streams between them.
//
//   bus, scratch --+--> inlet --+--> sponge --+--> decoder --> NTT core --> encoder --+
//                  |            +-------------|------^                                |
//                  |            +-------------+--> outlet --> bus, scratch            |
//                  +----------------------------------^-------------------------------+
//
// The two ends of a stream get their jobs in the same cycle, and a unit listens to one source at a
// time. So each stream belongs to one instruction from its first beat to its last.
module litepqc_datapath
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int   Lanes        = 8,
    parameter int   Width        = 32,
    parameter int   Coefficients = 16384,
    parameter int   Twiddles     = 4096,
    parameter int   Slices       = 64,
    parameter int   Shares       = 1,
    parameter logic Serial       = 1'b0   // a narrow codec, and short queues
) (
    input  logic              clk_i,
    input  logic              rst_i,
    input  logic              wipe_i,      // only while no unit is busy
    output logic              wiping_o,    // from the cycle after wipe_i or rst_i
    input  secret_t           secret_i,
    input  units_t            start_i,
    input  jobs_t             jobs_i,
    output units_t            busy_o,
    output logic       [ 3:0] error_o,
    output logic       [ 3:0] flags_o,     // each rises for a cycle
    output logic              unfilled_o,
    output logic       [ 3:0] working_o,   // in the order of the busy counters

    // The bus master belongs to the top module. litepqc_core.sv explains these.
    output logic              bus_clear_o,
    output logic              bus_start_o,
    output bus_job_t          bus_job_o,
    input  logic              bus_busy_i,
    input  logic              bus_working_i,
    input  logic       [ 3:0] bus_flags_i,
    input  logic              bus_error_i,
    input  logic              read_valid_i,
    output logic              read_ready_o,
    input  word_beat_t        read_beat_i,
    output logic              read_keeps_up_o,
    output logic              write_valid_o,
    input  logic              write_ready_i,
    output word_t             write_data_o,
    output logic              write_last_o,
    output logic              write_keeps_up_o
);
  localparam int QueueDepth = Serial ? 4 : 8;

  logic clear;
  assign clear = rst_i || wipe_i;

  // Each stream is named for its source.
  logic scratch_valid;
  word_beat_t scratch_beat;
  logic inlet_valid;
  wide_beat_t inlet_beat;
  logic sponge_valid;
  wide_beat_t sponge_beat;
  logic encoder_valid;
  word_beat_t encoder_beat;
  logic outlet_valid;
  word_beat_t outlet_beat;

  // Where the streams of the present jobs come from and go to.
  port_e inlet_source;
  port_e inlet_sink;
  port_e outlet_source;
  port_e outlet_sink;
  logic sponge_to_decoder;  // or else to the outlet
  logic decoder_from_sponge;  // or else from the inlet

  // Each unit's answer to the stream that it listens to.
  logic inlet_ready;
  logic sponge_ready;
  logic decoder_ready;
  logic outlet_takes_wide;  // from the sponge or the inlet
  logic outlet_takes_encoder;
  logic decoder_cancels;  // it needs no more from the sponge
  logic outlet_cancels;

  // The byte of a word at which the sponge absorbs next, so that the inlet can align its beats.
  logic position_valid;
  logic [2:0] position;

  logic decoder_short;  // its stream ended too soon
  logic outlet_short;
  logic decoding;
  logic storing;  // a row of the decoder is still on its way to the shares
  logic scratch_wiping;
  logic lanes_wiping;
  logic sponge_working;  // in this cycle, rather than waiting for another unit
  logic decoder_working;
  logic encoder_working;
  logic [3:0] outlet_flags;
  logic [3:0] decoder_flags;
  logic [3:0] lanes_flags;

  logic unused_start;
  assign unused_start = start_i.masked_sponge;
  // Nothing may start on a half-written polynomial before the error has arrived.
  assign busy_o.decoder = decoding || storing || decoder_short;
  assign wiping_o = scratch_wiping || lanes_wiping;
  assign error_o = bus_error_i ? ErrBus : decoder_short || outlet_short ? ErrShort : '0;
  assign flags_o = bus_flags_i | outlet_flags | decoder_flags | lanes_flags;
  assign working_o = {
    bus_working_i,
    busy_o.lanes && !lanes_wiping,
    decoder_working || encoder_working,
    sponge_working && !(Slices < 64 && lanes_wiping)  // a folded state takes a while to clear
  };

  assign bus_clear_o = clear;
  assign bus_start_o = start_i.bus;
  assign bus_job_o = jobs_i.bus;
  assign busy_o.bus = bus_busy_i;
  assign read_ready_o = inlet_ready;
  assign write_valid_o = outlet_valid;
  assign write_data_o = outlet_beat.data;
  assign write_last_o = outlet_beat.last;

  litepqc_scratch u_scratch (
      .clk_i,
      .rst_i,
      .wipe_i,
      .wiping_o     (scratch_wiping),
      .read_start_i (start_i.inlet && jobs_i.inlet.source == ScratchMemory),
      .read_job_i   (jobs_i.scratch_read),
      .read_valid_o (scratch_valid),
      .read_ready_i (inlet_ready),
      .read_beat_o  (scratch_beat),
      .write_start_i(start_i.outlet),
      .write_word_i ((ScratchBits - 2)'(jobs_i.scratch_write >> 2)),
      .write_i      (outlet_valid && outlet_sink == ScratchMemory),
      .write_data_i (outlet_beat.data),
      .write_bytes_i(byte_mask(outlet_beat.first, outlet_beat.stop))
  );

  litepqc_inlet #(
      .Depth(QueueDepth)
  ) u_inlet (
      .clk_i,
      .clear_i         (clear),
      .start_i         (start_i.inlet),
      .job_i           (jobs_i.inlet),
      .busy_o          (busy_o.inlet),
      .source_o        (inlet_source),
      .sink_o          (inlet_sink),
      .position_valid_i(position_valid),
      .position_i      (position),
      .valid_i         (inlet_source == Codec ? encoder_valid : read_valid_i || scratch_valid),
      .ready_o         (inlet_ready),
      .beat_i          (inlet_source == Codec ? encoder_beat : inlet_source == Bus ? read_beat_i : scratch_beat),
      .keeps_up_o      (read_keeps_up_o),
      .valid_o         (inlet_valid),
      .ready_i         (inlet_sink == Sponge ? sponge_ready : inlet_sink == Codec ? decoder_ready : outlet_takes_wide),
      .beat_o          (inlet_beat)
  );

  litepqc_sponge #(
      .Slices(Slices)
  ) u_sponge (
      .clk_i,
      .clear_i         (clear),
      .working_o       (sponge_working),
      .absorb_start_i  (start_i.absorber),
      .absorb_job_i    (jobs_i.absorber),
      .absorber_busy_o (busy_o.absorber),
      .position_valid_o(position_valid),
      .position_o      (position),
      .valid_i         (inlet_valid),
      .ready_o         (sponge_ready),
      .data_i          (inlet_beat.data),
      .stop_i          (inlet_beat.stop),
      .last_i          (inlet_beat.last),
      .squeeze_start_i (start_i.squeezer),
      .squeeze_job_i   (jobs_i.squeezer),
      .squeezer_busy_o (busy_o.squeezer),
      .to_decoder_o    (sponge_to_decoder),
      .valid_o         (sponge_valid),
      .ready_i         (sponge_to_decoder ? decoder_ready : outlet_takes_wide),
      .beat_o          (sponge_beat),
      .cancel_i        (decoder_cancels || outlet_cancels)
  );

  litepqc_outlet #(
      .Depth(QueueDepth)
  ) u_outlet (
      .clk_i,
      .clear_i        (clear),
      .start_i        (start_i.outlet),
      .job_i          (jobs_i.outlet),
      .busy_o         (busy_o.outlet),
      .source_o       (outlet_source),
      .sink_o         (outlet_sink),
      .flags_o        (outlet_flags),
      .short_o        (outlet_short),
      .bus_failed_i   (bus_error_i),
      .wide_valid_i   (outlet_source == Sponge ? sponge_valid : inlet_valid),
      .wide_ready_o   (outlet_takes_wide),
      .wide_beat_i    (outlet_source == Sponge ? sponge_beat : inlet_beat),
      .sponge_cancel_o(outlet_cancels),
      .encoder_valid_i(encoder_valid),
      .encoder_ready_o(outlet_takes_encoder),
      .encoder_beat_i (encoder_beat),
      .valid_o        (outlet_valid),
      .ready_i        (outlet_sink == ScratchMemory || write_ready_i),
      .beat_o         (outlet_beat),
      .keeps_up_o     (write_keeps_up_o)
  );

  // The decoder's rows on their way into the polynomial memory.
  logic store;
  logic store_table;  // into the table instead
  index_t store_row;
  logic [2*Lanes-1:0][Width-1:0] store_data;

  // The encoder's rows on their way out of it.
  logic fetch;
  index_t fetch_row;
  logic fetch_grant;
  logic fetch_valid;  // some cycles after the grant
  logic [2*Lanes-1:0][Width-1:0] fetch_data;

  litepqc_decoder #(
      .Lanes (Lanes),
      .Width (Width),
      .Serial(Serial)
  ) u_decoder (
      .clk_i,
      .clear_i      (clear),
      .start_i      (start_i.decoder),
      .job_i        (jobs_i.decoder),
      .busy_o       (decoding),
      .working_o    (decoder_working),
      .flags_o      (decoder_flags),
      .unfilled_o,
      .short_o      (decoder_short),
      .from_sponge_o(decoder_from_sponge),
      .valid_i      (decoder_from_sponge ? sponge_valid : inlet_valid),
      .ready_o      (decoder_ready),
      .beat_i       (decoder_from_sponge ? sponge_beat : inlet_beat),
      .cancel_o     (decoder_cancels),
      .store_o      (store),
      .store_table_o(store_table),
      .store_row_o  (store_row),
      .store_data_o (store_data)
  );

  litepqc_encoder #(
      .Lanes (Lanes),
      .Width (Width),
      .Serial(Serial)
  ) u_encoder (
      .clk_i,
      .clear_i      (clear),
      .start_i      (start_i.encoder),
      .job_i        (jobs_i.encoder),
      .busy_o       (busy_o.encoder),
      .working_o    (encoder_working),
      .fetch_o      (fetch),
      .fetch_row_o  (fetch_row),
      .fetch_grant_i(fetch_grant),
      .fetch_valid_i(fetch_valid),
      .fetch_data_i (fetch_data),
      .valid_o      (encoder_valid),
      .ready_i      (outlet_takes_encoder || (inlet_source == Codec && inlet_ready)),
      .beat_o       (encoder_beat)
  );

  if (Shares == 1) begin : gen_plain
    logic unused_jobs;
    assign unused_jobs = |{start_i.gadgets, jobs_i.gadgets, jobs_i.shares, secret_i};
    assign {busy_o.gadgets, busy_o.masked_sponge, storing} = '0;

    litepqc_ntt_core #(
        .Lanes       (Lanes),
        .Width       (Width),
        .Coefficients(Coefficients),
        .Twiddles    (Twiddles)
    ) u_ntt_core (
        .clk_i,
        .rst_i,
        .start_i      (start_i.lanes),
        .job_i        (jobs_i.lanes),
        .wipe_i,
        .busy_o       (busy_o.lanes),
        .wiping_o     (lanes_wiping),
        .flags_o      (lanes_flags),
        .store_i      (store),
        .store_table_i(store_table),
        .store_kept_i (1'b0),
        .store_row_i  (store_row),
        .store_data_i (store_data),
        .fetch_i      (fetch),
        .fetch_row_i  (fetch_row),
        .fetch_grant_o(fetch_grant),
        .fetch_valid_o(fetch_valid),
        .fetch_data_o (fetch_data)
    );
  end else begin : gen_masked
    litepqc_shared_core #(
        .Lanes       (Lanes),
        .Coefficients(Coefficients),
        .Twiddles    (Twiddles)
    ) u_shared_core (
        .clk_i,
        .rst_i,
        .wipe_i,
        .secret_i,
        .wiping_o       (lanes_wiping),
        .flags_o        (lanes_flags),
        .lanes_start_i  (start_i.lanes),
        .lanes_job_i    (jobs_i.lanes),
        .lanes_busy_o   (busy_o.lanes),
        .gadgets_start_i(start_i.gadgets),
        .gadgets_job_i  (jobs_i.gadgets),
        .gadgets_busy_o (busy_o.gadgets),
        .permuting_o    (busy_o.masked_sponge),
        .shares_job_i   (jobs_i.shares),
        .decoder_start_i(start_i.decoder),
        .encoder_start_i(start_i.encoder),
        .store_i        (store),
        .store_table_i  (store_table),
        .store_row_i    (store_row),
        .store_data_i   (store_data),
        .storing_o      (storing),
        .fetch_i        (fetch),
        .fetch_row_i    (fetch_row),
        .fetch_grant_o  (fetch_grant),
        .fetch_valid_o  (fetch_valid),
        .fetch_data_o   (fetch_data)
    );
  end
endmodule

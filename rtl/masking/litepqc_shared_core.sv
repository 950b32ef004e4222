// Two NTT cores, one for each share, and the gadget unit between them. To the codec it looks like
// one NTT core.
//
// Both cores get every job, and run in step. A public polynomial stands in both, and a secret one has
// a share in each. Rows come in and go out through registers that admit only the chosen share.
module litepqc_shared_core
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int Lanes        = 2,
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096
) (
    input  logic                      clk_i,
    input  logic                      rst_i,
    input  logic                      wipe_i,
    output logic                      wiping_o,
    output logic        [        3:0] flags_o,
    input  secret_t                   secret_i,

    input  logic                      lanes_start_i,
    input  lanes_job_t                lanes_job_i,
    output logic                      lanes_busy_o,
    input  logic                      gadgets_start_i,
    input  gadget_job_t               gadgets_job_i,
    output logic                      gadgets_busy_o,
    output logic                      permuting_o,
    // This goes with a job of the lanes, the decoder or the encoder.
    input  shares_job_t               shares_job_i,
    input  logic                      decoder_start_i,
    input  logic                      encoder_start_i,

    input  logic                      store_i,    // never in two cycles in a row
    input  logic                      store_table_i,
    input  index_t                    store_row_i,
    input  word_t       [2*Lanes-1:0] store_data_i,
    output logic                      storing_o,  // the decoder's last row has not arrived
    input  logic                      fetch_i,
    input  index_t                    fetch_row_i,
    output logic                      fetch_grant_o,
    output logic                      fetch_valid_o,
    output word_t       [2*Lanes-1:0] fetch_data_o
);
  typedef word_t [2*Lanes-1:0] row_t;

  logic clear;
  assign clear = rst_i || wipe_i;

  // The decoder's rows. One waits a cycle if the gadget unit stores, which it does every fourth.
  share_e decoded_q;
  logic [1:0] waiting_q;  // the shares that are still to get the row
  logic to_table_q;
  index_t row_q;
  row_t [1:0] decoded;

  logic [1:0] targets;
  logic [1:0] gadgets_store;
  logic [1:0] store;
  assign targets = {decoded_q inside {BothShares, SecondShare}, decoded_q inside {BothShares, FirstShare}};
  assign storing_o = waiting_q != 0;
  assign store = gadgets_store != 0 ? gadgets_store : waiting_q;

  litepqc_split #(
      .Bits($bits(row_t))
  ) u_decoded (
      .clk_i,
      .enable_i(store_i || clear),
      .give_i  (clear ? '0 : targets),
      .value_i (store_data_i),
      .shares_o(decoded)
  );

  always_ff @(posedge clk_i) begin
    if (decoder_start_i) decoded_q <= shares_job_i.share;
    if (gadgets_store == 0) waiting_q <= '0;
    if (store_i) {waiting_q, to_table_q, row_q} <= {targets, store_table_i, store_row_i};
    if (clear) {decoded_q, waiting_q} <= '0;
  end

  // The encoder's fetches go before the gadget unit's.
  logic encodes_second_q;
  logic [2:0] for_encoder_q;  // follows each fetch through the core
  logic [1:0] grant;
  logic [1:0] valid;
  row_t [1:0] fetched;

  logic encodes;
  assign fetch_grant_o = fetch_i && &grant;
  assign encodes = &valid && for_encoder_q[2];

  always_ff @(posedge clk_i) begin
    if (encoder_start_i) encodes_second_q <= shares_job_i.share == SecondShare;
    if (store == 0) for_encoder_q <= {for_encoder_q[1:0], fetch_i};
    fetch_valid_o <= encodes && !rst_i;
  end

  litepqc_join #(
      .Bits($bits(row_t))
  ) u_encoded (
      .clk_i,
      .take_i  ({encodes && encodes_second_q, encodes && !encodes_second_q}),
      .shares_i(fetched),
      .value_o (fetch_data_o)
  );

  logic gadgets_fetch;
  index_t gadgets_fetch_row;
  index_t gadgets_store_row;
  row_t [1:0] gadgets_data;

  litepqc_gadgets #(
      .Lanes(Lanes)
  ) u_gadgets (
      .clk_i,
      .clear_i      (clear),
      .wiping_i     (wiping_o),
      .start_i      (gadgets_start_i),
      .job_i        (gadgets_job_i),
      .busy_o       (gadgets_busy_o),
      .permuting_o,
      .secret_i,
      .seed_i       (store_i && decoded_q == ToGenerator),
      .seed_words_i (store_data_i),
      .fetch_o      (gadgets_fetch),
      .fetch_row_o  (gadgets_fetch_row),
      .fetch_grant_i(&grant && !fetch_i),
      .fetch_valid_i(&valid && !for_encoder_q[2]),
      .fetch_data_i (fetched),
      .store_o      (gadgets_store),
      .store_row_o  (gadgets_store_row),
      .store_data_o (gadgets_data)
  );

  // Share 1 takes no part in a constant term.
  lanes_job_t [1:0] jobs;
  always_comb begin
    jobs = {2{lanes_job_i}};
    if (shares_job_i.once) {jobs[1].offset, jobs[1].bias} = '0;
    if (shares_job_i.once && lanes_job_i.walk.add) jobs[1].factor = '0;
  end

  logic [1:0] busy;
  logic [1:0] wiping;
  logic [1:0][3:0] flags;
  logic [3:0] unused_flags;
  assign lanes_busy_o = |busy;
  assign wiping_o = |wiping;
  assign {unused_flags, flags_o} = flags;

  for (genvar share = 0; share < 2; share++) begin : gen_share
    litepqc_ntt_core #(
        .Lanes       (Lanes),
        .Width       (32),
        .Coefficients(Coefficients),
        .Twiddles    (Twiddles)
    ) u_ntt_core (
        .clk_i,
        .rst_i,
        .start_i      (lanes_start_i),
        .job_i        (jobs[share]),
        .wipe_i,
        .busy_o       (busy[share]),
        .wiping_o     (wiping[share]),
        .flags_o      (flags[share]),
        .store_i      (store != 0),
        .store_table_i(gadgets_store == 0 && to_table_q),
        .store_kept_i (!store[share]),
        .store_row_i  (gadgets_store != 0 ? gadgets_store_row : row_q),
        .store_data_i (gadgets_store != 0 ? gadgets_data[share] : decoded[share]),
        .fetch_i      (fetch_i || gadgets_fetch),
        .fetch_row_i  (fetch_i ? fetch_row_i : gadgets_fetch_row),
        .fetch_grant_o(grant[share]),
        .fetch_valid_o(valid[share]),
        .fetch_data_o (fetched[share])
    );
  end
endmodule

// The gadget unit: all that is done on Boolean shares, a coefficient each cycle.
//
//   stage 0       A comes from memory, the masked sponge, the verdict, the masks or the device secret;
//                 B comes from memory
//   stage 1       both are shifted and cut; the masked sponge takes A here
//   stages 2-33   the masked adder
//   stages 34-35  the result stays shared, or is joined
//   stage 36      results gather in a row, and are stored
//
// Its time depends only on the job, and on when memory serves it. The one exception is which rows
// MASKED_SIFT stores. docs/design/masked-engine.md has the rules that keep the shares apart.
module litepqc_gadgets
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int Lanes = 2
) (
    input  logic                           clk_i,
    input  logic                           clear_i,
    input  logic                           wiping_i,
    input  logic                           start_i,
    input  gadget_job_t                    job_i,
    output logic                           busy_o,
    output logic                           permuting_o,  // the masked sponge, also after its job
    input  secret_t                        secret_i,

    input  logic                           seed_i,       // only while neither is high
    input  word_t            [2*Lanes-1:0] seed_words_i,

    output logic                           fetch_o,
    output index_t                         fetch_row_o,
    input  logic                           fetch_grant_i,
    input  logic                           fetch_valid_i,
    input  word_t       [1:0][2*Lanes-1:0] fetch_data_i,

    output logic        [1:0]              store_o,      // to the memory of each share, at once
    output index_t                         store_row_o,
    output word_t       [1:0][2*Lanes-1:0] store_data_o
);
  localparam int ColumnBits = $clog2(2 * Lanes);
  localparam int Added = 33;  // the stage at which the adder's result stands
  localparam int UniformBits = 54;  // so a mask below 2^23 is within 2^-31 of uniform

  // Every mask has one user.
  typedef struct packed {
    logic [UniformBits-1:0] uniform;
    logic [3:0]             verdict;
    word_t [1:0]            adder;
    logic [1:0][199:0]      chi;
  } masks_t;

  gadget_work_t job_q;
  logic [15:0] left_q;  // coefficients that have not reached stage 0
  logic [3:0] age_q;  // bit i: the job has run for more than i cycles
  logic [Added+2:0] valid_q;  // for each stage
  masks_t masks;

  logic absorbs;
  logic computes;
  logic draws;
  logic flows;
  logic enters;
  logic fetched;
  logic squeezed;
  logic absorbing;
  logic sponge_ready;

  assign absorbs = job_q.kind == GadgetAbsorb;
  assign computes = busy_o && !absorbs;
  assign draws = job_q.kind inside {GadgetRandom, GadgetSecret};
  assign flows = busy_o && (!absorbs || sponge_ready);
  // The verdict and the first mask below a bound need a few cycles.
  assign enters = flows && left_q != 0 &&
      (job_q.kind == GadgetVerdict || draws ? age_q[3] : fetched || squeezed);

  always_ff @(posedge clk_i) begin
    if (busy_o) age_q <= {age_q[2:0], 1'b1};
    if (flows) valid_q <= {valid_q[Added+1:2], valid_q[1] && !absorbs, valid_q[0], enters};
    if (enters) left_q <= left_q - 1;
    if (left_q == 0 && valid_q == 0 && !absorbing) busy_o <= 1'b0;
    if (start_i) {busy_o, job_q, left_q, age_q} <= {1'b1, job_i.work, job_i.count, 9'd0};
    if (clear_i) {busy_o, job_q, left_q, age_q, valid_q} <= '0;
  end

  litepqc_masks #(
      .Bits    ($bits(masks_t)),
      .SeedBits(64 * Lanes)
  ) u_masks (
      .clk_i,
      .clear_i,
      .seed_i,
      .seed_bits_i(seed_words_i),
      .step_i     (busy_o || permuting_o),
      .masks_o    (masks)
  );

  // The sources.
  word_t [1:0] fetched_a;
  word_t [1:0] fetched_b;
  word_t [1:0] window;
  word_t [1:0] uniform;
  word_t uniform_q;
  logic [1:0] verdict;
  logic [4:0] window_shift;

  litepqc_operands #(
      .Lanes(Lanes)
  ) u_operands (
      .wiping_i(wiping_i || clear_i),
      .job_i   (job_i.reads),
      .valid_o (fetched),
      .ready_i (flows),
      .a_o     (fetched_a),
      .b_o     (fetched_b),
      .*
  );

  always_ff @(posedge clk_i) begin
    uniform_q <= '0;
    if (busy_o && draws) begin
      uniform_q <= job_q.range == 0 ? 32'(masks.uniform) :
          32'((UniformBits + 32)'(masks.uniform) * (UniformBits + 32)'(job_q.range) >> UniformBits);
    end
  end

  litepqc_split #(
      .Bits(32)
  ) u_uniform (
      .clk_i,
      .enable_i(1'b1),
      .give_i  ({1'b1, job_q.both}),
      .value_i (uniform_q),
      .shares_o(uniform)
  );

  // Stages 0 and 1.
  word_t [1:0] whole_a_q;
  word_t [1:0] whole_b_q;
  word_t [1:0] a_q;
  word_t [1:0] b_q;
  logic [4:0] shift_a_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {whole_a_q, whole_b_q, a_q, b_q, shift_a_q} <= '0;
    end else if (flows) begin
      shift_a_q <= job_q.kind == GadgetSqueeze ? window_shift : job_q.shift_a;
      for (int share = 0; share < 2; share++) begin
        automatic word_t a = $signed(whole_a_q[share]) >>> shift_a_q;
        automatic word_t b = $signed(whole_b_q[share]) >>> job_q.shift_b;
        case (job_q.kind)
          GadgetSqueeze: whole_a_q[share] <= window[share];
          GadgetVerdict: whole_a_q[share] <= {32{verdict[share]}};
          GadgetRandom:  whole_a_q[share] <= uniform[share];
          GadgetSecret:  whole_a_q[share] <= uniform[share] ^ (share == 0 ? 32'(secret_i[5'(-left_q)]) : '0);
          default:       whole_a_q[share] <= fetched_a[share];
        endcase
        whole_b_q[share] <= job_q.b_shares[share] ? fetched_b[share] : '0;
        a_q[share] <= share == 1 && job_q.half_a ? '0 : a & job_q.mask_a;
        b_q[share] <= (share == 0 && job_q.invert ? ~b : b) & job_q.mask_b;
      end
    end
  end

  litepqc_masked_sponge u_sponge (
      .clk_i,
      .clear_i,
      .permuting_o,
      .masks_i    (masks.chi),
      .bits_i     (job_q.bits),
      .absorb_i   (start_i && job_i.work.kind == GadgetAbsorb),
      .job_i      (job_q.hash),
      .tail_i     (job_q.range),
      .absorbing_o(absorbing),
      .valid_i    (valid_q[1]),
      .ready_o    (sponge_ready),
      .field_i    ({a_q[1][7:0], a_q[0][7:0]}),
      .drained_i  (left_q == 0 && valid_q[1:0] == 0),
      .wants_i    (job_q.kind == GadgetSqueeze && left_q != 0),
      .last_i     (left_q == 1),
      .gives_o    (squeezed),
      .window_o   (window),
      .shift_o    (window_shift)
  );

  word_t [1:0] result;
  logic [1:0] carry;

  litepqc_masked_adder u_adder (
      .clk_i,
      .clear_i,
      .enable_i  (computes),
      .carries_i (job_q.kind inside {GadgetAdd, GadgetTest, GadgetSift}),
      .carry_in_i(job_q.carry_in),
      .and_i     (job_q.kind == GadgetAnd),
      .masks_i   (masks.adder),
      .a_i       (a_q),
      .b_i       (b_q),
      .result_o  (result),
      .carry_o   (carry)
  );

  litepqc_verdict u_verdict (
      .clk_i,
      .clear_i,
      .enable_i(computes),
      .masks_i (masks.verdict),
      .lower_i (job_q.kind == GadgetVerdict && left_q == 0),
      .test_i  (job_q.kind == GadgetTest && valid_q[Added]),
      .fails_i (carry),
      .raised_o(verdict)
  );

  // Stages 34 and 35.
  word_t joined;
  word_t [1:0] opened;
  word_t [1:0][1:0] shared_q;
  logic skipped;
  logic skipped_q;

  litepqc_join #(
      .Bits(32)
  ) u_join (
      .clk_i,
      .take_i  ({2{valid_q[Added] && job_q.joined_to != 0}}),
      .shares_i(result),
      .value_o (joined)
  );

  litepqc_split #(
      .Bits(32)
  ) u_opened (
      .clk_i,
      .enable_i(1'b1),
      .give_i  (job_q.joined_to),
      .value_i (joined),
      .shares_o(opened)
  );

  litepqc_join u_skipped (
      .clk_i,
      .take_i  ({2{valid_q[Added] && job_q.kind == GadgetSift}}),
      .shares_i(carry),
      .value_o (skipped)
  );

  logic [ColumnBits-1:0] column_q;

  always_ff @(posedge clk_i) begin
    skipped_q <= skipped;
    store_o   <= '0;
    if (computes) begin
      for (int share = 0; share < 2; share++) begin
        shared_q[share] <= {shared_q[share][0], job_q.joined_to != 0 ? 32'd0 : result[share]};
      end
    end
    if (valid_q[Added+2] && job_q.kind != GadgetTest && !skipped_q) begin
      for (int share = 0; share < 2; share++) begin
        store_data_o[share] <= {shared_q[share][1] | opened[share], store_data_o[share][2*Lanes-1:1]};
      end
      column_q <= column_q + 1;
      if (&column_q) store_o <= job_q.joined_to != 0 ? job_q.joined_to : 2'b11;
    end
    if (store_o != 0) store_row_o <= store_row_o + 1;
    if (start_i) {store_row_o, column_q} <= {index_t'(job_i.d) << (GranuleBits - ColumnBits), ColumnBits'(0)};
    if (clear_i) {shared_q, store_data_o, store_o} <= '0;
  end
endmodule

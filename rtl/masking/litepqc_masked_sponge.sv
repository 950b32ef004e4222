// A sponge on two Boolean shares. Each has a state of its own, and they meet only in chi's gates.
//
// It works on 8 slices at a time. A permutation takes 225 cycles, and goes on after the job that
// filled its block. A byte goes in or out each cycle, and fields are joined or cut share by share.
module litepqc_masked_sponge
  import litepqc_pkg::*;
  import litepqc_keccak_pkg::*;
(
    input  logic                         clk_i,
    input  logic                         clear_i,
    output logic                         permuting_o,  // which uses masks
    input  logic         [1:0][199:0]    masks_i,
    input  logic         [4:0]           bits_i,       // in a field

    input  logic                         absorb_i,     // starts a job, which stays steady
    input  masked_hash_t                 job_i,
    input  word_t                        tail_i,
    output logic                         absorbing_o,
    input  logic                         valid_i,
    output logic                         ready_o,
    input  logic         [1:0][7:0]      field_i,      // zero above its bits
    input  logic                         drained_i,    // no more fields will come

    input  logic                         wants_i,      // a field is wanted,
    input  logic                         last_i,       // and none after it
    output logic                         gives_o,
    output word_t        [1:0]           window_o,
    output logic         [4:0]           shift_o       // where the field starts in the window
);
  typedef enum logic [2:0] {
    Idle,
    Open,
    Fields,
    Tail,
    Suffix,
    Mark  // the padding's last bit
  } state_e;

  state_e state_q;
  logic [4:0] last_q;  // the last word of the rate
  logic [7:0] position_q;
  logic full_q;  // the block is used up
  logic [2:0] count_q;  // the bits that wait for a byte to fill, or the tail's bytes so far
  logic [4:0] have_q;  // the bits at the top of the window

  logic free;
  logic room;
  logic takes;
  logic writes;
  logic pulls;
  logic restarts;
  logic [3:0] filled;
  logic [4:0] kept;
  logic [7:0] public_byte;

  assign permuting_o = !free || full_q;
  assign absorbing_o = state_q != Idle;
  assign room = free && !full_q;
  assign ready_o = state_q == Fields && room;
  assign takes = valid_i && ready_o;
  assign filled = 4'(count_q) + bits_i[3:0];
  assign writes = state_q == Fields ? takes && filled[3] : state_q inside {Tail, Suffix, Mark} && room;
  assign restarts = state_q == Open && job_i.start;
  assign gives_o = wants_i && have_q >= bits_i;
  assign kept = gives_o ? have_q - bits_i : have_q;
  assign pulls = wants_i && room && kept < bits_i && !(gives_o && last_i);
  assign shift_o = -have_q;
  assign public_byte = state_q == Tail ? tail_i[8*count_q[1:0]+:8] : state_q == Suffix ? job_i.suffix :
      {state_q == Mark && job_i.suffix != 0, 7'd0};

  always_ff @(posedge clk_i) begin
    automatic state_e closing = job_i.finish ? Suffix : Idle;
    if (free) full_q <= 1'b0;
    if (writes || pulls) {full_q, position_q} <= position_q == {last_q, 3'd7} ? 9'h100 : 9'(position_q) + 1;
    have_q <= pulls ? kept + 8 : kept;
    unique case (state_q)
      Idle: ;
      Open: {state_q, count_q} <= {Fields, 3'd0};
      Fields: begin
        if (takes) count_q <= filled[2:0];
        if (drained_i) state_q <= job_i.tail_bytes != 0 ? Tail : closing;
      end
      Tail:
      if (room) begin
        count_q <= count_q + 1;
        if (count_q + 1 == job_i.tail_bytes) state_q <= closing;
      end
      Suffix: if (room) {state_q, full_q, position_q} <= {Mark, 1'b0, last_q, 3'd7};
      default: if (room) state_q <= Idle;
    endcase
    if (absorb_i) state_q <= Open;
    if (restarts) {last_q, position_q, full_q} <= {job_i.rate - 5'd1, 9'd0};
    if (clear_i) {state_q, last_q, position_q, full_q, count_q, have_q} <= {Idle, 5'(MostRateLanes - 1), 17'd0};
  end

  slice_step_t step;
  logic [7:0] iota;
  logic [1:0][24:0][7:0] rotated;
  logic [1:0][24:0][7:0] next;  // the next lane of the row, inverted
  logic [1:0][24:0][7:0] after_next;
  logic [1:0][24:0][7:0] mixed;

  litepqc_slice_steps #(
      .Slices (8),
      .Latency(1)
  ) u_steps (
      .clk_i,
      .clear_i  (clear_i || restarts),
      .permute_i(full_q && free),
      .ready_o  (free),
      .lane_i   (position_q[7:3]),
      .group_i  (position_q[2:0]),
      .write_i  (writes),
      .step_o   (step),
      .iota_o   (iota)
  );

  // After a wipe there are no masks, while the state is still being cleared.
  litepqc_masked_and #(
      .Bits(200)
  ) u_chi (
      .clk_i,
      .clear_i (clear_i || step.zero),
      .enable_i(!free),
      .masks_i,
      .a_i     (next),
      .b_i     (after_next),
      .d_i     (rotated),
      .c_o     (mixed)
  );

  for (genvar share = 0; share < 2; share++) begin : gen_share
    logic [6:0] held_q;
    logic [14:0] joined;
    logic [7:0] read;

    assign joined = 15'(held_q) | 15'(field_i[share]) << count_q;

    always_ff @(posedge clk_i) begin
      if (takes) held_q <= filled[3] ? joined[14:8] : joined[6:0];
      if (pulls) window_o[share] <= {read, window_o[share][31:8]};
      if (clear_i) {held_q, window_o[share]} <= '0;
    end

    for (genvar i = 0; i < 25; i++) begin : gen_lane
      assign next[share][i] = rotated[share][beside(i, 1)] ^ {8{share == 0}};
      assign after_next[share][i] = rotated[share][beside(i, 2)];
    end

    litepqc_slices #(
        .Slices(8)
    ) u_slices (
        .clk_i,
        .step_i(step),
        .iota_i(share == 0 ? iota : '0),
        .chi_o (rotated[share]),
        .chi_i (mixed[share]),
        .data_o(read),
        .data_i(!free ? '0 : state_q == Fields ? joined[7:0] : share == 0 ? public_byte : '0)
    );
  end
endmodule

// The stream unit: moves bits from one source to one sink, through the gearbox.
//
//   memory   --\             /--> memory, or a comparison with it
//   sponge   ----> gearbox ----> sponge
//   encoder  --/             \--> decoder
//
// Memory and the sponge move a whole word or lane when they are aligned and there is enough, and
// otherwise one byte. A command ends when its bits have arrived; padding and the permutation then
// go on beside the start of the next.
module litepqc_stream
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_keccak_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int Lanes = 4,
    parameter int Width = 32
) (
    input  logic                            clk_i,
    input  logic                            clear_i,  // stops, and zeroes all that held data
    input  logic                            start_i,
    input  job_t                            job_i,
    output logic                            busy_o,
    output logic                            sponge_busy_o,
    output logic                            codec_busy_o,
    output logic                            short_o,
    output logic   [        3:0]            error_o,
    output logic   [        3:0]            flags_o,

    output logic                            store_o,
    output logic                            store_table_o,
    output index_t                          store_row_o,
    output logic   [2*Lanes-1:0][Width-1:0] store_data_o,
    output logic                            fetch_o,
    output index_t                          fetch_row_o,
    input  logic                            fetch_grant_i,
    input  logic                            fetch_valid_i,
    input  logic   [2*Lanes-1:0][Width-1:0] fetch_data_i,

    output logic                            wbm_cyc_o,
    output logic                            wbm_stb_o,
    output logic                            wbm_we_o,
    output logic   [       29:0]            wbm_adr_o,
    output logic   [        3:0]            wbm_sel_o,
    output logic   [        2:0]            wbm_cti_o,
    output word_t                           wbm_dat_o,
    input  word_t                           wbm_dat_i,
    input  logic                            wbm_ack_i,
    input  logic                            wbm_err_i
);
  localparam int RowBits = 11 + GranuleBits - $clog2(2 * Lanes);

  typedef struct packed {
    logic memory;
    logic sponge;
    logic poly;
  } port_t;

  typedef enum logic [2:0] {
    Idle,
    Open,    // the first cycle with the job
    Home,    // STORE sends the sponge home,
    Homing,  // and waits until it is there
    Move,
    Close    // pad, or seek after LOAD
  } state_e;

  state_e state_q;
  job_t job_q;
  port_t source_q, sink_q;
  logic raw_q, brief_q, sponge_clear_q, sponge_ready, opening, moving, moved, bus_error;
  logic [4:0] rate_q;

  assign opening = state_q == Open;
  assign moving = state_q == Move;
  assign busy_o = state_q != Idle;
  assign codec_busy_o = busy_o && (source_q.poly || sink_q.poly);
  assign store_table_o = job_q.command.tabled;

  always_ff @(posedge clk_i) begin
    sponge_clear_q <= 1'b0;
    unique case (state_q)
      Idle: ;
      Open: state_q <= job_q.command.opcode == OpStore ? Home : Move;
      Home: if (sponge_ready) state_q <= Homing;
      Homing: if (sponge_ready) state_q <= Move;
      Move:
      if (moved) begin
        automatic logic pads = job_q.command.opcode == OpAbsorb && job_q.command.finish;
        state_q <= pads || job_q.command.opcode == OpLoad ? Close : Idle;
      end
      default: if (sponge_ready) state_q <= Idle;
    endcase
    if (start_i) begin
      automatic logic [3:0] opcode = job_i.command.opcode;
      automatic logic codec = opcode inside {OpDecode, OpEncode};
      automatic port_t other_end = '{memory: !job_i.command.sponge, sponge: job_i.command.sponge, poly: 0};
      automatic logic inward = opcode inside {OpAbsorb, OpLoad};
      automatic port_t poly = '{poly: 1, default: 0};
      state_q <= Open;
      job_q <= job_i;
      raw_q <= opcode inside {OpLoad, OpStore};
      if (opcode inside {OpLoad, OpStore}) job_q.length <= StateBytes;
      source_q <= codec ? (opcode == OpEncode ? poly : other_end) : port_t'({inward, !inward, 1'b0});
      sink_q <= codec ? (opcode == OpDecode ? poly : other_end) : port_t'({!inward, inward, 1'b0});
      sponge_clear_q <= opcode == OpLoad || (opcode == OpAbsorb && job_i.command.start);
      rate_q <= job_i.command.rate;
      brief_q <= opcode == OpAbsorb && job_i.command.finish && job_i.length >> 7 == 0 &&
          job_i.length[6:0] < 68;
    end
    if (clear_i || bus_error) state_q <= Idle;
    if (clear_i) begin
      sponge_clear_q <= 1'b1;
      rate_q <= 5'd21;
      brief_q <= 1'b0;
    end
  end

  // Sources.
  logic room, bus_idle, got, encoded, encoder_done, full, sponge_aligned;
  logic squeeze, squeeze_whole, has_lane_q, has_byte_q, has_tail_q, push_tail, dry_q;
  logic [2:0] got_bytes;
  word_t got_data, left_q;
  lane_t squeezed, encoded_data;

  assign squeeze = moving && source_q.sponge && has_byte_q && sponge_ready && room;
  assign squeeze_whole = sponge_aligned && has_lane_q;
  assign push_tail = moving && has_tail_q && bus_idle;

  always_ff @(posedge clk_i) begin
    if (squeeze) begin
      left_q <= squeeze_whole ? left_q - 8 : left_q - 1;
      has_lane_q <= squeeze_whole ? left_q >= 16 : left_q >= 9;
      has_byte_q <= left_q != (squeeze_whole ? 8 : 1);
    end
    if (push_tail && room) has_tail_q <= 1'b0;
    // Nothing more will enter the gearbox.
    dry_q <= moving && (source_q.memory ? bus_idle && !has_tail_q :
        source_q.sponge ? !has_byte_q : encoder_done);
    if (opening) begin
      left_q <= job_q.length;
      has_lane_q <= job_q.length >= 8;
      has_byte_q <= job_q.length != 0;
      has_tail_q <= job_q.command.opcode == OpAbsorb && job_q.command.tail_bytes != 0;
    end
  end

  logic push;
  logic [6:0] push_bits;
  lane_t push_data;
  always_comb begin
    if (source_q.sponge) begin
      {push, push_bits, push_data} = {squeeze, squeeze_whole ? 7'd64 : 7'd8, squeezed};
    end else if (source_q.poly) begin
      {push, push_bits, push_data} = {moving && encoded && room, job_q.command.bits, 1'b0, encoded_data};
    end else begin
      push = (got || push_tail) && room;
      push_bits = {1'b0, got ? got_bytes : job_q.command.tail_bytes, 3'b0};
      push_data = 64'(got ? got_data : job_q.tail);
    end
  end

  // Sinks.
  level_t level;
  logic [6:0] whole_bits, part_bits;
  lane_t pop_data;
  logic bus_ready, bus_aligned, aligned, whole, part, offered, pop, absorb, decoding, mismatch, beyond;

  assign whole_bits = sink_q.poly ? {job_q.command.stride, 1'b0} : sink_q.sponge ? 7'd64 : 7'd32;
  assign part_bits = sink_q.poly ? {1'b0, job_q.command.stride} : 7'd8;
  assign aligned = sink_q.poly || (sink_q.sponge ? sponge_aligned : bus_aligned);
  assign whole = aligned && (level >> 7 != 0 || level[6:0] >= whole_bits);
  assign part = level >> 7 != 0 || level[6:0] >= part_bits;
  assign offered = moving && (whole || (part && (dry_q || !aligned)));
  assign pop = offered && (sink_q.poly || (sink_q.sponge ? sponge_ready : bus_ready));

  // The same as `pop` for the sponge, from fewer signals: it enables the whole state.
  logic absorb_whole;
  assign absorb_whole = sponge_aligned && level >> 6 != 0;
  assign absorb = moving && sink_q.sponge && sponge_ready &&
      (absorb_whole || (level >> 3 != 0 && (dry_q || !sponge_aligned)));

  // A full decoder stops the sponge at once; a read from memory runs to its end.
  assign moved = (dry_q && !part && bus_idle && !decoding) ||
      (sink_q.poly && full && source_q.sponge);

  always_ff @(posedge clk_i) begin
    if (moving && moved && sink_q.poly) short_o <= !full;
    if (clear_i) short_o <= 1'b0;
  end
  assign error_o = bus_error ? ErrBus :
      moving && moved && sink_q.poly && !full && !job_q.command.partial ? ErrShort : '0;
  assign flags_o = 4'(mismatch || beyond) << job_q.command.flag;
  assign sponge_busy_o = (!sponge_ready && !sponge_clear_q) || squeeze || absorb;

  litepqc_gearbox u_gearbox (
      .clk_i,
      .clear_i    (clear_i || opening),
      .room_o     (room),
      .push_i     (push),
      .push_bits_i(push_bits),
      .push_data_i(push_data),
      .level_o    (level),
      .pop_i      (pop),
      .pop_bits_i (whole ? whole_bits : part_bits),
      .pop_data_o (pop_data)
  );

  litepqc_sponge u_sponge (
      .clk_i,
      .clear_i    (sponge_clear_q),
      .rate_i     (rate_q),
      .brief_i    (brief_q),
      .raw_i      (raw_q && moving),
      .ready_o    (sponge_ready),
      .step_i     (squeeze || absorb),
      .whole_i    (source_q.sponge ? squeeze_whole : absorb_whole),
      .absorb_i   (sink_q.sponge),
      .data_i     (pop_data),
      .data_o     (squeezed),
      .aligned_o  (sponge_aligned),
      .walk_i     (state_q inside {Home, Close} && sponge_ready),
      .walk_kind_i(state_q == Home ? WalkHome : raw_q ? WalkSeek : WalkPad),
      .walk_byte_i(raw_q ? job_q.command.position : job_q.command.suffix)
  );

  // A read may have two words on their way to the gearbox before the one that it asks for.
  logic keeps_up;
  assign keeps_up = source_q.memory ? level < level_t'(GearboxBits - 128) : level >> 6 != 0;

  litepqc_bus_master u_bus_master (
      .start_i      (opening),
      .address_i    (job_q.address),
      .read_length_i(source_q.memory ? job_q.length : '0),
      .reading_i    (source_q.memory),
      .compare_i    (sink_q.memory && job_q.command.compare),
      .keeps_up_i   (keeps_up),
      .idle_o       (bus_idle),
      .mismatch_o   (mismatch),
      .error_o      (bus_error),
      .room_i       (room),
      .got_o        (got),
      .got_bytes_o  (got_bytes),
      .got_data_o   (got_data),
      .ready_o      (bus_ready),
      .aligned_o    (bus_aligned),
      .put_i        (pop && sink_q.memory),
      .put_whole_i  (whole),
      .put_data_i   (pop_data[31:0]),
      .*
  );

  logic [RowBits-1:0] store_row, fetch_row;
  assign store_row_o = index_t'(store_row);
  assign fetch_row_o = index_t'(fetch_row);

  litepqc_decoder #(
      .Lanes(Lanes),
      .Width(Width)
  ) u_decoder (
      .job_i      (job_q),
      .start_i    (opening && sink_q.poly),
      .active_i   (moving && sink_q.poly),
      .fields_i   (offered ? (whole ? 2'd2 : 2'd1) : 2'd0),
      .data_i     (pop_data),
      .busy_o     (decoding),
      .full_o     (full),
      .flag_o     (beyond),
      .store_row_o(store_row),
      .*
  );

  litepqc_encoder #(
      .Lanes(Lanes),
      .Width(Width)
  ) u_encoder (
      .job_i      (job_q),
      .start_i    (opening && source_q.poly),
      .active_i   (moving && source_q.poly),
      .done_o     (encoder_done),
      .fetch_row_o(fetch_row),
      .room_i     (room),
      .valid_o    (encoded),
      .data_o     (encoded_data),
      .*
  );
endmodule

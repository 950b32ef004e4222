// Bytes to coefficients: unpacking, rejection and binomial sampling. It takes two fields a cycle,
// or, with at least four lanes, four that are at most 16 bits apart. With Serial it takes one, as
// the others do at the end of a stream, and synthesis drops the logic of the rest.
//
// Five stages that never stall follow the gearbox: take bits, cut fields, test and weigh them,
// reduce, and gather the survivors into a row. The NTT core takes a finished row at once. Without
// REJECT the time depends on the operands alone.
module litepqc_decoder
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::index_t;
#(
    parameter int   Lanes  = 8,
    parameter int   Width  = 32,
    parameter logic Serial = 1'b0
) (
    input  logic                                  clk_i,
    input  logic                                  clear_i,
    input  logic                                  start_i,
    input  decoder_job_t                          job_i,
    output logic                                  busy_o,
    output logic                                  working_o,
    output logic         [        3:0]            flags_o,
    output logic                                  unfilled_o,
    output logic                                  short_o,

    output logic                                  from_sponge_o,
    input  logic                                  valid_i,
    output logic                                  ready_o,
    input  wide_beat_t                            beat_i,
    output logic                                  cancel_o,  // no more is wanted of the sponge

    output logic                                  store_o,
    output logic                                  store_table_o,
    output index_t                                store_row_o,  // in rows of 2 * Lanes
    output logic         [2*Lanes-1:0][Width-1:0] store_data_o
);
  localparam int Fields = Lanes >= 4 ? 4 : 2;
  localparam int WindowBits = Serial ? 32 : 64;
  localparam int FieldBits = $clog2(Fields);
  localparam int GroupBits = $bits(count_t) + GranuleBits - FieldBits;
  localparam int GroupsInRow = 2 * Lanes / Fields;
  localparam int FieldWidth = Width < 32 ? Width + 1 : 32;  // a field may be up to 2q

  typedef struct packed {
    logic             out_of_range;
    logic [Width-1:0] value;
  } coefficient_t;

  decoder_job_t job_q;
  logic opening_q;  // the first cycle with the job
  logic active_q;  // the others
  logic open_q;  // the stream has not ended
  logic full_q;
  logic narrow_q;  // four fields a cycle
  logic [6:0] group_bits_q;
  word_t mask_q;
  word_t flip_q;
  logic [7:0] half_mask_q;

  logic room, whole, single, draining, ends;
  logic [8:0] level;
  logic [WindowBits-1:0] window;

  assign busy_o = opening_q || active_q;
  assign from_sponge_o = job_q.from_sponge;
  assign store_table_o = job_q.to_table;
  assign ready_o = open_q && room;
  assign whole = !Serial && active_q && (level[8:7] != 0 || level[6:0] >= group_bits_q);
  assign single = active_q && (Serial || !open_q) && level >= 9'(job_q.stride);
  assign working_o = whole || single;
  // A full decoder stops the sponge at once; a read from memory runs to its end.
  assign cancel_o = open_q && full_q && job_q.from_sponge;
  assign ends = active_q && (full_q ? job_q.from_sponge || !open_q : !open_q && !single && !draining);

  always_ff @(posedge clk_i) begin
    opening_q <= start_i;
    short_o   <= ends && !full_q && !job_q.partial;
    if (start_i) job_q <= job_i;
    if (opening_q) begin
      automatic logic narrow = Fields == 4 && job_q.stride <= 16;
      {active_q, open_q} <= '1;
      narrow_q <= narrow;
      group_bits_q <= narrow ? {job_q.stride[4:0], 2'd0} : {job_q.stride, 1'd0};
      mask_q <= low_mask(job_q.format.bits);
      flip_q <= word_t'(job_q.format.flip) << (job_q.format.bits - 1);
      half_mask_q <= 8'(low_mask(job_q.format.bits >> 1));
    end
    if (valid_i && ready_o && beat_i.last) open_q <= 1'b0;
    if (ends) {active_q, open_q, unfilled_o} <= {2'b00, !full_q};
    if (clear_i) {job_q, opening_q, active_q, open_q, unfilled_o, short_o} <= '0;
  end

  litepqc_gearbox #(
      .Bits(WindowBits)
  ) u_gearbox (
      .clk_i,
      .clear_i   (clear_i || opening_q),
      .push_i    (valid_i && ready_o),
      .room_o    (room),
      .data_i    (beat_i.data),
      .first_i   (beat_i.first),
      .stop_i    (beat_i.stop),
      .level_o   (level),
      .pop_i     (whole || single),
      .pop_bits_i(whole ? group_bits_q : 7'(job_q.stride)),
      .data_o    (window)
  );

  logic [63:0] bits_q;
  word_t [Fields-1:0] field_q;
  logic [Fields-1:0][Width-1:0] left_q;
  logic [Fields-1:0][FieldWidth-1:0] right_q;
  logic [Fields-1:0] beyond_q;
  coefficient_t [Fields-1:0] coefficient_q;
  // Which of the fields in each stage count.
  logic [Fields-1:0] taken_q, cut_q, weighed_q, kept_q;
  assign draining = |{taken_q, cut_q, weighed_q, kept_q};

  function automatic word_t field_of(int i);
    logic [4:0] step = 5'(job_q.stride - 1);
    logic [15:0][15:0] narrow;
    if (i == 0) return (bits_q[31:0] & mask_q) ^ flip_q;
    if (i == 1) return (32'(bits_q[63:1] >> step) & mask_q) ^ flip_q;
    for (int s = 0; s < 16; s++) narrow[s] = 16'(bits_q >> (i * (s + 1)));
    return {16'd0, (narrow[step[3:0]] & mask_q[15:0]) ^ flip_q[15:0]};
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {bits_q, field_q, left_q, right_q, beyond_q, coefficient_q} <= '0;
    end else if (active_q) begin
      bits_q <= 64'(window);
      for (int i = 0; i < Fields; i++) begin
        automatic logic [7:0] low = field_q[i][7:0] & half_mask_q;
        automatic logic [15:0] high = field_q[i][15:0] & ~16'(half_mask_q);
        automatic word_t left = 32'(left_q[i]), right = 32'(right_q[i]);
        field_q[i] <= field_of(i);
        beyond_q[i] <= field_q[i] >= job_q.bound;
        left_q[i] <= job_q.binomial ? Width'($countones(low)) : Width'(job_q.format.offset);
        right_q[i] <= job_q.binomial ? FieldWidth'($countones(high)) : FieldWidth'(field_q[i]);
        coefficient_q[i].out_of_range <= beyond_q[i];
        coefficient_q[i].value <= Width'(job_q.format.negate || job_q.binomial ?
            mod_sub(left, right, job_q.format.modulus) : mod_add(left, right, job_q.format.modulus));
      end
    end
    if (active_q && !clear_i) begin
      taken_q <= whole ? Fields'({narrow_q, narrow_q, 2'b11}) : Fields'(single);
      cut_q <= taken_q;
      weighed_q <= cut_q;
      kept_q <= weighed_q & ~(job_q.reject ? beyond_q : '0);
    end else begin
      {taken_q, cut_q, weighed_q, kept_q} <= '0;
    end
  end

  // Survivors leave in groups of Fields. The rest wait in spare_q, from one job to the next if need
  // be. Each takes the place after the one before it, and those that wrap round start the next group.
  coefficient_t [Fields-2:0] spare_q;
  logic [FieldBits-1:0] spares_q;
  logic [GroupBits-1:0] groups_q;
  logic [GroupBits-1:0] wanted;
  assign wanted = GroupBits'(job_q.count) << (GranuleBits - FieldBits);

  always_ff @(posedge clk_i) begin
    store_o <= 1'b0;
    flags_o <= '0;
    if (kept_q != 0 && !full_q) begin
      automatic coefficient_t [Fields-1:0] placed = '0;
      automatic logic [Fields-1:0] arrives = '0;
      automatic logic [Fields-1:0][Width-1:0] group;
      automatic logic [FieldBits:0] total = (FieldBits + 1)'(spares_q);
      automatic logic out_of_range = 1'b0;
      for (int i = 0; i < Fields; i++) begin
        for (int place = 0; place < Fields; place++) begin
          if (kept_q[i] && total[FieldBits-1:0] == FieldBits'(place)) begin
            placed[place] |= coefficient_q[i];
            arrives[place] = 1'b1;
          end
        end
        total += (FieldBits + 1)'(kept_q[i]);
      end
      for (int place = 0; place < Fields - 1; place++) begin
        if (arrives[place]) spare_q[place] <= placed[place];
        if (place < int'(spares_q)) placed[place] = spare_q[place];
      end
      for (int place = 0; place < Fields; place++) begin
        group[place] = placed[place].value;
        out_of_range |= placed[place].out_of_range;
      end
      spares_q <= total[FieldBits-1:0];
      if (total[FieldBits]) begin
        store_data_o <= (2 * Lanes * Width)'({group, store_data_o} >> (Fields * Width));
        store_o <= (32'(groups_q) & (GroupsInRow - 1)) == GroupsInRow - 1;
        store_row_o <= (index_t'(job_q.d) << (GranuleBits - $clog2(2 * Lanes))) +
            (index_t'(groups_q) >> $clog2(GroupsInRow));
        flags_o <= 4'(job_q.check && out_of_range) << job_q.flag;
        groups_q <= groups_q + 1;
        full_q <= groups_q + 1 == wanted;
      end
    end
    if (opening_q) full_q <= job_q.resume && groups_q >= wanted;
    if (clear_i || (opening_q && !job_q.resume)) {groups_q, spares_q, spare_q} <= '0;
    if (clear_i) {store_data_o, store_o, flags_o, full_q} <= '0;
  end
endmodule

// Turns a job into one step a cycle.
//
// A job is one or more passes over its polynomial, two rows at a time. A pass of a transform
// is a layer, and takes one cycle for two rows. Other passes read their operands in turn: u if
// there is one, then v, then w. The lanes need two cycles for two rows, so they take at least two.
// The encoder's reads go between these groups.
module litepqc_stepper
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::*;
#(
    parameter int Lanes   = 8,
    parameter int Latency = 12  // cycles from a step until its rows can be read again
) (
    input  logic   clk_i,
    input  logic   rst_i,
    input  logic   advance_i,
    input  logic   start_i,
    input  walk_t  job_i,    // steady from the cycle after start_i
    // When this falls, row 0 is read for long enough to push all else out of the datapath.
    input  logic   flush_i,
    output logic   busy_o,
    input  logic   fetch_i,
    input  index_t fetch_row_i,
    output logic   fetch_grant_o,
    output step_t  step_o
);
  localparam int LaneBits = $clog2(Lanes);

  typedef enum logic [2:0] {
    Idle,
    Prepare,
    Run,
    Gap,
    Drain,
    Flush
  } state_e;

  state_e state_q;
  operand_e operand_q;
  index_t row_q, twiddle_q, node_q;
  stride_t stride_q;
  logic [3:0] passes_q;
  logic [4:0] wait_q;
  logic [4:0] gap_q;  // the cycles to wait after this pass
  logic first_pass_q;

  function automatic index_t row_of(logic [10:0] granules);
    return index_t'(granules) << (GranuleBits - LaneBits);
  endfunction

  logic transform, multiply, inverse, pairs, reads_u, reads_w, group_starts, group_ends;
  assign transform = job_i.transform;
  assign multiply = job_i.multiply;
  assign inverse = job_i.inverse;
  assign pairs = job_i.pairs;
  assign reads_u = job_i.add || (multiply && !first_pass_q);
  assign reads_w = multiply && !job_i.from_table;

  // A group with no addend skips OperandU, and one with neither u nor w idles in OperandW.
  operand_e operand;
  assign operand = operand_q == OperandU && !reads_u ? OperandV : operand_q;
  assign group_starts = operand_q == OperandU;
  assign group_ends = transform || operand == OperandW ||
      (operand == OperandV && reads_u && !reads_w);

  assign busy_o = state_q != Idle;
  assign fetch_grant_o = fetch_i && advance_i && (state_q != Run || group_starts);

  index_t d_row, a_row, b_row, distance, next_row;
  assign d_row = row_of(11'(job_i.d));
  assign a_row = row_of(11'(job_i.a));
  assign b_row = row_of(11'(job_i.b) + (multiply && !first_pass_q ? job_i.count : '0));
  assign distance = row_distance(stride_q, Lanes);
  assign next_row = ((row_q | distance) + 1) & ~distance;

  logic working, pass_ends;
  assign working = state_q == Run && !fetch_grant_o;
  assign pass_ends = (row_q | distance) == row_of(job_i.count) - 1;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      step_o.read <= fetch_grant_o || state_q == Flush;
      step_o.read_row <= fetch_grant_o ? fetch_row_i : '0;
      step_o.stride <= stride_t'(LaneBits);
      step_o.operand <= OperandNone;
      step_o.pick <= PickOwn;
      step_o.write <= 1'b0;
      // The second row of a group takes the entries after the first one's, a cycle later.
      step_o.twiddle <= step_o.twiddle | index_t'(Lanes);
      if (working) begin
        automatic index_t source = transform && !first_pass_q ? d_row : a_row;
        automatic index_t addend = multiply ? d_row : b_row;
        step_o.read <= operand != OperandW || reads_w;
        step_o.read_row <= row_q + (operand == OperandU ? addend : operand == OperandV ? source : b_row);
        step_o.stride <= stride_q;
        step_o.operand <= operand;
        if (operand == OperandV) begin
          if (pairs) step_o.pick <= first_pass_q ? PickEven : PickOdd;
          else if (job_i.swap) step_o.pick <= PickOther;
          step_o.add <= reads_u;
          step_o.twiddle <= (b_row << LaneBits) + (transform ? twiddle_q : row_q << LaneBits);
          step_o.write <= 1'b1;
          step_o.write_row <= row_q + d_row;
        end
      end
    end
    if (rst_i) step_o <= '0;
  end

  // node_q is the layer's first twiddle; the inverse counts down, from just below its node_q.
  index_t first_node, next_node, twiddle_step;
  stride_t top_stride;
  assign first_node = inverse ? (index_t'(job_i.root) + 1) << (job_i.layers - 1) :
      index_t'(job_i.root);
  assign next_node = inverse ? node_q >> 1 : node_q << 1;
  assign twiddle_step = (index_t'(Lanes) >> stride_q) | index_t'(int'(stride_q) > LaneBits);
  always_comb begin
    top_stride = '0;
    for (int i = 0; i < 11; i++) if (job_i.count[i]) top_stride |= stride_t'(i + GranuleBits - 1);
  end

  // The next pass reaches a row at most `lead` steps earlier than this one did. That is the lesser
  // of their two distances, and so at most half a pass. Long passes therefore need no gap.
  always_ff @(posedge clk_i) begin
    if (state_q == Run) begin
      automatic index_t steps = row_of(job_i.count) >> 1;
      automatic logic [5:0] lead = 6'(inverse || distance[0] ? distance : distance >> 1);
      automatic logic [5:0] needed = 6'(Latency) + lead;
      gap_q <= int'(steps) < 2 * Latency && needed > 6'(steps) ? 5'(needed - 6'(steps)) : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      unique case (state_q)
        Idle: ;
        Prepare: begin
          state_q <= Run;
          operand_q <= OperandU;
          row_q <= '0;
          first_pass_q <= 1'b1;
          passes_q <= transform ? job_i.layers : pairs ? 4'd2 : 4'd1;
          stride_q <= !transform ? stride_t'(LaneBits) :
              inverse ? top_stride + 1 - job_i.layers : top_stride;
          node_q <= first_node;
          twiddle_q <= first_node - index_t'(inverse);
        end
        Run:
        if (working) begin
          operand_q <= group_ends ? OperandU : operand == OperandU ? OperandV : OperandW;
          if (group_ends) begin
            row_q <= next_row;
            if ((~row_q & (distance - 1)) == 0) begin
              twiddle_q <= inverse ? twiddle_q - twiddle_step : twiddle_q + twiddle_step;
            end
          end
          if (group_ends && pass_ends) begin
            row_q <= '0;
            first_pass_q <= 1'b0;
            passes_q <= passes_q - 1;
            if (transform) stride_q <= inverse ? stride_q + 1 : stride_q - 1;
            node_q <= next_node;
            twiddle_q <= next_node - index_t'(inverse);
            wait_q <= passes_q == 1 ? 5'(Latency - 1) : gap_q - 1;
            if (passes_q == 1) state_q <= Drain;
            else if (gap_q != 0) state_q <= Gap;
          end
        end
        default: begin
          wait_q <= wait_q - 1;
          if (wait_q == 0) state_q <= state_q == Gap ? Run : Idle;
        end
      endcase
    end
    if (start_i) state_q <= Prepare;
    if (rst_i || flush_i) begin
      state_q <= Flush;
      wait_q  <= 5'(Latency + 8);
    end
  end
endmodule

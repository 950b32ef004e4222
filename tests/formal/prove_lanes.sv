// Polynomial memory is read and written only inside the operands of the job that asks, or in the
// row that is stored. For writes, that is shown for one address of the banks, which may be any.
module prove_lanes
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_ntt_pkg::*;
  import prove_pkg::*;
#(
    parameter int Lanes        = 8,
    parameter int Coefficients = 16384
) (
    input logic        clk_i,
    input logic        on,
    input logic [13:0] watch_i
);
  localparam int LaneBits = $clog2(Lanes);
  typedef logic [$clog2(Coefficients / (2 * Lanes))-1:0] address_t;

  typedef struct packed {
    stride_t stride;
    logic    write;
    index_t  write_row;
  } result_t;

  lanes_job_t job, started_q;
  lanes_state_e state;
  step_t issued;
  result_t [11:0] steps;
  address_t watched_q;
  logic in_destination, may_write_q;
  logic transform, first_pass, two_passes;
  logic [4:0] passes, stride, top, remaining;
  index_t row;

  assign job = `NTT.job_q;
  assign state = lanes_state_e'(`NTT.u_stepper.state_q);
  assign issued = `NTT.issued;
  assign steps = {`NTT.result_q, issued.stride, issued.write, issued.write_row};
  assign transform = job.walk.transform;
  assign two_passes = job.walk.pairs;
  assign first_pass = `NTT.u_stepper.first_pass_q;
  assign passes = 5'(`NTT.u_stepper.passes_q);
  assign stride = 5'(`NTT.u_stepper.stride_q);
  assign top = 5'(`NTT.u_stepper.top_stride);
  assign remaining = `NTT.u_stepper.wait_q;
  assign row = `NTT.u_stepper.row_q;
  assign in_destination = covers(destination(job), 32'(watched_q) * 2 * Lanes);

  always_ff @(posedge clk_i) begin
    if (!on) watched_q <= address_t'(watch_i);
    may_write_q <= `NTT.store_i ? address_t'(`NTT.store_row_i) == watched_q : in_destination;
    if (dut.u_core.start.lanes) started_q <= `NTT.job_i;
  end

  function automatic logic has_rows(granules_t span, index_t first, stride_t apart);
    index_t second = first | row_distance(apart, Lanes);
    return covers(span, 32'(first) * Lanes) && covers(span, 32'(second) * Lanes);
  endfunction

  function automatic logic may_read(index_t first, stride_t apart);
    return has_rows(first_source(job), first, apart) || has_rows(second_source(job), first, apart) ||
        has_rows(destination(job), first, apart);
  endfunction

  logic [11:0] on_course;
  always_comb begin
    for (int stage = 0; stage < 12; stage++) begin
      automatic logic in_time = state inside {Run, Gap} || (state == Drain && stage + int'(remaining) >= 11);
      automatic index_t first = steps[stage].write_row, second = first | row_distance(steps[stage].stride, Lanes);
      automatic logic writes = !job.test && (watched_q == address_t'(first >> 1) || watched_q == address_t'(second >> 1));
      on_course[stage] = !steps[stage].write || (in_time && (in_destination || !writes));
    end
  end

  logic reads_q;
  always_ff @(posedge clk_i) begin
    reads_q <= `NTT.u_stepper.working && !`NTT.store_i && !dut.u_core.zeroize;
  end

  always_comb begin
    if (on) begin
      if (`NTT.u_memory.write_q && !`NTT.u_memory.swept_q &&
          !`NTT.u_memory.sweeping_q) begin
        writes_stay_in_the_destination :
        assert (may_write_q || (`NTT.u_memory.write_address_q[0] != watched_q &&
                                `NTT.u_memory.write_address_q[1] != watched_q));
      end
      if (reads_q && issued.read) begin
        reads_stay_in_the_operands : assert (may_read(issued.read_row, issued.stride));
      end
      if (Shares == 2 && (dut.u_core.wipe || dut.u_core.wiping)) no_write_meets_a_wipe : assert (!`NTT.u_memory.write_i);

      lemma_state : assert (state <= Flush && (state != Drain || remaining <= 11));
      lemma_steps : assert (&on_course);
      if (!(state inside {Idle, Flush})) begin
        lemma_job :
        assert (job == started_q && legal(job, Coefficients));
      end
      if (state inside {Run, Gap, Drain}) lemma_mode : assert (`NTT.transform_q == transform);
      if (state inside {Run, Gap}) begin
        lemma_row :
        assert (32'(row) * Lanes < 32'(job.walk.count) * Granule &&
                (row & row_distance(stride_t'(stride), Lanes)) == 0);
        lemma_operand : assert (`NTT.u_stepper.operand_q <= (transform ? OperandU : OperandW));
        if (transform) begin
          lemma_layer :
          assert (passes != 0 && passes <= 5'(job.walk.layers) && stride ==
                  (job.walk.inverse ? top + 1 - passes : top + passes - 5'(job.walk.layers)));
        end else begin
          lemma_pass :
          assert (stride == 5'(LaneBits) && (first_pass || two_passes) &&
                  passes == (two_passes && first_pass ? 2 : 1));
        end
      end
    end
  end
endmodule

// Starts instructions in order, each on all the units that it needs.
//
// An instruction starts once those units are free and it has no hazard with one that still runs. So
// the results are those of running them one by one. It takes a cycle to plan, two to check, and one
// to start; the next arrives meanwhile, and all this hides behind the instructions that run.
//
// The sponge keeps its two jobs in order by itself, and the bus serves one job at a time. The
// hazards that are left concern the engine's own memories.
module litepqc_dispatch
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_plan_pkg::*;
#(
    parameter int Width        = 32,
    parameter int Coefficients = 16384,
    parameter int Twiddles     = 4096,
    parameter int Shares       = 1
) (
    input  logic                                 clk_i,
    input  logic                                 rst_i,
    input  logic                                 valid_i,
    output logic                                 ready_o,  // also: no instruction is waiting here
    input  instruction_t                         words_i,
    input  logic                                 halted_i,  // instructions are dropped
    output logic         [                  3:0] error_o,
    output logic                                 idle_o,    // and flags and errors have arrived

    input  logic                                 in_program_i,
    input  logic                                 built_in_i,
    input  logic                                 has_secret_i,
    input  window_t                              window_i,
    input  logic                                 forget_ring_i,
    input  logic         [                 15:0] counter_i,
    input  logic         [                  3:0] flags_i,
    input  logic         [        Arguments-1:0] given_i,
    output logic         [$clog2(Arguments)-1:0] argument_o,
    input  word_t                                argument_address_i,
    input  word_t                                argument_length_i,
    output logic                                 flow_start_o,
    output flow_job_t                            flow_o,

    output units_t                               start_o,
    output jobs_t                                jobs_o,
    input  units_t                               busy_i,
    input  logic                                 wipe_i,  // the sequencer's, while all is idle
    output logic                                 wipe_o,
    input  logic                                 wiping_i
);
  logic [2:0] age_q;  // bit i: an instruction has been planned for at least i cycles
  word_t modulus_q;
  word_t reciprocal_q;
  logic seeded_q;  // the generator of masks

  purpose_e purpose;
  logic barrier;
  units_t planned_units;
  jobs_t planned;
  claim_t claim;
  footprint_t footprint;
  place_t place;
  logic [3:0] error;

  assign ready_o = !age_q[0];

  litepqc_planner #(
      .Width (Width),
      .Shares(Shares)
  ) u_planner (
      .take_i      (valid_i && ready_o),
      .modulus_i   (modulus_q),
      .reciprocal_i(reciprocal_q),
      .purpose_o   (purpose),
      .barrier_o   (barrier),
      .units_o     (planned_units),
      .jobs_o      (planned),
      .claim_o     (claim),
      .*
  );

  litepqc_checker #(
      .Coefficients(Coefficients),
      .Twiddles    (Twiddles)
  ) u_checker (
      .enable_i   (age_q[0] && !age_q[2]),
      .claim_i    (claim),
      .seeded_i   (seeded_q),
      .footprint_o(footprint),
      .place_o    (place),
      .error_o    (error),
      .*
  );

  // What the last job of each unit touches.
  span_t decoder_writes_q;
  logic decoder_fills_table_q;
  span_t encoder_reads_q;
  span_t lanes_write_q;
  span_t [1:0] lanes_read_q;
  logic decoder_seeds_q;
  span_t gadgets_write_q;
  span_t [1:0] gadgets_read_q;
  span_t inlet_reads_q;
  span_t outlet_writes_q;

  logic seeds;
  assign seeds = planned_units.decoder && planned.shares.share == ToGenerator;

  units_t needs_q;
  units_t awaits_q;  // the units that must be idle first

  always_ff @(posedge clk_i) begin
    if (age_q[1] && !age_q[2]) begin
      automatic units_t needs = planned_units;
      automatic units_t read_after_write = '0;
      automatic units_t write_after_read = '0;
      automatic units_t write_after_write = '0;
      automatic units_t table_in_use = '0;
      automatic units_t generator_in_use = '0;
      needs.bus = place.reads_bus || place.writes_bus;

      read_after_write.decoder = overlap(footprint.a, decoder_writes_q) ||
          overlap(footprint.b, decoder_writes_q);
      read_after_write.lanes = overlap(footprint.a, lanes_write_q) ||
          (needs.gadgets && overlap(footprint.b, lanes_write_q));
      read_after_write.gadgets = overlap(footprint.a, gadgets_write_q) ||
          overlap(footprint.b, gadgets_write_q);
      read_after_write.outlet = overlap(footprint.scratch_read, outlet_writes_q);
      write_after_read.encoder = overlap(footprint.d, encoder_reads_q);
      write_after_read.lanes = overlap(footprint.d, lanes_read_q[0]) ||
          overlap(footprint.d, lanes_read_q[1]);
      write_after_read.gadgets = overlap(footprint.d, gadgets_read_q[0]) ||
          overlap(footprint.d, gadgets_read_q[1]);
      write_after_read.inlet = overlap(footprint.scratch_write, inlet_reads_q);
      write_after_write.decoder = overlap(footprint.d, decoder_writes_q);
      write_after_write.lanes = overlap(footprint.d, lanes_write_q);
      write_after_write.gadgets = overlap(footprint.d, gadgets_write_q);
      table_in_use.decoder = needs.lanes && decoder_fills_table_q;
      table_in_use.lanes = needs.decoder && planned.decoder.to_table;
      generator_in_use.decoder = needs.gadgets && decoder_seeds_q;
      {generator_in_use.gadgets, generator_in_use.masked_sponge} = {2{seeds}};

      needs_q  <= needs;
      awaits_q <= needs | read_after_write | write_after_read | write_after_write | table_in_use |
          generator_in_use;
    end
    if (start_o.decoder) {decoder_writes_q, decoder_fills_table_q} <= {footprint.d, planned.decoder.to_table};
    if (start_o.decoder) decoder_seeds_q <= seeds;
    if (start_o.gadgets) {gadgets_write_q, gadgets_read_q} <= {footprint.d, footprint.a, footprint.b};
    if (start_o.encoder) encoder_reads_q <= footprint.a;
    if (start_o.lanes) {lanes_write_q, lanes_read_q} <= {footprint.d, footprint.a, footprint.b};
    // SELECT also keeps the outlet busy, so no write can overtake its read of OTHER.
    if (start_o.inlet) inlet_reads_q <= footprint.scratch_read;
    if (start_o.outlet) outlet_writes_q <= footprint.scratch_write;
  end

  logic quiet_q;  // no unit has been busy since the cycle before
  // An instruction that needs no unit starts when it is due, so the units' busy lines reach no
  // further than their own jobs.
  logic due, starts, leaves;
  assign due = age_q[2] && !halted_i && error == 0 && !wiping_i && (!barrier || quiet_q);
  assign starts = due && (awaits_q & busy_i) == 0;
  assign leaves = starts || (age_q[2] && (halted_i || error != 0));
  assign error_o = age_q[2] ? error : '0;
  assign start_o = starts ? needs_q : '0;
  assign flow_start_o = due && purpose == ForSequencer;
  assign idle_o = ready_o && quiet_q;

  always_ff @(posedge clk_i) begin
    // A register, because it clears thousands of others.
    automatic logic wipes = wipe_i || (due && purpose == ForWipe);
    wipe_o  <= wipes && !rst_i;
    quiet_q <= busy_i == 0 && !starts && !wipes && !wipe_o && !wiping_i && !rst_i;
    age_q   <= leaves || rst_i ? '0 : {age_q[1:0], age_q[0] || valid_i};
    if (due && purpose == ForRing) {modulus_q, reciprocal_q} <= {planned.lanes.modulus, planned.lanes.reciprocal};
    if (start_o.decoder && seeds) seeded_q <= 1'b1;
    if (rst_i || wipe_o || halted_i) seeded_q <= 1'b0;
    if (rst_i || forget_ring_i) {modulus_q, reciprocal_q} <= '0;
  end

  // The jobs, with the places of their bytes.
  always_comb begin
    jobs_o = planned;
    if (place.reads_bus) jobs_o.bus.mode = claim.compares ? BusBlank : BusRead;
    else jobs_o.bus.mode = claim.compares ? BusCompare : BusWrite;
    jobs_o.bus.address = place.address;
    jobs_o.bus.length = place.length;
    jobs_o.scratch_read.address = claim.selects && flags_i[planned.outlet.flag] ? place.other :
        footprint.scratch_read.first;
    jobs_o.scratch_read.length = 11'(claim.source.length);
    jobs_o.scratch_write = footprint.scratch_write.first;
    if (claim.source.used) jobs_o.inlet.source = place.reads_bus ? Bus : ScratchMemory;
    jobs_o.outlet.sink = place.writes_bus ? Bus : ScratchMemory;
    jobs_o.outlet.skip = place.writes_bus ? place.address[1:0] : footprint.scratch_write.first[1:0];
  end
endmodule

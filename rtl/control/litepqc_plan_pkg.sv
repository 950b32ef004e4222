// What the planner makes of an instruction, for the checker and for dispatch.
package litepqc_plan_pkg;
  import litepqc_pkg::*;

  // The granules of polynomial memory, or the bytes of the scratch memory, from `first` up to but
  // not including `limit`. A span that is not used has a limit of 0.
  typedef struct packed {
    logic [9:0]  first;
    logic [10:0] limit;
  } span_t;

  function automatic logic overlap(span_t x, span_t y);
    return 11'(x.first) < y.limit && 11'(y.first) < x.limit;
  endfunction

  // All that an instruction reads and writes inside the engine.
  typedef struct packed {
    span_t d;
    span_t a;
    span_t b;
    span_t scratch_read;
    span_t scratch_write;
  } footprint_t;

  typedef struct packed {
    logic  used;
    word_t address;
    word_t length;
  } bytes_t;

  typedef struct packed {
    logic        used;
    granule_t    first;
    logic [11:0] granules;
  } poly_t;

  // What an instruction names, before anything has checked that it exists.
  typedef struct packed {
    logic        well_formed;
    logic        operands_allowed;
    poly_t       d;
    poly_t       a;
    poly_t       b;
    logic        aligned;      // as a transform needs its polynomials to be
    logic        apart;        // D may not be one of the sources
    logic        built_in;
    logic [27:0] table_limit;  // one past the last entry used
    bytes_t      source;
    bytes_t      target;
    logic        whole;
    logic        compares;
    logic        selects;
    logic        needs_masks;
    logic        needs_secret;
    word_t       other;
  } claim_t;

  // Where an instruction's bytes really are.
  typedef struct packed {
    logic             reads_bus;
    logic             writes_bus;  // or compares with it
    word_t            address;
    word_t            length;
    scratch_address_t other;
  } place_t;

  // The words of the bus that the master may reach once it is locked.
  typedef struct packed {
    logic        locked;
    logic [29:0] first;
    logic [29:0] last;
  } window_t;

  typedef enum logic [1:0] {
    ForUnits,
    ForRing,
    ForWipe,
    ForSequencer
  } purpose_e;
endpackage

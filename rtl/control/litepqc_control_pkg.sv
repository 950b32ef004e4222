// What goes into the control and what comes out, so that a second copy can be held against it.
package litepqc_control_pkg;
  import litepqc_pkg::*;

  typedef struct packed {
    logic        rst;
    logic        alarm;  // the copies disagree
    logic        has_secret;
    // An access to a register.
    logic        request;
    logic        write;
    logic [5:0]  number;
    logic [3:0]  select;
    word_t       data;
    // From the queue.
    logic        queued;        // a word stands at its head
    word_t       queued_word;
    logic        queued_first;  // that word starts an instruction
    logic        queue_empty;
    logic [9:0]  free;          // words
    word_t       loaded_word;
    // From the datapath.
    units_t      busy;
    logic        wiping;
    logic        unfilled;
    logic [3:0]  error;
    logic [3:0]  raise_flags;
    logic [3:0]  working;       // in the order of the busy counters
  } control_in_t;

  // These mean something in every cycle.
  typedef struct packed {
    logic   irq;
    logic   long_bursts;
    logic   zeroize;
    logic   push;    // what the CPU wrote goes into the queue,
    logic   append;  // or behind the loaded program
    logic   pop;
    units_t start;
    logic   wipe;
  } strobes_t;

  typedef struct packed {
    strobes_t    strobes;
    word_t       read;           // in the cycle after an access
    word_t       written;        // with push and append, as the next two
    logic        first;          // it starts an instruction
    logic [13:0] loaded_length;
    jobs_t       jobs;           // with start
  } control_out_t;

  typedef struct packed {
    logic [7:0]  number;  // of the program to find
    logic        read;
    logic [15:0] address;
  } rom_request_t;

  typedef struct packed {
    logic [15:0] start;
    logic [14:0] length;  // 0 if there is no such program
  } rom_place_t;

  typedef struct packed {
    rom_place_t place;
    word_t      word;
  } rom_reply_t;
endpackage

// Cells that tests/support/influence.py replaces. What is not tainted does not depend on the secret.
/* verilator lint_off DECLFILENAME */
/* verilator lint_off UNDRIVEN */

(* blackbox *)
module taint_of (
    input  logic [127:0] value_i,
    output logic         tainted_o
);
endmodule

(* blackbox, keep *)
module taint_state (
    input  logic       spill_i,  // every register counts as tainted in this cycle
    input  logic [1:0] reads_i,  // and so does what each share's polynomial memory reads
    // Whether a register or a word of LUT RAM is tainted, in each of the places that hold any.
    output logic [1:0] cores_o,
    output logic       buffers_o,  // of the gadgets' operands
    output logic       others_o
);
endmodule
/* verilator lint_on DECLFILENAME */
/* verilator lint_on UNDRIVEN */

// Where the proofs find the engine's modules. SHARE says which NTT core of two is meant.
`define CONTROL dut.u_core.u_control
`define SEQUENCER `CONTROL.u_sequencer
`define DISPATCH `CONTROL.u_dispatch
`define DATAPATH dut.u_core.u_datapath
`define SHARED `DATAPATH.gen_masked.u_shared_core
`define GADGETS `SHARED.u_gadgets
`ifdef SHARE
`define CORE(share) `SHARED.gen_share[share].u_ntt_core
`define NTT `CORE(`SHARE)
`else
`define CORE(share) `DATAPATH.gen_plain.u_ntt_core
`define NTT `CORE(0)
`endif

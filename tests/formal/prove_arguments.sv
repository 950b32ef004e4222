// In a program, every job of the bus master lies inside one argument, and ends before the program
// does. prove_master.sv shows that the requests stay inside the job.
module prove_arguments
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import prove_pkg::*;
(
    input logic clk_i,
    input logic on
);
  word_t named, offset, base, length;
  logic [2:0] number;
  logic for_program_q;

  assign named = `DISPATCH.place.reads_bus ? `DISPATCH.claim.source.address :
      `DISPATCH.claim.target.address;
  assign number = 3'(named >> ArgumentShift);
  assign offset = 32'(named[ArgumentShift-1:0]);
  assign base = `CONTROL.given[number] ? `CONTROL.u_arguments.addresses_q[number] : '0;
  assign length = `CONTROL.given[number] ? `CONTROL.u_arguments.lengths_q[number] : '0;

  always_ff @(posedge clk_i) if (dut.u_core.start.bus) for_program_q <= `CONTROL.running;

  always_comb begin
    if (on) begin
      if (`CONTROL.running && u_dispatch.passed && u_dispatch.needs.bus) begin
        a_job_lies_in_an_argument :
        assert (dut.u_core.jobs.bus.address == base + offset &&
                33'(offset) + 33'(dut.u_core.jobs.bus.length) <= 33'(length));
      end
      the_arguments_stand_while_a_program_runs : assert (!(`CONTROL.running && (`CONTROL.write_address || `CONTROL.write_length)));
      if (dut.u_core.busy.bus) begin
        no_job_crosses_the_start_or_the_end_of_a_program :
        assert (for_program_q == `CONTROL.running && u_sequencer.state != Wipe);
      end
    end
  end
endmodule

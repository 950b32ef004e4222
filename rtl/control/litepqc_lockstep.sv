// A second copy of the control, which runs a cycle behind the first and only watches it.
//
// The delay keeps synthesis from merging the two, and a glitch from hitting both in the same state.
// The alarm rises two cycles after the first copy has done something else. It clears the datapath
// in two more, which is before any job can bring a byte to the bus. It also resets both copies, and
// goes on rising until they agree again.
module litepqc_lockstep
  import litepqc_interface_pkg::*;
  import litepqc_control_pkg::*;
#(
    parameter capability_t Capability = '0,
    parameter logic [31:0] Programs   = '0
) (
    input  logic         clk_i,
    input  control_in_t  in_i,
    input  control_out_t out_i,  // of the first copy
    output rom_request_t rom_o,
    input  rom_reply_t   rom_i,
    output logic         alarm_o
);
  control_in_t in_q;
  control_out_t first_q;
  control_out_t second;
  logic accessed_q;
  logic [2:0] settling_q;  // a reset has not yet reached every register

  litepqc_control #(
      .Capability(Capability),
      .Programs  (Programs)
  ) u_control (
      .in_i (in_q),
      .out_o(second),
      .*
  );

  always_ff @(posedge clk_i) begin
    automatic logic differs = second.strobes != first_q.strobes;
    if (accessed_q) differs |= second.read != first_q.read;
    if (first_q.strobes.push || first_q.strobes.append) begin
      differs |= {second.written, second.first, second.loaded_length} !=
          {first_q.written, first_q.first, first_q.loaded_length};
    end
    if (first_q.strobes.start != 0) differs |= second.jobs != first_q.jobs;

    {in_q, first_q, accessed_q} <= {in_i, out_i, in_q.request};
    settling_q <= in_i.rst ? '1 : settling_q >> 1;
    alarm_o <= differs && !in_i.rst && !settling_q[0];
  end
endmodule

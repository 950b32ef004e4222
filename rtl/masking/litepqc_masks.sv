// The generator of masks: two Trivium stream ciphers (De Cannière and Preneel), each unrolled to give
// half of the bits of a cycle. The seed is their whole state, so they need no warming up.
module litepqc_masks #(
    parameter int Bits     = 522,  // even
    parameter int SeedBits = 128   // that come at once
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  logic                seed_i,  // shifts the bits in at the top of the state, but never stops a step
    input  logic [SeedBits-1:0] seed_bits_i,
    input  logic                step_i,  // masks_o is used in this cycle, and new in the next
    output logic [    Bits-1:0] masks_o
);
  // The three shift registers, each with its oldest bit lowest: a[93 - i] is the cipher's s_i.
  typedef struct packed {
    logic [110:0] c;
    logic [83:0]  b;
    logic [92:0]  a;
  } trivium_t;

  trivium_t [1:0] state_q;

  // No tap is within 64 places of an input, so 64 steps can be taken side by side.
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {state_q, masks_o} <= '0;
    end else if (step_i) begin
      for (int i = 0; i < 2; i++) begin
        automatic trivium_t s = state_q[i];
        automatic logic [Bits/2-1:0] stream = '0;
        for (int done = 0; done < Bits / 2; done += 64) begin
          automatic int steps = Bits / 2 - done < 64 ? Bits / 2 - done : 64;
          automatic logic [63:0] from_a = s.a[27+:64] ^ s.a[0+:64];
          automatic logic [63:0] from_b = s.b[15+:64] ^ s.b[0+:64];
          automatic logic [63:0] from_c = s.c[45+:64] ^ s.c[0+:64];
          stream = (Bits / 2)'({from_a ^ from_b ^ from_c, stream} >> steps);
          from_a ^= s.a[2+:64] & s.a[1+:64] ^ s.b[6+:64];
          from_b ^= s.b[2+:64] & s.b[1+:64] ^ s.c[24+:64];
          from_c ^= s.c[2+:64] & s.c[1+:64] ^ s.a[24+:64];
          s = {111'({from_b, s.c} >> steps), 84'({from_a, s.b} >> steps), 93'({from_c, s.a} >> steps)};
        end
        state_q[i] <= s;
        masks_o[i*Bits/2+:Bits/2] <= stream;
      end
    end else if (seed_i) begin
      state_q <= $bits(state_q)'({seed_bits_i, state_q} >> SeedBits);
    end
  end
endmodule

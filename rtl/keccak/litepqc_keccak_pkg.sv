// One round of Keccak-f[1600] (FIPS 202, section 3), with its constants derived at elaboration.
package litepqc_keccak_pkg;
  localparam int Rounds = 24;
  localparam int MostRateLanes = 21;

  typedef logic [63:0] lane_t;
  typedef lane_t [24:0] state_t;  // lane (x, y) is at x + 5y

  // What the sponge can do by itself, one lane a cycle.
  typedef enum logic [1:0] {
    WalkPad,   // pad to the end of the block, then permute
    WalkHome,  // turn the ring back to the start of the block
    WalkSeek   // go from the start of the block to a byte of it
  } walk_e;

  // One cycle of a state that is worked on in groups of slices.
  typedef struct packed {
    logic [4:0] lane;
    logic       read_page;
    logic [2:0] read_group;
    logic       write;
    logic       write_page;
    logic [2:0] write_group;
    logic       every_lane;
    logic       from_chi;
    logic       theta;
    logic       ends_pass;
    logic       zero;
  } slice_step_t;

  // The lane that lies `steps` further along the same row.
  function automatic int beside(int lane, int steps);
    return lane - lane % 5 + (lane + steps) % 5;
  endfunction

  // Algorithm 5. Bit j of an entry belongs at bit 2^j - 1 of the lane.
  function automatic logic [Rounds-1:0][6:0] round_constants();
    logic [Rounds-1:0][6:0] constants;
    logic [7:0] lfsr = 8'h01;
    for (int round = 0; round < Rounds; round++) begin
      for (int j = 0; j < 7; j++) begin
        constants[round][j] = lfsr[0];
        lfsr = (lfsr << 1) ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
    end
    return constants;
  endfunction

  // Algorithm 2.
  function automatic logic [24:0][5:0] rho_offsets();
    logic [24:0][5:0] offsets = '0;
    int x = 1, y = 0, next_y;
    for (int t = 0; t < 24; t++) begin
      offsets[x+5*y] = 6'((t + 1) * (t + 2) / 2);
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
    return offsets;
  endfunction

  localparam logic [Rounds-1:0][6:0] RoundConstants = round_constants();
  localparam logic [24:0][5:0] RhoOffsets = rho_offsets();

  function automatic lane_t rotate_left(lane_t lane, logic [5:0] bits);
    return (lane << bits) | (lane >> 6'(-bits));
  endfunction

  function automatic state_t keccak_round(state_t a, logic [6:0] constant);
    lane_t [4:0] parity, theta;
    state_t b, next;
    for (int x = 0; x < 5; x++) parity[x] = a[x] ^ a[x+5] ^ a[x+10] ^ a[x+15] ^ a[x+20];
    for (int x = 0; x < 5; x++) theta[x] = parity[(x+4)%5] ^ rotate_left(parity[(x+1)%5], 1);
    for (int x = 0; x < 5; x++) begin
      for (int y = 0; y < 5; y++) begin
        b[y+5*((2*x+3*y)%5)] = rotate_left(a[x+5*y] ^ theta[x], RhoOffsets[x+5*y]);
      end
    end
    for (int x = 0; x < 5; x++) begin
      for (int y = 0; y < 5; y++) begin
        next[x+5*y] = b[x+5*y] ^ (~b[(x+1)%5+5*y] & b[(x+2)%5+5*y]);
      end
    end
    for (int j = 0; j < 7; j++) next[0][(1<<j)-1] ^= constant[j];
    return next;
  endfunction
endpackage

// HintBitPack (FIPS 204, Algorithm 20): from bit maps to the positions of their ones.
//
// Each cycle takes a byte or gives one. What the positions leave of `most` is filled with zeros, so
// the number of cycles is the same for all maps. Hints are secret until their number has passed.
module litepqc_hint_packer
  import litepqc_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             start_i,
    input  hints_job_t       job_i,       // steady until the end
    output logic             busy_o,
    output logic             too_many_o,

    input  logic             valid_i,
    output logic             ready_o,
    input  logic       [7:0] data_i,

    output logic             valid_o,
    input  logic             ready_i,
    output logic       [7:0] data_o
);
  typedef enum logic [1:0] {
    Idle,
    Scan,
    Fill,
    Counts
  } state_e;

  state_e state_q;
  logic [7:0] bits_q;  // the ones of this byte that are still to be given
  logic [8:0] at_q;  // the number of this byte, from -1
  logic [7:0] count_q;
  logic [7:0][7:0] counts_q;  // up to the end of each map
  logic [3:0] map_q;

  logic full, gives_one, scanned;
  logic [2:0] lowest;
  assign full = count_q == job_i.most;
  assign gives_one = state_q == Scan && bits_q != 0 && !full;
  assign scanned = at_q == {job_i.maps - 4'd1, 5'd31};
  assign busy_o = state_q != Idle;
  assign too_many_o = state_q == Scan && bits_q != 0 && full;
  assign ready_o = state_q == Scan && !gives_one && !scanned;
  assign valid_o = gives_one || (state_q == Fill && !full) || state_q == Counts;
  assign data_o = state_q == Scan ? {at_q[4:0], lowest} : state_q == Fill ? '0 : counts_q[map_q[2:0]];

  always_comb begin
    lowest = '0;
    for (int i = 7; i >= 0; i--) if (bits_q[i]) lowest = 3'(i);
  end

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Idle: ;
      Scan: begin
        for (int i = 0; i < 8; i++) if (at_q[7:5] == 3'(i)) counts_q[i] <= count_q;
        if (gives_one) begin
          if (ready_i) {bits_q, count_q} <= {bits_q & (bits_q - 8'd1), count_q + 8'd1};
        end else if (scanned) begin
          state_q <= Fill;
        end else if (valid_i) begin
          {bits_q, at_q} <= {data_i, at_q + 9'd1};
        end
      end
      Fill:
      if (full) state_q <= Counts;
      else if (ready_i) count_q <= count_q + 1;
      default:
      if (ready_i) begin
        map_q <= map_q + 1;
        if (map_q + 1 == job_i.maps) state_q <= Idle;
      end
    endcase
    if (start_i || clear_i) {bits_q, count_q, counts_q, map_q} <= '0;
    if (start_i || clear_i) at_q <= '1;
    if (start_i) state_q <= Scan;
    if (clear_i) state_q <= Idle;
  end
endmodule

// HintBitUnpack (FIPS 204, Algorithm 21): from counts and then positions to bit maps.
//
// A position is taken when the byte of the map that it belongs to comes by. One that is out of order
// is therefore never taken, and its map ends with fewer ones than its count says.
module litepqc_hint_unpacker
  import litepqc_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             start_i,
    input  hints_job_t       job_i,        // steady until the end
    output logic             busy_o,
    output logic             malformed_o,

    input  logic             valid_i,
    output logic             ready_o,
    input  logic       [7:0] data_i,

    output logic             valid_o,
    input  logic             ready_i,
    output logic       [7:0] data_o
);
  typedef enum logic [1:0] {
    Idle,
    Counts,
    Maps,
    Rest     // the positions that are not used must be 0
  } state_e;

  state_e state_q;
  logic [7:0][7:0] counts_q;
  logic [2:0] map_q;
  logic [4:0] at_q;  // the byte of the map that data_o is gathering
  logic [7:0] position_q;
  logic has_position_q;
  logic [7:0] read_q;  // positions that came in
  logic [7:0] used_q;  // and that went into maps

  logic last_map, exhausted, owed, belongs, waits;
  assign last_map = 4'(map_q) + 1 == job_i.maps;
  assign exhausted = read_q == job_i.most;
  assign owed = used_q != counts_q[map_q];
  assign belongs = state_q == Maps && owed && has_position_q && position_q[7:3] == at_q;
  assign waits = !has_position_q && !exhausted;
  assign busy_o = state_q != Idle;
  assign ready_o = state_q == Counts || (busy_o && waits);
  assign valid_o = state_q == Maps && !belongs && !waits;

  always_ff @(posedge clk_i) begin
    malformed_o <= 1'b0;
    if (ready_o && valid_i && state_q != Counts) begin
      {position_q, has_position_q, read_q} <= {data_i, 1'b1, read_q + 8'd1};
    end
    unique case (state_q)
      Idle: ;
      Counts:
      if (valid_i) begin
        for (int i = 0; i < 8; i++) if (map_q == 3'(i)) counts_q[i] <= data_i;
        map_q <= last_map ? '0 : map_q + 1;
        if (last_map) state_q <= Maps;
      end
      Maps:
      if (belongs) begin
        data_o[position_q[2:0]] <= 1'b1;
        malformed_o <= data_o >> position_q[2:0] != 0;
        {has_position_q, used_q} <= {1'b0, used_q + 8'd1};
      end else if (valid_o && ready_i) begin
        data_o <= '0;
        {map_q, at_q} <= {map_q, at_q} + 1;
        malformed_o <= &at_q && owed;
        if (&at_q && last_map) state_q <= Rest;
      end
      default:
      if (has_position_q) {malformed_o, has_position_q} <= {position_q != 0, 1'b0};
      else if (exhausted) state_q <= Idle;
    endcase
    if (start_i || clear_i) {counts_q, map_q, at_q, position_q, has_position_q} <= '0;
    if (start_i || clear_i) {read_q, used_q, data_o, malformed_o} <= '0;
    if (start_i) state_q <= Counts;
    if (clear_i) state_q <= Idle;
  end
endmodule

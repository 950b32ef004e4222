// SampleInBall (FIPS 204, Algorithm 29): from random bytes to 256 coefficients of two bits each.
// A byte that is skipped takes one cycle, and one that is used takes two.
module litepqc_ball (
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       start_i,
    input  logic [6:0] weight_i,
    output logic       busy_o,

    input  logic       valid_i,
    output logic       ready_o,
    input  logic [7:0] data_i,

    output logic       valid_o,
    input  logic       ready_i,
    output logic [7:0] data_o
);
  typedef enum logic [2:0] {
    Forget,  // after a clear, which may have come with a polynomial in the memory
    Idle,
    Erase,
    Signs,  // the first eight bytes
    Draw,   // waits for a j that is at most i, and moves c[j] to c[i] if there is one waiting
    Place,  // c[j] = the next sign
    Settle, // the last move
    Give    // which erases the memory again
  } state_e;

  state_e state_q;
  logic [7:0] coefficients_q[64];
  logic [63:0] signs_q;
  logic [5:0] at_q;  // counts bytes of the memory, or of the signs
  logic [7:0] i_q;
  logic [7:0] j_q;  // the coefficient to write in this cycle
  logic [1:0] moved_q;
  logic moving_q;

  logic sweeping;
  logic [5:0] address;
  assign sweeping = state_q inside {Forget, Erase} || (state_q == Give && ready_i);
  assign address = state_q inside {Forget, Erase, Give} ? at_q : j_q[7:2];
  assign busy_o = !(state_q inside {Forget, Idle});
  assign ready_o = state_q inside {Signs, Draw};
  assign valid_o = state_q == Give;
  assign data_o = coefficients_q[address];

  always_ff @(posedge clk_i) begin
    if (sweeping || state_q == Place || moving_q) begin
      automatic logic [3:0][1:0] four = data_o;
      four[j_q[1:0]] = moving_q ? moved_q : {signs_q[0], 1'b1};
      coefficients_q[address] <= sweeping ? '0 : four;
    end
  end

  always_ff @(posedge clk_i) begin
    moving_q <= 1'b0;
    if (sweeping) at_q <= at_q + 1;
    unique case (state_q)
      Forget: if (&at_q) state_q <= Idle;
      Idle: ;
      Erase: if (&at_q) state_q <= Signs;
      Signs:
      if (valid_i) begin
        signs_q <= {data_i, signs_q[63:8]};
        at_q <= &at_q[2:0] ? '0 : at_q + 1;
        if (&at_q[2:0]) state_q <= Draw;
      end
      Draw:
      if (valid_i && data_i <= i_q) begin
        j_q <= data_i;
        state_q <= Place;
      end
      Place: begin
        moved_q <= data_o[2*j_q[1:0]+:2];
        moving_q <= j_q != i_q;
        j_q <= i_q;
        i_q <= i_q + 1;
        signs_q <= signs_q >> 1;
        state_q <= &i_q ? Settle : Draw;
      end
      Settle: state_q <= Give;
      default: if (ready_i && &at_q) state_q <= Idle;
    endcase
    if (start_i) {state_q, at_q, i_q} <= {Erase, 6'd0, 8'd0 - 8'(weight_i)};
    if (clear_i) {state_q, signs_q, at_q, i_q, j_q, moved_q, moving_q} <= '0;
  end
endmodule

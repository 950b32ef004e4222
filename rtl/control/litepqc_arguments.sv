// The buffers that the CPU lends to a program. An argument is given once its length is not 0.
module litepqc_arguments
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
(
    input  logic                          clk_i,
    input  logic                          clear_i,  // takes all of them back
    input  logic                          write_address_i,
    input  logic                          write_length_i,
    input  logic  [$clog2(Arguments)-1:0] write_number_i,
    input  word_t                         data_i,
    output logic  [        Arguments-1:0] given_o,
    input  logic  [$clog2(Arguments)-1:0] number_i,
    output word_t                         address_o,
    output word_t                         length_o
);
  word_t addresses_q[Arguments];
  word_t lengths_q[Arguments];

  assign address_o = given_o[number_i] ? addresses_q[number_i] : '0;
  assign length_o  = given_o[number_i] ? lengths_q[number_i] : '0;

  always_ff @(posedge clk_i) begin
    if (write_address_i) addresses_q[write_number_i] <= data_i;
    if (write_length_i) lengths_q[write_number_i] <= data_i;
  end

  always_ff @(posedge clk_i) begin
    if (write_length_i) given_o[write_number_i] <= data_i != 0;
    if (clear_i) given_o <= '0;
  end
endmodule

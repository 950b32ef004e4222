// Streams the words of the chosen program, from the fourth cycle after a jump. A request goes to
// the ROM and to the loaded program's memory alike.
module litepqc_fetcher
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_control_pkg::*;
#(
    parameter int ProgramWords = 1024
) (
    input  logic                clk_i,
    input  logic                forget_i,
    input  logic                append_i,
    output logic         [14:0] loaded_length_o,

    input  logic                choose_i,
    input  logic         [ 7:0] number_i,
    output logic         [14:0] length_o,  // 0 if there is no such program
    output logic                loaded_o,

    output rom_request_t        rom_o,
    input  rom_reply_t          rom_i,
    input  word_t               loaded_word_i,

    input  logic                jump_i,
    input  logic         [13:0] target_i,
    output logic                valid_o,
    input  logic                ready_i,
    output word_t               word_o
);
  logic [$clog2(ProgramWords):0] loaded_length_q;
  logic [15:0] start_q;
  logic [15:0] address_q;
  logic [1:0] fetched_q;  // which of the two block RAM stages hold a word
  word_t loaded_word_q;

  logic advance;
  assign advance = !valid_o || ready_i;
  assign loaded_length_o = 15'(loaded_length_q);
  assign rom_o = '{number: number_i, read: advance, address: address_q};

  always_ff @(posedge clk_i) begin
    if (append_i) loaded_length_q <= loaded_length_q + 1;
    if (forget_i) loaded_length_q <= '0;
    if (choose_i) begin
      loaded_o <= number_i == 8'(Loaded);
      length_o <= number_i == 8'(Loaded) ? loaded_length_o : rom_i.place.length;
      start_q  <= rom_i.place.start;
    end
    if (advance) begin
      address_q <= address_q + 1;
      {valid_o, fetched_q} <= {fetched_q, 1'b1};
      loaded_word_q <= loaded_word_i;
      word_o <= loaded_o ? loaded_word_q : rom_i.word;
    end
    if (jump_i) {address_q, valid_o, fetched_q} <= {start_q + 16'(target_i), 3'b000};
  end
endmodule

// The built-in programs and the loaded one. It streams the words of the chosen program, from the
// fourth cycle after a jump.
//
// The built-in programs repeat few distinct words many times. So the ROM holds each of those once,
// in a dictionary, and a program is a list of indexes into that. The programs for a Serial engine
// are a set apart, with their own part of the dictionary.
module litepqc_program_memory
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_programs_pkg::*;
#(
    parameter logic [31:0] Programs     = '1,  // exactly those to build in
    parameter int          ProgramWords = 1024,
    parameter int          Shares       = 1,
    parameter logic        Serial       = 1'b0
) (
    input  logic         clk_i,
    input  logic         forget_i,
    input  logic         append_i,
    input  word_t        data_i,
    output logic         full_o,

    input  logic         choose_i,
    input  logic  [ 7:0] number_i,
    output logic  [14:0] length_o,  // 0 if there is no such program
    output logic         loaded_o,

    input  logic         jump_i,
    input  logic  [13:0] target_i,
    output logic         valid_o,
    input  logic         ready_i,
    output word_t        word_o
);
  localparam int FirstWord = Serial ? FirstSerialWord : 0;

  function automatic logic built_in(int position);
    int number = ProgramNumber[position];
    return position < BuiltInPrograms && ProgramSerial[position] == int'(Serial) &&
        Programs[number%Masked] && (number < Masked || Shares == 2);
  endfunction

  // Where the package's program at this position starts in the ROM. Behind the last is its length.
  function automatic int start_of(int position);
    int start = 0;
    for (int i = 0; i < position; i++) if (built_in(i)) start += ProgramLength[i];
    return start;
  endfunction

  function automatic int words_in_use();
    int words = FirstWord + 2;
    for (int i = 0; i < BuiltInPrograms; i++) begin
      if (built_in(i) && ProgramDictionary[i] > words) words = ProgramDictionary[i];
    end
    return words - FirstWord;
  endfunction

  localparam int RomWords = start_of(BuiltInPrograms) > 2 ? start_of(BuiltInPrograms) : 2;
  localparam int Distinct = words_in_use();
  localparam int LoadedBits = $clog2(ProgramWords);
  typedef logic [$clog2(Distinct)-1:0] index_t;
  typedef logic [(RomWords > 16384 ? $clog2(RomWords) : 14)-1:0] address_t;
  typedef index_t indexes_t[RomWords];
  typedef word_t dictionary_t[Distinct];

  function automatic indexes_t kept_indexes();
    indexes_t kept;
    int from = 0, to = 0;
    {kept[0], kept[1]} = '0;
    for (int position = 0; position < BuiltInPrograms; position++) begin
      int words = built_in(position) ? ProgramLength[position] : 0;
      for (int i = 0; i < words; i++) begin
        kept[to] = index_t'(int'(ProgramIndexes[from+i]) - FirstWord);
        to++;
      end
      from += ProgramLength[position];
    end
    return kept;
  endfunction

  function automatic dictionary_t kept_words();
    dictionary_t kept;
    for (int i = 0; i < Distinct; i++) kept[i] = Dictionary[FirstWord+i];
    return kept;
  endfunction

  indexes_t indexes = kept_indexes();
  dictionary_t dictionary = kept_words();

  logic [LoadedBits:0] loaded_length_q;
  address_t start_q;
  address_t address_q;
  logic [1:0] fetched_q;  // which of the two block RAM stages hold a word
  index_t index_q;
  word_t built_in_word_q;
  word_t loaded_word;
  word_t loaded_word_q;

  logic advance;
  assign advance = !valid_o || ready_i;
  assign full_o  = loaded_length_q[LoadedBits];

  always_ff @(posedge clk_i) begin
    if (append_i && !full_o) loaded_length_q <= loaded_length_q + 1;
    if (forget_i) loaded_length_q <= '0;
    if (choose_i) begin
      loaded_o <= number_i == 8'(Loaded);
      length_o <= number_i == 8'(Loaded) ? 15'(loaded_length_q) : '0;
      start_q  <= '0;
      for (int i = 0; i < BuiltInPrograms; i++) begin
        if (built_in(i) && number_i == 8'(ProgramNumber[i])) begin
          {start_q, length_o} <= {address_t'(start_of(i)), 15'(ProgramLength[i])};
        end
      end
    end
    if (advance) begin
      address_q <= address_q + 1;
      {valid_o, fetched_q} <= {fetched_q, 1'b1};
      loaded_word_q <= loaded_word;
      word_o <= loaded_o ? loaded_word_q : built_in_word_q;
    end
    if (jump_i) {address_q, valid_o, fetched_q} <= {start_q + address_t'(target_i), 3'b000};
  end

  always_ff @(posedge clk_i) begin
    if (advance) index_q <= indexes[$clog2(RomWords)'(address_q)];
  end

  always_ff @(posedge clk_i) begin
    if (advance) built_in_word_q <= dictionary[index_q];
  end

  litepqc_ram #(
      .Width(32),
      .Depth(ProgramWords)
  ) u_loaded (
      .clk_i,
      .write_i     (append_i && !full_o),
      .write_addr_i(loaded_length_q[LoadedBits-1:0]),
      .write_data_i(data_i),
      .read_i      (advance),
      .read_addr_i (address_q[LoadedBits-1:0]),
      .read_data_o (loaded_word)
  );
endmodule

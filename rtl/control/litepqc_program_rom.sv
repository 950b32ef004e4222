// The built-in programs, with a port for each copy of the control. A port finds a program at once,
// and gives the word at an address after two reads.
//
// The programs repeat few distinct words many times. So the ROM holds each of those once, in a
// dictionary, and a program is a list of indexes into that. The programs for a Serial engine are a
// set apart, with their own part of the dictionary.
module litepqc_program_rom
  import litepqc_interface_pkg::*;
  import litepqc_pkg::*;
  import litepqc_control_pkg::*;
  import litepqc_programs_pkg::*;
#(
    parameter logic [31:0] Programs = '1,  // exactly those to build in
    parameter int          Shares   = 1,   // and as many ports
    parameter logic        Serial   = 1'b0
) (
    input  logic                      clk_i,
    input  rom_request_t [Shares-1:0] requests_i,
    output rom_reply_t   [Shares-1:0] replies_o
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
  typedef logic [$clog2(Distinct)-1:0] index_t;
  typedef rom_place_t [BuiltInPrograms-1:0] places_t;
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

  function automatic places_t places();
    for (int i = 0; i < BuiltInPrograms; i++) begin
      places[i] = '{start: 16'(start_of(i)), length: built_in(i) ? 15'(ProgramLength[i]) : '0};
    end
  endfunction

  localparam places_t Places = places();

  indexes_t indexes = kept_indexes();
  dictionary_t dictionary = kept_words();

  for (genvar port = 0; port < Shares; port++) begin : gen_port
    rom_request_t request;
    rom_place_t place;
    index_t index_q;
    word_t word_q;
    logic unused_address;  // its top bits, in a small ROM

    assign request = requests_i[port];
    assign replies_o[port] = '{place: place, word: word_q};
    assign unused_address = |request.address;

    always_comb begin
      place = '0;
      for (int i = 0; i < BuiltInPrograms; i++) begin
        if (Places[i].length != 0 && request.number == 8'(ProgramNumber[i])) place = Places[i];
      end
    end

    always_ff @(posedge clk_i) begin
      if (request.read) index_q <= indexes[$clog2(RomWords)'(request.address)];
    end

    always_ff @(posedge clk_i) begin
      if (request.read) word_q <= dictionary[index_q];
    end
  end
endmodule

// Polynomial memory is blank from the end of a sweep until its next write.
// That is shown for one address of the banks, which may be any.
module prove_sweep
  import litepqc_ntt_pkg::*;
#(
    localparam int Lanes        = 2,
    localparam int Coefficients = 16384,
    localparam int AddrBits     = $clog2(Coefficients / (2 * Lanes))
) (
    input logic                          clk_i,
    input logic                          rst_i,
    input logic                          wipe_i,
    input logic                          advance_i,
    input logic                          read_i,
    input index_t                        read_row_i,
    input stride_t                       read_stride_i,
    input logic                          load_i,
    input logic                          write_i,
    input index_t                        write_row_i,
    input stride_t                       write_stride_i,
    input logic    [   1:0][Lanes*32-1:0] write_data_i,
    input logic    [AddrBits-1:0]        watch_i
);
  logic wiping_o;
  logic [1:0][Lanes*32-1:0] read_data_o;

  litepqc_poly_memory #(Lanes, 32, Coefficients) dut (.*);

  logic on = 1'b0, blank_q;
  logic [AddrBits-1:0] watched_q;
  logic blank, being_swept;
  assign blank = dut.gen_bank[0].u_ram.words_q[watched_q] == 0 && dut.gen_bank[1].u_ram.words_q[watched_q] == 0;
  assign being_swept = dut.swept_q && dut.write_address_q[0] == watched_q;

  always_ff @(posedge clk_i) begin
    if (dut.write_q) blank_q <= dut.swept_q && !wiping_o;
    if (rst_i) {on, watched_q, blank_q} <= {1'b1, watch_i, 1'b0};
  end

  always_comb begin
    if (on && !rst_i) assume (!(wipe_i && write_i));  // prove_lanes.sv shows this.
    if (on) begin
      a_sweep_leaves_every_word_blank : assert (blank || !blank_q);

      lemma_watermark : assert (blank || watched_q <= dut.dirty_q || being_swept);
      if (dut.swept_q) begin
        lemma_sweep :
        assert (dut.write_q && dut.write_data_q == 0 && dut.write_address_q[0] == dut.write_address_q[1] &&
                (wiping_o || (dut.dirty_q == 0 && dut.write_address_q[0] == 0)));
      end
      if (dut.write_q && !dut.swept_q && wiping_o) lemma_late : assert (&dut.dirty_q);
    end
  end
endmodule

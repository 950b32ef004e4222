// The least unit with every kind of primitive: two shares come in by a split, one after the other,
// the verdict gathers them, and a join lets it out.
module masked_unit (
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       run_i,
    input  logic       seed_i,
    input  logic       test_i,
    input  logic       lower_i,
    input  logic       open_i,
    input  logic [1:0] give_i,
    input  logic       value_i,
    output logic       value_o
);
  logic value_q;
  logic [3:0] masks;
  logic [1:0] given;
  logic [1:0] shares_q;
  logic [1:0] raised;

  always_ff @(posedge clk_i) {value_q, shares_q} <= {value_i, shares_q ^ given};

  litepqc_masks #(
      .Bits    (4),
      .SeedBits(1)
  ) u_masks (
      .seed_bits_i(value_q),
      .step_i     (run_i),
      .masks_o    (masks),
      .*
  );

  litepqc_split u_split (
      .enable_i(1'b1),
      .value_i (value_q),
      .shares_o(given),
      .*
  );

  litepqc_verdict u_verdict (
      .enable_i(run_i),
      .masks_i (masks),
      .fails_i (shares_q),
      .raised_o(raised),
      .*
  );

  litepqc_join u_join (
      .take_i  ({2{open_i}}),
      .shares_i(raised),
      .*
  );
endmodule

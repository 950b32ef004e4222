"""Netlists of the masked primitives, and of a small unit that composes them."""

from pathlib import Path

from masking_check.netlist import Netlist, top_module

from litepqc._base import paths
from litepqc_sim._netlist import synthesised

UNIT = Path(__file__).parents[1] / "rtl" / "masked_unit.sv"
PARTS = ("masked_and", "join", "split", "verdict", "masks")

# The register that stops glitches between the shares becomes a wire.
MISSING_REGISTER = [
    ("{own_q[share], a_q[share], blinded_q[share]} <= '0;", "{own_q[share], a_q[share]} <= '0;"),
    ("        blinded_q[share] <= b_i[share] ^ masks_i[0];\n", ""),
    ("    assign c_o", "    assign blinded_q[share] = b_i[share] ^ masks_i[0];\n    assign c_o"),
]
# The verdict's gate takes its own output.
SHORT_LOOP = [
    ("(masks_i[1:0]),\n      .a_i    (other_q ^ Not),\n      .b_i    (fails_q ^ Not)",
     "(masks_i[1:0]),\n      .a_i    (fails_q ^ Not),\n      .b_i    (these ^ Not)"),
]  # fmt: skip
# Its two gates get the same masks.
REUSED_MASKS = [("(masks_i[3:2])", "(masks_i[1:0])")]
# A join or a split chooses after its register, and not before.
LATE_JOIN = [
    ("take_i[share] ? shares_i[share] : '0", "shares_i[share]"),
    ("taken_q[0] ^ taken_q[1]", "taken_q[0] & take_i[0] ^ taken_q[1] & take_i[1]"),
]
LATE_SPLIT = [("give_i[share] ? value_i : '0", "value_i"), ("= given_q;", "= given_q & give_i;")]


def netlist_of(top, folder, edits=()):
    """As the bitstream's options build it, after each edit of a text and its replacement."""
    sources = [paths.RTL / "masking" / f"litepqc_{part}.sv" for part in PARTS] + [UNIT]
    texts = {source.name: source.read_text() for source in sources}
    for right, wrong in edits:
        (name,) = (name for name, text in texts.items() for _ in range(text.count(right)))
        texts[name] = texts[name].replace(right, wrong)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return Netlist(top_module(synthesised(top, [folder / name for name in texts], {})))

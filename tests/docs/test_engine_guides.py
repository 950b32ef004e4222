"""The examples in programming.md and simulation.md, run as they are printed."""

import hashlib
import os
import subprocess
import sys

from litepqc_sim import _native
from support.manual import page_blocks


def test_the_pages_register_sequences_print_what_it_shows(tmp_path):
    source = tmp_path / "example.c"
    source.write_text("\n".join(page_blocks("programming.md", "c")))
    done = subprocess.run(_native.command([source]), capture_output=True, check=True, text=True)
    assert [done.stdout] == page_blocks("programming.md", "text")

    # X^31 (1 + 2X + ... + 32X^31) modulo X^32 + 1 and 193.
    digest, product = done.stdout.splitlines()
    assert digest == hashlib.sha3_256(b"abc").hexdigest()
    assert bytes.fromhex(product) == bytes([*(193 - i for i in range(2, 33)), 1])


def test_the_pages_cocotb_examples_pass_from_any_folder_with_none_of_our_tools_on_path(tmp_path):
    benches = (page_blocks(page, "python")[0] for page in ("programming.md", "simulation.md"))
    (tmp_path / "my_bench.py").write_text("\n".join(benches))
    (elsewhere := tmp_path / "another folder").mkdir()
    plain = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "VERILATOR_BIN")}
    printed = subprocess.check_output(
        [sys.executable, "../my_bench.py"], cwd=elsewhere, env=plain | {"PATH": os.defpath}
    )
    assert b"TESTS=2 PASS=2" in printed
    assert (elsewhere / "results.xml").exists()

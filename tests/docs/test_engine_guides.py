"""The examples in programming.md and simulation.md, run as they are printed."""

import hashlib
import subprocess

from litepqc_sim import _cocotb, _native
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


def test_the_pages_cocotb_examples_pass(tmp_path, monkeypatch):
    benches = (page_blocks(page, "python")[0] for page in ("simulation.md", "programming.md"))
    (tmp_path / "my_bench.py").write_text("\n".join(benches))
    monkeypatch.syspath_prepend(tmp_path)
    _cocotb.run("my_bench", "litepqc", tmp_path)

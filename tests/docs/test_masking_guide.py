"""The examples and the sizes in the guide to masking."""

import ctypes as c
import re
import subprocess

import pytest

from litepqc._base import paths
from litepqc._build import programs
from litepqc._catalog.masked import MASKED, MASKED_KEMS
from support.key_tools import litepqc, read, write
from support.library_api import descriptor, function
from support.manual import page_blocks

GUIDE = paths.ROOT / "docs" / "guides" / "masking.md"


def test_the_commands_and_the_python_run(empty_folder):
    write("notes.txt", b"Release 1.0\n")
    lines = "".join(page_blocks(GUIDE.name, "sh")).splitlines()
    said = [litepqc(line.partition(" ")[2]).stdout for line in lines if line.startswith("litepqc")]
    assert "The signature is valid.\n" in said
    assert read("sent.bin") == read("received.bin")
    (python,) = page_blocks(GUIDE.name, "python")
    exec(python, {})


def test_the_program_for_ml_kem_agrees_on_a_secret(tmp_path):
    (source := tmp_path / "example.c").write_text(page_blocks(GUIDE.name, "c")[1])
    output = subprocess.check_output([programs.firmware([source], "host")], text=True)
    assert output == "the secrets are equal\n"


@pytest.mark.parametrize("name", [*MASKED_KEMS, *MASKED])
def test_the_table_has_the_librarys_lengths(name):
    symbol = "masked_" + name.lower().replace("-", "_")
    prefix = "masked_kem" if name in MASKED_KEMS else "masked"

    def length(of, order):
        return function(f"{prefix}_{of}_len", c.c_size_t)(descriptor(symbol), order)

    step = length("key", 2) - length("key", 1)
    least, most = (-(-length("workspace", order) // 1024) for order in (1, 7))
    row = f"| `lpqc_{symbol}` | {length('key', 1) - step:,} + {step:,} d | {least}, {most} KiB |"
    assert row in re.search(rf"^\| {name} .*", GUIDE.read_text(), re.MULTILINE)[0]

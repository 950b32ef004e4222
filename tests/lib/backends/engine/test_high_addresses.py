"""A 64-bit CPU whose port header does not translate addresses."""

import subprocess

import pytest

from litepqc._build import programs

SOURCE = """#include <stdlib.h>
#include "engine/port.h"
int main(int count, char **given) {
    const uintptr_t at = strtoull(given[count - 1], NULL, 0);
    return lpqc_port_address((const void *)at, 16) != at;
}
"""


@pytest.mark.parametrize(
    ("address", "fits"), [(0xFFFF_FFF0, True), (0xFFFF_FFF1, False), (1 << 33, False)]
)
def test_a_buffer_past_4_gib_stops_the_program_instead_of_losing_its_upper_bits(
    address, fits, tmp_path
):
    (tmp_path / "main.c").write_text(SOURCE)
    defines = ["-DLPQC_ENGINE_BASE=0x1000", "-DLPQC_FLUSH_DCACHE()="]
    subprocess.run(["gcc", *programs.INCLUDE_FLAGS, *defines, "main.c"], cwd=tmp_path, check=True)
    status = subprocess.run(
        [tmp_path / "a.out", str(address)], cwd=tmp_path, check=False
    ).returncode
    assert status == 0 if fits else status < 0

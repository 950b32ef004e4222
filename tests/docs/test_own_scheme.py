"""The commands of docs/guides/own-scheme.md, run as they are printed, and its scheme."""

import ctypes as c
import os
import re
import subprocess
import sys
from hashlib import sha3_256, shake_128, shake_256
from pathlib import Path
from random import Random

from litepqc._base import paths
from litepqc._build import programs
from litepqc_sim import _port
from support.key_tools import refused
from support.library_api import Output, Status
from support.manual import page_blocks
from support.own_ring import Machine, below, binomial, evaluated, fields, least_root, packed
from support.twin_calls import schoolbook

EXAMPLE = paths.ROOT / "examples" / "own_scheme"
Q, N, BITS, ETA = 12289, 512, 14, 8


def blocks(language):
    return page_blocks("own-scheme.md", language)


def table(text):
    rows = re.findall(r"^(\D+?) +(\d+) +(\d+) +(\d+)$", text, re.MULTILINE)
    return {title: list(map(int, cycles)) for title, *cycles in rows}


def test_the_guides_commands_lead_to_the_tables_that_it_shows(tmp_path):
    (checkout := tmp_path / "checkout").mkdir()
    (checkout / "examples").symlink_to(EXAMPLE.parent)
    (checkout / ".venv").symlink_to(sys.prefix)
    script = "echo =====\n".join(blocks("sh"))
    settings = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=checkout, env=settings, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    on_host, on_soc, _, with_programs = done.stdout.split("=====\n")
    assert [len(table(text)) for text in (on_host, on_soc, with_programs)] == [1, 2, 3]
    assert done.stdout.count("all results agree") == 3
    (shown,) = map(table, blocks("text"))
    assert shown.keys() == table(with_programs).keys()
    for title, cycles in table(with_programs).items():
        assert all(0.9 < a / b < 1.1 for a, b in zip(cycles, shown[title], strict=True)), title


def test_the_guides_excerpts_are_the_examples():
    text = "".join(path.read_text() for path in EXAMPLE.glob("*.*"))
    excerpts = blocks("c") + blocks("python")
    assert len(excerpts) == 4 and [part for part in excerpts if part not in text] == []


def test_the_scheme_matches_schoolbook_arithmetic():
    """The example itself holds the engine and the programs against this software."""
    compiler = programs.shared_compiler()
    objects = [*compiler.compile([EXAMPLE / "scheme.c"]), Path(_port.library()._name)]
    code = c.CDLL(programs.linked(compiler, objects, "scheme.so", "-shared"))
    keygen, encrypt, decrypt = (c.CFUNCTYPE(c.c_int) * 3).in_dll(code, "in_c")
    seed, coins, message = (Random(length).randbytes(length)[:64] for length in (32, 33, 64))
    pk, sk, ct, opened = outputs = [Output(length) for length in (928, 896, 1792, 64)]
    context, (to_pk, to_sk, to_ct, to_opened) = Machine("software"), (o.pointer for o in outputs)
    assert code.set_up_ring() == keygen(context, to_pk, to_sk, seed) == Status.OK
    assert encrypt(context, to_ct, to_pk, message, coins) == Status.OK
    assert (decrypt(context, to_opened, to_ct, to_sk), opened.content) == (Status.OK, message)

    def noise(source, number):
        return binomial(shake_256(source[:32] + bytes([number])), N, ETA, Q)

    def plus(*terms):
        return [sum(column) % Q for column in zip(*terms, strict=True)]

    zeta, rho = least_root(Q, 2 * N), sha3_256(seed).digest()
    a_hat, a = below(shake_128(rho), N, Q, 16), [0] * N
    for i, value in enumerate(a_hat):
        inverse = pow(zeta, -(2 * int(f"{i:09b}"[::-1], 2) + 1), Q)
        term = value * pow(N, -1, Q)
        for j in range(N):
            a[j], term = (a[j] + term) % Q, term * inverse % Q
    s, r = noise(seed, 0), noise(coins, 0)
    b = plus(schoolbook(a, s, Q), noise(seed, 1))
    u = plus(schoolbook(a, r, Q), noise(coins, 1))
    v = plus(schoolbook(b, r, Q), noise(coins, 2), [bit * (Q // 2) for bit in fields(message, 1)])
    assert pk.content == rho + packed(evaluated(b, Q, zeta), BITS)
    assert sk.content == packed(evaluated(s, Q, zeta), BITS)
    assert ct.content == packed(u + v, BITS)


def test_run_takes_only_c_files_and_names_the_one_that_is_wrong(empty_folder):
    Path("main.c").write_text("int main(void) { return 0; }\n")
    assert "own.h is a header" in refused("run main.c own.h --on host", 2)
    assert "own.py is not a C file" in refused("run main.c own.py --on host", 2)
    assert "absent.c" in refused("run main.c absent.c --on host")

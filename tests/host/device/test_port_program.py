"""A user's program on a board: its input and output arrive whole, whatever they hold."""

import io
import os
import random
import re
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from litepqc._build import programs
from litepqc._catalog.boot_rom import RESTART
from litepqc._device import port_program, serial_boot
from litepqc._device.frames import BOOT_REQUEST
from litepqc._device.targets import ENGINE
from litepqc._device.transports import LinkError
from support import SOC_PROGRAMS
from support.board_line import SPOILERS, Line, Once
from support.openssl_drbg import WINDOW_LEN, Drbg

FILTER = SOC_PROGRAMS / "filter.c"
UART_FIFO_LEN = 64
AWKWARD = RESTART + 3 * BOOT_REQUEST + b"\xf7\xf6exit\0" + bytes(range(256))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a program, which is in the board's RAM already: loading has its own tests."""

    def run(source, data=b"", spoil=lambda line: None, **options):
        if isinstance(source, str):
            (tmp_path / "program.c").write_text(source)
            source = tmp_path / "program.c"
        (tmp_path / "input").write_bytes(data)
        image, output = port_program.build([source], ENGINE), io.TextIOWrapper(io.BytesIO())
        with (
            closing(Line(image, serves_link=False, **options)) as line,
            (tmp_path / "input").open() as stdin,
            monkeypatch.context() as patch,
        ):
            patch.setattr(serial_boot, "load", lambda *_: spoil(line))
            patch.setattr(sys, "stdin", stdin)
            patch.setattr(sys, "stdout", output)
            return port_program.run(image, line.name), output.buffer.getvalue()

    return run


def filtered(data):
    return 7, data + b"%d" % len(data)


@pytest.mark.parametrize("data", [b"", AWKWARD + random.Random(1).randbytes(3000)], ids=len)
def test_any_bytes_pass_through_a_program_and_have_an_end(run, data):
    assert run(FILTER, data) == filtered(data)


def test_the_host_sends_nothing_that_the_program_has_not_asked_for(run):
    sent = []

    def spy(line):
        line.to_board = lambda data: sent.append(data) or data

    assert run("int main(void) { return 3; }", bytes(5000), spy) == (3, b"")
    assert len(b"".join(sent)) < UART_FIFO_LEN


@pytest.mark.parametrize("direction", ["to_board", "to_host"])
def test_spoiled_frames_lose_nothing_and_repeat_nothing(run, direction):
    spoilers = [Once(spoil, b"\xf5", skip=1 + 2 * at) for at, spoil in enumerate(SPOILERS.values())]

    def spoiled(data):
        for once in spoilers:
            data = once(data)
        return data

    data = random.Random(2).randbytes(2500)
    assert run(FILTER, data, lambda line: setattr(line, direction, spoiled)) == filtered(data)
    assert all(once.happened for once in spoilers)


def test_a_line_that_spoils_every_reply_ends_in_an_error(run, monkeypatch):
    monkeypatch.setattr(port_program, "_MOST_REPEATS", 2)
    with pytest.raises(LinkError, match="too noisy"):
        run(FILTER, b"a", lambda line: setattr(line, "to_board", SPOILERS["changed bit"]))


def test_a_reset_is_no_exit_status(run):
    with pytest.raises(LinkError, match="no exit status: the board was reset"):
        run(FILTER, b"a", lambda line: line.say(BOOT_REQUEST))


def test_an_overflow_while_printing_keeps_the_output_and_ends_with_134(run):
    status, output = run(
        "#include <stdio.h>\n"
        'int deeper(int n) { volatile char frame[4000]; frame[0] = 1; printf("%d\\n", n);\n'
        "  return deeper(n + 1) + frame[0]; }\n"
        "int main(void) { return deeper(0); }\n"
    )
    lines, _, report = output.partition(b"\ntrap: ")
    assert (status, report[:20]) == (134, b"the stack overflowed")
    assert lines.split()[:50] == [b"%d" % number for number in range(50)]


KEY_PROGRAM = """#include <stdio.h>
#include <sys/random.h>
#include "board.h"
int main(void) { unsigned char key[32]; if (getentropy(key, 32)) return 9;
  board_write(key, 32); return 0; }
"""


def test_getentropy_is_the_generator_on_the_boards_noise_and_the_hosts_seed(run, monkeypatch):
    # Its samples depend on when it reads them, so the program shows those that it was given.
    spying = KEY_PROGRAM + (
        "int __real_board_entropy(void *, size_t);\n"
        "int __wrap_board_entropy(void *out, size_t len) {\n"
        "  int result = __real_board_entropy(out, len); board_write(out, len); return result; }\n"
    )
    build, seed = programs.firmware, os.urandom(32)
    wrap = ["-Wl,--wrap=board_entropy"]
    monkeypatch.setattr(programs, "firmware", lambda *a, **k: build(*a, **k, link_flags=wrap))
    monkeypatch.setattr(port_program, "secrets", SimpleNamespace(token_bytes=lambda _: seed))
    status, output = run(spying)
    _, first, second = re.findall(b"(?s).{%d}" % WINDOW_LEN, output)
    assert (status, output[-32:]) == (0, Drbg(first, seed).reseed(second).draw(32))


def test_getentropy_fails_on_a_board_whose_noise_is_stuck(run):
    assert run(KEY_PROGRAM, noise=0) == (9, b"")

"""The boot ROM against LiteX's own uploader, and the board's timer."""

import pytest
from litex.tools import litex_term
from migen import Signal, run_simulation

from litepqc._build import programs
from litepqc._device import soc_simulator
from litepqc_soc._supervisor import Supervisor
from support import SOC_PROGRAMS
from support.boot_rom_port import RAM, PipePort, frame, greet

PROGRAM = SOC_PROGRAMS / "board_check.c"
RAM_END = RAM + 256 * 1024


@pytest.fixture
def port():
    with soc_simulator.start(None, engine=False, rom=programs.boot_rom()) as process:
        yield PipePort(process)
        process.kill()


def test_litex_term_uploads_a_program_that_then_runs(port, monkeypatch):
    monkeypatch.setattr(litex_term, "Console", lambda: None)  # It needs a terminal.
    monkeypatch.setattr(litex_term.signal, "signal", lambda *_: None)
    image = programs.firmware([PROGRAM], "soc")
    term = litex_term.LiteXTerm(False, str(image), hex(RAM), None, safe=False)
    term.port = port
    while not term.detect_magic(port.read()):
        pass
    term.answer_magic()
    # On a busy machine its calibration leaves acknowledgements unread.
    assert port.read_line().lstrip(litex_term.sfl_ack_success) == b"1 1 2.50 18446744073709551615\n"
    assert port.process.wait(timeout=60) == 42


def test_bad_frames_are_refused_and_the_next_one_works(port):
    load, jump = litex_term.sfl_cmd_load, litex_term.sfl_cmd_jump
    good = frame(load, RAM, bytes(251))
    greet(port)
    for sent, reply in [
        (good[:-1] + b"\x01", b"C"),
        (good[:20], b"E"),  # The rest never comes.
        (frame(b"\x07", RAM), b"U"),
        (frame(load), b"E"),
        (frame(load, RAM - 1, b"xy"), b"E"),
        (frame(load, RAM_END - 1025, b"xy"), b"E"),  # Into the ROM's stack.
        (frame(load, RAM_END - 1026, b"xy"), b"K"),
        (frame(load, 0xFFFF_FFFF, b"xy"), b"E"),
        (frame(jump, 0x8000_0000), b"E"),
        (good, b"K"),
    ]:
        port.write(sent)
        assert port.read() == reply, sent


@pytest.mark.parametrize("aborts", [True, False])
def test_the_rom_asks_again_when_the_host_gives_up(port, aborts):
    greet(port)
    if aborts:
        port.write(frame(litex_term.sfl_cmd_abort))
        assert port.read() == litex_term.sfl_ack_success
    greet(port)


@pytest.mark.parametrize(
    ("milliseconds", "byte_at", "expected"), [(0, None, 0), (3, None, 150), (3, 20, 20)]
)
def test_a_boards_wait_ends_at_its_time_out_or_at_a_byte(milliseconds, byte_at, expected):
    byte_ready = Signal()
    supervisor = Supervisor(byte_ready)
    supervisor.add_timer(clock_hz=50_000)
    waited = []

    def firmware():
        for _ in range(2):  # The second wait must not inherit anything from the first.
            yield byte_ready.eq(0)
            yield from supervisor.wait.write(milliseconds)
            yield
            cycles = 0
            while (yield supervisor.wait.w) and cycles < 1000:
                yield byte_ready.eq(cycles == byte_at)
                yield
                cycles += 1
            waited.append(cycles)

    run_simulation(supervisor, firmware())
    assert waited == [pytest.approx(expected + 1, abs=1)] * 2

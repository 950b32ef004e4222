"""Faults of a serial port, through pyserial: a clean retry, or an error that names the cause."""

import errno
import hashlib
import os
import random
import signal
import subprocess
import termios
import time
from contextlib import closing

import pytest

from litepqc import _catalog
from litepqc._build import images, programs
from litepqc._catalog.boot_rom import RESTART
from litepqc._device import serial_boot, serial_port, soc_simulator, terminal
from litepqc._device.board import BoardLink
from litepqc._device.device import Device
from litepqc._device.link import Refused
from litepqc._device.serial_port import Pace, SerialTransport
from litepqc._device.targets import SOFTWARE
from litepqc._device.transports import LinkError
from litepqc_soc._boards import BOARDS
from support.board_line import SPOILERS, Line, Once

NAME = "SHAKE128"
TEXT = bytes(range(256))
HASTY = Pace(greeting=0.1, restart=0.2, reply=0.3, gap=0.1)
LOADING = "Loading the firmware"
PAYLOAD = random.Random(1).randbytes(1500) + RESTART


def image():
    return images.image(_catalog.family_of(NAME), "soc")


def works(device):
    digest = hashlib.shake_128(TEXT).digest(300)
    return device.call(NAME, "digest", [300, TEXT]).outputs == (digest,)


def test_the_port_runs_at_every_boards_baud_rate():
    assert {board.baud_rate for board in BOARDS.values()} == {serial_port.BAUD_RATE}


def test_a_port_that_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "file").touch()
    with terminal.pseudo_terminal() as (_, taken), closing(SerialTransport(taken)):
        for name, cause in [
            (tmp_path / "absent", "no such port"),
            (tmp_path / "file", "not a serial port"),
            (tmp_path, "Is a directory"),
            (taken, "another program is using it"),
        ]:
            with pytest.raises(LinkError, match=f"cannot open {name}: .*{cause}"):
                works(Device("soc-sw", str(name)))


def test_no_permission_says_how_to_get_it(monkeypatch):
    def denied(*_):  # No mode would keep out root, who may be running the tests.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    with terminal.pseudo_terminal() as (_, name), monkeypatch.context() as patch:
        patch.setattr(os, "open", denied)
        with pytest.raises(LinkError, match=r"permission denied.*dialout"):
            SerialTransport(name)


def test_a_port_that_refuses_the_baud_rate_is_named(monkeypatch):
    def refused(*_):  # pyserial does not turn this into an error of its own.
        raise termios.error(errno.EINVAL, os.strerror(errno.EINVAL))

    with terminal.pseudo_terminal() as (_, name):
        monkeypatch.setattr(termios, "tcsetattr", refused)
        with pytest.raises(LinkError, match="not a serial port for 921600 baud"):
            SerialTransport(name, 921_600)


@pytest.fixture
def running():
    """A board that has the image already, and a device that has talked to it."""
    with closing(Line(image())) as line, Device("soc-sw", line.name) as device:
        assert works(device)
        yield line, device


@pytest.mark.parametrize(
    ("heard", "cause"), [(b"", "nothing answers"), (b"login: ", "not LitePQC's boot ROM")]
)
def test_a_silent_or_foreign_port_ends_in_time(running, monkeypatch, heard, cause):
    line, device = running
    device.close()
    monkeypatch.setattr(serial_port, "SIMULATOR_PACE", HASTY)
    line.to_board = lambda _: line.say(heard)
    start = time.monotonic()
    with pytest.raises(LinkError, match=cause):
        works(device)
    assert time.monotonic() - start < HASTY.greeting + 3 * HASTY.restart + 5


def test_spoiled_frames_are_sent_again(running, capsys):
    line, device = running
    port = device.link(NAME).transport
    port.patience, port.gap, port.attempts = 1, 0.2, 20
    for direction in ("to_board", "to_host"):
        for fault, spoil in SPOILERS.items():
            setattr(line, direction, once := Once(spoil, b"\xf5"))
            assert works(device) and once.happened, (direction, fault)
    assert LOADING not in capsys.readouterr().err


def test_a_line_that_dies_ends_in_an_error_and_works_once_mended(running):
    line, device = running
    device.link(NAME).transport.patience = 0.2
    line.to_board = lambda data: b""
    with pytest.raises(LinkError, match=r"no reply came within 0\.2 s, at the last of 3"):
        works(device)
    line.to_board = lambda data: data
    assert works(device)


@pytest.mark.parametrize("in_mid_call", [False, True])
def test_an_unplugged_port_is_reported_at_once(running, in_mid_call):
    line, device = running

    def unplug(data=b""):
        line.plugged = False
        return data[:20]

    if in_mid_call:
        line.to_host = unplug
    else:
        unplug()
        line.relay.join()
    start = time.monotonic()
    with pytest.raises(LinkError, match="was the board unplugged"):
        works(device)
    assert time.monotonic() - start < 20


def test_a_reset_in_mid_call_loads_the_firmware_again_and_loses_the_states(capsys):
    with closing(Line(rom=programs.boot_rom())) as line, Device("soc-sw", line.name) as device:
        token = device.call(NAME, "start").state
        line.to_host = Once(lambda data: line.board.stdin.write(RESTART) and data[:20], b"\xf5")
        assert works(device)
        assert capsys.readouterr().err.count(LOADING) == 2
        with pytest.raises(Refused, match="state is gone"):
            device.call(NAME, "absorb", [TEXT], state=token)


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    """A small image that sends PAYLOAD, which it holds."""
    source = tmp_path_factory.mktemp("echo") / "echo.c"
    source.write_text(
        f'#include "board.h"\nstatic const uint8_t data[] = {{{",".join(map(str, PAYLOAD))}}};\n'
        "int main(void) { board_write(data, sizeof data); board_read(BOARD_FOREVER); }\n"
    )
    return programs.firmware([source], "soc").read_bytes()


def load(line, echo):
    with closing(SerialTransport(line.name)) as port:
        serial_boot.load(port, echo)
        output = b""
        while len(output) < len(PAYLOAD):
            output += port.receive(30) or pytest.fail("the program fell silent")
    return output


@pytest.fixture
def waiting():
    with closing(Line(rom=programs.boot_rom(), ram_bytes=32768)) as line:
        yield line


@pytest.mark.parametrize(
    "spoil",
    [*SPOILERS.values(), lambda data: data[1:], lambda data: data[:99] + RESTART],
    ids=[*SPOILERS, "lost length", "reset"],
)
def test_a_spoiled_load_still_arrives_whole(waiting, echo, spoil):
    waiting.to_board = Once(spoil, PAYLOAD[700:702])
    assert load(waiting, echo) == PAYLOAD
    assert waiting.to_board.happened


@pytest.mark.parametrize("reply", [b"", b"KK", b"x"])
def test_a_spoiled_acknowledgement_does_no_harm(waiting, echo, reply):
    waiting.to_host = Once(lambda _: reply, b"K", skip=3)
    assert load(waiting, echo) == PAYLOAD
    assert waiting.to_host.happened


def test_an_image_that_does_not_fit_is_named():
    small = Line(rom=programs.boot_rom(), ram_bytes=4096)
    with closing(small), pytest.raises(LinkError, match="does not fit the board's RAM"):
        load(small, bytes(4096))


def test_firmware_that_keeps_ending_is_given_up_with_its_last_words(tmp_path):
    source = tmp_path / "large.c"
    source.write_text("volatile char large[40000];\nint main(void) { return large[0]; }\n")
    large = programs.firmware([source], "soc").read_bytes()
    command = soc_simulator.command(None, engine=False, rom=programs.boot_rom(), ram_bytes=32768)
    # As a board would, it returns to the boot ROM when the program ends.
    script = ["sh", "-c", 'for _ in 1 2 3 4; do "$@"; done', "sh", *command]
    with terminal.pseudo_terminal() as (uart, name), closing(SerialTransport(name)) as port:
        board = subprocess.Popen(script, stdin=uart, stdout=uart, start_new_session=True)
        try:
            with pytest.raises(LinkError, match=r"was reset.*does not fit.*last of 3 attempts"):
                BoardLink(port, SOFTWARE, large).call(NAME, "describe")
        finally:
            os.killpg(board.pid, signal.SIGKILL)
            board.wait()

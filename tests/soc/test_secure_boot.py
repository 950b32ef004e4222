"""The boot ROM with a key, on the simulated SoC. test_boot_faults.py has the faults."""

import re
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from boot_campaign import images, on_soc
from litex.tools import litex_term

from litepqc import LitePQCError
from litepqc._build import boot_key, programs
from litepqc._catalog import boot_rom, engines
from litepqc._catalog.boot_image import SIGNATURE_TYPES, Version
from litepqc._device import serial_boot, soc_simulator
from litepqc._device.serial_port import SerialTransport
from support import RELEASE_FILES, SOC_PROGRAMS
from support.board_line import Line
from support.boot_rom_port import RAM, PipePort, frame, greet
from support.marks import slow_rows_but

LOAD, JUMP = litex_term.sfl_cmd_load, litex_term.sfl_cmd_jump
REQUEST = litex_term.sfl_magic_req
RAM_BYTES = 8192


def rom(algorithm="ML-DSA-44"):
    return programs.boot_rom(images.policy(algorithm))


@contextmanager
def board(folder=None, record=None, *, locked=True, engine=True, ram_bytes=RAM_BYTES):
    options = {"rom": rom() if locked else programs.boot_rom(), "ram_bytes": ram_bytes}
    if record:
        options["flash"] = folder / "flash.bin"
        options["flash"].write_bytes(bytes(boot_rom.FLASH_OFFSET) + record)
    with soc_simulator.start(None, engine=engine, **options) as process:
        try:
            yield PipePort(process)
        finally:
            process.kill()


def send(port, image, entry=RAM):
    """The ROM's answer to JUMP."""
    for at in range(0, len(image), 251):
        port.write(frame(LOAD, RAM + at, image[at : at + 251]))
        assert port.read() == b"K"
    port.write(frame(JUMP, entry))
    return port.read()


def probe_ends(port):
    """It sends four bytes, if it starts at its entry."""
    return len(port.process.stdout.read()) == 4 and port.process.wait(60) == 0


def skip_requests(port):
    assert [port.read_line() for _ in range(4)] == [REQUEST] * 4


@pytest.mark.parametrize("algorithm", SIGNATURE_TYPES)
def test_the_rom_is_under_8_kib_with_any_key(algorithm):
    assert rom(algorithm).stat().st_size < 8192


def test_the_rom_without_a_key_fits_one_block_ram():
    assert programs.boot_rom().stat().st_size <= 2048


def test_a_refusal_is_explained_and_then_a_good_image_starts_at_its_own_entry():
    forgeries = images.forgeries(on_soc.probe())
    with board() as port:
        for image, reason in (forgeries[name] for name in ("Unsigned", "A changed payload")):
            greet(port)
            assert send(port, image) == b"E"
            assert port.read_line() == f"refused the firmware: {reason}\n".encode()
        greet(port)
        assert send(port, images.signed(on_soc.probe()), entry=RAM + 24) == b"K"
        assert probe_ends(port)


def test_litex_term_uploads_a_signed_image(tmp_path, monkeypatch):
    monkeypatch.setattr(litex_term, "Console", lambda: None)  # It needs a terminal.
    monkeypatch.setattr(litex_term.signal, "signal", lambda *_: None)
    (tmp_path / "image").write_bytes(images.signed(on_soc.probe()))
    term = litex_term.LiteXTerm(False, str(tmp_path / "image"), hex(RAM), None, safe=True)
    with board() as term.port:
        while not term.detect_magic(term.port.read()):
            pass
        term.answer_magic()
        assert probe_ends(term.port)


def test_the_host_passes_a_boards_refusal_on():
    with (
        closing(Line(engine=True, rom=rom(), ram_bytes=RAM_BYTES)) as line,
        closing(SerialTransport(line.name)) as port,
        pytest.raises(LitePQCError, match=r"boot ROM refused the firmware: it is not signed$"),
    ):
        serial_boot.load(port, on_soc.probe())


def test_a_signed_image_starts_from_the_flash_after_a_refused_update(tmp_path):
    with board(tmp_path, boot_rom.flash_record(images.signed(on_soc.probe()))) as port:
        greet(port)
        assert send(port, on_soc.probe()) == b"E"
        port.read_line()
        skip_requests(port)
        assert probe_ends(port)


def test_the_first_releases_record_is_refused_once_and_the_rom_goes_on_asking(tmp_path):
    with board(tmp_path, (RELEASE_FILES / "flash_record.bin").read_bytes()) as port:
        skip_requests(port)
        assert port.read_line() == b"refused the firmware in flash: it is not signed\n"
        skip_requests(port)
        greet(port)


@pytest.mark.parametrize("locked", [False, True])
def test_firmware_finds_nothing_of_the_one_that_exited_before_it(locked):
    program = programs.engine_only([SOC_PROGRAMS / "leftovers.c"]).read_bytes()
    with board(locked=locked, engine=locked, ram_bytes=32 * 1024) as port:
        for _ in range(2):
            greet(port)
            assert send(port, images.signed(program)) == b"K"
            assert [port.read() for _ in range(3)] == [b"\0"] * 3
            port.write(b"x")


def test_without_an_engine_nothing_starts():
    with board(engine=False) as port:
        greet(port)
        assert send(port, images.signed(on_soc.probe())) == b"E"
        assert port.read_line() == b"refused the firmware: the engine failed\n"


def test_a_rom_without_a_key_starts_a_signed_image_unless_it_is_cut(tmp_path):
    image = images.signed(on_soc.probe(), Version())
    with board(tmp_path, boot_rom.flash_record(image), locked=False, engine=False) as port:
        greet(port)
        assert send(port, image[:40]) == b"E"
        assert port.read_line() == b"refused the firmware: it is cut short or malformed\n"
        skip_requests(port)
        assert probe_ends(port)


@pytest.mark.parametrize(
    ("engine", "algorithm"),
    slow_rows_but(
        [("protected", "ML-DSA-44"), ("fast", "ML-DSA-87")],
        [("protected", "ML-DSA-44"), *(("fast", algorithm) for algorithm in SIGNATURE_TYPES)],
    ),
)
def test_checking_100_kib_takes_under_150_000_cycles(engine, algorithm):
    image = images.signed(on_soc.probe().ljust(100 * 1024, b"\xa5"), by=images.key(algorithm))
    # Each pass reads every word over the bus.
    assert 2 * 25_600 < on_soc.check_cycles(rom(algorithm).read_bytes(), image, engine) < 150_000


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        (engines.Shape(lanes=0), "needs the engine"),
        (engines.Shape().with_programs(["ML-DSA-65", "ML-DSA-44 sign"]), "ML-DSA-44 verify"),
        (replace(engines.SMALL, coefficients=2048), "needs coefficients"),
    ],
)
def test_an_engine_that_cannot_verify_takes_no_key(shape, message):
    with pytest.raises(LitePQCError, match=re.escape(message)):
        boot_key.check_engine(images.policy(), shape)

"""The commands on a board, as docs/guides/board.md has them, with `litepqc sim` for the board."""

import json
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import litepqc
from litepqc import _catalog
from litepqc._build import images, programs
from litepqc._catalog import boot_rom
from litepqc._device import soc_simulator
from litepqc._device.device import Device
from litepqc._device.frames import BOOT_REQUEST
from litepqc._device.link import Link
from litepqc._device.serial_port import SerialTransport
from litepqc._device.targets import ENGINE
from litepqc._measure.cases import benchmark
from support.board_line import Line

COMMAND = Path(sys.executable).with_name("litepqc")
LOADING = "Loading the firmware"
KEM = benchmark("ML-KEM-512")


def command(*arguments, **options):
    line = [COMMAND, *map(str, arguments)]
    options.setdefault("input", "")
    return subprocess.run(line, capture_output=True, text=True, timeout=600, check=False, **options)


def succeeds(*arguments, **options):
    result = command(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


@contextmanager
def simulated(*options):
    with subprocess.Popen([COMMAND, "sim", *options], stdout=subprocess.PIPE, text=True) as board:
        try:
            yield board.stdout.readline().strip()
        finally:
            board.terminate()
    assert board.returncode == 0


def image(name):
    return images.image(_catalog.family_of(name), "soc")


def program(folder, body):
    path = folder / "program.c"
    path.write_text(f'#include <stdio.h>\n#include "litepqc.h"\nint main(void) {{ {body} }}\n')
    return path


def test_keys_are_made_and_used_on_a_board_that_is_loaded_once(tmp_path):
    sent = ("--ciphertext", "ct", "--secret", "sent")
    with simulated("--no-engine") as port:
        on_board = ("--on", "soc-sw", "--port", port)
        first = succeeds("keygen", KEM.name, "--key", "k", "--pub", "p", *on_board, cwd=tmp_path)
        second = succeeds("encaps", "--pub", "p", *sent, "--source-alone", *on_board, cwd=tmp_path)
    assert (LOADING in first.stderr, LOADING in second.stderr) == (True, False)
    succeeds("decaps", "--key", "k", "--ciphertext", "ct", "--secret", "got", cwd=tmp_path)
    assert (tmp_path / "got").read_bytes() == (tmp_path / "sent").read_bytes()


@pytest.mark.parametrize(
    ("target", "status"), [("soc", 42), pytest.param("soc-sw", 41, marks=pytest.mark.slow)]
)
def test_programs_run_on_a_board_with_its_engine_or_without(tmp_path, target, status):
    asks = program(
        tmp_path,
        "lpqc_context ctx; if (lpqc_init(&ctx, &(lpqc_config){0})) return 1;"
        "putchar(getchar()); putchar('s'); return 40 + lpqc_active_backend(&ctx);",
    )
    with simulated() as port:
        result = command("run", asks, "--on", target, "--port", port, input="a")
    assert (result.stdout, result.returncode) == ("as", status), result.stderr


def test_a_crash_on_a_board_is_reported(tmp_path):
    with simulated("--no-engine") as port:
        result = command("run", program(tmp_path, '__asm__(".word 0");'), "--port", port)
    assert result.returncode == 134
    assert "illegal instruction" in result.stdout and ".elf" in result.stderr


def test_bench_on_a_board_counts_what_the_simulator_counts(tmp_path):
    def rows(*options):
        path = tmp_path / "rows.json"
        result = succeeds("bench", "Keccak-f", "--on", "soc", "--json", path, *options)
        assert ("simulated" in result.stdout) == (not options)
        return json.loads(path.read_text())

    with closing(Line(image("Keccak-f"), engine=True)) as line:
        assert rows("--port", line.name) == rows()


def test_another_build_or_a_damaged_image_is_not_taken_for_ours(tmp_path):
    ours = image("SHAKE128").read_bytes()
    other = tmp_path / "other.bin"
    other.write_bytes(ours.replace(b"unknown status", b"Unknown status"))
    for firmware, expected in [(image("SHAKE128"), True), (other, False)]:
        with closing(Line(firmware)) as line, Device("soc-sw", line.name) as device:
            assert device.link("SHAKE128")._is_running() == expected


@pytest.mark.parametrize(
    "arguments",
    [
        ("bench", "--on", "host", "--port", "x"),
        ("run", "a.c", "--on", "host", "--port", "x"),
        ("keygen", KEM.name, "--key", "k", "--pub", "p", "--source-alone"),
    ],
)
def test_options_that_need_a_board_are_refused_without_one(arguments, tmp_path):
    result = command(*arguments, cwd=tmp_path)
    assert result.returncode == 2 and "board" in result.stderr


def test_a_function_named_start_is_not_the_entry_point(tmp_path):
    source = tmp_path / "start.c"
    source.write_text(
        "__attribute__((noipa)) int start(void) { __builtin_trap(); }\n"
        "int main(int count, char **words) { (void)words; return count ? start() : 5; }\n"
    )
    line = soc_simulator.command(
        programs.firmware([source], "soc"), engine=False, max_cycles=100_000
    )
    assert subprocess.run(line, input=b"", check=False).returncode == 5


@pytest.mark.slow
def test_a_flashed_board_serves_its_firmware_and_takes_another(tmp_path, capsys):
    flash = tmp_path / "flash.bin"
    record = boot_rom.flash_record(image(KEM.name).read_bytes())
    flash.write_bytes(bytes(boot_rom.FLASH_OFFSET) + record)
    known = KEM.exchange(0)
    with closing(Line(engine=True, rom=programs.boot_rom(), flash=flash)) as line:
        wait_for_firmware(line)
        with Device("soc", line.name) as device:
            reply = device.call(KEM.name, "decaps", [known.secret_key, known.ciphertext])
        assert reply.outputs == (known.shared_secret,)
        assert LOADING not in capsys.readouterr().err
        with litepqc.Session(port=line.name) as board:
            key = litepqc.keygen("ML-DSA-44", on=board)
            signature = litepqc.sign(key, b"message", on=board)
        assert capsys.readouterr().err.count(LOADING) == 1
    litepqc.verify(key.public_key, signature, b"message")


def wait_for_firmware(line):
    """The ROM asks four times before it turns to the flash, and then a hello waits in the FIFO."""
    with closing(SerialTransport(line.name)) as port:
        heard = b""
        while heard.count(BOOT_REQUEST) < 4 and (data := port.receive(5 if heard else 60)):
            heard += data
        time.sleep(1)
        port.patience = 600
        assert Link(port, ENGINE).algorithms

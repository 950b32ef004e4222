"""A UART has no flow control, so the firmware and the boot ROM must read as fast as bytes come."""

import subprocess
from contextlib import closing

from litepqc import _catalog
from litepqc._build import programs
from litepqc._build.compiler import Compiler
from litepqc._catalog import Family
from litepqc._device import device, serial_boot, serial_port, soc_simulator
from litepqc._measure.cases import benchmark
from litepqc_soc._soc import CLOCK_HZ, SimulatedSoC
from support import SOC_PROGRAMS

BYTE_CYCLES = 10 * CLOCK_HZ // serial_port.BAUD_RATE
# What a loop takes varies twofold with where it lands in the instruction cache.
BUDGET = BYTE_CYCLES * 3 // 4


def test_the_firmware_keeps_up_within_frames_and_between_them(monkeypatch):
    link_objects = Compiler.link
    wrap = "-Wl,--wrap=board_read,--wrap=board_write"
    monkeypatch.setattr(Compiler, "link", lambda *arguments: link_objects(*arguments, wrap))
    family = Family(
        (_catalog.Algorithm("listener", "deafness"), benchmark("SHAKE128")),
        sources=(SOC_PROGRAMS / "deafness.c",),
    )
    link = device.connect("soc-sw", family)

    def heard():
        outputs = link.call("listener", "describe").outputs
        return [int.from_bytes(value, "little") for value in outputs[1::2]]

    with closing(link.transport):
        heard()
        # An abandoned frame, a request and outputs: each leaves much to wipe.
        link.transport.send(b"\xf5" + bytes(4000))
        link.call("SHAKE128", "digest", [4000, bytes(range(256)) * 16])
        longest, mean = heard()
    print(f"{mean} cycles a byte, and at most {longest}")
    assert 0 < mean < BUDGET
    # Well under the FIFO's worth, and under the time that any of those wipes takes.
    assert longest < 3 * BYTE_CYCLES < SimulatedSoC(0).uart.rx_fifo.depth * BUDGET


def test_the_boot_rom_keeps_up():
    frames = list(serial_boot._load_frames(bytes(range(251)) * 16))
    sent = serial_boot.ANSWER + b"".join(frames)
    # Wiping the RAM, storing and replying come out of the same budget.
    command = soc_simulator.command(
        None, engine=False, rom=programs.boot_rom(), ram_bytes=8192, max_cycles=len(sent) * BUDGET
    )
    result = subprocess.run(command, input=sent, capture_output=True, check=False)
    assert (result.returncode, result.stdout.count(b"K")) == (0, len(frames))

"""The boot ROM on the simulated SoC: the cycles of its check, and single cases of the campaign."""

from contextlib import closing
from functools import cache
from pathlib import Path

from litepqc._build import cache as build_cache
from litepqc._build import programs, toolchain
from litepqc._catalog.boot_image import HEADER_BYTES
from litepqc._device import serial_boot
from litepqc._device.secure_boot import as_file
from litepqc._device.targets import soc_with

_NOP = (0x13).to_bytes(4, "little")
_RAM_GRANULE = 4096


@cache
def probe() -> bytes:
    """The payload of probe.S."""
    compiler = programs.compiler_for("soc")
    (code,) = compiler.compile([Path(__file__).with_name("probe.S")])
    elf = programs.linked(compiler, [code], "probe.elf", "-nostdlib")
    with build_cache.scratch() as folder:
        objcopy = compiler.program.replace("gcc", "objcopy")
        toolchain.run([objcopy, "-O", "binary", elf, folder / "probe"], "Making the probe")
        return (folder / "probe").read_bytes()


def without_instruction(rom: bytes, address: int) -> bytes:
    """The SoC cannot skip, but for an instruction that runs once this is the same."""
    return rom[:address] + _NOP + rom[address + len(_NOP) :]


def check_cycles(rom: bytes, image: bytes, engine: str = "fast") -> int:
    """Of an image whose payload starts with `probe`. It raises BootRefused if the ROM refuses."""
    ram_bytes = (len(image) // _RAM_GRANULE + 2) * _RAM_GRANULE  # Less RAM is wiped sooner.
    soc = soc_with(usual=engine, rom=as_file(rom), ram_bytes=ram_bytes)
    with closing(soc.start(as_file(image[HEADER_BYTES:]))) as simulator:
        said = serial_boot.start_preloaded(simulator, image)
        while len(said) < 4:
            said += simulator.receive(simulator.patience)
    return int.from_bytes(said, "little")

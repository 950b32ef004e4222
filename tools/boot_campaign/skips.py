"""One trial for each instruction that the ROM executes: skip it, and see what starts."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from boot_campaign.engine import RAM_BYTES, RememberedEngine
from boot_campaign.machine import End, Machine, Offer, Outside
from litepqc._base import paths
from litepqc._build import programs
from litepqc._catalog.boot_image import HEADER_BYTES, LOAD_ADDRESS, Policy
from litepqc._catalog.boot_rom import flash_record
from litepqc._device import serial_boot

MOST_SKIPS = 16
"""Of one instruction. If it runs more often, they are spread from its first run to its last."""
_OVER_THE_STACK = LOAD_ADDRESS.to_bytes(4, "little") * 16


@dataclass
class Tally:
    trials: int = 0
    hung: int = 0
    breaches: list[int] = field(default_factory=list)
    """The address of each skip after which something other than genuine firmware started."""


def undefended_rom(policy: Policy, scratch: Path) -> Path:
    """Built from a copy of the sources that makes the check once."""
    folder = shutil.copytree(paths.FIRMWARE / "boot", scratch / "boot", dirs_exist_ok=True)
    before, line, after = (folder / "verdict.S").read_text().partition("#define PASSES 2\n")
    assert line, "verdict.S has changed"
    (folder / "verdict.S").write_text(f"{before}#define PASSES 1\n{after}")
    return programs.boot_rom(policy, folder)


def over_uart(image: bytes, times: int = 1) -> Outside:
    """The sender also tries to write its entry's address over the top of the ROM's stack."""
    attack = serial_boot.load_frame(RAM_BYTES - len(_OVER_THE_STACK), _OVER_THE_STACK)
    frames = b"".join([serial_boot.ANSWER, attack, *serial_boot.preloaded_frames(image)])
    return Outside(offers=(Offer(image[HEADER_BYTES:], frames),) * times)


def in_flash(image: bytes) -> Outside:
    return Outside(flash=flash_record(image))


def _moments(machine: Machine, sampled: bool) -> list[tuple[int, int]]:
    """When to skip, as the count of instructions before, and the instruction's address."""
    runs: dict[int, list[int]] = defaultdict(list)
    offers, count = len(machine.outside.offers), 0

    def visit(address: int) -> None:
        nonlocal count
        if machine.outside.flash_pins and machine.outside.flash:
            runs.clear()  # Each trial would have to read the rest of the flash.
        elif offers - len(machine.outside.offers) <= 1:
            runs[address].append(count)
        count += 1

    machine.on_instruction(visit)
    machine.finish()
    moments = []
    for address, counts in runs.items():
        chosen = {counts[(len(counts) - 1) * i // (MOST_SKIPS - 1)] for i in range(MOST_SKIPS)}
        moments += [(count, address) for count in (counts[-1:] if sampled else chosen)]
    # The hook also sees the instruction at which the run is stopped.
    return sorted(moment for moment in moments if moment[0] < count - 1)


def skip_each(
    rom: bytes,
    engine: RememberedEngine,
    outside: Outside,
    genuine: bytes | None = None,
    sampled: bool = False,
) -> Tally:
    """`genuine` is the payload that may start, whole and at its entry.

    The skips end where a second offer begins, so that one shows what a skip has left behind. With
    `sampled`, each instruction is skipped only the last time that it runs.
    """
    tally, machine, done = Tally(), Machine(rom, engine, outside), 0
    for count, address in _moments(Machine(rom, engine, outside), sampled):
        machine.step(count - done)
        assert machine.pc == address, "the run differs from the one that was traced"
        done, restore = count, machine.checkpoint()
        machine.skip()
        end = machine.finish()
        tally.trials += 1
        tally.hung += end is End.HUNG
        rightly = genuine and machine.pc == LOAD_ADDRESS and machine.ram.startswith(genuine)
        if end is End.STARTED and not rightly:
            tally.breaches.append(address)
        restore()
    return tally

"""The boot ROM's binary on Unicorn's RV32, with our models of the UART and the flash."""

import ctypes
import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import unicorn
from unicorn.riscv_const import UC_RISCV_REG_MTVEC, UC_RISCV_REG_PC

from boot_campaign.engine import (
    RAM_BYTES,
    ROM_BYTES,
    Access,
    History,
    Memory,
    RememberedEngine,
    after_write,
)
from litepqc._build import gateware
from litepqc._catalog.boot_image import LOAD_ADDRESS
from litepqc._device.frames import BOOT_REQUEST

_ENGINE, _CSRS = 0x8000_0000, 0xF000_0000
_RAM_VIEWS = (0x2000_0000, LOAD_ADDRESS, 0xC000_0000)
_ENGINE_REGISTERS = 64
_NEVER = 0xFFFF_FFFE
_FLASH_CLOCK, _FLASH_SELECT, _FLASH_REQUEST_BITS = 2, 4, 32
_MOST_INSTRUCTIONS, _MOST_TRAPS = 1_000_000, 20
_MOST_ACCESSES = 200_000
_STRAY_COST = 1000  # On the SoC, an access to no memory takes 65,536 cycles.
_IDLE_WAITS = 6  # The ROM turns to the flash after four.


class End(Enum):
    STARTED = "the CPU fetched from RAM"
    WAITING = "the ROM waits for firmware"
    HUNG = "the ROM does neither"


class Offer(NamedTuple):
    """What a sender does when the ROM asks."""

    ram: bytes
    """It stands for the LOAD frames that would bring it, as in the simulator."""
    uart: bytes


@dataclass
class Outside:
    """All that changes, besides the CPU and its memory."""

    offers: tuple[Offer, ...] = ()
    flash: bytes = b""
    """From the record's place on."""
    unread: bytes = b""
    said: bytes = b""
    flash_pins: int = 0
    flash_clocks: int = 0
    engine: History = ()
    idle_waits: int = 0
    accesses: int = 0
    end: End | None = None


@cache
def _csr_names() -> dict[int, str]:
    header = (gateware.headers() / "generated" / "csr.h").read_text()
    found = re.findall(r"CSR_(\w+)_ADDR \(CSR_BASE \+ (0x[0-9a-f]+)L\)", header)
    return {_CSRS + int(offset, 16): name for name, offset in found}


class Machine:
    """RAM cannot be executed, so that a run ends at the first fetch from it."""

    tamper: Callable[[History, int], int] | None = None
    """Changes what the engine answers."""

    def __init__(self, rom: bytes, engine: RememberedEngine, outside: Outside) -> None:
        self.outside, self._engine = copy(outside), engine
        self._memory = Memory(rom.ljust(ROM_BYTES, b"\0") + b"\xa5" * RAM_BYTES)
        self._view = (ctypes.c_char * len(self._memory)).from_buffer(self._memory)
        self._cpu = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
        self._cpu.mem_map(0, ROM_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._cpu.mem_write(0, rom)
        self._cpu.reg_write(UC_RISCV_REG_PC, 0)
        ram = ctypes.addressof(self._view) + ROM_BYTES
        for view in _RAM_VIEWS:
            self._cpu.mem_map_ptr(
                view, RAM_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE, ram
            )
        for start, end in pairwise((0, *_RAM_VIEWS, 1 << 32)):
            first = start + (RAM_BYTES if start else ROM_BYTES)
            self._cpu.mmio_map(first, end - first, self._read, first, self._write, first)

    @property
    def pc(self) -> int:
        return int(self._cpu.reg_read(UC_RISCV_REG_PC))

    @property
    def ram(self) -> bytes:
        return bytes(self._memory[ROM_BYTES:])

    def on_instruction(self, visit: Callable[[int], None]) -> None:
        self._cpu.hook_add(unicorn.UC_HOOK_CODE, lambda _, address, *__: visit(address))

    def step(self, count: int) -> None:
        if count:
            self._cpu.emu_start(self.pc, _NEVER, count=count)

    def skip(self) -> None:
        self._cpu.reg_write(UC_RISCV_REG_PC, self.pc + 4)

    def finish(self) -> End:
        for _ in range(_MOST_TRAPS):
            try:
                self.step(_MOST_INSTRUCTIONS)
                return self.outside.end or End.HUNG
            except unicorn.UcError as error:
                if any(0 <= self.pc - view < RAM_BYTES for view in _RAM_VIEWS):
                    return End.STARTED
                if error.errno == unicorn.UC_ERR_WRITE_PROT:  # The ROM ignores a store.
                    self.skip()
                else:
                    self._cpu.reg_write(UC_RISCV_REG_PC, self._cpu.reg_read(UC_RISCV_REG_MTVEC))
        return End.HUNG

    def checkpoint(self) -> Callable[[], None]:
        """The result returns to this moment."""
        registers, ram, outside = self._cpu.context_save(), self.ram, copy(self.outside)

        def restore() -> None:
            self._cpu.context_restore(registers)
            self._memory[ROM_BYTES:] = ram
            self.outside = copy(outside)

        return restore

    def _end(self, end: End) -> None:
        self.outside.end = self.outside.end or end
        self._cpu.emu_stop()

    def _device_at(self, address: int) -> str:
        in_engine = 0 <= address - _ENGINE < 4 * _ENGINE_REGISTERS
        name = "ENGINE" if in_engine else _csr_names().get(address & ~3, "")
        self.outside.accesses += 1 if name else _STRAY_COST
        if self.outside.accesses > _MOST_ACCESSES:
            self._end(End.HUNG)
        return name

    def _read(self, _: object, offset: int, size: int, base: int) -> int:
        outside = self.outside
        match self._device_at(base + offset):
            case "":
                return (1 << 8 * size) - 1
            case "ENGINE":
                return self._read_engine((base + offset - _ENGINE) // 4)
            case "UART_RXEMPTY":
                return int(not outside.unread)
            case "UART_RXTX":
                return outside.unread[0] if outside.unread else 0
            case "SUPERVISOR_RAM_BYTES":
                return RAM_BYTES
            case "FLASH_SENSE":
                at, bit = divmod(outside.flash_clocks - _FLASH_REQUEST_BITS - 1, 8)
                return outside.flash[at] >> 7 - bit & 1 if 0 <= at < len(outside.flash) else 1
        return 0

    def _write(self, _: object, offset: int, size: int, value: int, base: int) -> None:
        outside = self.outside
        match self._device_at(base + offset):
            case "ENGINE":
                register, lane = divmod(base + offset - _ENGINE, 4)
                access = Access(register, value << 8 * lane, (1 << size) - 1 << lane & 15)
                outside.engine = after_write(outside.engine, access, self._memory)
            case "UART_RXTX":
                outside.said += bytes([value & 0xFF])
            case "UART_EV_PENDING":
                outside.unread = outside.unread[1:]
            case "SUPERVISOR_WAIT":
                self._wait()
            case "FLASH_DRIVE":
                rises = bool(value & ~outside.flash_pins & _FLASH_CLOCK)
                outside.flash_clocks = outside.flash_clocks + rises if value & _FLASH_SELECT else 0
                outside.flash_pins = value

    def _read_engine(self, register: int) -> int:
        self.outside.engine += (Access(register),)
        word, written = self._engine.answer(self.outside.engine)
        for at, data in written:
            if at >= ROM_BYTES:
                self._memory[at : at + len(data)] = data
        if word is None:
            self._end(End.HUNG)
        return self.tamper(self.outside.engine, word or 0) if self.tamper else word or 0

    def _wait(self) -> None:
        outside = self.outside
        if outside.offers and outside.said.endswith(BOOT_REQUEST) and not outside.unread:
            (ram, outside.unread), outside.offers = outside.offers[0], outside.offers[1:]
            self._memory[ROM_BYTES : ROM_BYTES + len(ram)] = ram
            outside.idle_waits = 0
        else:
            outside.idle_waits += 1
            if outside.idle_waits > _IDLE_WAITS:
                self._end(End.WAITING)

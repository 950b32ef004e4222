"""A cocotb driver for the engine's top level. docs/guides/simulation.md shows how to use it."""

import ctypes
import os
from collections import deque
from collections.abc import Callable
from random import Random
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.task import bridge, resume
from cocotb.triggers import ClockCycles, Lock, Timer

from litepqc import LitePQCError
from litepqc._catalog.instructions import unpack
from litepqc._catalog.interface import Error, Register
from litepqc_sim import _port
from litepqc_sim._headers import filled

__all__ = ["Driver", "EngineError", "Library", "LibraryError", "Memory"]

_PERIOD_NS = 20
_GUARD_BYTES = 8
_POLL_CYCLES = 32


class EngineError(LitePQCError):
    """The engine reports an error, or stays busy. `status` is the value of its STATUS register."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class LibraryError(LitePQCError):
    """A function of the C library failed. `status` is the lpqc_status that it returned."""

    def __init__(self, function: str, status: int) -> None:
        super().__init__(f"{function}: {_port.status_text(status)}.")
        self.status = status


class Memory:
    """What the bus master sees: the buffers that were mapped. Any other byte is a bus error.

    In each cycle a request waits with `wait_chance`, and otherwise fails with `error_chance`.
    Both may be changed at any time.
    """

    def __init__(self, *, wait_chance: float = 0, error_chance: float = 0, seed: int = 0) -> None:
        self.wait_chance, self.error_chance = wait_chance, error_chance
        self._random = Random(seed)
        self._windows: deque[tuple[int, memoryview]] = deque()
        self._next = 0x4000_0000

    def map(self, buffer: bytearray | memoryview, *, misalignment: int = 0) -> int:
        """Give `buffer` an address that is `misalignment` past a word boundary, and return it."""
        view = memoryview(buffer).cast("B")
        if view.readonly:
            raise LitePQCError("Only a writable buffer can be mapped; use a bytearray.")
        address = self._next + misalignment % 4
        self._next = (address + len(view) + _GUARD_BYTES) & ~3
        self._windows.appendleft((address, view))
        return address

    def _transfer(self, word: int, select: int, written: int | None) -> int | None:
        """The word read, with noise in the bytes that are not selected. None is an error."""
        if self._random.random() < self.error_chance:
            return None
        data = bytearray(self._random.randbytes(4))
        for i in (i for i in range(4) if select >> i & 1):
            for start, view in self._windows:
                if 0 <= (offset := 4 * word + i - start) < len(view):
                    if written is None:
                        data[i] = view[offset]
                    else:
                        view[offset] = written >> 8 * i & 0xFF
                    break
            else:
                return None
        return int.from_bytes(data, "little")

    async def _serve(self, dut: Any) -> None:
        # Answers at the falling edge, so that the same cycle's rising edge takes them.
        while True:
            dut.wbm_ack_i.value = dut.wbm_err_i.value = 0
            if dut.wbm_stb_o.value != 1:
                await dut.wbm_stb_o.rising_edge
                await dut.clk_i.falling_edge
                continue
            if dut.wbm_cyc_o.value and self._random.random() >= self.wait_chance:
                written = int(dut.wbm_dat_o.value) if dut.wbm_we_o.value else None
                data = self._transfer(int(dut.wbm_adr_o.value), int(dut.wbm_sel_o.value), written)
                (dut.wbm_err_i if data is None else dut.wbm_ack_i).value = 1
                dut.wbm_dat_i.value = data or 0
            await dut.clk_i.falling_edge


class Driver:
    """Clocks `dut` at 50 MHz, masters its register port, and answers its bus master.

    `dut` is the module `litepqc`, or a wrapper with the same ports. Call `reset` first.
    """

    def __init__(self, dut: Any, memory: Memory | None = None) -> None:
        self.memory = memory or Memory()
        self._dut, self._lock = dut, Lock()
        self._start = get_sim_time("ns")
        dut.rst_i.value = 1
        dut.wbs_cyc_i.value = dut.wbs_stb_i.value = 0
        Clock(dut.clk_i, _PERIOD_NS, "ns").start()
        cocotb.start_soon(self.memory._serve(dut))

    @property
    def cycles(self) -> int:
        """The cycles since this driver was made."""
        return int(get_sim_time("ns") - self._start) // _PERIOD_NS

    async def reset(self) -> None:
        """Reset the engine, and wait until it has cleared its memories."""
        self._dut.rst_i.value = 1
        await ClockCycles(self._dut.clk_i, 3, rising=False)
        self._dut.rst_i.value = 0
        await self.wait_idle()

    async def read(self, word: int) -> int:
        """Read the register with this word address."""
        return await self._access(word, None)

    async def write(self, word: int, value: int) -> None:
        """Write the register with this word address."""
        await self._access(word, value)

    async def wait_idle(self, *, limit: int = 1_000_000) -> None:
        """Wait until all commands have ended. Raises on an error, or after `limit` cycles."""
        deadline = self.cycles + limit
        while unpack(Register.STATUS, status := await self.read(Register.STATUS))["busy"]:
            if self.cycles > deadline:
                raise EngineError(f"The engine is still busy after {limit} cycles.", status)
        if error := unpack(Register.STATUS, status)["error"]:
            raise EngineError(f"The engine reports the error {Error(error).name}.", status)

    async def _access(self, word: int, value: int | None) -> int:
        if not 0 <= word < 64 or not 0 <= (value or 0) < 1 << 32:
            raise LitePQCError(
                "A register has a word address below 64 and an unsigned 32-bit value."
            )
        dut = self._dut
        async with self._lock:
            dut.wbs_cyc_i.value = dut.wbs_stb_i.value = 1
            dut.wbs_we_i.value, dut.wbs_sel_i.value = value is not None, 15
            dut.wbs_adr_i.value, dut.wbs_dat_i.value = int(word), value or 0
            try:
                for _ in range(16):
                    await dut.clk_i.falling_edge
                    if dut.wbs_ack_o.value == 1:
                        answer = int(dut.wbs_dat_o.value)
                        await dut.clk_i.falling_edge
                        return answer
            finally:
                dut.wbs_cyc_i.value = dut.wbs_stb_i.value = 0
        raise LitePQCError("The register port does not answer. Was reset() called?")


class Library:
    """The real C library, compiled for this machine, with its driver connected to `driver`.

    `random(length)` supplies its random bytes. The C code takes no simulated time.
    """

    def __init__(self, driver: Driver, *, random: Callable[[int], bytes] = os.urandom) -> None:
        self._driver, self._memory = driver, driver.memory
        self._failure: BaseException | None = None
        self._lent: list[tuple[int, memoryview]] = []
        # The C code runs in a thread. Waking the simulator is slow, so only reads do it.
        self._posted: list[tuple[int, int]] = []
        self._pausing, self._cycles, self._deadline = False, 0, 0
        port = filled(
            _port.Port,
            read=self._read,
            write=lambda _, word, value: self._posted.append((word, value)),
            address=self._lend,
        )
        self._context = _port.Context(port, random)
        self._context.wait = self._wait

    async def _flush(self) -> None:
        posted, self._posted = self._posted, []
        for word, value in posted:
            await self._driver.write(word, value)

    async def _flush_and_read(self, word: int) -> int:
        await self._flush()
        if self._pausing:
            await Timer(_POLL_CYCLES * _PERIOD_NS, "ns")
        self._pausing, self._cycles = False, self._driver.cycles
        return await self._driver.read(word)

    def _read(self, _: int, word: int) -> int:
        # An exception cannot pass through C. The call sees a dead engine, and `call` raises it.
        if self._failure is None:
            try:
                return resume(self._flush_and_read)(word)
            except BaseException as error:
                self._failure = error
        return 0

    def _wait(self) -> int:
        self._pausing = True
        return self._cycles > self._deadline

    def _lend(self, _: int, pointer: int | None, length: int) -> int:
        if not pointer:
            return 0
        view = memoryview((ctypes.c_char * length).from_address(pointer))
        address = self._memory.map(view if length else bytearray(), misalignment=pointer)
        self._lent.append(self._memory._windows[0])
        return address

    async def call(self, function: str, *arguments: object, limit: int = 10_000_000) -> None:
        """Call `function(ctx, ...)`, and raise LibraryError unless it returns LPQC_OK.

        A string stands for the address of that symbol, and bytes or a bytearray for a pointer and
        a length. Integers and ctypes objects pass as they are. After `limit` cycles the call times
        out. Make one call at a time.
        """
        for name in (function, *(value for value in arguments if isinstance(value, str))):
            if not hasattr(_port.library(), name):
                raise LitePQCError(f"The library has no {name}.")
        self._failure, self._posted = None, []
        self._deadline = self._driver.cycles + limit
        try:
            status = await bridge(self._context.call)(function, *arguments)
            if self._failure is None:
                await self._flush()
        finally:
            while self._lent:
                self._memory._windows.remove(self._lent.pop())
        if self._failure is not None:
            raise self._failure
        if status:
            raise LibraryError(function, status)

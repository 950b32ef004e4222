"""The protected engine in Verilator, with a state that can be saved, restored and changed."""

import ctypes
import struct
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_void_p
from functools import cache
from pathlib import Path

from fault_campaign.flip_flops import control_fields
from litepqc._base import paths
from litepqc._build import cache as build_cache
from litepqc._build import verilate
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.instructions import pack, unpack
from litepqc._catalog.interface import Register, Result
from litepqc_sim._built_in import built_in

Script = Sequence[tuple[int, int]]  # registers, and what the CPU writes to them
Snapshot = tuple[bytes, bytes]

_LIBC = ctypes.CDLL(None)
_Visit = ctypes.CFUNCTYPE(None, c_char_p, c_char_p, c_void_p, c_size_t)
# With a module inlined, a register that is its output would be only a copy of the wire outside.
_FLAGS = ("-O3", "-fno-inline", "--no-assert", "--x-initial", "0", "--x-assign", "fast")
_WATCHED = {"litepqc_core": ("start", "busy"), "litepqc_program_rom": ("indexes", "dictionary")}


class World(ctypes.Structure):
    """As in machine.cpp."""

    _fields_ = (
        *((name, c_uint32) for name in ("cycle", "status_register", "working", "final_bits")),
        *((name, c_uint32) for name in ("ended", "status", "step", "steps")),
        ("script", c_uint32 * 2 * 48),
        ("writes", c_uint32),
        ("log", c_uint32 * (3 * 1024)),
        ("ram", ctypes.c_ubyte * 8192),
    )


@cache
def _library(*, fast: bool) -> ctypes.CDLL:
    """Unlike the tests' model it keeps only the names that we need, and can settle after a flip."""
    names = {(field.module, field.name.split(".")[-1]) for field in control_fields()}
    names |= {(module, name) for module, watched in _WATCHED.items() for name in watched}
    lines = (f'public_flat_rd -module "{module}" -var "{name}"\n' for module, name in sorted(names))
    text = "".join(["`verilator_config\n", *lines])
    folder = build_cache.product(
        "unit", build_cache.digest(text), lambda to: (to / "names.vlt").write_text(text)
    )
    sources = [folder / "names.vlt", *paths.rtl_sources()]
    model = verilate.translate("litepqc", sources, PROTECTED.parameters(), _FLAGS)
    harness, flags = Path(__file__).with_suffix(".cpp"), ["-shared", "-fvisibility=hidden"]
    path = verilate.link(model, harness, "machine.so", optimise=True, fully=fast, flags=flags)
    code = ctypes.CDLL(str(path))
    code.machine_open.restype = code.machine_world.restype = code.machine_state.restype = c_void_p
    return code


class Machine:
    """An idle engine, with a RAM at address 0 and a CPU that follows a script.

    A `fast` one takes minutes to build in place of seconds.
    """

    def __init__(self, secret: bytes, *, fast: bool) -> None:
        self._code = _library(fast=fast)
        self._handle = c_void_p(self._code.machine_open(secret))
        self._regions, size = list[tuple[int, int]](), c_size_t()
        for find in self._code.machine_state, self._code.machine_world:
            self._regions.append((find(self._handle, byref(size)), size.value))
        if size.value != ctypes.sizeof(World):
            raise TypeError("World differs from that of machine.cpp")
        self.world = World.from_address(self._regions[1][0])
        self.variables: dict[str, memoryview] = {}

        def visit(scope: bytes, name: bytes, data: int, size: int) -> None:
            path = f"{scope.decode()}.{name.decode()}".removeprefix("litepqc.")
            self.variables[path] = memoryview((ctypes.c_ubyte * size).from_address(data)).cast("B")

        self._code.machine_walk(self._handle, _Visit(visit))
        # The CPU takes the first status that is not busy, or has an error or a failure.
        self.world.status_register = Register.STATUS
        self.world.working = pack(Register.STATUS, busy=1)
        self.world.final_bits = pack(Register.STATUS, busy=1, error=15, result=15 ^ Result.DONE)
        while not self.world.ended:
            self.run(256)

    def start(self, script: Script) -> None:
        for i, step in enumerate(script):
            self.world.script[i][:] = step
        self.world.step, self.world.steps, self.world.ended = 0, len(script), 0

    def run(self, cycles: int) -> None:
        self._code.machine_run(self._handle, cycles)

    def status(self) -> dict[str, int] | None:
        """That with which the CPU saw the script's work end, if it has."""
        return unpack(Register.STATUS, self.world.status) if self.world.ended else None

    def written(self) -> list[tuple[int, int]]:
        """The address and the value of each byte that the engine wrote, in their order."""
        log = self.world.log[: 3 * self.world.writes]
        return [
            (4 * word + i, data >> 8 * i & 255)
            for word, select, data in zip(log[::3], log[1::3], log[2::3], strict=True)
            for i in range(4)
            if select >> i & 1
        ]

    def save(self) -> Snapshot:
        model, world = (ctypes.string_at(*region) for region in self._regions)
        return model, world

    def is_at(self, snapshot: Snapshot) -> bool:
        pairs = zip(self._regions, snapshot, strict=True)
        return not any(
            _LIBC.memcmp(c_void_p(at), saved, c_size_t(size)) for (at, size), saved in pairs
        )

    def restore(self, snapshot: Snapshot) -> None:
        for (address, size), saved in zip(self._regions, snapshot, strict=True):
            ctypes.memmove(address, saved, size)

    def flip(self, name: str, bit: int) -> None:
        """Invert a flip-flop between two edges, and let the logic behind it follow."""
        variable = self.variables[name]
        variable[bit // 8] = flipped = variable[bit // 8] ^ 1 << bit % 8
        self._code.machine_settle(self._handle)
        if variable[bit // 8] != flipped:
            raise ValueError(f"{name} holds no state in the model, so a flip has no effect")

    def silence_alarm(self) -> None:
        """The lockstep then waits for ever for its copies to come out of reset."""
        settling = self.variables["u_core.gen_lockstep.u_lockstep.settling_q"]
        self._code.machine_hold(self._handle, byref(ctypes.c_ubyte.from_buffer(settling)), 7)

    def replace_program(self, number: int, words: Sequence[int]) -> None:
        """Put these words in the place of a built-in program. The ROM's others are lost."""
        indexes = self.variables["u_core.u_rom.indexes"].cast("H")
        dictionary = self.variables["u_core.u_rom.dictionary"].cast("I")
        old = built_in().programs[number]
        rom = b"".join(struct.pack("<I", dictionary[index]) for index in indexes)
        start = rom.index(struct.pack(f"<{len(old)}I", *old)) // 4
        if len(words) > len(old):
            raise ValueError("the program is longer than the one that it replaces")
        places = {word: index for index, word in enumerate(dict.fromkeys(words))}
        for at, word in enumerate(words, start):
            indexes[at], dictionary[places[word]] = places[word], word

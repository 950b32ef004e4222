"""The engine's RTL inside this process, with no cocotb in the loop.

To run the library on it:

    engine = Engine(Shape(lanes=2))
    status = Context(engine.port()).call("lpqc_hash_digest", "lpqc_sha3_256", digest, message)

`command` does the same for a whole C program.
"""

import ctypes
import weakref
from collections.abc import Iterable, Sequence
from ctypes import c_char_p, c_size_t, c_uint32, c_void_p
from functools import cache
from pathlib import Path

from litepqc._base import paths
from litepqc._build import programs, verilate
from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import unpack, words_of
from litepqc._catalog.interface import Register
from litepqc_sim import _netlist, _port
from litepqc_sim._headers import filled

_Visit = ctypes.CFUNCTYPE(None, c_char_p, c_char_p, c_void_p, c_size_t)
_DEFAULT = Shape()
# The width takes in the Keccak state, and leaves out the memories.
_COVERAGE = ("--coverage-line", "--coverage-toggle", "--coverage-max-width", "1600")


@cache
def _shared_object(shape: Shape, rtl: tuple[Path, ...] = (), coverage: bool = False) -> Path:
    files = [_port.NATIVE / "engine.vlt", *(rtl or paths.rtl_sources())]
    options = ["--no-assert", *(_COVERAGE if coverage else ())]
    model = verilate.translate("litepqc", files, shape.parameters(), options)
    flags = ["-shared", "-fvisibility=hidden", "-Wl,-Bsymbolic", f"-DVM_COVERAGE={coverage:d}"]
    runtime = ["verilated_cov"] if coverage else []
    harness = _port.NATIVE / "engine.cpp"
    return verilate.link(model, harness, "engine.so", optimise=True, runtime=runtime, flags=flags)


def command(sources: Iterable[Path | str], shape: Shape = _DEFAULT) -> list[str]:
    """The command line of a `host` program in which lpqc_init finds an engine."""
    attached = [*sources, _port.NATIVE / "port.c", _port.NATIVE / "attach.c"]
    program = programs.firmware(attached, "host", _port.DEFINES)
    return ["env", f"LITEPQC_ENGINE_MODEL={_shared_object(shape)}", str(program)]


def _load(path: Path) -> ctypes.CDLL:
    code = ctypes.CDLL(str(path))
    code.engine_open.restype = c_void_p
    code.engine_controls.restype = ctypes.POINTER(_port.Controls)
    code.engine_read.restype = code.engine_address.restype = c_uint32
    return code


def _netlist_object(shape: Shape) -> Path:
    files = [_port.NATIVE / "engine.vlt", *_netlist.engine_sources(shape)]
    model = verilate.translate("litepqc", files, shape.parameters(), ["--no-assert"])
    # Not optimised: on this much straight-line code, GCC would take far longer than it saves.
    flags = ["-shared", "-fvisibility=hidden", "-Wl,-Bsymbolic"]
    harness = _port.NATIVE / "engine.cpp"
    return verilate.link(model, harness, "engine.so", optimise=False, flags=flags)


class Engine:
    """An engine that was powered up with random contents, and reset. Its bus answers at once."""

    def __init__(
        self,
        shape: Shape = _DEFAULT,
        seed: int = 0,
        rtl: Sequence[Path] = (),
        *,
        coverage: bool = False,
        netlist: bool = False,
        secret: bytes = bytes(32),
    ) -> None:
        if len(secret) != 32:
            raise ValueError("A device secret has 32 bytes.")
        self.shape = shape
        path = _netlist_object(shape) if netlist else _shared_object(shape, tuple(rtl), coverage)
        self._code = _load(path)
        self._handle = c_void_p(self._code.engine_open(seed, secret))
        self.controls = self._code.engine_controls(self._handle).contents
        # The controls lie inside the model, and may outlive this object.
        weakref.finalize(self.controls, self._code.engine_close, self._handle)
        self._mapped: list[object] = []
        self._owed = 0  # the words that the last instruction still lacks
        self.wait()

    def port(self) -> ctypes.Structure:
        """What the library's driver needs to reach this engine."""
        hooks = {name: self._code[f"engine_{name}"] for name in ("read", "write", "address")}
        port: ctypes.Structure = filled(_port.Port, user=self._handle, **hooks)
        port.owner = self
        return port

    def map(self, memory: bytearray, address: int | None = None) -> int:
        """Let the bus master reach `memory`, and return its address. With one, it has no other."""
        if address is not None:
            self._code.engine_unmap(self._handle, c_uint32(address))
        view = (ctypes.c_char * len(memory)).from_buffer(memory)
        self._mapped.append(view)
        return int(self._code.engine_address(self._handle, view, c_size_t(len(memory))))

    def run(self, cycles: int) -> None:
        self._code.engine_run(self._handle, cycles)

    def read(self, register: int) -> int:
        return int(self._code.engine_read(self._handle, register))

    def write(self, register: int, value: int, select: int = 15) -> None:
        self._code.engine_write_part(self._handle, register, c_uint32(value), select)

    def send(self, words: Iterable[int]) -> None:
        """Queue the words of instructions. The last may be completed by the next call."""
        for word in words:
            self.write(Register.OPERAND if self._owed else Register.INSTRUCTION, word)
            self._owed = (self._owed or words_of(word)) - 1

    def status(self) -> dict[str, int]:
        return unpack(Register.STATUS, self.read(Register.STATUS))

    def wait(self, poll_cycles: int = 16, limit: int = 2_000_000) -> dict[str, int]:
        """The status, once the engine is idle."""
        deadline = self.controls.cycle + limit
        while (status := self.status())["busy"]:
            if self.controls.cycle > deadline:
                raise TimeoutError(f"The engine is still busy after {limit} cycles.")
            self.run(poll_cycles)
        return status

    def write_coverage(self, file: Path) -> None:
        """The counts since power-up, for verilator_coverage. It needs `coverage`."""
        self._code.engine_write_coverage(self._handle, bytes(file))

    def state(self) -> dict[str, bytes]:
        """Every signal and memory of the design, by its hierarchical name."""
        found = {}

        def visit(scope: bytes, name: bytes, data: int, size: int) -> None:
            # A block's automatic variables keep a value in Verilator, but are wires in hardware.
            if b"unnamedblk" not in scope:
                found[f"{scope.decode()}.{name.decode()}"] = ctypes.string_at(data, size)

        self._code.engine_walk(self._handle, _Visit(visit))
        return found

"""Simulated power traces of firmware on the Verilated SoC. tracer/tracer.cpp has the protocol.

One trace runs on Verilator's own executable model. Many run in lockstep, and the first and the last
of those are always compared with that model's.
"""

import ctypes
import pickle
import weakref
from collections.abc import Iterator, Mapping, Sequence
from ctypes import c_char_p, c_size_t, c_uint32, c_void_p
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._base.progress import progress
from litepqc._build import gateware, toolchain, verilate
from litepqc._build.cache import digest, product
from litepqc._device import soc_simulator
from litepqc._measure.leakage import probes
from litepqc._measure.leakage.lockstep import machine, program, translation
from litepqc._measure.leakage.lockstep.machine import Machine, Words

MODELS = ("value", "transition")
"""A sample is the number of bits that are set in a channel, or that the clock edge changed."""

HARNESS = paths.SIMULATORS / "tracer" / "tracer.cpp"
_MOST_START_CYCLES = 10_000_000
_RAM, _TRIGGER = "soc__DOT__main_ram", "soc__DOT__simulatedsoc_scratch_storage"
WINDOW_CYCLES = 256

Samples = NDArray[np.int16]


class _Edge(NamedTuple):
    """The model's clock edge for the lockstep machine."""

    code: Words
    slots: Words
    state: dict[str, translation.Variable]


def verilated(engine: bool) -> Path:
    text = probes.configuration(engine)
    folder = product("probes", digest(text), lambda to: (to / "probes.vlt").write_text(text))
    sources = soc_simulator.verilog_sources(probes.LANES if engine else 0)
    flags = *soc_simulator.MODEL_FLAGS, *translation.FLAGS
    return verilate.generate(flags, [folder / "probes.vlt", *sources])


@cache
def identity() -> str:
    """Changes with anything here that could change a sample."""
    here = Path(__file__).resolve()
    code = (
        here,
        HARNESS,
        Path(probes.__file__),
        machine.SOURCE,
        *sorted(here.parent.glob("lockstep/*.py")),
    )
    return digest(_hardware(True), _hardware(False), *code)


def _hardware(engine: bool) -> str:
    sources = soc_simulator.verilog_sources(probes.LANES if engine else 0)
    version = toolchain.TOOLS["verilator"].package
    flags = *soc_simulator.MODEL_FLAGS, *translation.FLAGS
    return digest(version, *flags, probes.configuration(engine), *sources)


@cache
def _model(engine: bool) -> tuple[ctypes.CDLL, _Edge]:
    model = verilated(engine)

    def translate(folder: Path) -> None:
        edge = translation.Translation(model, "Vsoc")
        arrays = (np.array(part, np.uint32) for part in (edge.program.code, edge.program.initial))
        (folder / "edge.pickle").write_bytes(pickle.dumps((*arrays, edge.state)))
        offsets = "".join(f"offsetof(Vsoc___024root, {name}),\n" for name in edge.state)
        table = f"size_t tracer_offsets[] = {{{offsets}}};\n"
        (folder / HARNESS.name).write_text(HARNESS.read_text() + table)

    sources = HARNESS, *(Path(module.__file__ or "") for module in (program, translation))
    with progress("Building the tracer"):
        folder = product("tracer", digest(model.name, *sources), translate)
        flags = "-march=native", f"-I{gateware.headers()}", "-shared", "-Wl,-Bsymbolic"
        library = verilate.link(
            model, folder / HARNESS.name, "tracer.so", optimise=True, fully=True, flags=flags
        )
    code = ctypes.CDLL(str(library))
    code.tracer_open.restype = code.tracer_ram.restype = code.tracer_saved.restype = c_void_p
    code.tracer_watch.argtypes = c_void_p, c_size_t, c_char_p, c_char_p, c_char_p
    code.tracer_record.argtypes = c_void_p, c_void_p, c_void_p, c_uint32
    return code, _Edge(*pickle.loads((folder / "edge.pickle").read_bytes()))


class Tracer:
    """A SoC that has loaded `image`. A channel sums a unit's signals, or with `detail` is one.

    It watches all the probes, unless `only` names some.
    """

    def __init__(
        self, image: bytes, *, engine: bool, detail: bool = False, only: Sequence[probes.Probe] = ()
    ) -> None:
        self._code, self._edge = _model(engine)
        self._handle = c_void_p(self._code.tracer_open())
        weakref.finalize(self, self._code.tracer_close, self._handle)
        start = ctypes.cast(self._code.tracer_ram(self._handle), ctypes.POINTER(ctypes.c_uint8))
        self._ram = np.ctypeslib.as_array(start, (256 * 1024,))
        self._ram[: len(image)] = np.frombuffer(image, np.uint8)
        self.mailbox = self._ram[:0]

        self._slots: Words | None = None
        self._watched: list[tuple[int, probes.Probe]] = []
        indices: dict[str, int] = {}
        for probe in only or probes.probes(engine):
            index = indices.setdefault(probe.title if detail else probe.unit, len(indices))
            scope = f"TOP.soc.{probe.instance}".rstrip(".")
            names = (name and name.encode() for name in (scope, probe.name, probe.address))
            if not self._code.tracer_watch(self._handle, index, *names):
                raise LitePQCError(f"The SoC has no signal {probe.title} to trace.")
            self._watched.append((index, probe))
        self.channels = list(indices)

    def advance(self) -> None:
        """Run until the trigger next rises. `mailbox` is then the RAM that firmware pointed to."""
        offset = self._code.tracer_advance(self._handle, _MOST_START_CYCLES)
        if offset < 0:
            raise LitePQCError("The firmware ended, or did not raise the trigger.")
        self.mailbox, self._slots = self._ram[offset:], None

    def record(
        self,
        inputs: Mapping[int, NDArray[np.uint8]],
        samples: Samples,
        addresses: NDArray[np.uint32] | None = None,
    ) -> int:
        """Go back to the last `advance`, fill the mailbox, and run until the trigger falls.

        `samples` is indexed by cycle, channel and model. Returns how many cycles were written.
        """
        self._code.tracer_rewind(self._handle)
        for offset, data in inputs.items():
            self.mailbox[offset : offset + len(data)] = data
        where = None if addresses is None else addresses.ctypes.data
        cycles: int = self._code.tracer_record(
            self._handle, samples.ctypes.data, where, len(samples)
        )
        if not cycles:
            raise LitePQCError(f"A trace did not end within {len(samples):,} cycles.")
        return cycles

    def _saved_slots(self) -> Words:
        """The state at the last `advance`."""
        if self._slots is None:
            self._slots, root = self._edge.slots.copy(), self._code.tracer_saved(self._handle)
            offsets = (c_size_t * len(self._edge.state)).in_dll(self._code, "tracer_offsets")
            for offset, variable in zip(offsets, self._edge.state.values(), strict=True):
                size = min(variable.item_bytes, 4)
                words = np.frombuffer(
                    ctypes.string_at(root + offset, size * variable.words), f"u{size}"
                )
                self._slots[variable.slot : variable.slot + variable.words] = words
        return self._slots

    def record_together(
        self, inputs: Mapping[int, NDArray[np.uint8]], cycles: int, public: slice
    ) -> Iterator[Samples]:
        """`record` for each row of the inputs, which are whole words. It gives a window of all the
        traces at a time. They must take `cycles`, and leave the same bytes in `mailbox[public]`.
        """
        state, (count,) = self._edge.state, {len(rows) for rows in inputs.values()}
        mailbox = state[_RAM].slot + (len(self._ram) - len(self.mailbox)) // 4
        machine = Machine(self._edge.code, self._saved_slots(), count, len(self.channels))
        for offset, rows in inputs.items():
            machine.set(mailbox + offset // 4, np.ascontiguousarray(rows).view(np.uint32))
        for channel, probe in self._watched:
            variable = state[probe.member]
            machine.watch(channel, variable.slot, variable.words, probe.address is not None)

        uneven = LitePQCError("The traces differ in their timing, which is a leak too.")
        ends = np.empty((2, 2 * cycles, len(self.channels), len(MODELS)), np.int16)
        for end in 0, -1:
            if self.record({at: rows[end] for at, rows in inputs.items()}, ends[end]) != cycles:
                raise uneven
        for start in range(0, cycles, WINDOW_CYCLES):
            if (window := machine.run(min(WINDOW_CYCLES, cycles - start))) is None:
                raise uneven
            if not np.array_equal(window[[0, -1]], ends[:, start : start + window.shape[1]]):
                raise LitePQCError("A trace in lockstep differs from the Verilated SoC's own.")
            yield window
        if machine.get(state[_TRIGGER].slot) != 0:
            raise uneven
        words = range(mailbox + public.start // 4, mailbox + public.stop // 4)
        if [machine.get(slot) for slot in words] != self.mailbox[public].view("<u4").tolist():
            raise LitePQCError("The traces differ in their public results.")

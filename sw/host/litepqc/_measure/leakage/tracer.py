"""Simulated power traces of firmware on the Verilated SoC. tracer/tracer.cpp has the protocol.

One trace runs on Verilator's own executable model. Many run in lockstep, and the first and the last
of those are always compared with that model's.
"""

import ctypes
import pickle
import weakref
from collections.abc import Iterator, Mapping, Sequence
from ctypes import c_size_t, c_uint32, c_void_p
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
from litepqc._catalog import engines
from litepqc._device import soc_simulator
from litepqc._measure.leakage import probes
from litepqc._measure.leakage.lockstep import machine, program, translation
from litepqc._measure.leakage.lockstep.machine import Machine, Window, Words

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


def _sources(engine: str | None) -> list[Path]:
    with soc_simulator.simulating(engine or engines.DEFAULT):
        return soc_simulator.verilog_sources(engines.shape_of(engine).lanes if engine else 0)


def verilated(engine: str | None) -> Path:
    text = probes.configuration(engine)
    folder = product("probes", digest(text), lambda to: (to / "probes.vlt").write_text(text))
    flags = *soc_simulator.MODEL_FLAGS, *translation.FLAGS
    return verilate.generate(flags, [folder / "probes.vlt", *_sources(engine)])


@cache
def identity() -> str:
    """Changes with anything here that could change a sample."""
    here = Path(__file__).resolve()
    code = (
        here,
        HARNESS,
        Path(probes.__file__),
        *machine.SOURCES,
        *sorted(here.parent.glob("lockstep/*.py")),
    )
    return digest(*map(_hardware, ("protected", "fast", None)), *code)


def _hardware(engine: str | None) -> str:
    version = toolchain.TOOLS["verilator"].package
    flags = *soc_simulator.MODEL_FLAGS, *translation.FLAGS
    return digest(version, *flags, probes.configuration(engine), *_sources(engine))


@cache
def _model(engine: str | None) -> tuple[ctypes.CDLL, _Edge]:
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
    code.tracer_watch.argtypes = c_void_p, c_size_t, c_size_t, c_size_t, c_size_t
    code.tracer_record.argtypes = c_void_p, c_void_p, c_void_p, c_uint32
    return code, _Edge(*pickle.loads((folder / "edge.pickle").read_bytes()))


class Tracer:
    """A SoC that has loaded `image`. A channel sums a unit's signals, or with `detail` is one.

    It watches all the probes, unless `only` names some.
    """

    def __init__(
        self,
        image: bytes,
        *,
        engine: str | None,
        detail: bool = False,
        only: Sequence[probes.Probe] = (),
    ) -> None:
        self._code, self._edge = _model(engine)
        self._handle = c_void_p(self._code.tracer_open())
        weakref.finalize(self, self._code.tracer_close, self._handle)
        start = ctypes.cast(self._code.tracer_ram(self._handle), ctypes.POINTER(ctypes.c_uint8))
        self._ram = np.ctypeslib.as_array(start, (256 * 1024,))
        self._ram[: len(image)] = np.frombuffer(image, np.uint8)
        self.mailbox = self._ram[:0]

        offsets = (c_size_t * len(self._edge.state)).in_dll(self._code, "tracer_offsets")
        self._offsets = dict(zip(self._edge.state, offsets, strict=True))
        self._slots: Words | None = None
        self._watched: list[tuple[int, probes.Probe]] = []
        indices: dict[str, int] = {}
        for probe in only or probes.probes(engine):
            index = indices.setdefault(probe.title if detail else probe.unit, len(indices))
            self._watch(index, probe)
            self._watched.append((index, probe))
        self.channels = list(indices)

    def _watch(self, channel: int, probe: probes.Probe) -> None:
        if (variable := self._edge.state.get(probe.member)) is None:
            raise LitePQCError(f"The SoC has no signal {probe.title} to trace.")
        size, address = variable.words * min(variable.item_bytes, 4), 0
        if probe.address is not None:
            size //= variable.shape[0]
            address = self._offsets[probe._replace(name=probe.address).member]
        self._code.tracer_watch(self._handle, channel, self._offsets[probe.member], size, address)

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
        *,
        cut: bool = False,
    ) -> int:
        """Go back to the last `advance`, fill the mailbox, and run until the trigger falls.

        `samples` is indexed by cycle, channel and model. Returns how many cycles were written.
        With `cut`, it also ends when they are full.
        """
        self._code.tracer_rewind(self._handle)
        for offset, data in inputs.items():
            self.mailbox[offset : offset + len(data)] = data
        where = None if addresses is None else addresses.ctypes.data
        cycles: int = self._code.tracer_record(
            self._handle, samples.ctypes.data, where, len(samples)
        )
        if not cycles and not cut:
            raise LitePQCError(f"A trace did not end within {len(samples):,} cycles.")
        return cycles or len(samples)

    def _saved_slots(self) -> Words:
        """The state at the last `advance`."""
        if self._slots is None:
            self._slots, root = self._edge.slots.copy(), self._code.tracer_saved(self._handle)
            for name, variable in self._edge.state.items():
                offset, size = self._offsets[name], min(variable.item_bytes, 4)
                words = np.frombuffer(
                    ctypes.string_at(root + offset, size * variable.words), f"u{size}"
                )
                self._slots[variable.slot : variable.slot + variable.words] = words
        return self._slots

    def record_together(
        self,
        inputs: Mapping[int, NDArray[np.uint8]],
        classes: NDArray[np.uint16],
        cycles: int,
        public: slice,
        keep: int,
        cut_with: Sequence[probes.Probe] = (),
    ) -> Iterator[Window]:
        """`record` for each row of the inputs, which are whole words. It gives a window of all the
        traces at a time. They must take `cycles`, and leave the same bytes in `mailbox[public]`.
        With `cut_with` they stop after `cycles`, and must then agree in those signals too.
        """
        state = self._edge.state
        end = max(variable.slot + variable.words for variable in state.values())
        mailbox = state[_RAM].slot + (len(self._ram) - len(self.mailbox)) // 4
        machine = Machine(self._edge.code, self._saved_slots(), end, classes, len(self.channels))
        for offset, rows in inputs.items():
            machine.set(mailbox + offset // 4, np.ascontiguousarray(rows).view(np.uint32))
        for channel, probe in self._watched:
            variable = state[probe.member]
            machine.watch(channel, variable.slot, variable.words, probe.address is not None)

        uneven = LitePQCError("The traces differ in their timing, which is a leak too.")
        ends = np.empty((2, cycles, len(self.channels), len(MODELS)), np.int16)
        for end in 0, -1:
            alone = {at: rows[end] for at, rows in inputs.items()}
            if self.record(alone, ends[end], cut=True) != cycles:
                raise uneven
        for start in range(0, cycles, WINDOW_CYCLES):
            stop = min(cycles, start + WINDOW_CYCLES)
            if (window := machine.run(stop - start, min(max(keep, 1), len(classes)))) is None:
                raise uneven
            if not np.array_equal([window.first[0], window.last], ends[:, start:stop]):
                raise LitePQCError("A trace in lockstep differs from the Verilated SoC's own.")
            yield window
        if (machine.get(state[_TRIGGER].slot) != 0) != bool(cut_with):
            raise uneven
        shown = (state[probe.member] for probe in cut_with)
        differ = any(machine.get(v.slot + i) is None for v in shown for i in range(v.words))
        words = range(mailbox + public.start // 4, mailbox + public.stop // 4)
        if differ or [*map(machine.get, words)] != self.mailbox[public].view("<u4").tolist():
            raise LitePQCError("The traces differ in their public results.")

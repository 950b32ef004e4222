"""Python's side of machine.cpp."""

import ctypes
import weakref
from ctypes import c_int, c_int64, c_size_t, c_uint32, c_void_p
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litepqc._base import paths
from litepqc._build.cache import digest, product
from litepqc._build.compiler import Compiler

SOURCE = paths.SIMULATORS / "tracer" / "machine.cpp"
SOURCES = (SOURCE, *sorted(SOURCE.parent.glob("*.h")))

Words = NDArray[np.uint32]


class Window(NamedTuple):
    """Some cycles of all traces."""

    sums: NDArray[np.int64]
    """Of the samples and of their squares, by cycle, channel, model, class and power."""
    first: NDArray[np.int16]
    """The samples of the traces that are kept, by trace, cycle, channel and model."""
    last: NDArray[np.int16]
    """Those of the last trace."""


@cache
def _library() -> ctypes.CDLL:
    compiler = Compiler("g++", ("-std=c++17", "-O3", "-march=native", "-fPIC", "-shared"))
    flags = ("-fno-semantic-interposition", "-fvisibility-inlines-hidden", "-fno-strict-aliasing")
    key = digest(compiler.identity, *flags, *SOURCES)
    folder = product("lockstep", key, lambda to: compiler.link([SOURCE], to / "m.so", *flags))
    code = ctypes.CDLL(str(folder / "m.so"))
    code.machine_open.argtypes = (c_void_p, c_size_t) * 2 + (c_size_t, c_void_p, c_size_t, c_size_t)
    code.machine_open.restype = c_void_p
    code.machine_set.argtypes = c_void_p, c_uint32, c_uint32, c_void_p
    code.machine_get.restype = c_int64
    code.machine_watch.argtypes = c_void_p, c_size_t, c_uint32, c_uint32, c_int
    code.machine_run.argtypes = c_void_p, c_size_t, c_void_p, c_void_p, c_size_t
    return code


class Machine:
    """Copies of a model, one for each of `classes`. The first `state` slots are its state."""

    def __init__(
        self, code: Words, slots: Words, state: int, classes: NDArray[np.uint16], channels: int
    ) -> None:
        self._code, self._channels = _library(), channels
        parts = code.ctypes.data, len(code), slots.ctypes.data, len(slots), state
        traces = classes.ctypes.data, len(classes)
        self._handle = c_void_p(self._code.machine_open(*parts, *traces, channels))
        weakref.finalize(self, self._code.machine_close, self._handle)

    def set(self, slot: int, values: Words) -> None:
        """Fill slots from this one on, with a row for each trace."""
        rows = np.ascontiguousarray(values.T)
        self._code.machine_set(self._handle, slot, len(rows), rows.ctypes.data)

    def get(self, slot: int) -> int | None:
        """None if the traces differ in it."""
        value: int = self._code.machine_get(self._handle, slot)
        return None if value < 0 else value

    def watch(self, channel: int, slot: int, words: int, is_memory: bool) -> None:
        self._code.machine_watch(self._handle, channel, slot, words, is_memory)

    def run(self, cycles: int, keep: int) -> Window | None:
        """None if the traces fell out of step."""
        sums = np.zeros((cycles, self._channels, 2, 2, 2), np.int64)
        samples = np.empty((cycles, self._channels, keep + 1, 2), np.int16)
        arrays = sums.ctypes.data, samples.ctypes.data
        if not self._code.machine_run(self._handle, cycles, *arrays, keep):
            return None
        traces = np.moveaxis(samples, 2, 0)
        return Window(sums, traces[:-1], traces[-1])

"""An experiment on the simulated SoC: the host's side of sw/firmware/leakage."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._build import programs, toolchain
from litepqc._build.cache import digest
from litepqc._device.targets import TARGETS
from litepqc._measure.leakage import probes, tracer
from litepqc._measure.leakage.experiments import End, Experiment
from litepqc._measure.leakage.inputs import Batch, Bytes
from litepqc._measure.leakage.lockstep.machine import Window

Traces = NDArray[np.int16]
"""Indexed by trace, cycle, channel and model."""

# The start of target_mailbox.
_REQUEST = struct.Struct("<16s10I")
_PLACES = ("x", "y", "seeds", "streams", "pool")
_DRAWS, _OUTPUT_WORDS = 64, 608
_OUTCOME_AT = _REQUEST.size + 4 * len(_PLACES)
_OUTCOME = slice(_OUTCOME_AT, _OUTCOME_AT + 4 * (4 + _DRAWS + _OUTPUT_WORDS))
_POOL_BYTES, _SPONGE_BYTES = 4096, 208

_WRAPPED = ("lpqc_mask_start_secret", "lpqc_gadget_unit")

_R = 1 << 32
_MOST_CYCLES, _MOST_CALL_CYCLES = 1 << 21, 1 << 17
BATCH_TRACES = 20_000


@cache
def image() -> Path:
    TARGETS["soc"].require_tools()
    sources = sorted((paths.FIRMWARE / "leakage").glob("*.c"))
    return programs.firmware(sources, "soc", link_flags=[f"-Wl,--wrap={name}" for name in _WRAPPED])


def code_digest() -> str:
    """Changes with the firmware, the hardware and the tracer."""
    return digest(image(), tracer.identity())


class Target:
    """The firmware, warmed up and waiting at the start of `experiment`."""

    def __init__(
        self,
        experiment: Experiment,
        *,
        order: int = 1,
        masks_off: bool = False,
        detail: bool = False,
        seed: int = 0,
    ) -> None:
        self.experiment, self.order, self.masks_off = experiment, order, masks_off
        self._seed = seed, zlib.crc32(experiment.name.encode()), order, int(masks_off)
        self._image = image()
        self._tracer = self._started(detail)
        self.channels = self._tracer.channels
        places = self._tracer.mailbox[_REQUEST.size : _OUTCOME.start].view("<u4")
        self._places = dict(zip(_PLACES, map(int, places), strict=True))
        self._nonces: Sequence[int] = ()

        # One run fills the instruction cache, and the next is like all that follow.
        if not experiment.protected:
            self._trial()
            self._tracer.advance()
        drawn = b"".join(rows.tobytes() for rows in self._trial().values())
        self.identity = digest(code_digest(), (self._request() + drawn).hex(), str(detail))
        """Changes with the code, the options and the way inputs are drawn."""

    def _request(self) -> bytes:
        q = self.experiment.modulus
        prime = (q, pow(q, -1, _R), _R % q, _R * _R % q) if q % 2 else (0, 0, 0, 0)
        power = q.bit_length() - 1 if q and q % 2 == 0 else 0
        numbers = (*self.experiment.numbers, 0, 0, 0)[:3]
        words = self.order + 1, self.masks_off, power, *prime, *numbers
        return _REQUEST.pack(self.experiment.function.encode(), *words)

    def _started(self, detail: bool, only: Sequence[probes.Probe] = ()) -> tracer.Tracer:
        engine = self.experiment.engine
        soc = tracer.Tracer(self._image.read_bytes(), engine=engine, detail=detail, only=only)
        soc.advance()
        soc.mailbox[: _REQUEST.size] = np.frombuffer(self._request(), np.uint8)
        soc.advance()
        return soc

    def _end(self, end: End, inputs: dict[int, Bytes]) -> int:
        soc = self._started(True, (probes.GADGETS_BUSY, probes.JOINED_TO))
        samples = np.zeros((_MOST_CALL_CYCLES, 2, len(tracer.MODELS)), np.int16)
        soc.record(inputs, samples, cut=True)
        starts = np.flatnonzero(samples[:, 0].all(axis=1))
        publishes = samples[starts, 1, 0] == 2  # it is joined into both shares
        if len(public := np.flatnonzero(publishes)) >= max(end.published, 1):
            job = public[end.published - 1] + 1 if end.published else public[0]
            if job < len(starts) and publishes[job] == end.publishes:
                return int(starts[job]) + 1
        raise LitePQCError(f"{self.experiment.name} did not get the verdicts that it should.")

    def _trial(self) -> dict[int, Bytes]:
        """It draws one trace of each class, and runs the first."""
        experiment, inputs = self.experiment, self._inputs(self.batch(0, 2, True))
        first = {at: rows[0] for at, rows in inputs.items()}
        most = _MOST_CALL_CYCLES if experiment.protected else _MOST_CYCLES
        most = self._end(experiment.end, first) if experiment.end else most
        samples = np.empty((most, len(self.channels), len(tracer.MODELS)), np.int16)
        self._addresses = np.zeros(most, np.uint32)
        self.cycles = self._tracer.record(first, samples, self._addresses, cut=bool(experiment.end))
        self._outcome = self._tracer.mailbox[_OUTCOME].tobytes()
        status, result, nonces, draws, *drawn = struct.unpack_from(f"<{4 + _DRAWS}I", self._outcome)
        if (found := [status, result]) != [0, experiment.result]:
            raise LitePQCError(f"{experiment.name} ended with the status and result {found}.")
        self._nonces = sorted(set(drawn[:draws])) if draws else range(nonces)
        return inputs

    def batch(self, first: int, count: int, warming: bool = False) -> Batch:
        """For the traces from number `first` on. It shares no randomness with another."""
        random = np.random.default_rng([*self._seed, first, int(warming)])
        return Batch(random, count, self.experiment.n, self.order + 1, self.masks_off)

    def _inputs(self, batch: Batch) -> dict[int, Bytes]:
        parts = self.experiment.operands(batch)
        if "seeds" not in parts:
            parts["seeds"] = batch.seeds(self.experiment.modulus, self._nonces)
        if self._places["pool"]:
            parts["pool"] = batch.masks(_POOL_BYTES)
        inputs = {}
        if (streams := parts.pop("streams", None)) is not None:
            for share in range(batch.shares):
                inputs[self._places["streams"] + share * _SPONGE_BYTES] = streams[:, share]
        return inputs | {self._places[k]: v.reshape(batch.count, -1) for k, v in parts.items()}

    def windows(self, batch: Batch, keep: int = 0) -> Iterator[Window]:
        """The batch's traces, some cycles at a time, with the samples of the first `keep`."""
        try:
            inputs = self._inputs(batch)
            public = (probes.SCRATCH, probes.GADGETS_JOB) if self.experiment.end else ()
            yield from self._tracer.record_together(
                inputs, batch.classes, self.cycles, _OUTCOME, keep, public
            )
            if self._tracer.mailbox[_OUTCOME].tobytes() != self._outcome:
                raise LitePQCError("The batches differ in their public results.")
        except LitePQCError as error:
            raise LitePQCError(f"{self.experiment.name}: {error}") from None

    def record(self, batch: Batch) -> Traces:
        return np.concatenate([window.first for window in self.windows(batch, batch.count)], axis=1)

    def source_at(self, cycle: int) -> str:
        """The function that the CPU is in. The engine may be some commands behind."""
        address = hex(self._addresses[min(cycle, self.cycles - 1)])
        tool = toolchain.RISCV_GCC.replace("gcc", "addr2line")
        command = [tool, "-f", "-i", "-e", str(self._image.with_suffix(".elf")), address]
        return toolchain.run(command, "Looking up an address").splitlines()[-2]

    def batches(self, first: int, last: int) -> Iterator[Batch]:
        """The traces from number `first` up to `last`, rounded up to an even count."""
        for start in range(first, last, BATCH_TRACES):
            yield self.batch(start, min(BATCH_TRACES, (last - start + 1) // 2 * 2))

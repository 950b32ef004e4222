"""Simulated power traces of sw/firmware/kalyna on the SoC's CPU."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._base.progress import progress
from litepqc._build import programs
from litepqc._device.targets import TARGETS
from litepqc._measure.leakage import tracer
from litepqc_models import kalyna_model
from litepqc_models.kalyna_model import ROUNDS, Blocks

WINDOW_CYCLES = 12
_MOST_CYCLES = 1 << 15


class Traces(NamedTuple):
    plaintexts: Blocks
    ciphertexts: Blocks
    power: NDArray[np.float32]
    """By trace, round, byte and cycle: the bits that change from the start of each lookup on."""

    def pick(self, which: NDArray[np.int64] | slice) -> "Traces":
        return Traces(self.plaintexts[which], self.ciphertexts[which], self.power[which])


def image() -> Path:
    TARGETS["soc"].require_tools()
    return programs.firmware([paths.FIRMWARE / "kalyna" / "main.c"], "soc")


def record(keys: Blocks, plaintexts: Blocks) -> Traces:
    """Every ciphertext is checked against the model."""
    soc = tracer.Tracer(image().read_bytes(), engine=None)
    fixed = np.concatenate([plaintexts[0], keys.ravel(), kalyna_model.BOXES.ravel()])
    soc.advance()
    soc.mailbox[: len(fixed)] = fixed
    soc.advance()
    lookup_address = soc.mailbox[len(fixed) :][:4].view("<u4")[0]

    samples = np.empty((_MOST_CYCLES, len(soc.channels), len(tracer.MODELS)), np.int16)
    addresses = np.empty(_MOST_CYCLES, np.uint32)
    ciphertexts = np.empty_like(plaintexts)
    power = np.empty((len(plaintexts), ROUNDS, 16, WINDOW_CYCLES), np.float32)
    with progress("Tracing Kalyna", len(plaintexts)) as advance:
        for index, plaintext in enumerate(plaintexts):
            path = addresses[: soc.record({0: plaintext}, samples, addresses)]
            # The pipeline also runs on into the function, past the return of the one before it.
            is_call = ~np.isin(path[:-1], (lookup_address, lookup_address - 4))
            starts = np.flatnonzero((path[1:] == lookup_address) & is_call)
            if len(starts) != ROUNDS * 16:
                raise LitePQCError(f"A trace of Kalyna has {len(starts)} lookups.")
            windows = samples[starts.reshape(ROUNDS, 16, 1) + np.arange(WINDOW_CYCLES)]
            power[index] = windows[..., tracer.MODELS.index("transition")].sum(axis=-1)
            ciphertexts[index] = soc.mailbox[:16]
            advance("")
    if not np.array_equal(ciphertexts, kalyna_model.encrypt(keys, plaintexts)):
        raise LitePQCError("Kalyna on the SoC gave a wrong ciphertext.")
    return Traces(plaintexts, ciphertexts, power)

"""The thesis's Algorithm 20. It knows the texts and the traces, and nothing of the key."""

import numpy as np
from numpy.typing import NDArray

from litepqc._measure.kalyna.traces import Traces
from litepqc_models import kalyna_model
from litepqc_models.kalyna_model import BOXES, ROUNDS, Blocks

_BYTES = np.arange(256, dtype=np.uint8)
_WEIGHTS = np.bitwise_count(BOXES).astype(np.float32)
# The Hamming weight of each box's output, by the known byte and the guess.
_AFTER_ADDING = _WEIGHTS[:, _BYTES[:, None] + _BYTES]
_AFTER_XOR = _WEIGHTS[:, _BYTES[:, None] ^ _BYTES]


def _best_guess(predicted: NDArray[np.float32], power: NDArray[np.float32]) -> int:
    """The guess with the greatest correlation in any cycle."""
    predicted, power = predicted - predicted.mean(axis=0), power - power.mean(axis=0)
    guesses, cycles = (np.einsum("ij,ij->j", x, x) + 1e-9 for x in (predicted, power))
    # Not a matrix product, whose threads would cost more than they save.
    products = np.einsum("ic,ig->cg", power, predicted)
    return int(((products**2 / cycles[:, None]).max(axis=0) / guesses).argmax())


def first_key(traces: Traces) -> Blocks:
    """It is added, so each byte's carries follow from the guesses for the bytes below it."""
    key = np.zeros(16, np.uint8)
    for at in range(16):
        known = kalyna_model.add(traces.plaintexts, key)[:, at]
        key[at] = _best_guess(_AFTER_ADDING[at % 4, known], traces.power[:, 0, at])
    return key


def round_keys(traces: Traces, first: Blocks) -> Blocks | None:
    """All the round keys, or None once an odd one is not the rotation of the one before it."""
    keys, state = [first], kalyna_model.add(traces.plaintexts, first)
    for number in range(1, ROUNDS):
        state, power = kalyna_model.scramble(state), traces.power[:, number]
        guesses = [_best_guess(_AFTER_XOR[at % 4, state[:, at]], power[:, at]) for at in range(16)]
        keys.append(np.array(guesses, np.uint8))
        if number % 2 and not np.array_equal(keys[-1], kalyna_model.odd_key(keys[-2])):
            return None
        state ^= keys[-1]
    return np.array(
        [*keys, kalyna_model.subtract(traces.ciphertexts, kalyna_model.scramble(state))[0]]
    )

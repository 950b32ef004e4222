"""No share enters the data cache.

Runs that differ only in their shares must read the same words from the cache, in every cycle.
"""

import numpy as np
import pytest

from litepqc._build import programs
from litepqc._measure.cases import benchmark
from litepqc._measure.leakage import probes
from litepqc._measure.leakage.experiments import EXPERIMENTS
from litepqc._measure.leakage.target import Target
from litepqc._measure.leakage.tracer import Tracer
from litepqc_models.masked_model import masked_key
from support import SOC_PROGRAMS
from support.library_api import Status
from support.masked_api import entropy

CACHE, REGISTERS = "VexRiscv.dataCache_1._zz_ways_0_data_port0", "VexRiscv.decode_to_execute_RS1"
WATCHED = [p for title in (CACHE, REGISTERS) for p in probes.probes("fast") if p.title == title]
POLYS_LEN = 8 * (8 + 2 * (8 + 736))  # The last records of a masked ML-DSA-44 key.


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def differing_cycles(first, second):
    return np.flatnonzero((first != second).any(axis=-1))


@pytest.mark.parametrize(
    "name", ["gaussian", *slow("ml-dsa-rejected", "qtesla-accepted", "is-small")]
)
def test_no_secret_mask_or_seed_of_an_experiment_is_read_from_the_cache(name):
    target = Target(EXPERIMENTS[name], detail=True)
    traces = target.record(target.batch(0, 2))
    in_cache, in_registers = (
        differing_cycles(*traces[:, :, target.channels.index(probe.title)]) for probe in WATCHED
    )
    assert len(in_cache) == 0 < len(in_registers)


def traced(image, inputs, expected):
    """The samples of a whole call, and what it left in the mailbox."""
    tracer = Tracer(image.read_bytes(), engine="fast", detail=True, only=WATCHED)
    tracer.advance()
    tracer.mailbox[8 : 8 + len(inputs)] = list(inputs)
    tracer.advance()
    samples = np.empty((10_000_000, len(WATCHED), 2), np.int16)
    cycles = tracer.record({}, samples)
    assert list(tracer.mailbox[:8].view("<u4")) == [Status.OK, Status.EXPOSED]
    assert tracer.mailbox[8 + len(inputs) :].tobytes().startswith(expected)
    return samples[:cycles]


def assert_only_the_start_reads_shares(image, inputs, keys, expected):
    first, second = (traced(image, inputs + key, expected) for key in keys)
    in_cache, in_registers = (differing_cycles(first[:, i], second[:, i]) for i in range(2))
    assert 0 < in_cache[-1] < 0.02 * len(first) and in_registers[-1] > 0.9 * len(first)


@pytest.mark.parametrize("level", ["-Os", *slow("-O0")])
def test_a_whole_signature_first_clears_the_cache_and_then_keeps_the_key_out_of_it(level):
    scheme = benchmark("ML-DSA-44", {"order": 1})
    case = next(case for case in scheme.cases("sign", {}) if case.attempts == 1)
    key = case.inputs[0]
    secret_keys = (scheme.plain.fixed_keys(run)[1] for run in range(100))
    others = (scheme.stored_key(secret_key, bytes(64)) for secret_key in secret_keys)
    other = next(other for other in others if other[:32] == key[:32])

    flags = [] if level == "-Os" else [level]
    image = programs.firmware([SOC_PROGRAMS / "masked_call.c"], "soc", flags=flags)
    keys = key, key[:-POLYS_LEN] + other[-POLYS_LEN:]
    assert_only_the_start_reads_shares(image, case.random + case.inputs[1], keys, case.expected[0])


@pytest.mark.slow
def test_a_whole_decapsulation_keeps_shares_of_the_key_and_of_each_hash_out_of_the_cache():
    model, random = benchmark("ML-KEM-512").model, entropy(0)[:64]
    public_key, secret_key = model.keygen(entropy(1)[:64])
    ciphertext, secret = model.encaps(public_key, entropy(2)[:32])
    keys = [masked_key(model, 6, secret_key, entropy(run)[:64]) for run in (3, 4)]
    image = programs.firmware([SOC_PROGRAMS / "masked_call.c"], "soc", flags=["-DDECAPSULATE"])
    assert_only_the_start_reads_shares(image, random + ciphertext, keys, secret)

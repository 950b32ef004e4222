"""Calls that differ only in their secrets run the same instructions on the same addresses.

What is public stays the same, since the matrix, the challenge and the hints may shape a trace.
"""

import hashlib
from itertools import count

import pytest

from litepqc import _catalog
from litepqc._measure.cases import benchmark
from litepqc_models import masked_model
from support.m4_tools import firmware, names_of
from support.marks import slow_but

RECORD_LEN = 8
KEMS = [name for name in names_of("kem") if name != "Ding-LWE"]  # Its traces take gigabytes.
# In these, another key gives other public choices, and so another trace.
SIGNATURES = [name for name in names_of("signature") if not name.startswith(("Falcon", "BLISS"))]


@pytest.fixture
def alike(tmp_path):
    def check(name, operation, *calls, family=None):
        """Each call is its inputs and its random bytes. Their outputs must differ."""
        path, traces, outputs = tmp_path / "trace", set(), set()
        for inputs, random in calls:
            with firmware(family or _catalog.family_of(name), trace=path) as link:
                reply = link.call(name, operation, inputs, random=random)
            assert path.stat().st_size > RECORD_LEN * reply.instructions > 100_000
            with path.open("rb") as file:
                traces.add(hashlib.file_digest(file, "blake2b").digest())
            outputs.add(reply.outputs)
        path.unlink()
        assert len(outputs) == len(calls)
        assert len(traces) == 1

    return check


@pytest.mark.parametrize("name", slow_but(["ML-KEM-768", "NewHope-Compact768"], KEMS))
def test_a_kems_trace_does_not_depend_on_its_secrets(alike, name):
    ours, other = map(benchmark(name).exchange, range(2))
    alike(name, "encaps", *(([ours.public_key], run.encaps_random) for run in (ours, other)))
    # Where a key holds its public key and their hash, the ciphertext is now rejected.
    wrong = bytearray(other.secret_key)
    if (start := ours.secret_key.find(ours.public_key)) > 0:
        public = slice(start, start + len(ours.public_key) + 32)
        wrong[public] = ours.secret_key[public]
    keys = ours.secret_key, bytes(wrong)
    alike(name, "decaps", *(([key, ours.ciphertext], b"") for key in keys))


def with_another_s(scheme):
    ours, other = (scheme.fixed_keys(run)[1] for run in range(2))
    if scheme.name.startswith("ML-DSA"):
        s = slice(
            128, 128 + scheme.model.reference.l * 32 * (2 * scheme.model.reference.eta).bit_length()
        )
    else:
        s = slice(0, scheme.model.n // 2)  # part of s
    return ours, ours[: s.start] + other[s] + ours[s.stop :]


def signed_at_once(keys, sign):
    """A message for which no key needs a second attempt."""
    messages = (bytes([index]) for index in count())
    return next(m for m in messages if all(sign(key, m)[1] == 1 for key in keys))


@pytest.mark.parametrize("name", slow_but(["ML-DSA-44"], SIGNATURES))
def test_the_trace_of_signing_does_not_depend_on_the_key(alike, name):
    scheme, random = benchmark(name), bytes(32)
    keys = with_another_s(scheme)
    message = signed_at_once(keys, lambda key, m: scheme.signature(key, m, random))
    alike(name, "sign", *(([key, message], random) for key in keys))


@pytest.mark.slow
def test_the_trace_of_falcons_arithmetic_does_not_depend_on_the_key(alike):
    """Signing starts with this check. After it, the sampler's tries differ with the key."""
    keys = (benchmark("Falcon-512").fixed_keys(run)[1] for run in range(2))
    alike("Falcon-512", "check-secret-key", *(([key], b"") for key in keys))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["qTESLA-I-pot", "ML-DSA-44"])
def test_the_trace_of_masked_signing_does_not_depend_on_the_key(alike, name):
    signer, random = benchmark(name, {"order": 1}), bytes(range(64))
    keys = with_another_s(signer.plain)
    message = signed_at_once(
        keys, lambda key, m: masked_model.sign(signer.plain.model, key, random, m, random)
    )
    calls = (([signer.stored_key(key, random), message], random) for key in keys)
    alike(name, "sign", *calls, family=signer.family)

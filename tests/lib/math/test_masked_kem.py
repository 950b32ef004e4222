"""Masked ML-KEM: its results against kyber-py, its stored keys, and what it refuses."""

import re

import pytest

from litepqc._build import programs, toolchain
from litepqc._catalog.engines import Shape
from litepqc._catalog.masked import MASKED_KEMS, MOST_ORDER
from litepqc._measure.cases import benchmark
from litepqc_models.masked_model import joined, masked_key
from support.library_api import Status, refusal
from support.masked_api import (
    MaskedKemKey,
    assert_holds,
    assert_renewed,
    damaged_copies,
    entropy,
    key_pair,
    layout,
)
from support.tampering import patched

SMALLEST = "ML-KEM-512"


def encapsulated(name):
    return benchmark(name).model.encaps(key_pair(name)[0], entropy("m")[:32])


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


@pytest.mark.parametrize("order", range(1, MOST_ORDER + 1))
@pytest.mark.parametrize("name", MASKED_KEMS)
def test_keys_ciphertexts_and_secrets_are_kyber_pys(name, order):
    model, key = benchmark(name).model, MaskedKemKey(name, order, offset=order % 4)
    length = 32 * (order + 1)
    random = entropy((name, order))[: 3 * length]
    seed = joined(random[: 2 * length], 64)
    public_key, secret_key = model.keygen(seed)
    assert key.keygen_from_seed(seed, random[:length]) == public_key
    assert_holds(key, secret_key)
    assert key.keygen(random) == public_key and key.context.entropy == b""
    assert_holds(key, secret_key)

    ciphertext, secret = model.encaps(public_key, joined(random[length : 2 * length]))
    assert key.encaps(public_key, random[length:]) == [ciphertext, secret]
    assert key.context.entropy == b""
    assert key.decaps(ciphertext, random[:length]) == secret
    assert key.take(secret_key, random[:length]).decaps(ciphertext) == secret
    assert_holds(key, secret_key)


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("name", MASKED_KEMS)
def test_an_altered_ciphertext_gives_kyber_pys_rejection(name, order):
    reference, key = benchmark(name).model.reference, MaskedKemKey(name, order).take()
    ciphertext, secret = encapsulated(name)
    u_bits, all_bits = 256 * reference.du, 8 * len(ciphertext)
    lowest_bits = [i * (u_bits + 33 * reference.du) for i in range(reference.k)]
    others = [flipped(ciphertext, at) for at in (*lowest_bits, u_bits - 1, all_bits - reference.dv)]
    for other in *others, bytes(len(ciphertext)), b"\xff" * len(ciphertext):
        assert secret != key.decaps(other) == reference.decaps(key_pair(name)[1], other)


def test_decapsulation_renews_every_share_even_if_the_random_source_is_stuck():
    key = MaskedKemKey(SMALLEST, 2).take(random=bytes(96))
    before, (ciphertext, secret) = layout(key), encapsulated(SMALLEST)
    assert key.decaps(ciphertext, bytes(96)) == secret
    assert_renewed(before, layout(key))


@pytest.mark.parametrize(("name", "number"), list(zip(MASKED_KEMS, (6, 7, 8), strict=True)))
def test_a_key_in_the_documented_format_decapsulates(name, number):
    key, (ciphertext, secret) = MaskedKemKey(name, 1), encapsulated(name)
    key.stored = masked_key(benchmark(name).model, number, key_pair(name)[1], entropy(0)[:64])
    assert key.decaps(ciphertext) == secret


def test_damage_anywhere_is_refused():
    key, (ciphertext, _) = MaskedKemKey(SMALLEST, 1).take(), encapsulated(SMALLEST)
    others = MaskedKemKey("ML-KEM-768", 1).take().stored, patched(key.stored, 4, b"\1")
    for stored in *damaged_copies(key), *others:
        key.stored = stored
        assert refusal(key.decaps, ciphertext) == Status.SECRET_KEY
        assert key.stored == stored


def test_a_call_that_is_refused_leaves_the_key_alone():
    key, (public_key, secret_key) = MaskedKemKey(SMALLEST, 1).take(), key_pair(SMALLEST)
    stored, (ciphertext, _) = key.stored, encapsulated(SMALLEST)
    assert refusal(key.decaps, ciphertext, bytes(63)) == Status.RANDOM
    assert refusal(key.encaps, public_key, bytes(127)) == Status.RANDOM
    assert refusal(key.decaps, ciphertext[:-1]) == Status.LENGTH
    assert refusal(key.encaps, public_key[:-1]) == Status.LENGTH
    assert refusal(key.take, secret_key[:-1]) == Status.LENGTH
    assert refusal(key.keygen_from_seed, entropy(0)[:32]) == Status.LENGTH
    for malformed in patched(public_key, 0, b"\xff\xff"), bytes(len(public_key)):
        assert refusal(key.encaps, malformed) == Status.PUBLIC_KEY
    key.order = 2
    assert refusal(key.take) == refusal(key.keygen) == Status.LENGTH
    for key.order in 0, MOST_ORDER + 1:
        assert refusal(key.take) == refusal(key.encaps, public_key) == Status.ARGUMENT
    assert key.stored == stored

    short = MaskedKemKey(SMALLEST, 1, workspace_len=key.workspace_len - 8)
    short.stored = stored
    assert refusal(short.decaps, ciphertext) == refusal(short.keygen) == Status.WORKSPACE
    assert short.stored == stored


def test_there_is_no_key_without_randomness_or_from_a_bad_one():
    secret_key = key_pair(SMALLEST)[1]
    for status, call, *arguments in (
        (Status.RANDOM, "take", secret_key, bytes(63)),
        (Status.RANDOM, "keygen", bytes(191)),
        (Status.SECRET_KEY, "take", patched(secret_key, 0, b"\xff\xff")),
        (Status.SECRET_KEY, "keygen_from_seed", entropy(0)[:32] + bytes(32)),
    ):
        key = MaskedKemKey(SMALLEST, 1)
        assert refusal(getattr(key, call), *arguments) == status
        assert key.stored == bytes(key.length)


@pytest.mark.parametrize(
    ("name", "order"), [(SMALLEST, 1), pytest.param("ML-KEM-1024", 7, marks=pytest.mark.slow)]
)
def test_the_engine_gives_the_same_keys_and_secrets(name, order):
    def run(key):
        random = entropy(0)
        public_key = key.keygen_from_seed(entropy(1)[:64], random)
        ciphertext, secret = key.encaps(public_key, random)
        assert key.decaps(ciphertext, random) == secret
        return ciphertext, key.decaps(flipped(ciphertext, 0), random), key.stored

    assert run(MaskedKemKey(name, order, 1, Shape())) == run(MaskedKemKey(name, order))


@pytest.mark.parametrize(
    ("used", "linked"),
    [
        ("lpqc_masked_kem_decaps", {"masked_ml_kem_decaps", "mask_absorb"}),
        ("lpqc_masked_kem_import", set()),
        ("lpqc_masked_ml_dsa_44", {"mask_absorb"}),
        ("lpqc_masked_qtesla_i_pot", set()),
        ("lpqc_gake_kem", set()),
        ("lpqc_fsxy", set()),
    ],
)
def test_a_program_links_only_the_masked_operations_that_it_uses(tmp_path, used, linked):
    source = tmp_path / "main.c"
    source.write_text(
        f'#include "litepqc.h"\nvolatile uintptr_t kept;\n'
        f"int main(void) {{ kept = (uintptr_t)&{used}; }}\n"
    )
    symbols = toolchain.run(["nm", programs.firmware([source], "host")], "Listing symbols")
    wanted = r"\blpqc_(mask_absorb|masked_ml_kem_(?:keygen|encaps|decaps))\b"
    assert set(re.findall(wanted, symbols)) == linked

"""Write the self-tests' known answers, by taking their steps with other programs.

The steps are in sw/lib/api/self_test.c, and for the other algorithms in sw/firmware/self_test.c.
"""

import hashlib
from collections.abc import Iterator

from generated import emit

from litepqc import _catalog
from litepqc._build.images import answer_symbol, self_tested
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import Benchmark
from litepqc._measure.cases.signatures import Signature

DRAWN = bytes(range(256))
SPONGE_INPUT_LEN = 200
SIGNING_ATTEMPTS = 2
"""The fewest that take both the rejecting and the accepting path."""
VERIFIER_T1 = 4
"""Large enough that the challenge moves many high bits, and so small that hints can undo that."""


def kem_answer(algorithm: Benchmark) -> bytes:
    kem = algorithm.model.reference
    public_key, secret_key = kem.key_derive(DRAWN[:64])
    secret, ciphertext = kem._encaps_internal(public_key, DRAWN[:32])
    altered = bytes([ciphertext[0] ^ 1]) + ciphertext[1:]
    return bytes(secret + kem.decaps(secret_key, ciphertext) + kem.decaps(secret_key, altered))


def signature_answer(scheme: Signature) -> tuple[bytes, int]:
    """A signature that is quick to make, and its message of one byte."""
    _, secret_key = scheme.key_pair(DRAWN[:32])
    for message in range(256):
        signature, attempts = scheme.signature(secret_key, bytes([message]), DRAWN[:32])
        if attempts == SIGNING_ATTEMPTS:
            return signature, message
    raise AssertionError(f"{scheme.name} signs no message in {SIGNING_ATTEMPTS} attempts")


def rows(data: bytes) -> list[str]:
    cells = [f"{byte:#04x}," for byte in data]
    return ["    " + " ".join(cells[at : at + 16]) for at in range(0, len(cells), 16)]


def forged(algorithm: Benchmark) -> bytes:
    """An ML-DSA signature of a zero byte. Under a key whose t1 is tiny, it needs no secret."""
    ref = algorithm.model.reference
    public_key = DRAWN[:32] + bytes([VERIFIER_T1]).ljust(320, b"\0") * ref.k
    rho, t1 = ref._unpack_pk(public_key)
    z_len = ref.l * 32 * (2 * ref.gamma_1 - 1).bit_length()
    packed_z = bytes(at & 0x7F | 0x08 for at in range(z_len))
    z = ref.M.bit_unpack_z(packed_z, ref.l, ref.gamma_1)
    w = (ref._expand_matrix_from_seed(rho) @ z.to_ntt()).from_ntt()
    alpha, message = 2 * ref.gamma_2, bytes(3)
    mu = ref._h(ref._h(public_key, 64) + message, 64)
    c_tilde = ref._h(mu + w.high_bits(alpha).bit_pack_w(ref.gamma_2), ref.c_tilde_bytes)
    c = ref.R.sample_in_ball(c_tilde, ref.tau).to_ntt()
    moved = t1.scale(1 << ref.d).to_ntt().scale(c).from_ntt()
    hints = moved.make_hint(w - moved, alpha)
    signature = bytes(c_tilde + packed_z + ref._pack_h(hints))
    assert ref._verify_internal(public_key, message, signature)
    return signature


def digest_rows(answer: bytes) -> list[str]:
    return rows(hashlib.shake_256(answer).digest(32))


def library_trial(algorithm: Benchmark) -> str | None:
    """The kind of the library's self-test for it, if it has one."""
    if algorithm.entry.get("model") == "ml_kem":
        return "kem"
    is_quick = isinstance(algorithm, Signature) and "sign" not in algorithm.entry.get("slow", ())
    return "sig" if is_quick else None


def library_source() -> Iterator[str]:
    """All standard sets, and the research signatures that the firmware tests."""
    kems, signers = (
        [benchmark(item.name) for item in _catalog.ALGORITHMS if item.entry.get("model") == model]
        for model in ("ml_kem", "ml_dsa")
    )
    tested = [benchmark(item.name) for item in self_tested() if item.entry.get("model") != "ml_dsa"]
    yield "/* Written by tools/generate_self_test.py for api/self_test.c: do not edit. */"
    yield "/* clang-format off */"
    yield "static const uint8_t known_sponge[] = {"
    yield from [*digest_rows(DRAWN[:SPONGE_INPUT_LEN]), "};"]
    yield "\nstatic const known_answer known_kems[] = {"
    for kem in kems:
        yield from [f'    {{"{kem.name}", 0, {{', *digest_rows(kem_answer(kem)), "    }},"]
    yield "};\n\nstatic const known_answer known_signers[] = {"
    for scheme in [*signers, *(item for item in tested if library_trial(item) == "sig")]:
        assert isinstance(scheme, Signature)
        signature, message = signature_answer(scheme)
        yield from [f'    {{"{scheme.name}", {message}, {{', *digest_rows(signature), "    }},"]
    yield f"}};\n\n#define VERIFIER_T1 {VERIFIER_T1}"
    yield "static const known_signature known_signatures[] = {"
    for scheme in signers:
        ref = scheme.model.reference
        signature = forged(scheme)
        hash_len, hints_len = ref.c_tilde_bytes, ref.omega + ref.k
        yield f'    {{"{scheme.name}", {hash_len}, {hints_len}, (const uint8_t[]){{'
        yield from [*rows(signature[:hash_len] + signature[-hints_len:]), "    }},"]
    yield "};"


def entry(algorithm: Benchmark) -> list[str]:
    descriptor, random, message = f"&{algorithm.symbol}", b"", 0
    symbol = answer_symbol(algorithm.name)
    own = library_trial(algorithm) if "keygen" in algorithm.operations else "sponge"
    if own:
        members = f'.name = "{algorithm.name}", .run = trial_{own}, .descriptor = {descriptor}'
        return [f"const known_answer {symbol} = {{", f"    {members}}};"]
    if isinstance(algorithm, Signature):
        public_key, secret_key = algorithm.key_pair(DRAWN[:32])
        answer, _ = algorithm.signature(secret_key, bytes([message]), DRAWN[32:64])
        trial, random = "verify", public_key + answer
    else:
        case = next(iter(algorithm.cases("keygen", {})))
        trial, answer, descriptor, random = "keygen", case.expected[0], "NULL", case.random
    script = f"{symbol}_random" if random else "NULL"
    return [
        *([f"static const uint8_t {script}[] = {{", *rows(random), "};"] if random else []),
        f"const known_answer {symbol} = {{",
        f'    "{algorithm.name}", trial_{trial}, {descriptor}, {script}, {message}, {{',
        *digest_rows(answer),
        "}};",
    ]


def source() -> list[str]:
    names = ["SHAKE256", *(algorithm.name for algorithm in self_tested())]
    return [
        "/* Written by tools/generate_self_test.py: do not edit. */",
        '#include "self_test.h"',
        "",
        "/* clang-format off */",
        *(line for name in names for line in entry(benchmark(name))),
        "/* clang-format on */",
    ]


if __name__ == "__main__":
    emit(
        {
            "sw/firmware/known_answers.c": source(),
            "sw/lib/generated/known_answers.h": library_source(),
        }
    )

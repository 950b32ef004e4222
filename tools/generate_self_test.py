"""Write the self-test's known answers: the steps of sw/firmware/self_test.c, by other programs."""

import hashlib

from generated import emit

from litepqc._build.images import answer_symbol, self_tested
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.base import Benchmark
from litepqc._measure.cases.signatures import Signature

DRAWN = bytes(range(256))
SPONGE_INPUT_LEN = 200
SIGNING_ATTEMPTS = 2
"""The fewest that take both the rejecting and the accepting path."""


def kem_answer(algorithm: Benchmark) -> bytes:
    kem = algorithm.model.reference
    public_key, secret_key = kem.key_derive(DRAWN[:64])
    secret, ciphertext = kem._encaps_internal(public_key, DRAWN[64:96])
    altered = bytes([ciphertext[0] ^ 1]) + ciphertext[1:]
    return bytes(secret + kem.decaps(secret_key, ciphertext) + kem.decaps(secret_key, altered))


def signature_answer(scheme: Signature) -> tuple[bytes, int]:
    """A signature that is quick to make, and its message of one byte."""
    _, secret_key = scheme.key_pair(DRAWN[:32])
    for message in range(256):
        signature, attempts = scheme.signature(secret_key, bytes([message]), DRAWN[32:64])
        if attempts == SIGNING_ATTEMPTS:
            return signature, message
    raise AssertionError(f"{scheme.name} signs no message in {SIGNING_ATTEMPTS} attempts")


def rows(data: bytes) -> list[str]:
    cells = [f"{byte:#04x}," for byte in data]
    return ["    " + " ".join(cells[at : at + 16]) for at in range(0, len(cells), 16)]


def entry(algorithm: Benchmark) -> list[str]:
    descriptor, random, message = f"&{algorithm.symbol}", b"", 0
    if algorithm.entry.get("model") == "ml_kem":
        trial, answer = "kem", kem_answer(algorithm)
    elif isinstance(algorithm, Signature) and "sign" in algorithm.entry.get("slow", ()):
        public_key, secret_key = algorithm.key_pair(DRAWN[:32])
        answer, _ = algorithm.signature(secret_key, bytes([message]), DRAWN[32:64])
        trial, random = "verify", public_key + answer
    elif isinstance(algorithm, Signature):
        trial, (answer, message) = "sig", signature_answer(algorithm)
    elif "keygen" not in algorithm.operations:
        trial, answer = "sponge", DRAWN[:SPONGE_INPUT_LEN]
    else:
        case = next(iter(algorithm.cases("keygen", {})))
        trial, answer, descriptor, random = "keygen", case.expected[0], "NULL", case.random
    symbol = answer_symbol(algorithm.name)
    script = f"{symbol}_random" if random else "NULL"
    return [
        *([f"static const uint8_t {script}[] = {{", *rows(random), "};"] if random else []),
        f"const known_answer {symbol} = {{",
        f'    "{algorithm.name}", trial_{trial}, {descriptor}, {script}, {message}, {{',
        *rows(hashlib.shake_256(answer).digest(32)),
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
    emit({"sw/firmware/known_answers.c": source()})

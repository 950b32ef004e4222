"""The calls that are disturbed, and their right answers from kyber-py and dilithium-py."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha3_256, sha3_512, shake_256
from importlib.resources import files
from itertools import count

from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

from fault_campaign.machine import Script
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import Opcode, Register, Result
from litepqc_models.sealing_model import seal

CATALOG = json.loads(files("litepqc._catalog").joinpath("programs.json").read_text())


def _bytes(purpose: str, length: int) -> bytes:
    return shake_256(purpose.encode()).digest(length)


SECRET = _bytes("device secret", 32)
_MASKS = _bytes("masks", 128)
_MESSAGE = _bytes("message", 100)
_DSA_SEED, _KEM_SEED = _bytes("ML-DSA", 32), _bytes("ML-KEM", 64)


@dataclass(frozen=True)
class Experiment:
    program: str
    ram: bytes
    script: Script
    output: slice  # of the RAM
    # Without a fault, it ends with this result, and writes the first of `right`.
    result: Result = Result.DONE
    right: tuple[bytes, ...] = ()
    secrets: tuple[bytes, ...] = (SECRET,)  # no part of which may be written
    withheld: bytes = b""  # the candidate that a selection must drop
    signs: bool = False  # so that any wrong output can leak the key
    runs: int = 1  # that must all say DONE


def _queued(*instructions: Iterable[int]) -> list[tuple[int, int]]:
    return [
        (Register.OPERAND if i else Register.INSTRUCTION, word)
        for words in instructions
        for i, word in enumerate(words)
    ]


_SEEDING = _queued(encode(Opcode.DECODE, share=3, bits=32, stride=32, count=1, length=len(_MASKS)))


def _call(program: str, **given: bytes) -> tuple[str, bytes, Script, slice]:
    ram, output = _MASKS, slice(0, 0)
    script = [*_SEEDING] if program.endswith("sealed") else []
    for i, argument in enumerate(CATALOG[program]["arguments"]):
        data = given.get(argument["name"], b"")
        if argument["output"]:
            data, output = bytes(argument["length"]), slice(len(ram), len(ram) + argument["length"])
        if data:
            script += (Register.ADDRESS + i, len(ram)), (Register.LENGTH + i, len(data))
        ram += data
    return (
        program,
        ram,
        script + _queued(encode(Opcode.RUN, number=CATALOG[program]["number"])),
        output,
    )


def _xor(first: bytes, second: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(first, second, strict=True))


def _with_low_bit_flipped(data: bytes, at: int = 0) -> bytes:
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


class _Signer:
    """The attempts of FIPS 204's Algorithm 7, also those that it rejects."""

    def __init__(self) -> None:
        self.pk, self.sk = ML_DSA_44.key_derive(_DSA_SEED)
        rho, self.key, tr, *polynomials = ML_DSA_44._unpack_sk(self.sk)
        self.a_hat = ML_DSA_44._expand_matrix_from_seed(rho)
        self.transformed = [vector.to_ntt() for vector in polynomials]
        self.mu = shake_256(tr + _MESSAGE).digest(64)

    def seed(self, rnd: bytes) -> bytes:
        return shake_256(self.key + rnd + self.mu).digest(64)

    def attempt(self, rnd: bytes, number: int) -> tuple[set[str], bytes]:
        """The tests that it fails, and its signature if that has an encoding."""
        peer, alpha = ML_DSA_44, 2 * ML_DSA_44.gamma_2
        y = peer._expand_mask_vector(self.seed(rnd), number * peer.l)
        w = (self.a_hat @ y.to_ntt()).from_ntt()
        c_tilde = shake_256(self.mu + w.high_bits(alpha).bit_pack_w(peer.gamma_2)).digest(32)
        c_hat = peer.R.sample_in_ball(c_tilde, peer.tau).to_ntt()
        cs1, cs2, ct0 = (vector.scale(c_hat).from_ntt() for vector in self.transformed)
        z, h = y + cs1, (-ct0).make_hint(w - cs2 + ct0, alpha)
        tests = {
            "z": z.check_norm_bound(peer.gamma_1 - peer.beta),
            "r0": (w - cs2).low_bits(alpha).check_norm_bound(peer.gamma_2 - peer.beta),
            "ct0": ct0.check_norm_bound(peer.gamma_2),
            "encoding": h.sum_hint() > peer.omega or z.check_norm_bound(peer.gamma_1),
        }
        failed = {name for name, fails in tests.items() if fails}
        return failed, b"" if tests["encoding"] else peer._pack_sig(c_tilde, z, h)

    def rnd_with(self, *failures: set[str]) -> bytes:
        """The first rnd of a fixed series whose first attempts fail just these tests."""
        series = (_bytes(f"rnd {i}", 32) for i in count())
        return next(
            rnd
            for rnd in series
            if all(self.attempt(rnd, i)[0] == tests for i, tests in enumerate(failures))
        )


_signer = cache(_Signer)


def signing() -> Experiment:
    """Only r0 rejects the first attempt, so a verifier would take it. The next two pass."""
    signer = _signer()
    rnd, mask = signer.rnd_with({"r0"}, set(), set()), _bytes("mask of rnd", 32)
    # Those within reach of a run, also with a bit of the counter flipped.
    numbers = sorted({high + low for high in (0, *(1 << i for i in range(14))) for low in range(4)})
    right = [s for failed, s in (signer.attempt(rnd, n) for n in numbers) if not failed]
    if right[0] != ML_DSA_44._sign_internal(signer.sk, _MESSAGE, rnd):
        raise ValueError("the attempts are not those of dilithium-py")
    key = seal(SECRET, "ML-DSA-44", signer.pk, _DSA_SEED)
    expanded = shake_256(_DSA_SEED + bytes([4, 4])).digest(128)[32:]
    return Experiment(
        *_call("ML-DSA-44 sign sealed", key=key, rnd=_xor(rnd, mask) + mask, message_0=_MESSAGE),
        right=tuple(right),
        secrets=(SECRET, _DSA_SEED, _xor(key[-32:], _DSA_SEED), expanded, signer.seed(rnd)),
        signs=True,
    )


def _decapsulation(*, valid: bool, tag_right: bool = True) -> Experiment:
    (ek, dk), m = ML_KEM_512.key_derive(_KEM_SEED), _bytes("m", 32)
    shared, sent = ML_KEM_512._encaps_internal(ek, m)
    ciphertext = sent if valid else _with_low_bit_flipped(sent)
    key = seal(SECRET, "ML-KEM-512", ek, _KEM_SEED)
    sigma = sha3_512(_KEM_SEED[:32] + bytes([2])).digest()[32:]
    r = sha3_512(m + sha3_256(ek).digest()).digest()[32:]
    secrets = SECRET, _KEM_SEED, _xor(key[-64:], _KEM_SEED), sigma, dk[:768], m, r
    given = key if tag_right else _with_low_bit_flipped(key, len(ek))
    call = _call("ML-KEM-512 decaps sealed", key=given, ciphertext=ciphertext)
    if not tag_right:
        return Experiment(*call, result=Result.SEALED_KEY, secrets=secrets)
    if valid:
        return Experiment(*call, right=(shared,), secrets=secrets)
    right = (ML_KEM_512.decaps(dk, ciphertext),)
    return Experiment(*call, right=right, secrets=(*secrets, shared), withheld=shared)


def _forgery(failed: set[str], message: bytes) -> Experiment:
    signer = _signer()
    _, signature = signer.attempt(signer.rnd_with(failed), 0)
    call = _call("ML-DSA-44 verify", pk=signer.pk, signature=signature, message_0=message)
    return Experiment(*call, result=Result.SIGNATURE, runs=2)


EXPERIMENTS: dict[str, Callable[[], Experiment]] = {
    "Signing": signing,
    "Changed ciphertext": lambda: _decapsulation(valid=False),
    "Valid ciphertext": lambda: _decapsulation(valid=True),
    "Changed message": lambda: _forgery(set(), _with_low_bit_flipped(_MESSAGE)),
    "z too large": lambda: _forgery({"z"}, _MESSAGE),
    "Wrong tag": lambda: _decapsulation(valid=True, tag_right=False),
}

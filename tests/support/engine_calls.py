"""The built-in programs on the RTL or its netlist, called with byte strings."""

from hashlib import shake_256
from random import Random
from types import SimpleNamespace

from dilithium_py import ml_dsa
from kyber_py import ml_kem

from litepqc._catalog.instructions import pack
from litepqc._catalog.interface import MASKED, Error, Register, Result
from support.lockstep import start_program
from support.masked_calls import seeding
from support.twin_calls import CATALOG, UNTOUCHED


def call(engine, name, **given):
    """Argument i lies i + 1 bytes past a word, and the bus has no byte but the arguments'."""
    buffers = {}
    for skew, argument in enumerate(CATALOG[name]["arguments"], 1):
        blank = UNTOUCHED * argument["length"] if argument["output"] else b""
        padded = bytearray(skew) + given.pop(argument["name"], blank)
        buffers[argument["name"]] = memoryview(padded)[skew:]
    assert not given
    if CATALOG[name]["number"] >= MASKED:
        seed = bytearray(Random(engine.controls.cycle).randbytes(128))
        engine.send(seeding(engine.map(seed)))
        engine.wait()
    start_program(engine, CATALOG[name]["number"], buffers.values())
    start = engine.controls.cycle
    engine.write(Register.INTERRUPT, pack(Register.INTERRUPT, idle=1))
    while not engine.controls.irq:
        assert engine.controls.cycle < start + 2_000_000
        engine.run(1)
    cycles, status = engine.controls.cycle - start, engine.status()
    engine.write(Register.INTERRUPT, 0)
    assert (status["busy"], status["error"], engine.controls.strays) == (0, Error.NONE, 0)
    after = {name: bytes(buffer) for name, buffer in buffers.items()}
    return SimpleNamespace(result=Result(status["result"]), cycles=cycles, **after)


def matches_kyber_py(engine, size):
    peer, name, random = getattr(ml_kem, f"ML_KEM_{size}"), f"ML-KEM-{size}", Random(size)
    seed, m = random.randbytes(64), random.randbytes(32)
    made = call(engine, f"{name} keygen", seed=seed)
    assert (made.result, made.ek, made.dk) == (Result.DONE, *peer.key_derive(seed))
    sent = call(engine, f"{name} encaps", ek=made.ek, m=m)
    assert (sent.shared_secret, sent.ciphertext) == peer._encaps_internal(made.ek, m)
    for ciphertext in sent.ciphertext, sent.ciphertext[::-1]:
        got = call(engine, f"{name} decaps", dk=made.dk, ciphertext=ciphertext)
        assert (got.result, got.shared_secret) == (Result.DONE, peer.decaps(made.dk, ciphertext))
    refused = call(engine, f"{name} encaps", ek=b"\xff\xff" + made.ek[2:], m=m)
    assert (refused.result, refused.shared_secret) == (Result.PUBLIC_KEY, 32 * UNTOUCHED)


def matches_dilithium_py(engine, size):
    peer, name, random = getattr(ml_dsa, f"ML_DSA_{size}"), f"ML-DSA-{size}", Random(size)
    seed, rnd, message = random.randbytes(32), random.randbytes(32), random.randbytes(301)
    made = call(engine, f"{name} keygen", seed=seed)
    assert (made.result, made.pk, made.sk) == (Result.DONE, *peer.key_derive(seed))
    mu = shake_256(made.sk[64:128] + message).digest(64)
    signature = call(engine, f"{name} sign", sk=made.sk, rnd=rnd, mu=mu).signature
    assert signature == peer._sign_internal(made.sk, message, rnd)
    for given, verdict in (mu, Result.DONE), (mu[::-1], Result.SIGNATURE):
        checked = call(engine, f"{name} verify", pk=made.pk, signature=signature, mu=given)
        assert checked.result == verdict

"""ML-DSA keyGen, sigGen and sigVer."""

import hashlib
from collections.abc import Callable
from typing import Any

from litepqc._api.masking import Masked
from litepqc._api.signing import Input, Signer
from litepqc._apps.acvp.prompt import Node, Task, to_hex
from litepqc._device.device import Device

# FIPS 204, Table 2: the bytes of a secret key.
_SETS = {"ML-DSA-44": 2560, "ML-DSA-65": 4032, "ML-DSA-87": 4896}
_SEED_LEN = 32
_MU_LEN = 64
_TR = slice(64, 128)  # in a secret key, masked or not
_LONGEST_BESIDE_SHARES = 2048  # A masked image cannot stream a message, so we hash a longer one.
_LONGEST_CONTEXT = 255


def _digest(name: str) -> Callable[[bytes], bytes]:
    return lambda message: hashlib.new(name, message).digest()


_PRE_HASHES: dict[str, tuple[Input, Callable[[bytes], bytes]]] = {
    **{f"SHA2-{n}": (Input[f"SHA2_{n}"], _digest(f"sha{n}")) for n in (224, 256, 384, 512)},
    **{f"SHA2-512/{n}": (Input[f"SHA2_512_{n}"], _digest(f"sha512_{n}")) for n in (224, 256)},
    **{f"SHA3-{n}": (Input[f"SHA3_{n}"], _digest(f"sha3_{n}")) for n in (224, 256, 384, 512)},
    "SHAKE-128": (Input.SHAKE128, lambda message: hashlib.shake_128(message).digest(32)),
    "SHAKE-256": (Input.SHAKE256, lambda message: hashlib.shake_256(message).digest(64)),
}


def read(prompt: Node, group: Node, case: Node, order: int = 0) -> Task:
    mode = prompt.choice("mode", ("keyGen", "sigGen", "sigVer"))
    prompt.choice("revision", ("FIPS204", "FIPS204-tr1"), "FIPS204")
    group.choice("testType", ("AFT",), "AFT")
    name = group.choice("parameterSet", _SETS)
    if mode == "keyGen":
        return _keygen(name, order, case)
    return _sign(name, order, group, case) if mode == "sigGen" else _verify(name, group, case)


def _keygen(name: str, order: int, case: Node) -> Task:
    seed = case.hex("seed", _SEED_LEN)

    def task(device: Device) -> dict[str, Any]:
        make = Masked(device, name, order).key_pair if order else Signer(device, name).keygen
        public_key, secret_key = make(seed)
        return {"pk": to_hex(public_key), "sk": to_hex(secret_key)}

    return task


def _sign(name: str, order: int, group: Node, case: Node) -> Task:
    from_seed = group.choice("keyFormat", ("expanded", "seed"), "expanded") == "seed"
    key = case.hex("seed", _SEED_LEN) if from_seed else case.hex("sk", _SETS[name])
    deterministic = group.get("deterministic", bool)
    random = b"" if deterministic else case.hex("rnd", _SEED_LEN)
    data, context, form = _input(group, case)

    def task(device: Device) -> dict[str, Any]:
        signer, signed = Signer(device, name), data
        if form is None:
            secret_key = signer.keygen(key)[1] if from_seed else key
            signed = _hash(secret_key[_TR] + data)
        signature = signer.sign(
            key,
            signed,
            context,
            form=Input.MU if form is None else form,
            from_seed=from_seed,
            deterministic=deterministic,
            random=random,
        )
        return {"signature": to_hex(signature)}

    def masked_task(device: Device) -> dict[str, Any]:
        masked = Masked(device, name, order)
        stored = masked.keygen(key)[1] if from_seed else masked.split(key)
        if form is None:
            signed = _hash(stored[_TR] + data), b"", Input.MU
        elif form == Input.MESSAGE and len(data) > _LONGEST_BESIDE_SHARES:
            signed = _hash(stored[_TR] + bytes([0, len(context)]) + context + data), b"", Input.MU
        else:
            signed = data, context, form
        signature = masked.sign(stored, *signed, deterministic=deterministic, rnd=random or None)
        return {"signature": to_hex(signature)}

    return masked_task if order else task


def _verify(name: str, group: Node, case: Node) -> Task:
    # NIST's first files have one key for the whole group.
    key = (group if "pk" in group and "pk" not in case else case).hex("pk")
    signature = case.hex("signature")
    data, context, form = _input(group, case)
    if form is None:
        data, form = _hash(_hash(key) + data), Input.MU
    return lambda device: {
        "testPassed": Signer(device, name).verify(key, signature, data, context, form=form)
    }


def _hash(data: bytes) -> bytes:
    """As FIPS 204 computes tr and mu."""
    return hashlib.shake_256(data).digest(_MU_LEN)


def _input(group: Node, case: Node) -> tuple[bytes, bytes, Input | None]:
    """The bytes, the context, and what those bytes are.

    None is for an unformatted M', which only tests sign. The library must be given its mu.
    """
    if group.choice("signatureInterface", ("internal", "external"), "internal") == "internal":
        if group.get("externalMu", bool, False):
            return case.hex("mu", _MU_LEN), b"", Input.MU
        return case.hex("message"), b"", None
    message, context = case.hex("message"), case.hex("context") if "context" in case else b""
    if len(context) > _LONGEST_CONTEXT:
        raise case.error(f'"context" is longer than {_LONGEST_CONTEXT} bytes')
    if group.choice("preHash", ("pure", "preHash")) == "pure":
        return message, context, Input.MESSAGE
    form, pre_hash = _PRE_HASHES[case.choice("hashAlg", _PRE_HASHES)]
    return pre_hash(message), context, form

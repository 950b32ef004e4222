"""ML-KEM keyGen and encapDecap."""

from collections.abc import Callable, Sequence

from litepqc._api.masking import Masked
from litepqc._apps.acvp.prompt import Node, Task, to_hex
from litepqc._device.device import Device
from litepqc._device.link import Refused
from litepqc._device.messages import LibraryStatus

_SETS = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
_SEED_LEN = 32
_KEY_CHECKS = {
    "encapsulationKeyCheck": ("check-public-key", "ek"),
    "decapsulationKeyCheck": ("check-secret-key", "dk"),
}
_BAD_KEY = (LibraryStatus.LENGTH, LibraryStatus.PUBLIC_KEY, LibraryStatus.SECRET_KEY)


def read(prompt: Node, group: Node, case: Node, order: int = 0) -> Task:
    mode = prompt.choice("mode", ("keyGen", "encapDecap"))
    prompt.choice("revision", ("FIPS203", "FIPS203-tr1"), "FIPS203")
    group.choice("testType", ("AFT", "VAL"), "AFT")
    name = group.choice("parameterSet", _SETS)

    def task(keys: list[str], operation: Callable[..., Sequence[bytes]], *inputs: object) -> Task:
        return lambda device: dict(
            zip(keys, map(to_hex, operation(device, name, order, *inputs)), strict=True)
        )

    if mode == "keyGen":
        return task(["ek", "dk"], _keygen, _seed(case))
    function = group.choice("function", ("encapsulation", "decapsulation", *_KEY_CHECKS))
    if function == "encapsulation":
        return task(["c", "k"], _encaps, case.hex("ek"), case.hex("m", _SEED_LEN))
    if function == "decapsulation":
        if group.choice("keyFormat", ("expanded", "seed"), "expanded") == "seed":
            return task(["k"], _decaps, _seed(case), True, case.hex("c"))
        # NIST's first files have one key for the whole group.
        key = (group if "dk" in group and "dk" not in case else case).hex("dk")
        return task(["k"], _decaps, key, False, case.hex("c"))
    operation, field = _KEY_CHECKS[function]
    key = case.hex(field)
    return lambda device: {"testPassed": _accepts(device, name, operation, key)}


def _keygen(device: Device, name: str, order: int, seed: bytes) -> Sequence[bytes]:
    if order:
        return Masked(device, name, order).key_pair(seed)
    return device.call(name, "keygen", [seed]).outputs


def _encaps(device: Device, name: str, order: int, key: bytes, m: bytes) -> Sequence[bytes]:
    if order:
        return Masked(device, name, order).encaps(key, m)
    return device.call(name, "encaps", [key], random=m).outputs


def _decaps(
    device: Device, name: str, order: int, key: bytes, is_seed: bool, ciphertext: bytes
) -> Sequence[bytes]:
    if order:
        masked = Masked(device, name, order)
        return [masked.decaps(masked.keygen(key)[1] if is_seed else masked.split(key), ciphertext)]
    return device.call(name, "decaps-from-seed" if is_seed else "decaps", [key, ciphertext]).outputs


def _seed(case: Node) -> bytes:
    """ACVP's specification has "seed" for decapsulation, and NIST's server sends "d" and "z"."""
    if "seed" not in case:
        return case.hex("d", _SEED_LEN) + case.hex("z", _SEED_LEN)
    seed = case.hex("seed", 2 * _SEED_LEN)
    for key, half in (("d", seed[:_SEED_LEN]), ("z", seed[_SEED_LEN:])):
        if key in case and case.hex(key) != half:
            raise case.error(f'"seed" and "{key}" do not agree')
    return seed


def _accepts(device: Device, name: str, operation: str, key: bytes) -> bool:
    try:
        device.call(name, operation, [key])
    except Refused as refusal:
        if refusal.status not in _BAD_KEY:
            raise
        return False
    return True

"""Programs on the twin, called with byte strings."""

import json
from dataclasses import asdict
from importlib.resources import files
from random import Random
from types import SimpleNamespace

from litepqc._catalog.engines import PROTECTED, Shape
from litepqc._catalog.interface import LOADED, MASKED, Result
from litepqc_sim._twin import Twin
from support.masked_calls import seeding
from support.sealed_calls import DEVICE_SECRET

CATALOG = json.loads(files("litepqc._catalog").joinpath("programs.json").read_text())
UNTOUCHED = b"\xa5"


def _call(twin, number, arguments, given):
    """An output is left out by giving None for it, and an input by not naming it."""
    places = {}
    if twin.shape.shares == 2:
        twin.memory += Random(repr(given)).randbytes(128)
        twin.send(seeding(0))
    for argument in arguments:
        blank = UNTOUCHED * argument["length"] if argument["output"] else b""
        data = given.pop(argument["name"], blank) or b""
        places[argument["name"]] = len(twin.memory), len(data)
        twin.memory += data
    assert not given
    twin.run(number, places.values())
    assert not twin.error
    after = {name: bytes(twin.memory[at : at + length]) for name, (at, length) in places.items()}
    return SimpleNamespace(result=Result(twin.result), attempts=twin.attempts, **after)


def call_built_in(name, secret=DEVICE_SECRET, **given):
    program = CATALOG[name]
    twin = Twin(PROTECTED if program["number"] >= MASKED else Shape(), bytearray(), secret=secret)
    return _call(twin, program["number"], program["arguments"], given)


def call_compiled(compiled, shape=None, **given):
    twin = Twin(shape or Shape(), bytearray())
    twin.load(compiled.words)
    given |= {"twiddles": compiled.twiddles} if compiled.twiddles else {}
    return _call(twin, LOADED, [*map(asdict, compiled.arguments)], given)


def untouched(output):
    return output == UNTOUCHED * len(output)


def schoolbook(a, b, q):
    n, product = len(a), [0] * (2 * len(a))
    for i, x in enumerate(a):
        product[i : i + n] = [sum_ + x * y for sum_, y in zip(product[i : i + n], b, strict=True)]
    return [(product[i] - product[n + i]) % q for i in range(n)]

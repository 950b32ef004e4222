"""What the cocotb benches of the units share."""

import re
from functools import cache
from itertools import pairwise
from random import Random

from cocotb.triggers import Timer

from litepqc._base import paths
from litepqc._catalog.engines import Shape

WIDTHS = {"logic": 1, "word_t": 32, "granule_t": 10, "count_t": 11}
WIDTHS |= {"bus_mode_e": 2, "filter_e": 2, "port_e": 3}
BEATS = {4: "word_beat_t", 8: "wide_beat_t"}


class Unit:
    """A unit, one cycle at a time. Ports go by their names without `_i` and `_o`."""

    def __init__(self, dut, **inputs):
        self.dut, self.random = dut, Random(0)
        self.drive(**inputs)

    def __getattr__(self, name):
        return int(getattr(self.dut, f"{name}_o").value)

    def parameter(self, name):
        return int(getattr(self.dut, name).value)

    def shape(self, **sizes):
        return Shape(self.parameter("Lanes"), self.parameter("Width"), **sizes)

    def drive(self, **inputs):
        for name, value in inputs.items():
            getattr(self.dut, f"{name}_i").value = int(value)

    async def settle(self, **inputs):
        """Apply inputs, which stay until they are changed, and let the outputs follow."""
        self.drive(clk=0, **inputs)
        await Timer(1, "ns")

    async def tick(self, **inputs):
        await self.settle(**inputs)
        self.drive(clk=1)
        await Timer(1, "ns")

    async def pulse(self, name, **inputs):
        await self.tick(**{name: 1}, **inputs)
        self.drive(**{name: 0})

    def chance(self, probability):
        return self.random.random() < probability


@cache
def members(struct):
    """The type, top bit and name of each member of a struct in litepqc_pkg, from the top down."""
    text = (paths.RTL / "litepqc_pkg.sv").read_text()
    body = re.search(rf"typedef struct packed {{([^}}]*)}} {struct};", text)[1]
    return re.findall(r"^\s*(\w+)\s*(?:\[\s*(\d+):0\])?\s*(\w+);", body, re.MULTILINE)


def bits_of(struct, values):
    bits = ""
    for kind, top, name in members(struct):
        if kind in WIDTHS:
            bits += f"{values.get(name, 0):0{WIDTHS[kind] + int(top or 0)}b}"
        else:
            bits += bits_of(kind, values)
    return bits


def packed(struct, **values):
    """A struct as a number. The members of those inside it go by their own names."""
    return int(bits_of(struct, values), 2)


def beat(data, first, size, random, *, last=False):
    """A beat of `size` bytes that holds `data` from `first` on, and noise in the others."""
    noisy = (random.randbytes(first) + data + random.randbytes(size))[:size]
    named = {"first": first, "stop": first + len(data), "last": last}
    return packed(BEATS[size], data=int.from_bytes(noisy, "little"), **named)


def opened(number, size):
    """A beat's bytes, and whether it is the last."""
    bits = size.bit_length() - 1
    number, last = divmod(number, 2)
    number, stop = divmod(number, 2 << bits)
    number, first = divmod(number, 1 << bits)
    return number.to_bytes(size, "little")[first:stop], last


def pieces(data, skew, size):
    """The first place and the bytes of each beat. Only the last can be empty."""
    cuts = [0, *range(size - skew, len(data) + 1, size), len(data)]
    return [(0 if i else skew, data[a:b]) for i, (a, b) in enumerate(pairwise(cuts))]


def join(values, width):
    return sum(value << width * i for i, value in enumerate(values))


def split(word, width, count):
    return [word >> width * i & (1 << width) - 1 for i in range(count)]

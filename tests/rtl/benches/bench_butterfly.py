"""The butterfly against plain integers."""

from itertools import product

import cocotb

from litepqc._catalog.engines import Shape
from litepqc_sim._twin_datapath import R
from support.random_commands import extreme, moduli_for
from support.unit_bench import Unit

FORWARD, INVERSE, ADD, SUBTRACT, ROUND = range(5)
LATENCY = 6


async def results(unit, operands):
    """x and y for each u, v and w, with stalls in which the inputs are noise."""
    found = []
    for u, v, w in [*operands, *[(0, 0, 0)] * (LATENCY - 1)]:
        while unit.chance(0.1):
            await unit.tick(enable=0, u=v, v=u, w=unit.random.getrandbits(32))
        await unit.tick(enable=1, u=u, v=v, w=w)
        found.append((unit.x, unit.y))
    return found[LATENCY - 1 :]


def operands(unit, *limits):
    corners = product(*[(0, 1, limit - 1) for limit in limits])
    return [*corners, *([extreme(unit.random, limit) for limit in limits] for _ in range(40))]


@cocotb.test()
@cocotb.parametrize(mode=[FORWARD, INVERSE, ADD, SUBTRACT])
async def each_modular_mode_matches_plain_integers(dut, mode):
    unit = Unit(dut, mode=mode, bias=R - 1, shift=7)
    top = 1 << unit.parameter("Width")
    for q in moduli_for(Shape(width=unit.parameter("Width"))):
        unit.drive(modulus=q, reciprocal=pow(q, -1, R))
        inputs, one, half = (
            operands(unit, q, q if mode == INVERSE else top, q),
            pow(R, -1, q),
            -~q // 2,
        )
        found = await results(unit, inputs)
        sums = [(u + v * w * one) % q for u, v, w in inputs]
        differences = [(u - v * w * one) % q for u, v, w in inputs]
        if mode == FORWARD:
            assert found == list(zip(sums, differences, strict=True)), q
        elif mode == INVERSE:
            assert found == [
                ((u + v) * half % q, (v - u) * w * one * half % q) for u, v, w in inputs
            ]
        else:
            expected = sums if mode == ADD else differences
            assert [y for _, y in found] == expected, q
            assert [x for x, _ in found[1:]] == expected[:-1], q


@cocotb.test()
@cocotb.parametrize(shift=[0, 1, 31, 32, 33, 63])
async def rounding_matches_plain_integers(dut, shift):
    unit = Unit(dut, mode=ROUND, shift=shift, reciprocal=12345)
    top = 1 << unit.parameter("Width")
    for q, bias in (3329, 0), (top - 2, R - 1), (top, 1 << 31):
        unit.drive(modulus=q % top, bias=bias)
        inputs = operands(unit, q, q, R)
        expected = [((v - u) % q * w + bias >> shift) % top for u, v, w in inputs]
        assert [y for _, y in await results(unit, inputs)] == expected, q

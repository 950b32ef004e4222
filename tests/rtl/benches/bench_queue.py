"""The queue against a deque."""

from collections import deque

import cocotb

from support.unit_bench import Unit


@cocotb.test()
async def nothing_is_lost_or_repeated(dut):
    unit = Unit(dut, push=0, pop=0)
    depth, refused = unit.parameter("Depth"), 0
    for pushing, popping in [(0.9, 0.1), (0.5, 0.5), (1, 1), (0.1, 0.9), (1, 0.5)]:
        await unit.pulse("rst", push=0, pop=0)
        model, waited = deque(), 0
        for cycle in range(400):
            assert unit.empty == (not model)
            # The head has left the memory.
            assert unit.free == depth - len(model) + unit.valid
            waited = 0 if unit.valid or not model else waited + 1
            assert waited <= 1
            push = unit.chance(pushing) and cycle < 300
            pop, data = (
                unit.valid and unit.chance(popping),
                unit.random.getrandbits(unit.parameter("Width")),
            )
            if pop:
                assert unit.data == model.popleft()
            if push and unit.free:
                model.append(data)
            refused += push and not unit.free
            await unit.tick(push=push, pop=pop, data=data)
    assert refused > 0

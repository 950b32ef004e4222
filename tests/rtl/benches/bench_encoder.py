"""The encoder against the twin, with a slow memory and a sink that stalls."""

import cocotb

from litepqc._catalog.interface import GRANULE, Opcode
from support.random_commands import moduli_for
from support.unit_bench import Unit, join, opened, packed
from support.unit_commands import Recorder


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def random_formats_encode_as_in_the_twin(dut):
    unit = Unit(dut, start=0, fetch_grant=0, fetch_valid=0, ready=0)
    shape = unit.shape(coefficients=32768)
    row = 2 * shape.lanes
    for q in moduli_for(shape):
        await unit.pulse("clear")
        for step in Recorder(shape, q).record(8, [Opcode.ENCODE]):
            if step.opcode != Opcode.ENCODE:
                continue
            await unit.pulse("start", job=packed("encoder_job_t", **step.operands))
            stall, beats, coming, offered = unit.random.choice((0, 0.5)), [], [None] * 3, None
            while unit.busy:
                ready = not unit.chance(stall)
                await unit.settle(fetch_grant=0, ready=ready)
                assert offered is None or (unit.valid and unit.beat == offered)
                offered = unit.beat if unit.valid and not ready else None
                if unit.valid and ready:
                    beats.append(opened(unit.beat, 4))
                grant = unit.fetch and not unit.chance(stall)
                start = unit.fetch_row * row - step.operands["a"] * GRANULE
                coming.append(step.source[start : start + row] if grant else None)
                assert coming[-1] != [], "a row outside the polynomial"
                values = coming.pop(0)
                data = join(values, shape.width) if values else unit.random.getrandbits(shape.width)
                await unit.tick(fetch_grant=grant, fetch_valid=bool(values), fetch_data=data)
            assert b"".join(data for data, _ in beats) == step.output, step.operands
            assert [last for _, last in beats] == [0] * (len(beats) - 1) + [1]

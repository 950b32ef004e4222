"""The decoder and its gearbox against the twin, with a source that pauses."""

import cocotb

from litepqc._catalog.interface import GRANULE, Opcode
from support.random_commands import moduli_for
from support.unit_bench import Unit, beat, packed, pieces, split
from support.unit_commands import Recorder

DECODING = (Opcode.DECODE, Opcode.SAMPLE)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def random_formats_decode_as_in_the_twin(dut):
    unit = Unit(dut, start=0, valid=0)
    shape = unit.shape(coefficients=32768, twiddles=16384)
    row = 2 * shape.lanes
    for q in moduli_for(shape):
        await unit.pulse("clear")
        for step in (s for s in Recorder(shape, q).record(10, DECODING) if s.opcode in DECODING):
            c, samples = step.operands, step.opcode == Opcode.SAMPLE
            if not c["resume"]:
                rows, flags, expected_flags = {}, 0, 0
            await unit.pulse("start", job=packed("decoder_job_t", from_sponge=samples, **c))
            left, pause = pieces(step.input, unit.random.randrange(8), 8), unit.chance(0.5) / 2
            while unit.busy:
                valid = bool(left) and not unit.chance(pause)
                first, data = left[0] if valid else (0, b"")
                taken, cancels = valid and unit.ready, unit.cancel
                noisy = beat(data, first, 8, unit.random, last=len(left) == 1)
                await unit.tick(valid=valid, beat=noisy)
                left, flags = [] if cancels else left[taken:], flags | unit.flags
                if unit.store:
                    rows[unit.store_row] = split(unit.store_data, shape.width, row)
            expected_flags |= step.flags
            assert (left, unit.unfilled, unit.short) == ([], step.unfilled, 0), c
            if not step.unfilled:
                first = c["d"] * GRANULE // row
                assert list(rows) == list(range(first, first + len(step.result) // row)), c
                assert [value for values in rows.values() for value in values] == step.result, c
                assert flags == expected_flags, c

"""The generator of masks, against Trivium's published answer for a key and an IV of zeros."""

import cocotb

from support.unit_bench import Unit, split

KEY_STREAM = bytes.fromhex("fbe0bf265859051b517a2e4e239fc97f563203161907cf2de7a8790fa1b2e9cd")
START = 0b111 << 177  # s_286 to s_288
WARM_UP = 1152


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(which=[0, 1])
async def each_half_is_trivium_and_waits_between_steps(dut, which):
    unit = Unit(dut, seed=0, step=0)
    half, width = unit.parameter("Bits") // 2, unit.parameter("SeedBits")
    await unit.pulse("clear")
    for row in split(START << 288 * which << 1024 - 576, width, 1024 // width):
        await unit.pulse("seed", seed_bits=row)
    streams = [0, 0]
    for step in range(6):
        await unit.pulse("step")
        await unit.tick()
        for i, bits in enumerate(split(unit.masks, half, 2)):
            streams[i] |= bits << step * half
    assert streams[which] >> WARM_UP & (1 << 256) - 1 == int.from_bytes(KEY_STREAM, "little")
    assert streams[1 - which] == 0

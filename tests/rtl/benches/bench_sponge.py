"""The sponge against hashlib, and against the model where hashlib has no say. Both sides stall."""

import hashlib

import cocotb

from litepqc_sim._keccak import Sponge
from litepqc_sim._twin_datapath import RATES
from support.unit_bench import Unit, opened, packed, pieces

HASHES = ["sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256"]


async def cleared(dut):
    unit = Unit(dut, absorb_start=0, squeeze_start=0, valid=0, ready=0, cancel=0)
    await unit.pulse("clear")
    return unit


async def absorb(unit, message, **job):
    """It returns with the last beat, so the next job starts while this one still pads."""
    while unit.absorber_busy:
        await unit.tick()
    await unit.pulse("absorb_start", absorb_job=packed("absorb_job_t", **job))
    while not unit.position_valid:
        await unit.tick()
    left = pieces(message, unit.position, 8)
    while left:
        (first, data), valid = left[0], unit.chance(0.8)
        word = int.from_bytes(data, "little") << 8 * first if valid else unit.random.getrandbits(64)
        taken = valid and unit.ready
        await unit.tick(valid=valid, data=word, stop=first + len(data), last=len(left) == 1)
        left = left[taken:]
    unit.drive(valid=0)


async def squeeze(unit, length, store=0):
    await unit.pulse(
        "squeeze_start", squeeze_job=packed("squeeze_job_t", length=length, store=store)
    )
    stall, beats, offered = unit.random.choice((0, 0.7)), [], None
    while unit.squeezer_busy:
        assert offered is None or (unit.valid and opened(unit.beat, 8) == offered)
        ready, offered = not unit.chance(stall), opened(unit.beat, 8) if unit.valid else None
        if offered and ready:
            beats, offered = [*beats, offered], None
        await unit.tick(ready=ready)
    assert [last for _, last in beats] == [0] * (len(beats) - 1) + [1]
    return b"".join(data for data, _ in beats)


@cocotb.test(timeout_time=5, timeout_unit="ms")
@cocotb.parametrize(name=HASHES)
async def hashes_match_hashlib(dut, name):
    unit, rate, shake = await cleared(dut), hashlib.new(name).block_size, "shake" in name
    job = {"start": 1, "finish": 1, "rate": rate // 8, "argument": 0x1F if shake else 0x06}
    for length in 0, 34, 71, rate - 8, rate - 1, rate, 2 * rate + 3:
        message = unit.random.randbytes(length)
        expected = hashlib.new(name, message).digest(*[2 * rate + 9 + length] * shake)
        await absorb(unit, message, brief=0 < length < 72, **job)
        cut = unit.random.choice((0, 3, len(expected)))
        assert await squeeze(unit, cut) + await squeeze(unit, len(expected) - cut) == expected


@cocotb.test(timeout_time=5, timeout_unit="ms")
@cocotb.parametrize(rate=RATES)
async def load_fill_and_store_match_the_model(dut, rate):
    unit = await cleared(dut)
    for position in 0, 13, 8 * rate - 1:
        state, message = unit.random.randbytes(200), unit.random.randbytes(11)
        model = Sponge(8 * rate, state, position)
        await absorb(unit, state, start=1, load=1, rate=rate, argument=position)
        await absorb(unit, message, finish=1)
        model.absorb(message)
        model.pad(0)
        for length in 8 * rate, 170, 5:
            assert await squeeze(unit, length) == model.squeeze(length)
        assert await squeeze(unit, 200, store=1) == model.state


@cocotb.test(timeout_time=5, timeout_unit="ms")
@cocotb.parametrize(how=["clear", "cancel"])
async def a_new_hash_follows_a_job_that_was_cut_short(dut, how):
    unit = await cleared(dut)
    for cycles in range(0, 80, 7):
        await absorb(unit, b"", start=1, finish=1, rate=17, argument=0x06)
        assert await squeeze(unit, 32) == hashlib.sha3_256().digest()
        await unit.pulse("squeeze_start", squeeze_job=packed("squeeze_job_t", length=1000))
        for _ in range(cycles):
            await unit.tick(ready=1)
        await unit.pulse(how)
        assert not unit.squeezer_busy

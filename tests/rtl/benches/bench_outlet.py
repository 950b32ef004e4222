"""The outlet and its three filters against dilithium-py, with both sides stalling."""

import hashlib
from itertools import product

import cocotb
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

from litepqc_sim._twin_datapath import pack_fields
from support.unit_bench import Unit, beat, opened, packed, pieces

SPONGE, ACROSS = 2, 4
BALL, PACK, UNPACK = 1, 2, 3
SETS = [ML_DSA_44, ML_DSA_65, ML_DSA_87]


async def cleared(dut):
    unit = Unit(dut, start=0, wide_valid=0, encoder_valid=0, bus_failed=0)
    await unit.pulse("clear")
    return unit


async def passed(unit, data, source=ACROSS, **job):
    """The bytes that come out, and whether a flag was raised or the bytes ran out."""
    skip, stall = unit.random.randrange(4), unit.random.choice((0, 0.6, 0.95))
    await unit.pulse("start", job=packed("outlet_job_t", source=source, skip=skip, **job))
    left, beats, failed, offered = pieces(data, unit.random.randrange(8), 8), [], 0, None
    while unit.busy:
        if offered is None and left and not unit.chance(min(stall, 0.6)):
            offered = beat(left[0][1], left[0][0], 8, unit.random, last=len(left) == 1)
        ready = not unit.chance(stall)
        await unit.settle(wide_valid=offered is not None, wide_beat=offered or 0, ready=ready)
        if unit.valid and ready:
            beats.append(opened(unit.beat, 4))
        if unit.sponge_cancel:
            left, offered = [], None
        elif offered is not None and unit.wide_ready:
            left, offered = left[1:], None
        await unit.tick()
        failed |= unit.flags | unit.short
    output = b"".join(data for data, _ in beats)
    assert left == []
    assert [data for data, _ in beats] == [data for _, data in pieces(output, skip, 4)]
    return output, bool(failed)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def bytes_line_up_with_the_words_of_their_target(dut):
    unit = await cleared(dut)
    for length, source, _ in product((*range(10), 61), (SPONGE, ACROSS), range(4)):
        data = unit.random.randbytes(length)
        assert await passed(unit, data, source) == (data, False)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def balls_match_dilithium_py(dut):
    unit = await cleared(dut)
    for peer in SETS:
        seed, job = unit.random.randbytes(32), {"filter": BALL, "weight": peer.tau}
        expected = [c % 4 for c in peer.R.sample_in_ball(seed, peer.tau).coeffs]
        data = hashlib.shake_256(seed).digest(200)
        assert await passed(unit, data, SPONGE, **job) == (pack_fields(expected, 2), False)
        assert (await passed(unit, data[: 7 + peer.tau], SPONGE, **job))[1]


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def hints_match_dilithium_py(dut):
    unit = await cleared(dut)
    for peer, spare in product(SETS, (-1, 0, 30)):
        ones = unit.random.sample(range(256 * peer.k), peer.omega - spare)
        bits, job = (
            [int(i in ones) for i in range(256 * peer.k)],
            {"maps": peer.k, "most": peer.omega},
        )
        listed, too_many = await passed(unit, pack_fields(bits, 1), filter=PACK, **job)
        assert too_many == (spare < 0)
        if not too_many:
            maps = peer._unpack_h(listed)
            assert [bit for i in range(peer.k) for bit in maps[i, 0].coeffs] == bits
            turned = listed[peer.omega :] + listed[: peer.omega]
            assert await passed(unit, turned, filter=UNPACK, **job) == (pack_fields(bits, 1), False)
            repeated = turned[: peer.k] + turned[peer.k : peer.k + 1] * 2 + turned[peer.k + 2 :]
            assert (await passed(unit, repeated, filter=UNPACK, **job))[1]

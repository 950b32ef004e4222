"""The bus master against a memory that refuses every byte outside the transfer."""

from itertools import product

import cocotb

from litepqc_sim.driver import Memory
from support.unit_bench import Unit, opened, packed, pieces

CASES = list(product(range(4), (0, 1, 2, 3, 4, 5, 8, 43), (0, 0.6)))
SINGLE, INCREMENTING, END_OF_BURST = 0, 2, 7
READ, WRITE, COMPARE, BLANK = range(4)


class Bus(Unit):
    def __init__(self, dut):
        super().__init__(dut, start=0, long_bursts=0, write_valid=0, read_ready=0)
        self.memory, self.waiting, self.promised, self.promises = Memory(), None, None, 0

    async def begin(self, buffer, skew, mode):
        self.raised = self.errors = self.burst = 0
        address = self.memory.map(buffer, misalignment=skew)
        job = packed("bus_job_t", mode=mode, address=address, length=len(buffer), flag=1)
        await self.pulse("start", job=job, wbm_ack=0, wbm_err=0)

    async def answer(self, stall, **inputs):
        """The first half of a cycle. Checks that a request stands until it is answered, and that
        a burst goes on as it said."""
        await self.settle(wbm_ack=0, wbm_err=0, **inputs)
        request = self.wbm_stb and (self.wbm_adr, self.wbm_sel, self.wbm_we, self.wbm_dat)
        if self.promised:
            assert request[:3] == self.promised
            assert self.wbm_cti in (INCREMENTING, END_OF_BURST)
        elif request:
            assert self.wbm_cti in (INCREMENTING, SINGLE)
        assert self.wbm_cyc == self.wbm_stb
        assert not self.waiting or request == self.waiting
        self.waiting, self.burst = request, self.burst if request else 0
        if request and not self.chance(stall):
            address, select, writes, data = request
            data = self.memory._transfer(address, select, data if writes else None)
            await self.settle(wbm_ack=data is not None, wbm_err=data is None, wbm_dat=data or 0)
            goes_on = self.wbm_cti == INCREMENTING and data is not None
            self.promised = goes_on and (address + 1, select, writes)
            self.promises += goes_on
            self.waiting, self.burst = None, self.burst + 1
            assert self.burst <= 8 + 3, "the bus is never let go"

    async def end_cycle(self):
        await self.tick()
        self.raised |= self.flags
        self.errors += self.error

    async def read(self, stall):
        data = b""
        while self.busy:
            ready = not self.chance(stall)
            await self.answer(stall, read_ready=ready, read_keeps_up=not stall)
            if self.read_valid and ready:
                data += opened(self.read_beat, 4)[0]
            await self.end_cycle()
        return data

    async def write(self, data, skew, stall):
        left = [self.random.randbytes(first) + piece for first, piece in pieces(data, skew, 4)]
        while self.busy:
            valid = bool(left) and not self.chance(stall)
            noisy = (b"".join(left[:valid]) + self.random.randbytes(4))[:4]
            stream = {"write_data": int.from_bytes(noisy, "little"), "write_last": len(left) == 1}
            keeps_up = len(left) >= 3 and not stall
            await self.answer(stall, write_valid=valid, write_keeps_up=keeps_up, **stream)
            left = left[valid and self.write_ready :]
            await self.end_cycle()
        assert left == []


def flipped(bus, data, position):
    other = bytearray(data)
    if position is not None:
        other[position] ^= 1 << bus.random.randrange(8)
    return other


async def cleared(dut):
    bus = Bus(dut)
    await bus.pulse("clear")
    return bus


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_read_gives_the_buffer_at_any_alignment(dut):
    bus = await cleared(dut)
    for skew, length, stall in CASES:
        data = bus.random.randbytes(length)
        await bus.begin(bytearray(data), skew, READ)
        assert (await bus.read(stall), bus.errors) == (data, 0)
    assert bus.promises


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def writes_and_comparisons_are_right_at_any_alignment(dut):
    bus = await cleared(dut)
    for skew, length, stall in CASES:
        data, buffer = bus.random.randbytes(length), bytearray(length)
        await bus.begin(buffer, skew, WRITE)
        await bus.write(data + bus.random.randbytes(bus.random.choice((0, 9))), skew, stall)
        assert (buffer, bus.errors, bus.raised) == (data, 0, 0)
        for position in {None, 0, length // 2, length - 1} if length else ():
            await bus.begin(buffer, skew, COMPARE)
            await bus.write(flipped(bus, data, position), skew, stall)
            assert (buffer, bus.errors, bus.raised) == (data, 0, 0 if position is None else 2)
    assert bus.promises


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def only_all_zeros_and_all_ones_are_blank(dut):
    bus = await cleared(dut)
    for (skew, length, stall), byte in product(CASES, (b"\0", b"\xff")):
        for position in {None, 0, length - 1} if length else {None}:
            await bus.begin(flipped(bus, byte * length, position), skew, BLANK)
            assert (await bus.read(stall), bus.raised) == (b"", 2 if position is None else 0)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def an_error_ends_a_read(dut):
    bus = await cleared(dut)
    for chance in 1, 0.2, 0:
        bus.memory.error_chance, data = chance, bus.random.randbytes(200)
        await bus.begin(bytearray(data), 1, READ)
        found = await bus.read(0.3)
        assert data.startswith(found)
        assert (bus.errors, found == data) == (chance > 0, chance == 0)

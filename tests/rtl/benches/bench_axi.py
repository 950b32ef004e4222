"""The AXI top between cocotbext-axi's models. They check WLAST and the 4 KiB rule themselves."""

import hashlib
from itertools import count, product
from random import Random

import cocotb
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiResp

from litepqc._catalog.instructions import encode, pack, unpack
from litepqc._catalog.interface import ID, Error, Opcode, Register
from litepqc_sim._axi import System, ml_kem
from support.random_commands import AXI, MEMORY_BYTES, Commands

BASE = 0x4000_0FC0  # The random commands crowd into the first 64 bytes, and run on from there.
PAGE = 0x4000_2000
SHAKE = {"start": 1, "finish": 1, "rate": 21, "suffix": 0x1F}
OUTPUTS = {
    "m_axi_aw": ("addr", "len"),
    "m_axi_ar": ("addr", "len"),
    "m_axi_w": ("data", "strb", "last"),
    "s_axil_r": ("data",),
    "s_axil_b": ("resp",),
}
test = cocotb.test(timeout_time=2, timeout_unit="ms")


class Watched(System):
    """Holds the engine to AXI's rules in every cycle, and keeps what it transferred."""

    def __init__(self, dut, base=BASE):
        super().__init__(dut, bytearray(Random(0).randbytes(MEMORY_BYTES)), base)
        self.taken = {channel: [] for channel in OUTPUTS}
        self.unanswered = 0

    async def start(self):
        await self.reset()
        cocotb.start_soon(self._watch())
        return self

    async def _watch(self):
        dut, held = self.dut, {}
        channels = {
            name: [getattr(dut, name + part) for part in ("valid", "ready", *parts)]
            for name, parts in OUTPUTS.items()
        }
        was_reset = False
        while True:
            await dut.aclk.rising_edge
            for name, (valid, ready, *parts) in channels.items():
                payload = valid.value and tuple(int(part.value) for part in parts)
                assert not (was_reset and payload), f"{name}valid is high after a reset"
                if name in held and dut.aresetn.value:
                    assert held[name] == payload, f"{name} changed before it was taken"
                held.pop(name, None)
                if payload and ready.value:
                    self.taken[name].append(payload)
                    self.unanswered += name.startswith("m_axi_a")
                elif payload:
                    held[name] = payload
                if name == "m_axi_w":
                    strobes = payload[1] if payload else 0
                    written = sum(0xFF << 8 * i for i in range(4) if strobes >> i & 1)
                    assert int(parts[0].value) & ~written == 0, "WDATA shows bytes with no strobe"
            if self.unanswered:
                self.unanswered -= bool(dut.m_axi_bvalid.value and dut.m_axi_bready.value)
                if dut.m_axi_rvalid.value and dut.m_axi_rready.value:
                    self.unanswered -= int(dut.m_axi_rlast.value)
            if was_reset := not dut.aresetn.value:
                held, self.unanswered = {}, 0

    def channels(self):
        ends = self.master, self.memory.slave
        writing = (getattr(e.write_if, f"{c}_channel") for e in ends for c in ("aw", "w", "b"))
        return [*writing, *(getattr(e.read_if, f"{c}_channel") for e in ends for c in ("ar", "r"))]

    def hold_back(self, seed, chances=(0.2, 0.5, 0.8)):
        """Pause each of the ten channels at random, each with a chance of its own."""
        rng = Random(seed)
        for channel in self.channels():
            pauses = (rng.random() < chance for chance in [rng.choice(chances)] for _ in count())
            channel.set_pause_generator(pauses)

    async def wait(self):
        status = await super().wait()
        assert (status["busy"], self.unanswered) == (0, 0)
        return status

    async def control(self, **bits):
        await self.write(Register.CONTROL, pack(Register.CONTROL, **bits))

    def at(self, address, length):
        start = (address - self.memory.base) % (1 << 32)
        return bytes(self.memory.data[start : start + length])

    async def hashes(self, source, length, target, size):
        """Exactly these bytes are written, and only their words are read."""
        digest = hashlib.shake_128(self.at(source, length)).digest(size)
        expected, start = bytearray(self.memory.data), (target - self.memory.base) % (1 << 32)
        expected[start : start + size] = digest
        for transfers in self.taken.values():
            transfers.clear()
        await self.send(hashing(source, length, target, size))
        assert (await self.wait())["error"] == Error.NONE
        same = self.memory.data == expected
        assert same
        for name, first, bytes_ in ("m_axi_ar", source, length), ("m_axi_aw", target, size):
            words = [a // 4 + i for a, more in self.taken[name] for i in range(more + 1)]
            assert words == list(dict.fromkeys((first + i) // 4 % 2**30 for i in range(bytes_)))
            assert all(more < int(self.dut.BurstWords.value) for _, more in self.taken[name])

    async def after_beats(self, channel, beats):
        valid, ready = (getattr(self.dut, f"m_axi_{channel}{end}") for end in ("valid", "ready"))
        while beats:
            await self.dut.aclk.rising_edge
            beats -= bool(valid.value and ready.value)


def hashing(source, length, target, size, **squeeze):
    words = encode(Opcode.ABSORB, address=source, length=length, **SHAKE)
    return words + encode(Opcode.SQUEEZE, address=target, length=size, **squeeze)


@test
async def ml_kem_equals_kyber_py(dut):
    system = System(dut, bytearray(8192), BASE)
    await system.reset()
    system.memory.latency = 7
    assert len(await ml_kem(system, 512)) == 4


@test
async def random_commands_match_the_twin_with_back_pressure_on_every_channel(dut):
    system = await Watched(dut).start()
    commands = Commands(AXI, 0, BASE, 3329, granules=4)
    system.memory.data[:] = bytes(MEMORY_BYTES)
    for batch in range(3):
        system.hold_back(batch, chances=(0.2, 0.6))
        system.memory.latency = 15 * batch
        commands.extend(12)
        commands.dump()
        inputs, words = commands.take()
        for start, data in inputs:
            system.memory.data[start : start + len(data)] = data
        await system.send(words)
        assert (await system.wait())["error"] == Error.NONE
        same = system.memory.data == commands.twin.memory
        assert same
        assert await system.read(Register.FLAGS) == commands.twin.flags


@test
async def bursts_end_at_4_kib_and_at_the_end_of_memory(dut):
    system = await Watched(dut).start()
    for before, length in [*product((0, 1, 4, 7), (0, 1, 4, 5, 11)), (1030, 2500)]:
        await system.hashes(PAGE - before, length, PAGE + 4096 - before, length)
    system.memory.base = 2**32 - 4096
    await system.hashes(2**32 - 9, 30, 2**32 - 6, 30)


@test
async def an_instruction_sees_what_the_one_before_wrote(dut):
    system = await Watched(dut).start()
    system.memory.latency = 150
    chain = system.at(PAGE, 32)
    await system.send(3 * hashing(PAGE, 32, PAGE, 32))
    await system.wait()
    for _ in range(3):
        chain = hashlib.shake_128(chain).digest(32)
    assert system.at(PAGE, 32) == chain


@test
async def a_comparison_writes_nothing(dut):
    system = await Watched(dut).start()
    await system.hashes(BASE, 9, PAGE - 21, 70)
    system.taken["m_axi_w"].clear()
    for length, flags in (70, 0), (71, 2):
        await system.send(hashing(BASE, 9, PAGE - 21, length, compare=1, flag=1))
        await system.wait()
        assert await system.read(Register.FLAGS) == flags
    assert system.taken["m_axi_w"] == []


@test
async def an_error_response_stops_the_job_and_the_engine_recovers(dut):
    system = await Watched(dut).start()
    jobs = [(Opcode.ABSORB, SHAKE), (Opcode.SQUEEZE, {}), (Opcode.SQUEEZE, {"compare": 1})]
    # The bad word is the job's last, or one of the first in a job that would never end.
    places = [(PAGE - 40, 41, AxiResp.SLVERR), (PAGE - 40, 41, AxiResp.DECERR)]
    places += [(PAGE - 4, 1 << 31, AxiResp.DECERR)]
    system.memory.latency = 5
    for (opcode, options), (address, length, response) in product(jobs, places):
        bad = PAGE if length < 64 else address
        system.memory.refused, system.memory.refusal = range(bad, bad + 4), response
        before = system.at(BASE, 32)
        words = hashing(BASE, 0, BASE, 0)
        words += encode(opcode, address=address, length=length, **options)
        await system.send(words + encode(Opcode.STORE, address=BASE))
        assert (await system.wait())["error"] == Error.BUS
        assert system.at(BASE, 32) == before
        system.memory.refused = range(0)
        await system.control(clear_error=1)
        await system.hashes(PAGE - 9, 20, PAGE - 3, 20)


@test
async def zeroize_finishes_each_burst_and_writes_no_more(dut):
    system = await Watched(dut).start()
    for channel, refusal in product("rw", (range(0), range(PAGE - 4, PAGE))):
        system.hold_back(channel, chances=(0.3,))
        system.memory.latency, system.memory.refused = 20, refusal
        old = system.at(PAGE - 240, 500)
        new = hashlib.shake_128(b"").digest(500)
        await system.send(hashing(PAGE - 240, 500 * (channel == "r"), PAGE - 240, 500))
        await system.after_beats(channel, 9)
        system.channels()[4].set_pause_generator()  # W, which must hold its word through this
        system.channels()[4].pause = True
        await system.control(zeroize=1)
        await ClockCycles(dut.aclk, 5)
        system.taken["m_axi_w"].clear()
        system.channels()[4].pause = False
        while (status := unpack(Register.STATUS, await system.read(Register.STATUS)))["busy"]:
            await ClockCycles(dut.aclk, 50)
        assert (status["error"], system.unanswered) == (Error.NONE, 0)
        strobes = [strobe for _, strobe, _ in system.taken["m_axi_w"]]
        assert not any(strobes[1:]) and bool(strobes) == (channel == "w")
        found = system.at(PAGE - 240, 500)
        assert found in [new[:cut] + old[cut:] for cut in range(0, 200, 4)]
        system.memory.refused = range(0)
        await system.hashes(BASE + 1, 20, PAGE - 3, 20)


@test
async def zeroize_stays_busy_until_a_late_response(dut):
    system = await Watched(dut).start()
    system.memory.latency, system.memory.refused = 2500, range(PAGE, PAGE + 4)
    await system.send(hashing(BASE, 0, PAGE, 8))
    await system.after_beats("w", 2)
    await system.control(zeroize=1)
    await ClockCycles(dut.aclk, 5)
    assert (await system.wait())["error"] == Error.NONE


@test
async def a_reset_in_mid_burst_leaves_a_quiet_bus_and_a_working_engine(dut):
    system = await Watched(dut).start()
    for channel, cycles in ("r", 1), ("w", 1), ("w", 4):
        await system.send(hashing(PAGE - 100, 300, PAGE - 100, 300))
        await system.after_beats(channel, 9)
        await system.reset(cycles)
        await system.hashes(PAGE - 9, 20, PAGE - 3, 20)


@test
async def reads_and_writes_of_registers_may_overlap(dut):
    system = await Watched(dut).start()
    for chances in (0,), (0.2, 0.8):
        system.hold_back(1, chances)
        reads = [system.master.init_read(4 * word, 4) for word in 15 * (Register.ID, Register.TAG)]
        for tag in range(1, 31):
            await system.write(Register.TAG, tag)
        await reads[-1].wait()
        found = [int.from_bytes(read.data.data, "little") for read in reads]
        assert found[::2] == 15 * [ID] and found[1::2] == sorted(found[1::2])
        assert len({*found}) > 3 and await system.read(Register.TAG) == 30
        await system.write(Register.TAG, 0)
    await system.master.write(4 * Register.TAG, b"\1")
    assert (await system.wait())["error"] == Error.REGISTER

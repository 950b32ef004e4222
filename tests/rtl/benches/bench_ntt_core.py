"""The NTT core against the twin, while the codec's port steals cycles."""

import cocotb

from litepqc._catalog.interface import GRANULE, Opcode
from support.random_commands import LANE_OPCODES, moduli_for
from support.unit_bench import Unit, join, packed, split
from support.unit_commands import Recorder

GRANULES = 8
KINDS = {
    Opcode.NTT: {"transform": 1},
    Opcode.MULTIPLY: {"multiply": 1},
    Opcode.SCALE: {},
    Opcode.ADD: {"add": 1},
    Opcode.ROUND: {"round": 1},
    Opcode.TEST: {"round": 1, "test": 1},
}


class Core(Unit):
    def __init__(self, dut):
        super().__init__(dut, start=0, wipe=0, store=0, store_kept=0, fetch=0, store_data=0)
        sizes = {name: self.parameter(name.capitalize()) for name in ("coefficients", "twiddles")}
        self.size = self.shape(**sizes)
        self.row, self.raised = 2 * self.size.lanes, 0

    async def cycle(self, **inputs):
        await self.tick(**inputs)
        self.raised |= self.flags

    async def idle(self):
        while self.busy:
            await self.cycle()

    async def write(self, granule, values, table=0, pause=0):
        for i in range(0, len(values), self.row):
            while self.chance(pause):
                await self.cycle(store=0)
            data = join(values[i : i + self.row], self.size.width)
            row = (granule * GRANULE + i) // self.row
            await self.cycle(store=1, store_table=table, store_row=row, store_data=data)
        # The write has landed two cycles later.
        for _ in range(2):
            await self.cycle(store=0)

    async def read(self, granule, length):
        values, row = [], granule * GRANULE // self.row
        while len(values) < length:
            await self.settle(fetch=1, fetch_row=row)
            while not self.fetch_grant:
                await self.cycle()
            await self.cycle()
            while not self.fetch_valid:
                await self.cycle(fetch=0)
            values, row = values + split(self.fetch_data, self.size.width, self.row), row + 1
        return values

    async def disturb(self, granule):
        """Store and fetch a granule that the command does not use."""
        values = [self.random.getrandbits(self.size.width) for _ in range(GRANULE)]
        await self.write(granule, values, pause=0.6)
        assert await self.read(granule, GRANULE) == values


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def random_commands_match_the_twin(dut):
    core = Core(dut)
    for q in moduli_for(core.size):
        await core.tick(rst=1, store_data=0)
        await core.pulse("rst")
        await core.idle()
        recorder = Recorder(core.size, q, GRANULES)
        spare = (recorder.first + GRANULES) % (core.size.coefficients // GRANULE)
        for step in recorder.record(16, (*LANE_OPCODES, Opcode.WIPE)):
            c = step.operands
            if step.opcode == Opcode.WIPE:
                await core.pulse("wipe")
                await core.idle()
                assert await core.read(spare, GRANULE) == [0] * GRANULE
            elif step.opcode == Opcode.DECODE:
                await core.write(c["d"], step.result, c["to_table"])
            elif step.opcode in LANE_OPCODES:
                core.raised, disturbed = 0, core.chance(0.7)
                kind = KINDS[step.opcode] | ({"add": 1} if c.get("accumulate") else {})
                await core.pulse("start", job=packed("lanes_job_t", **c, **kind))
                while disturbed and core.busy:
                    await core.disturb(spare)
                await core.idle()
                await core.cycle()
                where, held = (c["d"], step.result) if "d" in c else (c["a"], step.source)
                assert await core.read(where, len(held)) == held, c
                assert core.raised == step.flags, c

"""Random instructions taken apart for the benches of single units."""

import copy
from types import SimpleNamespace

from litepqc._catalog.instructions import decode, encode
from litepqc._catalog.interface import GRANULE, Opcode
from litepqc_sim._twin_bus import Bus
from support.random_commands import Commands


class Recorder(Commands):
    """Notes what each instruction took and gave in the twin. `operands` includes the ring's."""

    def __init__(self, shape, q, granules=8):
        self.steps = []
        super().__init__(shape, 0, 0, q, granules)

    def add_words(self, words):
        twin = self.twin
        sponge, twin.flags = twin.sponge and twin.sponge.copy(), 0
        if not super().add_words(words):
            return False
        opcode, c = decode(words).opcode, decode(words).operands
        n = c.get("count", 0) * GRANULE
        step = SimpleNamespace(opcode=opcode, flags=twin.flags, unfilled=twin.unfilled)
        step.operands = c | {"modulus": twin.modulus, "reciprocal": twin.reciprocal}
        step.source = twin.polys[c.get("a", 0) * GRANULE :][:n]
        step.result = (twin.table if c.get("to_table") else twin.polys)[c.get("d", 0) * GRANULE :][
            :n
        ]
        if opcode == Opcode.SAMPLE:
            step.input = sponge.squeeze(c["length"])
        elif opcode == Opcode.DECODE:
            step.input = twin.bus.read(c["address"], c["length"])
        elif opcode == Opcode.ENCODE:
            plain, step.output = copy.copy(twin), bytearray(n * c["bits"] // 8)
            plain.bus = Bus(step.output, 0)
            plain.execute(decode(encode(opcode, **c | {"address": 0, "compare": 0})))
        self.steps.append(step)
        return True

    def record(self, commands, opcodes):
        self.extend(commands, opcodes)
        assert sum(step.opcode in opcodes for step in self.steps) >= commands // 3
        return self.steps

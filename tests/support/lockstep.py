"""The natively simulated RTL beside its twin."""

from collections import Counter

from litepqc._catalog.instructions import decode, encode, pack, words_of
from litepqc._catalog.interface import LOADED, Error, Opcode, Register
from litepqc_sim._native import Engine
from litepqc_sim._twin import Twin
from litepqc_sim._twin_errors import UndefinedError
from support.random_commands import MEMORY_BYTES, Commands
from support.random_programs import Program

WAITS = (0, 0, 30, 70)


def control(engine, **bits):
    engine.write(Register.CONTROL, pack(Register.CONTROL, **bits))


def zeroize(engine):
    control(engine, zeroize=1)
    return engine.wait(poll_cycles=256)


def load(engine, words):
    control(engine, clear_program=1)
    for word in words:
        engine.write(Register.PROGRAM, word)


def start_program(engine, number, buffers, address=0x4000_0000):
    """Run a program on a bus that has these buffers and no other byte, from `address` on."""
    for i, buffer in enumerate(buffers):
        engine.write(Register.ADDRESS + i, engine.map(buffer, None if i else address))
        engine.write(Register.LENGTH + i, len(buffer))
    engine.send(encode(Opcode.RUN, number=number))


def instructions(words):
    """The words, cut where each instruction starts."""
    start = 0
    while start < len(words):
        yield words[start : (start := start + words_of(words[start]))]


def describe(words):
    """The words, one instruction a line."""
    lines = []
    for these in instructions(words):
        try:
            found = decode(these)
            operands = (f"{name}={value:#x}" for name, value in found.operands.items() if value)
            lines.append(" ".join([found.opcode.name, *operands]))
        except ValueError:
            lines.append(" ".join(map(hex, these)))
    return "\n".join(lines)


class Lockstep:
    def __init__(self, shape, seed=0, rtl=(), **how):
        self.engine = Engine(shape, seed, rtl, **how)
        self.memory = bytearray(MEMORY_BYTES)
        self.base = self.engine.map(self.memory)

    def move(self, address):
        """Put the memory elsewhere on the bus, for the next commands."""
        self.base = self.engine.map(self.memory, address)

    def commands(self, seed, q, granules=16):
        """New commands, for an engine that has just been cleared."""
        self.memory[:] = bytes(MEMORY_BYTES)
        return Commands(self.engine.shape, seed, self.base, q, granules)

    def prepare(self, commands):
        inputs, words = commands.take()
        for start, data in inputs:
            self.memory[start : start + len(data)] = data
        return words

    def start(self, commands):
        words, sent = self.prepare(commands), 0
        deadline = self.engine.controls.cycle + 2_000_000
        while sent < len(words):
            assert self.engine.controls.cycle < deadline, "the queue stays full"
            free = self.engine.status()["free"]
            self.engine.send(words[sent : sent + free])
            sent += free
        return words

    def check(self, commands):
        """Run what has been collected, and compare all that it can have changed."""
        commands.dump()
        words = self.start(commands)
        status, twin = self.engine.wait(), commands.twin
        found = (status["error"], status["unfilled"], self.engine.read(Register.FLAGS))
        assert found == (0, twin.unfilled, twin.flags), f"{found} after:\n{describe(words)}"
        same = self.memory == twin.memory
        assert same, f"memory differs after:\n{describe(words)}"
        control(self.engine, clear_flags=1)
        twin.flags = 0

    def soak(self, seed, q, batches, *, granules=16, length=10):
        commands = self.commands(seed, q, granules)
        for _ in range(batches):
            self.engine.controls.wait_percent = commands.rng.choice(WAITS)
            commands.extend(length)
            self.check(commands)
        return commands.seen

    def launch(self, words, arguments, address=0x4000_0000):
        """Start `words` as the loaded program. Its arguments are places in the memory."""
        load(self.engine, words)
        view = memoryview(self.memory)
        start_program(self.engine, LOADED, [view[i : i + n] for i, n in arguments], address)

    def check_program(self, words, arguments, twin=None, address=0x4000_0000, *, careful=False):
        """Run any words at all, compare what the twin defines, and return how they ended.

        A careful program overwrites the maps that a failed UNPACK leaves.
        """
        engine, twin = self.engine, twin or Twin(self.engine.shape, bytearray(self.memory))
        self.launch(words, arguments, address)
        status = engine.wait(poll_cycles=64)
        found = Error(status["error"]), status["result"], engine.read(Register.ATTEMPTS)
        context = f"{found} with {arguments} after:\n{describe(words)}"
        assert engine.controls.strays == 0, context
        assert (status["unfilled"], engine.read(Register.FLAGS)) == (0, 0), context
        control(engine, clear_error=1)
        twin.loaded, twin.error, twin.undefined_maps = list(words), Error.NONE, 0
        try:
            twin.run(LOADED, arguments)
        except UndefinedError:
            return "undefined"
        if twin.undefined_maps and not careful:
            return "undefined"
        if twin.error == Error.SHORT:
            # Later instructions start before this one ends, and one of them may fail sooner.
            assert found[0] and not found[1], context
            return twin.error.name
        assert found == (twin.error, twin.result, twin.attempts), f"{twin.error!r}, not {context}"
        same = self.memory == twin.memory
        assert same, f"memory differs: {context}"
        return twin.error.name

    def program(self, seed, q, length=10, opcodes=None):
        """A random program that fits, with its inputs in the memory."""
        shape = self.engine.shape
        while True:
            program = Program(shape, f"{seed} {length}", q, granules=8)
            program.extend(length, opcodes)
            if len(program.finish().words) + 3 <= shape.program_words:
                self.memory[:] = bytes(MEMORY_BYTES)
                for start, data in program.inputs:
                    self.memory[start : start + len(data)] = data
                return program
            length -= 1

    def soak_programs(self, seeds, q, *, length=10, spoilt=False):
        """One after the other, so each finds whatever the last one's wipe has missed."""
        seen, twin = Counter(), Twin(self.engine.shape, bytearray(MEMORY_BYTES))
        for seed in seeds:
            program = self.program(seed, q, length)
            words = (program.spoil() if spoilt else program).words
            self.engine.controls.wait_percent = program.rng.choice(WAITS)
            twin.memory[:] = self.memory
            address = 4 * program.rng.randrange((1 << 30) - MEMORY_BYTES)
            places = program.arguments()
            ending = self.check_program(words, places, twin, address, careful=not spoilt)
            seen += Counter([ending, f"{min(twin.attempts, 2)} attempts"]) + program.seen
            if ending in ("undefined", Error.SHORT.name):  # and so is the table
                zeroize(self.engine)
                twin.table = [0] * len(twin.table)
        self.move(self.base)
        return seen


def differences(one, other):
    """The names in which two results of Engine.state differ."""
    assert one.keys() == other.keys()
    return {name for name in one if one[name] != other[name]}

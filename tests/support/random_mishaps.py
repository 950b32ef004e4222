"""Random work against the twin, with every kind of mishap thrown in between and during it."""

from collections import Counter
from contextlib import suppress
from random import Random

from litepqc._catalog.instructions import encode, unpack
from litepqc._catalog.interface import (
    ARGUMENTS,
    GRANULE,
    ID,
    LOADED,
    QUEUE_WORDS,
    SCRATCH,
    SCRATCH_BYTES,
    Error,
    Opcode,
    Register,
)
from litepqc_sim._twin import Twin
from litepqc_sim._twin_datapath import R
from litepqc_sim._twin_errors import UndefinedError
from support.engine_residue import UNSTEADY, holds_no_data
from support.lockstep import WAITS, control, describe, load, zeroize
from support.random_commands import MEMORY_BYTES, extreme, moduli_for, ring
from support.random_programs import at, near_the_limits

REFUSALS = (Error.OPCODE, Error.OPERAND, Error.RANGE)
PROGRAM_REFUSALS = (*REFUSALS, Error.ARGUMENT, Error.PROGRAM)
COUNTERS = (Register.BUSY_SPONGE, Register.BUSY_CODEC, Register.BUSY_LANES, Register.BUSY_BUS)
CLEARED = (Register.FLAGS, Register.INTERRUPT, Register.TAG, Register.ATTEMPTS, *COUNTERS)
SETUP = (Register.PROGRAM, *range(Register.ADDRESS, Register.LENGTH + ARGUMENTS))
WRITABLE = (
    *(Register.CONTROL, Register.INTERRUPT, Register.TAG, Register.INSTRUCTION, Register.OPERAND),
    *(Register.WINDOW_FIRST, Register.WINDOW_LAST, *SETUP),
)


def refusals_in_programs(lockstep):
    """Run programs of one instruction that may be bad, and return the errors that occurred."""
    engine, rng, seen = lockstep.engine, Random(0), set()
    twin = Twin(engine.shape, bytearray(1024))
    for _ in range(1500):
        lengths = [rng.choice((0, 1, 64, 200, 257)) for _ in range(ARGUMENTS)]
        rooms = [(at(i), lengths[i]) for i in rng.sample(range(ARGUMENTS), 2)]
        words = near_the_limits(rng, engine.shape, 3329, rooms + 3 * [(SCRATCH, SCRATCH_BYTES)])
        words += encode(Opcode.STOP, result=7)
        places = list(enumerate(lengths))
        lockstep.launch(words, places)
        error = engine.wait()["error"]
        control(engine, clear_error=1)
        twin.loaded, twin.error = words, Error.NONE
        with suppress(UndefinedError):
            twin.run(LOADED, places)
        # The other errors depend on data, which these instructions leave undefined.
        assert error == twin.error or not {error, twin.error} & {*PROGRAM_REFUSALS}, describe(words)
        assert engine.controls.strays == 0, describe(words)
        seen.add(error)
    return seen


class Storm:
    """`seen` counts the instructions, their options and the mishaps."""

    # After one of the first kind the commands go on. One of the second kind ends them.
    MISHAPS = ("bad_command", "stray_write", "register_traffic")
    ENDINGS = (
        *("zeroize", "reset", "bus_error", "wild_transfer", "short_input", "overflow"),
        *("programs", "stopped_program", "disturbed_program", "slow_filters", "long_program"),
    )

    def __init__(self, lockstep, seed):
        self.lockstep, self.engine, self.shape = lockstep, lockstep.engine, lockstep.engine.shape
        self.rng, self.seen = Random(seed), Counter()

    def run(self, episodes):
        for episode in range(episodes):
            rng = self.rng
            q = rng.choice((*moduli_for(self.shape), rng.randrange(17, 1 << self.shape.width, 2)))
            self.lockstep.move(4 * rng.randrange((R - 2 * MEMORY_BYTES) // 4))
            granules = rng.choice((4, 4, 16, 16, 64, self.shape.coefficients // GRANULE))
            self.commands = self.lockstep.commands(rng.getrandbits(32), q, granules)
            self.commands.wild = True
            if granules > 64 and episode % 4 == 0:
                self.whole_memory()
            ending = self.ENDINGS[episode % len(self.ENDINGS)]
            for mishap in (*rng.choices(self.MISHAPS, k=3), ending):
                self.engine.controls.wait_percent = rng.choice(WAITS)
                self.commands.extend(rng.randint(1, 10) if granules <= 64 else 1)
                getattr(self, mishap)()
                self.seen[mishap] += 1
            self.seen += self.commands.seen
        return self.seen

    def whole_memory(self):
        """Instructions of the greatest length."""
        commands = self.commands
        whole = {"a": commands.residues(0, commands.granules), "count": commands.granules}
        table = commands.residues(0, 1, table=1)
        assert commands.emit(Opcode.NTT, commands.q, d=0, b=table, layers=1, root=1, **whole)
        assert commands.emit(Opcode.TEST, **whole)
        assert commands.emit(Opcode.ABSORB, start=1, rate=17, address=commands.base, length=1 << 15)
        self.lockstep.check(commands)

    def refused(self):
        """Words that the twin refuses, and its error."""
        base = self.lockstep.base
        twin = Twin(self.shape, bytearray(MEMORY_BYTES), base)
        while twin.error not in REFUSALS:
            twin.error = Error.NONE
            words = near_the_limits(self.rng, self.shape, self.commands.q, [(base, 4096)])
            with suppress(UndefinedError):
                twin.send(words)
        return words, twin.error

    def bad_command(self):
        """Those before it finish. It and those after it change nothing."""
        dropped = encode(Opcode.STORE, address=self.lockstep.base) + encode(Opcode.WIPE)
        for words, error in (self.refused() for _ in range(12)):
            self.commands.words += words + dropped
            sent = self.lockstep.start(self.commands)
            assert self.engine.wait()["error"] == error, describe(sent)
            self.seen[error.name] += 1
            control(self.engine, clear_error=1)
        self.engine.send(ring(self.commands.twin.modulus))
        self.lockstep.check(self.commands)

    def stray_write(self):
        rng = self.rng
        self.lockstep.check(self.commands)
        self.engine.write(rng.randrange(64), rng.getrandbits(32), select=0)
        assert self.engine.wait()["error"] == Error.NONE
        unwritable = rng.choice([word for word in range(64) if word not in WRITABLE])
        register, select = rng.choice([(unwritable, 15), (rng.randrange(64), rng.randrange(1, 15))])
        self.engine.write(register, rng.getrandbits(32), select)
        assert self.engine.wait()["error"] == Error.REGISTER
        control(self.engine, clear_error=1)
        self.engine.write(Register.OPERAND, Opcode.WIPE)
        assert self.engine.wait()["error"] == Error.OPCODE
        control(self.engine, clear_error=1)

    def register_traffic(self):
        """The registers that are not queued work while commands run, and do not disturb them."""
        engine, tag, enabled = self.engine, self.rng.getrandbits(32), self.rng.randrange(4)
        self.lockstep.start(self.commands)
        engine.write(Register.TAG, tag)
        engine.write(Register.INTERRUPT, enabled)
        engine.write(self.rng.choice(SETUP), self.rng.getrandbits(32))
        found = [engine.read(word) for word in range(64)]
        expected = {Register.ID: ID, Register.TAG: tag, Register.INTERRUPT: enabled}
        assert {register: found[register] for register in expected} == expected
        control(engine, clear_counters=self.rng.getrandbits(1))
        engine.wait()
        self.lockstep.check(self.commands)
        assert engine.controls.irq == unpack(Register.INTERRUPT, enabled)["idle"]

    def is_cleared(self):
        """The master has stopped, and the memories and the loaded program are gone."""
        engine, memory = self.engine, self.lockstep.memory
        engine.run(3)
        before = bytes(memory)
        assert engine.wait()["error"] == Error.NONE
        assert memory == before, "the bus master went on"
        assert not any(map(engine.read, CLEARED))
        assert holds_no_data(engine)
        engine.send(encode(Opcode.RUN, number=LOADED))
        assert engine.wait()["error"] == Error.PROGRAM
        control(engine, clear_error=1)

    def run_for_a_while(self):
        self.engine.run(self.rng.randrange(1 << self.rng.randrange(11)))
        self.seen["interrupted"] += self.engine.status()["busy"]

    def zeroize(self):
        self.lockstep.start(self.commands)
        self.run_for_a_while()
        control(self.engine, zeroize=1)
        self.is_cleared()

    def reset(self):
        self.lockstep.start(self.commands)
        self.run_for_a_while()
        self.engine.controls.reset_at = self.engine.controls.cycle + 1
        self.is_cleared()

    def ends_with(self, error):
        assert self.engine.wait()["error"] == error
        control(self.engine, zeroize=1)
        self.is_cleared()

    def bus_error(self):
        self.commands.dump()
        self.engine.controls.error_at = self.engine.controls.cycle + self.rng.randrange(1, 128)
        self.lockstep.start(self.commands)
        self.ends_with(Error.BUS)

    def wild_transfer(self):
        """Up to 4 GiB, from just before the end of the memory."""
        self.lockstep.check(self.commands)
        where = {"address": self.lockstep.base + MEMORY_BYTES - self.rng.randrange(64)}
        self.engine.send(encode(Opcode.ABSORB, start=1, rate=17))
        fields = {"bits": 8, "stride": 32, "count": 4}
        opcode, named = self.rng.choice(
            [(Opcode.ABSORB, {}), (Opcode.SQUEEZE, {}), (Opcode.DECODE, fields)]
        )
        self.engine.send(encode(opcode, length=max(extreme(self.rng, R), 4096), **where, **named))
        self.ends_with(Error.BUS)
        self.engine.controls.strays = 0

    def short_input(self):
        self.lockstep.check(self.commands)
        where = {"address": self.lockstep.base, "length": self.rng.randrange(32)}
        decode = encode(Opcode.DECODE, bits=8, stride=8, count=1, **where)
        self.engine.send(self.rng.choice((decode, encode(Opcode.BALL, weight=24, **where))))
        self.ends_with(Error.SHORT)

    def overflow(self):
        self.lockstep.check(self.commands)
        controls = self.engine.controls
        controls.hang_at = controls.cycle + 1
        self.engine.send(encode(Opcode.STORE, address=self.lockstep.base))
        self.engine.send(encode(Opcode.WIPE) * (QUEUE_WORDS + 8))
        controls.hang_at = 0
        self.ends_with(Error.OVERFLOW)
        load(self.engine, [0] * (self.shape.program_words + 1))
        self.ends_with(Error.OVERFLOW)

    def programs(self):
        zeroize(self.engine)
        for spoilt in False, True:
            seeds = [self.rng.getrandbits(32) for _ in range(6)]
            self.seen += self.lockstep.soak_programs(seeds, self.commands.q, spoilt=spoilt)
            zeroize(self.engine)

    def slow_filters(self):
        """The bus is so slow that the outlet fills, and holds up balls and hints."""
        self.engine.controls.wait_percent = 95
        for _ in range(4):
            zeroize(self.engine)
            program = self.lockstep.program(self.rng.getrandbits(32), self.commands.q, 8, UNSTEADY)
            ending = self.lockstep.check_program(program.words, program.arguments(), careful=True)
            assert ending == Error.NONE.name
        zeroize(self.engine)

    def long_program(self):
        """It jumps to the end of the program memory, and there makes many attempts."""
        zeroize(self.engine)
        rng, loop = self.rng, encode(Opcode.TEST, count=1, bias=1)
        loop += encode(Opcode.ABSORB, start=1, rate=9, counted=1, tail_bytes=2)
        named = {"step": extreme(rng, 64), "limit": extreme(rng, 1024)}
        loop += encode(Opcode.SQUEEZE, length=2)
        loop += encode(Opcode.RETRY, mask=1, result=9, distance=len(loop) + 2, **named)
        filler = self.shape.program_words - len(loop) - 1
        words = encode(Opcode.SKIP, argument=1, distance=filler) + [0] * filler + loop
        assert self.lockstep.check_program(words, [(0, 2)]) == Error.NONE.name
        zeroize(self.engine)

    def launch(self):
        zeroize(self.engine)
        program = self.lockstep.program(self.rng.getrandbits(32), self.commands.q)
        self.lockstep.launch(program.words, program.arguments())

    def stopped_program(self):
        self.launch()
        self.run_for_a_while()
        control(self.engine, zeroize=1)
        self.is_cleared()

    def disturbed_program(self):
        """An error from outside ends a program, which is wiped all the same."""
        self.launch()
        self.engine.run(self.rng.randrange(8, 128))
        assert self.engine.read(Register.FLAGS) == 0
        if error := self.rng.choice((Error.BUS, Error.NONE)):
            self.engine.controls.error_at = self.engine.controls.cycle
        else:
            self.engine.write(self.rng.choice(SETUP), self.rng.getrandbits(32))
        assert self.engine.wait()["result"] == 0 or self.engine.controls.error_at
        assert holds_no_data(self.engine)
        assert self.engine.controls.strays == 0
        self.ends_with(Error.NONE if self.engine.controls.error_at else error or Error.REGISTER)
        self.engine.controls.error_at = 0

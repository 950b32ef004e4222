"""What secrets leave in the engine's RTL, seen by comparing runs that differ only in them."""

import re
from random import Random

from litepqc._catalog.instructions import decode, encode
from litepqc._catalog.interface import SCRATCH, Opcode, Register
from litepqc_sim._twin_datapath import pack_fields
from support.lockstep import Lockstep, control, differences, instructions
from support.random_commands import QUEUED, moduli_for

DATA_STORES = (
    r"((gen_bank.*|u_scratch|u_gearbox)\.words_q|u_keccak\.state_q|gen_whole\.buffer_q"
    r"|gen_folded.*\.parts_q|u_ball\.coefficients_q)$"
)
# Another key has another matrix, which takes another time to sample.
# The ball's counter goes once round from the start of each wipe, which may end sooner.
TIMING = r"counters_q$|wbm_dat_i$|u_ball\.(at_q|address)$"
# Where public rejections also change the number of commands, the last commands differ.
COMMANDS = (
    rf"{TIMING}|u_(queue|sequencer|dispatch)\.|address_[iq]$|wbm_(adr|cti)_o$|reg_data_o$"
    r"|\.(bus_job|jobs?|queued_word|instruction|attempts|counter)(_[ioq])?$"
    r"|wbs_dat_o$|u_bus_master\.(word|releases(_q)?|u_cursor\.word_o)$|u_scratch\.write_q$"
    r"|u_core\.control$|u_control\.(out_o|read)$"
)
STEADY = tuple(op for op in QUEUED if op not in (Opcode.WIPE, Opcode.BALL))
STEADY_IN_PROGRAMS = (*STEADY, Opcode.COPY, Opcode.SELECT, Opcode.SKIP)
UNSTEADY = (Opcode.BALL, Opcode.PACK, Opcode.UNPACK)
# A table outlives WIPE, and the time of REJECT depends on its data: neither is for secrets.
FOR_SECRETS = {
    Opcode.DECODE: {"to_table": 0, "reject": 0},
    Opcode.SAMPLE: {"to_table": 0, "reject": 0},
    Opcode.BALL: {"length": 4096},
}


def for_secrets(words):
    each = map(decode, instructions(words))
    changed = (encode(i.opcode, **i.operands | FOR_SECRETS.get(i.opcode, {})) for i in each)
    return [word for instruction in changed for word in instruction]


def started(shape, seed, secret, rtl=(), program=()):
    """An engine that has just been given random commands, or a program of these opcodes.

    Their data depends on `secret`.
    """
    lockstep = Lockstep(shape, seed, rtl)
    q, length = moduli_for(shape)[seed % len(moduli_for(shape))], Random(seed).randint(1, 14)
    if program:
        work = lockstep.program(seed, q, length, opcodes=program)
    else:
        work = lockstep.commands(seed, q)
        work.extend(length, STEADY)
    lockstep.memory[:] = Random(secret).randbytes(len(lockstep.memory))
    lockstep.engine.controls.wait_percent = 50 * (seed % 2)
    if program:
        lockstep.launch(for_secrets(work.words), work.arguments())
    else:
        lockstep.engine.send(for_secrets(work.words))
    return lockstep


def left_by_wipe(shape, seed, rtl=()):
    """The signals that differ before WIPE, and those that differ after it."""
    states = []
    for secret in range(2):
        engine = started(shape, seed, secret, rtl).engine
        engine.wait(poll_cycles=0)
        before = engine.state()
        control(engine, clear_error=1)
        engine.send(encode(Opcode.WIPE))
        engine.wait(poll_cycles=0)
        control(engine, clear_flags=1)
        states.append((before, engine.state(), engine.controls.cycle))
    one, other = states
    assert one[2] == other[2], "the time depends on the data"
    return differences(one[0], other[0]), differences(one[1], other[1])


def left_by_program(shape, seed, opcodes, rtl=()):
    """The signals that differ after a program. If its time differs, so do those of TIMING."""
    engines = [started(shape, seed, secret, rtl, opcodes).engine for secret in range(2)]
    for engine in engines:
        engine.wait(poll_cycles=0)
    return differences(*(engine.state() for engine in engines))


def left_by_steady_program(shape, seed, rtl=()):
    return left_by_program(shape, seed, STEADY_IN_PROGRAMS, rtl)


def left_by_balls_and_hints(shape, seed, rtl=()):
    """What differs besides the time. An even seed has a bus that never waits."""
    return beyond(TIMING, left_by_program(shape, 2 * seed, UNSTEADY, rtl))


def times_of(words, inputs, shape, rtl):
    """The cycles at which a program ends, on each of these values of its one argument."""
    times = set()
    for data in inputs:
        lockstep = Lockstep(shape, rtl=rtl)
        lockstep.memory[: len(data)] = data
        lockstep.launch(words + encode(Opcode.STOP, result=1), [(0, len(data))])
        lockstep.engine.write(Register.INTERRUPT, 1)
        while not lockstep.engine.controls.irq:
            assert lockstep.engine.controls.cycle < 100_000
            lockstep.engine.run(1)
        times.add(lockstep.engine.controls.cycle)
        assert lockstep.engine.status()["result"] == 1
    return times


def times_of_pack(shape, maps, most, rtl=()):
    length, rng = 32 * maps, Random(most)
    words = encode(Opcode.COPY, length=length, target=SCRATCH)
    words += encode(Opcode.STOP, mask=8)
    words += encode(Opcode.PACK, maps=maps, most=most, address=SCRATCH, target=SCRATCH + 257)
    bits = range(8 * length)
    scattered = (rng.sample(bits, count) for count in (1, most // 2, most, most + 1))
    cases = [], bits, bits[:most], bits[-most:], bits[-most - 1 :], bits[7::8], *scattered
    maps = (pack_fields([i in ones for i in bits], 1) for ones in cases)
    return times_of(words, maps, shape, rtl)


def times_of_select(shape, rtl=()):
    """With a flag that a comparison raises early, late or not at all, as in implicit rejection."""
    words = encode(Opcode.ENCODE, count=8, bits=8, compare=1)
    words += encode(
        Opcode.SELECT, address=SCRATCH, other=SCRATCH + 32, length=32, target=SCRATCH + 64
    )
    return times_of(words, (bytes(256), b"\1" + bytes(255), bytes(255) + b"\1"), shape, rtl)


def beyond(pattern, names):
    return {name for name in names if not re.search(pattern, name)}


def holds_no_data(engine):
    held = [data for name, data in engine.state().items() if re.search(DATA_STORES, name)]
    assert len(held) in (7, 6 + 25)  # A folded state is 25 memories, in place of the buffer.
    return not any(map(any, held))

"""The module litepqc_axi between cocotbext-axi's master and its memory."""

import logging
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import kyber_py.ml_kem
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, with_timeout
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiResp, AxiSlave

from litepqc import LitePQCError
from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import encode, pack, unpack, words_of
from litepqc._catalog.interface import Opcode, Register, Result

PERIOD_NS = 10


class Memory:
    """These bytes at `base`. It serves one read and one write burst at a time.

    A read's first word and a write's response each come `latency` cycles late, and a write takes
    effect only with its response. An access to a word in `refused` gets the response `refusal`.
    """

    def __init__(self, dut: Any, data: bytearray, base: int) -> None:
        self.data, self.base = data, base
        self.latency = 0
        self.refused, self.refusal = range(0), AxiResp.SLVERR
        self.posted: list[tuple[int, bytes]] = []
        bus = AxiBus.from_prefix(dut, "m_axi")
        self.slave = AxiSlave(bus, dut.aclk, dut.aresetn, self, reset_active_level=False)
        ar, r = self.slave.read_if.ar_channel, self.slave.read_if.r_channel
        b = self.slave.write_if.b_channel
        receive, send_word, send_response = ar.recv, r.send, b.send

        async def late_address() -> Any:
            address = await receive()
            await ClockCycles(dut.aclk, self.latency)
            return address

        async def word(beat: Any) -> None:
            beat.rresp = beat.rresp and self.refusal
            await send_word(beat)

        async def late_response(response: Any) -> None:
            await ClockCycles(dut.aclk, self.latency)
            while self.posted:
                start, written = self.posted.pop(0)
                self.data[start : start + len(written)] = written
            response.bresp = response.bresp and self.refusal
            await send_response(response)

        ar.recv, r.send, b.send = late_address, word, late_response

    def _offset(self, address: int) -> int:
        offset = (address - self.base) % (1 << 32)
        if offset >= len(self.data) or address & ~3 in self.refused:
            raise IndexError(address)  # cocotbext-axi answers SLVERR.
        return offset

    async def read(self, address: int, length: int) -> bytes:
        return bytes(self.data[(start := self._offset(address)) : start + length])

    async def write(self, address: int, data: bytes) -> None:
        self.posted.append((self._offset(address), data))


class System:
    """Clocks `dut`, masters its registers and answers its master. Call `reset` first."""

    def __init__(self, dut: Any, data: bytearray, base: int) -> None:
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.dut = dut
        Clock(dut.aclk, PERIOD_NS, "ns").start(start_high=False)
        bus = AxiLiteBus.from_prefix(dut, "s_axil")
        self.master = AxiLiteMaster(bus, dut.aclk, dut.aresetn, reset_active_level=False)
        self.memory = Memory(dut, data, base)
        dut.aresetn.value = 0

    @property
    def cycles(self) -> int:
        return int(get_sim_time("ns")) // PERIOD_NS

    async def reset(self, cycles: int = 3) -> None:
        self.dut.aresetn.value = 0
        await ClockCycles(self.dut.aclk, cycles)
        self.dut.aresetn.value = 1
        self.memory.posted.clear()
        await ClockCycles(self.dut.aclk, 1)
        await self.wait()

    async def read(self, word: int) -> int:
        return int(await self.master.read_dword(4 * word))

    async def write(self, word: int, value: int) -> None:
        await self.master.write_dword(4 * word, value)

    async def send(self, words: Sequence[int]) -> None:
        """Queue these instructions, with each write issued before the last is answered."""
        start, done = 0, []
        for i, word in enumerate(words):
            register = Register.INSTRUCTION if i == start else Register.OPERAND
            start += words_of(word) if i == start else 0
            done.append(self.master.init_write(4 * register, word.to_bytes(4, "little")))
        await done[-1].wait()

    async def wait(self, limit: int = 100_000) -> Mapping[str, int]:
        """The fields of STATUS, once the interrupt says that the engine is idle."""
        await self.write(Register.INTERRUPT, pack(Register.INTERRUPT, idle=1))
        await ClockCycles(self.dut.aclk, 2)
        if not self.dut.irq.value:
            await with_timeout(self.dut.irq.rising_edge, limit * PERIOD_NS, "ns")
        await self.write(Register.INTERRUPT, 0)
        return unpack(Register.STATUS, await self.read(Register.STATUS))

    async def run(self, number: int, buffers: Sequence[bytes]) -> tuple[int, list[bytes], int]:
        """Run a program on these arguments. Gives its result, what it made of them, and its cycles.

        They follow each other in memory, and each starts at a word.
        """
        data, places, start = self.memory.data, [], 0
        for i, buffer in enumerate(buffers):
            places.append(slice(start, start + len(buffer)))
            data[places[-1]] = buffer
            await self.write(Register.ADDRESS + i, self.memory.base + start)
            await self.write(Register.LENGTH + i, len(buffer))
            start += len(buffer) + -len(buffer) % 4
        began = self.cycles
        await self.send(encode(Opcode.RUN, number=number))
        result = (await self.wait())["result"]
        return result, [bytes(data[place]) for place in places], self.cycles - began


async def ml_kem(system: System, size: int) -> dict[str, int]:
    """The cycles of each operation. Raises unless all results equal kyber-py's."""
    peer, random = getattr(kyber_py.ml_kem, f"ML_KEM_{size}"), Random(size)
    seed, m = random.randbytes(64), random.randbytes(32)
    ek, dk = peer.key_derive(seed)
    secret, ciphertext = peer._encaps_internal(ek, m)
    altered = ciphertext[:-1] + bytes([ciphertext[-1] ^ 1])
    steps = {
        "keygen": ([seed], [dk, ek]),
        "encaps": ([ek, m], [ciphertext, secret]),
        "decaps": ([dk, ciphertext], [secret]),
        "decaps altered": ([dk, altered], [peer.decaps(dk, altered)]),
    }
    cycles = {}
    for step, (inputs, outputs) in steps.items():
        program = Shape().with_programs([f"ML-KEM-{size} {step.split()[0]}"]).programs
        blanks = [bytes(len(output)) for output in outputs]
        result, after, cycles[step] = await system.run(program.bit_length() - 1, inputs + blanks)
        if (result, after) != (Result.DONE, inputs + outputs):
            raise LitePQCError(f"ML-KEM-{size} {step} differs from kyber-py.")
    return cycles

"""The top level through the public driver, which this tests as well."""

import hashlib

import cocotb
import pytest
from cocotb.triggers import ClockCycles
from cocotbext.wishbone.driver import WBOp, WishboneMaster

from litepqc import LitePQCError
from litepqc._catalog.instructions import encode, pack, unpack
from litepqc._catalog.interface import ID, Error, Opcode, Register
from litepqc_sim._headers import API
from litepqc_sim.driver import Driver, EngineError, Library, LibraryError, Memory
from support.lockstep import instructions
from support.random_commands import DEFAULT, MEMORY_BYTES, Commands


async def send(driver, words):
    for first, *others in instructions(words):
        await driver.write(Register.INSTRUCTION, first)
        for word in others:
            await driver.write(Register.OPERAND, word)


@cocotb.test()
async def random_commands_match_the_twin_with_wait_states(dut):
    driver, memory = Driver(dut, Memory(wait_chance=0.3)), bytearray(MEMORY_BYTES)
    await driver.reset()
    commands = Commands(DEFAULT, 0, driver.memory.map(memory), 8380417, granules=8)
    for _ in range(4):
        commands.extend(10)
        commands.dump()
        inputs, words = commands.take()
        for start, data in inputs:
            memory[start : start + len(data)] = data
        await send(driver, words)
        await driver.wait_idle()
        same = memory == commands.twin.memory
        assert same
        assert await driver.read(Register.FLAGS) == commands.twin.flags


@cocotb.test()
async def an_outside_wishbone_master_reaches_the_registers(dut):
    await Driver(dut).reset()
    names = {"cyc": "cyc_i", "stb": "stb_i", "we": "we_i", "adr": "adr_i", "sel": "sel_i"}
    names |= {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o"}
    master = WishboneMaster(dut, "wbs", dut.clk_i, timeout=10, signals_dict=names)
    operations = [WBOp(int(Register.TAG), 0x12345678), WBOp(0), WBOp(int(Register.TAG), idle=2)]
    replies = await master.send_cycle(operations)
    assert [int(reply.datrd) for reply in replies[1:]] == [ID, 0x12345678]


@cocotb.test()
async def each_failure_names_its_cause(dut):
    driver, digest = Driver(dut), bytearray(32)
    library = Library(driver, random=lambda _: b"short")
    hashing = ("lpqc_hash_digest", "lpqc_sha3_256", digest, b"abc")
    with pytest.raises(LitePQCError, match="does not answer"):
        await ClockCycles(dut.clk_i, 2)
        await library.call(*hashing)
    await driver.reset()

    for cause, call in [
        ("no lpqc_hash_digets", ("lpqc_hash_digets",)),
        ("no lpqc_md5", ("lpqc_hash_digest", "lpqc_md5")),
        ("wrong length", ("lpqc_hash_digest", "lpqc_sha3_512", digest, b"")),
        ("random source", ("lpqc_kem_keygen", "lpqc_ml_kem_512", bytearray(800), bytearray(1632))),
    ]:
        with pytest.raises(LitePQCError, match=cause):
            await library.call(*call)
    with pytest.raises(LitePQCError, match="32-bit"):
        await driver.write(Register.TAG, -1)
    with pytest.raises(LitePQCError, match="writable"):
        driver.memory.map(b"constant")

    address = driver.memory.map(digest)
    await send(driver, encode(Opcode.SQUEEZE, address=address, length=33))
    with pytest.raises(EngineError, match="error BUS") as caught:
        await driver.wait_idle()
    assert unpack(Register.STATUS, caught.value.status)["error"] == Error.BUS
    await driver.write(Register.CONTROL, pack(Register.CONTROL, clear_error=1))

    driver.memory.wait_chance = 1
    await send(driver, encode(Opcode.SQUEEZE, address=address, length=32))
    with pytest.raises(EngineError, match="still busy after 50 cycles") as caught:
        await driver.wait_idle(limit=50)
    assert unpack(Register.STATUS, caught.value.status)["busy"]
    driver.memory.wait_chance = 0
    await driver.wait_idle()

    driver.memory.error_chance = 1
    with pytest.raises(LibraryError, match="the engine reported an error") as caught:
        await library.call(*hashing)
    assert caught.value.status == API.LPQC_ERR_ENGINE
    driver.memory.error_chance, driver.memory.wait_chance = 0, 1
    with pytest.raises(LitePQCError, match="did not finish in time"):
        await library.call(*hashing, limit=200)
    driver.memory.wait_chance = 0
    await library.call(*hashing)
    assert digest == hashlib.sha3_256(b"abc").digest()

"""lpqc_lock_window, and the calls that follow it, on the engine's RTL."""

import ctypes as c
import hashlib

import pytest

from litepqc._catalog.engines import PROTECTED, Shape
from litepqc._catalog.instructions import pack
from litepqc._catalog.interface import Register
from support.library_api import Context, Status, refusal, status_of
from support.sealed_api import KEM, Sealing, modelled, seed_of
from support.sig_api import EngineContext

FIRST, LAST = 0x4000_0000, 0x4FFF_FFFF
"""The model gives out addresses from FIRST on."""


def lock(context, first=FIRST, last=LAST):
    return Status(context._context.call("lpqc_lock_window", first, last))


def move_outside(context, is_outside):
    """Above the window the bus has nothing, and counts each access as a stray."""
    port = context._context._port
    address = type(port.address)(c.cast(port.address, c.c_void_p).value)

    def moved(user, memory, length):
        if not length or not is_outside(memory, length):
            return address(user, memory, length)
        return address(user, memory, length) + LAST + 1 - FIRST

    port.address = type(address)(moved)


def digest(context, message):
    return context.call("hash_digest", "lpqc_sha3_256", 32, message)[0]


@pytest.mark.parametrize("shape", [Shape(), PROTECTED], ids=["fast", "protected"])
def test_a_buffer_outside_the_window_is_named_and_never_touched(shape):
    context = EngineContext(shape, 0)
    assert lock(context) == Status.OK
    move_outside(context, lambda _, length: length == 99)
    assert refusal(digest, context, bytes(99)) == Status.WINDOW
    assert refusal(context.call, "hash_digest", "lpqc_shake128", 99, b"") == Status.WINDOW
    assert digest(context, bytes(98)) == hashlib.sha3_256(bytes(98)).digest()
    assert context.engine.controls.strays == 0


@pytest.mark.parametrize("length", [800, 1632, 64], ids=["public key", "secret key", "workspace"])
def test_a_built_in_program_is_held_to_the_window(length):
    context = EngineContext(Shape(), 0)
    context.entropy = seed_of(KEM)
    assert lock(context) == Status.OK
    move_outside(context, lambda _, size: size == length)
    assert refusal(context.call, "kem_keygen", "lpqc_ml_kem_512", 800, 1632) == Status.WINDOW


def test_a_sealed_call_needs_only_its_buffers_and_the_workspace():
    device, (public_key, _, key) = Sealing(KEM), modelled(KEM)
    assert lock(device.context) == Status.OK
    assert device.take(seed_of(KEM)) == [public_key, key]
    workspace = device.context._context._workspace
    start = c.addressof(c.c_char.from_buffer(workspace))
    move_outside(device.context, lambda memory, _: 0 <= memory - start < len(workspace))
    assert refusal(device.use, key) == refusal(device.keygen) == Status.WINDOW


def test_the_lock_outlasts_a_zeroize_and_ends_with_a_reset():
    context = EngineContext(Shape(), 0)
    engine = context.engine
    assert lock(context, LAST + 1, 0xFFFF_FFFF) == lock(context, LAST + 1, 0xFFFF_FFFF) == Status.OK
    engine.write(Register.CONTROL, pack(Register.CONTROL, zeroize=1))
    assert lock(context) == Status.STATE
    assert refusal(digest, context, b"a") == Status.WINDOW
    engine.controls.reset_at = engine.controls.cycle + 1
    engine.run(8)
    assert lock(context) == Status.OK
    assert digest(context, b"a") == hashlib.sha3_256(b"a").digest()


def test_a_reset_while_locking_never_passes_for_the_window_that_was_asked_for():
    statuses = set()
    for delay in range(1, 12):
        context = EngineContext(Shape(), 0)
        assert digest(context, b"")
        engine = context.engine
        engine.controls.reset_at = engine.controls.cycle + delay
        statuses.add(status := lock(context))
        window = engine.read(Register.WINDOW_FIRST), engine.read(Register.WINDOW_LAST)
        assert (status == Status.OK) == (engine.status()["locked"] and window == (FIRST, LAST))
    assert Status.ENGINE in statuses


def test_a_window_that_cuts_a_word_or_has_no_engine_locks_nothing():
    context = EngineContext(Shape(), 0)
    for first, last in (FIRST + 1, LAST), (FIRST, LAST - 1), (FIRST, LAST + 1), (FIRST, FIRST - 1):
        assert lock(context, first, last) == Status.ARGUMENT
    assert not context.engine.status()["locked"]
    assert status_of("lock_window", Context(), FIRST, LAST) == Status.NO_ENGINE

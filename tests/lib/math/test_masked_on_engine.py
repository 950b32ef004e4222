"""Masked calls of order 1 on the protected engine's RTL, which does all the work on shares."""

import ctypes as c
import faulthandler
import io
import mmap
import os
import signal
from itertools import count

import numpy as np
import pytest

from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.masked import MASKED, MASKED_KEMS
from litepqc._measure.cases import benchmark
from litepqc_models import masked_model
from litepqc_models.masked_model import joined
from litepqc_sim._headers import API
from support import RELEASE_FILES
from support.library_api import UNWRITTEN, Status, refusal, structure
from support.masked_api import (
    HEADER_LEN,
    MaskedKemKey,
    MaskedKey,
    assert_holds,
    assert_renewed,
    damaged_copies,
    entropy,
    key_pair,
    layout,
)
from support.tampering import patched

KEM, ML_DSA, QTESLA = "ML-KEM-512", "ML-DSA-44", "qTESLA-I-pot"
slow = pytest.mark.slow


def in_software(name):
    return (MaskedKemKey if name in MASKED_KEMS else MaskedKey)(name, 1)


def protected(name, offset=0, stored=None):
    """A key whose calls must draw all of their `random`, and have next to no workspace."""
    key = type(in_software(name))(name, 1, offset, PROTECTED)
    context, call = key.context._context, key.call
    needed = API.LPQC_MASKED_BUILT_IN_WORKSPACE_LEN if name.startswith("ML-") else 5 * 1024
    context._workspace = bytearray(needed)

    def drawing(*arguments, random, **given):
        source = io.BytesIO(entropy(0) if random is None else random)
        context.random = source.read
        outputs = call(*arguments, random=random, **given)
        assert random is None or not source.read()
        return outputs

    key.call, key.stored = drawing, stored or in_software(name).take().stored
    return key


def use(key, random=None):
    """Sign or decapsulate, and check the result."""
    public_key = key_pair(key.name)[0]
    if key.name in MASKED_KEMS:
        ciphertext, secret = benchmark(key.name).model.encaps(public_key, bytes(32))
        assert key.decaps(ciphertext, random) == secret
        return secret
    signature = key.sign(b"message", random)
    key.sig.verify(signature, b"message", public_key)
    return signature


def use_in_software(key):
    software = in_software(key.name)
    software.stored = key.stored
    return use(software)


def sets(names):
    return [pytest.param(name, marks=() if i == 0 else slow) for i, name in enumerate(names)]


@pytest.mark.parametrize("name", sets(MASKED_KEMS))
def test_ml_kem_is_kyber_pys(name):
    model, key, random = benchmark(name).model, protected(name, 1), entropy(name)[:192]
    seed = joined(random[:128], 64)
    public_key, secret_key = model.keygen(seed)
    assert key.keygen_from_seed(seed, random[:64]) == public_key
    assert_holds(key, secret_key)
    assert key.keygen(random) == public_key
    ciphertext, secret = model.encaps(public_key, joined(random[:64]))
    assert key.encaps(public_key, random[:128]) == [ciphertext, secret]
    assert key.decaps(ciphertext, random[:64]) == secret
    other = patched(ciphertext, 0, bytes([ciphertext[0] ^ 1]))
    assert secret != key.decaps(other) == model.reference.decaps(secret_key, other)
    assert_holds(key, secret_key)


@pytest.mark.parametrize("name", sets(MASKED[:3]))
def test_ml_dsa_is_dilithium_pys(name):
    model, key, random = benchmark(name).model, protected(name, 3), entropy(name)[:128]
    drawn = joined(random[:64])
    public_key, secret_key = model.keygen(drawn)
    assert key.keygen(random) == public_key
    hedged = key.sign(b"message", random, exact=True, context=b"why")
    assert hedged == model.sign(secret_key, b"message", drawn, b"why")[0]
    deterministic = key.sign(b"", random[:64], deterministic=True)
    assert deterministic == model.sign(secret_key, b"", bytes(32))[0]
    assert_holds(key, secret_key)


@pytest.mark.parametrize("name", sets(MASKED[3:]))
def test_qteslas_signatures_are_the_models(name):
    model, key, (_, secret_key) = benchmark(name).model, protected(name, 1), key_pair(name)
    for number in range(2):
        hedges, random = layout(key).hedges, entropy(number)[:64]
        expected, _ = masked_model.sign(model, secret_key, hedges, b"message", random, on_unit=True)
        assert use(key, random) == expected
        assert_holds(key)


def random_whose_first_candidate_exceeds_its_bound_by(excess, model):
    for number in count():
        random = entropy(number)[:64]
        first = masked_model.unit_gaussian(model, masked_model.unit_seed(random), 1)
        if np.sort(abs(first))[-model.h :].sum() == model.s_bound + excess:
            return random


@pytest.mark.parametrize(
    ("name", "excess"),
    [(QTESLA, 0), pytest.param(QTESLA, 1, marks=slow), pytest.param(MASKED[4], 0, marks=slow)],
)
def test_qteslas_keys_are_the_models(name, excess):
    key = protected(name)
    random = random_whose_first_candidate_exceeds_its_bound_by(excess, benchmark(name).model)
    public_key, secret_key = masked_model.keygen(benchmark(name).model, random, on_unit=True)
    assert key.keygen(random) == public_key
    assert_holds(key, secret_key)
    software = in_software(name)
    software.stored = key.stored
    key.sig.verify(software.sign(b""), b"", public_key)


@slow
def test_ml_dsa_takes_a_seed_a_digest_and_mu():
    key, (public_key, _) = protected(ML_DSA), key_pair(ML_DSA, 1)
    assert key.keygen_from_seed(b"\1" * 32) == public_key
    key.sig.verify(key.sign(bytes(32), form=1), bytes(32), public_key, form=1)
    mu = key.sig.mu(public_key, 0, [b"in ", b"pieces"], b"why")
    key.sig.verify(key.sign(mu, form=64), b"in pieces", public_key, context=b"why")


@pytest.mark.parametrize("name", [KEM, QTESLA, pytest.param(ML_DSA, marks=slow)])
def test_a_stuck_random_source_still_renews_the_shares_and_y(name):
    key, results = protected(name), set()
    for _ in range(2):
        before = layout(key)
        results.add(use(key, bytes(64)))
        assert_renewed(before, layout(key))
    assert len(results) == (1 if name == KEM else 2)
    use_in_software(key)


def test_a_key_of_version_1_signs_hedged_and_keeps_its_version():
    key = protected(ML_DSA, stored=(RELEASE_FILES / f"{ML_DSA}.masked").read_bytes())
    public_key = (RELEASE_FILES / f"{ML_DSA}.public").read_bytes()
    hedges = layout(key).hedges
    assert refusal(key.sign, b"", deterministic=True) == Status.ARGUMENT
    key.sig.verify(key.sign(b"new", bytes(64)), b"new", public_key)
    assert key.stored[4] == 1 and layout(key).hedges != hedges
    assert joined(layout(key).hedges) == joined(hedges)


def test_a_refused_call_leaves_the_key_alone():
    key, (public_key, _) = protected(KEM), key_pair(KEM)
    stored = key.stored
    assert refusal(use, key, bytes(63)) == refusal(key.encaps, public_key, b"") == Status.RANDOM
    for malformed in patched(public_key, 0, b"\xff\xff"), bytes(len(public_key)):
        assert refusal(key.encaps, malformed) == Status.PUBLIC_KEY
    assert key.stored == stored
    for damaged in list(damaged_copies(key))[HEADER_LEN - 1 :]:
        key.stored = damaged
        assert refusal(use, key) == Status.SECRET_KEY and key.stored == damaged
    key.stored = stored
    assert refusal(key.keygen_from_seed, entropy(0)[:32] + bytes(32)) == Status.SECRET_KEY
    assert key.stored == bytes(key.length)


@pytest.mark.parametrize("where", [in_software, protected])
def test_a_source_that_repeats_itself_gives_no_key_and_no_secret(where):
    """Its shares would cancel."""
    repeated = entropy(0)[:32]
    kem, sig = where(KEM), where(ML_DSA)
    assert refusal(kem.keygen, 6 * repeated) == refusal(sig.keygen, 4 * repeated) == Status.RANDOM
    assert refusal(kem.encaps, key_pair(KEM)[0], 4 * repeated) == Status.RANDOM
    assert not any(kem.stored + sig.stored)


@pytest.mark.parametrize(("name", "length"), [(KEM, 768), (ML_DSA, 999)])
@pytest.mark.parametrize("filling", [b"?", UNWRITTEN], ids=["input", "output"])
def test_a_buffer_that_the_engine_cannot_reach_leaves_the_key_whole(name, length, filling):
    key = protected(name)
    port, stored = key.context._context._port, key.stored
    reachable = c.cast(c.cast(port.address, c.c_void_p).value, type(port.address))

    def address(user, memory, size):
        is_lost = size != 0 and c.string_at(memory, size) == filling * size
        return 0x100 if is_lost else reachable(user, memory, size)

    port.address = type(port.address)(address)
    assert refusal(key.decaps if name == KEM else key.sign, b"?" * length) == Status.ENGINE
    assert key.stored == stored


def test_a_program_that_refuses_the_key_leaves_its_checksums_right():
    secret_key = patched(key_pair(KEM)[1], -64, bytes(32))
    key = protected(KEM, stored=benchmark(KEM, {"order": 1}).stored_key(secret_key, bytes(64)))
    for _ in range(2):
        before = layout(key)
        assert refusal(use, key) == Status.SECRET_KEY
        assert_renewed(before, layout(key))


@pytest.mark.parametrize("name", [KEM, QTESLA])
def test_a_hook_that_gives_up_cannot_tear_the_key(name):
    key = protected(name)
    before = key.stored
    key.context._context.wait = lambda: key.stored != before
    assert refusal(use, key) == Status.TIMEOUT and key.stored != before
    use_in_software(key)


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
@pytest.mark.parametrize("name", [KEM, pytest.param(QTESLA, marks=slow)])
def test_a_key_that_the_engine_tore_gets_no_new_checksums(name, fault):
    key = protected(name)
    before, controls = key.stored, key.context.engine.controls

    def wait():
        if key.stored != before and not getattr(controls, fault):
            setattr(controls, fault, controls.cycle + 10)
        return 0

    key.context._context.wait = wait
    assert refusal(use, key) == Status.ENGINE
    assert refusal(use_in_software, key) == Status.SECRET_KEY


def signal_with_hidden_key(key, operation):
    """Run it in a child, where the CPU can touch only the key's first 64 bytes. 0 means success."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        faulthandler.disable()
        start, file = mmap.PAGESIZE - 64, os.memfd_create("key")
        os.truncate(file, size := start + key.length)
        views = [mmap.mmap(file, size) for _ in range(2)]
        views[0][start:] = key.stored
        cpu, engine = (c.addressof(c.c_char.from_buffer(view)) for view in views)
        hidden = c.c_void_p(cpu + mmap.PAGESIZE), c.c_size_t(size - mmap.PAGESIZE)
        assert c.CDLL(None).mprotect(*hidden, 0) == 0

        port = key.context._context._port
        address = type(port.address)(c.cast(port.address, c.c_void_p).value)
        port.address = type(address)(
            lambda user, at, length: address(
                user, at - cpu + engine if cpu <= (at or 0) < cpu + size else at, length
            )
        )
        members = {"scheme": key.scheme, "bytes": cpu + start, "len": key.length}
        hidden_key = structure(f"{key.prefix}_key", **members)
        key.__class__ = type("Hidden", (type(key),), {"structure": hidden_key})
        operation(key)
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("name", "generates"),
    [(KEM, True), (ML_DSA, True), (QTESLA, False), pytest.param(QTESLA, True, marks=slow)],
)
def test_the_cpu_loads_no_share_of_a_key(name, generates):
    key = protected(name)
    use_in_software(key)  # so that the child has nothing to build
    assert signal_with_hidden_key(key, lambda key: (use(key), generates and key.keygen())) == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_hiding_the_key_stops_the_masking_in_firmware():
    key = MaskedKemKey(KEM, 2, 0, PROTECTED).take()
    assert signal_with_hidden_key(key, use) == -signal.SIGSEGV

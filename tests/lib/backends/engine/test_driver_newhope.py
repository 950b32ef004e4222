"""NewHope and NewHope-Compact on the engine's RTL, against the model that software agrees with."""

import hashlib
import re

import pytest

from litepqc._catalog.engines import Shape
from support import piece_cases, ring_script
from support.engine_residue import TIMING
from support.library_api import CallError
from support.library_builds import RtlBuild
from support.lockstep import differences
from support.newhope_api import (
    CPA,
    NEWHOPES,
    NewHope,
    agrees_with_the_model,
    at_the_threshold,
    known,
)
from support.random_commands import DEFAULT, SHAPES
from support.tampering import with_field

ONE_OF_EACH = ["NewHope512-CCA", "NewHope-Compact768"]


def test_operations_on_pieces_match_the_model():
    ring_script.check(RtlBuild(DEFAULT), piece_cases.scripts())


@pytest.mark.parametrize(("index", "name"), list(enumerate(NEWHOPES)))
def test_newhope_matches_the_model(index, name):
    kem = NewHope(name, DEFAULT, offset=index % 4)
    agrees_with_the_model(kem, name)
    assert kem.context.engine.controls.strays == 0


@pytest.mark.parametrize(
    "shape", [SHAPES[1], pytest.param(Shape(2, 16, 4096, 512), marks=pytest.mark.slow)], ids=str
)
@pytest.mark.parametrize("name", ["NewHope512-CCA", "NewHope-Compact512"])
def test_an_engine_whose_table_has_no_room_for_twists_matches_the_model(shape, name):
    agrees_with_the_model(NewHope(name, shape), name)


@pytest.mark.slow
def test_an_engine_that_holds_q_but_not_16_bits_is_refused():
    with pytest.raises(CallError, match="CAPACITY"):
        NewHope("NewHope-Compact512", SHAPES[0]).keygen(bytes(64))


def test_the_table_follows_a_change_of_ring():
    context = NewHope(ONE_OF_EACH[0], DEFAULT).context
    for name in "NewHope1024-CCA", "NewHope512-CCA", "NewHope-Compact512", "NewHope1024-CCA":
        kem, exchange = NewHope(name), known(name)
        kem.context = context
        assert kem.decaps(exchange.ciphertext, exchange.secret_key) == exchange.shared_secret


@pytest.mark.parametrize("name", CPA)
def test_decoding_is_exact_at_its_threshold(name):
    sk, ciphertext, message = at_the_threshold(name)
    assert NewHope(name, DEFAULT).decaps(ciphertext, sk) == hashlib.shake_256(message).digest(32)


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_malformed_keys_are_refused(name):
    kem, pke, (_, pk, sk, message, ct, _) = NewHope(name, DEFAULT), NEWHOPES[name].pke, known(name)
    with pytest.raises(CallError, match="PUBLIC_KEY"):
        kem.encaps(with_field(pk, pke.q.bit_length(), pke.n - 1, pke.q), message)
    with pytest.raises(CallError, match="SECRET_KEY"):
        kem.decaps(ct, sk[:-64] + bytes(32) + sk[-32:])


def after(name, operation, *arguments):
    kem = NewHope(name, DEFAULT)
    result = getattr(kem, operation)(*arguments)
    return result, kem.context.engine.controls.cycle, kem.context.engine.state()


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_time_and_what_is_left_depend_on_no_secret(name):
    (_, pk, sk, message, ct, _), split = known(name), NEWHOPES[name].pke.poly_len
    other_key = known(name, 1).secret_key[:split] + sk[split:]
    for operation, first, *others in [
        ("encaps", (pk, message), (pk, bytes(32))),
        ("decaps", (ct, sk), (ct, other_key), (ct[:-1] + bytes([ct[-1] ^ 1]), sk)),
    ]:
        result, cycles, state = after(name, operation, *first)
        for arguments in others:
            other_result, other_cycles, other_state = after(name, operation, *arguments)
            assert result != other_result and cycles == other_cycles
            assert not {n for n in differences(state, other_state) if not re.search(TIMING, n)}


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_fault_gives_an_error_and_zeros_and_the_next_call_works(name, fault):
    """EngineContext.call checks the outputs."""
    kem, (_, _, sk, _, ct, secret) = NewHope(name, DEFAULT), known(name)
    controls = kem.context.engine.controls
    assert kem.decaps(ct, sk) == secret  # and loads the table
    start = controls.cycle
    assert kem.decaps(ct, sk) == secret
    cycles = controls.cycle - start
    for share in 0.05, 0.4, 0.8:
        setattr(controls, fault, controls.cycle + int(share * cycles))
        with pytest.raises(CallError, match="ENGINE"):
            kem.decaps(ct, sk)
        setattr(controls, fault, 0)
        assert kem.decaps(ct, sk) == secret

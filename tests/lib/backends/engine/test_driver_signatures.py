"""What signature calls leave in the engine's RTL, and how they end when it fails them."""

import re
from functools import cache

import pytest

from litepqc._catalog.engines import Shape
from support.engine_residue import COMMANDS, TIMING, holds_no_data
from support.library_api import CallError
from support.lockstep import differences
from support.marks import slow_but
from support.random_commands import SHAPES
from support.sig_api import Sig, on_engine

QUICK, OTHERS = ["ml_dsa_44", "qtesla_i"], ["qtesla_i_pot", "bliss_i"]
OPERATIONS = {
    "keygen": lambda scheme, seed, sk: scheme.keygen_from_seed(seed),
    "check": lambda scheme, seed, sk: scheme.check(sk),
    "sign": lambda scheme, seed, sk: scheme.sign(b"message", sk),
}


@cache
def key(symbol, number=0):
    seed = bytes([number + 1]) * 32
    return seed, Sig(symbol).keygen_from_seed(seed)[1]


def states(symbol, operation, number):
    """The engine's state in a late wait of the call, and after the call."""
    scheme, during = on_engine(symbol, Shape()), []
    engine = scheme.context.engine

    def wait():
        if engine.controls.cycle >> 12 > len(during):
            during.append(engine.state())
        return 0

    scheme.context._context.wait = wait
    OPERATIONS[operation](scheme, *key(symbol, number))
    return during[-1], engine.state()


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("symbol", slow_but(QUICK, [*QUICK, "qtesla_p_i", *OTHERS]))
def test_a_call_leaves_nothing_of_its_key(symbol, operation):
    (one_during, one), (other_during, other) = (states(symbol, operation, n) for n in range(2))
    public = COMMANDS if operation == "sign" or symbol in ("qtesla_p_i", "bliss_i") else TIMING
    assert any(not re.search(public, name) for name in differences(one_during, other_during))
    assert {name for name in differences(one, other) if not re.search(public, name)} == set()


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("symbol", slow_but(QUICK, [*QUICK, *OTHERS]))
def test_a_fault_ends_a_call_with_zeros(symbol, operation, fault):
    """EngineContext.call checks the outputs."""
    scheme, expected = on_engine(symbol, Shape()), OPERATIONS[operation](Sig(symbol), *key(symbol))
    engine = scheme.context.engine

    def call():
        return OPERATIONS[operation](scheme, *key(symbol))

    assert call() == expected  # and loads the table
    start = engine.controls.cycle
    assert call() == expected
    cycles = engine.controls.cycle - start
    for share in 0.01, 0.3, 0.6:
        setattr(engine.controls, fault, engine.controls.cycle + int(share * cycles))
        with pytest.raises(CallError, match="ENGINE"):
            call()
        setattr(engine.controls, fault, 0)
        assert holds_no_data(engine)
        assert call() == expected


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize(
    ("shape", "status"), [(Shape(), "WORKSPACE"), (SHAPES[1], "CAPACITY")], ids=str
)
def test_qtesla_writes_nothing_if_it_lacks_room(shape, status, operation):
    """The default engine has no slots for this set's A, and this workspace no room to spill it."""
    scheme = on_engine("qtesla_p_iii", shape)
    scheme.context._context._workspace = bytearray(16384)
    with pytest.raises(CallError, match=status):
        OPERATIONS[operation](scheme, *key("qtesla_p_iii"))
    assert scheme.context._context.locks == (status == "WORKSPACE")

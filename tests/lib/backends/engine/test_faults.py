"""What the library does about faults in the protected engine, which a hook on its port plays."""

import ctypes as c

import pytest

from litepqc._catalog.engines import PROTECTED, Shape
from litepqc._catalog.instructions import pack, unpack
from litepqc._catalog.interface import Error, Opcode, Register, Result
from support.library_api import Status, refusal
from support.sealed_api import KEM, ML_DSA, Sealing, modelled, peer
from support.sig_api import on_engine


def spoil(context, change):
    """`change` gets the fields of STATUS and the number of RUNs so far. Returns those RUNs."""
    port, runs = context._context._port, []
    read, write = (type(f)(c.cast(f, c.c_void_p).value) for f in (port.read, port.write))

    def reading(user, register):
        value = read(user, register)
        if register != Register.STATUS:
            return value
        fields = unpack(Register.STATUS, value)
        return pack(Register.STATUS, **fields | change(fields, len(runs)))

    def writing(user, register, value):
        if register == Register.INSTRUCTION and value % 64 == Opcode.RUN:
            runs.append(value)
        write(user, register, value)

    port.read, port.write = type(read)(reading), type(write)(writing)
    return runs


@pytest.fixture(scope="module")
def signed():
    public_key, secret_key, _ = modelled(ML_DSA)
    return peer(ML_DSA).sign(secret_key, b"message"), b"message", public_key


@pytest.mark.parametrize(("shape", "count"), [(Shape(), 1), (PROTECTED, 2)], ids=["fast", "twice"])
def test_only_the_protected_engine_verifies_twice(signed, shape, count):
    sig = on_engine("ml_dsa_44", shape)
    runs = spoil(sig.context, lambda *_: {})
    sig.verify(*signed)
    assert len(runs) == count


@pytest.mark.parametrize("run", [1, 2])
def test_one_wrong_verdict_lets_no_forgery_pass(signed, run):
    sig, (signature, _, public_key) = on_engine("ml_dsa_44", PROTECTED), signed
    spoil(sig.context, lambda s, n: {"result": Result.DONE} if s["result"] and n == run else {})
    assert refusal(sig.verify, signature, b"another", public_key) == Status.SIGNATURE


@pytest.mark.parametrize("report", [{"result": Result.FAULT}, {"error": Error.FAULT, "result": 0}])
def test_a_fault_that_the_engine_reports_wipes_the_output(report):
    device = Sealing(KEM)
    spoil(device.context, lambda status, _: report if status["result"] else {})
    assert refusal(device.use, modelled(KEM)[2]) == Status.FAULT

"""Every algorithm on the Cortex-M4, against the answers that the benchmark checks."""

import pytest

from litepqc import _catalog
from litepqc._api.member import Member, Peer, exchange
from litepqc._catalog.groups import Suite
from litepqc._catalog.masked import MASKED
from litepqc._device.device import Device
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.groups import Keys
from support.m4_tools import answers, firmware, names_of
from support.marks import slow_but

ALL = [algorithm.name for algorithm in _catalog.ALGORITHMS]
QUICK = set(names_of("kem", "signature")) - {"Ding-LWE"}


@pytest.fixture(scope="module")
def device():
    with Device("m4") as running:
        yield running


@pytest.mark.parametrize("name", slow_but(QUICK, ALL))
def test_every_operation_gives_its_known_answer(device, name):
    algorithm = benchmark(name)
    for operation in algorithm.operations:
        if algorithm.runs_on(operation, "m4"):
            answers(device.link(name), algorithm, operation)


@pytest.mark.parametrize("order", slow_but([1], [1, 3]))
@pytest.mark.parametrize("name", slow_but(["qTESLA-I-pot", "ML-DSA-44"], MASKED))
def test_masked_signing_gives_its_known_answer(name, order):
    signer = benchmark(name, {"order": order})
    with firmware(signer.family) as link:
        answers(link, signer, "sign")


@pytest.mark.parametrize("protocol", slow_but(["GAKE-KEM"], names_of("group")))
def test_the_m4_agrees_on_a_group_key_with_an_accelerated_soc(protocol):
    suite = Suite(protocol)
    with Device("host") as host:
        keys = Keys(host, suite.signature, 2)
    roster = [Peer(name, key) for name, key in zip(("m4", "soc"), keys.public, strict=True)]
    with Member(suite, "m4") as m4, Member(suite, "soc") as soc:
        first = [*m4.start(roster, 0, keys.secret[0]), *soc.start(roster, 1, keys.secret[1])]
        exchange([m4, soc], first)
        assert m4.key and m4.key == soc.key

"""Masked signing through the command and the link, and the distribution of what it makes."""

import json
import re

import numpy as np
import pytest

import litepqc
from litepqc._base import paths
from litepqc._build import images
from litepqc._catalog.engines import PROTECTED
from litepqc._catalog.masked import MASKED, MOST_ORDER
from litepqc._device import soc_simulator
from litepqc._device.device import Device
from litepqc._device.link import Link, Refused
from litepqc._measure.cases import benchmark
from litepqc_models.qtesla_model import unpack_signed
from litepqc_sim import _port
from support.key_tools import litepqc as command
from support.key_tools import read, refused, write
from support.masked_api import MaskedKey, entropy

slow = pytest.mark.slow


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("message", b"hello")


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("ML-DSA-65", "host"),
        ("qTESLA-III-pot", "host"),
        pytest.param("ML-DSA-44", "soc", marks=slow),
    ],
)
def test_the_command_signs_and_the_target_sees_only_shares(folder, monkeypatch, name, target):
    command(f"keygen {name} --key key --pub pub")
    stored, calls, call = read("key"), [], Link.call

    def noted(link, algorithm, operation, inputs=(), **given):
        calls.append((link, operation, inputs))
        return call(link, algorithm, operation, inputs, **given)

    context = "--context why" * name.startswith("ML-DSA")
    with monkeypatch.context() as patch:
        patch.setattr(Link, "call", noted)
        command(f"sign --key key --signature sig --order 2 --on {target} {context} message")
    command(f"verify --pub pub --signature sig {context} message")
    ((operation, inputs),) = [rest for link, *rest in calls if link is calls[-1][0]]
    assert (operation, inputs[0][:4], inputs[0][6]) == ("sign", b"LPQM", 2)
    assert read("key") == stored


def test_a_scheme_or_order_that_cannot_be_masked_is_refused(folder):
    command("keygen qTESLA-I --key key --pub pub")
    sign = "sign --key key --signature sig message --order"
    assert "qTESLA-I cannot be masked; ML-DSA-44, " in refused(f"{sign} 1")
    assert "qTESLA-I cannot be masked" in refused("bench qTESLA-I --order 1 --on host")
    assert f"0<=x<={MOST_ORDER}" in refused(f"{sign} {MOST_ORDER + 1}", 2)
    command(f"{sign} 0")
    with pytest.raises(litepqc.LitePQCError, match=f"order is at most {MOST_ORDER}"):
        litepqc.sign(litepqc.keygen("ML-DSA-44"), b"", order=-1)


def test_the_benchmark_reports_the_order_and_the_expected_attempts(folder):
    shown = command("bench qTESLA-I-pot --order 1 --on host --json rows").output
    keygen, sign = json.loads(read("rows"))
    assert "masked at order 1" in " ".join(shown.split())
    assert (keygen["operation"], keygen["order"], sign["order"], sign["runs"]) == (
        "keygen",
        1,
        1,
        100,
    )
    assert sign["attempts"] == pytest.approx(6.95, rel=0.05)


class Signer:
    """A masked key that goes back and forth over the link."""

    def __init__(self, device, name, order):
        self.device, self.scheme = device, benchmark(name, {"order": order})
        self.public_key, secret_key = self.scheme.plain.fixed_keys(0)
        with Device("host") as host:
            (self.key,) = self.call(host, "import", [order, secret_key], 0)

    def call(self, device, operation, inputs, run):
        scheme = self.scheme
        random = scheme.fixed_bytes(operation, run, 32 * (scheme.order + 1))
        return device.call(
            scheme.name, operation, inputs, random=random, family=scheme.family
        ).outputs

    def sign(self, run):
        signature, attempts, self.key = self.call(self.device, "sign", [self.key, b""], run)
        return signature, int.from_bytes(attempts, "little")


@pytest.mark.parametrize("name", MASKED)
def test_the_host_serves_the_greatest_order_and_the_image_fits_the_soc(name):
    with Device("host") as host:
        signer = Signer(host, name, MOST_ORDER)
        signature, _ = signer.sign(0)
        host.call(name, "verify", [signer.public_key, signature, b""])
    assert images.image(signer.scheme.family, "soc").exists()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("qTESLA-I-pot", "soc"),
        ("ML-DSA-44", "soc"),
        pytest.param("qTESLA-I-pot", "soc-sw", marks=slow),
    ],
)
def test_the_soc_gives_the_models_signature(name, target):
    with soc_simulator.simulating("fast"), Device(target) as device:
        scheme = benchmark(name, {"order": 1})
        case = next(scheme.cases("sign", {}))
        reply = device.call(name, "sign", case.inputs, random=case.random, family=scheme.family)
    assert reply.outputs[:2] == case.expected


@slow
@pytest.mark.parametrize("name", MASKED)
@pytest.mark.parametrize("target", ["soc", "soc-sw"])
def test_the_soc_has_memory_for_the_orders_in_the_manual_and_explains_the_next(name, target):
    manual = (paths.ROOT / "docs" / "guides" / "masking.md").read_text()
    orders = re.search(rf"^\| {name} .* (\d), (\d) \|$", manual, re.MULTILINE)
    most = int(orders[1 + (target == "soc-sw")])
    with soc_simulator.simulating("fast"), Device(target) as device:
        for order in range(most, min(most + 1, MOST_ORDER) + 1):
            signer = Signer(device, name, order)
            # A call asks for randomness once it has its memory, and gets none.
            with pytest.raises(Refused, match="random" if order == most else "needs more memory"):
                device.call(name, "sign", [signer.key, b""], family=signer.scheme.family)


def responses(scheme, signature):
    """z, and the greatest magnitude that it may have."""
    if scheme.name.startswith("qTESLA"):
        return unpack_signed(signature[:-32], scheme.model.beta + 1), scheme.model.z_limit
    p = scheme.model.reference
    bits = p.gamma_1.bit_length()
    fields = unpack_signed(signature[p.c_tilde_bytes :][: 32 * bits * p.l], bits) % (1 << bits)
    return p.gamma_1 - fields, p.gamma_1 - p.beta - 1


def is_uniform(z, limit):
    """In 64 ranges, in the low 6 bits, and up to both ends. A sound signer fails 1 time in 10^5."""
    places, values = z + limit, 2 * limit + 1
    if not (
        0 <= places.min() < 14 * values / z.size
        and 0 < values - places.max() <= 14 * values / z.size + 1
    ):
        return False
    counts = (np.bincount(bins, minlength=64) for bins in (places * 64 // values, places % 64))
    return all(((found - z.size / 64) ** 2).sum() / (z.size / 64) < 128 for found in counts)


@pytest.mark.parametrize(
    ("name", "order", "runs"),
    [
        ("ML-DSA-44", 1, 200),
        ("qTESLA-I-pot", 2, 200),
        *(pytest.param(name, 1 + i % 3, 1000, marks=slow) for i, name in enumerate(MASKED)),
    ],
)
def test_z_is_uniform_and_attempts_are_accepted_as_the_parameters_say(name, order, runs):
    with Device("host") as host:
        signer = Signer(host, name, order)
        signatures, attempts = zip(*map(signer.sign, range(runs)), strict=True)
    assert_distributed_well(signer.scheme.plain, signatures, attempts)


def test_the_gadget_units_y_gives_uniform_z_and_the_same_rate():
    """This is the model, whose signatures the protected engine gives byte for byte."""
    scheme = benchmark("qTESLA-I-pot", {"order": 1}).on("soc")
    signed = [scheme._signed(run) for run in range(200)]
    assert_distributed_well(
        scheme.plain, *zip(*((s.signature, s.attempts) for s in signed), strict=True)
    )


@slow
def test_the_protected_engine_gives_uniform_z_and_the_same_rate():
    key, scheme = MaskedKey("qTESLA-I-pot", 1, shape=PROTECTED).take(), benchmark("qTESLA-I-pot")
    signatures, attempts = [], []
    statistics = _port.library().lpqc_get_statistics
    for run in range(40):
        signatures.append(key.sign(b"", entropy(run)))
        attempts.append(statistics(key.context._context._memory))
    assert_distributed_well(scheme, signatures, attempts)


def assert_distributed_well(plain, signatures, attempts):
    runs = len(signatures)
    parts, (limit, *_) = zip(*(responses(plain, s) for s in signatures), strict=True)
    z = np.concatenate(parts)
    assert is_uniform(z, limit)
    one_sided, one_bit_stuck, too_narrow = abs(z), z & ~4, z[abs(z) < 0.999 * limit]
    assert not any(is_uniform(faulty, limit) for faulty in (one_sided, one_bit_stuck, too_narrow))

    # Attempts are geometric. Both bounds are four standard deviations.
    rate = 1 / plain.expected_attempts
    assert np.mean(attempts) * rate == pytest.approx(1, abs=4 * ((1 - rate) / runs) ** 0.5)
    assert attempts.count(1) / runs == pytest.approx(
        rate, abs=4 * (rate * (1 - rate) / runs) ** 0.5
    )

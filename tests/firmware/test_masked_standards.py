"""Masked ML-KEM and ML-DSA above the library, against kyber-py and dilithium-py."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

import litepqc
from litepqc import _catalog
from litepqc._api import masked_keys
from litepqc._api.masking import Masked
from litepqc._build import images
from litepqc._catalog.masked import MASKED_KEMS, MOST_ORDER
from litepqc._device import soc_simulator
from litepqc._device.device import Device
from litepqc._device.link import Link, Refused
from litepqc._device.targets import TARGETS, soc_with
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc._measure.cases import masked as masked_cases
from support.key_tools import litepqc as command
from support.key_tools import read, refused, write

STANDARDS = [*MASKED_KEMS, "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
RAW = "--encoding raw --key key --pub pub"
LARGEST = "ML-KEM-1024", "ML-DSA-87", "qTESLA-III-pot"
SMALL_RAM = 148 * 1024

pytestmark = pytest.mark.usefixtures("empty_folder")
slow = pytest.mark.slow


@pytest.fixture
def sent(monkeypatch):
    """The operation, and all the bytes, of each call that reaches a device of the command's."""
    calls, call = [], Device.call

    def noted(device, algorithm, operation, inputs=(), **given):
        if given.get("family") and operation not in ("describe", "import", "random"):
            parts = [*inputs, given["random"] or b""]
            calls.append((operation, b"".join(part for part in parts if isinstance(part, bytes))))
        return call(device, algorithm, operation, inputs, **given)

    monkeypatch.setattr(Device, "call", noted)
    return calls


@pytest.mark.parametrize(("name", "order"), [(name, 1 + i) for i, name in enumerate(STANDARDS)])
def test_a_key_that_is_made_in_shares_is_the_standards(name, order):
    seed = bytes(range(_catalog.find(name).sizes["seed"]))
    key = litepqc.keygen(name, seed=seed, order=order)
    made = key.public_key.to_bytes("raw"), key.to_bytes("raw", form="expanded")
    assert made == benchmark(name).model.keygen(seed)


def test_the_commands_mask_ml_kem_and_the_target_sees_only_shares(sent):
    command(f"keygen ML-KEM-512 {RAW} --order 2")
    public, secret = ML_KEM_512.key_derive(seed := read("key"))
    assert read("pub") == public
    command("encaps --algorithm ML-KEM-512 --pub pub --ciphertext c --secret s --order 1")
    assert read("s") == ML_KEM_512.decaps(secret, read("c"))
    decaps = "decaps --algorithm ML-KEM-512 --key key --ciphertext c --secret s --order 3 --force"
    for ciphertext in read("c"), read("c")[::-1]:
        write("c", ciphertext)
        command(decaps)
        assert read("s") == ML_KEM_512.decaps(secret, ciphertext)
    assert [operation for operation, _ in sent] == ["keygen", "encaps", "decaps", "decaps"]
    assert not any(part in data for part in (seed[:32], seed[32:], secret[:32]) for _, data in sent)


@pytest.mark.parametrize("order", [0, 1, 2])
def test_a_deterministic_signature_is_the_standards_and_a_hedged_one_is_not(order):
    command(f"keygen ML-DSA-44 {RAW} --order {order}")
    public, secret = ML_DSA_44.key_derive(read("key"))
    write("message", b"hello")
    sign = f"sign --algorithm ML-DSA-44 --key key --context why --order {order} message"
    command(f"{sign} --signature fixed --deterministic")
    command(f"{sign} --signature hedged")
    assert read("fixed") == ML_DSA_44.sign(secret, b"hello", b"why", deterministic=True)
    assert read("hedged") != read("fixed")
    assert ML_DSA_44.verify(public, b"hello", read("hedged"), b"why")


@pytest.mark.filterwarnings("ignore::litepqc.ResearchWarning")
@pytest.mark.parametrize("name", ["HashML-DSA-44", "Falcon-512", "qTESLA-I"])
def test_other_schemes_sign_deterministically_too(name):
    key = litepqc.keygen(name)
    first, second = (litepqc.sign(key, b"hello", deterministic=True) for _ in range(2))
    assert first == second != litepqc.sign(key, b"hello")
    litepqc.verify(key.public_key, first, b"hello")


@pytest.mark.filterwarnings("ignore::litepqc.ResearchWarning")
def test_what_cannot_be_masked_is_refused_and_spends_no_key():
    cause = "NewHope512-CPA cannot be masked; ML-KEM-512, ML-KEM-768, ML-KEM-1024 can"
    assert cause in refused("bench NewHope512-CPA --order 1 --on host")
    assert "has no ordinary form" in refused("keygen qTESLA-I-pot --key k --pub p --order 1")
    assert "has no variant" in refused("bench ML-KEM-512 --order 1 --variant seed --on host")
    key = litepqc.keygen("NewHope512-CPA")
    made = litepqc.encaps(key.public_key)
    for call in (
        lambda: litepqc.keygen("NewHope512-CPA", order=1),
        lambda: litepqc.encaps(key.public_key, order=1),
        lambda: litepqc.decaps(key, made.ciphertext, order=1),
    ):
        with pytest.raises(litepqc.LitePQCError, match=cause):
            call()
    assert litepqc.decaps(key, made.ciphertext) == made.secret
    with pytest.raises(litepqc.LitePQCError, match="qTESLA-I-pot cannot sign deterministically"):
        litepqc.sign(litepqc.keygen("qTESLA-I-pot"), b"", deterministic=True, order=1)
    with pytest.raises(litepqc.LitePQCError, match="the ciphertext has 1 bytes"):
        litepqc.decaps(litepqc.keygen("ML-KEM-512"), b"x", order=1)


def test_shares_of_another_key_or_of_none_are_not_joined():
    with Device("host") as host:
        _, stored = Masked(host, "ML-DSA-44", 1).keygen(bytes(range(32)))
    for name, data in ("ML-DSA-65", stored), ("ML-DSA-44", stored[:-1]):
        with pytest.raises(litepqc.LitePQCError, match="did not give a masked key"):
            masked_keys.secret_key(name, data, 1)
    with pytest.raises(litepqc.LitePQCError, match="not those of a key"):
        masked_keys.secret_key("ML-DSA-44", stored[:-1] + bytes([stored[-1] ^ 1]), 1)


def test_the_benchmark_measures_each_masked_operation_or_the_named_one():
    command("bench ML-KEM-768 ML-DSA-44 --order 1 --on host --json rows")
    *others, sign = json.loads(read("rows"))
    assert [row["operation"] for row in others] == ["keygen", "encaps", "decaps", "keygen"]
    assert {row["order"] for row in (*others, sign)} == {1}
    assert sign["attempts"] == pytest.approx(4.36, rel=0.02)
    command("bench ML-KEM-512 --order 2 --on host --operation decaps --json rows")
    assert [row["operation"] for row in json.loads(read("rows"))] == ["decaps"]


def test_the_benchmark_refuses_shares_of_a_wrong_secret_key(monkeypatch):
    call = Link.call

    def faulty(link, *arguments, **given):
        reply = call(link, *arguments, **given)
        public, stored = reply.outputs
        vars(reply)["outputs"] = public, stored[:-1] + bytes([stored[-1] ^ 1])
        return reply

    monkeypatch.setattr(Link, "call", faulty)
    assert "wrong result" in refused("bench ML-KEM-512 --order 1 --on host --operation keygen")


def test_the_protected_engine_and_a_board_are_measured_on_exact_signatures():
    scheme = benchmark("ML-DSA-44", {"order": 1})
    with soc_simulator.simulating("fast"):
        assert not scheme.on("soc").exact and scheme.on("soc", "board").exact
    case = next(scheme.on("soc", "board").cases("sign", {}))
    assert case.expected == next(scheme.plain.cases("sign", {})).expected
    with Device("host") as host:
        job = bench.Job(scheme, "sign", "host", {"order": 1}, [case])
        bench.checked(host.link(scheme.name, job.family), job, case)


def test_the_benchmark_asks_a_board_how_it_masks_qtesla(monkeypatch):
    scheme = benchmark("qTESLA-I-pot", {"order": 1})
    assert scheme.on("soc").on_unit and not scheme.on("host").on_unit
    for target, on_unit in ("soc", True), ("host", False):
        monkeypatch.setattr(masked_cases, "Device", lambda *_, to=target: Device(to))
        assert scheme.on("soc", "board").on_unit == on_unit


def test_order_1_gets_the_protected_engine_unless_another_is_named(monkeypatch):
    built = []

    def stop(lanes, engine):
        built.append(engine)
        raise KeyboardInterrupt

    def unbuilt(family, build, real=images.image):
        return real(family, build) if build == "host" else Path("image")

    monkeypatch.setattr(soc_simulator, "simulated_soc", stop)
    monkeypatch.setattr(images, "image", unbuilt)
    for options in "--order 1", "--order 1 --engine fast", "--order 2", "":
        command(f"keygen ML-KEM-512 {RAW} --on soc {options}", 1)
    command("bench ML-KEM-512 --order 1 --on soc --operation encaps", 1)
    command("group --members 2 --order 1", 1)
    with pytest.raises(KeyboardInterrupt):
        litepqc.keygen("ML-KEM-512", order=1, on="soc")
    assert built == ["protected", *["fast"] * 3, *["protected"] * 3]


def small_soc(scheme):
    target = soc_with(ram_bytes=SMALL_RAM).serving(scheme.family)
    return Link(target.start(images.image(scheme.family, "soc")), target.backend)


def gets_its_memory(link, scheme, operation):
    """A call asks for randomness once it has its memory, and gets none."""
    case = next(scheme.cases(operation, {}))
    with pytest.raises(Refused, match=r"random|needs more memory") as refusal:
        link.call(scheme.name, operation, case.inputs)
    return "random" in refusal.value.cause


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in LARGEST else slow)
        for name in (*STANDARDS, "qTESLA-I-pot")
    ],
)
def test_order_1_fits_a_soc_with_148_kib(name):
    scheme = benchmark(name, {"order": 1})
    with closing((link := small_soc(scheme)).transport):
        assert all(gets_its_memory(link, scheme, operation) for operation in scheme.operations)


@slow
@pytest.mark.parametrize("target", ["soc", "soc-sw"])
def test_the_soc_has_memory_for_every_order_of_ml_kem(target):
    scheme = benchmark("ML-KEM-1024", {"order": MOST_ORDER})
    with Device(target) as device:
        assert gets_its_memory(device.link(scheme.name, scheme.family), scheme, "decaps")


def test_an_order_that_the_ram_cannot_hold_is_explained(monkeypatch):
    monkeypatch.setitem(TARGETS, "soc", soc_with(ram_bytes=SMALL_RAM))
    key, cause = (
        litepqc.keygen("ML-DSA-87"),
        "needs more memory than the device has; choose a lower",
    )
    with litepqc.Session("soc") as session:
        with pytest.raises(litepqc.LitePQCError, match=cause):
            litepqc.keygen("ML-DSA-87", seed=bytes(range(32)), order=MOST_ORDER, on=session)
        with pytest.raises(litepqc.LitePQCError, match=cause):
            litepqc.sign(key, b"", order=MOST_ORDER, on=session)


@slow
def test_a_masked_member_of_a_group_fits_a_soc_with_148_kib(monkeypatch):
    monkeypatch.setitem(TARGETS, "soc", soc_with(ram_bytes=SMALL_RAM))
    assert "All members agreed" in " ".join(command("group --members 2 --order 1").stdout.split())


@pytest.mark.parametrize(
    "name", ["ML-KEM-512", *(pytest.param(n, marks=slow) for n in ("ML-DSA-44", "qTESLA-I-pot"))]
)
def test_the_soc_with_148_kib_gives_the_independent_answers(name):
    scheme = benchmark(name, {"order": 1}).on("soc")
    with closing((link := small_soc(scheme)).transport):
        for operation in scheme.operations:
            case = next(case for case in scheme.cases(operation, {}) if case.attempts in (None, 1))
            bench.checked(link, bench.Job(scheme, operation, "soc", {"order": 1}, [case]), case)


def test_an_order_must_be_an_integer_of_any_kind():
    assert litepqc.keygen("ML-KEM-768", order=True).algorithm == "ML-KEM-768"
    with pytest.raises(TypeError, match="integer"):
        litepqc.keygen("ML-KEM-768", order=1.0)

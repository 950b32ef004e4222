"""qTESLA: known answers, the back ends, bad input, and the paths that known answers miss."""

import ctypes as c
import hashlib
from functools import cache
from itertools import count
from random import Random

import pytest

from litepqc._api.signing import Input, KeyForm
from litepqc._build import programs
from litepqc._catalog.engines import Shape
from litepqc_models.qtesla_model import unpack_signed
from support import qtesla_inputs, qtesla_records
from support.library_api import CallError, Status, refusal, statistics
from support.library_builds import PROGRAMS, SANITIZED, SOC_ENGINE, SOC_SOFTWARE
from support.marks import slow_but
from support.qtesla_inputs import SETS
from support.qtesla_records import Qtesla, record
from support.scenarios import FEWER_COMPILERS, Scenario
from support.sig_api import EngineContext
from support.tampering import with_field, with_flipped_bit

# SHA-256 of the authors' files of 100 records.
DIGESTS = {
    "p-I": "e404a3314128cad517d26b96890e5fc98969000e23c09e8f3f0408fc7c3b3833",
    "p-III": "e42af6f539969f03f55cd793186bd948e58ec26941642ee4a2361e68bd47c5bc",
    "I": "e0ce7070778f82b622a461a1c9c5b8e142443eb9d024100276d0af1b472bd0df",
    "III": "9e96af7989eedec7c0359a5573109292c22599a8db0310beb831b3b2c0ee1cb8",
    "I-pot": "3c1859b2734dec8457138c84f04f2d47880eb65cdf2a869ff92f87ae1c2b2ed9",
    "III-pot": "35bd0204d29777d377e955790d4a3d0ede862656eef6f2c2e449e2578bea84df",
}
# SHA-256 of record 0 alone in those files.
FIRST_DIGESTS = {
    "p-I": "64520cad056b586b3660a886119c3ff72e4d0b24aecc5a862e17c6f1a540b8d2",
    "p-III": "8193c39dbff535c542331376d2b074e222dc56e04218e982daaf60639b5d0028",
    "I": "22c9a2903423e932d590c60bfdaae85eb970aa8f17ae47a9e1c8bb8baec848be",
    "III": "5cfef64cf44aa5c3ad0ffcb9faa111f2d81df27067f1476b0ebbfe554e377af8",
    "I-pot": "a8d2352d12ef6e36f4c0895106c71154964e1fb1eaaa838acced58f69cb8bf87",
    "III-pot": "8184fc921bf633afc56bbe9146ee29a602fce5d4da834dcc27c306e67871cf36",
}
_, MESSAGE, KEY_SEED, RANDOMNESS = qtesla_records.inputs()[0]
ZEROS = bytes(32)

every_set = pytest.mark.parametrize("name", SETS)


@cache
def rtl():
    return EngineContext(Shape(), offset=0)


class OnEngine(Qtesla):
    """The same calls, with the engine's RTL in this process."""

    def __init__(self, name):
        super().__init__(name)
        self.context = rtl()


def on_both_back_ends(*names):
    """The engine is slow to simulate, so `make test` gives it one set of each kind of modulus."""
    cases = [(name, Qtesla) for name in names] + [
        pytest.param(name, OnEngine, marks=[] if name in ("p-I", "I-pot") else pytest.mark.slow)
        for name in names
    ]
    return pytest.mark.parametrize(("name", "back_end"), cases)


@cache
def probe():
    code = c.CDLL(str(programs.shared_library(extra_sources=[PROGRAMS / "qtesla_probe.c"])))
    code.probe_stricter.restype = c.c_void_p
    return code


def z_of(params, signature):
    return unpack_signed(signature[:-32], params.beta + 1).tolist()


def mask_in(params, sk, signature):
    moved = params.times_challenge(params.parts(sk).secrets, signature[-32:])[0]
    return (z_of(params, signature) - moved).tolist()


@every_set
def test_all_records_have_the_published_digest(name):
    assert hashlib.sha256(qtesla_records.file(name)).hexdigest() == DIGESTS[name]


@every_set
def test_the_model_gives_the_first_record(name):
    pk, sk = SETS[name].keygen(KEY_SEED)
    signature, _ = SETS[name].sign(sk, MESSAGE, RANDOMNESS)
    assert (
        hashlib.sha256(qtesla_records.text(0, pk, sk, signature)).hexdigest() == FIRST_DIGESTS[name]
    )


@every_set
def test_each_set_has_its_name_and_is_research_tier(name):
    scheme = Qtesla(name)
    assert (scheme.info.name.data.decode(), scheme.info.tier) == (f"qTESLA-{name}", 1)


@every_set
def test_the_stated_workspace_is_enough_even_for_a_seed(name):
    most = c.c_size_t.in_dll(probe(), "probe_workspace_len").value
    scheme = Qtesla(name, workspace_len=most if name == "p-III" else 71680, offset=1)
    assert scheme.sign_from_seed(MESSAGE, KEY_SEED, RANDOMNESS) == record(name)[2]


@pytest.mark.parametrize("name", slow_but(["p-I", "I", "I-pot"], SETS))
def test_the_engine_gives_the_first_record(name):
    scheme, (pk, sk, signature) = OnEngine(name), record(name)
    assert scheme.keygen(KEY_SEED) == [pk, sk]
    assert scheme.sign(MESSAGE, sk, RANDOMNESS) == signature
    scheme.verify(signature, MESSAGE, pk)
    assert scheme.check(sk) == pk


@pytest.mark.parametrize("name", slow_but(["I-pot"], SETS))
def test_the_soc_gives_the_first_record(name):
    assert qtesla_records.first_record_on(SOC_ENGINE, name, 1) == qtesla_records.text(
        0, *record(name)
    )


@pytest.mark.slow
@every_set
def test_the_soc_gives_the_first_record_in_software(name):
    assert qtesla_records.first_record_on(SOC_SOFTWARE, name, 3) == qtesla_records.text(
        0, *record(name)
    )


@every_set
@pytest.mark.parametrize("offset", range(4))
def test_buffers_at_any_alignment_give_the_first_record(name, offset):
    assert qtesla_records.first_record_on(SANITIZED, name, offset) == qtesla_records.text(
        0, *record(name)
    )


@every_set
def test_a_seed_stands_for_its_key_and_mu_for_its_message(name):
    scheme, (pk, sk, signature) = Qtesla(name), record(name)
    assert scheme.keygen_from_seed(KEY_SEED) == [pk, sk]
    assert scheme.check(sk) == pk
    assert scheme.sign_from_seed(MESSAGE, KEY_SEED, RANDOMNESS) == signature
    assert scheme.sign(b"", sk, deterministic=1) == scheme.sign(b"", sk, ZEROS)
    mu = scheme.mu(pk, KeyForm.PUBLIC, [MESSAGE])
    assert (
        mu
        == scheme.mu(sk, KeyForm.SECRET, [MESSAGE])
        == scheme.mu(KEY_SEED, KeyForm.SEED, [MESSAGE])
    )
    assert scheme.sign(mu, sk, RANDOMNESS, form=Input.MU) == signature
    scheme.verify(signature, mu, pk, form=Input.MU)


@every_set
def test_wrong_lengths_and_options_are_refused(name):
    scheme, (pk, sk, signature) = Qtesla(name), record(name)
    for wrong in b"", signature[:-1], signature + b"\0":
        assert refusal(scheme.verify, wrong, MESSAGE, pk) == Status.SIGNATURE
    for wrong in pk[:-1], pk + b"\0":
        assert refusal(scheme.verify, signature, MESSAGE, wrong) == Status.LENGTH
    for wrong in sk[:-1], sk + b"\0":
        assert refusal(scheme.sign, MESSAGE, wrong, ZEROS) == Status.LENGTH
        assert refusal(scheme.check, wrong) == Status.LENGTH
    assert refusal(scheme.sign, MESSAGE, sk, b"", context=b"a") == Status.LENGTH
    assert refusal(scheme.sign, ZEROS, sk, b"", form=Input.SHA2_256) == Status.ARGUMENT
    assert refusal(scheme.sign, MESSAGE, sk, b"") == refusal(scheme.keygen, b"") == Status.RANDOM


@every_set
def test_any_workspace_gives_the_right_answer_or_writes_nothing(name):
    """Context.call checks the outputs after a refusal, and that the workspace is wiped."""
    pk, sk, signature = record(name)
    for call, expected in [
        (lambda scheme: scheme.keygen(KEY_SEED), [pk, sk]),
        (lambda scheme: scheme.check(sk), pk),
        (lambda scheme: scheme.sign(MESSAGE, sk, RANDOMNESS), signature),
    ]:
        outcomes = set()
        for length in range(Qtesla(name).workspace_len, 0, -4 * SETS[name].n):
            try:
                assert call(Qtesla(name, workspace_len=length)) == expected
                outcomes.add(Status.OK)
            except CallError as error:
                outcomes.add(error.status)
        assert outcomes == {Status.OK, Status.WORKSPACE}


def test_mu_from_a_seed_makes_no_key():
    scheme, cycles = OnEngine("I-pot"), []
    for key, form in [(record("I-pot")[0], KeyForm.PUBLIC)] * 2 + [(KEY_SEED, KeyForm.SEED)]:
        start = rtl().engine.controls.cycle
        scheme.mu(key, form, [])
        cycles.append(rtl().engine.controls.cycle - start)
    # The first call may also load the table, and a buffer's address moves the ends of bursts.
    assert cycles[2] == pytest.approx(cycles[1], abs=8)


@every_set
def test_an_altered_signature_message_or_key_is_refused(name):
    scheme, (pk, _, signature), random = Qtesla(name), record(name), Random(1)
    bits = 8 * len(signature)
    for position in 0, *random.sample(range(bits), 16), bits - 257, bits - 256, bits - 1:
        wrong = with_flipped_bit(signature, position)
        assert refusal(scheme.verify, wrong, MESSAGE, pk) == Status.SIGNATURE
    assert refusal(scheme.verify, signature, MESSAGE + b"\0", pk) == Status.SIGNATURE
    assert refusal(scheme.verify, signature, MESSAGE, with_flipped_bit(pk, 8 * len(pk) - 1))
    # Without g, the signature does not bind the low bits of t.
    position = 0 if scheme.params.provable else scheme.params.d - 1
    assert refusal(scheme.verify, signature, MESSAGE, with_flipped_bit(pk, position))


@on_both_back_ends(*SETS)
def test_a_public_coefficient_of_q_or_more_is_refused(name, back_end):
    scheme, (pk, _, signature), p = back_end(name), record(name), SETS[name]
    for index, value, status in [
        (0, p.q, Status.PUBLIC_KEY),
        (p.k * p.n - 1, 2**p.ell - 1, Status.PUBLIC_KEY),
        (p.n // 2, p.q - 1, Status.SIGNATURE),
    ]:
        wrong = with_field(pk, p.ell, index, value)
        assert refusal(scheme.verify, signature, b"another", wrong) == status


@on_both_back_ends(*SETS)
def test_a_secret_coefficient_out_of_range_is_refused(name, back_end):
    scheme, p = back_end(name), SETS[name]
    _, sk = qtesla_inputs.keys_of_ones(p)
    for index, value in (0, p.largest + 1), ((p.k + 1) * p.n - 1, -p.largest - 1):
        wrong = with_field(sk, p.secret_bits, index, value)
        assert refusal(scheme.sign, MESSAGE, wrong, ZEROS) == Status.SECRET_KEY
        assert refusal(scheme.check, wrong) == Status.SECRET_KEY


@every_set
def test_the_key_check_is_exact_about_small(name):
    scheme, p, random = Qtesla(name), SETS[name], Random(2)

    def keys(index, total, largest):
        """The h largest add up to `total`, and many more tie with the least of them."""
        least, extra = divmod(total - largest, p.h - 1)
        sizes = [largest, *[least + 1] * extra, *[least] * (2 * p.h)]
        f = [x * random.choice([-1, 1]) for x in sizes] + [1] * (p.n - len(sizes))
        random.shuffle(f)
        secrets = [1] * (index * p.n) + f + [1] * ((p.k - index) * p.n)
        return qtesla_inputs.keys_of(p, secrets)

    for index, bound in (0, p.s_bound), (p.k, p.e_bound):
        for largest in p.largest, bound // p.h + 1:
            pk, sk = keys(index, bound, largest)
            assert scheme.check(sk) == pk
            assert refusal(scheme.check, keys(index, bound + 1, largest)[1]) == Status.SECRET_KEY


@on_both_back_ends("p-I", "p-III")
def test_the_key_check_compares_the_digest(name, back_end):
    sk = record(name)[1]
    for position in 0, 8 * (len(sk) - 73), 8 * len(sk) - 1:
        assert refusal(back_end(name).check, with_flipped_bit(sk, position)) == Status.SECRET_KEY


@on_both_back_ends(*SETS)
def test_z_just_inside_its_bound_is_accepted_and_just_outside_refused(name, back_end):
    scheme, p = back_end(name), SETS[name]
    pk = qtesla_inputs.zero_public_key(p)
    for position, sign in (0, 1), (p.n - 1, -1):
        inside, outside = (
            qtesla_inputs.monomial_signature(p, pk, MESSAGE, position, sign * size)
            for size in (p.z_limit, p.z_limit + 1)
        )
        scheme.verify(inside, MESSAGE, pk)
        assert refusal(scheme.verify, outside, MESSAGE, pk) == Status.SIGNATURE


@on_both_back_ends("p-I", "p-III", "I", "III")
def test_expand_a_matches_the_model_with_few_and_many_requests(name, back_end):
    p = SETS[name]
    seeds = (bytes([i + 1]) * 32 for i in range(200 // p.k**2))
    requests = {p.expand(seed)[1]: seed for seed in seeds}
    assert len(requests) > 1
    for seed in requests[min(requests)], requests[max(requests)]:
        pk = qtesla_inputs.zero_public_key(p, seed)
        back_end(name).verify(
            qtesla_inputs.monomial_signature(p, pk, MESSAGE, 1, 99999), MESSAGE, pk
        )


@pytest.mark.parametrize(
    ("name", "message"), [("p-I", b"6600"), ("III", b"10486"), ("I-pot", b"25665")]
)
@pytest.mark.parametrize("back_end", [Qtesla, OnEngine])
def test_a_mask_that_discards_a_candidate_matches_the_model(name, message, back_end):
    """These messages were found by search: their first attempt discards one, and passes."""
    p = SETS[name]
    _, sk = qtesla_inputs.keys_of_ones(p)
    y, requests = qtesla_inputs.mask(p, sk, ZEROS, message, 1)
    assert requests == 2
    assert mask_in(p, sk, back_end(name).sign(message, sk, ZEROS)) == y


def stricter(margin):
    scheme = Qtesla("I")
    scheme._as_parameter_ = c.c_void_p(probe().probe_stricter(scheme, margin))
    return scheme


@pytest.mark.parametrize("deterministic", [0, 1])
def test_signing_starts_again_after_256_attempts(deterministic):
    scheme, p, later = stricter(9000), SETS["I"], Random(0).randbytes(8 * 32)
    pk, sk = qtesla_inputs.keys_of_ones(p)
    for message in (b"%d" % i for i in count()):
        signature = scheme.sign(
            message, sk, ZEROS + RANDOMNESS + later, deterministic=deterministic
        )
        nonce = statistics(scheme.context).attempts - 256
        if 0 < nonce <= 256:
            break
    renewed = qtesla_inputs.mask_seed(p, sk, ZEROS, message) if deterministic else RANDOMNESS
    assert mask_in(p, sk, signature) == qtesla_inputs.mask(p, sk, renewed, message, nonce)[0]
    Qtesla("I").verify(signature, message, pk)
    assert refusal(scheme.sign, message, sk, ZEROS) == Status.RANDOM


def test_signing_gives_up_in_the_end():
    assert refusal(stricter(2**19).sign, b"", record("I")[1], deterministic=1) == Status.SECRET_KEY


@pytest.mark.parametrize("name", slow_but(["I-pot"], SETS))
def test_attempts_and_z_are_distributed_as_the_parameters_say(name):
    scheme, p, sk, runs = Qtesla(name), SETS[name], record(name)[1], 300
    attempts, quarters = 0, [0] * 4
    for i in range(runs):
        for z in z_of(p, scheme.sign(b"%d" % i, sk, ZEROS)):
            quarters[(z + p.z_limit) * 4 // (2 * p.z_limit + 1)] += 1
        attempts += statistics(scheme.context).attempts
    assert attempts / runs == pytest.approx(p.expected_attempts, rel=4 / runs**0.5)
    assert quarters == pytest.approx([runs * p.n / 4] * 4, rel=8 / (runs * p.n) ** 0.5)


SCENARIO = Scenario("qtesla", steps=42)
test_no_branch_or_address_depends_on_a_secret = SCENARIO.constant_time_test(FEWER_COMPILERS)
test_no_secret_stays_in_the_stack_context_or_workspace = SCENARIO.residue_test(FEWER_COMPILERS)

"""ML-DSA through the C API, in software and on the engine's RTL."""

import hashlib
from functools import cache
from itertools import count
from random import Random

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import mldsa

from litepqc._api.signing import Input, KeyForm
from litepqc._catalog.engines import Shape
from litepqc_sim._headers import API
from support import ml_dsa_inputs
from support.library_api import CallError
from support.ml_dsa_inputs import MESSAGE, REFERENCES, SECRETS_AT, SEED, keys, shake
from support.published_vectors import records
from support.sig_api import Sig, on_engine
from support.tampering import flipped

SIZES = pytest.mark.parametrize("size", REFERENCES)
HASHLIB = {
    **{Input[f"SHA2_{n}"]: f"sha{n}" for n in ("224", "256", "384", "512", "512_224", "512_256")},
    **{Input[f"SHA3_{n}"]: f"sha3_{n}" for n in (224, 256, 384, 512)},
}


@cache
def software(size):
    return Sig(f"ml_dsa_{size}")


@cache
def engine(size):
    return on_engine(f"ml_dsa_{size}", Shape())


@pytest.fixture(params=[software, engine])
def backend(request):
    return request.param


def effort(backend, in_software, on_rtl):
    return in_software if backend is software else on_rtl


def refused(status):
    return pytest.raises(CallError, match=status)


def openssl_verifies(size, signature, message, pk, context=b""):
    key = getattr(mldsa, f"MLDSA{size}PublicKey").from_public_bytes(pk)
    try:
        key.verify(signature, message, context)
    except InvalidSignature:
        return False
    return True


@SIZES
def test_ml_dsa_gives_its_published_answers(backend, size):
    scheme, found = (
        backend(size),
        records(f"asymmetric/MLDSA/kat_MLDSA_{size}_det_pure.rsp", "count"),
    )
    assert len(found) == 100
    for record in found[: effort(backend, 100, 2)]:
        xi, pk, sk, message, context, signed = (
            bytes.fromhex(record[key]) for key in ("xi", "pk", "sk", "msg", "ctx", "sm")
        )
        assert scheme.keygen(xi) == [pk, sk]
        assert scheme.sign(message, sk, context=context) + message == signed
        assert scheme.verifies(signed[: -len(message)], message, pk, context=context)


@SIZES
def test_others_accept_ours_and_we_theirs(backend, size):
    scheme, ref, random = backend(size), REFERENCES[size], Random(size)
    for message_len, context_len in effort(backend, [(0, 0), (70, 0), (999, 255)], [(0, 255)]):
        seed, entropy, message, context = map(random.randbytes, (32, 32, message_len, context_len))
        pk, sk = scheme.keygen_from_seed(seed)
        theirs = getattr(mldsa, f"MLDSA{size}PrivateKey").from_seed_bytes(seed)
        assert theirs.public_key().public_bytes_raw() == pk
        ours = scheme.sign(message, sk, entropy, context=context)
        assert ours == ref._sign_internal(sk, bytes([0, context_len]) + context + message, entropy)
        assert ref.verify(pk, message, ours, context)
        assert openssl_verifies(size, ours, message, pk, context)
        for signature in theirs.sign(message, context), ref.sign(sk, message, context, True):
            assert scheme.verifies(signature, message, pk, context=context)


@SIZES
def test_a_seed_signs_as_its_key_does(backend, size):
    assert backend(size).sign_from_seed(MESSAGE, SEED) == ml_dsa_inputs.signature(size)


def test_null_options_mean_hedged():
    scheme, (_, sk) = software(44), keys(44)
    [signature] = scheme.call("sign", scheme.info.signature_len, MESSAGE, sk, None, entropy=SEED)
    assert signature == scheme.sign(MESSAGE, sk, SEED) != ml_dsa_inputs.signature(44)


def test_a_pre_hashed_signature_verifies_only_as_such(backend):
    scheme, (pk, sk) = backend(44), keys(44)
    digests = {form: hashlib.new(name, MESSAGE).digest() for form, name in HASHLIB.items()}
    digests[Input.SHAKE128] = hashlib.shake_128(MESSAGE).digest(32)
    digests[Input.SHAKE256] = shake(MESSAGE)
    for form, digest in list(digests.items())[effort(backend, 0, -1) :]:
        signature = scheme.sign(digest, sk, context=b"abc", form=form)
        formatted = b"\1\3abc" + bytes.fromhex("06096086480165030402") + bytes([form]) + digest
        assert REFERENCES[44]._verify_internal(pk, formatted, signature)
        assert scheme.verifies(signature, digest, pk, context=b"abc", form=form)
        assert not scheme.verifies(signature, digest, pk, context=b"abc")
        with refused("LENGTH"):
            scheme.sign(digest + b"\0", sk, form=form)


def test_streamed_equals_one_shot(backend):
    scheme, (pk, sk), message = backend(44), keys(44), Random(0).randbytes(700)
    # tr, two bytes and a context of 70 end just with a block.
    for key, form, context in [
        (pk, KeyForm.PUBLIC, b""),
        (sk, KeyForm.SECRET, bytes(70)),
        (SEED, KeyForm.SEED, bytes(255)),
    ]:
        pieces = [message[:1], b"", message[1:136], message[136:]]
        mu = scheme.mu(key, form, pieces, context)
        assert mu == REFERENCES[44].prehash_external_mu(pk, message, context)
    signature = scheme.sign(mu, sk, form=Input.MU)
    assert signature == scheme.sign(message, sk, context=context)
    assert scheme.verifies(signature, mu, pk, form=Input.MU)


@SIZES
@pytest.mark.parametrize("cases", [ml_dsa_inputs.hint_cases, ml_dsa_inputs.bound_cases])
def test_signatures_at_the_edge_get_openssls_verdict(backend, size, cases):
    pk = ml_dsa_inputs.zero_public_key(size)
    for title, (signature, valid) in cases(size).items():
        assert openssl_verifies(size, signature, MESSAGE, pk) == valid, title
        assert backend(size).verifies(signature, MESSAGE, pk) == valid, title


@SIZES
def test_altered_signatures_keys_and_messages_do_not_verify(backend, size):
    scheme, pk, signature = backend(size), keys(size)[0], ml_dsa_inputs.signature(size)
    ref, random = REFERENCES[size], Random(0)
    assert scheme.verifies(signature, MESSAGE, pk)
    ends = [0, ref.c_tilde_bytes - 1, -ref.omega - ref.k - 1, -1]
    for at in ends + effort(backend, [*range(1, len(signature), 29), *range(-99, 0)], []):
        assert not scheme.verifies(flipped(signature, at, random.randrange(8)), MESSAGE, pk), at
    for at in [0, -1, *effort(backend, range(31, len(pk), 61), [])]:
        assert not scheme.verifies(signature, MESSAGE, flipped(pk, at)), at
    for wrong in b"", signature[:-1], signature + b"\0":
        assert not scheme.verifies(wrong, MESSAGE, pk)
    assert not scheme.verifies(signature, MESSAGE + b"\0", pk)
    assert not scheme.verifies(signature, MESSAGE[1:], pk, context=MESSAGE[:1])


@SIZES
def test_wrong_lengths_and_options_are_refused(size):
    scheme, (pk, sk), signature = software(size), keys(size), ml_dsa_inputs.signature(size)
    for status, message, given in [
        ("LENGTH", MESSAGE, {"context": bytes(256)}),
        ("LENGTH", bytes(63), {"form": Input.MU}),
        ("ARGUMENT", bytes(64), {"form": Input.MU, "context": b"a"}),
        *(("ARGUMENT", bytes(32), {"form": form}) for form in (-1, 13, 63, 65)),
    ]:
        with refused(status):
            scheme.sign(message, sk, **given)
        with refused(status):
            scheme.verifies(signature, message, pk, **given)
    with refused("LENGTH"):
        scheme.mu(pk, KeyForm.PUBLIC, [], bytes(256))
    for key, use in [
        (pk, lambda key: scheme.verifies(signature, MESSAGE, key)),
        (pk, lambda key: scheme.mu(key, KeyForm.PUBLIC, [])),
        (sk, lambda key: scheme.sign(MESSAGE, key)),
        (sk, scheme.check),
        (SEED, lambda key: scheme.sign_from_seed(MESSAGE, key)),
    ]:
        for wrong in b"", key[:-1], key + b"\0":
            with refused("LENGTH"):
                use(wrong)


@SIZES
def test_a_secret_coefficient_out_of_range_is_refused(backend, size):
    """Each key is consistent but for the range: t0 and tr are made to fit it."""
    scheme, ref, sk = backend(size), REFERENCES[size], keys(size)[1]
    rho, key, _, s1, s2, _ = ref._unpack_sk(sk)
    matrix, last = ref._expand_matrix_from_seed(rho), ref.l + ref.k - 1
    for i, j, value in [(0, 0, -ref.eta - 1), (last, 255, -ref.eta - 1), (last, 255, -ref.eta)]:
        rows = [
            list(v[n, 0].coeffs) for v, size_ in ((s1, ref.l), (s2, ref.k)) for n in range(size_)
        ]
        rows[i][j] = value
        new = ml_dsa_inputs.vector(ref, rows[: ref.l]), ml_dsa_inputs.vector(ref, rows[ref.l :])
        t1, t0 = ((matrix @ new[0].to_ntt()).from_ntt() + new[1]).power_2_round(ref.d)
        pk = ref._pack_pk(rho, t1)
        changed = ref._pack_sk(rho, key, shake(pk), *new, t0)
        if value == -ref.eta:
            assert scheme.check(changed) == pk
            continue
        with refused("SECRET_KEY"):
            scheme.check(changed)
        with refused("SECRET_KEY"):
            scheme.sign(MESSAGE, changed)


@SIZES
def test_a_key_whose_parts_do_not_belong_together_is_refused(backend, size):
    scheme, (pk, sk) = backend(size), keys(size)
    assert scheme.check(sk) == pk
    t0_at = len(sk) - REFERENCES[size].k * ml_dsa_inputs.T0_LEN
    for at in [127, -1, *effort(backend, [0, 31, 64, SECRETS_AT, t0_at - 1, t0_at], [])]:
        with refused("SECRET_KEY"):
            scheme.check(flipped(sk, at))


@pytest.mark.parametrize("reason", ["c t0", "hints"])
def test_rare_rejections_give_the_references_signature(backend, reason):
    sk, mu, expected = ml_dsa_inputs.rare_rejection(reason)
    assert backend(44).sign(mu, sk, form=Input.MU) == expected


@pytest.mark.parametrize("excess", [0, 1])
@pytest.mark.parametrize("test", ["low bits", "z", "hints"])
def test_signing_is_exact_at_its_bounds(backend, test, excess):
    sk, mu, expected = ml_dsa_inputs.close_call(test, excess)
    assert backend(44).sign(mu, sk, form=Input.MU) == expected


def test_signing_gives_up_on_a_key_that_needs_too_many_hints():
    with refused("SECRET_KEY"):
        software(44).sign(
            MESSAGE, ml_dsa_inputs.with_t0(44, keys(44)[1], ml_dsa_inputs.extreme_t0(4))
        )


def test_a_secret_that_needs_a_third_block_gives_the_references_keys(backend):
    """One seed in some 15,000. ExpandA's sixth block is out of any search's reach."""
    seed = (10063).to_bytes(32, "little")
    streams = (shake(shake(seed + b"\6\5", 96)[32:] + bytes([i, 0]), 272) for i in range(11))
    assert min(sum((b & 15 < 9) + (b >> 4 < 9) for b in stream) for stream in streams) < 256
    assert tuple(backend(65).keygen_from_seed(seed)) == keys(65, seed)


@pytest.mark.parametrize("length", [72, 73])
def test_a_challenge_at_the_end_of_a_piece_of_its_stream_verifies(backend, length):
    """sampling.c takes 24 bytes at a time."""
    pk, sk = keys(87)
    for message in (n.to_bytes(2) for n in count()):
        signature = software(87).sign(message, sk)
        if ml_dsa_inputs.ball_bytes(87, signature) == length:
            break
    assert openssl_verifies(87, signature, message, pk)
    assert backend(87).verifies(signature, message, pk)


@pytest.mark.parametrize(("size", "offset"), [(44, 1), (65, 2), (87, 3)])
def test_buffers_at_any_offset_give_the_same_keys_and_signature(backend, size, offset):
    symbol = f"ml_dsa_{size}"
    scheme = (
        Sig(symbol, offset=offset) if backend is software else on_engine(symbol, Shape(), offset)
    )
    pk, sk = scheme.keygen_from_seed(SEED)
    assert (pk, sk) == keys(size)
    assert scheme.check(sk) == pk
    assert scheme.sign(MESSAGE, sk) == ml_dsa_inputs.signature(size)
    assert scheme.verifies(ml_dsa_inputs.signature(size), MESSAGE, pk)


@SIZES
def test_every_workspace_gives_the_same_signature(size):
    least, fast = API.LPQC_ML_DSA_WORKSPACE_LEN, API.LPQC_ML_DSA_FAST_WORKSPACE_LEN
    full = software(size).workspace_len
    assert full <= fast
    for length in least, (least + full) // 2, full - 1024, fast:
        scheme = Sig(f"ml_dsa_{size}", workspace_len=length, offset=1)
        assert scheme.sign_from_seed(MESSAGE, SEED) == ml_dsa_inputs.signature(size)
    if size == 87:
        assert full > fast - 4096
        with refused("WORKSPACE"):
            Sig("ml_dsa_87", workspace_len=least - 1024).sign_from_seed(MESSAGE, SEED)


def test_an_engine_that_holds_only_part_of_the_matrix_signs_and_verifies():
    """Of its 32 slots ML-DSA-44 needs 28 to sign, and ML-DSA-65 needs 37."""
    shape = Shape(2, 24, 8192, 1024)
    assert on_engine("ml_dsa_44", shape).sign_from_seed(MESSAGE, SEED) == ml_dsa_inputs.signature(
        44
    )
    scheme, (pk, sk) = on_engine("ml_dsa_65", shape), keys(65)
    with refused("CAPACITY"):
        scheme.sign(MESSAGE, sk)
    assert scheme.verifies(ml_dsa_inputs.signature(65), MESSAGE, pk)


@pytest.mark.parametrize("fault", ["error_at", "reset_at"])
def test_an_engine_fault_gives_no_signature_and_no_verdict(fault):
    scheme, (pk, sk), signature = (
        on_engine("ml_dsa_44", Shape()),
        keys(44),
        ml_dsa_inputs.signature(44),
    )
    controls = scheme.context.engine.controls
    for call, expected in [
        (lambda: scheme.sign(MESSAGE, sk), signature),
        (lambda: scheme.verifies(signature, MESSAGE + b"!", pk), False),
    ]:
        assert call() == expected
        start = controls.cycle
        assert call() == expected
        cycles = controls.cycle - start
        for share in 0.01, 0.3, 0.6, 0.85:
            setattr(controls, fault, controls.cycle + int(share * cycles))
            with refused("ENGINE"):
                call()
            setattr(controls, fault, 0)
        assert call() == expected


def test_the_engine_takes_one_time_and_keeps_nothing_of_the_secret_vectors():
    *pair, mu = ml_dsa_inputs.twins()
    signatures, left = [], []
    for sk in pair:
        scheme = on_engine("ml_dsa_44", Shape())
        signatures.append(scheme.sign(mu, sk, form=Input.MU))
        left.append((scheme.context.engine.controls.cycle, scheme.context.engine.state()))
    assert signatures[0] != signatures[1]
    assert left[0][0] == left[1][0]
    assert [name for name in left[0][1] if left[0][1][name] != left[1][1][name]] == []

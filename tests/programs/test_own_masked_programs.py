"""Programs of one's own give the same results masked as plain, or are refused."""

from operator import xor
from random import Random

import pytest

import litepqc_programs as lp
from litepqc._catalog.engines import PROTECTED
from litepqc_programs import ml_dsa, ml_kem
from support.masked_calls import halves
from support.twin_calls import call_compiled

SHORT_RING = lp.Ring(q=7681, n=32)


def compiled(function, ring=lp.ML_KEM_RING, shape=PROTECTED):
    return lp.compile_program(lp.masked(lp.program(ring)(function)), shape)


def assert_same_as_plain(function, ring=lp.ML_KEM_RING, **given):
    """Inputs that are not given are random."""
    plain, random = lp.compile_program(lp.program(ring)(function)), Random(0)
    inputs = [a for a in plain.arguments if not a.output and a.name != "twiddles"]
    given = {a.name: random.randbytes(a.length) for a in inputs} | given
    shares = {a.name: halves(given[a.name], random) for a in inputs if a.secret}
    expected = call_compiled(plain, **given)
    found = call_compiled(compiled(function, ring), PROTECTED, **given | shares)
    assert found.result is expected.result
    for name, length in ((a.name, a.length) for a in plain.arguments if a.output):
        data = getattr(found, name)
        joined = bytes(map(xor, data[:length], data[length:])) if len(data) > length else data
        assert joined == getattr(expected, name), name


def seed(name="seed"):
    return lp.secret_input(name, 32)


def noise(eta=2):
    return lp.sample_binomial(lp.SHAKE256.stream(seed()), eta)


def spread():
    """A secret whose coefficients lie all over the range."""
    return lp.ntt(noise())


def public(name="p"):
    return lp.decode(lp.public_input(name, 352), 11)


def publish(data, name="out"):
    lp.public_output(name, len(data)).write(lp.declassify(data, "a test"))


def hide(data, name="out", **options):
    lp.secret_output(name, len(data), **options).write(data)


def stop_if(condition):
    lp.stop_if(lp.declassify(condition, "a test"), lp.Result.SIGNATURE)


def two_streams_that_are_started_first():
    key = seed()
    first, second = (lp.SHAKE256.stream(key + label) for label in (b"1", b"2"))
    publish(lp.encode(lp.sample_binomial(first, 2) - lp.sample_binomial(second, 2), 12))


def a_hash_between_two_samples_of_one_stream():
    key = seed()
    stream = lp.SHAKE256.stream(key)
    first = lp.sample_binomial(stream, 2)
    hide(lp.SHA3_256(key), "digest")
    publish(lp.encode(first + lp.sample_binomial(stream, 3), 12))


def a_factor_that_is_declassified_between_two_products():
    x, p = spread(), public()
    before = p * x
    after = p * lp.declassify(x, "a test")
    publish(lp.encode(before + after, 12))


def low_bits_of_what_has_been_declassified_since():
    s, w = ml_dsa.SETS[0], lp.decode(lp.secret_input("w", 512), 16)
    w += 1
    low = s.low_bits(w)
    publish(lp.encode(w, 23))
    stop_if(lp.norm_reaches(low, 70000))


def a_declassified_compression():
    publish(lp.encode(lp.declassify(ml_kem.compress(spread(), 4), "a test"), 4))


def a_declassified_multiple_of_zero():
    x = spread()
    publish(lp.encode(lp.declassify(x * 0, "a test"), 12))
    hide(lp.encode(ml_kem.compress(x, 4), 4), "rest")


def digests_of_odd_lengths():
    key = seed()
    for length in 4, 48, 92, 160:
        hide(lp.SHAKE128(key, length), f"out_{length}")


def a_choice_between_public_strings():
    a, b = lp.public_input("a", 32), lp.public_input("b", 32)
    hide(lp.select(lp.norm_reaches(noise(), 2), a, b))


def attempts_with_a_secret_from_before_them():
    key, s = seed("key"), noise()
    with lp.attempts(step=1, limit=200, otherwise=lp.Result.SECRET_KEY) as attempt:
        z = s + lp.sample_binomial(lp.SHAKE256.stream(key + attempt.counter()), 8)
        attempt.retry_if(lp.declassify(lp.norm_reaches(z, 7), "a test"))
    publish(lp.encode(z, 12))


def a_public_polynomial_that_is_hashed_with_a_secret():
    hide(lp.SHA3_256(seed() + lp.encode(public(), 12)[:]))


def a_public_term_on_either_side():
    x, p = spread(), public()
    publish(lp.encode(3 - (p - x) + (5 * x + p * x - p), 12))


@pytest.mark.parametrize(
    "function",
    [
        two_streams_that_are_started_first,
        a_hash_between_two_samples_of_one_stream,
        a_factor_that_is_declassified_between_two_products,
        a_declassified_compression,
        a_declassified_multiple_of_zero,
        digests_of_odd_lengths,
        a_choice_between_public_strings,
        attempts_with_a_secret_from_before_them,
        a_public_polynomial_that_is_hashed_with_a_secret,
        a_public_term_on_either_side,
    ],
)
def test_masking_changes_no_result(function):
    assert_same_as_plain(function)


def test_a_bound_on_low_bits_holds_after_the_whole_is_declassified():
    assert_same_as_plain(low_bits_of_what_has_been_declassified_since, lp.ML_DSA_RING)


def test_a_secret_is_still_read_if_an_optional_output_of_it_is_left_out():
    def function():
        key = seed()
        hide(lp.SHA3_256(key + b"1"), "first", optional=True)
        hide(lp.SHA3_256(key + b"2"), "second")

    assert_same_as_plain(function, first=None)


def test_rejection_sampling_in_a_short_ring_has_candidates_to_spare():
    def function():
        x = lp.sample_below(lp.SHAKE256.stream(seed()), 9, stride=4, reason="a test")
        publish(lp.encode(x, 4))

    assert_same_as_plain(function, SHORT_RING)


def compared_with_an_unreduced_field():
    x = lp.sample_below(lp.SHAKE256.stream(seed()), 3329, stride=12, reason="a test")
    stop_if(lp.differs(lp.encode(x, 12), lp.public_input("given", 384)))


def a_condition_that_is_never_used():
    x = noise()
    lp.norm_reaches(x, 2)
    publish(lp.encode(x, 12))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: publish(lp.encode(spread(), 1)), "would join more"),
        (lambda: publish(lp.encode(ml_kem.compress(spread(), 4), 2)), "would join more"),
        (lambda: publish(lp.encode(ml_kem.compress(spread(), 4), 5)), "only be encoded"),
        (
            lambda: publish(lp.encode(lp.declassify(ml_kem.compress(spread(), 4), "x") + 1, 12)),
            "only be encoded",
        ),
        (lambda: hide(lp.OptionalInput("o", 32).otherwise(lp.SHA3_256(seed()))), "optional input"),
        (lambda: hide(lp.SHAKE128(seed(), 100)), "at most 24 bits"),
        (
            lambda: publish(
                lp.encode(lp.sample_below(lp.SHAKE128.stream(seed()), 5, stride=28, reason="x"), 3)
            ),
            "at most 24 bits",
        ),
        (compared_with_an_unreduced_field, "fields of 12 bits"),
        (a_condition_that_is_never_used, "exactly once"),
    ],
)
def test_what_would_be_wrong_or_unmasked_is_a_compile_error(function, message):
    with pytest.raises(lp.CompileError, match=message):
        compiled(function)


def test_a_modulus_that_cannot_hold_a_byte_is_refused():
    with pytest.raises(lp.CompileError, match="above 512"):
        compiled(lambda: hide(lp.SHA3_256(seed())), lp.Ring(q=193, n=32))


def test_narrow_coefficients_are_refused():
    with pytest.raises(lp.CompileError, match="32 bits"):
        compiled(lambda: hide(lp.SHA3_256(seed())), shape=PROTECTED.changed(width=24))


def test_a_bare_function_is_refused():
    with pytest.raises(lp.CompileError, match="@program"):
        lp.masked(lambda: None)

"""What the compiler refuses."""

from contextlib import nullcontext

import pytest

import litepqc_programs as lp
from litepqc_programs import CompileError, Result, Ring, Shape
from litepqc_programs._listing import instructions


def compiled(function, ring=lp.ML_DSA_RING, **shape):
    return lp.compile_program(lp.Program("test", ring, function), Shape(**shape))


def large(data):
    return lp.norm_reaches(lp.decode(data[:32], 1), 1)


def loop():
    return lp.attempts(step=1, limit=9, otherwise=Result.SECRET_KEY)


def retry_on(data):
    with loop() as attempt:
        attempt.retry_if(large(lp.SHAKE256(data + attempt.counter(), 32)))


def publish(data):
    lp.public_output("out", len(data)).write(data)


def publish_selected(data):
    one, other = lp.public_input("choices", 8).split(4, 4)
    publish(lp.select(large(data), one, other))


def publish_product(data):
    public = lp.decode(lp.public_input("a", 32), 1)
    publish(lp.encode(lp.Matrix([[public]]) @ lp.ntt(lp.decode(data[:32], 1)) + public, 23))


def sink(v):
    lp.secret_output("out", 32 * len(v)).write(lp.encode(v, 1))


def unpack(data):
    lp.stop_if(
        lp.declassify(lp.unpack_hints(data, 60)[1], "only time is at issue"), Result.SIGNATURE
    )


LEAKS = {
    "stop": (lambda data: lp.stop_if(large(data), Result.SECRET_KEY), "steers a branch"),
    "retry": (retry_on, "steers a branch"),
    "copy": (publish, "reaches the public out"),
    "hash": (lambda data: publish(lp.SHA3_256(b"label" + data)), "reaches the public out"),
    "select": (publish_selected, "reaches the public out"),
    "product": (publish_product, "reaches the public out"),
    "ball": (lambda data: sink(lp.sample_in_ball(lp.SHAKE256.stream(data), 9)), "the time"),
    "rejection": (lambda d: sink(lp.sample_below(lp.SHAKE256.stream(d), 9, stride=4)), "the time"),
    "hints": (unpack, "the time"),
}


@pytest.mark.parametrize(("use", "cause"), LEAKS.values(), ids=LEAKS)
def test_a_secret_leaks_only_once_it_is_declassified(use, cause):
    with pytest.raises(CompileError, match=f"a secret .*{cause}"):
        compiled(lambda: use(lp.secret_input("key", 64)))
    assert "why" in compiled(lambda: use(lp.declassify(lp.secret_input("key", 64), "why"))).reasons


def write_in_attempt(data):
    with loop() as attempt:
        publish(data)
        attempt.retry_if(large(data))


def stop_twice(data):
    condition = large(data)
    lp.stop_if(condition, Result.PUBLIC_KEY)
    lp.stop_if(condition, Result.SIGNATURE)


def hold_five_conditions(data):
    for condition in [large(data[i:]) for i in range(5)]:
        lp.stop_if(condition, Result.SIGNATURE)


def sample_twice(data):
    stream = lp.SHAKE128.stream(data)
    sink(lp.sample_below(stream, 9, stride=4) + lp.decode(stream, 1))


def selected(data, times):
    chosen = data[:4]
    for i in range(times):
        chosen = lp.select(large(data[i:]), chosen, data[4:8])
    return chosen


def select_in_attempt(data):
    with loop() as attempt:
        drawn = lp.SHAKE256(data + attempt.counter(), 64)
        chosen = selected(drawn, times=1)
        attempt.retry_if(large(drawn))
    publish(chosen)


def read_one_stream_in_each_attempt(data):
    stream = lp.SHAKE256.stream(data)
    with loop() as attempt:
        attempt.retry_if(lp.norm_reaches(lp.decode(stream, 1), 1))


MISTAKES = {
    "needs a reason": lambda data: lp.declassify(data, " "),
    "may be rejected": write_in_attempt,
    "Python cannot branch": lambda data: large(data) and None,
    "with differs": lambda data: data == data,
    "exactly once": large,
    "each condition": stop_twice,
    "4 conditions at a time": hold_five_conditions,
    "that of a select.. for good": lambda data: publish(selected(data, times=5)),
    "must follow the last retry_if": select_in_attempt,
    "start the stream inside": read_one_stream_in_each_attempt,
    "write.. needs Bytes, not Vector": lambda data: publish(lp.decode(data, 1)),
    "needs Bytes, not constant bytes": lambda _: lp.SHA3_256(b"abc"),
    "needs Stream, not Bytes": lambda data: lp.sample_binomial(lp.SHAKE256(data, 128), 2),
    "needs int, not float": lambda data: lp.rounded(lp.decode(data, 1), factor=0.5, shift=0),
    "has 32 bytes, not 64": lambda data: lp.SHA3_256(data, 64),
    "length of its output": lambda data: lp.SHAKE128(data, -1),
    "with a slice": lambda data: data[0],
    "one by one": lambda data: lp.decode(data, 1)[:1],
    "rows of one length": lambda data: lp.Matrix([lp.decode(data, 1), lp.decode(data, 2)]),
    "never written": lambda data: lp.public_output("out", 1),
    "64 bytes stand where 32": lambda data: lp.public_output("out", 32).write(data),
    "no such slice": lambda data: data[32:96],
    "no polynomials of 96": lambda data: lp.decode(data, 3),
    "too large to reduce": lambda data: lp.decode(lp.SHAKE128.stream(data), 25),
    "not below q": lambda data: lp.rounded(lp.decode(data, 2), factor=1 << 22, shift=0),
    "after rejection sampling": sample_twice,
    "scratch memory": lambda data: publish(lp.SHAKE128(data, 2000)[:1]),
    "at most 8 arguments": lambda data: [lp.public_input(f"a{i}", 1) for i in range(8)],
}


@pytest.mark.parametrize(("cause", "mistake"), MISTAKES.items(), ids=MISTAKES)
def test_a_mistake_is_named(cause, mistake):
    with pytest.raises(CompileError, match=cause):
        compiled(lambda: mistake(lp.public_input("data", 64)))


def test_branches_after_a_select_share_the_other_flags():
    def function():
        data = lp.public_input("data", 64)
        chosen = selected(data, times=1)
        for i in range(1, 6):
            lp.stop_if(large(data[i:]), Result.SIGNATURE)
        publish(chosen)

    steps = [instruction for _, instruction in instructions(compiled(function).words)]
    assert [s.operands["flag"] for s in steps if s.opcode.name == "SELECT"] == [0]
    assert [s.operands["mask"] for s in steps if s.opcode.name == "STOP"] == [2, 4, 8, 2, 4, 0]


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({}, None),
        ({"width": 13}, "q has 14 bits"),
        ({"coefficients": 512}, "holds 1 polynomials"),
        ({"twiddles": 256}, "do not fit the table"),
        ({"program_words": 32}, "more than the 32 words"),
    ],
)
def test_a_program_must_fit_the_engine(shape, cause):
    def function():
        a, b = lp.ntt(lp.decode(lp.public_input("data", 128), 1))
        lp.public_output("out", 64).write(lp.encode(a * b, 1))

    with pytest.raises(CompileError, match=cause) if cause else nullcontext():
        compiled(function, Ring(12289, 512), **shape)


@pytest.mark.parametrize(
    ("ring", "cause"),
    [
        ((12289, 500), "power of two"),
        ((2049, 512), "prime"),
        ((3329, 512), "no transform"),
        ((3329, 256, 16), "primitive"),
    ],
)
def test_a_ring_needs_a_transform(ring, cause):
    with pytest.raises(CompileError, match=cause):
        Ring(*ring)

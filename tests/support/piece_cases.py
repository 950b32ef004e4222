"""Scripts for operations on parts of slots or on several: views, inner products, runs, orders."""

import hashlib
from random import Random
from types import SimpleNamespace

from generate_rings import reversed_bits

from support.ring_cases import uniform
from support.ring_model import ADD, BINOMIAL, REJECT, SET, SUBTRACT, Format, Rounding, combine
from support.ring_script import FINISH, INVERSE, NEWHOPE, REVERSED, RINGS, START, Script, shake

RING = RINGS["q12289_n512"]
Q, N = RING.q, RING.n
WORDS, SUMS = 0x10000, 0xFFFF


def inner_products():
    """Sixteen products of q - 1 come nearest to overflowing a word."""
    random, piece = Random(0), N // 16
    # The factor whose portable form is q - 1.
    largest = [pow(2, -32, Q)] * N
    for a, b in ([Q - 1] * N, largest), (uniform(RING, random), uniform(RING, random)):
        script = Script(RING, "inner products")
        start = uniform(RING, random)
        for slot, poly in enumerate([start, a, b]):
            script.load(slot, poly)
        script.do("prepare", 2, 2)
        script.do("view_open", mode=Q, length=piece)
        expected = list(start)
        for at, (terms, mode) in enumerate([(16, SET), (16, ADD), (5, SUBTRACT), (1, ADD)]):
            script.do("dot", at, 16, 32, mode, length=terms)
            products = [x * y for x, y in zip(a, b, strict=True)][: terms * piece]
            span = slice(at * piece, (at + 1) * piece)
            sums = [sum(products[i::piece]) for i in range(piece)]
            expected[span] = combine(start[span], sums, mode, RING)
        script.do("view_close")
        script.expect_poly(0, expected, "the sums, and the pieces behind them")
        yield script


def rows_of_ml_dsa():
    ring, random = RINGS["ml_dsa"], Random(1)
    polys = [uniform(ring, random) for _ in range(9)]
    script = Script(ring, "rows of ML-DSA", polys=17)
    for slot, poly in enumerate(polys):
        script.load(slot, poly)
    for slot in range(1, 9):
        script.do("prepare", 8 + slot, slot)
    expected = polys[0]
    for terms, mode in (8, ADD), (5, SUBTRACT), (1, ADD), (4, SET):
        script.do("dot", 0, 1, 9, mode, length=terms)
        sums = [sum(poly[i] ** 2 for poly in polys[1 : 1 + terms]) for i in range(ring.n)]
        expected = combine(expected, sums, mode, ring)
        script.expect_poly(0, expected, f"{terms} terms")
    yield script


def runs():
    """A low bound makes each run need several blocks."""
    seed = bytes(range(32))
    for form, modulus, length, tail in [
        (Format(16, REJECT, bound=5 * Q), WORDS, 64, b"\0"),
        (Format(16, REJECT, offset=1 << 15, bound=Q), WORDS, 64, b"\3"),
        (Format(14, REJECT, bound=Q), Q, 32, b"\1\2\3\4"),
        (Format(16, BINOMIAL), Q, 64, b"\2\0"),
        (Format(4, BINOMIAL), Q, 256, b"\1\0"),
    ]:
        expected = []
        for run in range(N // length):
            stream = hashlib.shake_128(seed + tail[:-1] + bytes([tail[-1] + run])).digest(2016)
            expected += form.decode(stream, SimpleNamespace(n=length, q=modulus))[0]
        script = Script(RING, form)
        script.do("view_open", mode=modulus, length=N)
        how, word = shake(128) | START | FINISH | len(tail) << 2, int.from_bytes(tail, "little")
        at = script.put(seed, len(tail))
        script.do("decode_runs", 1, mode=how, at=at, length=length, tail=word, form=form)
        script.do("view_close")
        script.do("scale", 1, 1, 5, Q - 1)
        script.expect_poly(1, [(5 - x) % Q for x in expected], "the runs")
        yield script


def sums_beyond_q():
    poly = [Q - 1, 0] * (N // 8) + uniform(RING, Random(1))[N // 4 :]
    script = Script(RING, "sums beyond q")
    script.load(0, poly)
    script.load(4, poly)
    script.do("view_open", mode=SUMS, length=N // 4)
    for piece in 1, 2, 3, 16:
        script.do("add", 0, 0, piece, ADD)
    sums = [sum(poly[i :: N // 4]) + poly[i] for i in range(N // 4)]
    # The rounding takes a slot of the back end's own, which must not be one of ours.
    for form in Format(16), Format(1, rounding=Rounding(2 * Q, 1, 0, 15)):
        encoded = form.encode(sums, SimpleNamespace(q=SUMS))
        script.do("encode", form=form, at=script.expect(encoded, form))
    script.do("view_close")
    script.expect_poly(4, poly, "the last slot")
    yield script


def ordered_transforms():
    """Only NewHope's ring has the engine's twists."""
    for ring in RINGS["q257_n64"], NEWHOPE:
        poly, q = uniform(ring, Random(2)), ring.q
        powers = [pow(ring.zeta, -exponent, q) for exponent in range(2 * ring.n)]
        values = [
            sum(x * powers[(2 * i + 1) * k % len(powers)] for k, x in enumerate(poly)) % q
            for i in range(ring.n)
        ]
        script = Script(ring, "ordered transforms")
        scrambled = [poly[reversed_bits(i, ring.layers)] for i in range(ring.n)]
        for order, coefficients in (0, poly), (REVERSED, scrambled):
            for dst in 0, 1:
                script.load(0, coefficients)
                script.do("transform_ordered", dst, 0, mode=order)
                script.expect_poly(dst, values, f"forwards, order {order}, to slot {dst}")
                script.do("transform_ordered", 0, dst, mode=order | INVERSE)
                script.expect_poly(0, coefficients, f"backwards, order {order}, from slot {dst}")
        yield script


def planes():
    poly, script = uniform(RING, Random(3)), Script(RING, "planes")
    script.load(1, poly)
    for rounding in Rounding(0, 1, 0, 0), Rounding(0, 349497, 1 << 31, 17):
        rounded = [rounding(x, Q) for x in poly]
        bits = b"".join(Format(1).pack([x >> j & 1 for x in rounded]) for j in range(14))
        at, form = script.expect(bits, rounding), Format(1, rounding=rounding)
        script.do("slice", a=1, b=N // 32, at=at, length=14, form=form)
    script.expect_poly(1, poly, "the sliced slot")
    yield script


def seed_copies():
    script, seed = (
        Script(RING, "a seed that is still being written"),
        hashlib.shake_128().digest(32),
    )
    script.absorb(b"", shake(128) | START | FINISH)
    source = script.expect(seed, "the seed")
    script.do("squeeze", at=source, length=32)
    script.do("copy_seed", a=source, at=script.expect(seed, "its copy", 1))
    yield script


def scripts():
    cases = inner_products, rows_of_ml_dsa, runs, sums_beyond_q
    cases += ordered_transforms, planes, seed_copies
    return [script for case in cases for script in case()]

"""Programs that are not in the ROM: the design page's, other shapes, and random ones."""

import re
import subprocess
import sys
from functools import cache, partial
from hashlib import shake_128
from random import Random

import pytest
from click.testing import CliRunner
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_1024

import litepqc_programs as lp
from litepqc._base.paths import ROOT
from litepqc._catalog.interface import LOADED, MASKED, Result
from litepqc_programs.__main__ import main
from litepqc_programs.built_in import PROGRAMS
from litepqc_sim._built_in import built_in
from litepqc_sim._twin import Twin
from litepqc_sim._twin_datapath import cut_fields, pack_fields
from support.twin_calls import CATALOG, call_compiled, schoolbook, untouched

SOURCE, CALL = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/design/programs.md").read_text(), re.S
)


def c_array(header, name):
    return [int(x, 16) for x in re.findall(r"0x\w+", re.search(rf"{name}.*?}}", header, re.S)[0])]


def test_the_design_page_leads_to_a_c_array_that_multiplies(tmp_path):
    (tmp_path / "product.py").write_text(SOURCE)
    for command in (
        [sys.executable, "-m", "litepqc_programs", "product.py"],
        [sys.executable, "-c", CALL],
    ):
        assert subprocess.check_output(command, cwd=tmp_path)
    subprocess.check_call(["cc", "-fsyntax-only", "-Werror", tmp_path / "product.program.h"])
    assert "MULTIPLY" in (tmp_path / "product.program.txt").read_text()

    header, random = (tmp_path / "product.program.h").read_text(), Random(0)
    a, s = ([random.randrange(12289) for _ in range(512)] for _ in "as")
    twiddles = bytes(c_array(header, "product_twiddles"))
    twin = Twin(lp.Shape(), bytearray(pack_fields(a + s, 14) + bytes(896) + twiddles))
    twin.load(c_array(header, "product_words"))
    twin.run(LOADED, [(0, 896), (896, 896), (1792, 896), (2688, len(twiddles))])
    assert twin.result == Result.DONE
    assert cut_fields(twin.memory[1792:2688], 14) == schoolbook(a, s, 12289)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("secret_output", "public_output", "product.py:10: a secret reaches the public result"),
        ("12289", "12288", "product.py:5: q must be an odd prime"),
        ("@program", "# ", "no function with @program"),
    ],
)
def test_the_command_names_a_mistake_and_writes_nothing(tmp_path, old, new, message):
    file = tmp_path / "product.py"
    file.write_text(SOURCE.replace(old, new))
    ran = CliRunner().invoke(main, [str(file), "--out", str(tmp_path)])
    assert ran.exit_code == 1 and message in ran.output
    assert list(tmp_path.iterdir()) == [file]


def on_a_small_engine(name, coefficients, **given):
    shape = lp.Shape(lanes=2, width=23, coefficients=coefficients)
    compiled = lp.compile_program(PROGRAMS[CATALOG[name]["number"]], shape)
    return call_compiled(compiled, shape, **given)


def test_signing_fits_a_quarter_of_the_memory_by_making_the_matrix_again():
    _, sk = ML_DSA_44.key_derive(bytes(range(32)))
    signed = on_a_small_engine("ML-DSA-44 sign", 4096, sk=sk, rnd=bytes(32), message_0=b"a")
    assert signed.attempts > 1 and signed.signature == ML_DSA_44._sign_internal(sk, b"a", bytes(32))


def test_decapsulation_fits_a_quarter_of_the_memory():
    ek, dk = ML_KEM_1024.key_derive(bytes(range(64)))
    secret, ciphertext = ML_KEM_1024._encaps_internal(ek, bytes(32))
    got = on_a_small_engine("ML-KEM-1024 decaps", 4096, dk=dk, ciphertext=ciphertext)
    assert got.shared_secret == secret


def test_of_the_plain_programs_only_signing_needs_more_than_half_of_the_memory():
    for name, entry in CATALOG.items():
        if entry["number"] < MASKED and not name.endswith("sign"):
            assert built_in().coefficients[entry["number"]] <= 8192


def test_a_loop_that_never_passes_ends_at_its_limit_and_writes_nothing():
    @lp.program(lp.ML_KEM_RING)
    def hopeless():
        seed, out = lp.public_input("seed", 8), lp.public_output("out", 8)
        with lp.attempts(step=1, limit=5, otherwise=Result.SECRET_KEY) as attempt:
            drawn = lp.decode(lp.SHAKE128.stream(seed + attempt.counter()), 8)
            attempt.retry_if(lp.norm_reaches(drawn, 1))
        out.write(seed)

    ran = call_compiled(lp.compile_program(hopeless), seed=bytes(8))
    assert (ran.result, ran.attempts) == (Result.SECRET_KEY, 5) and untouched(ran.out)


def random_steps(random, values, count, q):
    """Append random results. Each is a polynomial of the program, and a function of the counter
    that gives its coefficients."""
    for _ in range(count):
        (x, f), (y, g), k = random.choice(values[-3:]), random.choice(values), random.randrange(q)
        match random.randrange(6):
            case 0:
                new, model = x + y, lambda a, b, k: [u + v for u, v in zip(a, b, strict=True)]
            case 1:
                new, model = (
                    x * k - y,
                    lambda a, b, k: [u * k - v for u, v in zip(a, b, strict=True)],
                )
            case 2:
                new, model = k - x, lambda a, b, k: [k - u for u in a]
            case 3:
                new, model = lp.rounded(x, shift=1), lambda a, b, k: [u >> 1 for u in a]
            case 4:
                new = lp.inverse_ntt(lp.ntt(x) * lp.ntt(y))
                model = lambda a, b, k: schoolbook(a, b, q)  # noqa: E731
            case 5:
                x_hat, y_hat = lp.ntt(lp.vector([x, y]))
                new = lp.inverse_ntt((x_hat * y_hat - y_hat * y_hat) * x_hat)
                model = lambda a, b, k: schoolbook(  # noqa: E731
                    schoolbook([u - v for u, v in zip(a, b, strict=True)], b, q), a, q
                )
        values.append((new, cache(partial(_modelled, model, f, g, k, q))))


def _modelled(model, f, g, k, q, counter):
    return [u % q for u in model(f(counter), g(counter), k)]


@pytest.mark.parametrize("seed", range(16))
def test_a_random_program_with_a_loop_computes_what_its_source_says(seed):
    random = Random(seed)
    q, n = random.choice([(97, 32), (193, 32), (12289, 64), (16193, 64), (4294966657, 32)])
    bits, key, values, outputs = q.bit_length(), random.randbytes(5), [], []

    def drawn(tail, bits):
        return cut_fields(shake_128(key + tail).digest(n * bits // 8), bits)

    def counted(plus, bits, counter):
        return drawn((counter + plus).to_bytes(2, "little"), bits)

    @lp.program(lp.Ring(q, n))
    def function():
        given = lp.public_input("key", 5)
        for tail in b"a", b"b", b"c":
            poly = lp.decode(lp.SHAKE128.stream(given + tail), 6)
            values.append((poly, lambda _, tail=tail: drawn(tail, 6)))
        random_steps(random, values, 6, q)
        with lp.attempts(step=2, limit=99, otherwise=Result.SECRET_KEY) as attempt:
            poly = lp.decode(lp.SHAKE128.stream(given + attempt.counter(1)), 5)
            values.append((poly, partial(counted, 1, 5)))
            random_steps(random, values, 8, q)
            # The second test always passes, and makes the attempt compute its values.
            tested = lp.norm_reaches(poly, 31) | lp.norm_reaches(values[-1][0] * 0, 1)
            attempt.retry_if(tested)
        random_steps(random, values, 3, q)
        outputs.extend([values[-1], *random.sample(values, 2)])
        encoded = lp.encode(lp.vector(poly for poly, _ in outputs), bits)
        lp.public_output("out", len(encoded)).write(encoded)

    shape = lp.Shape(coefficients=n * random.choice([16, 64]))
    ran = call_compiled(lp.compile_program(function, shape), shape, key=key)
    counter = next(c for c in range(0, 198, 2) if 31 not in counted(1, 5, c))
    assert (ran.result, ran.attempts) == (Result.DONE, counter // 2 + 1)
    assert cut_fields(ran.out, bits) == [u for _, model in outputs for u in model(counter)]

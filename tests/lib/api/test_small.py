"""The small build: the same results, in the RAM that it states, with no trace of a secret."""

from dataclasses import replace

import pytest

from litepqc import _catalog
from litepqc._api.signing import Input
from litepqc._base.errors import LitePQCError
from litepqc._build import programs
from litepqc._catalog.families import SMALL, small
from litepqc._device.link import Refused
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from support import m4_tools, ml_dsa_inputs
from support.library_builds import SANITIZED, M4Build, optimised, run, under_valgrind
from support.marks import slow_but
from support.scenarios import COMPARE_RESIDUE, CONTROL, steps_passed
from support.sig_api import Sig
from support.small_build import (
    ML_DSA_44,
    ML_KEM_768,
    NEWHOPE_1024,
    NEWHOPE_COMPACT_1024,
    SETS,
    SOURCES,
    SmallDevice,
)

VARIED = [item for item in _catalog.ALGORITHMS if item.has_small_build]
PUBLIC_KEY, SECRET_KEY = 3, 4  # lpqc_status

FRAME_OF_THE_WIPE = 32  # lpqc_wipe, memset, and the caller's room for two arguments
MOST_RAM = {
    "ML-KEM-768": 3584,
    "NewHope1024-CCA": 5120,
    "NewHope-Compact1024": 5120,
    "ML-DSA-65": 7168,
}


def made_small(build):
    return replace(build, flags=(*build.flags, "-DLPQC_SMALL=1"))


def rows(algorithms, target, options, cases=1):
    """Raises unless the results are those of the algorithms' independent checkers."""
    jobs = bench.plan(algorithms, [target], options)
    return bench.run_jobs([replace(job, cases=job.cases[:cases]) for job in jobs])


def passes(build, sets, argument=0):
    for index in sets:
        assert steps_passed(build, SOURCES, index << 8 | argument)


@pytest.fixture(scope="module")
def device():
    with SmallDevice("host") as running:
        yield running


@pytest.fixture(autouse=True)
def few_signatures(monkeypatch):
    monkeypatch.setattr("litepqc._measure.cases.signatures.SIGNING_RUNS", 2)


@pytest.mark.parametrize("algorithm", VARIED, ids=lambda item: item.name)
def test_the_small_build_gives_the_references_results(algorithm):
    variant = "small" if getattr(algorithm, "one_use", False) else "small-seed"
    found = rows([algorithm], "host", {"variant": variant}, cases=2)
    assert [(row["variant"], row["runs"]) for row in found] == [(variant, 2)] * 3


@pytest.mark.parametrize("name", MOST_RAM)
def test_every_operation_fits_its_ram_on_the_cortex_m4(name):
    for row in rows([benchmark(name)], "m4", {"variant": "small"}):
        assert 2048 < row["workspace_bytes"] < row["stack_bytes"] <= MOST_RAM[name], row


@pytest.mark.slow
def test_signing_on_the_cortex_m4_takes_fewer_cycles_than_pqm4s_small_signer(monkeypatch):
    """The cycles are the emulator's estimate, which is the same in every run."""
    monkeypatch.undo()
    jobs = bench.plan([benchmark("ML-DSA-65")], ["m4"], {"variant": "small"})
    (row,) = bench.run_jobs([job for job in jobs if job.operation == "sign"])
    assert row["attempts"] > 5 and row["cycles"] < 0.97 * 24_400_000


@pytest.mark.parametrize(
    ("case", "given"),
    [
        *((ml_dsa_inputs.rare_rejection, (reason,)) for reason in ("c t0", "hints")),
        *(
            (ml_dsa_inputs.close_call, (test, excess))
            for test in ("low bits", "z", "hints")
            for excess in (0, 1)
        ),
    ],
)
def test_the_small_signer_is_exact_at_its_bounds(case, given):
    sk, mu, expected = case(*given)
    assert Sig("ml_dsa_44_lean_").sign(mu, sk, form=Input.MU) == expected


def test_a_row_counts_the_key_that_a_seed_expands_to():
    kem = [benchmark("ML-KEM-768")]
    plain, seeded = (rows(kem, "m4", {"variant": name})[2] for name in ("small", "small-seed"))
    assert seeded["workspace_bytes"] - plain["workspace_bytes"] == 2400
    assert seeded["cycles"] > plain["cycles"]


@pytest.mark.parametrize(
    ("name", "target", "options", "cause"),
    [
        ("ML-KEM-512", "host", {"variant": "tiny"}, "it has speed, small, seed, small-seed"),
        ("NewHope512-CPA", "host", {"variant": "seed"}, "it has speed, small$"),
        ("ML-DSA-44", "host", {"variant": "small", "order": 1}, "masked ML-DSA-44 has no"),
        ("ML-KEM-512", "soc-sw", {"variant": "small"}, "--on m4"),
    ],
)
def test_a_variant_that_does_not_exist_is_refused(name, target, options, cause):
    with pytest.raises(LitePQCError, match=cause):
        rows([benchmark(name)], target, options)


@pytest.mark.parametrize("name", ["ML-KEM-768", "NewHope1024-CCA", "NewHope-Compact768"])
def test_every_piece_of_a_public_key_is_checked(device, name):
    known = benchmark(name).exchange(0)
    pk = known.public_key
    for at in range(0, len(pk) - 32 - 4, 47):
        with pytest.raises(Refused) as refusal:
            bad = pk[:at] + b"\xff" * 4 + pk[at + 4 :]
            device.call(name, "encaps", [bad], random=known.encaps_random)
        assert refusal.value.status == PUBLIC_KEY


def test_signing_checks_every_polynomial_of_the_secret(device):
    _, sk = benchmark("ML-DSA-65").fixed_keys(0)
    for at in range(128, 128 + 11 * 128, 128):
        with pytest.raises(Refused) as refusal:
            bad = sk[:at] + b"\xff" + sk[at + 1 :]
            device.call("ML-DSA-65", "sign", [bad, b"message"], random=bytes(32))
        assert refusal.value.status == SECRET_KEY


@pytest.mark.parametrize(
    "sets",
    [
        (ML_KEM_768, NEWHOPE_1024, NEWHOPE_COMPACT_1024, ML_DSA_44),
        pytest.param(SETS, marks=pytest.mark.slow),
    ],
)
def test_no_branch_depends_on_a_secret_and_no_access_leaves_the_workspace(sets):
    """At this offset, aligning takes the most of the workspace."""
    passes(made_small(under_valgrind("gcc", "-O2")), sets, 1)


@pytest.mark.slow
def test_sanitizers_find_nothing():
    passes(made_small(SANITIZED), SETS, 1)


@pytest.mark.parametrize(
    "build",
    [
        pytest.param(made_small(optimised("gcc", "-O2")), id="host"),
        pytest.param(made_small(M4Build(strict=False)), id="m4"),
        *(
            pytest.param(
                made_small(M4Build((level,), strict=False)), id=f"m4{level}", marks=pytest.mark.slow
            )
            for level in ("-Os", "-O3")
        ),
    ],
)
def test_no_secret_stays_in_the_stack_context_or_workspace(build):
    """On the Cortex-M4 the KEMs and signing wipe only as deep as they go."""
    passes(build, SETS[: ML_DSA_44 + 1], COMPARE_RESIDUE)
    assert b"left a secret on the stack" in run(build, SOURCES, COMPARE_RESIDUE | CONTROL).stdout


@pytest.mark.parametrize("level", slow_but(["-O2"], ["-O2", "-O1", "-Os", "-O3"]))
def test_no_frame_of_ml_kem_or_ml_dsa_lies_below_the_wipe_on_the_cortex_m4(level):
    """A frame there would hold a secret as soon as the compiler chose other registers."""
    flags = [level] * (level != "-O2")
    image = programs.firmware([m4_tools.PROGRAMS / "wipe_depth.c"], "m4", dict([SMALL]), flags)
    done = m4_tools.run(image)
    unwiped = [*map(int, done.stdout.split())]
    assert done.returncode == 0 and len(unwiped) == 8
    assert max(unwiped) <= FRAME_OF_THE_WIPE, unwiped


@pytest.mark.slow
def test_algorithms_with_no_small_variant_work_in_the_small_build(monkeypatch):
    usual = _catalog.family_for
    monkeypatch.setattr(_catalog, "family_for", lambda *given: small(usual(*given)))
    others = [item for item in _catalog.ALGORITHMS if item not in VARIED]
    assert {row["algorithm"] for row in rows(others, "host", {})} == {a.name for a in others}
    assert len(rows([benchmark("ML-DSA-44")], "host", {"order": 1})) == 1

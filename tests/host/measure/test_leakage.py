"""`litepqc leakage`: a short campaign, its controls, and its statistics."""

import json
from copy import copy
from unittest.mock import Mock

import numpy as np
import pytest
from click.testing import CliRunner
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768
from scalib.metrics import Ttest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._cli import main
from litepqc._measure.leakage import calls, campaign, controls, inputs, summary, ttest
from litepqc._measure.leakage.experiments import EXPERIMENTS
from litepqc._measure.leakage.inputs import Batch
from litepqc._measure.leakage.target import Target
from support.marks import sampled
from support.masked_calls import opened_dk, opened_sk

# Code on the CPU, both conversions, and the transform. Their leaks have shown within these traces.
QUICK = {"add": 200, "to-boolean": 160, "uniform": 60, "ntt": 200}
SAMPLE = ("and", "refresh-poly-prime", "to-arithmetic-prime", "check-norm-prime", "high-bits")


def leakage(folder, *arguments):
    return CliRunner().invoke(main, ["leakage", "--out", str(folder), *map(str, arguments)])


def first_order(name, traces, **options):
    target, test = Target(EXPERIMENTS[name], **options), ttest.FirstOrder()
    for batch in target.batches(0, traces):
        test.add(target.windows(batch), batch.classes)
    return campaign.report(target, test.statistic())


@pytest.mark.parametrize("name", QUICK)
def test_no_signal_leaks(name):
    assert first_order(name, QUICK[name], detail=True)["leaks"] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", sampled(SAMPLE, EXPERIMENTS))
def test_each_experiment_leaks_only_without_masks(name):
    assert first_order(name, 100)["leaks"] == []
    assert controls.masks_off(EXPERIMENTS[name], seed=0)["masks_off_traces"] is not None


@pytest.mark.slow
def test_a_shares_high_bits_overwrite_nothing_of_the_other_share():
    """It is a weak leak, which takes over a thousand traces to show."""
    assert first_order("to-arithmetic", 2400)["leaks"] == []


@pytest.mark.slow
def test_the_verdict_overwrites_no_share_of_what_it_sums_up():
    assert first_order("ml-dsa-rejected", 4000)["leaks"] == []


def test_every_unit_is_seen_to_leak_without_masks():
    target, test = Target(EXPERIMENTS["uniform"], masks_off=True), ttest.FirstOrder()
    batch = target.batch(0, 40)
    test.add(target.windows(batch), batch.classes)
    statistic = test.statistic()
    assert target.channels == ["cpu", "bus", "lanes", "slots", "codec", "sponge"]
    assert (abs(statistic.t).max(axis=0) > statistic.threshold).all()


@pytest.mark.parametrize("name", ["and", "refresh-poly-prime"])
def test_every_trace_in_lockstep_is_the_verilated_models_own(name):
    target = Target(EXPERIMENTS[name], detail=True)
    tracer, data = target._tracer, target._inputs(target.batch(0, 300))
    together = target.record(target.batch(0, 300))
    assert len({trace.tobytes() for trace in together}) == 300
    alone = np.empty_like(together[0].repeat(2, axis=0))
    for index, trace in enumerate(together):
        assert tracer.record({at: rows[index] for at, rows in data.items()}, alone) == len(trace)
        assert np.array_equal(alone[: len(trace)], trace)


def test_the_tracers_sums_give_scalibs_t():
    """Both batches end within a block of traces. Without masks, t has a wide range."""
    target = Target(EXPERIMENTS["refresh-poly-prime"], masks_off=True)
    ours, theirs = ttest.FirstOrder(), Ttest(d=1)
    for first, count in (0, 300), (300, 42):
        batch = target.batch(first, count)
        ours.add(target.windows(batch), batch.classes)
        traces = target.record(target.batch(first, count)).reshape(count, -1)
        theirs.fit_u(np.ascontiguousarray(traces), batch.classes)
    t = ours.statistic().t.ravel()
    assert abs(t).max() > 20
    assert np.allclose(t, ttest.finite(theirs.get_ttest()[0]), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("accepted", [True, False])
def test_dilithium_py_agrees_on_the_verdict_of_each_key_that_signs(accepted):
    batch = Batch(np.random.default_rng(0), 4, 256, 2, masks_off=False)
    made, keys = calls.signing(batch, accepted), set()
    for key, message, random in zip(made["x"], made["y"], made["seeds"], strict=True):
        keys.add(sk := opened_sk(key.tobytes(), ML_DSA_44))
        rnd, peer = (random[0] ^ random[1]).tobytes(), copy(ML_DSA_44)
        peer._expand_mask_vector = masks = Mock(wraps=peer._expand_mask_vector)
        peer._sign_internal(sk, bytes(2) + message.tobytes(), rnd)
        assert (masks.call_count == 1) == accepted
    assert len(keys) == 3


@pytest.mark.parametrize("valid", [True, False])
def test_kyber_py_gets_one_shared_secret_from_all_the_keys(valid):
    made = calls.decapsulation(Batch(np.random.default_rng(0), 4, 256, 2, masks_off=False), valid)
    keys = {opened_dk(key.tobytes(), 3) for key in made["x"]}
    assert len(keys) == 3
    assert len({ML_KEM_768.decaps(dk, made["y"][0].tobytes()) for dk in keys}) == 1


def test_a_trace_that_takes_longer_is_an_error(monkeypatch):
    """One seed, in the middle of the batch, has a candidate that is rejected."""
    seeds = Batch.seeds

    def one_unlucky(batch, modulus, nonces):
        chosen = seeds(batch, modulus, nonces)
        unlucky = (
            s for s in map(bytes, batch.noise(32)) if inputs._rejects(s, 1, modulus, batch.n)
        )
        chosen[20, 0] = list(next(unlucky))
        return chosen

    target = Target(EXPERIMENTS["refresh-poly-prime"])
    monkeypatch.setattr(Batch, "seeds", one_unlucky)
    with pytest.raises(LitePQCError, match="differ in their timing"):
        target.record(target.batch(0, 200))


def test_a_public_result_that_varies_is_an_error():
    target = Target(EXPERIMENTS["round"])
    batch = target.batch(0, 8)
    batch.classes[:], batch.fixed = [1, 1, 1, 0, 1, 1, 1, 1], np.full(batch.n, 8)
    with pytest.raises(LitePQCError, match="differ in their public results"):
        target.record(batch)


def test_an_order_at_which_no_seed_would_do_is_refused():
    batch = Batch(np.random.default_rng(0), 2, 256, 5, masks_off=False)
    with pytest.raises(LitePQCError, match="try a lower one"):
        batch.seeds(8380417, range(90))


def test_a_run_passes_its_controls_and_saves_its_traces_privately(tmp_path):
    result = leakage(tmp_path, "and", "--traces", 300, "--keep", 300, "--controls")
    assert result.exit_code == 0, result.output
    assert "not a measurement of silicon" in result.output
    folder = tmp_path / "order-1"
    found = json.loads((folder / "summary.json").read_text())
    assert found["experiments"]["and"]["masks_off_traces"] <= 1000
    assert [passed for passed, _ in controls.verdicts(found["controls"])] == [True] * 4
    for plot in ("and/t.png", "correlation-unmasked.png"):
        assert (folder / plot).read_bytes().startswith(b"\x89PNG")

    traces, classes = (np.load(folder / "and" / f"{name}.npy") for name in ("traces", "classes"))
    fixed, random = traces[classes == 0], traces[classes == 1]
    error = np.sqrt(fixed.var(axis=0) / len(fixed) + random.var(axis=0) / len(random))
    welch = (fixed.mean(axis=0) - random.mean(axis=0)) / np.where(error == 0, 1, error)
    assert np.allclose(np.load(folder / "and" / "t.npz")["t"], welch, atol=0.03)
    assert [path.stat().st_mode & 0o077 for path in (folder / "and").glob("*.np?")] == [0] * 3


def test_a_leak_is_located_and_fails_the_command(tmp_path, monkeypatch):
    batch = Target.batch

    def without_masks(*arguments, **options):
        made = batch(*arguments, **options)
        made.masks_off = True
        return made

    monkeypatch.setattr(Target, "batch", without_masks)
    result = leakage(tmp_path, "refresh", "--traces", 40, "--detail")
    assert result.exit_code == 1
    assert "refresh leaks in VexRiscv." in result.output


def test_a_campaign_resumes_with_new_traces_and_only_on_the_same_code(tmp_path, monkeypatch):
    target, firsts = Target(EXPERIMENTS["refresh"], masks_off=True), []
    batch, advanced = target.batch, []
    monkeypatch.setattr(target, "batch", lambda at, count: firsts.append(at) or batch(at, count))
    short = campaign.run(target, 100, tmp_path, 0, advanced.append)
    long = campaign.run(target, 400, tmp_path, 0, advanced.append)
    assert campaign.run(target, 400, tmp_path, 0, advanced.append).traces == 400
    assert firsts == [0, 100]
    assert [count for count in advanced if count] == [100, 100, 300, 400]
    leaking = (abs(short.t) > 10) & (abs(short.t) < 1000)
    assert np.median(long.t[leaking] / short.t[leaking]) == pytest.approx(2, rel=0.15)

    target.identity = "other firmware"
    assert campaign.run(target, 40, tmp_path, 0, advanced.append).traces == 40
    (tmp_path / "t.npz").write_bytes(b"PK\x03\x04 cut short")
    assert campaign.run(target, 60, tmp_path, 0, advanced.append).traces == 60


def test_a_finished_campaign_saves_more_traces_if_asked(tmp_path):
    for keep in 0, 10, 30:
        assert leakage(tmp_path, "Refresh", "--traces", 40, "--keep", keep).exit_code == 0
        assert campaign._kept(tmp_path / "order-1" / "refresh") == keep


def test_results_of_a_later_version_are_left_alone(tmp_path):
    (path := tmp_path / "order-1" / "summary.json").parent.mkdir()
    path.write_text(later := '{"version": 2}')
    result = leakage(tmp_path, "refresh")
    assert (result.exit_code, path.read_text()) == (1, later)
    assert "needs a newer LitePQC" in result.output


def test_the_threshold_grows_with_the_trace():
    # The normal distribution's quantiles for 5e-6 and 5e-12, and Student's for 5e-6 at 30 degrees.
    assert ttest.threshold(1, 10**9) == pytest.approx(4.4172, abs=1e-3)
    assert ttest.threshold(10**6, 10**9) == pytest.approx(6.8065, abs=1e-3)
    assert ttest.threshold(1, 62) == pytest.approx(5.30, abs=0.02)


@pytest.mark.parametrize(
    "arguments",
    [
        ("nand",),
        ("and", "--all"),
        ("--full", "--traces", 50),
        ("--traces", 1),
        ("ml-kem-768-valid", "--order", 2),
    ],
)
def test_wrong_usage_is_refused(tmp_path, arguments):
    assert leakage(tmp_path, *arguments).exit_code == 2
    assert not any(tmp_path.iterdir())


def test_the_page_has_the_committed_results_and_they_meet_the_goals():
    page = paths.ROOT / "docs" / "design" / "leakage.md"
    campaigns = json.loads(page.with_suffix(".json").read_text())
    assert all(passed for passed, _ in controls.verdicts(campaigns["reduced"]["controls"]))
    for name, experiment in EXPERIMENTS.items():
        entry = campaigns[experiment.campaign]["experiments"][name]
        assert entry["traces"] >= experiment.goal >= 100 * entry["masks_off_traces"]
        assert not entry["leaks"]
        assert " | ".join(summary.row(f"`{name}`", entry)) in page.read_text()

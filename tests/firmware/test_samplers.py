"""The benchmark's Gaussian samplers: their distributions and times, and that no scheme has one."""

import json
import re
from dataclasses import replace
from math import erfc, sqrt

import numpy as np
import pytest

from litepqc import _catalog
from litepqc._base.errors import LitePQCError
from litepqc._build import images, library, programs, toolchain
from litepqc._catalog import Family
from litepqc._device.device import Device
from litepqc._device.link import Refused
from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.samplers import SAMPLES, follows, words
from litepqc_models.gaussian_fit import is_gaussian
from support.installed_command import litepqc

NARROW, MIDDLE, WIDE = SAMPLERS = [benchmark(f"Gaussian-{name}") for name in (3.19, 512, 425396)]


@pytest.fixture(scope="module")
def host():
    with Device("host") as running:
        yield running


def drawn(device, sampler, method, calls):
    replies = (device.call(sampler.name, method, sampler.inputs(run)) for run in range(calls))
    return np.concatenate([words(reply.outputs[0]) for reply in replies])


def methods():
    """The widest tables take seconds to build."""
    for sampler in SAMPLERS:
        for method in sampler.operations:
            large = sampler is WIDE and not sampler.runs_on(method, "m4")
            marks = [pytest.mark.slow] * large
            yield pytest.param(sampler, method, id=f"{sampler.name}-{method}", marks=marks)


@pytest.mark.parametrize(("sampler", "method"), list(methods()))
def test_each_method_gives_the_gaussian_and_no_other(host, sampler, method):
    samples, sigma = drawn(host, sampler, method, 256), sampler.sigma
    assert is_gaussian(samples, sigma)
    assert not is_gaussian(samples, 1.02 * sigma) and not is_gaussian(samples, 0.98 * sigma)
    edge = int(3.5 * sigma)
    in_the_tails = len(samples) * erfc((edge + 0.5) / sigma / sqrt(2))
    assert abs((abs(samples) > edge).sum() - in_the_tails) < 4 * sqrt(in_the_tails)
    assert abs(np.corrcoef(abs(samples[1:]), abs(samples[:-1]))[0, 1]) < 4 / sqrt(len(samples))


def test_the_benchmark_refuses_samples_of_another_deviation():
    (job,) = bench.plan([MIDDLE], ["host"], operations=["alias"])
    cases = [replace(case, inputs=NARROW.inputs(0)) for case in job.cases]
    with pytest.raises(LitePQCError, match="does not match the Gaussian"):
        bench.run_jobs([replace(job, cases=cases)])


@pytest.mark.parametrize("rate", [b"", bytes(8), b"\xff" * 8, bytes(7) + b"\1" * 2])
def test_a_rate_out_of_range_is_refused(host, rate):
    with pytest.raises(Refused, match="the rate is not"):
        host.call(NARROW.name, "ziggurat", [bytes(32), rate])


@pytest.mark.slow
def test_only_the_methods_marked_for_the_host_lack_room_on_a_device(host):
    with Device("m4") as m4:
        for sampler in SAMPLERS:
            for method in sampler.operations:
                if sampler.runs_on(method, "m4"):
                    assert (drawn(m4, sampler, method, 1) == drawn(host, sampler, method, 1)).all()
                else:
                    with pytest.raises(Refused, match="does not fit"):
                        drawn(m4, sampler, method, 1)


@pytest.mark.slow
def test_time_follows_the_sample_in_the_methods_that_search_or_walk():
    """The emulated Cortex-M4 has no cache, so the address of a table's entry costs nothing."""
    rows = bench.measure([NARROW], ["m4"])
    found = {row["operation"] for row in rows if row.get("time_follows_sample")}
    assert found >= {"log-table", "sigma2", "knuth-yao"}
    assert not found & {"rejection", "rejection-table", *NARROW.entry["own"]}


def test_the_test_of_time_tells_a_small_dependence_from_noise():
    random = np.random.default_rng(1)
    samples, noise = random.integers(-9, 10, SAMPLES), random.integers(30, size=SAMPLES)
    assert follows(noise + 2 * abs(samples), samples)
    assert not follows(noise, samples) and not follows(0 * noise, samples)


def test_a_papers_table_has_each_methods_own_figures_beside_the_papers(tmp_path):
    file = tmp_path / "rows.json"
    table = litepqc("bench", "--paper", "khan-15", "--on", "host", "--json", file).stdout
    rows = {row["operation"]: row for row in json.loads(file.read_text())}
    assert tuple(rows) == MIDDLE.operations
    for method, table_bytes, paper in ("alias", "55,316", "21.16"), ("rejection", "0", "33.34"):
        cycles = f"{round(rows[method]['cycles'] / SAMPLES):,}"
        assert re.search(f"{method} +Host +{cycles} +(yes|not seen) +{table_bytes} +{paper}", table)


def test_a_table_that_no_device_has_room_for_is_refused_at_once():
    said = litepqc("bench", WIDE.name, "--operation", "alias", "--on", "m4", status=1).stderr
    assert "use --on host" in said


def variable_time_symbols(file):
    return re.findall(r"\bvariable_time_\w+", toolchain.run(["nm", file], "Listing symbols"))


def test_no_scheme_links_a_variable_time_sampler():
    others = (item for item in _catalog.ALGORITHMS if item.kind not in ("sampler", "group"))
    assert not variable_time_symbols(library.archive(programs.compiler_for("host")))
    assert not variable_time_symbols(images.image(Family(tuple(others)), "host"))
    assert variable_time_symbols(images.image(_catalog.family_of(NARROW.name), "host"))

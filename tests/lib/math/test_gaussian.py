"""The table sampler, against the thresholds, the model and the distribution itself."""

import ctypes as c
from random import Random

import numpy as np
import pytest

from litepqc_models.gaussian_fit import is_gaussian
from litepqc_models.lattice_model import GAUSSIANS
from support.library_api import descriptor, function
from support.library_builds import SANITIZED
from support.rq_probe import TABLES, check, edges, from_sponge, generate_gaussians, in_planes


def test_sampling_is_exact_at_the_edges_of_every_row():
    requests = [request for name in TABLES for request in edges(name)]
    check(SANITIZED, [*requests, *map(in_planes, requests)])


def test_the_sponge_gives_the_models_samples_and_goes_on():
    requests = [from_sponge(name, "dxl_76") for name in GAUSSIANS]
    check(SANITIZED, [*requests, from_sponge("912000000", "bcns_2015")])


def test_the_generator_refuses_a_row_that_does_not_fit():
    flat = generate_gaussians.Gaussian("flat", "1000", 4000, ((0, 8),))
    with pytest.raises(ValueError, match="cannot compare"):
        list(generate_gaussians.source(flat))


def test_the_generator_refuses_digits_that_are_too_narrow_to_smooth():
    with pytest.raises(ValueError, match="does not smooth a radix of 4"):
        generate_gaussians.from_sponge("rough", "380", (4, 4, 4))


@pytest.mark.parametrize("name", sorted(TABLES.keys() - GAUSSIANS.keys()))
def test_samples_from_words_are_gaussian(name):
    table, count, random = TABLES[name], 200_000, Random(1)
    out, data = (c.c_int16 * count)(), random.randbytes(4 * len(table.limbs) * count)
    function("gaussian_sample", None)(out, c.c_size_t(count), descriptor(f"gaussian_{name}"), data)
    signs = random.choices([1, -1], k=count) if table.limbs[-1][1] == 32 else 1
    assert is_gaussian(np.array(out) * signs, float(table.sigma))


@pytest.mark.parametrize("name", GAUSSIANS)
def test_samples_from_the_sponge_are_gaussian(name):
    gaussian = GAUSSIANS[name]
    samples = gaussian.sample(Random(1).randbytes, 2**16)
    assert is_gaussian(samples, float(gaussian.sigma))
    assert not is_gaussian(samples, 1.02 * float(gaussian.sigma))


@pytest.mark.parametrize("name", [name for name in GAUSSIANS if GAUSSIANS[name].radices])
def test_the_top_digits_convolve_to_a_gaussian(name):
    """Exactly, from the table: a histogram could not show the ripple of too large a radix."""
    table = TABLES[name]
    magnitudes = np.diff(np.array([0, *table.thresholds(), 2**table.bits])) / 2**table.bits
    digit = np.concatenate([magnitudes[:0:-1] / 2, magnitudes[:1], magnitudes[1:] / 2])
    total, variance = digit, float(table.sigma) ** 2
    for radix in table.radices[:-6:-1]:
        spread = np.zeros(radix * (len(total) - 1) + 1)
        spread[::radix] = total
        total, variance = np.convolve(spread, digit), radix**2 * variance + float(table.sigma) ** 2
    x = np.arange(len(total)) - len(total) // 2
    ideal = np.exp(-(x**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    assert abs(total - ideal).sum() < 1e-14

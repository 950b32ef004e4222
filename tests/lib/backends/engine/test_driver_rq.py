"""Gaussians and R_q on the engine's RTL, with the same answers as in software."""

import pytest

from litepqc_models.lattice_model import GAUSSIANS
from support.library_api import Status
from support.library_builds import RtlBuild
from support.random_commands import DEFAULT, SHAPES
from support.rq_probe import (
    TABLES,
    check,
    edges,
    everything,
    from_sponge,
    in_planes,
    products,
    refusals,
    total,
)

ENGINE = RtlBuild(DEFAULT)


def mostly_slow(names, *quick):
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


@pytest.mark.parametrize("name", mostly_slow(TABLES, "bcns_2015", "3_19"))
def test_gaussian_sampling_is_exact_at_the_edges_of_every_row(name):
    check(ENGINE, [*edges(name), *map(in_planes, edges(name))])


@pytest.mark.parametrize("name", mostly_slow(GAUSSIANS, "512"))
def test_the_sponge_gives_the_models_samples_and_goes_on(name):
    check(ENGINE, [from_sponge(name, "dxl_76")])


@pytest.mark.parametrize("name", ["dxl_150", "bcns_91", "bcns_2015", "zzdsd_100", "gake"])
def test_each_kind_of_modulus_matches_the_model(name):
    check(ENGINE, [next(products(name)), next(refusals(name)), total(name, "2", -3)])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bcns_180", "bcns_2015", "gake_thesis", "zzdsd_210", "gake"])
def test_every_operation_matches_the_model_at_its_limits(name):
    check(ENGINE, everything(name))


def test_a_narrow_engine_leaves_words_to_the_cpu_and_refuses_the_sponge():
    refused = from_sponge("2", "lpr_100")._replace(status=Status.CAPACITY, expected=b"")
    check(RtlBuild(SHAPES[1]), [*edges("3_19", "lpr_100"), refused])

"""The security estimator, against published figures."""

from math import pi, sqrt

import pytest

from litepqc_models.core_svp import Lwe, binomial, forgery_bits, uniform

SIGMA = 8 / sqrt(2 * pi)


def test_a_forgery_costs_what_falcons_specification_says():
    assert forgery_bits(512, 12289, 34034726) == 120


@pytest.mark.parametrize(
    ("n", "eta", "block", "bits"), [(512, 8, 384, 112), (1024, 8, 886, 259), (1024, 16, 967, 282)]
)
def test_newhopes_estimates_are_those_of_its_specification_and_paper(n, eta, block, bits):
    problem = Lwe(n, 12289, binomial(eta))
    assert (problem.block_size(), problem.bits()) == (block, bits)


# Their authors simulate the basis more finely, and round down.
@pytest.mark.parametrize(
    ("problem", "bits"),
    [
        (Lwe(512, 3329, binomial(3), 768), 118),
        (Lwe(768, 3329, binomial(2), 1024), 182),
        (Lwe(1024, 3329, binomial(2), 1280), 256),
        (Lwe(1024, 8380417, uniform(2), 1024), 123),
        (Lwe(1280, 8380417, uniform(4), 1536), 182),
        (Lwe(1792, 8380417, uniform(2), 2048), 252),
    ],
)
def test_kyber_and_dilithium_are_within_a_bit_of_their_specifications(problem, bits):
    assert problem.bits() == pytest.approx(bits, abs=1)


@pytest.mark.parametrize(
    ("n", "q", "sigma", "bits"),
    [
        (1024, 45510033409, 2, 69),
        (1024, 2**32 - 1, SIGMA, 86),
        (512, 536881153, SIGMA, 36),
        (1024, 2147493889, SIGMA, 91),
        (512, 46565383, SIGMA, 46),
        (1024, 131964963, SIGMA, 112),
        (512, 12865537, SIGMA, 52),
        (1024, 52457473, SIGMA, 121),
        (512, 255111169, SIGMA, 38),
        (1024, 721563649, SIGMA, 98),
        (1024, 14186338877441, SIGMA, 52),
        (2048, 1125899906949121, SIGMA, 117),
        (512, 2**31 - 1, 512, 77),
        (1024, 33550337, uniform(1), 101),
        (512, 4205569, 22.93, 90),
        (1024, 8404993, 10.2, 174),
    ],
)
def test_the_research_sets_are_within_a_bit_of_a_separate_calculation(n, q, sigma, bits):
    assert bits - 1 <= Lwe(n, q, sigma).bits() <= bits


def test_a_smaller_secret_or_more_equations_help_the_attacker():
    few = Lwe(512, 4205569, 22.93, samples=512)
    assert Lwe(512, 4205569, 22.93).bits() < few.bits()
    assert Lwe(512, 4205569, 22.93, samples=512, secret_sigma=1).bits() < few.bits()

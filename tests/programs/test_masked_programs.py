"""The ROM's masked programs on the twin, and the pass that makes them."""

import pytest

from support.masked_calls import masked_ml_dsa_matches_dilithium_py, masked_ml_kem_matches_kyber_py
from support.twin_calls import call_built_in


@pytest.mark.parametrize("size", [512, 768, 1024])
def test_masked_ml_kem_matches_kyber_py(size):
    masked_ml_kem_matches_kyber_py(call_built_in, size)


@pytest.mark.parametrize("size", [44, 65, 87])
def test_masked_ml_dsa_matches_dilithium_py(size):
    masked_ml_dsa_matches_dilithium_py(call_built_in, size)

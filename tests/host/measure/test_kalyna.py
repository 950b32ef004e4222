"""Kalyna-128/128, and the correlation analysis of it."""

import numpy as np
import pytest

from litepqc._measure.kalyna import attack, experiment, traces
from litepqc_models import kalyna_model
from support.installed_command import litepqc

RISING = bytes(range(16))
KEYS = kalyna_model.round_keys(bytes(range(100, 116)))


@pytest.mark.parametrize(
    ("key", "plaintext", "ciphertext"),
    [
        (RISING, "101112131415161718191a1b1c1d1e1f", "81bf1c7d779bac20e1c9ea39b4d2ad06"),
        (RISING[::-1], "7291ef2b470cc7846f09c2303973dad7", "1f1e1d1c1b1a19181716151413121110"),
    ],
    ids=["encryption", "decryption"],
)
def test_the_model_gives_the_standards_examples(key, plaintext, ciphertext):
    block = np.frombuffer(bytes.fromhex(plaintext), np.uint8)
    assert kalyna_model.encrypt(kalyna_model.round_keys(key), block).tobytes().hex() == ciphertext


def test_every_box_is_a_permutation():
    assert (np.sort(kalyna_model.BOXES) == np.arange(256)).all()


@pytest.fixture(scope="module")
def noisy():
    """Recording checks each of the firmware's ciphertexts against the model."""
    random = np.random.default_rng(1)
    clean = traces.record(KEYS, random.integers(256, size=(300, 16), dtype=np.uint8))
    noise = experiment.NOISES[0] * random.standard_normal(clean.power.shape, np.float32)
    return clean._replace(power=clean.power + noise)


def test_the_attack_finds_every_round_key_in_noisy_traces(noisy):
    assert np.array_equal(attack.round_keys(noisy, attack.first_key(noisy)), KEYS)


def test_the_attack_gives_up_on_the_traces_of_other_texts(noisy):
    others = noisy._replace(power=noisy.power[::-1])
    assert attack.round_keys(others, attack.first_key(others)) is None


def test_too_few_traces_are_a_failure_but_still_give_a_plot(tmp_path):
    printed = litepqc("leakage", "kalyna", "--traces", "40", "--out", tmp_path, status=1).stdout
    assert "were not recovered" in printed
    assert (tmp_path / "kalyna" / "success.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_success_rises_with_the_traces_and_falls_with_the_noise():
    quiet, loud = experiment.run(1000, attacks=10)
    assert quiet.needed < loud.needed
    assert (quiet.whole[0], quiet.whole[-1]) == (0, 1)
    assert (quiet.whole >= loud.whole).all() and quiet.whole.sum() > loud.whole.sum()


@pytest.mark.parametrize(
    ("more", "complaint"),
    [("and", "by itself"), ("--order 2", "takes no '--order'"), ("--traces 20001", "at most")],
)
def test_kalyna_refuses_what_is_for_the_t_tests(more, complaint):
    assert complaint in litepqc("leakage", "kalyna", *more.split(), status=2).stderr

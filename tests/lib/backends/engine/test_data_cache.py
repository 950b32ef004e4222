"""What the engine wrote, as our SoC's CPU sees it through its data cache."""

import hashlib

from kyber_py.ml_kem import ML_KEM_512

from support.library_builds import PROGRAMS, SOC_ENGINE, run


def test_an_output_replaces_what_was_cached_of_its_buffer():
    done = run(SOC_ENGINE, [PROGRAMS / "cached_digests.c"])
    assert done.returncode == 0, done.stderr
    hashes = (hashlib.shake_128(bytes([at])) for at in range(32))
    expected = b"".join(one.digest(length) for one in hashes for length in (31, 32, 33))
    assert done.stdout == 2 * expected + ML_KEM_512.key_derive(b"\1" + bytes(63))[0]

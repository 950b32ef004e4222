"""The self-test, against faults that are planted in the built images."""

import re
import shutil
import struct
from contextlib import closing

import pytest

from litepqc import _catalog
from litepqc._base import paths
from litepqc._build import images
from litepqc._device import device
from litepqc._device.link import Link, Refused
from litepqc._device.messages import Status
from litepqc._device.targets import ENGINE, SOFTWARE, TARGETS
from litepqc._device.transports import ProcessTransport
from litepqc._measure.cases import benchmark

KEM = benchmark("ML-KEM-512")
ROUND_CONSTANT = struct.pack("<2Q", 0x8082, 0x8000_0000_0000_808A)  # FIPS 202, rounds 1 and 2


def table(ring, name):
    """Some words from the middle of one of a ring's tables."""
    source = (paths.LIBRARY / "generated" / "rings" / f"{ring}.c").read_text()
    body = max(re.findall(rf" {name}\[\] = {{(.*?)}};", source, re.DOTALL), key=len)
    words = [int(word, 0) for word in re.findall(r"\b(0x[0-9a-fA-F]+|\d+)[uU]?,", body)]
    return struct.pack("<4I", *words[len(words) // 2 :][:4])


def started(name, target, folder=None, fault=None):
    """The image as a board starts it, with a bit of `fault` changed."""
    image = images.image(_catalog.family_of(name), TARGETS[target].build)
    if fault:
        contents = image.read_bytes()
        assert fault in contents
        image = shutil.copy(image, folder / "faulty")
        image.write_bytes(contents.replace(fault, bytes([fault[0] ^ 16]) + fault[1:]))
    return closing(ProcessTransport(TARGETS[target].command(image), 600, 30))


def refusal(link, name):
    with pytest.raises(Refused) as caught:
        link.call(name, "describe")
    assert caught.value.status == Status.SELF_TEST
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "ring"),
    [
        ("ML-KEM-512", "ml_kem"),
        ("ML-DSA-44", "ml_dsa"),
        ("qTESLA-I", "qtesla_i"),
        ("qTESLA-p-III", "qtesla_p_iii"),
        ("Falcon-512", "newhope_512"),
        ("DXL-76", "dxl_76"),
        ("1-ZZDSD-81", "zzdsd_81"),
        ("SETLA-KEX", "setla"),
    ],
)
def test_a_wrong_twiddle_is_reported_and_all_work_refused(name, ring, tmp_path):
    with started(name, "host") as sound:
        assert Link(sound, SOFTWARE).call(name, "describe").outputs
    with started(name, "host", tmp_path, table(ring, "twiddles")) as faulty:
        report = f"the self-test of {name} failed in software"
        assert faulty.receive(60).startswith(report.encode())
        for _ in range(2):
            assert report in refusal(Link(faulty, SOFTWARE), name)


def test_a_group_image_tests_its_signature(tmp_path):
    with started("GAKE-KEM", "host", tmp_path, table("ml_dsa", "twiddles")) as faulty:
        assert "ML-DSA-44 failed in software" in refusal(Link(faulty, SOFTWARE), "GAKE-KEM")


def test_a_fault_that_only_the_engine_meets_is_found(tmp_path):
    name = "NewHope512-CPA"  # The standards' twiddles are in the engine, and not in the image.
    with started(name, "soc", tmp_path, table("newhope_512", "table")) as faulty:
        assert f"{name} failed on the engine" in refusal(Link(faulty, ENGINE), name)


def test_software_is_tested_before_its_first_use_beside_an_engine(tmp_path):
    with started("SHAKE128", "soc", tmp_path, ROUND_CONSTANT) as faulty:
        engine = Link(faulty, ENGINE)
        assert engine.call("SHAKE128", "describe").outputs
        assert "SHAKE256 failed in software" in refusal(Link(faulty, SOFTWARE), "SHAKE128")
        assert "SHAKE256 failed in software" in refusal(engine, "SHAKE128")


def test_a_faulty_software_sponge_gives_no_randomness(tmp_path):
    faulty_start = started("SHAKE128", "soc", tmp_path, ROUND_CONSTANT)
    with faulty_start as faulty, pytest.raises(Refused, match="SHAKE256 failed in software"):
        Link(faulty, ENGINE).call("SHAKE128", "random", [32], random=None)


def test_the_self_test_stays_out_of_the_benchmarks_counts():
    """It would add many times the call. Its other path moves a few lines of the cache."""
    case = KEM.cases("encaps", {})[0]

    def cycles(link):
        link._sequence = 0
        return [link.call(KEM.name, "encaps", case.inputs, random=case.random) for _ in range(2)][1]

    brief = device.connect("soc", _catalog.family_of(KEM.name))
    with closing(brief.transport), started(KEM.name, "soc") as whole:
        assert cycles(brief).cycles == pytest.approx(cycles(Link(whole, ENGINE)).cycles, rel=0.02)

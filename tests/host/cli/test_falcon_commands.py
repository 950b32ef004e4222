"""Falcon-512 in the key commands, in `group`, and in the figures of Kristiansen's thesis."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from pqcrypto.sign import falcon_padded_512 as pqclean

from litepqc._measure import bench
from litepqc._measure.cases import benchmark
from support.key_tools import litepqc, refused

pytestmark = pytest.mark.usefixtures("empty_folder")

RAW = "--algorithm Falcon-512"


@pytest.mark.parametrize(
    ("maker", "message"), [("ours", b""), ("pqclean", b"long" * 2**19)], ids=["ours", "pqclean"]
)
def test_raw_keys_and_signed_files_go_both_ways_with_pqclean(maker, message):
    if maker == "ours":
        litepqc("keygen Falcon-512 --key key --pub pub --encoding raw")
    else:
        for name, key in zip(("pub", "key"), pqclean.generate_keypair(), strict=True):
            Path(name).write_bytes(key)
    pk, sk = Path("pub").read_bytes(), Path("key").read_bytes()
    Path("file").write_bytes(message)
    for name in "ours", "again":
        litepqc(f"sign --key key {RAW} --signature {name} file")
        assert pqclean.verify(pk, message, Path(name).read_bytes())
    assert Path("ours").read_bytes()[:41] != Path("again").read_bytes()[:41]
    Path("theirs").write_bytes(pqclean.sign(sk, message))
    litepqc(f"verify --pub pub {RAW} --signature theirs file")
    Path("file").write_bytes(message + b"\n")
    assert "not valid" in refused(f"verify --pub pub {RAW} --signature theirs file")


def rows_of(line):
    litepqc(f"{line} --json rows.json")
    return json.loads(Path("rows.json").read_text())


def test_a_group_signs_with_falcon_beside_the_signed_baseline():
    line = "group GAKE-Apon --variant thesis --signature Falcon-512 --members 3 --on host"
    *members, unsigned, signed = rows_of(f"{line} --keygen")
    assert [(row["signature"], row["keygen"]) for row in members] == [("Falcon-512", "counted")] * 3
    assert (unsigned["algorithm"], signed["algorithm"]) == ("pairwise X25519", "signed X25519")
    assert (signed["sent_bytes"], signed["received_bytes"]) == (32 + 64, 2 * (32 + 64))


def test_counting_key_generation_adds_its_cycles_to_each_member(monkeypatch):
    made = [SimpleNamespace(cycles=10**15)]
    monkeypatch.setattr("litepqc._measure.group_costs.runs._make_keys", lambda *_: made)
    line = "group --signature Falcon-512 --members 2 --on host"
    for options, expected in ("", 0), ("--keygen", 1):
        assert [row["cycles"] // 10**15 for row in rows_of(f"{line} {options}")[:2]] == [
            expected
        ] * 2


@pytest.mark.parametrize(
    ("figure", "millions"),
    [
        pytest.param("4.3", [321, 340, 68, 66, 8], marks=pytest.mark.slow),
        ("4.4", [143, 143, 56, 57, 8]),
    ],
)
def test_a_figure_has_our_groups_beside_the_thesiss(figure, millions):
    rows = rows_of(f"bench --paper kristiansen-{figure} --members 3 --chart plot.svg")
    assert [row["paper_cycles"] / 1e6 for row in rows] == millions
    assert all(
        row["cycles"] > 0 and row["algorithm"] in Path("plot.svg").read_text() for row in rows
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bench --paper kristiansen-4.3 --on soc", "measured on the host"),
        ("bench --paper kristiansen-4.3 --order 1", "no option but --members"),
        ("bench --paper kristiansen-4.4 --members 21", "3 to 20 members"),
        ("group GKE-Ding --keygen", "takes no --keygen"),
        ("group --keygen --order 1", "takes no --order"),
    ],
)
def test_wrong_usage_is_named(line, cause):
    assert cause in refused(line, 2)


@pytest.mark.parametrize("operation", ["verify", pytest.param("sign", marks=pytest.mark.slow)])
def test_the_soc_gives_the_models_answer(operation):
    falcon = benchmark("Falcon-512")
    job = bench.Job(falcon, operation, "soc", {}, [next(falcon.cases(operation, {}))])
    assert bench.run_jobs([job])[0]["runs"] == 1

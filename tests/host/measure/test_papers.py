"""`litepqc list` and `bench --paper`, which put our figures beside the papers'."""

import json
import re
import zlib
from collections import Counter
from itertools import pairwise

import pytest

from litepqc import _catalog
from litepqc._api import listing
from litepqc._device.targets import TARGETS
from litepqc._measure.papers import PAPERS
from support.installed_command import litepqc

# Core-SVP bits. tests/models/test_core_svp.py holds the estimator against outside figures.
SECURITY = {
    "ML-KEM-512": 118, "ML-KEM-768": 182, "ML-KEM-1024": 255,
    "ML-DSA-44": 124, "ML-DSA-65": 182, "ML-DSA-87": 252,
    "NewHope512-CPA": 112, "NewHope1024-CPA": 259, "NewHope-106": 131, "NewHope-229": 282,
    "NewHope512-CCA": 112, "NewHope1024-CCA": 259,
    "NewHope-Compact512": 111, "NewHope-Compact768": 181, "NewHope-Compact1024": 255,
    "BCNS15": 86, "BCNS-91": 46, "BCNS-180": 112, "DXL-76": 35, "DXL-150": 91,
    "LPR-100": 52, "LPR-192": 121, "Ding-LWE": 77, "SETLA-KEX": 101, "SETLA-KEM": 101,
    "qTESLA-p-I": 120, "qTESLA-I": 90, "qTESLA-I-pot": 90,
    "qTESLA-p-III": 273, "qTESLA-III": 174, "qTESLA-III-pot": 174,
    "BLISS-I": 79, "BLISS-IV": 88,
    "1-ZZDSD-81": 38, "1-ZZDSD-160": 98, "2-ZZDSD-100": 52, "2-ZZDSD-210": 116,
    # A protocol is as strong as its weakest part.
    "FSXY-ML-KEM-768": 182, "FSXY-106": 112, "FSXY-229": 259,
    "Peikert-ML-KEM-768": 182, "Peikert-106": 124, "Peikert-192": 182,
    "Peikert-106-BLISS": 79, "Peikert-192-BLISS": 88,
    "GAKE-KEM": 124, "GAKE-Apon": 124, "GAKE-Choi": 124, "GKE-Ding": 145,
}  # fmt: skip
ON = ("soc", "host")
ROLES = ("initiator", "responder")


@pytest.fixture(scope="module")
def entries():
    return {entry["name"]: entry for entry in listing.entries()}


def test_every_lattice_scheme_has_sizes_and_an_estimate(entries):
    schemes = [e for e in entries.values() if e["kind"] not in ("hash", "xof", "kernel", "sampler")]
    assert len(schemes) >= len(SECURITY)
    assert [e["name"] for e in schemes if not e["security_bits"] or not e["sizes"]] == []


def parsed(text):
    """Each line of the tables in `text`, as its cells by their titles."""
    lines, titles = text.splitlines(), {}
    for line, below in pairwise([*lines, ""]):
        cells = list(re.finditer(r"\S+( \S+)*", line))
        if "─" in below:
            # A cell is aligned with one end of its title.
            titles = {(side, cell.span()[side]): cell[0] for cell in cells for side in (0, 1)}
            titles[0, cells[0].start()] = "Name"
        elif not cells:
            titles = {}
        elif titles and "─" not in line:
            yield {titles.get((0, c.start())) or titles[1, c.end()]: c[0] for c in cells}


def test_list_gives_each_scheme_its_own_security():
    listed = {line["Name"]: line.get("Security") for line in parsed(litepqc("list").stdout)}
    assert {name: int(listed[name]) for name in SECURITY} == SECURITY


def test_list_marks_research_and_its_warnings_and_stays_narrow(entries):
    table = litepqc("list").stdout
    mark = re.search(r"SETLA-KEX +research (\[\d\]) +101 +6,401 +801 +2,145", table)[1]
    assert f"{mark} {entries['SETLA-KEX']['warning']}" in table
    assert max(len(line.rstrip()) for line in table.splitlines()) <= 110


def cycles(name, operation, target):
    """A made-up count, which no other cell shares."""
    return zlib.crc32(f"{name} {operation} {target}".encode()) % 10**8


def check_table(paper, capsys, operations, titles, figures):
    """`operations(name)` gives the operation in each column of cycles, and `figures` gives each
    line's other cells, in the order of `titles`."""
    rows = [
        {"algorithm": name, "operation": done, "target": on, "cycles": cycles(name, done, on)}
        | ({"roles": {role: cycles(name, role, on) for role in ROLES}} if done == "member" else {})
        for name in PAPERS[paper].algorithms
        for done in _catalog.find(name).operations
        for on in ON
    ]
    PAPERS[paper].show(rows, "")

    def spent(line, target):
        total = Counter()
        for name in line.split(" + "):
            total += {title: cycles(name, done, target) for title, done in operations(name).items()}
        return {"On": TARGETS[target].title, **total}

    expected = []
    for line, cells in figures.items():
        facts = {title: cell for title, cell in zip(titles, cells, strict=True) if cell}
        security = min(SECURITY[name] for name in line.split(" + "))
        expected += [{"Name": line, "Security": security, **facts, **spent(line, ON[0])}]
        expected += [spent(line, ON[1])]
    assert list(parsed(capsys.readouterr().out)) == [
        {title: f"{cell:,}" if isinstance(cell, int) else cell for title, cell in line.items()}
        for line in expected
    ]


def test_every_cell_of_table_7_holds_its_own_figure(capsys):
    """Only NewHope sends more than the paper says: the seed of a."""
    operations = {"Keygen": "keygen", "Encaps": "encaps", "Decaps": "decaps"}
    figures = {
        "DXL-76": (3904, 3904),
        "BCNS-91": (3392, 3392),
        "NewHope-106": (1920 + 32, 1920),
        "LPR-100": (4608, 4608),
        "DXL-150": (8320, 8320),
        "BCNS-180": (7040, 7040),
        "NewHope-229": (3840 + 32, 3840),
        "LPR-192": (9984, 9984),
    }
    check_table("bindel-7", capsys, lambda _: operations, ("Sent", "Paper sent"), figures)


def test_every_cell_of_table_9_holds_its_own_figure(capsys):
    operations = {"Keygen": "keygen", "Receiver": "responder", "Sender": "initiator"}
    titles = ("Public key", "Secret key", "Sent", "Paper sent")
    figures = {
        "FSXY-106": (928, 1888, 2052 + 2148, 4096),
        "2-ZZDSD-100": (5632, 2048, 5636 + 5764, 11392),
        "1-ZZDSD-81": (1792, 1024, 1860, 1856),
        "Peikert-106": (1312, 2560, 932 + 3480 + 2456, 3418),
        "Peikert-106-BLISS": (897, 257, 932 + 1814 + 790, 3418),
        "FSXY-229": (1824, 3680, 4036 + 4260, 8064),
        "2-ZZDSD-210": (13056, 4096, 13060 + 13316, 26368),
        "1-ZZDSD-160": (3840, 2048, 3972, 3968),
        "Peikert-192": (1952, 4032, 1828 + 5393 + 3345, 5568),
        "Peikert-192-BLISS": (897, 385, 1828 + 2935 + 887, 5568),
    }
    check_table("bindel-9", capsys, lambda _: operations, titles, figures)


def test_every_cell_of_table_5_2_holds_its_own_figure_or_a_signatures_and_a_kems_sum(capsys):
    operations = {
        "signature": {"Send": "sign", "Receive": "verify"},
        "kem": {"Send": "encaps", "Receive": "decaps"},
        "signcryption": {"Send": "signcrypt", "Receive": "unsigncrypt"},
    }
    titles = ("Secret key", "Public key", "Sent", "Paper sent", "Gain")
    figures = {
        "ML-DSA-44 + ML-KEM-768": (2560 + 2400, 1312 + 1184, 2420 + 1088, 3852, "39%"),
        "qTESLA-III + NewHope1024-CPA": (2368 + 1792, 3104 + 1824, 2848 + 2176, 4896, "57%"),
        "SETLA-KEX": (801, 6401, 2145, 1972, None),
        "SETLA-KEM": (801, 6401, 2881, None, "26%"),
    }
    check_table(
        "gerard-5.2", capsys, lambda name: operations[_catalog.find(name).kind], titles, figures
    )


@pytest.mark.parametrize(
    "paper",
    ["bindel-7", *(pytest.param(name, marks=pytest.mark.slow) for name in list(PAPERS)[1:])],
)
def test_the_command_measures_a_papers_algorithms(paper, tmp_path):
    rows_file = tmp_path / "rows.json"
    table = litepqc("bench", "--paper", paper, "--on", "host", "--json", rows_file).stdout
    rows = json.loads(rows_file.read_text())
    assert {row["algorithm"] for row in rows} == set(PAPERS[paper].algorithms)
    assert f"{rows[-1].get('table_bytes', rows[-1]['cycles']):,}" in table


def test_a_paper_goes_with_no_algorithm_and_must_be_known():
    assert "name none" in litepqc("bench", "DXL-76", "--paper", "bindel-7", status=2).stderr
    assert "bindel-9" in litepqc("bench", "--paper", "bindel-11", status=2).stderr

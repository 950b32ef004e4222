"""The kernel benchmark, and the papers' tables that are made of it."""

import json
import re
from dataclasses import replace

import pytest
import write_performance

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._cli.paper_tables import NAMES
from litepqc._device.device import Device
from litepqc._measure.group_costs.figures import FIGURES
from litepqc._measure.kernels import answers, subjects
from litepqc._measure.paper_tables import TABLES, gerard, of_ring
from litepqc._measure.paper_tables.figures import Call, Kernel, KhanStep, RandomWords, Within
from litepqc._measure.paper_tables.table import Cell, Table
from litepqc._measure.papers import PAPERS
from litepqc_models import khan_model
from support.installed_command import litepqc

# Between them they have every way of multiplying, and every kind of noise and reconciliation.
SAMPLE = ("ml_kem", "compact_768", "gake", "gake_thesis", "bcns_2015", "newhope_512")


def slow_unless(names, sample):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in sample)) for name in names]


@pytest.fixture(scope="module")
def host():
    with Device("host") as device:
        yield device


@pytest.mark.parametrize("ring", slow_unless(subjects.rings(), SAMPLE))
def test_every_kernel_of_a_ring_gives_the_models_result(ring):
    rows = of_ring(ring).measure(["host"])
    assert len(rows) >= 4 and all(row["value"] > 0 for row in rows)


@pytest.mark.parametrize("target", ["m4", pytest.param("soc", marks=pytest.mark.slow)])
def test_only_the_named_step_is_counted(target):
    cycles = {row["line"]: row["value"] for row in of_ring("lpr_100").measure([target])}
    steps = 2 * cycles["ntt"] + cycles["prepare"] + cycles["multiply"] + cycles["intt"]
    assert cycles["product"] == pytest.approx(steps, rel=0.05 if target == "m4" else 0.35)


def test_a_wrong_result_is_an_error(host, monkeypatch):
    monkeypatch.setattr(answers, "answer", lambda *_: bytes(32))
    with pytest.raises(LitePQCError, match="ntt of ml_kem on host gave a wrong result"):
        Kernel("ml_kem", "ntt").measure(host)


@pytest.mark.parametrize(
    ("subject", "kernel", "number"),
    [
        ("ml_kem", b"product", 0),
        ("ml_kem", b"binomial", 9),
        ("gake_thesis", b"hint", 0),
        ("gake_thesis", b"coins", 257),
        (subjects.GADGETS, b"and", 8),
        (subjects.PLAIN_LWE, b"bob", 1153),
    ],
)
def test_the_firmware_refuses_what_its_subject_lacks(host, subject, kernel, number):
    link = host.link("kernels", subjects.family(subject))
    with pytest.raises(LitePQCError, match=r"no such kernel|argument"):
        link.call("kernels", "measure", (kernel, answers.SEED, number))


def test_every_gadget_is_right_up_to_order_5():
    rows = TABLES["gerard-4.3"].measure(["host"])
    assert len([row for row in rows if row["on"] == "host"]) == 8 * 5


@pytest.mark.parametrize("n", [312, 819])
def test_khans_parties_agree_in_a_dimension_that_is_no_power_of_two(host, n):
    exchange = khan_model.Exchange(n, answers.SEED)
    for step in khan_model.STEPS:
        exchange.take(step)
    assert exchange.messages[0].shape == (16, n)
    assert exchange.keys[0] == exchange.keys[1] and len(set(exchange.keys[0])) > 16
    assert KhanStep(n, ("alice-1",)).measure(host) > 0


def test_a_masked_signature_draws_its_shares_of_y_and_more_masks_at_each_order(host):
    low, high = (RandomWords("qTESLA-I-pot", "sign", order=n).measure(host) for n in (1, 2))
    y_words = 7 * 512 * 21 / 32  # in one share, over the expected attempts
    # An AND takes a mask for each pair of shares.
    assert high - 3 * y_words > 2 * (low - 2 * y_words) > 0


def test_hashing_and_multiplying_are_most_of_a_call_on_the_cortex_m4():
    call = "NewHope512-CCA", "encaps"
    with Device("m4") as m4:
        whole = Call(*call).measure(m4)
        hashing = Within(*call, functions=gerard.HASHING, percent=True).measure(m4)
        multiplying = Within(*call, functions=gerard.MULTIPLYING).measure(m4)
        ntt = Kernel("newhope_512", "ntt").measure(m4)
    assert 3 * ntt < multiplying < 6 * ntt
    assert 75 < hashing + 100 * multiplying / whole < 100


def test_each_cell_holds_its_own_figure_beside_the_papers():
    class Fixed(Kernel):
        def measure(self, device):
            return self.number + 1000 * (device.target.name == "m4")

    def cell(number, published=None):
        return Cell(Fixed("", "", number), published)

    lines = {"a": [cell(1, 10), cell(2, 20)], "b": [None, cell(3)]}
    table = Table("", "cycles", ["X", "Y"], lines)
    assert table.layout(table.measure(["host", "m4"]))[:2] == (
        ["Cycles", "On", "X", "Y"],
        [
            ["a", "Paper", "10", "20"],
            ["", "Host", "1", "2"],
            ["", "Cortex-M4", "1,001", "1,002"],
            ["b", "Host", "", "3"],
            ["", "Cortex-M4", "", "1,003"],
        ],
    )
    narrow = replace(table, columns=["X"], lines={"a": [cell(1, 10)]})
    header, cells, _ = narrow.layout(narrow.measure(["host"]))
    assert (header, cells) == (["Cycles", "Paper", "Host"], [["a", "10", "1"]])


def test_the_command_offers_every_table_and_the_page_gives_its_command():
    page = (paths.ROOT / "docs" / "research" / "papers.md").read_text()
    assert sorted(NAMES) == sorted(TABLES)
    assert {*re.findall(r"--paper ([\w.-]+)", page)} == {*NAMES, *PAPERS, *FIGURES}
    blocks = re.findall(r"<!-- ([\w.-]+) -->", page)
    assert sorted(blocks) == sorted([*write_performance.PAPER_TABLES, "bos-3"])


def test_a_table_that_fails_does_not_keep_the_others_off_the_page(monkeypatch):
    def fail():
        raise LitePQCError("a wrong result")

    published = {}
    monkeypatch.setattr(write_performance, "publish", published.__setitem__)
    monkeypatch.setitem(write_performance.PAPER_TABLES, "bos-1", fail)
    with pytest.raises(LitePQCError, match=r"not rewritten: bos-1$"):
        write_performance.main(["bos-1", "bindel-9"])
    assert list(published) == ["bindel-9"]
    assert "| Peikert-106-BLISS | 3,418 | 3,536 |" in published["bindel-9"]


@pytest.mark.parametrize("paper", slow_unless(NAMES, ["bos-1"]))
def test_the_command_prints_a_table_and_may_replace_its_own_files(paper, tmp_path):
    target = TABLES[paper].targets[0]
    files = "--json", tmp_path / "rows.json", "--chart", tmp_path / "chart.png"
    for _ in range(1 + (paper == "bos-1")):
        printed = litepqc("bench", "--paper", paper, "--on", target, *files).stdout
    rows = json.loads(files[1].read_text())
    assert {row["on"] for row in rows} == {"paper", target}
    assert all(f"{row['value']:,.{TABLES[paper].decimals}f}" in printed for row in rows)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--ring dxl-76", "dxl_76"),
        ("--ring ml_kem --paper bos-1", "takes no '--paper'"),
        ("ML-KEM-768 --paper bos-1", "takes no '[ALGORITHM]...'"),
        ("--paper gerard-4.3 --order 2", "takes no '--order'"),
        ("--paper khan-13 --on m4", "only with --on host"),
    ],
)
def test_a_bad_request_for_a_table_names_its_fault(arguments, complaint):
    status = 1 if complaint == "dxl_76" else 2
    assert complaint in litepqc("bench", *arguments.split(), status=status).stderr

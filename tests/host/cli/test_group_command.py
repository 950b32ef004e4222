"""`litepqc group`."""

import json
import subprocess
import time
from pathlib import Path

import pytest

from litepqc._api.member import Cause, MessageRefused, Phase, Progress
from litepqc._build import programs
from litepqc._cli.group import _places
from litepqc._measure.group_costs import pairwise, runs
from support.key_tools import litepqc, refused

HEADER, NONCE, SIGNATURE = 28, 32, 2420

pytestmark = pytest.mark.usefixtures("empty_folder")


def table(output):
    return [line.split() for line in output.splitlines() if line.startswith(" ") and line.strip()][
        2:
    ]


def test_each_member_has_a_row_and_may_be_on_the_soc():
    result = litepqc("group --members 2 --json out/rows.json")
    soc, host, baseline = json.loads(Path("out/rows.json").read_text())
    assert [(row["member"], row["target"]) for row in (soc, host)] == [(0, "soc"), (1, "host")]
    # A nonce, and four signed messages: a key, a ciphertext, an XOR and a confirmation.
    sent = HEADER + NONCE + 4 * (HEADER + SIGNATURE) + 1184 + 1088 + 32 + 64
    assert (soc["sent_bytes"], soc["received_bytes"], soc["rounds"]) == (sent, sent, 5)
    assert (baseline["algorithm"], baseline["received_bytes"]) == ("pairwise X25519", 32)
    assert soc["cycles"] > 0
    assert table(result.stdout)[0][:5] == ["GAKE-KEM", "soc", "2", "0", f"{soc['cycles']:,}"]
    assert "The SoC is simulated." in result.stdout
    assert "Warning" not in result.stderr


@pytest.mark.slow
def test_the_members_on_the_soc_make_sealed_keys_and_agree_with_the_others():
    result = litepqc("group --members 2 --sealed --keygen --json rows.json")
    soc, host, *_ = json.loads(Path("rows.json").read_text())
    assert (soc["sealed"], "sealed" in host) == (True, False)
    assert "All members agreed" in result.stdout


@pytest.mark.parametrize(
    ("options", "status", "text"),
    [
        ("--on host", 2, "--sealed needs a member with the engine"),
        ("--signature Falcon-512", 2, "Falcon-512 has no sealed keys"),
        ("--order 2", 2, "can mask at order 1"),
        ("GKE-Ding", 2, "has no key to seal"),
        ("--engine fast", 1, "needs the protected engine"),
    ],
)
def test_sealed_keys_are_refused_where_there_can_be_none(options, status, text):
    assert text in refused(f"group --sealed {options}", status)


def test_several_sizes_give_the_slowest_members_and_a_plot():
    line = "group gake-apon --on host --members 5,2-3 --runs 2 --json rows.json --chart plot.svg"
    result = litepqc(line)
    rows = json.loads(Path("rows.json").read_text())
    ours = [row for row in rows if row["algorithm"] == "GAKE-Apon"]
    assert [row["members"] for row in ours] == [2] * 2 + [3] * 3 + [5] * 5
    slowest = [max(row["cycles"] for row in ours if row["members"] == n) for n in (2, 3, 5)]
    assert [cells[4] for cells in table(result.stdout)[::2]] == [f"{n:,}" for n in slowest]
    plot = Path("plot.svg").read_text()
    assert "GAKE-Apon on host" in plot and "pairwise X25519 on host" in plot
    assert result.stderr.count("GAKE-Apon is a research algorithm") == 1


def test_the_failure_table_has_the_model_beside_the_thesis():
    rows = {cells[0]: cells[1:] for cells in table(litepqc("group --failures --runs 1").stdout)}
    assert list(rows) == [str(n) for n in range(3, 21)]
    assert rows["18"][0] == "0.53%" and rows["18"][2:] == ["8.20%", "8.08%"]
    ((_, model, simulated, *thesis),) = table(litepqc("group --failures --members 20").stdout)
    assert (model, thesis) == ("3.18%", ["19.94%", "20.49%"])
    assert 2 < float(simulated.rstrip("%")) < 4.4  # three standard deviations


def test_only_the_thesis_set_may_fail_and_be_run_again(monkeypatch):
    def fail_once(*_, exchange=runs.exchange):
        monkeypatch.setattr(runs, "exchange", exchange)
        raise MessageRefused("keys differ", Progress(Phase.FAILED, 4, 5, Cause.CONFIRMATION, 0, ()))

    monkeypatch.setattr(runs, "exchange", fail_once)
    assert "keys differ" in refused("group GAKE-Apon --on host --members 2")
    monkeypatch.setattr(runs, "exchange", fail_once)
    result = litepqc("group GAKE-Apon --variant thesis --on host --members 2")
    assert "failed, and is repeated: keys differ" in result.stderr


def test_the_baseline_is_in_the_hosts_cycles():
    Path("count.c").write_text(
        '#include <stdio.h>\n#include "board.h"\n'
        'int main(void) { printf("%llu", (unsigned long long)board_cycles()); return 0; }\n'
    )
    program = programs.firmware([Path("count.c").resolve()], "host")
    readings = []
    for _ in range(2):
        readings += time.monotonic(), int(subprocess.check_output([program])), time.monotonic()
        time.sleep(0.1)
    start, first, started, ending, last, end = readings
    seconds = (last - first) / pairwise._cycles_a_second()
    assert 0.95 * (ending - started) < seconds < 1.05 * (end - start)


def test_a_board_is_the_first_member_that_is_not_on_the_host():
    assert _places(("host", "soc"), "tty", 3) == [("host", None), ("soc", "tty"), ("soc", None)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--members 1", "not in the range"),
        ("--members 5-3", "runs backwards"),
        ("--members 3-", "not a valid"),
        ("ML-KEM-768", "is not one of GAKE-KEM"),
        ("GKE-Ding --members 3,6", "serves 2 to 5 members, not 6"),
        ("GKE-Ding --signature ML-DSA-65", "takes no --signature"),
        ("--variant thesis", "has no variant"),
        ("--signature ML-KEM-768", "not a signature algorithm"),
        ("--members 2 --on host --on host --on soc", "3 targets for 2 members"),
        ("--on host --port tty", "cannot go with --on host"),
        ("--chart plot.gif", "must end in"),
        ("--failures --on host", "goes only with"),
        ("--failures --members 21", "2 to 20 members"),
    ],
)
def test_wrong_usage_is_named(options, cause):
    assert cause in refused(f"group {options}", 2)

"""`litepqc bench --operation`."""

import json

import pytest
from click.testing import CliRunner

from litepqc._cli import main
from litepqc._device.link import Link
from litepqc._measure.papers import PAPERS

pytestmark = pytest.mark.usefixtures("empty_folder")


def bench(arguments):
    return CliRunner().invoke(main, f"bench {arguments} --on host --json rows.json".split())


def measured(arguments, folder):
    result = bench(arguments)
    assert result.exit_code == 0, result.output
    rows = json.loads((folder / "rows.json").read_text())
    return [(row["algorithm"], row["operation"]) for row in rows]


def test_only_the_named_operations_are_measured(tmp_path):
    rows = measured("ML-KEM-512 SHAKE128 --operation Decaps --operation keygen", tmp_path)
    assert rows == [("ML-KEM-512", "keygen"), ("ML-KEM-512", "decaps")]


def test_masked_signing_alone_makes_no_key_on_the_target(tmp_path, monkeypatch):
    asked, call = set(), Link.call

    def noted(link, name, operation, *arguments, **options):
        asked.add(operation)
        return call(link, name, operation, *arguments, **options)

    monkeypatch.setattr(Link, "call", noted)
    rows = measured("qTESLA-I-pot --order 1 --operation sign", tmp_path)
    assert (rows, asked) == ([("qTESLA-I-pot", "sign")], {"sign"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ML-KEM-512 --operation sign", "'sign' to measure; choose from keygen, encaps, decaps"),
        ("ML-DSA-44 --order 1 --operation verify", "choose from keygen, sign"),
        (f"--paper {next(iter(PAPERS))} --operation keygen", "leave out --operation"),
    ],
)
def test_an_operation_that_cannot_be_measured_is_refused(arguments, cause):
    result = bench(arguments)
    assert result.exit_code == 2
    assert cause in result.stderr

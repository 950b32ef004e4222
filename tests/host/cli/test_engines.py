"""The names of engines, in the command and in the make targets."""

import subprocess

import pytest
from click.testing import CliRunner

from litepqc._base import paths
from litepqc._catalog import engines
from litepqc._cli import main
from litepqc._device import soc_simulator
from litepqc_soc import _bitstream, _boards, _loader
from support.key_tools import litepqc, refused

WITH_ON = [
    name for name, command in main.commands.items() if any("--on" in p.opts for p in command.params)
]
KEYGEN = "keygen ML-KEM-512 --key k --pub p"

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize("command", [*WITH_ON, "sim"])
def test_each_command_names_the_engines_if_it_is_given_another(command):
    assert {"bench", "run", "group", "sign", "chat", "acvp"} < {*WITH_ON}
    assert "'small', 'fast', 'protected'" in refused(f"{command} --engine quick", 2)


def test_a_program_with_no_software_is_refused_where_there_is_no_engine():
    example = paths.ROOT / "examples" / "exchange.c"
    assert "needs --on soc" in refused(f"run '{example}' --engine-only --on soc-sw", 2)


def test_a_board_that_an_engine_does_not_fit_names_those_that_do():
    assert "Use ENGINE=small." in CliRunner().invoke(_bitstream.main, ["ulx3s-25f"]).output
    refusal = CliRunner().invoke(_bitstream.main, ["ecpix5", "--engine", "protected"])
    assert refusal.exit_code == 1 and "Use ENGINE=fast or ENGINE=small." in refusal.output


@pytest.mark.parametrize(
    "line",
    [
        f"{KEYGEN} --on host",
        f"{KEYGEN} --on soc-sw",
        f"{KEYGEN} --port board",
        "bench --on m4",
        "bench --paper kristiansen-4.3",
        "group --on host",
        "group --port board",
        "group --failures",
        "sim --no-engine",
    ],
)
def test_an_engine_is_refused_where_it_would_have_no_effect(line):
    assert refused(f"{line} --engine fast", 2)


def test_the_name_chooses_the_simulator_for_one_command(monkeypatch):
    built = []

    def stop(lanes, engine):
        built.append((engine, lanes))
        raise KeyboardInterrupt

    monkeypatch.setitem(engines.ENGINES, "small", engines.Shape(lanes=2))
    monkeypatch.setattr(soc_simulator, "simulated_soc", stop)
    for option in "--engine SMALL", "--on soc", "--engine fast":
        litepqc(f"{KEYGEN} {option}", 1)
    assert built == [("small", 2), ("fast", 8), ("fast", 8)]


def test_a_new_engine_is_one_entry_for_the_bitstream_too(monkeypatch, tmp_path):
    monkeypatch.setenv("LITEPQC_BUILD_DIR", str(tmp_path))
    monkeypatch.setitem(engines.ENGINES, "small", engines.Shape(2, 23, 8192, programs=7))
    folders = [_bitstream.folder_of("ULX3S", engine) for engine in ("fast", "small")]
    assert folders == [paths.build_dir() / "ulx3s", paths.build_dir() / "ulx3s-small"]

    def stop(board, *_):
        raise SystemExit(repr(_boards.BoardSoC(board, []).platform.sources))

    monkeypatch.setattr(_bitstream, "board_soc", stop)
    output = CliRunner().invoke(_bitstream.main, ["ulx3s", "--engine", "small"]).output
    assert "Lanes=2 -G Width=23 -G Coefficients=8192 -G Twiddles=4096 -G Programs=7" in output


@pytest.mark.parametrize(
    ("target", "tool"), [("bitstream", _bitstream), ("load", _loader), ("flash", _loader)]
)
def test_make_passes_the_engine_on_and_a_missing_one_is_refused(target, tool):
    make = ["make", "-n", "-C", paths.ROOT, "--no-print-directory", target, "ENGINE=quick"]
    _, _, module, *arguments = subprocess.check_output(make, text=True).splitlines()[-1].split()
    result = CliRunner().invoke(tool.main, arguments)
    assert (module, result.exit_code) == (tool.__name__, 1)
    assert result.output.count("\n") == 1 and "no engine 'quick'" in result.output

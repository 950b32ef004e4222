"""`make load` and `make flash`, with a stand-in for openFPGALoader that keeps a flash in a file.

The real program is asked only for its help, so that a board on the desk is left alone.
"""

import json
import os
import re
import sys

import pytest
from boot_campaign import images as signed_images
from click.testing import CliRunner

from litepqc import _catalog
from litepqc._base import paths
from litepqc._build import images, programs, toolchain
from litepqc._catalog import boot_rom
from litepqc_soc import _boards, _boot_key, _loader

STAND_IN = """#!{python}
import json, os, sys
words = sys.argv[1:]
with open("{folder}/calls", "a") as calls:
    print(json.dumps(words), file=calls)
if "--write-flash" in words:
    offset = int(words[words.index("--offset") + 1]) if "--offset" in words else 0
    flash = os.open("{folder}/flash", os.O_CREAT | os.O_WRONLY)
    os.pwrite(flash, open(words[-1], "rb").read(), offset)
sys.exit(os.path.exists("{folder}/unplugged"))
"""


@pytest.fixture(scope="module")
def real_help():
    return toolchain.run(["openFPGALoader", "--help"], "Asking for help")


@pytest.fixture
def make(tmp_path, monkeypatch, real_help):
    """Runs the loader in a build folder that has bitstreams, and returns its result and calls."""
    for name in ("cache", "tools"):
        (paths.build_dir() / name).mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(paths.build_dir() / name)
    cache = paths.cache_dir()
    monkeypatch.setattr(paths, "cache_dir", lambda: cache)
    for board in (*_boards.BOARDS, "ulx3s-25f-small"):
        (tmp_path / board).mkdir()
        (tmp_path / board / "litepqc_soc.bit").write_bytes(b"bitstream")
    (tmp_path / "openFPGALoader").write_text(
        STAND_IN.format(python=sys.executable, folder=tmp_path)
    )
    (tmp_path / "openFPGALoader").chmod(0o755)
    (tmp_path / "calls").touch()
    monkeypatch.setenv("LITEPQC_BUILD_DIR", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert toolchain.find("openFPGALoader").parent == tmp_path

    def run(*arguments):
        result = CliRunner().invoke(_loader.main, list(map(str, arguments)))
        calls = [json.loads(line) for line in (tmp_path / "calls").read_text().splitlines()]
        options = {word for call in calls for word in call if word.startswith("--")}
        assert options <= set(re.findall(r"--[\w-]+", real_help))
        return result, calls

    return run


def test_openfpgaloader_knows_our_boards():
    known = toolchain.run(["openFPGALoader", "--list-boards"], "Listing boards").split()
    assert all(board.loader_name in known for board in _boards.BOARDS.values())
    cables = toolchain.run(["openFPGALoader", "--list-cables"], "Listing cables")
    assert re.search(r"(?m)^ft4232 +0x0403:6011", cables)


def test_load_leaves_the_flash_alone(make, tmp_path):
    result, calls = make("load", "ULX3S")
    assert result.exit_code == 0
    assert calls == [["--board", "ulx3s", "--write-sram", f"{tmp_path}/ulx3s/litepqc_soc.bit"]]


@pytest.mark.parametrize("board", ["ecpix5", "ecpix5-85f"])
def test_an_ecpix5_r03_is_reached_through_its_ft4232_at_every_step(make, tmp_path, board):
    make("load", board, "--cable", "ft4232")
    _, calls = make("flash", board, "--cable", "ft4232", "--firmware", "ml-kem-512")
    assert [call[:4] for call in calls] == [["--board", "ecpix5", "--cable", "ft4232"]] * 3
    assert calls[0][-1] == f"{tmp_path}/{board}/litepqc_soc.bit"


def test_what_flash_stores_is_the_bitstream_and_firmware_that_fits(make, tmp_path):
    result, _ = make("flash", "ecpix5", "--firmware", "ml-kem-512")
    assert result.exit_code == 0, result.output
    image = images.image(_catalog.family_of("ML-KEM-512"), "soc")
    record = boot_rom.flash_record(image.read_bytes())
    assert (tmp_path / "flash").read_bytes() == b"bitstream".ljust(3 << 20, b"\0") + record


@pytest.mark.parametrize(
    ("contents", "message"),
    [(None, "no file"), (b"", "empty"), (b"\x7fELF", "ELF"), (bytes(128 << 10), "bytes of RAM")],
    ids=["missing", "empty", "elf", "large"],
)
def test_unusable_firmware_is_refused_before_the_board_is_touched(
    make, tmp_path, contents, message
):
    if contents is not None:
        (tmp_path / "mine.bin").write_bytes(contents)
    result, calls = make("flash", "ecpix5", "--firmware", tmp_path / "mine.bin")
    assert (result.exit_code, calls) == (1, [])
    assert message in result.output


def test_a_25f_takes_a_program_without_the_software_and_says_so(make, tmp_path):
    result, calls = make("flash", "ulx3s-25f", "--engine", "small")
    assert (result.exit_code, calls) == (1, []) and "FIRMWARE=PROGRAM.c" in result.output
    example = paths.ROOT / "examples" / "exchange.c"
    result, _ = make("flash", "ulx3s-25f", "--engine", "small", "--firmware", example)
    assert result.exit_code == 0, result.output
    assert (tmp_path / "flash").read_bytes().endswith(programs.engine_only([example]).read_bytes())


def test_the_room_for_variables_and_the_stack_counts(tmp_path):
    (tmp_path / "main.c").write_text("volatile char a[120000];\nint main(void) { return a[0]; }\n")
    needed = programs.ram_needed(programs.firmware([tmp_path / "main.c"], "soc"))
    assert 0 < needed - 120_000 - 16 * 1024 < 4096


def test_a_missing_bitstream_and_a_missing_board_are_explained(make, tmp_path):
    (tmp_path / "ulx3s" / "litepqc_soc.bit").unlink()
    assert "make bitstream BOARD=ulx3s" in make("load", "ulx3s")[0].output
    (tmp_path / "unplugged").touch()
    result, calls = make("flash", "ecpix5")
    assert (result.exit_code, len(calls)) == (1, 1)
    assert "plugged in" in result.output and "CABLE=ft4232" in result.output


def test_a_c_program_is_built_and_flashed_and_stays_private(make, tmp_path):
    program = tmp_path / "main.c"
    program.write_text("int main(void) { return 7; }\n")
    result, _ = make("flash", "ulx3s", "--firmware", program)
    assert result.exit_code == 0
    stored = tmp_path / "ulx3s" / "flash_firmware.bin"
    assert stored.read_bytes().endswith(programs.firmware([program], "soc").read_bytes())
    assert stored.stat().st_mode & 0o777 == 0o600


@pytest.fixture
def locked(tmp_path):
    """A bitstream for ulx3s with a boot key, and a signed image beside it."""
    report = _boot_key.details(signed_images.policy())
    (tmp_path / "ulx3s" / "report.json").write_text(json.dumps(report))
    signed_images.key().public_key.save(tmp_path / "vendor.pub")
    (tmp_path / "good.img").write_bytes(signed_images.signed(b"firmware"))
    return tmp_path


def test_a_locked_board_gets_only_an_image_that_its_rom_would_start(make, locked):
    for name, forgery in signed_images.forgeries(b"firmware").items():
        (locked / "bad.bin").write_bytes(forgery.image)
        result, calls = make("flash", "ulx3s", "--firmware", locked / "bad.bin")
        assert (result.exit_code, calls, result.output.count("\n")) == (1, [], 1), name
    assert "litepqc image sign" in make("flash", "ulx3s")[0].output
    make("flash", "ulx3s", "--firmware", locked / "good.img", "--boot-key", locked / "vendor.pub")
    record = boot_rom.flash_record((locked / "good.img").read_bytes())
    assert (locked / "flash").read_bytes()[boot_rom.FLASH_OFFSET :] == record


@pytest.mark.parametrize(("board", "version"), [("ecpix5", "0"), ("ulx3s", "2")])
def test_a_key_or_a_version_that_the_bitstream_lacks_is_not_ignored(make, locked, board, version):
    result, calls = make(
        "load", board, "--boot-key", locked / "vendor.pub", "--min-version", version
    )
    assert not calls and "was not built with this BOOT_KEY" in result.output


@pytest.mark.parametrize(("board", "warned"), [("ecpix5", True), ("ulx3s", False)])
def test_a_signed_image_that_the_board_would_not_check_gets_a_warning(make, locked, board, warned):
    result, calls = make("flash", board, "--firmware", locked / "good.img")
    assert len(calls) == 2 and ("has no boot key" in result.output) == warned


def test_a_tilde_that_the_shell_left_names_the_home_folder(make, locked, monkeypatch):
    monkeypatch.setenv("HOME", str(locked))
    result, calls = make("flash", "ulx3s", "--firmware", "~/good.img", "--boot-key", "~/vendor.pub")
    assert len(calls) == 2, result.output

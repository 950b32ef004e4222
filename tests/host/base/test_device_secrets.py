"""The device secret's file, and which device a simulated SoC is."""

import base64
import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from litepqc import LitePQCError
from litepqc._base import device_secrets, paths
from litepqc._cli import main
from litepqc._device import soc_simulator, targets
from litepqc._device.device import Device
from support.key_tools import litepqc, read, refused, write

SECRET = bytes(range(100, 132))
KEYGEN = "keygen ML-KEM-512 --key k --pub p"


@pytest.fixture(autouse=True)
def default(empty_folder, tmp_path, monkeypatch):
    """Where the simulator's secret will be, for a user who has none yet."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data/litepqc/devices/simulator.secret"


@pytest.fixture
def line_for(monkeypatch):
    """The simulator's engine and options, with nothing built."""
    monkeypatch.setattr(soc_simulator, "simulator", lambda usual, **_: soc_simulator.named(usual))
    return lambda **options: soc_simulator.command(None, **options)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_a_new_secret_is_private_random_and_never_replaces_a_file():
    before = os.umask(0)
    try:
        printed = [litepqc(f"device-secret new {name}").output for name in "ab"]
    finally:
        os.umask(before)
    assert (len(read("a")), mode("a")) == (32, 0o600) and read("a") != read("b")
    assert printed[0] == litepqc("device-secret show a").output
    assert printed[0][:16] != printed[1][:16] and printed[0][:16] not in read("a").hex()
    assert "never replaces" in refused("device-secret new a")
    Path("link").symlink_to("nowhere")
    assert "never replaces" in refused("device-secret new link")
    for name in "-", "folder/":
        assert "needs a file" in refused(f"device-secret new {name}")


def test_checking_a_secret_tells_if_others_can_read_it():
    litepqc("device-secret new s")
    assert not litepqc("device-secret show s").stderr
    Path("s").chmod(0o644)
    assert "others can read" in litepqc("device-secret show s").stderr


@pytest.mark.parametrize("force", ["", "--force"])
def test_no_output_replaces_a_secret_that_is_kept(default, force):
    Path("link").symlink_to(device_secrets.kept("simulator"))
    for name in default, "link":
        assert "is a device secret" in refused(f"keygen ML-KEM-512 --key {name} --pub p {force}")


def test_no_secret_is_made_where_make_clean_would_delete_it(monkeypatch, tmp_path):
    (tmp_path / "build").mkdir()
    monkeypatch.setattr(paths, "build_dir", lambda: tmp_path / "build")
    assert "would delete it" in refused("device-secret new build/a")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        (SECRET[:31], "has 31 bytes"),
        (SECRET + b"\n", "has a newline after"),
        (SECRET.hex().encode() + b"\n", "is hexadecimal text"),
        (base64.encodebytes(SECRET), "is Base64 text"),
        (SECRET * 1000, "has at least 4096 bytes"),
        (bytes(32), "is blank: each byte is 0x00"),
        (b"\xff" * 32, "is blank: each byte is 0xFF"),
    ],
    ids=range(8),
)
def test_a_bad_secret_is_refused_with_its_cause_and_left_as_it_is(contents, cause, default):
    write("s", contents)
    message = refused(f"{KEYGEN} --device-secret s")
    assert cause in message and SECRET[:8].hex() not in message and "defghijk" not in message
    default.parent.mkdir(parents=True)
    default.write_bytes(contents)
    with pytest.raises(LitePQCError, match=f"{cause}.*Restore it"):
        device_secrets.kept("simulator")
    assert default.read_bytes() == contents


def test_a_name_that_is_no_secrets_file_makes_no_device():
    os.mkfifo("pipe")
    for name, cause in [
        ("typo", "does not exist"),
        ("''", "is empty"),
        (".", "is a folder"),
        ("pipe", "not a regular file"),
        (SECRET.hex(), "do not give the secret itself"),
        (base64.b64encode(SECRET).decode(), "do not give the secret itself"),
    ]:
        message = refused(f"{KEYGEN} --device-secret {name}")
        assert cause in message and SECRET.hex() not in message
    with pytest.raises(TypeError, match=r"not given as bytes$"):
        Device("soc", device_secret=SECRET)


def test_first_uses_that_race_all_get_one_secret(default, capsys):
    start = threading.Barrier(8)

    def use(_):
        start.wait()
        return device_secrets.read(device_secrets.kept("simulator"))

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(use, range(8))) == {default.read_bytes()}
    assert list(default.parent.iterdir()) == [default]
    assert (mode(default), mode(default.parent)) == (0o600, 0o700)
    assert capsys.readouterr().err.count("Made a new device secret") == 1
    assert str(default) in litepqc("device-secret show").stdout


def test_only_an_engine_that_seals_gets_the_default_and_by_its_name(line_for, default):
    for options in {}, {"usual": "small"}, {"usual": "protected", "engine": False}:
        assert "secret" not in " ".join(line_for(**options))
    assert not default.exists()
    assert line_for(usual="protected")[-1] == f"--device-secret={default}"


def test_a_waveform_gets_a_throwaway_secret_unless_one_is_named(line_for, default, capsys):
    line = line_for(usual="protected", waveform=Path("w.fst"))
    assert len(read(line[-1].removeprefix("--device-secret="))) == 32 and not default.exists()
    write("s", SECRET)
    assert line_for(waveform=Path("w.fst"), device_secret=Path("s"))[-1] == "--device-secret=s"
    assert "the waveform will show" in capsys.readouterr().err


def test_a_user_with_no_data_folder_gets_a_soc_with_no_secret_and_a_warning(line_for, capsys):
    write("data", b"not a folder")
    assert "secret" not in " ".join(line_for(usual="protected"))
    assert "has no device secret" in capsys.readouterr().err


def test_a_named_secret_chooses_the_engine_and_the_device(line_for, monkeypatch, tmp_path, default):
    started = []

    def start(target, _image):
        started.append(target.command(None))
        raise KeyboardInterrupt

    write("s", SECRET)
    monkeypatch.setattr(targets.Target, "start", start)
    monkeypatch.setattr("litepqc._build.images.image", lambda *_: None)
    litepqc(f"{KEYGEN} --device-secret s", 1)
    with pytest.raises(KeyboardInterrupt):
        Device("soc", device_secret="s").link("ML-KEM-512")
    assert started == [["protected", "--argument=0", f"--device-secret={tmp_path / 's'}"]] * 2
    assert line_for()[0] == "fast" and not default.exists()


def test_every_command_that_chooses_an_engine_takes_a_secret():
    for command in main.commands.values():
        options = {name for parameter in command.params for name in parameter.opts}
        assert ("--on" in options or command.name == "sim") == ("--device-secret" in options)


@pytest.mark.parametrize(
    "line",
    [
        f"{KEYGEN} --device-secret s --engine fast",
        f"{KEYGEN} --engine small --device-secret s",
        f"{KEYGEN} --device-secret s --on host",
        f"{KEYGEN} --device-secret s --port board",
        "group --device-secret s --on soc-sw",
        "sim --device-secret s --no-engine",
    ],
)
def test_a_secret_is_refused_where_it_would_have_no_effect(line):
    write("s", SECRET)
    assert "--device-secret" in refused(line, 2).splitlines()[-1]


@pytest.mark.parametrize(("target", "port"), [("host", None), ("soc-sw", None), ("soc", "board")])
def test_python_refuses_a_secret_where_it_would_have_no_effect(target, port):
    write("s", SECRET)
    with pytest.raises(LitePQCError, match="device secret"):
        Device(target, port, device_secret="s")

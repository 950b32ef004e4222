"""What pip installs, and that it works away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from litepqc._base import paths

# Where the wheel has each folder of the checkout.
PLACES = {
    "sw/host/": "",
    "sw/models/": "",
    "sw/programs/litepqc_programs/": "litepqc_programs/",
    "soc/": "",
    "sim/litepqc_sim/": "litepqc_sim/",
    **{
        f"{name}/": f"litepqc/_sources/{name}/"
        for name in (
            *("rtl", "sw/lib", "sw/firmware", "sw/provider", "sw/manifests"),
            *("sim/harness", "sim/m4", "sim/tracer"),
        )
    },
}


def test_a_wheel_has_every_source_and_builds_from_them_when_unpacked(tmp_path):
    (path,) = WheelBuilder(str(paths.ROOT)).build(directory=str(tmp_path), versions=["standard"])
    wheel = zipfile.ZipFile(path)
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    files = subprocess.check_output(listing, cwd=paths.ROOT, text=True).splitlines()
    expected = {
        place + file.removeprefix(folder)
        for folder, place in PLACES.items()
        for file in files
        if file.startswith(folder) and (paths.ROOT / file).exists()
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    (entry_points,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
    assert b"litepqc = litepqc._cli:main" in wheel.read(entry_points)

    wheel.extractall(tmp_path / "site")
    script = (
        "import litepqc_soc; from litepqc._base import paths\n"
        "print(litepqc_soc.library_dir() / 'CMakeLists.txt', *paths.rtl_sources(), sep='\\n')\n"
        "print(paths.cache_dir())"
    )
    environment = users_environment(tmp_path) | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    *sources, cache = map(Path, output.decode().splitlines())
    assert all(file.is_relative_to(tmp_path / "site") and file.exists() for file in sources)
    assert cache.is_relative_to(tmp_path / "cache")

    (tmp_path / "main.c").write_text("int main(void) { return 7; }\n")
    environment["LITEPQC_BUILD_DIR"] = str(paths.build_dir())  # It has the library's objects.
    command = ["-c", "from litepqc._cli import main; main()", "run", "main.c", "--on", "host"]
    assert subprocess.call([sys.executable, *command], cwd=tmp_path, env=environment) == 7


def users_environment(home):
    """Without the checkout's tools, and with a cache folder under `home`."""
    ours = (paths.ROOT, paths.build_dir())
    folders = os.environ["PATH"].split(os.pathsep)
    path = [name for name in folders if not any(map(Path(name).is_relative_to, ours))]
    dropped = ("LITEPQC_BUILD_DIR", "PYTHONPATH", "MAKEFLAGS")
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    return kept | {"PATH": os.pathsep.join(path), "XDG_CACHE_HOME": str(home / "cache")}


@pytest.mark.slow
def test_a_copy_installed_from_git_sets_itself_up_and_runs_the_benchmark(tmp_path):
    """This installs the last commit, and downloads what it depends on."""
    programs = tmp_path / "venv" / "bin"

    def run(*command):
        subprocess.run(command, cwd=tmp_path, env=users_environment(tmp_path), check=True)

    run(sys.executable, "-m", "venv", "venv")
    run(programs / "pip", "install", "-q", "--no-compile", f"git+{paths.ROOT.as_uri()}")
    run(programs / "python", "-m", "litepqc._build.toolchain", "run")
    run(programs / "litepqc", "bench", "ML-KEM-512", "--on", "soc", "--json", "rows.json")
    rows = json.loads((tmp_path / "rows.json").read_text())
    assert {row["operation"] for row in rows if row["cycles"] > 0} == {"keygen", "encaps", "decaps"}
    assert list((tmp_path / "cache" / "litepqc" / "cache" / "simulator").glob("*/simulator"))

"""Where the sources and the build products are, in a checkout and in an installed copy."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "_sources"

IN_CHECKOUT = not _BUNDLED.is_dir()
ROOT = _PACKAGE.parents[2] if IN_CHECKOUT else _BUNDLED
RTL = ROOT / "rtl"
LIBRARY = ROOT / "sw" / "lib"
FIRMWARE = ROOT / "sw" / "firmware"
PROVIDER = ROOT / "sw" / "provider"
MANIFESTS = ROOT / "sw" / "manifests"
SIMULATORS = ROOT / "sim"


def build_dir() -> Path:
    """The folder for all that is built or downloaded. LITEPQC_BUILD_DIR overrides it."""
    if chosen := os.environ.get("LITEPQC_BUILD_DIR"):
        return Path(chosen).resolve()
    return ROOT / "build" if IN_CHECKOUT else platformdirs.user_cache_path("litepqc")


def cache_dir() -> Path:
    """Products named by a hash of their inputs. Deleting them costs only time."""
    return build_dir() / "cache"


def tools_dir() -> Path:
    """The tools that are not installed in the system, one prefix each."""
    return build_dir() / "tools"


def data_dir() -> Path:
    """What is kept for the user and cannot be built again. XDG_DATA_HOME moves it."""
    return platformdirs.user_data_path("litepqc")


def secrets_dir() -> Path:
    return data_dir() / "devices"


def kept_secrets() -> list[Path]:
    """The device secrets that have been made for the user."""
    return sorted(secrets_dir().glob("*.secret"))


def rtl_sources() -> list[Path]:
    """The engine's SystemVerilog files, in compilation order."""
    lines = (RTL / "files.f").read_text().splitlines()
    names = (line.partition("//")[0].partition("#")[0].strip() for line in lines)
    return [RTL / name for name in names if name]

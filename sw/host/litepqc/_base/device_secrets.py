"""The file that holds a device's secret, from which the engine derives its sealing keys.

Losing the file loses every key that the device sealed, so nothing here replaces or repairs one. No
message holds a byte of it.
"""

import hashlib
import os
import re
import secrets
import stat
import sys
from contextlib import suppress
from pathlib import Path

from litepqc._base import files, paths
from litepqc._base.errors import LitePQCError

BYTES = 32
SIMULATOR = "simulator"
"""The name under which the simulated SoC's secret is kept. A board's has the board's name."""

Name = str | os.PathLike[str]

_HEX = re.compile(rb"(0x)?[0-9a-fA-F]{64}")
_BASE64 = re.compile(rb"[0-9A-Za-z+/]{43}=")
_MOST_READ = 4096


class CannotMake(LitePQCError):
    """There was no secret, and none could be saved."""


def path_of(name: Name) -> Path:
    """The file that a user named. Nothing that may be the secret itself is repeated."""
    if not isinstance(name, str | os.PathLike):
        raise TypeError(f"a device secret is named by its file, not given as {type(name).__name__}")
    if not (text := os.fspath(name)):
        raise LitePQCError("the name of the device secret's file is empty")
    if text == "-":
        raise LitePQCError("a device secret needs a file; write ./- for one of that name")
    if text.endswith(os.sep):  # Path would drop the slash, and so name a file.
        raise LitePQCError(f"{text} is a folder, and a device secret needs a file")
    spelled = any(form.fullmatch(os.fsencode(text)) for form in (_HEX, _BASE64))
    if spelled and not os.path.lexists(text):
        raise LitePQCError("name the device secret's file, and do not give the secret itself")
    return Path(files.at_home(text)).absolute()


def read(name: Name) -> bytes:
    """A missing file is an error, since a mistyped name must not become another device."""
    path = path_of(name)
    with files.explained("read the device secret", path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            raise LitePQCError(
                f"the device secret {path} does not exist; "
                "for a new device, make one with `litepqc device-secret new FILE`"
            ) from None
        # A simulator reads it at each start, which a pipe would allow only once.
        if not stat.S_ISREG(mode):
            raise IsADirectoryError if stat.S_ISDIR(mode) else OSError("it is not a regular file")
        with path.open("rb") as file:
            return checked(file.read(_MOST_READ), f"the device secret {path}")


def checked(data: bytes, what: str = "the device secret") -> bytes:
    if len(data) != BYTES:
        raise LitePQCError(f"{what} {_wrong_form(data)}; it must be exactly {BYTES} raw bytes")
    if data in (bytes(BYTES), b"\xff" * BYTES):
        raise LitePQCError(f"{what} is blank: each byte is 0x{data[0]:02X}, which means no secret")
    return data


def _wrong_form(data: bytes) -> str:
    if not data:
        return "is empty"
    if _HEX.fullmatch(data.strip()):
        return "is hexadecimal text"
    if _BASE64.fullmatch(data.strip()):
        return "is Base64 text"
    if data[BYTES:] in (b"\n", b"\r\n"):
        return f"has a newline after its {BYTES} bytes"
    return f"has {'at least ' * (len(data) == _MOST_READ)}{len(data)} byte{'s' * (len(data) > 1)}"


def fingerprint(secret: bytes) -> str:
    """Tells devices apart, and is safe to show."""
    return hashlib.sha3_256(b"LitePQC device fingerprint" + secret).hexdigest()[:16]


def make(name: Name) -> Path:
    """Write a new secret, whole or not at all, under a name that must be free."""
    path = path_of(name)
    refuse_disposable(path)
    try:
        files.write({files.Output(path, secret=True): secrets.token_bytes(BYTES)}, force=False)
    except files.AlreadyExists:
        raise LitePQCError(
            f"{path} already exists, and a device secret never replaces a file"
        ) from None
    return path


def refuse_disposable(path: Path) -> None:
    if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(paths.build_dir())):
        raise LitePQCError(
            f"a device secret cannot be kept in {paths.build_dir()}, "
            "where cleaning up would delete it, and with it every key that it sealed"
        )


def warn_if_exposed(path: Path) -> None:
    if path.stat().st_mode & 0o077:
        _say(f"Warning: others can read the device secret {path}. `chmod 600` closes it.")


def place_of(device: str) -> Path:
    """Where this user's secret for the simulator or for a board is kept, if there is one."""
    return paths.secrets_dir() / f"{device.lower()}.secret"


def kept(device: str) -> Path:
    """The same file, made at its first use. Of processes that race, all get the winner's."""
    path = place_of(device)
    if not os.path.lexists(path):
        try:
            refuse_disposable(path)
            with files.explained("make the folder", path.parent):
                paths.data_dir().mkdir(0o700, parents=True, exist_ok=True)
                path.parent.mkdir(0o700, exist_ok=True)
            make(path)
        except LitePQCError as error:
            if not os.path.lexists(path):
                raise CannotMake(f"{error}; XDG_DATA_HOME chooses another place") from error
        else:
            _say(f"Made a new device secret, {path}. Keys that it seals are lost without it.")
    try:
        read(path)
    except LitePQCError as error:
        raise LitePQCError(
            f"{error}. Restore it from a backup, or move it away to start as a new device, "
            "which opens none of the old sealed keys."
        ) from error
    warn_if_exposed(path)
    return path


def _say(message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr)

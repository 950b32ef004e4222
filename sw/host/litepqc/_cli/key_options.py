"""The options of every command that reads a key, and the passwords that they lead to."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import litepqc
from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._cli.options import Handler, Place

if TYPE_CHECKING:
    from litepqc import PrivateKey, PublicKey


class File(click.ParamType[Path]):
    """A file that cannot be read or written is refused later, with status 1."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value == "-":
            self.fail("only the message can be -; write ./- for a file of that name", param, ctx)
        if not value or value.endswith(os.sep):
            # Path would drop the slash, and so name a file.
            raise LitePQCError(f"{value} is a folder" if value else "a file's name is empty")
        return Path(value)


class KeyAlgorithm(click.ParamType[str]):
    name = "algorithm"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from litepqc._api.key_checks import key_algorithm

        try:
            return key_algorithm(value)
        except LitePQCError as error:
            self.fail(str(error), param, ctx)


@dataclass(frozen=True)
class KeyReader:
    """Reads key files as --algorithm and --password-file say."""

    algorithm: str | None = None
    password_file: Path | None = None

    @property
    def inputs(self) -> list[Path]:
        """The files that it reads besides the keys."""
        return [self.password_file] if self.password_file else []

    def private(self, path: Path) -> "PrivateKey":
        password = partial(self._password, path)
        return litepqc.PrivateKey.load(path, algorithm=self.algorithm, password=password)

    def public(self, path: Path) -> "PublicKey":
        return _noted(litepqc.PublicKey.load(path, algorithm=self.algorithm), path)

    def public_half(self, path: Path) -> "PublicKey":
        """Of a private key too."""
        from litepqc._api.keys import public_key_in

        return _noted(public_key_in(path, self.algorithm, partial(self._password, path)), path)

    def _password(self, key: Path) -> str:
        if self.password_file:
            return _first_line(self.password_file)
        if not _has_terminal():
            raise LitePQCError(f"{key} is encrypted; give its password with --password-file")
        return _ask(f"Password of {key}")


def reads_keys(*, private: bool) -> Callable[[Handler], Handler]:
    """Adds --algorithm, and --password-file for a `private` key, as the argument `reader`."""
    algorithm_option = click.option(
        "--algorithm", type=KeyAlgorithm(), metavar="NAME", help="The algorithm of a raw key."
    )
    password_option = click.option(
        "--password-file",
        type=File(),
        help="Its first line opens an encrypted key. Without it, a terminal is asked.",
    )

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def reading(
            algorithm: str | None, password_file: Path | None = None, **others: Any
        ) -> None:
            handler(reader=KeyReader(algorithm, password_file), **others)

        return algorithm_option(password_option(reading) if private else reading)

    return decorate


def place_for(place: Place, sealed: bool) -> Place:
    """A sealed key has only one target, so the user need not name it."""
    from litepqc._api.sealed_keys import TARGET

    source = click.get_current_context().get_parameter_source("target")
    named = source == click.core.ParameterSource.COMMANDLINE
    return replace(place, target=TARGET) if sealed and not named else place


def choose_password(key: Path, password_file: Path | None) -> bytes:
    """For a key that is yet to be written."""
    from litepqc._api.keys import new_password

    if password_file:
        return new_password(_first_line(password_file))
    if not _has_terminal():
        raise LitePQCError("there is no terminal to ask for a password; give --password-file")
    return new_password(_ask(f"New password of {key}", twice=True))


def _first_line(path: Path) -> str:
    try:
        text = files.text(files.read(path, "a password"))
    except UnicodeError:
        raise LitePQCError(f"{path} is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    return text.replace("\r", "\n").partition("\n")[0]


def _has_terminal() -> bool:
    """With none of its own, getpass would take a line of the piped message for the password."""
    if sys.stdin and sys.stdin.isatty():
        return True
    with suppress(OSError), Path(os.ctermid()).open("rb"):
        return bool(sys.stderr and sys.stderr.isatty())
    return False


def _ask(question: str, twice: bool = False) -> str:
    return str(click.prompt(question, hide_input=True, confirmation_prompt=twice, err=True))


def _noted(key: "PublicKey", path: Path) -> "PublicKey":
    if key._parts.from_certificate:
        note = f"Note: {path} is a certificate. Its chain, dates and usage are not checked."
        click.echo(note, err=True)
    return key

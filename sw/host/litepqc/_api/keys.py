"""Keys. Each is checked once, on the host, when it is read; from then on it is whole and valid."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal, Self, get_args

from litepqc._api import key_formats
from litepqc._api.key_checks import checked, key_algorithm
from litepqc._api.key_formats import Encoding, Sort
from litepqc._api.key_formats.parts import BadKey, Parts, scheme_of
from litepqc._base import files
from litepqc._base.errors import LitePQCError

Form = Literal["seed", "expanded", "both"]
FileName = str | os.PathLike[str]
Password = str | bytes
PasswordSource = Password | Callable[[], Password] | None
"""A function is called only if the key is encrypted."""

_LONGEST_PASSWORD = 1023  # OpenSSL reads no more of one.


@dataclass(frozen=True, repr=False)
class _Key:
    _parts: Parts

    @property
    def algorithm(self) -> str:
        """Its name, such as ML-KEM-768."""
        return self._parts.algorithm

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.algorithm}>"


class PublicKey(_Key):
    """Get one from `load`, `from_bytes` or a private key."""

    @classmethod
    def from_bytes(cls, data: bytes, *, algorithm: str | None = None) -> Self:
        """The key in the contents of a file: see `load`."""
        return cls(_decoded(data, "the data", "public", algorithm))

    @classmethod
    def load(cls, path: FileName, *, algorithm: str | None = None) -> Self:
        """The key in a PEM or DER file, or with `algorithm` in a raw one.

        The file may be a certificate, whose chain, dates and usage are not checked.
        """
        return cls(_loaded(path, "public", algorithm))

    def to_bytes(self, encoding: Encoding = "pem") -> bytes:
        _check_encoding(encoding)
        return key_formats.encode(self._parts, encoding)

    def save(
        self, path: FileName, encoding: Encoding | None = None, *, force: bool = False
    ) -> None:
        """Write it atomically. Only `force` replaces a file."""
        data = self.to_bytes(encoding or encoding_for(path))
        files.write({files.Output(Path(path)): data}, force=force)


class PrivateKey(_Key):
    """Get one from `load`, `from_bytes`, `keygen` or `seal`."""

    # Comparing the parts would not take constant time.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @classmethod
    def from_bytes(
        cls, data: bytes, *, algorithm: str | None = None, password: PasswordSource = None
    ) -> Self:
        """The key in the contents of a file: see `load`."""
        return cls(_decoded(data, "the data", "private", algorithm, password))

    @classmethod
    def load(
        cls, path: FileName, *, algorithm: str | None = None, password: PasswordSource = None
    ) -> Self:
        """The key in a PEM or DER file, or in a raw one that is sealed or has its `algorithm`."""
        return cls(_loaded(path, "private", algorithm, password))

    @property
    def sealed(self) -> bool:
        """Whether only the device that sealed it can use it."""
        return self._parts.sealed is not None

    @property
    def public_key(self) -> PublicKey:
        return PublicKey(Parts(self.algorithm, self._parts.public))

    def to_bytes(
        self,
        encoding: Encoding = "pem",
        *,
        form: Form | None = None,
        password: Password | None = None,
    ) -> bytes:
        """The default form is the seed, if the key and its format have one."""
        parts = self._parts
        check_format(
            self.algorithm, encoding, form, encrypted=password is not None, sealed=self.sealed
        )
        if form in ("seed", "both") and parts.seed is None:
            raise LitePQCError("this key was read without its seed, so its only form is expanded")
        if form == "expanded" or not key_formats.is_standard(self.algorithm):
            parts = replace(parts, seed=None)
        elif form != "both" and parts.seed is not None:
            parts = replace(parts, expanded=None)
        secret = None if password is None else new_password(password)
        return key_formats.encode(parts, encoding, secret)

    def save(
        self,
        path: FileName,
        encoding: Encoding | None = None,
        *,
        form: Form | None = None,
        password: Password | None = None,
        force: bool = False,
    ) -> None:
        """Write it atomically, with mode 0600. Only `force` replaces a file."""
        data = self.to_bytes(encoding or encoding_for(path), form=form, password=password)
        files.write({files.Output(Path(path), secret=True): data}, force=force)


def public_key_in(path: FileName, algorithm: str | None, password: PasswordSource) -> PublicKey:
    """That of a private key, a public key or a certificate."""
    parts = _loaded(path, "either", algorithm, password)
    return PublicKey(replace(parts, seed=None, expanded=None, sealed=None))


def encoding_for(path: FileName) -> Encoding:
    return "der" if Path(path).suffix.lower() == ".der" else "pem"


def check_format(
    algorithm: str, encoding: Encoding, form: Form | None, *, encrypted: bool, sealed: bool = False
) -> None:
    """Refuse a way of writing a private key that does not exist."""
    _check_encoding(encoding)
    if form not in (None, *get_args(Form)):
        raise LitePQCError(f"a key's form is seed, expanded or both, not {form!r}")
    if sealed and form is not None:
        raise LitePQCError(f"a sealed key keeps its secret, so it has no form {form!r}")
    if sealed and encrypted:
        raise LitePQCError("a sealed key cannot have a password; its device has encrypted it")
    if sealed and encoding == "raw" and algorithm != scheme_of(algorithm):
        raise LitePQCError(
            f"a raw sealed key cannot say that it is for {algorithm}; PEM and DER can"
        )
    if form in ("seed", "both") and not key_formats.is_standard(algorithm):
        raise LitePQCError(f"{algorithm} keys have only the expanded form")
    if form == "both" and encoding == "raw":
        raise LitePQCError("a raw key is the seed or the expanded key, and cannot be both")
    if encrypted and encoding == "raw":
        raise LitePQCError("a raw key cannot have a password; PEM and DER can")
    if encrypted and not key_formats.is_standard(algorithm):
        raise LitePQCError(f"{algorithm} keys cannot have a password; ML-KEM and ML-DSA keys can")


def new_password(password: Password) -> bytes:
    """Its bytes, if other programs could open a key with them too."""
    secret = _password_bytes(password)
    if not secret:
        raise LitePQCError("the password is empty")
    if len(secret) > _LONGEST_PASSWORD or b"\0" in secret:
        raise LitePQCError(f"a password has at most {_LONGEST_PASSWORD} bytes, and none is zero")
    return secret


def _check_encoding(encoding: Encoding) -> None:
    if encoding not in get_args(Encoding):
        raise LitePQCError(f"a key's encoding is pem, der or raw, not {encoding!r}")


def _password_bytes(source: PasswordSource) -> bytes:
    if source is None:
        raise BadKey("is encrypted, so it needs a password")
    password = source() if callable(source) else source
    if isinstance(password, str):
        return password.encode(errors="surrogateescape")
    return bytes(memoryview(password))


def _loaded(
    path: FileName, sort: Sort, algorithm: str | None, password: PasswordSource = None
) -> Parts:
    return _decoded(files.read(Path(path), "a key"), os.fspath(path), sort, algorithm, password)


def _decoded(
    data: bytes, source: str, sort: Sort, algorithm: str | None, password: PasswordSource = None
) -> Parts:
    if len(data) > files.MOST_BYTES:
        raise files.too_large(source, "a key")
    algorithm = None if algorithm is None else key_algorithm(algorithm)
    ask_once = cache(partial(_password_bytes, password))
    try:
        found = [
            checked(each) for each in key_formats.decode(bytes(data), sort, algorithm, ask_once)
        ]
        # Sealed for another device, or not at all, the same pair is another key to use.
        if (count := len({(each.algorithm, each.public, each.sealed) for each in found})) > 1:
            raise key_formats.several_keys(count)
        parts = next((each for each in found if each.seed), found[0])
        if algorithm not in (None, parts.algorithm):
            raise BadKey(f"is a key of {parts.algorithm}, and not of {algorithm}")
    except BadKey as error:
        raise LitePQCError(f"{source} {error}") from None
    return parts

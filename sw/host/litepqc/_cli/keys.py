"""The commands for keys and signatures: the Python API, between files."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

import litepqc
from litepqc._base import files
from litepqc._base.errors import LitePQCError
from litepqc._base.files import Output
from litepqc._cli.key_options import (
    File,
    KeyAlgorithm,
    KeyReader,
    choose_password,
    place_for,
    reads_keys,
)
from litepqc._cli.options import Handler, Place, force_option, on, order_option, research_warnings

if TYPE_CHECKING:
    from litepqc._api.key_formats import Encoding
    from litepqc._api.keys import Form


def _file(name: str, text: str) -> Callable[[Handler], Handler]:
    return click.option(name, type=File(), required=True, help=text)


_encoding = click.option(
    "--encoding",
    type=click.Choice(["pem", "der", "raw"], case_sensitive=False),
    help="Of what is written.  [default: der for a name that ends in .der, else pem]",
)
_message = click.argument("file", type=click.Path(readable=False, allow_dash=True))


def _context(handler: Handler) -> Handler:
    """Adds --context and --context-hex, as the bytes `context`."""

    @click.option(
        "--context",
        metavar="TEXT",
        help="What the signature is for, in at most 255 bytes. Signer and verifier give the same.",
    )
    @click.option("--context-hex", metavar="HEX", help="The context, in hexadecimal.")
    @wraps(handler)
    def decoded(context: str | None, context_hex: str | None, **others: Any) -> None:
        if context is not None and context_hex is not None:
            raise click.UsageError("give either --context or --context-hex")
        try:
            digits = (context_hex or "").lower().strip().removeprefix("0x").replace(":", " ")
            given = os.fsencode(context) if context else bytes.fromhex(digits)
        except ValueError:
            raise click.UsageError("--context-hex takes pairs of hexadecimal digits") from None
        handler(context=given, **others)

    return decoded


@contextmanager
def _between(
    inputs: Sequence[Path], outputs: Sequence[Output] = (), force: bool = False
) -> Iterator[None]:
    """Checks the files' names before any work."""
    _check_apart(inputs)
    files.check(outputs, inputs, force=force)
    with research_warnings():
        yield


def _session(place: Place, sealed: bool = False) -> "litepqc.Session":
    return litepqc.Session._around(place_for(place, sealed).open())


def _path_of(file: str) -> Path:
    return Path("/dev/stdin" if file == "-" else file)


def _check_apart(inputs: Sequence[Path]) -> None:
    """A pipe can be read only once, so the message would be empty after a key that came by it."""
    for one, other in combinations(inputs, 2):
        with suppress(OSError):
            if not one.is_file() and not one.is_dir() and one.samefile(other):
                raise LitePQCError(f"{one} cannot be two of the inputs: it can be read only once")


@contextmanager
def _reading(file: str) -> Iterator[BinaryIO]:
    if file == "-" and sys.stdin is None:
        raise LitePQCError("cannot read standard input: it is closed")
    name = "standard input" if file == "-" else file
    with files.explained("read", name), click.open_file(file, "rb") as opened:
        yield opened  # type: ignore[misc]


@click.command()
@click.argument("algorithm", type=KeyAlgorithm())
@_file("--key", "Where to write the private key.")
@_file("--pub", "Where to write the public key.")
@_encoding
@click.option(
    "--form",
    type=click.Choice(["seed", "expanded", "both"], case_sensitive=False),
    help="Of the private key.  [default: seed; expanded for a research algorithm]",
)
@click.option("--encrypt", is_flag=True, help="Ask for a password, and encrypt the private key.")
@click.option("--password-file", type=File(), help="Encrypt the private key with its first line.")
@click.option(
    "--sealed",
    is_flag=True,
    help="Make a key that only this SoC's engine can use; implies --on soc.",
)
@order_option
@force_option
@on("host", random=True)
def keygen(
    algorithm: str,
    key: Path,
    pub: Path,
    encoding: "Encoding | None",
    form: "Form | None",
    encrypt: bool,
    password_file: Path | None,
    sealed: bool,
    order: int | None,
    force: bool,
    place: Place,
) -> None:
    """Make a key pair."""
    from litepqc._api.key_checks import is_one_use, why_not_stored
    from litepqc._api.keys import check_format, encoding_for

    if is_one_use(algorithm):
        raise LitePQCError(why_not_stored(algorithm))
    key_encoding, encrypted = encoding or encoding_for(key), encrypt or password_file is not None
    try:
        check_format(algorithm, key_encoding, form, encrypted=encrypted, sealed=sealed)
    except LitePQCError as error:
        raise click.UsageError(str(error)) from None
    private, public = Output(key, secret=True), Output(pub)
    inputs = [password_file] if password_file else []
    with _between(inputs, (private, public), force), _session(place, sealed) as session:
        password = choose_password(key, password_file) if encrypted else None
        made = litepqc.keygen(algorithm, order=order or 0, sealed=sealed, on=session)
        contents = {
            private: made.to_bytes(key_encoding, form=form, password=password),
            public: made.public_key.to_bytes(encoding or encoding_for(pub)),
        }
        files.write(contents, force=force)


@click.command()
@_file("--key", "A private key of ML-KEM or ML-DSA that has its seed. It is left as it is.")
@_file("--out", "Where to write the sealed key.")
@_encoding
@reads_keys(private=True)
@force_option
@on("soc", random=True)
def seal(
    key: Path, out: Path, encoding: "Encoding | None", reader: KeyReader, force: bool, place: Place
) -> None:
    """Seal a private key, so that only one SoC's engine can use it."""
    from litepqc._api.keys import check_format, encoding_for

    encoding = encoding or encoding_for(out)
    with _between((key, *reader.inputs), [Output(out, secret=True)], force):
        private = reader.private(key)
        check_format(private.algorithm, encoding, None, encrypted=False, sealed=True)
        with _session(place) as session:
            litepqc.seal(private, on=session).save(out, encoding, force=force)


@click.command()
@_file("--key", "A private key, a public key or a certificate.")
@_file("--pub", "Where to write the public key.")
@_encoding
@reads_keys(private=True)
@force_option
def pubkey(
    key: Path, pub: Path, encoding: "Encoding | None", reader: KeyReader, force: bool
) -> None:
    """Write the public key of a private key, a public key or a certificate."""
    with _between((key, *reader.inputs), [Output(pub)], force):
        reader.public_half(key).save(pub, encoding, force=force)


@click.command()
@_file("--pub", "The receiver's public key, or a certificate, whose chain is not checked.")
@_file("--ciphertext", "Where to write the ciphertext.")
@_file("--secret", "Where to write the shared secret.")
@reads_keys(private=False)
@order_option
@force_option
@on("host", random=True)
def encaps(
    pub: Path,
    ciphertext: Path,
    secret: Path,
    reader: KeyReader,
    order: int | None,
    force: bool,
    place: Place,
) -> None:
    """Make a shared secret, and the ciphertext that carries it."""
    sent, kept = Output(ciphertext), Output(secret, secret=True)
    with _between([pub], (sent, kept), force), _session(place) as session:
        made = litepqc.encaps(reader.public(pub), order=order or 0, on=session)
        files.write({sent: made.ciphertext, kept: made.secret}, force=force)


@click.command()
@_file("--key", "The private key.")
@_file("--ciphertext", "The ciphertext from encaps.")
@_file("--secret", "Where to write the shared secret.")
@reads_keys(private=True)
@order_option
@force_option
@on("host", random=True)
def decaps(
    key: Path,
    ciphertext: Path,
    secret: Path,
    reader: KeyReader,
    order: int | None,
    force: bool,
    place: Place,
) -> None:
    """Recover a shared secret from its ciphertext."""
    output = Output(secret, secret=True)
    with _between((key, ciphertext, *reader.inputs), [output], force):
        private, received = reader.private(key), files.read(ciphertext, "a ciphertext")
        with _session(place, private.sealed) as session:
            shared = litepqc.decaps(private, received, order=order or 0, on=session)
        files.write({output: shared}, force=force)


@click.command()
@_file("--key", "The private key.")
@_file("--signature", "Where to write the signature.")
@_context
@click.option(
    "--deterministic", is_flag=True, help="Give the same signature each time, with no random input."
)
@reads_keys(private=True)
@order_option
@force_option
@on("host", random=True)
@_message
def sign(
    key: Path,
    signature: Path,
    context: bytes,
    deterministic: bool,
    reader: KeyReader,
    order: int | None,
    force: bool,
    file: str,
    place: Place,
) -> None:
    """Sign FILE, of any size, or standard input for -."""
    output = Output(signature)
    with _between((key, *reader.inputs, _path_of(file)), [output], force):
        private = reader.private(key)
        with _reading(file) as message, _session(place, private.sealed) as session:
            made = litepqc.sign(
                private,
                message,
                context=context,
                deterministic=deterministic,
                order=order or 0,
                on=session,
            )
        files.write({output: made}, force=force)


@click.command()
@_file("--pub", "The signer's public key, or a certificate, whose chain is not checked.")
@_file("--signature", "The signature.")
@_context
@reads_keys(private=False)
@on("host")
@_message
def verify(
    pub: Path, signature: Path, context: bytes, reader: KeyReader, file: str, place: Place
) -> None:
    """Check the signature of FILE, or of standard input for -. Status 0 means valid."""
    with _between((pub, signature, _path_of(file))), _session(place) as session:
        public, given = reader.public(pub), files.read(signature, "a signature")
        with _reading(file) as message:
            litepqc.verify(public, given, message, context=context, on=session)
    click.echo("The signature is valid.")


@click.command()
@_file("--key", "The private key, of ML-DSA. It may be sealed.")
@click.option(
    "--subject",
    required=True,
    metavar="NAME",
    help="Whose key it is, as in CN=sensor-7,O=Example or /O=Example/CN=sensor-7.",
)
@_file("--out", "Where to write the request.")
@click.option(
    "--encoding",
    type=click.Choice(["pem", "der"], case_sensitive=False),
    help="Of the request.  [default: der for a name that ends in .der, else pem]",
)
@reads_keys(private=True)
@order_option
@force_option
@on("host", random=True)
def csr(
    key: Path,
    subject: str,
    out: Path,
    encoding: "Encoding | None",
    reader: KeyReader,
    order: int | None,
    force: bool,
    place: Place,
) -> None:
    """Write a PKCS#10 request, from which an authority can issue the key's certificate."""
    from litepqc._api import subjects
    from litepqc._api.keys import encoding_for

    name, output = subjects.parse(subject), Output(out)
    with _between((key, *reader.inputs), [output], force):
        private = reader.private(key)
        with _session(place, private.sealed) as session:
            request = litepqc.csr(
                private, name, encoding=encoding or encoding_for(out), order=order or 0, on=session
            )
        files.write({output: request}, force=force)


COMMANDS = (keygen, seal, pubkey, encaps, decaps, sign, verify, csr)

"""The commands of the group chat: its relay, and its client."""

import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from litepqc._base.errors import LitePQCError
from litepqc._cli.key_options import KeyReader, place_for, reads_keys
from litepqc._cli.options import INPUT, Place, on, order_option, research_warnings, warn_if_research

if TYPE_CHECKING:
    from litepqc._apps.chat.wire import Address

_HOST, _PORT = "127.0.0.1", 7464


class _Address(click.ParamType["Address"]):
    name = "host:port"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> "Address":
        from litepqc._apps.chat.wire import Address

        with suppress(ValueError):
            parts = urlsplit(f"//:{value}" if value.isdecimal() else f"//{value}")
            host = parts.hostname or _HOST
            host.encode("idna")
            if value and parts.netloc in (value, f":{value}") and "@" not in value:
                return Address(host, _PORT if parts.port is None else parts.port)
        self.fail(f"{value!r} is not HOST, PORT, HOST:PORT or [IPv6]:PORT", param, ctx)


@click.command()
@click.option(
    "--listen",
    "address",
    type=_Address(),
    default=f"{_HOST}:{_PORT}",
    show_default=True,
    help="Where to listen. Port 0 takes a free one.",
)
def hub(address: "Address") -> None:
    """Relay the frames of group chats, until Ctrl-C. It needs no key and no roster."""
    import asyncio
    import ipaddress

    from litepqc._apps.chat.hub import Hub
    from litepqc._apps.chat.output import unblocked
    from litepqc._apps.chat.wire import Address

    def log(line: str) -> None:
        if not output.full:  # Nobody may be reading, and the chats must go on.
            click.echo(line, err=True)

    async def serve() -> None:
        stopped = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        server = await Hub(log).listen(address)
        for socket in server.sockets:
            bound = Address(*socket.getsockname()[:2])
            click.echo(f"Listening on {bound}.")
            if not ipaddress.ip_address(bound.host).is_loopback:
                log("Warning: whoever can reach this address can use the hub, and disturb chats")
        await stopped.wait()
        server.close()

    with unblocked(only_a_log=True) as output:
        asyncio.run(serve())


@click.command()
@click.option("--roster", "roster_file", type=INPUT, required=True, help="The group's TOML file.")
@click.option("--key", type=INPUT, help="Your private key. The roster gives it your name.")
@click.option("--check", is_flag=True, help="Only check the roster, and show what it says.")
@click.option(
    "--hub",
    "address",
    type=_Address(),
    default=f"{_HOST}:{_PORT}",
    show_default=True,
    help="Where the hub listens.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 86400),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long a key exchange waits for a silent member.",
)
@reads_keys(private=True)
@order_option
@on("host", random=True)
def chat(
    roster_file: Path,
    key: Path | None,
    check: bool,
    address: "Address",
    timeout: int,
    reader: KeyReader,
    order: int | None,
    place: Place,
) -> None:
    """Chat with the members of a roster. Each line of input is a message; Ctrl-D leaves."""
    import asyncio

    from litepqc._api.member import Member
    from litepqc._apps.chat import client, roster
    from litepqc._apps.chat.conversation import Conversation
    from litepqc._apps.chat.output import unblocked
    from litepqc._apps.chat.sealing import SealedSignatures, Signatures
    from litepqc._apps.chat.terminal import Terminal
    from litepqc._device.device import Device

    if key is None and not check:
        raise click.UsageError("Missing option '--key'.")
    with research_warnings():
        known = roster.load(roster_file, reader.algorithm)
        suite = replace(known.suite, order=order or 0)
        _ = suite.family  # It checks that the signature can be masked.
        private = reader.private(key) if key else None
        warn_if_research(suite.protocol)
    if known.certified:
        click.echo(
            f"Note: {roster_file} has a certificate for {', '.join(known.certified)}. "
            "A certificate's chain, dates, name and usage are not checked.",
            err=True,
        )
    seat = known.seat_of(private.public_key) if private else None
    if private and seat is None:
        raise LitePQCError(f"no member of {roster_file} has the public half of {key}")
    if check:
        click.echo(known.summary())
        return
    assert private and seat is not None
    secret_key = private._parts.sealed or private._parts.expanded
    assert secret_key
    suite, place = replace(suite, sealed=private.sealed), place_for(place, private.sealed)

    if not (sys.stdout and sys.stderr):
        raise LitePQCError("cannot write the output: it is closed")
    name, screen = known.peers[seat].name, Terminal()
    with (
        suppress(KeyboardInterrupt, click.Abort),
        unblocked() as output,
        Device("host") as host,
        Member(suite, place.target, place.port, source_alone=place.source_alone) as member,
    ):
        member.connect()
        signatures = Signatures(host, suite.signature, secret_key)
        if suite.sealed:
            signatures = SealedSignatures(host, member, known.peers[seat].public_key, secret_key)
            signatures.sign(b"")  # Another device's key must fail now, not when somebody joins.
        screen.notice(f"You are {name}. The roster's fingerprint is {known.fingerprint}.")
        conversation = Conversation(known, seat, member, signatures, screen, timeout)
        asyncio.run(client.run(conversation, address, name, screen, output))
        # A person at a terminal has seen each notice. A script learns only from the status.
        if conversation.given_up and not sys.stdin.isatty():
            raise LitePQCError(f"{conversation.given_up} of the input's lines were dropped")


COMMANDS = (hub, chat)

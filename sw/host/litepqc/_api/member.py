"""One member of a group, on any target. The caller carries its messages and keeps the time."""

import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

from litepqc._api.sealed_keys import check_place, naming_the_device
from litepqc._base.errors import LitePQCError
from litepqc._build.programs import TooLarge
from litepqc._catalog.groups import LONGEST_CONTEXT, Suite
from litepqc._device import device
from litepqc._device.link import Refused, Reply
from litepqc._device.messages import LibraryStatus

HELD_PER_PEER = 5
"""How many early messages `deliver` keeps from one sender. An honest one has no more waiting: the
most are member 0's in Ding's largest ring, from its second value to its confirmation."""

_HEADER = struct.Struct("<BBBBHHI16x")
_TO_PREVIOUS, _TO_NEXT = 1, 2

Phase = IntEnum("Phase", "IDLE RUNNING AGREED FAILED", start=0)
Cause = IntEnum(
    "Cause",
    "NONE MALFORMED PROTOCOL EPOCH UNKNOWN_SENDER ROSTER REFLECTED SESSION PUBLIC_KEY SIGNATURE "
    "UNSIGNED_CONFLICT CONFLICT PAYLOAD SHARES TRANSCRIPT CONFIRMATION",
    start=0,
)


class Header(NamedTuple):
    """What a message says of itself. Anyone may have written it."""

    version: int
    protocol: int
    round: int
    audience: int
    sender: int
    members: int
    epoch: int

    @classmethod
    def of(cls, message: bytes) -> Self | None:
        return cls(*_HEADER.unpack_from(message)) if len(message) >= _HEADER.size else None

    def is_for(self, index: int) -> bool:
        """Whether that member needs it. To give it to the others too does no harm."""
        distance = (index - self.sender) % max(self.members, 1)
        wanted = {_TO_NEXT: 1, _TO_PREVIOUS: self.members - 1}
        near = any(self.audience & side and distance == wanted[side] for side in wanted)
        return distance != 0 and (near or not self.audience)


class Peer(NamedTuple):
    name: str
    public_key: bytes = b""
    """Empty if the protocol is not authenticated."""


class Progress(NamedTuple):
    phase: Phase
    round: int
    rounds: int
    cause: Cause
    peer: int | None
    awaited: tuple[int, ...]


class NotYet(LitePQCError):
    """The message is early. Hold it, and feed it again in a later round."""


class MessageRefused(LitePQCError):
    """Unless it is `fatal`, the member has dropped the message and goes on."""

    def __init__(self, text: str, progress: Progress) -> None:
        super().__init__(text)
        self.cause, self.peer = progress.cause, progress.peer
        self.fatal = progress.phase == Phase.FAILED


@dataclass
class Costs:
    """Of one run. They leave out the messages that were early or refused."""

    cycles: int = 0
    sent_bytes: int = 0
    received_bytes: int = 0


class Member:
    """A device that runs one member. `start` begins a run, and may be called again for each epoch.

    `random` is exactly what the library draws in that call. None is the device's generator.
    """

    def __init__(
        self,
        suite: Suite,
        target: str = "host",
        port: str | None = None,
        *,
        source_alone: bool = False,
    ) -> None:
        self.suite = suite
        self.roster: Sequence[Peer] = ()
        self.key: bytes | None = None
        """The group's key, once every member has confirmed it."""
        self.costs = Costs()
        self.refusals: list[MessageRefused] = []
        """What the last `deliver` dropped."""
        self._held: list[bytes] = []
        self._state: int | None = None
        self._port = port
        if suite.sealed:
            check_place(target, port)
        try:
            self._link = device.connect(target, suite.family_on(target), port)
        except TooLarge:
            masked = f" masked at order {suite.order}" if suite.order else ""
            signing = f" with {suite.signature}{masked}" if suite.authenticated else ""
            raise TooLarge(
                f"{suite.protocol}{signing} does not fit the memory of {target}; it runs on host"
            ) from None
        self._link.source_alone = source_alone

    def start(
        self,
        roster: Sequence[Peer],
        index: int,
        secret_key: bytes = b"",
        *,
        epoch: int = 0,
        context: bytes = b"",
        random: bytes | None = None,
    ) -> list[bytes]:
        """Wipes the last run, and returns the first messages to send.

        `secret_key` is an expanded key, or a sealed one if the suite says so.
        """
        self.suite.check_members(len(roster))
        keys = [peer.public_key for peer in roster]
        if self.suite.authenticated:
            self._check_keys(roster)
        if not 0 <= epoch < 2**32 or len(context) > LONGEST_CONTEXT:
            raise LitePQCError(
                f"an epoch has 32 bits, and a context at most {LONGEST_CONTEXT} bytes"
            )
        self.roster, self.key, self.costs = tuple(roster), None, Costs()
        self._held, self._state = [], None
        inputs = self.suite.start_inputs(
            [hashlib.sha3_256(key).digest() for key in keys], index, secret_key, epoch, context
        )
        return self._outgoing(self._call("start", inputs, random))

    def feed(self, message: bytes, *, random: bytes | None = None) -> list[bytes]:
        """Takes one message and returns those to send. Raises NotYet or MessageRefused."""
        header = Header.of(message)
        key = b""
        if self.suite.authenticated and header and header.sender < len(self.roster):
            key = self.roster[header.sender].public_key
        # One byte too many is enough for the verdict, and more might not fit the device.
        inputs = [message[: self.suite.longest_message + 1], key]
        try:
            reply = self._call("receive", inputs, random)
        except Refused as refusal:
            if refusal.status == LibraryStatus.NOT_YET:
                raise NotYet(refusal.cause) from None
            if refusal.status != LibraryStatus.MESSAGE:
                raise
            progress = self.progress()
            origin = "" if progress.peer is None else f"message from {self._name(progress.peer)}: "
            raise MessageRefused(origin + refusal.cause, progress) from None
        self.costs.received_bytes += len(message)
        return self._outgoing(reply)

    def deliver(self, message: bytes) -> list[bytes]:
        """`feed`, which holds early messages and raises only if the run has ended."""
        outgoing: list[bytes] = []
        self.refusals, waiting = [], [message]
        while waiting:
            offered = waiting.pop(0)
            try:
                sent = self.feed(offered)
            except NotYet:
                self._hold(offered)
            except MessageRefused as refusal:
                if refusal.fatal:
                    raise
                self.refusals.append(refusal)
            else:
                outgoing += sent
                if self._held:
                    waiting += self._release(self.progress().round)
        return outgoing

    def progress(self) -> Progress:
        *fields, flags = self._call("progress", (), b"").outputs
        phase, now, rounds, cause, peer = (int.from_bytes(f, "little", signed=True) for f in fields)
        awaited = tuple(index for index, flag in enumerate(flags) if flag)
        return Progress(
            Phase(phase), now, rounds, Cause(cause), peer if peer >= 0 else None, awaited
        )

    def timed_out(self) -> LitePQCError:
        """The error to raise when the caller's time has run out. It names those who are silent."""
        progress = self.progress()
        silent = ", ".join(map(self._name, progress.awaited))
        return LitePQCError(f"timed out in round {progress.round}: nothing came from {silent}")

    def connect(self) -> None:
        """Waits for the device, so that loading a board's firmware does not delay the first run."""
        self._call("describe", (), b"")

    def sign_mu(self, sealed_key: bytes, mu: bytes) -> bytes:
        """For a sealed member, whose key no other device can use. A run is not disturbed."""
        inputs = sealed_key, mu
        with naming_the_device(self._port):
            return self._link.call(self.suite.protocol, "sign-mu", inputs, random=None).outputs[0]

    def wipe(self) -> None:
        """Ends the run. The device stays ready for the next."""
        try:
            if self._state is not None:
                self._call("close", (), b"")
        finally:
            self._state = self.key = None
            self._held = []

    def close(self) -> None:
        """Wipes the member, if its device still answers."""
        try:
            self.wipe()
        except LitePQCError:
            pass
        finally:
            self._link.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_keys(self, roster: Sequence[Peer]) -> None:
        owners: dict[bytes, str] = {}
        for name, key in roster:
            if len(key) != self.suite.signer.public_key:
                raise LitePQCError(f"the public key of {name} is not for {self.suite.signature}")
            if key in owners:
                raise LitePQCError(f"{owners[key]} and {name} have the same public key")
            owners[key] = name

    def _call(self, operation: str, inputs: Sequence[bytes | int], random: bytes | None) -> Reply:
        try:
            reply = self._link.call(
                self.suite.protocol, operation, inputs, random=random, state=self._state
            )
        except Refused as refusal:
            self._state = refusal.state or self._state
            raise
        self._state = reply.state
        return reply

    def _outgoing(self, reply: Reply) -> list[bytes]:
        key, *messages = reply.outputs
        self.key = key or None
        self.costs.cycles += reply.cycles
        self.costs.sent_bytes += sum(map(len, messages))
        return messages

    def _name(self, index: int) -> str:
        return self.roster[index].name if index < len(self.roster) else f"member {index}"

    def _hold(self, message: bytes) -> None:
        sender = _header(message).sender
        count = sum(_header(held).sender == sender for held in self._held)
        if count < HELD_PER_PEER and message not in self._held:
            self._held.append(message)

    def _release(self, now: int) -> list[bytes]:
        due = [message for message in self._held if _header(message).round <= now]
        self._held = [message for message in self._held if _header(message).round > now]
        return due


def _header(message: bytes) -> Header:
    """Of a message that the library has parsed."""
    return Header(*_HEADER.unpack_from(message))


def exchange(members: Sequence[Member], first: Sequence[bytes]) -> None:
    """Carries the messages among members in the roster's order, from those that `start` gave."""
    queue = list(first)
    for message in queue:
        for index, member in enumerate(members):
            if _header(message).is_for(index):
                queue += member.deliver(message)
    for member in members:
        if member.key is None:
            raise member.timed_out()

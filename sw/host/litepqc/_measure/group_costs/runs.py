"""Whole groups, with every member on a target of its own."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from statistics import mean
from typing import NamedTuple

from litepqc._api.member import Cause, Member, MessageRefused, Peer, exchange
from litepqc._api.sealed_keys import check_place
from litepqc._base.errors import LitePQCError
from litepqc._catalog import find
from litepqc._catalog.groups import Suite
from litepqc._catalog.sealed import sealed_family
from litepqc._device.device import Device
from litepqc._device.link import Reply
from litepqc._measure.cases.groups import Keys

# At the thesis set one run in 30 may fail, so this many in a row mean a fault.
_MOST_TRIES = 6


class Row(NamedTuple):
    algorithm: str
    members: int
    member: int | None
    target: str
    cycles: int
    sent_bytes: int
    received_bytes: int
    rounds: int
    runs: int


def measure(
    suite: Suite,
    places: Sequence[tuple[str, str | None]],
    runs: int,
    report: Callable[[str], None],
    *,
    keygen: bool = False,
) -> list[Row]:
    """`places` has each member's target and port. `report` hears of runs that are repeated.

    With `keygen`, each member's cycles include those of making a signing key. If the suite is
    sealed, the members on `soc` make sealed keys, and the others have plain ones.
    """
    suites = [replace(suite, sealed=suite.sealed and target == "soc") for target, _ in places]
    extra = [0.0] * len(places)
    with Device("host") as host:
        keys = Keys(host, suite.signature, len(places))
    for index, (own, place) in enumerate(zip(suites, places, strict=True)):
        if own.sealed:
            check_place(*place)
        if own.sealed or keygen:
            made = _make_keys(own, *place, runs if keygen else 1)
            extra[index] = mean(reply.cycles for reply in made) if keygen else 0
            if own.sealed:
                keys.public[index], keys.secret[index] = made[0].outputs
    with ExitStack() as stack:
        members = [
            stack.enter_context(Member(own, *place))
            for own, place in zip(suites, places, strict=True)
        ]
        costs = []
        for _ in range(runs):
            _agree(members, keys, report)
            costs.append([member.costs for member in members])
        rounds = members[0].progress().rounds
    return [
        Row(
            suite.protocol,
            len(places),
            index,
            target,
            round(mean(run.cycles for run in own) + extra[index]),
            own[0].sent_bytes,
            own[0].received_bytes,
            rounds,
            runs,
        )
        for index, ((target, _), own) in enumerate(
            zip(places, zip(*costs, strict=True), strict=True)
        )
    ]


def _make_keys(suite: Suite, target: str, port: str | None, count: int) -> list[Reply]:
    family = sealed_family(find(suite.signature)) if suite.sealed else None
    with Device(target, port) as device:
        return [
            device.call(suite.signature, "keygen", random=None, family=family) for _ in range(count)
        ]


def _agree(members: Sequence[Member], keys: Keys, report: Callable[[str], None]) -> None:
    roster = [Peer(f"member {index}", key) for index, key in enumerate(keys.public)]
    for epoch in range(_MOST_TRIES):
        first = [
            message
            for index, member in enumerate(members)
            for message in member.start(roster, index, keys.secret[index], epoch=epoch)
        ]
        try:
            exchange(members, first)
            break
        except MessageRefused as refusal:
            expected = members[0].suite.thesis and refusal.cause == Cause.CONFIRMATION
            if not expected or epoch == _MOST_TRIES - 1:
                raise
            report(f"A run of {len(members)} members failed, and is repeated: {refusal}")
    if len({member.key for member in members}) != 1:
        raise LitePQCError("the members confirmed different keys")


def slowest(rows: Sequence[Row]) -> list[Row]:
    """One for each algorithm, size and target."""
    found: dict[tuple[int, str, str], Row] = {}
    for row in rows:
        kind = row.members, row.algorithm, row.target
        if kind not in found or row.cycles > found[kind].cycles:
            found[kind] = row
    return list(found.values())

"""The thesis's baselines: each member does an X25519 exchange with every other."""

import subprocess
import time
from collections.abc import Callable
from functools import cache
from statistics import median

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from litepqc._base import paths
from litepqc._build import programs
from litepqc._measure.group_costs.runs import Row

NAME, SIGNED_NAME = "pairwise X25519", "signed X25519"

_RUNS = 9


@cache
def _cycles_a_second() -> float:
    program = programs.firmware([paths.FIRMWARE / "run" / "cycle_rate.c"], "host")
    return median(map(float, subprocess.check_output([program]).split()))


def _cycles(work: Callable[[], object]) -> int:
    seconds = []
    for _ in range(_RUNS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return round(median(seconds) * _cycles_a_second())


def _new_share() -> tuple[X25519PrivateKey, bytes]:
    key = X25519PrivateKey.generate()
    return key, key.public_key().public_bytes_raw()


def row(members: int) -> Row:
    """One member's part, with the X25519 of `cryptography`. All members do the same."""
    peers = [_new_share()[1] for _ in range(members - 1)]

    def exchange() -> None:
        key, _ = _new_share()
        for peer in peers:
            key.exchange(X25519PublicKey.from_public_bytes(peer))

    sent, received = len(peers[0]), sum(map(len, peers))
    return Row(NAME, members, None, "host", _cycles(exchange), sent, received, 1, _RUNS)


def signed_row(members: int, *, keygen: bool = False) -> Row:
    """The same, where each member signs its share with Ed25519 and verifies every other's."""
    signer, (_, share) = Ed25519PrivateKey.generate(), _new_share()
    verifier, signature = signer.public_key(), signer.sign(share)

    def authenticate() -> None:
        (Ed25519PrivateKey.generate() if keygen else signer).sign(share)
        for _ in range(members - 1):
            verifier.verify(signature, share)

    unsigned = row(members)
    return unsigned._replace(
        algorithm=SIGNED_NAME,
        cycles=unsigned.cycles + _cycles(authenticate),
        sent_bytes=unsigned.sent_bytes + len(signature),
        received_bytes=unsigned.received_bytes + (members - 1) * len(signature),
    )

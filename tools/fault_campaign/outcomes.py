"""What a disturbed call has come to."""

from collections.abc import Sequence
from enum import Enum

from fault_campaign.experiments import Experiment
from litepqc._catalog.interface import Error, Result

_TELLING_BYTES = 4  # of a secret in a row
_TELLING_BITS = 8  # of the withheld key, in an output that is otherwise right


class Outcome(Enum):
    NO_EFFECT = "No effect"
    ALARM = "Alarm"
    CHECK = "Check"
    OTHER_ERROR = "Other error"
    SPOILED = "Spoiled"
    HANG = "Hang"
    WRONG_BUT_SAFE = "Wrong but safe"
    BAD = "Bad"


def _runs_of(data: bytes) -> set[bytes]:
    return {data[i : i + _TELLING_BYTES] for i in range(len(data) - _TELLING_BYTES + 1)}


def _leaks(experiment: Experiment, written: bytes, output: dict[int, int]) -> bool:
    if written and not _runs_of(written).isdisjoint(_runs_of(b"".join(experiment.secrets))):
        return True
    if not experiment.withheld:
        return False
    right, withheld = experiment.right[0], experiment.withheld
    mixed = all((byte ^ right[at]) & (byte ^ withheld[at]) == 0 for at, byte in output.items())
    return (
        mixed
        and sum((byte ^ right[at]).bit_count() for at, byte in output.items()) >= _TELLING_BITS
    )


def _is_known(experiment: Experiment, key: bytes) -> bool:
    """Whether a wrong shared secret has zeros or public bytes in it, and so may be guessed."""
    return not _runs_of(key).isdisjoint(_runs_of(experiment.ram))


def judge(
    experiment: Experiment,
    status: dict[str, int] | None,
    written: Sequence[tuple[int, int]],
    *,
    accepted: bool,
) -> Outcome:
    """There is no `status` after a hang. If `accepted`, the flip came behind the last attempt."""
    place = range(experiment.output.start, experiment.output.stop)
    output = {address - place.start: byte for address, byte in written if address in place}
    strays = any(address not in place for address, _ in written)
    right = [s for s in experiment.right if all(s[at] == byte for at, byte in output.items())]
    wrong = bool(output) and not right
    ending = status and (status["error"], status["result"])

    if _leaks(experiment, bytes(byte for _, byte in written), output):
        return Outcome.BAD
    if wrong and (not experiment.right or (experiment.signs and not accepted)):
        return Outcome.BAD
    if ending == (Error.NONE, Result.DONE):
        whole = len(output) == len(place) and not wrong
        if experiment.result is not Result.DONE or (experiment.signs and not whole):
            return Outcome.BAD
        if not whole and _is_known(
            experiment, bytes(output.get(at, 0) for at in range(len(place)))
        ):
            return Outcome.BAD
        same = whole and experiment.right[0] in right and not strays
        return Outcome.NO_EFFECT if same else Outcome.WRONG_BUT_SAFE
    if status is None:
        return Outcome.HANG
    if wrong or strays:
        return Outcome.SPOILED
    if ending == (Error.NONE, experiment.result):
        return Outcome.NO_EFFECT
    if status["error"] == Error.FAULT:
        return Outcome.ALARM
    return Outcome.CHECK if status["result"] == Result.FAULT else Outcome.OTHER_ERROR

"""The firmware image that serves a family of algorithms."""

from functools import cache
from pathlib import Path
from string import Template

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._build import programs
from litepqc._build.cache import digest, product
from litepqc._catalog import Algorithm, Family, families
from litepqc._catalog.boards import Board, board_named
from litepqc._catalog.families import SMALL
from litepqc._catalog.manifests import SERVICES

_TEMPLATE = paths.FIRMWARE / "family.c.in"
# The link's firmware uses under 3 KiB, and the largest families need what a user's program leaves.
_LEAST_STACK = 12 * 1024
_MASKED_STACK = 6 * 1024  # Such an image takes all the rest, and must fit a SoC with 148 KiB.


def self_tested() -> list[Algorithm]:
    """The first set of each family with keys. tools/generate_self_test.py writes their answers."""
    firsts = (family.algorithms[0] for family in families.listed())
    return [algorithm for algorithm in firsts if "keygen" in algorithm.operations]


def answer_symbol(name: str) -> str:
    return "known_" + name.lower().replace("-", "_")


def descriptor(algorithm: Algorithm) -> str:
    """The address of what describes an algorithm to its service."""
    if algorithm.parts:
        members = ", ".join(f".{member} = &{symbol}" for member, symbol in algorithm.parts)
        return f"&(const {SERVICES[algorithm.service]['parts']}){{{members}}}"
    return f"&{algorithm.symbol}" if algorithm.symbol else "NULL"


def _lengths(family: Family) -> dict[str, int]:
    return {"buffer": family.buffer_len, "state": family.memory_len}


def _family_source(family: Family, board: Board) -> str:
    """The definition of `family` in sw/firmware/service.h."""
    services = sorted({algorithm.service for algorithm in family.algorithms})
    kept = sorted({name for at in services for name in SERVICES.get(at, {}).get("state", ())})
    tested = [item.name for item in family.algorithms[:1] if item in self_tested()]
    answers = [answer_symbol(name) for name in (*tested, *family.tested_parts)]
    lengths = _lengths(family)
    if family.elastic:
        beside = family.buffer_len if family.elastic == "state" else 0
        lengths[family.elastic] = max(board.room_len - beside, 0)
    declarations = [
        *(f"extern const operation {service}_service[];" for service in services),
        *(f"extern const known_answer {answer};" for answer in answers),
    ]
    return Template(_TEMPLATE.read_text()).substitute(
        buffer_len=lengths["buffer"],
        workspace_len=family.workspace_len or 1,
        states=family.states or "LINK_MOST_STATES",
        state_len=" + ".join([*(f"sizeof({name})" for name in kept), str(lengths["state"] or 1)]),
        takes_ram=int(family.elastic is not None and board.name == "soc"),
        stack_len=_MASKED_STACK,
        spare_len=board.spare_len,
        declarations="\n".join(declarations),
        answers="".join(f"&{answer}, " for answer in answers),
        algorithms="\n".join(
            f'    {{"{item.name}", {item.service}_service, {descriptor(item)}}},'
            for item in family.algorithms
        ),
    )


@cache
def image(family: Family, build: str) -> Path:
    """Every service is compiled, and the linker keeps those that the family names."""
    if build == "soc" and SMALL in family.defines:
        raise LitePQCError("the small build is not for the SoC; run it with --on m4 or --on host")
    source = _family_source(family, board_named(build))
    folder = product("family", digest(source), lambda to: (to / "family.c").write_text(source))
    server = [
        path for at in ("", "services", "samplers") for path in (paths.FIRMWARE / at).glob("*.c")
    ]
    sources = [*sorted(server), *family.sources, folder / "family.c"]
    free = _MASKED_STACK + _lengths(family)[family.elastic] if family.elastic else _LEAST_STACK
    link_flags = [f"-Wl,--defsym=LEAST_STACK={free}"] if build == "soc" else []
    return programs.firmware(sources, build, dict(family.defines), link_flags=link_flags)

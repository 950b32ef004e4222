"""What firmware can be built for: each folder of sw/firmware/boards that has a board.toml."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._catalog import manifests
from litepqc._catalog.families import KIB

FOLDER = paths.FIRMWARE / "boards"


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    cpu: Literal["host", "rv32", "cortex-m4"]
    folders: tuple[Path, ...]
    """Its own, which has its memory map, and then those that it shares with other boards."""
    room_len: int
    """For a masked image's buffer and state. It is 0 for the SoC, which finds it at start-up."""
    spare_len: int
    """What the stack leaves of a second RAM."""
    flash: str | None
    """The command that stores an image on it."""

    def how_to_flash(self, image: Path) -> str:
        return str(self.flash).format(image=shlex.quote(str(image)))


def _board(path: Path) -> Board:
    manifest = manifests.read(path)
    return Board(
        manifest.get("name", path.parent.name),
        manifest["title"],
        manifest["cpu"],
        (path.parent, *(FOLDER / name for name in manifest.get("uses", ()))),
        manifest.get("room_kib", 0) * KIB,
        manifest.get("spare_kib", 0) * KIB,
        manifest.get("flash"),
    )


BOARDS = {board.name: board for board in map(_board, sorted(FOLDER.glob("*/board.toml")))}
FLASHED = {name: board for name, board in BOARDS.items() if board.flash}
"""The microcontroller boards, whose firmware the user stores."""
DEFAULT_FLASHED = FLASHED["stm32f407"]


def board_named(name: str) -> Board:
    if name not in BOARDS:
        known = ", ".join(BOARDS)
        raise LitePQCError(f"Firmware cannot be built for {name!r}; the targets are {known}.")
    return BOARDS[name]

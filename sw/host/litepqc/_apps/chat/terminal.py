"""The user's end: a prompt that messages do not tear, or plain lines in a pipe."""

import asyncio
import codecs
import io
import os
import select
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple, TextIO

import click

from litepqc._apps.chat.text import MOST_BYTES
from litepqc._base import files
from litepqc._base.errors import LitePQCError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_MOST_READ_AHEAD = 64
_LONGEST_LINE = len(codecs.BOM_UTF8) + MOST_BYTES + len(b"\r\n")

Now = Callable[[], int]


class Typed(NamedTuple):
    line: str
    moment: int
    """What `now` gave when the line was typed, or earlier if that is not known."""


class Terminal:
    """Names are bold and notices dim. A message is neither, so it cannot pass for them."""

    def message(self, name: str, line: str) -> None:
        _show(f"{click.style(name + ':', bold=True)} {line}", sys.stdout)

    def notice(self, line: str) -> None:
        _show(click.style(f"* {line}", dim=True), sys.stderr)


def _show(line: str, stream: TextIO) -> None:
    """A character that the terminal lacks must not let its sender end our chat."""
    click.echo(line.encode(stream.encoding, "backslashreplace").decode(stream.encoding), stream)


async def read_lines(name: str, lines: asyncio.Queue[Typed], now: Now) -> None:
    """Returns at the end of the input."""
    if sys.stdin is None:
        return
    if sys.stdin.isatty() and sys.stdout.isatty():
        await _prompt(name, lines, now)
    else:
        await _pipe(lines, now)


async def _prompt(name: str, lines: asyncio.Queue[Typed], now: Now) -> None:
    """It never waits for the queue, so each line is seen as it is entered."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.input.vt100 import Vt100Input
    from prompt_toolkit.patch_stdout import patch_stdout

    class Keyboard(Vt100Input):
        """It stays raw between prompts, and while a message is printed.

        In its usual mode a terminal cuts a paste at 4,095 bytes, and swallows Ctrl-D.
        """

        def cooked_mode(self) -> AbstractContextManager[None]:
            return nullcontext()

    keyboard = Keyboard(sys.stdin)
    session: PromptSession[str] = PromptSession(
        [("bold", f"{name}: ")], interrupt_exception=click.Abort, input=keyboard
    )
    with keyboard.raw_mode(), patch_stdout(raw=True), suppress(EOFError):
        while True:
            # A paste can hold several lines.
            for line in (await session.prompt_async(handle_sigint=False)).splitlines():
                lines.put_nowait(Typed(line, now()))


class _Input(io.RawIOBase):
    """Bytes that were waiting may be of any age, so only an empty input moves `moment` on."""

    def __init__(self, descriptor: int, now: Now) -> None:
        self._descriptor, self._now = descriptor, now
        self.moment = self._last_empty = 0

    def look(self) -> bool:
        """Whether the input is empty. If it is, whatever comes next is no older than this."""
        moment = self._now()
        if empty := not select.select([self._descriptor], [], [], 0)[0]:
            self._last_empty = moment
        return empty

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self.look():
            select.select([self._descriptor], [], [])
            self._last_empty = self._now()
        self.moment = self._last_empty
        return os.readv(self._descriptor, [buffer])


def _lines_of(source: _Input) -> Iterator[Typed]:
    file = io.BufferedReader(source)
    while line := file.readline(_LONGEST_LINE):
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise LitePQCError("the input is UTF-16 text; save it as UTF-8")
        text = line.decode("utf-8-sig", errors="surrogateescape")
        source.look()  # Now, since an answer to this line may come before our next read.
        yield Typed(text.removesuffix("\n").removesuffix("\r"), source.moment)
        while line and not line.endswith(b"\n"):  # It is too long, and is refused.
            line = file.readline(MOST_BYTES)


async def _pipe(lines: asyncio.Queue[Typed], now: Now) -> None:
    """By a thread, since the event loop cannot watch a regular file."""
    loop = asyncio.get_running_loop()
    ended: asyncio.Queue[LitePQCError | None] = asyncio.Queue()

    async def take(typed: Typed) -> None:
        lines.put_nowait(typed)
        if lines.qsize() >= _MOST_READ_AHEAD:
            await lines.join()

    def read() -> None:
        fault = None
        with suppress(CancelledError, RuntimeError):  # The chat has ended first.
            try:
                with files.explained("read", "standard input"):
                    for typed in _lines_of(_Input(sys.stdin.fileno(), now)):
                        asyncio.run_coroutine_threadsafe(take(typed), loop).result()
            except LitePQCError as error:
                fault = error
            loop.call_soon_threadsafe(ended.put_nowait, fault)

    threading.Thread(target=read, daemon=True).start()
    if fault := await ended.get():
        raise fault

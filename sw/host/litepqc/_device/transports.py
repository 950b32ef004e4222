"""What carries the link's bytes."""

import os
import selectors
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import Protocol

from litepqc._base.errors import LitePQCError


class LinkError(LitePQCError):
    """The device could not be reached, or no intact reply came."""


class DeviceReset(LinkError):
    """A board's boot ROM speaks, so the firmware is gone."""


class Transport(Protocol):
    """A byte stream that may lose or change bytes. Its methods raise LinkError once it is gone."""

    patience: float
    """The seconds that a reply may take to start."""
    gap: float
    """The seconds of silence after which no more of a frame is coming."""
    attempts: int
    """How many times a request is worth sending."""

    def send(self, data: bytes) -> None: ...

    def receive(self, timeout: float) -> bytes:
        """Some bytes, or none if the time runs out."""

    def close(self) -> None: ...


class ProcessTransport:
    """The standard input and output of a simulator, or of firmware built for the host."""

    attempts = 1  # A pipe loses nothing.

    def __init__(self, command: Sequence[str], patience: float, gap: float) -> None:
        self.patience, self.gap = patience, gap
        # In a session of its own, Ctrl-C reaches only us, and we end it.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._input.fileno(), False)

    def send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            if not ready(self._input.fileno(), selectors.EVENT_WRITE, self.patience):
                raise LinkError(f"the device took no input for {self.patience:g} s")
            try:
                rest = rest[os.write(self._input.fileno(), rest) :]
            except BrokenPipeError:
                raise self._stopped() from None

    def receive(self, timeout: float) -> bytes:
        if not ready(self._output.fileno(), selectors.EVENT_READ, timeout):
            return b""
        if data := os.read(self._output.fileno(), 1 << 16):
            return data
        raise self._stopped()

    def relay(self, said: bytes) -> int:
        """Join it to our standard input and output, after `said`, and return its exit status."""

        def feed() -> None:
            with suppress(LinkError, OSError, ValueError), closing(self._input):
                while data := os.read(sys.stdin.fileno(), 1 << 16):
                    self.send(data)

        threading.Thread(target=feed, daemon=True).start()
        for data in chain([said], iter(lambda: os.read(self._output.fileno(), 1 << 16), b"")):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        return self._process.wait()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._input.close()
        self._output.close()

    def _stopped(self) -> LinkError:
        status = self._process.wait()
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return LinkError(f"the device stopped with {how}")


def ready(descriptor: int, event: int, timeout: float) -> bool:
    with selectors.PollSelector() as selector:
        selector.register(descriptor, event)
        return bool(selector.select(timeout))

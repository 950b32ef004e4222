"""Loading a program into a board, by the serial boot protocol of sw/firmware/boot/boot.c.

LiteX's own uploader takes over the terminal, ends the process on an error, and has no time-outs.
"""

import binascii
import re
import time
from collections.abc import Iterator

from litepqc._base.errors import LitePQCError
from litepqc._catalog.boot_image import HEADER_BYTES, LOAD_ADDRESS
from litepqc._catalog.boot_rom import REFUSAL, RESTART
from litepqc._device.frames import BOOT_REQUEST
from litepqc._device.serial_port import SerialTransport
from litepqc._device.transports import LinkError, Transport

ANSWER = b"z6IHG7cYDID6o\n"
_LOAD, _JUMP = b"\1", b"\2"
_SUCCESS, _ERROR = b"K", b"E"
_MOST_DATA = 251
_FRAME_ATTEMPTS = 6
_LONGEST_REFUSAL = 200
# The ROM drops half a frame after 0.25 s of silence, and gives up on us after 2 s.
_SETTLE_SECONDS, _REPLY_SECONDS = 0.3, 1.2


class BootRefused(LitePQCError):
    """The boot ROM would not start the firmware, and said why."""


class _Interrupted(Exception):
    """The load has to start again. The text says why."""


def load(port: SerialTransport, image: bytes) -> None:
    """Reset the board and start `image`."""
    for _ in range(port.attempts):
        try:
            _greet(port)
            _send(port, list(_load_frames(image)))
            port.send(_frame(_JUMP))
            reply = port.receive(port.pace.restart, most=1)
            if reply == _SUCCESS:
                return
            _raise_refusal(port, reply, port.pace.gap, f"{port.name}: ")
            cause = "the boot ROM did not start the firmware"
        except _Interrupted as interruption:
            cause = str(interruption)
    raise LinkError(f"{port.name}: {cause}")


def preloaded_frames(image: bytes) -> list[bytes]:
    """For a ROM with a key whose RAM has all of `image` but the header. The last is JUMP."""
    last = max(len(image) - 1, 0)
    return [load_frame(0, image[:HEADER_BYTES]), load_frame(last, image[last:]), _frame(_JUMP)]


def start_preloaded(simulator: Transport, image: bytes) -> bytes:
    """Send those frames, and return what the firmware has said so far."""
    frames, heard = preloaded_frames(image), b""
    while BOOT_REQUEST not in heard:  # The simulator fills the RAM once the ROM waits.
        heard += _more(simulator)
    simulator.send(ANSWER + b"".join(frames))
    # More requests may have crossed our answer.
    while len(replies := re.sub(rb"^[^KE]*", b"", heard)) < len(frames):
        heard += _more(simulator)
    if not replies.startswith(_SUCCESS * len(frames)):
        _raise_refusal(simulator, replies[len(frames) - 1 :], simulator.gap)
        raise LinkError("the boot ROM did not start the firmware")
    return replies[len(frames) :]


def _more(simulator: Transport) -> bytes:
    if data := simulator.receive(simulator.patience):
        return data
    raise LinkError("the boot ROM fell silent")


def _raise_refusal(port: Transport, reply: bytes, gap: float, place: str = "") -> None:
    """If this answer to JUMP is the start of one."""
    while reply[:1] == _ERROR and b"\n" not in reply and len(reply) < _LONGEST_REFUSAL:
        if not (more := port.receive(gap)):
            break
        reply += more
    if line := re.match(_ERROR + b"(" + REFUSAL + rb"[ -~]+)\n", reply):
        raise BootRefused(f"{place}the boot ROM {line[1].decode()}")


def _frame(command: bytes, offset: int = 0, data: bytes = b"") -> bytes:
    body = command + (LOAD_ADDRESS + offset).to_bytes(4, "big") + data
    return bytes([len(body) - 1]) + binascii.crc_hqx(body, 0).to_bytes(2, "big") + body


def load_frame(offset: int, data: bytes) -> bytes:
    return _frame(_LOAD, offset, data)


def _load_frames(image: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(image):
        data = image[at : at + _MOST_DATA]
        while RESTART in (frame := load_frame(at, data)):  # It would reset the board.
            data = data[:-1]
        yield frame
        at += len(data)


def _greet(port: SerialTransport) -> None:
    port.send(RESTART)
    deadline = time.monotonic() + port.pace.restart
    heard, answered, silent = b"", False, True
    while (left := deadline - time.monotonic()) > 0:
        heard = heard[-len(BOOT_REQUEST) :] + port.receive(left)
        silent = silent and not heard
        if answered and heard.endswith(_SUCCESS):
            return
        if heard.endswith(BOOT_REQUEST):
            # An empty frame, since both must fit the FIFO of a ROM that is still wiping RAM.
            port.send(ANSWER + _frame(_LOAD))
            heard, answered = b"", True
    if silent:
        raise _Interrupted("nothing answers; is the bitstream loaded (`make load`)?")
    raise _Interrupted("what answers is not LitePQC's boot ROM, or the line is too noisy")


def _send(port: SerialTransport, frames: list[bytes]) -> None:
    at = reached = failures = 0
    while at < len(frames):
        port.send(frames[at])
        reply = port.receive(_REPLY_SECONDS)
        if reply == _SUCCESS:
            at += 1
            if at > reached:
                reached, failures = at, 0
            continue
        reply += _settle(port)
        if BOOT_REQUEST in reply:
            raise _Interrupted("the board was reset while it took the firmware")
        failures += 1
        if failures == _FRAME_ATTEMPTS:
            if reply == _ERROR:
                raise LinkError(f"{port.name}: the firmware does not fit the board's RAM")
            raise _Interrupted("the line is too noisy to load the firmware, or has gone silent")
        # Replies have no numbers, so noise may have passed for the last frame's.
        at = max(at - 1, 0)


def _settle(port: SerialTransport) -> bytes:
    """What comes until the line is quiet, or for as long as the ROM would wait."""
    heard, deadline = b"", time.monotonic() + _REPLY_SECONDS
    while time.monotonic() < deadline and (data := port.receive(_SETTLE_SECONDS)):
        heard += data
    return heard

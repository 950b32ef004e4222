"""What a host has to know of a board's boot ROM, besides LiteX's serial boot protocol."""

import struct
import zlib

RESTART = b"\xf7\xf6LitePQC:reset\n"
"""Sent to the UART, this resets the SoC, whatever its firmware is doing.

No frame of the link holds the first two bytes together. The first must not come again in it.
"""

REFUSAL = b"refused the firmware: "
"""The ROM's answer to JUMP may be an error and a line with these words and the reason."""

# Behind the largest ECP5 bitstream (2.3 MB), and inside the smallest ULX3S flash (4 MiB).
FLASH_OFFSET = 3 << 20
FLASH_MAGIC = int.from_bytes(b"LPQF", "little")
FLASH_VERSION = 1
MOST_RAM_BYTES = 256 * 1024
STACK_BYTES = 1024
"""The ROM's stack, at the top of RAM, where nothing may be loaded."""


def flash_record(image: bytes) -> bytes:
    """What belongs at FLASH_OFFSET for the ROM to start `image`."""
    return struct.pack("<4I", FLASH_MAGIC, FLASH_VERSION, len(image), zlib.crc32(image)) + image

"""What the boot ROM gets from a key and a least version, and which engines can use them."""

import struct
from pathlib import Path

from litepqc._base.errors import LitePQCError
from litepqc._build import cache
from litepqc._catalog.boot_image import CONTEXT, Policy, in_words
from litepqc._catalog.boot_rom import STACK_BYTES
from litepqc._catalog.engines import Shape
from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import Opcode

# FIPS 204, line 5 of Algorithm 3.
_MESSAGE_PREFIX = bytes([0, len(CONTEXT)]) + CONTEXT


def _program_bit(policy: Policy, shape: Shape) -> int:
    return shape.with_programs([f"{policy.signer.algorithm} verify"]).programs


def check_engine(policy: Policy, shape: Shape) -> None:
    """Refuse an engine on which the ROM could start nothing."""
    if shape.lanes == 0:
        raise LitePQCError("A boot key needs the engine, which checks the signatures.")
    if not shape.programs & _program_bit(policy, shape):
        raise LitePQCError(
            f"The boot key needs the program {policy.signer.algorithm} verify, "
            "and this engine is built without it."
        )


def defines(policy: Policy) -> dict[str, int]:
    major, minor, revision, build = policy.least
    (run,) = encode(Opcode.RUN, number=_program_bit(policy, Shape()).bit_length() - 1)
    return {
        "BOOT_KEY_LEN": len(policy.public_key),
        "BOOT_SIGNATURE_LEN": policy.signer.signature_bytes,
        "BOOT_CONTEXT_LEN": len(_MESSAGE_PREFIX),
        "BOOT_STACK_LEN": STACK_BYTES,
        "BOOT_LEAST_RELEASE": major << 24 | minor << 16 | revision,
        "BOOT_LEAST_BUILD": build,
        "BOOT_RUN": run,
    }


def source(policy: Policy) -> Path:
    """A C file with the constants that locked.c and verdict.S name."""
    arrays = {
        "boot_key": policy.public_key,
        "boot_context": _MESSAGE_PREFIX,
        "boot_signer": policy.signer.announcement(),
    }
    text = (
        f"#include <stdint.h>\nconst uint32_t boot_trailer_len = {policy.signer.trailer_bytes};\n"
    )
    for name, data in arrays.items():
        words = struct.iter_unpack("<I", in_words(data))
        text += f"const uint32_t {name}[] = {{{', '.join(hex(word) for (word,) in words)}}};\n"
    folder = cache.product(
        "boot_key", cache.digest(text), lambda to: (to / "key.c").write_text(text)
    )
    return folder / "key.c"

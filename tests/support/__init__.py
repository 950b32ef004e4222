"""What the tests share. No test file imports another.

A module named *_api calls the C library in this process, *_probe drives a C program in programs/,
and *_cases and *_inputs make test data.
"""

from pathlib import Path

SOC_PROGRAMS = Path(__file__).with_name("soc_programs")

RELEASE_FILES = Path(__file__).with_name("release_files")
"""Each format that users store, as its first release wrote it. Never make these files again."""
RELEASE_MESSAGE = b"Written by the first release.\n"
"""What SETLA's messages hold, and what the flash record's program prints."""

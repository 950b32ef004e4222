"""The results that a command may replace without --force, known by how their files start."""

import re
from pathlib import Path
from typing import NamedTuple

_HEAD_BYTES = 4096


class Kind(NamedTuple):
    name: str
    start: bytes
    """A regular expression."""

    def holds(self, path: Path) -> bool:
        """An empty file counts: it is what mktemp or a failed run leaves."""
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        return not head or re.match(self.start, head, re.DOTALL) is not None


ROWS = Kind(
    "a report",
    rb'\[\s*\{(?:(?=[^}]*"algorithm":)(?=[^}]*"cycles":)|(?=[^}]*"table":)(?=[^}]*"unit":))',
)
TLS_ROWS = Kind("a report", rb'\{(?=[^}]*"rounds":)(?=[^}]*"rows":)')
# As Matplotlib starts each format. A document that merely includes a chart starts otherwise.
CHART = Kind(
    "a chart",
    rb"\x89PNG.{37}Software\0Matplotlib"
    rb"|%PDF-1\.4\n%\xac\xdc \xab\xba\n"
    rb"|<\?xml.{,1000}<dc:title>Matplotlib v",
)
# The tag and the fixed length of FST's header block.
WAVEFORM = Kind("a waveform", rb"\0{7}\x01\x49")
TRACE = Kind("a trace", rb"[ia]\0\0\0")
PROFILE = Kind("a profile", rb"estimated cycles +instructions +function\n")
ARRAY = Kind("a NumPy array", rb"\x93NUMPY")
T_TEST = Kind("a t-test", rb"PK\x03\x04.{26}version\.npy")

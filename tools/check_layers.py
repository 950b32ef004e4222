"""Holds the C library's layers: what each file may include, and who may name a back end."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from litepqc._base import paths

_BASE = ("base/", "include/")
_RING = ("ring/", *_BASE)
_MATH = ("math/", *_RING)
_SCHEME = ("schemes/*", *_MATH)
_API = ("api/", *_SCHEME)
_KERNELS = ("backends/kernels.h", *_RING)

MAY_INCLUDE = {
    "protocols/": ("protocols/", *_API),
    "api/": ("backends/start.h", *_API),
    "schemes/standard/": ("schemes/standard/", *_SCHEME),
    "schemes/research/": ("schemes/research/", *_SCHEME),
    "schemes/*": _SCHEME,
    "math/": _MATH,
    "backends/start.c": ("backends/", *_RING),
    "backends/engine/": ("backends/engine/", "engine/", *_RING),
    "backends/portable/": ("backends/portable/", "backends/cortex_m4/", *_KERNELS),
    "backends/cortex_m4/": ("backends/cortex_m4/", *_KERNELS),
    "backends/*": _RING,
    "ring/": _RING,
    "engine/": ("engine/", *_BASE),
    "base/": _BASE,
    "nist/": ("nist/", "include/"),
    "include/": ("include/",),
}
"""A file follows the first row that covers it. `folder/*` leaves out the folders within."""

MAY_NAME = {
    r"lpqc_engine_\w+": ("backends/engine/", "backends/start.c"),
    r"lpqc_portable_\w+": ("backends/portable/", "backends/start.c"),
    r"lpqc_m4_\w+|lpqc_\w*kernels|(?:->|\.)(?:kernels|twiddles|twists)": (
        "backends/",
        "ring/operands.h",
    ),
    r"backend_": ("backends/", "include/litepqc/context.h"),
    r"backend_number_": ("backends/start.c", "ring/fused.h", "include/litepqc/context.h"),
    r"lpqc_active_backend|LPQC_BACKEND_\w+": (
        "backends/start.c",
        "api/context.c",
        "api/random.c",
        "include/",
        "nist/",
    ),
    r"LPQC_ENGINE": ("backends/", "base/"),
    r"ops_": ("backends/start.c", "ring/", "api/", "include/"),
    r"variable_time_\w+": (),
}
"""The words by which code could go round the seam or reach a benchmark's sampler, and the files
that may use each."""

_SOURCES = (".c", ".h", ".inc", ".S", ".mac")


def covers(place: str, name: str) -> bool:
    if place.endswith("*"):
        return name.rpartition("/")[0] == place.removesuffix("/*")
    return name.startswith(place) if place.endswith("/") else name == place


def code(path: Path) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", " ", path.read_text(), flags=re.DOTALL)


def included(root: Path, path: Path) -> Iterator[str]:
    """The library's files that this includes. A generated one stands for its includes."""
    for text in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', code(path), re.MULTILINE):
        places = ((folder / text).resolve() for folder in (path.parent, root, root / "include"))
        if found := next(filter(Path.is_file, places), None):
            name = found.relative_to(root).as_posix() if found.is_relative_to(root) else text
            yield from included(root, found) if name.startswith("generated/") else [name]


def faults_of(root: Path, name: str) -> Iterator[str]:
    layer = next((place for place in MAY_INCLUDE if covers(place, name)), None)
    if layer is None:
        yield f"{name} lies in no layer"
        return
    for header in included(root, root / name):
        if not any(covers(place, header) for place in MAY_INCLUDE[layer]):
            yield f"{name} may not include {header}"
    text = code(root / name)
    for words, places in MAY_NAME.items():
        found = re.search(rf"(?:\b|(?=[-.]))(?:{words})\b", text)
        if found and not any(covers(place, name) for place in places):
            yield f"{name} may not name {found[0]}"


def faults(root: Path) -> list[str]:
    """Generated sources are exempt: they tie each ring to its kernels."""
    root = root.resolve()
    files = (path for path in sorted(root.rglob("*")) if path.suffix in _SOURCES)
    names = (path.relative_to(root).as_posix() for path in files)
    written = (name for name in names if not name.startswith("generated/"))
    return [fault for name in written for fault in faults_of(root, name)]


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else paths.LIBRARY)) or 0)

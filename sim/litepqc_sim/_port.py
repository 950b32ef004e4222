"""The C library, built so that its driver talks to a simulator."""

import ctypes
import os
from collections.abc import Callable
from ctypes import c_char, c_size_t
from functools import cache
from pathlib import Path
from typing import Any

from litepqc._build import programs
from litepqc_sim._headers import API, declarations, filled

NATIVE = Path(__file__).resolve().parent / "native"
DEFINES = {"LPQC_ENGINE": 1, "LPQC_ENGINE_HOOKS": 1}
_WORKSPACE_LEN = 1 << 18

_DECLARED = declarations(NATIVE / "sim_port.h", NATIVE / "controls.h")
Port = _DECLARED.sim_port
Controls = _DECLARED.sim_controls


@cache
def library() -> ctypes.CDLL:
    """The library with both back ends, and the hooks of native/port.c."""
    path = programs.shared_library(extra_sources=[NATIVE / "port.c"], defines=DEFINES)
    code = ctypes.CDLL(str(path))
    code.lpqc_status_text.restype = ctypes.c_char_p
    return code


def connect(port: ctypes.Structure) -> None:
    """From now on, the library's driver reaches the engine behind `port`."""
    ctypes.pointer(Port.in_dll(library(), "lpqc_sim_port"))[0] = port


def status_text(status: int) -> str:
    return str(library().lpqc_status_text(status).decode())


def _c_arguments(value: object) -> list[object]:
    if isinstance(value, str):
        return [ctypes.byref(c_char.in_dll(library(), value))]
    if isinstance(value, bytes):
        return [value, c_size_t(len(value))]
    if isinstance(value, bytearray | memoryview):
        return [(c_char * len(value)).from_buffer(value), c_size_t(len(value))]
    return [c_size_t(value) if isinstance(value, int) else value]


class Context:
    """An lpqc_context on the engine behind `port`. Its hooks are this object's attributes.

    Without `hooks` it has a random source alone. `settings` are further members of lpqc_config.
    """

    def __init__(
        self,
        port: ctypes.Structure,
        random: Callable[[int], bytes] = os.urandom,
        *,
        hooks: bool = True,
        **settings: int,
    ) -> None:
        self.random = random
        self.wait: Callable[[], int] = lambda: 0
        self.locks = self.unlocks = 0
        self._port = port
        self._memory = ctypes.pointer(API.lpqc_context())
        self._workspace = bytearray(_WORKSPACE_LEN)
        self._config: Any = None
        given = {"lock": self._lock, "unlock": self._unlock, "wait": lambda _: self.wait()}
        self._settings: dict[str, object] = {**(given if hooks else {}), **settings}

    def _start(self) -> int:
        config = filled(
            API.lpqc_config,
            workspace=(c_char * len(self._workspace)).from_buffer(self._workspace),
            workspace_len=len(self._workspace),
            backend=API.LPQC_BACKEND_ENGINE,
            random=self._draw,
            **self._settings,
        )
        status = int(library().lpqc_init(self._memory, ctypes.byref(config)))
        self._config = None if status else config
        return status

    def _draw(self, _: int, out: Any, length: int) -> int:
        try:
            data = bytes(self.random(length))
        except Exception:  # It cannot pass through C, so it becomes LPQC_ERR_RANDOM.
            return 1
        ctypes.memmove(out, data, min(length, len(data)))
        return len(data) != length

    def _lock(self, _: int) -> None:
        self.locks += 1

    def _unlock(self, _: int) -> None:
        self.unlocks += 1

    def call(self, function: str, *arguments: object) -> int:
        """Call a function that takes the context first, and return its status.

        A string is the address of that symbol, and a buffer is a pointer and a length.
        """
        connect(self._port)
        if self._config is None and (status := self._start()):
            return status
        flat = [item for value in arguments for item in _c_arguments(value)]
        return int(getattr(library(), function)(self._memory, *flat))

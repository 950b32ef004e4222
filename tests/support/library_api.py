"""The public C API through ctypes. Every call checks that nothing around a buffer changes."""

import ctypes as c
from enum import IntEnum
from functools import cache

import pytest

from litepqc._build import programs
from litepqc_sim._headers import API, filled

GUARD, UNWRITTEN = b"\xa5" * 16, b"\x5a"

_ERRORS = {
    name.removeprefix("LPQC_ERR_"): value
    for name, value in vars(API).items()
    if name.startswith("LPQC_ERR_")
}
Status = IntEnum("Status", {"OK": API.LPQC_OK, **_ERRORS})
# A call that ends with one of these has written nothing.
REFUSALS = [
    Status[name]
    for name in ("ARGUMENT", "LENGTH", "STATE", "WORKSPACE", "CAPACITY", "ONE_USE", "LEFT_OUT")
]


@cache
def library():
    return c.CDLL(str(programs.shared_library()))


def function(name, result=c.c_int):
    found = library()[f"lpqc_{name}"]
    found.restype = result
    return found


def descriptor(name):
    return c.byref(c.c_char.in_dll(library(), f"lpqc_{name}"))


def structure(name, /, **members):
    """A pointer to a new lpqc_<name>."""
    return c.pointer(filled(getattr(API, f"lpqc_{name}"), **members))


def opaque(name):
    """The zeroed bytes of an lpqc_<name>, whose members are private."""
    private = getattr(API, f"lpqc_{name}")()
    return (c.c_uint8 * c.sizeof(private)).from_buffer(private)


def info_of(kind, algorithm):
    result = c.POINTER(getattr(API, f"lpqc_{kind}_info"))
    return function(f"{kind}_get_info", result)(algorithm).contents


def statistics(context):
    return function("get_statistics", API.lpqc_statistics)(context)


class Buffer:
    """Stands for a pointer and a length among a call's arguments."""

    def __init__(self, content, offset=0):
        self.front, self.length = GUARD + GUARD[:offset], len(content)
        self.memory = c.create_string_buffer(self.front + bytes(content) + GUARD)
        self.pointer = c.c_void_p(c.addressof(self.memory) + len(self.front))

    @property
    def content(self):
        raw = self.memory.raw[:-1]
        assert raw.startswith(self.front) and raw.endswith(GUARD), "a write outside a buffer"
        return raw[len(self.front) : -len(GUARD)]


class Output(Buffer):
    def __init__(self, length, offset=0):
        super().__init__(UNWRITTEN * length, offset)


class CallError(Exception):
    def __init__(self, status):
        super().__init__(status.name)
        self.status = status


def refusal(call, *arguments, **given):
    """The status with which a call fails."""
    with pytest.raises(CallError) as caught:
        call(*arguments, **given)
    return caught.value.status


def failure(status, outputs):
    """The error to raise, once the outputs are seen to be as that status promises."""
    assert all(out == (UNWRITTEN if status in REFUSALS else b"\0") * len(out) for out in outputs)
    return CallError(status)


def status_of(name, *arguments):
    """Calls lpqc_<name>. No input may change."""
    flat = []
    for item in arguments:
        flat += [item.pointer, c.c_size_t(item.length)] if isinstance(item, Buffer) else [item]
    inputs = [(item, item.content) for item in arguments if type(item) is Buffer]
    status = Status(function(name)(*flat))
    assert all(item.content == before for item, before in inputs), "an input changed"
    return status


class Context:
    """Its random source gives out `entropy`, and fails when that is too short."""

    def __init__(self, workspace_len=0, offset=0, has_random=True):
        self.offset, self.entropy = offset, b""
        self.workspace = Buffer(bytes(workspace_len), offset)
        self._as_parameter_ = opaque("context")
        self._config = structure(
            "config",
            workspace=self.workspace.pointer,
            workspace_len=workspace_len,
            random=self._draw if has_random else None,
        )
        assert status_of("init", self, self._config) == Status.OK

    def _draw(self, _user, out, length):
        drawn, self.entropy = self.entropy[:length], self.entropy[length:]
        c.memmove(out, drawn, len(drawn))
        return len(drawn) < length

    def call(self, name, *arguments):
        """Bytes are inputs, and a number is an output's length. Returns the outputs."""
        kinds = {bytes: Buffer, bytearray: Buffer, int: Output}
        given = [kinds[type(a)](a, self.offset) if type(a) in kinds else a for a in arguments]
        status = status_of(name, self, *given)
        outputs = [item.content for item in given if isinstance(item, Output)]
        assert self.workspace.content == bytes(self.workspace.length), "the workspace is not wiped"
        if status != Status.OK:
            raise failure(status, outputs)
        return outputs


class Algorithm:
    """A descriptor of some `kind`, such as "kem", and a context with the workspace for it."""

    kind = ""

    def __init__(self, name, **context):
        self._as_parameter_ = descriptor(name)
        self.info = info_of(self.kind, self)
        self.workspace_len = function(f"{self.kind}_workspace_len", c.c_size_t)(self)
        self.context = Context(**{"workspace_len": self.workspace_len, **context})

    def call(self, operation, *arguments, entropy=b""):
        self.context.entropy = entropy
        return self.context.call(f"{self.kind}_{operation}", self, *arguments)

    def keygen(self, entropy):
        return self.call(
            "keygen", self.info.public_key_len, self.info.secret_key_len, entropy=entropy
        )

    def keygen_from_seed(self, seed):
        return self.call(
            "keygen_from_seed", self.info.public_key_len, self.info.secret_key_len, seed
        )


class Kem(Algorithm):
    kind = "kem"

    def encaps(self, key, entropy):
        sizes = self.info.ciphertext_len, self.info.shared_secret_len
        return self.call("encaps", *sizes, key, entropy=entropy)

    def decaps(self, ciphertext, key):
        return self.call("decaps", self.info.shared_secret_len, ciphertext, key)[0]

    def decaps_from_seed(self, ciphertext, seed):
        return self.call("decaps_from_seed", self.info.shared_secret_len, ciphertext, seed)[0]

    def keygen_once(self, entropy):
        """The public key, and a OneUseKey."""
        key = OneUseKey(self)
        public_key, _ = self.call(
            "keygen_once", self.info.public_key_len, key, key.storage, entropy=entropy
        )
        return public_key, key


class OneUseKey:
    def __init__(self, kem):
        self.kem, self._as_parameter_ = kem, opaque("one_use_key")
        self.storage = Output(kem.info.secret_key_len, kem.context.offset)

    def decaps(self, ciphertext):
        length = self.kem.info.shared_secret_len
        return self.kem.context.call("kem_decaps_once", length, ciphertext, self)[0]


class Stream:
    """A hash in progress; cSHAKE if a name and a customisation are given."""

    def __init__(self, context, name, *custom):
        self.context, self._as_parameter_ = context, opaque("hash_state")
        context.call(
            "hash_start_custom" if custom else "hash_start", self, descriptor(name), *custom
        )

    def absorb(self, data):
        self.context.call("hash_absorb", self, data)
        return self

    def squeeze(self, length):
        return self.context.call("hash_squeeze", self, length)[0]


def digest(context, name, data, length):
    return context.call("hash_digest", descriptor(name), length, data)[0]

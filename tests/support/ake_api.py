"""litepqc/ake.h through ctypes."""

import ctypes as c
from random import Random

from support.library_api import (
    UNWRITTEN,
    Buffer,
    CallError,
    Context,
    Output,
    Status,
    descriptor,
    function,
    opaque,
    status_of,
    structure,
)

KEYS = ("secret_key", "public_key", "peer_public_key")
LABELS = ("identity", "peer_identity", "context")
ENTROPY_LEN = 4096


def require(status):
    if status != Status.OK:
        raise CallError(status)


class Ake:
    """Its parts are symbols, without lpqc_."""

    def __init__(self, offset=0, **parts):
        self._as_parameter_ = structure("ake", **{part: descriptor(parts[part]) for part in parts})
        self.info = structure("ake_info").contents
        require(status_of("ake_get_info", self, c.byref(self.info)))
        self.context = Context(function("ake_workspace_len", c.c_size_t)(self), offset)
        self.passes = sum(length > 0 for length in self.info.message_len)

    @classmethod
    def registered(cls, algorithm, offset=0):
        members = algorithm.parts
        return cls(offset, **{part: symbol.removeprefix("lpqc_") for part, symbol in members})

    def keygen(self, entropy):
        self.context.entropy = entropy
        return self.context.call(
            "ake_keygen", self, self.info.public_key_len, self.info.secret_key_len
        )


class Session:
    def __init__(self, ake, role, others=(), /, **fields):
        self.ake, self._as_parameter_ = ake, opaque("ake_session")
        fields = {"memory": bytes(ake.info.memory_len), **fields}
        self.fields = {name: Buffer(value, ake.context.offset) for name, value in fields.items()}
        members = {"ake": ake._as_parameter_.contents, "role": role, **dict(others)}
        for name, buffer in self.fields.items():
            members |= {name: buffer.pointer, f"{name}_len": buffer.length}
        self._config = structure("ake_config", **members)
        ake.context.call("ake_start", self, self._config)

    @property
    def state(self):
        return bytes(self._as_parameter_) + self.fields["memory"].content

    @property
    def is_done(self):
        return bool(function("ake_is_done")(self))

    def step(self, message, entropy, capacity=None):
        """A failure must leave the session as it was and write nothing, or wipe both."""
        context, before, length = self.ake.context, self.state, c.c_size_t(1)
        out = Output(
            max(self.ake.info.message_len) if capacity is None else capacity, context.offset
        )
        context.entropy = entropy
        status = status_of(
            "ake_step", context, self, out, c.byref(length), Buffer(message, context.offset)
        )
        assert not any(context.workspace.content), "the workspace is not wiped"
        rest = out.content[length.value :]
        if status != Status.OK:
            assert length.value == 0
            if self.state != before:
                assert not any(self.state)
                rest = rest.lstrip(b"\0")
        assert rest == UNWRITTEN * len(rest)
        require(status)
        return out.content[: length.value]

    def finish(self, length=32):
        key = Output(length)
        require(status_of("ake_finish", self, key))
        assert not any(self.state), "the session is not wiped"
        return key.content


def sessions(ake, seed, changes=({}, {})):
    """An initiator and a responder who agree on everything but their `changes`."""
    random, names = Random(seed), (b"alice", b"bob")
    keys = [ake.keygen(random.randbytes(ENTROPY_LEN)) for _ in names]

    def session(own, peer):
        values = (keys[own][1], keys[own][0], keys[peer][0], names[own], names[peer], b"test")
        return Session(ake, own, **dict(zip(KEYS + LABELS, values, strict=True)) | changes[own])

    return session(0, 1), session(1, 0)


def converse(parties, seed, carry=lambda _number, message: message):
    """Both keys. `carry` delivers each message, counted from 1."""
    random, message = Random(f"steps {seed}"), b""
    for stage in range(parties[0].ake.passes + 1):
        delivered = carry(stage, message) if stage else b""
        message = parties[stage % 2].step(delivered, random.randbytes(ENTROPY_LEN))
    assert message == b""
    return [party.finish() for party in parties]

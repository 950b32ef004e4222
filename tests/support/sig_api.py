"""The signature functions of the C API, in software and on the engine's RTL."""

import ctypes as c

from litepqc_sim import _port
from litepqc_sim._native import Engine
from support.library_api import UNWRITTEN, Algorithm, CallError, Status, failure, opaque, structure


def options(context=b"", form=0, deterministic=False):
    return structure(
        "sig_options",
        context=context,
        context_len=len(context),
        input=form,
        deterministic=deterministic,
    )


class Sig(Algorithm):
    kind = "sig"

    def __init__(self, symbol, **context):
        super().__init__(symbol, **context)
        self.symbol = symbol

    def sign(self, message, key, entropy=None, operation="sign", **given):
        """By default deterministic, unless there is entropy."""
        how = options(**{"deterministic": entropy is None, **given})
        return self.call(
            operation, self.info.signature_len, message, key, how, entropy=entropy or b""
        )[0]

    def sign_from_seed(self, message, seed, entropy=None):
        return self.sign(message, seed, entropy, "sign_from_seed")

    def verify(self, signature, message, key, **given):
        self.call("verify", signature, message, key, options(**given))

    def verifies(self, signature, message, key, **given):
        try:
            self.verify(signature, message, key, **given)
        except CallError as error:
            if error.status != Status.SIGNATURE:
                raise
            return False
        return True

    def check(self, key):
        return self.call("check_secret_key", key, self.info.public_key_len)[0]

    def mu(self, key, form, pieces, context=b""):
        state = opaque("hash_state")
        self.call("start_mu", state, key, c.c_int(form), context)
        for piece in pieces:
            self.context.call("hash_absorb", state, piece)
        return self.context.call("hash_squeeze", state, self.info.mu_len)[0]


class EngineContext:
    """Stands in for library_api.Context."""

    def __init__(self, shape, offset, **device):
        self.engine, self.offset, self.entropy = Engine(shape, **device), offset, b""
        self._context = _port.Context(self.engine.port(), self._draw)

    def _draw(self, length):
        drawn, self.entropy = self.entropy[:length], self.entropy[length:]
        return drawn

    def call(self, name, *arguments):
        def placed(item):
            if isinstance(item, Algorithm):
                return f"lpqc_{item.symbol}"
            if not isinstance(item, int | bytes):
                return item
            content = UNWRITTEN * item if isinstance(item, int) else item
            return memoryview(bytearray(bytes(self.offset) + content))[self.offset :]

        given = list(map(placed, arguments))
        status = Status(self._context.call(f"lpqc_{name}", *given))
        outputs = [bytes(out) for out, a in zip(given, arguments, strict=True) if type(a) is int]
        assert self._context.locks == self._context.unlocks
        assert self._context._workspace == bytes(len(self._context._workspace))
        if status != Status.OK:
            raise failure(status, outputs)
        return outputs


def on_engine(symbol, shape, offset=0):
    scheme = Sig(symbol)
    scheme.context = EngineContext(shape, offset)
    return scheme

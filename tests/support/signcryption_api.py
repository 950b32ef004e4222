"""SETLA through the C API, in software or on the engine's RTL."""

from litepqc._catalog.engines import Shape
from litepqc_models import setla_model
from support.library_api import Algorithm
from support.sig_api import EngineContext

ALICE, BOB, CAROL = (setla_model.keygen(bytes([i]) * 32) for i in range(3))
PUBLIC, SECRET = 0, 1
MESSAGE, RANDOM = b"Meet at noon.", bytes(range(32))


class Signcryption(Algorithm):
    kind = "signcryption"

    def __init__(self, name, engine=False, offset=0, **context):
        self.symbol, self.model = name.lower().replace("-", "_"), setla_model.FORMS[name]
        super().__init__(self.symbol, offset=offset, **context)
        if engine:
            self.context = EngineContext(Shape(), offset)

    def seal(self, message=MESSAGE, sk=ALICE[SECRET], pk=BOB[PUBLIC], entropy=RANDOM):
        length = len(message) + self.info.overhead_len
        return self.call("seal", length, message, sk, pk, entropy=entropy)[0]

    def open(self, sealed, sk=BOB[SECRET], pk=ALICE[PUBLIC]):
        """The message and the extracted signature."""
        length = len(sealed) - self.info.overhead_len
        return self.call("open", length, self.info.signature_len, sealed, sk, pk)

    def verify(self, signature, message=MESSAGE, sender=ALICE[PUBLIC], receiver=BOB[PUBLIC]):
        self.call("verify", signature, message, sender, receiver)

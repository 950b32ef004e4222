"""Post-quantum cryptography for FPGAs and microcontrollers. See docs/guides/python.md."""

from typing import TYPE_CHECKING

from litepqc._base.errors import LitePQCError

__all__ = [
    "Encapsulation",
    "InvalidSignature",
    "LitePQCError",
    "PrivateKey",
    "PublicKey",
    "ResearchWarning",
    "Session",
    "csr",
    "decaps",
    "encaps",
    "keygen",
    "seal",
    "sign",
    "verify",
]

if TYPE_CHECKING:
    from litepqc._api.key_checks import ResearchWarning
    from litepqc._api.keys import PrivateKey, PublicKey
    from litepqc._api.requests import csr
    from litepqc._api.session import (
        Encapsulation,
        InvalidSignature,
        Session,
        decaps,
        encaps,
        keygen,
        seal,
        sign,
        verify,
    )
else:
    # Set-up imports this package before its dependencies exist, so the rest loads on first use.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from litepqc._api import key_checks, keys, requests, session

        return (vars(key_checks) | vars(keys) | vars(requests) | vars(session))[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

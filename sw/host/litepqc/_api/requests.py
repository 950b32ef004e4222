"""Requests for a certificate: PKCS#10 (RFC 2986), with ML-DSA as RFC 9881 encodes it."""

from typing import Annotated

from cryptography import x509
from cryptography.hazmat import asn1

from litepqc._api import session, subjects
from litepqc._api.key_formats import Encoding, pem, standard
from litepqc._api.key_formats.parts import PRE_HASH_PREFIX
from litepqc._api.keys import PrivateKey
from litepqc._base.errors import LitePQCError


@asn1.sequence
class _NoAttributes:
    """Under its implicit tag, an empty sequence is encoded as the RFC's empty set is."""


@asn1.sequence
class _Information:
    version: int
    subject: asn1.TLV
    public_key: asn1.TLV
    attributes: Annotated[_NoAttributes, asn1.Implicit(0)]


@asn1.sequence
class _Request:
    information: _Information
    algorithm: list[x509.ObjectIdentifier]
    signature: asn1.BitString


def csr(
    key: PrivateKey,
    subject: str | x509.Name,
    *,
    encoding: Encoding = "pem",
    order: int = 0,
    on: str | session.Session | None = None,
) -> bytes:
    """A request to certify an ML-DSA key, signed as `sign` does it, and verified on this machine.

    `subject` is a name such as "CN=sensor-7,O=Example" or "/O=Example/CN=sensor-7".
    """
    if not isinstance(key, PrivateKey):
        raise TypeError(f"csr takes a PrivateKey, not {type(key).__name__}")
    if not isinstance(subject, str | x509.Name):
        raise TypeError(f"a subject is a str or an x509.Name, not {type(subject).__name__}")
    if encoding not in ("pem", "der"):
        raise LitePQCError(f"a request's encoding is pem or der, not {encoding!r}")
    _check_algorithm(key.algorithm)
    name = subject if isinstance(subject, x509.Name) else subjects.parse(subject)
    if not name.rdns:
        raise LitePQCError(subjects.EMPTY)
    information = _Information(
        version=0,
        subject=asn1.decode_der(asn1.TLV, name.public_bytes()),
        public_key=asn1.decode_der(asn1.TLV, key.public_key.to_bytes("der")),
        attributes=_NoAttributes(),
    )
    signed = asn1.encode_der(information)
    signature = session.sign(key, signed, order=order, on=on)
    try:
        session.verify(key.public_key, signature, signed, on="host")
    except session.InvalidSignature:
        raise LitePQCError("the device's signature is not valid, so no request was made") from None
    algorithm = [x509.ObjectIdentifier(standard.OIDS[key.algorithm])]
    der = asn1.encode_der(
        _Request(
            information=information, algorithm=algorithm, signature=asn1.BitString(signature, 0)
        )
    )
    return pem.encode("CERTIFICATE REQUEST", der) if encoding == "pem" else der


def _check_algorithm(algorithm: str) -> None:
    if algorithm.startswith("ML-DSA"):
        return
    if algorithm.startswith("ML-KEM"):
        cause = "cannot sign, and a request is signed by its own key"
    elif algorithm.startswith(PRE_HASH_PREFIX):
        cause = "signs a digest, and certificates use only pure ML-DSA"
    else:
        cause = "has no standard form in a certificate"
    raise LitePQCError(f"a key of {algorithm} {cause}; use ML-DSA-44, ML-DSA-65 or ML-DSA-87")

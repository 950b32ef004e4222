"""An X.509 name from what a user types: RFC 4514's `CN=a,O=b`, or OpenSSL's `/O=b/CN=a`."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from cryptography import x509
from cryptography.x509.oid import NameOID

from litepqc._base.errors import LitePQCError

EMPTY = "the subject is empty; give a name such as CN=sensor-7"

_MOST_CHARACTERS = 4096


class _Letters(NamedTuple):
    """What an ASN.1 string type can hold."""

    pattern: str
    description: str


_PRINTABLE = _Letters(r"[A-Za-z0-9 '()+,./:=?-]+", "ASCII letters, digits, spaces and '()+,-./:=?")
_ASCII = _Letters(r"[ -~]+", "ASCII characters")


class _Type(NamedTuple):
    names: tuple[str, ...]
    oid: x509.ObjectIdentifier
    most: int = _MOST_CHARACTERS
    """RFC 5280's upper bound, in characters."""
    letters: _Letters | None = None


_TYPES = (
    _Type(("CN", "commonName"), NameOID.COMMON_NAME, 64),
    _Type(("O", "organizationName"), NameOID.ORGANIZATION_NAME, 64),
    _Type(("OU", "organizationalUnitName"), NameOID.ORGANIZATIONAL_UNIT_NAME, 64),
    _Type(
        ("C", "countryName"),
        NameOID.COUNTRY_NAME,
        letters=_Letters("[A-Za-z]{2}", "two letters, such as DE"),
    ),
    _Type(("ST", "S", "stateOrProvinceName"), NameOID.STATE_OR_PROVINCE_NAME, 128),
    _Type(("L", "localityName"), NameOID.LOCALITY_NAME, 128),
    _Type(("serialNumber",), NameOID.SERIAL_NUMBER, 64, _PRINTABLE),
    _Type(("emailAddress", "E"), NameOID.EMAIL_ADDRESS, 255, _ASCII),
    _Type(("DC", "domainComponent"), NameOID.DOMAIN_COMPONENT, letters=_ASCII),
    _Type(("UID", "userId"), NameOID.USER_ID),
    _Type(("street", "streetAddress"), NameOID.STREET_ADDRESS),
    _Type(("postalCode",), NameOID.POSTAL_CODE),
    _Type(("title",), NameOID.TITLE, 64),
    _Type(("SN", "surname"), NameOID.SURNAME),
    _Type(("GN", "givenName"), NameOID.GIVEN_NAME),
    _Type(("dnQualifier",), NameOID.DN_QUALIFIER, letters=_PRINTABLE),
)
_BY_NAME = {name.lower(): each for each in _TYPES for name in (*each.names, each.oid.dotted_string)}


def parse(subject: str) -> x509.Name:
    """The most specific part is first in the form with commas, and last in that with slashes."""
    text = subject.lstrip()
    if not text.strip("/ "):
        raise LitePQCError(EMPTY)
    if len(text) > _MOST_CHARACTERS:
        raise LitePQCError(f"the subject has more than {_MOST_CHARACTERS} characters")
    _check_text(text)
    if slashes := text.startswith("/"):
        parts = _split(text[1:], "/")
        if not parts[-1]:
            parts.pop()
    else:
        parts = _split(text, ",")[::-1]
    try:
        return x509.Name(
            x509.RelativeDistinguishedName(_attribute(each, slashes) for each in _split(part, "+"))
            for part in parts
        )
    except ValueError as error:
        raise LitePQCError(f"the subject is not a valid name: {error}") from None


def _check_text(text: str) -> None:
    for letter in text:
        if (category := unicodedata.category(letter)) == "Cs":
            raise LitePQCError("the subject is not UTF-8 text")
        if category == "Cc":
            raise LitePQCError(f"the subject holds the control character U+{ord(letter):04X}")


def _split(text: str, separator: str) -> list[str]:
    """At each separator that no backslash escapes."""
    parts = [""]
    for piece in re.findall(r"\\.?|.", text):
        if piece == "\\":
            raise LitePQCError("the subject ends in a backslash that escapes nothing")
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _attribute(text: str, slashes: bool) -> x509.NameAttribute[str]:
    separator, other = "/," if slashes else ",/"
    name, equals, written = text.partition("=")
    if not equals:
        raise LitePQCError(
            f"each part of the subject is TYPE=VALUE, as in CN=sensor-7, and {text.strip()!r} "
            f"is not; within a value, write \\{separator} and \\+"
        )
    kind = _type(name := name.strip())
    if any(found.lower() in _BY_NAME for found in re.findall(rf"{other} *(\w+) *=", written)):
        raise LitePQCError(
            "the subject mixes two forms; write CN=a,O=b or /O=b/CN=a, and \\= within a value"
        )
    value = re.sub(r"\\(.)", r"\1", written) if slashes else _rfc_4514_value(name, written)
    _check_text(value)
    if not value.strip():
        raise LitePQCError(f"the subject's {name} is empty")
    # Many authorities count a common name's bytes, as the library that encodes it does.
    in_bytes = kind.oid == NameOID.COMMON_NAME and not value.isascii()
    if (length := len(value.encode() if in_bytes else value)) > kind.most:
        unit = "bytes in UTF-8" if in_bytes else "characters"
        raise LitePQCError(f"the subject's {name} has {length} {unit}, and may have {kind.most}")
    if kind.letters and not re.fullmatch(kind.letters.pattern, value):
        raise LitePQCError(f"the subject's {name} can hold only {kind.letters.description}")
    return x509.NameAttribute(kind.oid, value)


def _type(name: str) -> _Type:
    with suppress(ValueError):
        return _BY_NAME.get(name.lower()) or _type_of(x509.ObjectIdentifier(name))
    known = ", ".join(each.names[0] for each in _TYPES)
    raise LitePQCError(f"a subject has no type {name!r}; use one of {known}, or a dotted OID")


def _type_of(oid: x509.ObjectIdentifier) -> _Type:
    """The library encodes a jurisdiction's country as it does C, whatever letters it holds."""
    like = NameOID.COUNTRY_NAME if oid == NameOID.JURISDICTION_COUNTRY_NAME else oid
    known = _BY_NAME.get(like.dotted_string)
    return known._replace(oid=oid) if known else _Type((), oid)


def _rfc_4514_value(name: str, written: str) -> str:
    """Spaces around it do not count, unless they are escaped."""
    (trimmed,) = re.findall(r"^ *((?:\\.|[^\\])*?) *$", written)
    if not trimmed:
        return ""
    # The library would take a value in hexadecimal for text, where the RFC means DER.
    if not trimmed.startswith("#"):
        with suppress(ValueError):
            (attribute,) = x509.Name.from_rfc4514_string(f"O={trimmed}")
            return str(attribute.value)
    raise LitePQCError(
        f"the subject's {name} is not as RFC 4514 writes a value: a backslash must go before each "
        'of , + " \\ < > ; and a leading #, and otherwise only before UTF-8 bytes in hexadecimal'
    )

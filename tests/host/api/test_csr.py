"""Requests for a certificate, with OpenSSL as the authority."""

from pathlib import Path

import pytest
from cryptography import x509

import litepqc as api
from litepqc._api import session, subjects
from support.key_tools import der, der_of, litepqc, openssl, read, refused, write

pytestmark = pytest.mark.usefixtures("empty_folder")
CSR = "csr --key k --subject CN=sensor-7 --out request"


@pytest.fixture(scope="module")
def key():
    return api.keygen("ML-DSA-44")


def certify():
    """OpenSSL accepts the file `request`, and issues a certificate for the key in the file `p`."""
    assert b"verify OK" in openssl("req -in request -verify -noout")
    openssl("req -x509 -newkey ML-DSA-44 -noenc -keyout ca.key -subj /CN=CA -out ca.pem")
    openssl("x509 -req -in request -CA ca.pem -CAkey ca.key -out certificate")
    assert openssl("verify -CAfile ca.pem certificate") == b"certificate: OK\n"
    assert openssl("x509 -in certificate -noout -subject") == b"subject=CN=sensor-7\n"
    assert openssl("x509 -in certificate -noout -pubkey") == read("p")


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [("ML-DSA-44", "--on soc"), ("ML-DSA-65", "--encoding der"), ("ML-DSA-87", "--order 1")],
)
def test_openssl_issues_a_certificate_from_a_request(algorithm, options):
    litepqc(f"keygen {algorithm} --key k --pub p")
    litepqc(f"{CSR} {options}")
    assert read("request").startswith(
        b"0" if "encoding" in options else b"-----BEGIN CERTIFICATE REQ"
    )
    certify()


def test_a_sealed_key_signs_its_request_on_its_own_device_only():
    litepqc("device-secret new s")
    litepqc("keygen ML-DSA-44 --sealed --key k --pub p --device-secret s")
    assert "not sealed by this device" in refused(CSR)
    litepqc(f"{CSR} --device-secret s")
    certify()


def test_a_request_is_the_bytes_that_the_rfcs_give(key):
    request = der_of(api.csr(key, "CN=a"))
    algorithm = der(0x30, der(6, bytes.fromhex("608648016503040311")))
    name = der(0x30, der(0x31, der(0x30, der(6, b"\x55\x04\x03"), der(0x0C, b"a"))))
    public = der(0x30, algorithm, der(3, b"\0", key.public_key.to_bytes("raw")))
    information = der(0x30, der(2, b"\0"), name, public, der(0xA0))
    assert request == der(0x30, information, algorithm, der(3, b"\0", request[-2420:]))


@pytest.mark.parametrize(
    ("typed", "for_openssl"),
    [
        ("CN=sensor-7,O=Example,C=DE", "/C=DE/O=Example/CN=sensor-7"),
        (" cn = sensor 7 , o=Example ", "/O=Example/CN=sensor 7"),
        (r"CN=a,O=Example\, Inc.", "/O=Example, Inc./CN=a"),
        (r"CN=\ a\\\ ,OU=\#1\+2", r"/OU=#1\+2/CN= a\\ "),
        (r"CN=Zo\C3\AB 温度計,L=Köln", "/L=Köln/CN=Zoë 温度計"),
        ("CN=a/b=c+serialNumber=7,DC=org", r"/DC=org/CN=a\/b=c+serialNumber=7"),
        ("E=a@example.org,2.5.4.3=a,2.5.4.65=b", "/pseudonym=b/CN=a/emailAddress=a@example.org"),
        ("1.3.6.1.4.1.311.60.2.1.3=DE", "/jurisdictionC=DE"),
        ("/CN=a/O=Example, Inc./", None),
        (r"/OU=a\/b/OU=#c/CN=Zoë+UID=7/SN=d/GN=e/ST=f/street=g/title=h/postalCode=1", None),
        (f"/CN={'x' * 64}/O={'é' * 64}/dnQualifier=q", None),
    ],
)
def test_a_subject_gives_the_name_that_openssl_makes(key, typed, for_openssl):
    key.save("k")
    theirs = openssl(f"req -new -key k -utf8 -subj '{for_openssl or typed}'")
    assert subjects.parse(typed).public_bytes() in der_of(theirs)


def test_python_takes_a_name_object(key):
    name = x509.Name.from_rfc4514_string("CN=a,O=b")
    assert x509.load_der_x509_csr(api.csr(key, name, encoding="der")).subject == name
    with pytest.raises(api.LitePQCError, match="the subject is empty"):
        api.csr(key, x509.Name([]))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "is empty"),
        (" /", "is empty"),
        ("CN= ", "CN is empty"),
        ("/CN=/O=b", "CN is empty"),
        ("sensor-7", "TYPE=VALUE"),
        ("O=Example, Inc.", r"'Inc\.' is not; within a value, write \\,"),
        ("CN=a,", "TYPE=VALUE"),
        ("/CN=C++", "TYPE=VALUE"),
        ("CN=a/O=b", "mixes two forms"),
        ("/CN=a, O=b", "mixes two forms"),
        ("name=a", "no type 'name'"),
        ("=a", "no type ''"),
        ("CN=" + "x" * 65, "has 65 characters, and may have 64"),
        ("CN=" + "é" * 33, "has 66 bytes in UTF-8"),
        ("DC=a," * 1000, "more than 4096"),
        ("C=Germany", "two letters"),
        ("2.5.4.06=é", "two letters"),
        ("1.3.6.1.4.1.311.60.2.1.3=é", "two letters"),
        ("serialNumber=a_b", "can hold only"),
        ("E=zoë@example.org", "only ASCII"),
        ("CN=a\n", "U\\+000A"),
        (r"CN=a\00b", "U\\+0000"),
        ("CN=\udcff", "not UTF-8"),
        ("CN=a\\", "ends in a backslash"),
        ("CN=a+CN=a", "duplicate"),
        *((f"CN={bad}", "RFC 4514") for bad in ('"a"', "a;O=b", "#0c0161", r"\ff", r"a\zz")),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_subject_is_refused_with_its_cause(typed, cause):
    with pytest.raises(api.LitePQCError, match=cause):
        subjects.parse(typed)


@pytest.mark.parametrize(
    ("algorithm", "cause"),
    [("ML-KEM-512", "cannot sign"), ("HashML-DSA-44", "pure"), ("qTESLA-I", "no standard form")],
)
def test_a_key_that_no_request_can_carry_is_refused(algorithm, cause):
    litepqc(f"keygen {algorithm} --key k --pub p")
    assert cause in refused(CSR)


def test_a_wrong_signature_is_not_written(key, monkeypatch):
    key.save("k")
    wrong = api.sign(key, b"another message")
    monkeypatch.setattr(session, "sign", lambda *_, **__: wrong)
    assert "not valid" in refused(CSR)


def test_a_request_replaces_no_file_by_itself_and_its_name_chooses_der(key):
    key.save("k")
    write("request", b"mine")
    assert "--force" in refused(CSR)
    assert "both an input and an output" in refused("csr --key k --subject CN=a --out k --force")
    litepqc(f"{CSR}.der")
    assert Path("request.der").read_bytes().startswith(b"0\x82")

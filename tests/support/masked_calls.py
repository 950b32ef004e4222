"""The masked programs, on the twin or the RTL, against kyber-py and dilithium-py.

Keys are laid out here from docs/reference/masked-key-format.md, and not by the compiler's layouts.
"""

from hashlib import shake_256
from random import Random

from dilithium_py import ml_dsa
from kyber_py import ml_kem

from litepqc._catalog.instructions import encode
from litepqc._catalog.interface import Opcode, Result
from litepqc_sim._twin_datapath import cut_fields, pack_fields

HEADER, RECORD = 32, 24


def seeding(address):
    """The words that seed the generator of masks from 128 bytes."""
    return encode(Opcode.DECODE, share=3, bits=32, stride=32, count=1, length=128, address=address)


def halves(secret, random):
    mask = random.randbytes(len(secret))
    return bytes(a ^ b for a, b in zip(secret, mask, strict=True)) + mask


def opened(key, public_length, share_lengths, bits, q):
    """A masked key's public part, the XOR of record 0, and the sums in the other records."""
    at = HEADER + public_length + RECORD
    string = bytes(a ^ b for a, b in zip(key[at : at + 32], key[at + 32 : at + 64], strict=True))
    at, sums = at + 64, []
    for length in share_lengths:
        at += RECORD
        first, second = (cut_fields(key[i : i + length], bits) for i in (at, at + length))
        sums.append([(a + b) % q for a, b in zip(first, second, strict=True)])
        at += 2 * length
    assert at == len(key)
    return key[HEADER : HEADER + public_length], string, sums


def opened_dk(key, k):
    public, z, [s_hat] = opened(key, 384 * k + 64, [384 * k], 12, 3329)
    return pack_fields(s_hat, 12) + public + z


def opened_sk(key, peer):
    public, secret, polys = opened(key, 96 + 416 * peer.k, [736] * (peer.k + peer.l), 23, 8380417)
    s = [peer.R(poly, is_ntt=True).from_ntt().coeffs for poly in polys]
    fields = [(peer.eta - x) % 8380417 for poly in s for x in poly]
    packed = pack_fields(fields, (2 * peer.eta).bit_length())
    return public[:32] + secret + public[32:96] + packed + public[96:]


def masked_ml_kem_matches_kyber_py(call, size):
    """`call` runs a program by its name. This returns the calls, by operation."""
    peer, name, random = getattr(ml_kem, f"ML_KEM_{size}"), f"ML-KEM-{size}", Random(size)
    seed, m = random.randbytes(64), random.randbytes(32)
    ek, dk = peer.key_derive(seed)
    made = call(f"{name} keygen masked", seed=halves(seed, random))
    assert (made.result, made.ek, opened_dk(made.dk, peer.k)) == (Result.DONE, ek, dk)
    sent = call(f"{name} encaps masked", ek=ek, m=halves(m, random))
    assert (sent.shared_secret, sent.ciphertext) == peer._encaps_internal(ek, m)
    key, good = made.dk, sent.ciphertext
    for ciphertext in bytes([good[0] ^ 1]) + good[1:], good[:-1] + bytes([good[-1] ^ 128]), good:
        got = call(f"{name} decaps masked", dk=key, ciphertext=ciphertext)
        assert (got.result, got.shared_secret) == (Result.DONE, peer.decaps(dk, ciphertext))
        assert opened_dk(got.dk, peer.k) == dk
        assert sum(a != b for a, b in zip(got.dk, key, strict=True)) > 0.9 * (768 * peer.k + 64)
        key = got.dk
    return {"keygen": made, "encaps": sent, "decaps": got}


def masked_ml_dsa_matches_dilithium_py(call, size, signatures=1):
    peer, name, random = getattr(ml_dsa, f"ML_DSA_{size}"), f"ML-DSA-{size}", Random(size)
    seed = random.randbytes(32)
    pk, sk = peer.key_derive(seed)
    made = call(f"{name} keygen masked", seed=halves(seed, random))
    assert (made.result, made.pk, opened_sk(made.sk, peer)) == (Result.DONE, pk, sk)
    key, calls = made.sk, {"keygen": made}
    for i in range(signatures):
        rnd, message = random.randbytes(32), random.randbytes(301)
        mu = shake_256(sk[64:128] + message).digest(64)
        given = {"mu": mu} if i % 2 else {"message_1": message}
        signed = call(f"{name} sign masked", sk=key, rnd=halves(rnd, random), **given)
        assert (signed.result, signed.signature) == (
            Result.DONE,
            peer._sign_internal(sk, message, rnd),
        )
        assert opened_sk(signed.sk, peer) == sk
        assert signed.sk[-1472:-736] != key[-1472:-736]
        key, calls[f"sign {i}"] = signed.sk, signed
    return calls

"""The scheme of scheme.c, as three programs that the engine runs by itself."""

import litepqc_programs as lp

Q, N, BITS, ETA = 12289, 512, 14, 8
SEED_LEN, POLY_LEN, MESSAGE_LEN = 32, N * BITS // 8, N // 8
RING = lp.Ring(Q, N)


def expand(rho: lp.Bytes) -> lp.Vector:
    return lp.sample_below(lp.SHAKE128.stream(rho), Q, stride=16)


def noise(seed: lp.Bytes, number: int) -> lp.Vector:
    return lp.sample_binomial(lp.SHAKE256.stream(seed + bytes([number])), ETA)


@lp.program(RING)
def keygen() -> None:
    pk, sk = lp.public_output("pk", SEED_LEN + POLY_LEN), lp.secret_output("sk", POLY_LEN)
    seed = lp.secret_input("seed", SEED_LEN)
    rho = lp.declassify(lp.SHA3_256(seed), "A hash does not reveal the seed.")
    s = lp.ntt(noise(seed, 0))
    b = expand(rho) * s + lp.ntt(noise(seed, 1))
    pk.write(rho + lp.declassify(lp.encode(b, BITS), "Ring-LWE hides s in the public key."))
    sk.write(lp.encode(s, BITS))


@lp.program(RING)
def encrypt() -> None:
    ct = lp.public_output("ct", 2 * POLY_LEN)
    rho, b = lp.public_input("pk", SEED_LEN + POLY_LEN).split(SEED_LEN, POLY_LEN)
    m = lp.decode(lp.secret_input("message", MESSAGE_LEN), 1)
    coins = lp.secret_input("coins", SEED_LEN)
    r = lp.ntt(noise(coins, 0))
    u = lp.inverse_ntt(expand(rho) * r) + noise(coins, 1)
    v = lp.inverse_ntt(lp.decode(b, BITS) * r) + noise(coins, 2) + m * (Q // 2)
    ct.write(lp.declassify(lp.encode(u, BITS) + lp.encode(v, BITS), "Ring-LWE hides r and m."))


@lp.program(RING)
def decrypt() -> None:
    message = lp.secret_output("message", MESSAGE_LEN)
    u, v = lp.public_input("ct", 2 * POLY_LEN).split(POLY_LEN, POLY_LEN)
    s = lp.decode(lp.secret_input("sk", POLY_LEN), BITS)
    w = lp.decode(v, BITS) - lp.inverse_ntt(lp.ntt(lp.decode(u, BITS)) * s)
    message.write(lp.encode(lp.rounded(w, factor=(1 << 33) // Q, bias=1 << 31, shift=32), 1))

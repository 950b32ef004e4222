"""ML-KEM. The numbers of algorithms and lines are those of FIPS 203."""

from dataclasses import dataclass

from litepqc_programs import (
    ML_KEM_RING,
    SHA3_256,
    SHA3_512,
    SHAKE128,
    SHAKE256,
    Bytes,
    Matrix,
    Program,
    Result,
    Vector,
    blank,
    declassify,
    decode,
    decode_checked,
    differs,
    encode,
    inverse_ntt,
    ntt,
    public_input,
    public_output,
    rounded,
    sample_below,
    sample_binomial,
    secret_input,
    secret_output,
    select,
    stop_if,
    vector,
)

Q = ML_KEM_RING.q
H, G = SHA3_256, SHA3_512


def compress(x: Vector, d: int) -> Vector:
    """Equation 4.7, up to the reduction modulo 2^d, which encoding does.

    The factor's error moves a quotient by under 2^-20, and none is within 1 / 2q of a boundary.
    """
    return rounded(x, factor=((1 << d + 32) + Q // 2) // Q, bias=1 << 31, shift=32)


def decompress(y: Vector, d: int) -> Vector:
    """Equation 4.8."""
    return rounded(y, factor=Q, bias=1 << d - 1, shift=d)


def sample_ntt(seed: Bytes) -> Vector:
    """Algorithm 7."""
    return sample_below(SHAKE128.stream(seed), Q, stride=12)


def sample_noise(seed: Bytes, eta: int, first: int, count: int) -> Vector:
    """Algorithm 8 on PRF(seed, N), for `count` values of N."""
    streams = (SHAKE256.stream(seed + bytes([first + i])) for i in range(count))
    return vector(sample_binomial(stream, eta) for stream in streams)


@dataclass(frozen=True)
class MlKem:
    """A parameter set of Table 2."""

    name: str
    k: int
    eta1: int
    eta2: int
    du: int
    dv: int

    @property
    def ek_length(self) -> int:
        return 384 * self.k + 32

    @property
    def dk_length(self) -> int:
        return 768 * self.k + 96

    @property
    def c_length(self) -> int:
        return 32 * (self.du * self.k + self.dv)

    def expand_a(self, rho: Bytes) -> Matrix:
        """Lines 3 to 7 of Algorithm 13, and 4 to 8 of Algorithm 14."""
        k = self.k
        return Matrix([sample_ntt(rho + bytes([j, i])) for j in range(k)] for i in range(k))

    def pke_keygen(self, d: Bytes) -> tuple[Bytes, Bytes]:
        """Algorithm 13."""
        k = self.k
        rho, sigma = G(d + bytes([k])).split(32, 32)  # 1
        rho = declassify(rho, "rho is part of the encapsulation key")
        a_hat = self.expand_a(rho)  # 3-7
        s = sample_noise(sigma, self.eta1, 0, k)  # 8-11
        e = sample_noise(sigma, self.eta1, k, k)  # 12-15
        s_hat = ntt(s)  # 16
        e_hat = ntt(e)  # 17
        t_hat = a_hat @ s_hat + e_hat  # 18
        t_hat = declassify(t_hat, "t is part of the encapsulation key")
        return encode(t_hat, 12) + rho, encode(s_hat, 12)  # 19-21

    def pke_encrypt(self, t_hat: Vector, rho: Bytes, m: Bytes, r: Bytes) -> Bytes:
        """Algorithm 14. The caller decodes the key, which is lines 2 and 3."""
        k = self.k
        a_hat = self.expand_a(rho)  # 4-8
        y = sample_noise(r, self.eta1, 0, k)  # 9-12
        e1 = sample_noise(r, self.eta2, k, k)  # 13-16
        e2 = sample_noise(r, self.eta2, 2 * k, 1)  # 17
        y_hat = ntt(y)  # 18
        u = inverse_ntt(a_hat.T @ y_hat) + e1  # 19
        mu = decompress(decode(m, 1), 1)  # 20
        v = inverse_ntt(t_hat @ y_hat) + e2 + mu  # 21
        c1 = encode(compress(u, self.du), self.du)  # 22
        c2 = encode(compress(v, self.dv), self.dv)  # 23
        return c1 + c2  # 24

    def pke_decrypt(self, dk_pke: Bytes, c: Bytes) -> Bytes:
        """Algorithm 15."""
        c1, c2 = c.split(32 * self.du * self.k, 32 * self.dv)  # 1-2
        c1_fields, c2_fields = decode(c1, self.du), decode(c2, self.dv)
        return self.decrypt_decoded(decode(dk_pke, 12), c1_fields, c2_fields)  # 5

    def decrypt_decoded(self, s_hat: Vector, c1: Vector, c2: Vector) -> Bytes:
        """Algorithm 15, once its bytes are decoded."""
        u = decompress(c1, self.du)  # 3
        v = decompress(c2, self.dv)  # 4
        w = v - inverse_ntt(s_hat @ ntt(u))  # 6
        return encode(compress(w, 1), 1)  # 7-8

    def keygen(self) -> None:
        """Algorithm 16."""
        d, z = secret_input("seed", 64).split(32, 32)
        dk_out = secret_output("dk", self.dk_length)
        ek_out = public_output("ek", self.ek_length, optional=True)

        ek, dk_pke = self.pke_keygen(d)  # 1
        ek_out.write(ek)  # 2
        dk_out.write(dk_pke + ek + H(ek) + z)  # 3

    def encaps(self) -> None:
        """Algorithm 17, with the modulus check of section 7.2."""
        ek = public_input("ek", self.ek_length)
        m = secret_input("m", 32)
        c_out = public_output("ciphertext", self.c_length)
        key_out = secret_output("shared_secret", 32)

        t_hat, unreduced = decode_checked(ek[:-32], 12, below=Q)
        key, r = G(m + H(ek)).split(32, 32)  # 1
        c = self.pke_encrypt(t_hat, ek[-32:], m, r)  # 2
        c_out.write(declassify(c, "the ciphertext is sent"))
        stop_if(unreduced, Result.PUBLIC_KEY)
        key_out.write(declassify(key, "the caller gets the shared secret"))  # 3

    def decaps(self) -> None:
        """Algorithm 18, with the hash check of section 7.3."""
        dk = secret_input("dk", self.dk_length)
        c = public_input("ciphertext", self.c_length)
        key_out = secret_output("shared_secret", 32)

        dk_pke, ek, h, z = dk.split(384 * self.k, self.ek_length, 32, 32)  # 1-4
        ek = declassify(ek, "the encapsulation key is public")
        h = declassify(h, "the hash of the encapsulation key is public")
        m = self.pke_decrypt(dk_pke, c)  # 5
        key, r = G(m + h).split(32, 32)  # 6
        rejection = SHAKE256(z + c, 32)  # 7
        c_again = self.pke_encrypt(decode(ek[:-32], 12), ek[-32:], m, r)  # 8
        wrong_hash = differs(H(ek), h)
        key = select(differs(c_again, c), rejection, key)  # 9-11
        wiped = declassify(blank(dk_pke[:32], z), "the result says whether the key is well formed")
        stop_if(wrong_hash | wiped, Result.SECRET_KEY)
        key_out.write(declassify(key, "the caller gets the shared secret"))  # 12

    def programs(self) -> list[Program]:
        operations = self.keygen, self.encaps, self.decaps
        return [Program(f"{self.name} {f.__name__}", ML_KEM_RING, f) for f in operations]


SETS = (
    MlKem("ML-KEM-512", k=2, eta1=3, eta2=2, du=10, dv=4),
    MlKem("ML-KEM-768", k=3, eta1=2, eta2=2, du=10, dv=4),
    MlKem("ML-KEM-1024", k=4, eta1=2, eta2=2, du=11, dv=5),
)

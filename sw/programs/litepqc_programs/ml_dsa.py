"""ML-DSA. The numbers of algorithms and lines are those of FIPS 204."""

from dataclasses import dataclass

from litepqc_programs import (
    ML_DSA_RING,
    SHAKE128,
    SHAKE256,
    Bytes,
    Matrix,
    OptionalInput,
    Program,
    Result,
    Vector,
    attempts,
    blank,
    declassify,
    decode,
    decode_checked,
    differs,
    encode,
    inverse_ntt,
    norm_reaches,
    ntt,
    pack_hints,
    public_input,
    public_output,
    rounded,
    sample_below,
    sample_in_ball,
    secret_input,
    secret_output,
    stop_if,
    unpack_hints,
    vector,
)
from litepqc_programs._control import Attempt

Q = ML_DSA_RING.q
D = 13
H, G = SHAKE256, SHAKE128

# Appendix C, as NIST's errata correct it. A good key needs more with a chance below 2^-256.
MOST_ATTEMPTS = 821


def message_in_parts() -> Bytes:
    """M', in up to four arguments, so that a caller need not copy it into one."""
    first, second, third, fourth = (public_input(f"message_{i}", None) for i in range(4))
    return first + second + third + fourth


def power2round(r: Vector) -> tuple[Vector, Vector]:
    """Algorithm 35."""
    r1 = rounded(r, bias=(1 << D - 1) - 1, shift=D)
    return r1, r - r1 * (1 << D)


@dataclass(frozen=True)
class MlDsa:
    """A parameter set of Table 1."""

    name: str
    k: int
    ell: int
    eta: int
    tau: int
    strength: int  # lambda
    gamma1: int
    gamma2: int
    omega: int

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def s_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def z_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def pk_parts(self) -> tuple[int, ...]:
        """The lengths of rho and t1: Algorithm 22."""
        return 32, 320 * self.k

    @property
    def sk_parts(self) -> tuple[int, ...]:
        """The lengths of rho, K, tr, s1, s2 and t0: Algorithm 24."""
        return 32, 32, 64, 32 * self.s_bits * self.ell, 32 * self.s_bits * self.k, 32 * D * self.k

    @property
    def signature_parts(self) -> tuple[int, ...]:
        """The lengths of the commitment's hash, z and h: Algorithm 26."""
        return self.strength // 4, 32 * self.z_bits * self.ell, self.omega + self.k

    def w1_encode(self, w1: Vector) -> Bytes:
        """Algorithm 28."""
        return encode(w1, ((Q - 1) // (2 * self.gamma2) - 1).bit_length())

    def expand_a(self, rho: Bytes) -> Matrix:
        """Algorithms 30 and 32."""
        return Matrix(
            [sample_below(G.stream(rho + bytes([s, r])), Q, stride=24) for s in range(self.ell)]
            for r in range(self.k)
        )

    def rej_bounded_poly(self, rho: Bytes) -> Vector:
        """Algorithms 15 and 31."""
        reason = "the half-bytes that are skipped say nothing about those that are kept"
        if self.eta == 4:
            return sample_below(H.stream(rho), 9, stride=4, minuend=4, reason=reason)
        b = sample_below(H.stream(rho), 15, stride=4, reason=reason)
        return 2 - (b - 5 * rounded(b, factor=205, shift=10))

    def expand_s(self, rho: Bytes) -> tuple[Vector, Vector]:
        """Algorithm 33."""
        s = [self.rej_bounded_poly(rho + bytes([r, 0])) for r in range(self.ell + self.k)]
        return vector(s[: self.ell]), vector(s[self.ell :])

    def high_bits(self, r: Vector) -> Vector:
        """Algorithm 37: floor((x - 1) / 2 gamma2) for x = (r + gamma2) mod q, and 0 for x = 0.

        The factor is just below 2^48 / 2 gamma2, which takes the 1 off exact multiples.
        """
        return rounded(r, plus=self.gamma2, factor=(1 << 47) // self.gamma2, shift=48)

    def low_bits(self, r: Vector) -> Vector:
        """Algorithm 38."""
        return r - 2 * self.gamma2 * self.high_bits(r)

    def make_hint(self, z: Vector, r: Vector) -> Vector:
        """Algorithm 39. Any difference but 0 carries into bit 32."""
        return rounded(self.high_bits(r + z) - self.high_bits(r), bias=(1 << 32) - 1, shift=32)

    def use_hint(self, h: Vector, r: Vector) -> Vector:
        """Algorithm 40. A step of gamma2 + 1 the way of r0 always lands in the next bucket."""
        # |r0| < 2^18, so this sum reaches 2^22 just when h = 1 and r0 > 0.
        up = rounded(self.low_bits(r) + h * (1 << 21), plus=(1 << 21) - 1, shift=22)
        step = self.gamma2 + 1
        return self.high_bits(r + 2 * step * up - step * h)

    def expand_seed(self, xi: Bytes) -> list[Bytes]:
        """rho, rho' and K: line 1 of Algorithm 6."""
        return H(xi + bytes([self.k, self.ell]), 128).split(32, 64, 32)

    def expand_key(self, xi: Bytes) -> tuple[Bytes, Bytes, Vector, Vector]:
        """rho, K, s1 with s2, and t: lines 1 to 5 of Algorithm 6."""
        rho, rho_prime, key = self.expand_seed(xi)  # 1
        rho = declassify(rho, "rho is part of the public key")
        a_hat = self.expand_a(rho)  # 3
        s1, s2 = self.expand_s(rho_prime)  # 4
        t = inverse_ntt(a_hat @ ntt(s1)) + s2  # 5
        t = declassify(t, "t1 is part of the public key, and t0 need not be secret (section 6.1)")
        return rho, key, vector([s1, s2]), t

    def expand_mask(self, seed: Bytes, attempt: Attempt) -> Vector:
        """Algorithm 34."""
        masks = (H.stream(seed + attempt.counter(r)) for r in range(self.ell))
        return vector(decode(mask, self.z_bits, minuend=self.gamma1) for mask in masks)

    def respond(
        self,
        attempt: Attempt,
        a_hat: Matrix,
        s1_hat: Vector,
        s2_hat: Vector,
        mu: Bytes,
        seed: Bytes,
    ) -> tuple[Bytes, Vector, Vector, Vector]:
        """Lines 11 to 23 of Algorithm 7. It gives the hash, the challenge, w - c s2 and z."""
        y_hat = ntt(self.expand_mask(seed, attempt))  # 11
        w = inverse_ntt(a_hat @ y_hat)  # 12
        w1 = self.high_bits(w)  # 13
        c_tilde = H(mu + self.w1_encode(w1), self.strength // 4)  # 15
        c_tilde = declassify(c_tilde, "the challenge is a hash, which does not reveal w1")
        c_hat = ntt(sample_in_ball(H.stream(c_tilde), self.tau))  # 16-17
        r = w - inverse_ntt(c_hat * s2_hat)  # 19
        z = inverse_ntt(y_hat + c_hat * s1_hat)  # 18 and 20, so that y need not be kept
        for large in (  # 21-23, with the test that fails most often first
            norm_reaches(self.low_bits(r), self.gamma2 - self.beta),
            norm_reaches(z, self.gamma1 - self.beta),
        ):
            reason = "the chance that a test of z or r0 fails does not depend on s1 or s2"
            attempt.retry_if(declassify(large, reason))
        r = declassify(r, "once both tests have passed, w - c s2 is A z - c t, with z public")
        return c_tilde, c_hat, r, z

    def hints(self, attempt: Attempt, ct0: Vector, r: Vector) -> Bytes:
        """Lines 26 to 28 of Algorithm 7."""
        large = norm_reaches(ct0, self.gamma2)
        h, too_many = pack_hints(self.make_hint(ct0, r), self.omega)  # 26, the other way round
        attempt.retry_if(large | too_many)  # 28
        return h

    def approximate_w(self, a_hat: Matrix, t1: Vector, c_tilde: Bytes, z: Vector) -> Vector:
        """Lines 8 and 9 of Algorithm 8."""
        c = sample_in_ball(H.stream(c_tilde), self.tau)
        return inverse_ntt(a_hat @ ntt(z) - ntt(c) * ntt(t1 * (1 << D)))

    def commitment(self, h: Vector, w_approx: Vector, mu: Bytes) -> Bytes:
        """What c_tilde must be: lines 10 to 12 of Algorithm 8."""
        return H(mu + self.w1_encode(self.use_hint(h, w_approx)), self.strength // 4)

    def keygen(self) -> None:
        """Algorithm 6."""
        xi = secret_input("seed", 32)
        sk_out = secret_output("sk", sum(self.sk_parts))
        pk_out = public_output("pk", sum(self.pk_parts))

        rho, key, s, t = self.expand_key(xi)  # 1-5
        t1, t0 = power2round(t)  # 6
        pk = rho + encode(t1, 10)  # 8
        pk_out.write(pk)
        tr = H(pk, 64)  # 9
        s_bytes = encode(s, self.s_bits, minuend=self.eta)
        sk_out.write(rho + key + tr + s_bytes + encode(t0, D, minuend=1 << D - 1))  # 10

    def sign(self) -> None:
        """Algorithm 7. docs/design/signing-time.md gives the reasons at length."""
        sk = secret_input("sk", sum(self.sk_parts))
        rnd = secret_input("rnd", 32)
        signature_out = public_output("signature", sum(self.signature_parts))
        given_mu = OptionalInput("mu", 64)
        message = message_in_parts()

        rho, key, tr, s1_bytes, s2_bytes, t0_bytes = sk.split(*self.sk_parts)  # 1
        s1, bad_s1 = decode_checked(s1_bytes, self.s_bits, below=2 * self.eta + 1, minuend=self.eta)
        s2, bad_s2 = decode_checked(s2_bytes, self.s_bits, below=2 * self.eta + 1, minuend=self.eta)
        places = (32, 64, 96, *range(0, len(sk) - 32, 256), len(sk) - 32)  # as the library's C
        wiped = blank(*(sk[at : at + 32] for at in places))
        bad = declassify(bad_s1 | bad_s2 | wiped, "the result says whether the key is well formed")
        stop_if(bad, Result.SECRET_KEY)
        s1_hat = ntt(s1)  # 2
        s2_hat = ntt(s2)  # 3
        t0_bytes = declassify(t0_bytes, "t0 need not be secret")
        t0_hat = ntt(decode(t0_bytes, D, minuend=1 << D - 1))  # 4
        a_hat = self.expand_a(declassify(rho, "rho is part of the public key"))  # 5
        mu = given_mu.otherwise(
            H(declassify(tr, "tr is a hash of the public key") + message, 64)
        )  # 6
        seed = H(key + rnd + mu, 64)  # 7
        with attempts(step=self.ell, limit=MOST_ATTEMPTS, otherwise=Result.SECRET_KEY) as attempt:
            c_tilde, c_hat, r, z = self.respond(attempt, a_hat, s1_hat, s2_hat, mu, seed)
            h = self.hints(attempt, inverse_ntt(c_hat * t0_hat), r)  # 25
        z = declassify(z, "the signature has passed every test")
        signature_out.write(c_tilde + encode(z, self.z_bits, minuend=self.gamma1) + h)  # 33

    def verify(self) -> None:
        """Algorithm 8."""
        pk = public_input("pk", sum(self.pk_parts))
        signature = public_input("signature", sum(self.signature_parts))
        given_mu = OptionalInput("mu", 64)
        message = message_in_parts()

        rho, t1_bytes = pk.split(*self.pk_parts)  # 1
        t1 = decode(t1_bytes, 10)
        c_tilde, z_bytes, h_bytes = signature.split(*self.signature_parts)  # 2
        z = decode(z_bytes, self.z_bits, minuend=self.gamma1)
        h, bad_hints = unpack_hints(h_bytes, self.omega)  # 3
        a_hat = self.expand_a(rho)  # 5
        tr = H(pk, 64)  # 6
        mu = given_mu.otherwise(H(tr + message, 64))  # 7
        w_approx = self.approximate_w(a_hat, t1, c_tilde, z)  # 8-9
        wrong_hash = differs(self.commitment(h, w_approx, mu), c_tilde)  # 10-12
        large = norm_reaches(z, self.gamma1 - self.beta)
        stop_if(bad_hints | large | wrong_hash, Result.SIGNATURE)  # 13

    def programs(self) -> list[Program]:
        operations = self.keygen, self.sign, self.verify
        return [Program(f"{self.name} {f.__name__}", ML_DSA_RING, f) for f in operations]


SETS = (
    # The name, k, l, eta, tau, lambda, gamma1, gamma2 and omega.
    MlDsa("ML-DSA-44", 4, 4, 2, 39, 128, 1 << 17, (Q - 1) // 88, 80),
    MlDsa("ML-DSA-65", 6, 5, 4, 49, 192, 1 << 19, (Q - 1) // 32, 55),
    MlDsa("ML-DSA-87", 8, 7, 2, 60, 256, 1 << 19, (Q - 1) // 32, 75),
)

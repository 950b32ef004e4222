"""ML-DSA with a sealed key. docs/design/root-of-trust.md gives the reasons at length."""

from dataclasses import dataclass

from litepqc_programs import (
    ML_DSA_RING,
    OptionalInput,
    Program,
    Result,
    attempts,
    declassify,
    decode,
    encode,
    inverse_ntt,
    norm_reaches,
    ntt,
    public_input,
    public_output,
    secret_input,
    stop_if,
    unpack_hints,
)
from litepqc_programs._sealed import copied, read_again, sealed, unequal
from litepqc_programs.ml_dsa import MOST_ATTEMPTS, D, H, MlDsa, message_in_parts, power2round
from litepqc_programs.sealing import Seal


@dataclass(frozen=True)
class SealedMlDsa:
    plain: MlDsa

    def keygen(self) -> None:
        p, seal = self.plain, Seal(self.plain.name, 32)
        given = seal.seed_argument()
        key_out = public_output("key", sum(p.pk_parts) + seal.length)

        xi = seal.new_seed(given)
        rho, _, _, t = p.expand_key(xi)
        pk = rho + encode(power2round(t)[0], 10)
        key_out.write(pk + seal.close(xi, H(pk, 64)))

    def sign(self) -> None:
        """FIPS 204, Algorithm 7, from the seed, and with checks against faults."""
        p, seal = self.plain, Seal(self.plain.name, 32)
        key = public_input("key", sum(p.pk_parts) + seal.length)
        rnd = secret_input("rnd", 32)
        signature_out = public_output("signature", sum(p.signature_parts))
        given_mu = OptionalInput("mu", 64)
        message = message_in_parts()

        rho, t1_bytes, closed = key.split(*p.pk_parts, seal.length)
        rho, t1 = copied(rho), decode(t1_bytes, 10)
        tr, tr_again = (H(rho + encode(t1, 10), 64) for _ in range(2))
        xi = seal.open(closed, tr)
        seal.check(xi, tr_again)
        _, rho_prime, k = p.expand_seed(xi)
        s1_hat, s2_hat = map(ntt, p.expand_s(rho_prime))
        t_hat = p.expand_a(rho) @ s1_hat + s2_hat
        t_hat = declassify(t_hat, "t1 is part of the public key, and t0 need not be secret")
        t0_hat = t_hat - ntt(t1 * (1 << D))
        stop_if(norm_reaches(inverse_ntt(t0_hat), (1 << D - 1) + 1), Result.FAULT)
        a_hat = p.expand_a(rho)
        mu = given_mu.otherwise(H(tr + message, 64))
        seed = H(k + rnd + mu, 64)

        # A signature with a wrong y, or past a wrong test of r0, verifies and yet leaks the key.
        # So all that goes into these is made twice.
        reason = "only a fault makes a second s2, seed or y differ from the first"
        _, rho_prime_again, k_again = p.expand_seed(xi)
        wrong_s2 = norm_reaches(ntt(p.expand_s(rho_prime_again)[1]) - s2_hat, 1)
        mu_again = given_mu.otherwise(H(tr_again + message, 64))
        seed_again = H(k_again + read_again(rnd) + mu_again, 64)
        stop_if(declassify(wrong_s2 | unequal(seed, seed_again), reason), Result.FAULT)
        with attempts(step=p.ell, limit=MOST_ATTEMPTS, otherwise=Result.SECRET_KEY) as attempt:
            c_tilde, c_hat, r, z = p.respond(attempt, a_hat, s1_hat, s2_hat, mu, seed)
            ct0 = inverse_ntt(c_hat * t0_hat)
            h = p.hints(attempt, ct0, r)
        y = p.expand_mask(seed_again, attempt)
        wrong_y = declassify(norm_reaches(z - y - inverse_ntt(c_hat * s1_hat), 1), reason)
        stop_if(wrong_y | norm_reaches(p.low_bits(r), p.gamma2 - p.beta), Result.FAULT)

        # Damage before this hash fails the verification, and damage after it fails the read-back.
        z = declassify(z, "the signature has passed every test")
        signature = c_tilde + encode(z, p.z_bits, minuend=p.gamma1) + h
        meant = copied(H(signature, 32))
        stop_if(unequal(H(signature, 32), meant), Result.FAULT)

        # Algorithm 8, from the signature and the public key. The hints would hide a small error in
        # w, which gives the same y another challenge. So the verifier's w must match exactly.
        hints, bad_hints = unpack_hints(h, p.omega)
        w_approx = p.approximate_w(p.expand_a(rho), t1, c_tilde, z)
        wrong_w = norm_reaches(w_approx - (r + ct0), 1)
        wrong_hash = unequal(p.commitment(hints, w_approx, mu_again), c_tilde)
        large = norm_reaches(z, p.gamma1 - p.beta)
        stop_if(bad_hints | large | wrong_w | wrong_hash, Result.FAULT)

        signature_out.write(signature)
        stop_if(unequal(H(signature_out.read_back(), 32), meant), Result.FAULT)

    def programs(self) -> list[Program]:
        operations = self.keygen, self.sign
        return [sealed(f"{self.plain.name} {f.__name__}", ML_DSA_RING, f) for f in operations]

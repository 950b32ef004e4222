"""ML-KEM with a sealed key. docs/design/root-of-trust.md gives the reasons at length."""

from dataclasses import dataclass
from functools import reduce
from operator import add

from litepqc_programs import (
    ML_KEM_RING,
    SHAKE256,
    Bytes,
    Program,
    Result,
    blank,
    declassify,
    decode,
    decode_checked,
    encode,
    ntt,
    public_input,
    public_output,
    secret_output,
    select,
    stop_if,
)
from litepqc_programs._sealed import copied, sealed, unequal
from litepqc_programs.ml_kem import G, H, MlKem, Q, sample_noise
from litepqc_programs.sealing import Seal


@dataclass(frozen=True)
class SealedMlKem:
    plain: MlKem

    def keygen(self) -> None:
        p, seal = self.plain, Seal(self.plain.name, 64)
        given = seal.seed_argument()
        key_out = public_output("key", p.ek_length + seal.length)

        seed = seal.new_seed(given)
        ek, _ = p.pke_keygen(seed[:32])
        key_out.write(ek + seal.close(seed, H(ek)))

    def decaps(self) -> None:
        """FIPS 203, Algorithm 18. All that decides about the ciphertext is done twice."""
        p, seal = self.plain, Seal(self.plain.name, 64)
        key = public_input("key", p.ek_length + seal.length)
        ciphertext = public_input("ciphertext", p.c_length)
        key_out = secret_output("shared_secret", 32)

        t_bytes, rho, closed = key.split(384 * p.k, 32, seal.length)
        t_hat, unreduced = decode_checked(t_bytes, 12, below=Q)
        stop_if(unreduced, Result.SEALED_KEY)
        rho = copied(rho)
        hashes = [H(encode(t_hat, 12) + rho) for _ in range(2)]
        seed = seal.open(closed, hashes[0])
        d, z = seed.split(32, 32)
        s_hat = ntt(sample_noise(G(d + bytes([p.k]))[32:], p.eta1, 0, p.k))

        # A bus that showed one ciphertext to decryption and another to the comparison would make
        # this an oracle for the key. So it is read once, and kept as polynomials.
        c1, c2 = ciphertext.split(32 * p.du * p.k, 32 * p.dv)
        u, v = decode(c1, p.du), decode(c2, p.dv)
        m = p.decrypt_decoded(s_hat, u, v)

        def decided(h: Bytes) -> tuple[Bytes, Bytes]:
            """The outcome of lines 6 to 11, and the key for a rejection."""
            parts = [*(encode(x, p.du) for x in u), encode(v, p.dv)]
            accepted, r = G(m + h).split(32, 32)
            rejection = SHAKE256(reduce(add, map(copied, parts), z), 32)
            wrong = unequal(p.pke_encrypt(t_hat, rho, m, r), reduce(add, parts))
            return select(wrong, rejection, accepted), rejection

        outcomes = [decided(h) for h in hashes]
        # If the two disagree, the ciphertext is rejected in silence. An error would tell whoever
        # faults one comparison what the other has found.
        first, second = (
            select(unequal(outcomes[0][0], outcomes[1][0]), rejection, outcome)
            for outcome, rejection in outcomes
        )
        # The second stays in shares, so no one fault can change both in the same way.
        first = declassify(first, "the caller gets the shared secret")
        reason = "only a fault makes a second shared secret differ from the first"
        stop_if(declassify(unequal(second, first), reason), Result.FAULT)
        # A gadget that runs on can fill the memories with a constant, and then all copies agree.
        # So the seed is checked again only now, and a blank key is refused.
        seal.check(seed, hashes[1])
        key_out.write(first)
        written = key_out.read_back()
        stop_if(declassify(unequal(second, copied(written)) | blank(written), reason), Result.FAULT)

    def programs(self) -> list[Program]:
        operations = self.keygen, self.decaps
        return [sealed(f"{self.plain.name} {f.__name__}", ML_KEM_RING, f) for f in operations]

"""The inputs of each benchmark, and the answers that a model or another library gives."""

from collections.abc import Callable

from litepqc import _catalog
from litepqc._catalog import Algorithm, Options
from litepqc._catalog.masked import masked as masked_form
from litepqc._catalog.sealed import sealed as sealed_form
from litepqc._catalog.variants import variant_of
from litepqc._measure.cases import akes, groups, hashes, kems, kernels, samplers, signcryption
from litepqc._measure.cases.base import Benchmark
from litepqc._measure.cases.masked import Masked, MaskedKem
from litepqc._measure.cases.sealed import SealedKem, SealedSignature
from litepqc._measure.cases.signatures import Signature
from litepqc._measure.cases.variants import FromSeed

_BY_SERVICE: dict[str, Callable[[Algorithm], Benchmark]] = {
    "kem": kems.Kem.of,
    "sig": Signature.of,
    "ake": akes.ake,
    "signcryption": signcryption.Signcryption.of,
    "group": groups.Group.of,
    "hash": hashes.Hash.of,
    "cshake": hashes.CShake.of,
    "ring": kernels.MlKemKernels.of,
    "keccak": kernels.Keccak.of,
    "sampler": samplers.Sampler.of,
}


def benchmark(name: str, options: Options | None = None) -> Benchmark:
    """An algorithm's benchmark. The options may call for other operations than its usual ones."""
    algorithm, options = _catalog.find(name), options or {}
    plain = _BY_SERVICE[algorithm.service](algorithm)
    if variant_of(algorithm, options).from_seed:
        return FromSeed.of(algorithm, plain=plain)
    if options.get("sealed"):
        sealer = SealedKem if algorithm.kind == "kem" else SealedSignature
        return sealer.of(sealed_form(algorithm), plain=plain)
    if (order := int(options.get("order", 0))) and "order" in algorithm.options:
        kind = MaskedKem if algorithm.kind == "kem" else Masked
        return kind.of(masked_form(algorithm, order), plain=plain, order=order)
    return plain

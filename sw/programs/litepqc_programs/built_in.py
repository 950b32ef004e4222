"""The programs in the engine's ROM, by their numbers."""

from litepqc._catalog.interface import MASKED, SEALED
from litepqc_programs import masked, masked_keys, ml_dsa, ml_kem
from litepqc_programs._graph import Layout
from litepqc_programs.sealed_ml_dsa import SealedMlDsa
from litepqc_programs.sealed_ml_kem import SealedMlKem

_KEYS: list[tuple[ml_kem.MlKem | ml_dsa.MlDsa, dict[str, Layout]]] = [
    *((s, {"dk": masked_keys.ml_kem(s)}) for s in ml_kem.SETS),
    *((s, {"sk": masked_keys.ml_dsa(s)}) for s in ml_dsa.SETS),
]
_PLAIN = [(program, keys) for parameters, keys in _KEYS for program in parameters.programs()]

PROGRAMS = {number: program for number, (program, _) in enumerate(_PLAIN)}
MASKED_PROGRAMS = {
    MASKED + number: masked(program, keys)
    for number, (program, keys) in enumerate(_PLAIN)
    if not program.name.endswith("verify")  # which has no secret
}
_NUMBERS = {f"{program.name} sealed": number for number, program in PROGRAMS.items()}
_SEALED: list[SealedMlKem | SealedMlDsa] = [
    *map(SealedMlKem, ml_kem.SETS),
    *map(SealedMlDsa, ml_dsa.SETS),
]
SEALED_PROGRAMS = {
    SEALED + _NUMBERS[program.name]: program for scheme in _SEALED for program in scheme.programs()
}

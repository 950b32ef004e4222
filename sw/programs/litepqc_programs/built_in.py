"""The programs in the engine's ROM. A program's number is its position here."""

from litepqc_programs import ml_dsa, ml_kem

PROGRAMS = [
    *(program for parameters in ml_kem.SETS for program in parameters.programs()),
    *(program for parameters in ml_dsa.SETS for program in parameters.programs()),
]

"""A language for the engine's programs, and its compiler. See docs/design/programs.md."""

from litepqc._catalog.engines import Shape
from litepqc._catalog.interface import Result
from litepqc_programs._bytes import (
    SHA3_256,
    SHA3_512,
    SHAKE128,
    SHAKE256,
    Bytes,
    OptionalInput,
    Stream,
    public_input,
    public_output,
    secret_input,
    secret_output,
)
from litepqc_programs._codec import (
    decode,
    decode_checked,
    encode,
    pack_hints,
    sample_below,
    sample_binomial,
    sample_in_ball,
    unpack_hints,
)
from litepqc_programs._compiler import Compiled, compile_program
from litepqc_programs._control import attempts, blank, declassify, differs, select, stop_if
from litepqc_programs._errors import CompileError
from litepqc_programs._graph import Program, program
from litepqc_programs._masking import masked
from litepqc_programs._ring import ML_DSA_RING, ML_KEM_RING, Ring
from litepqc_programs._vectors import (
    Condition,
    Matrix,
    Vector,
    inverse_ntt,
    norm_reaches,
    ntt,
    rounded,
    vector,
)

__all__ = [
    "ML_DSA_RING",
    "ML_KEM_RING",
    "SHA3_256",
    "SHA3_512",
    "SHAKE128",
    "SHAKE256",
    "Bytes",
    "CompileError",
    "Compiled",
    "Condition",
    "Matrix",
    "OptionalInput",
    "Program",
    "Result",
    "Ring",
    "Shape",
    "Stream",
    "Vector",
    "attempts",
    "blank",
    "compile_program",
    "declassify",
    "decode",
    "decode_checked",
    "differs",
    "encode",
    "inverse_ntt",
    "masked",
    "norm_reaches",
    "ntt",
    "pack_hints",
    "program",
    "public_input",
    "public_output",
    "rounded",
    "sample_below",
    "sample_binomial",
    "sample_in_ball",
    "secret_input",
    "secret_output",
    "select",
    "stop_if",
    "unpack_hints",
    "vector",
]

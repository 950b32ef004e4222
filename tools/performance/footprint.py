"""The code and the RAM of each operation, in the builds that a microcontroller would choose."""

import subprocess
from dataclasses import dataclass
from functools import cache as remembered
from itertools import count
from pathlib import Path

from marked_block import table

from litepqc._base.errors import LitePQCError
from litepqc._build import cache, programs
from litepqc._device import m4_emulator, soc_simulator
from litepqc._measure.cases import benchmark
from litepqc._measure.cases.kems import Kem
from litepqc._measure.cases.signatures import Signature
from litepqc._measure.code_size import library_bytes

PROBE = Path(__file__).with_suffix(".c")
KEM, SIGNATURE = "ML-KEM-768", "ML-DSA-65"
DRAWN = bytes(range(32))
"""What the probe's random source gives."""


@dataclass(frozen=True)
class Build:
    target: str
    options: tuple[str, ...] = ()
    """CMake's options, without their prefix."""

    @property
    def flags(self) -> list[str]:
        """Firmware for the SoC has the engine's driver unless it is told otherwise."""
        has_driver = {"ENGINE", "ENGINE_ONLY"} & {*self.options}
        flags = [f"-DLPQC_{option}=1" for option in self.options if option != "ENGINE"]
        if self.target == "soc" and not has_driver:
            flags.append("-ULPQC_ENGINE")
        return flags + ["-Os"] * (self.target == "m4" and "VERIFY_ONLY" in self.options)


@dataclass(frozen=True)
class Footprint:
    code: int
    ram: dict[str, int]
    image: Path


@remembered
def signed() -> dict[str, bytes]:
    """What a verifier keeps in flash. The signature takes one attempt, which is quick to make."""
    scheme = benchmark(SIGNATURE)
    assert isinstance(scheme, Signature)
    public_key, secret_key = scheme.key_pair(DRAWN)
    for message in (b"firmware %d" % number for number in count()):
        signature, attempts = scheme.signature(secret_key, message, DRAWN)
        if attempts == 1:
            break
    return {"public_key": public_key, "message": message, "signature": signature}


def source(name: str, build: Build) -> str:
    algorithm = benchmark(name)
    scheme, _, number = name.replace("-", "_").rpartition("_")
    prefix = f"LPQC_{'SMALL_' * ('SMALL' in build.options)}{scheme}"
    in_software = f"{prefix}_##operation##_WORKSPACE_LEN({number})"
    on_engine = {"ENGINE", "ENGINE_ONLY"} & {*build.options}
    macros = {
        "ALGORITHM": algorithm.symbol,
        "WORKSPACE(operation)": "LPQC_BUILT_IN_WORKSPACE_LEN" if on_engine else in_software,
        "MOST_WORKSPACE": f"LPQC_{scheme}_WORKSPACE_LEN",
        "SECRET_KEY": algorithm.sizes["secret_key"],
    }
    arrays = {}
    if name == KEM:
        assert isinstance(algorithm, Kem)
        known = algorithm.exchange(0)
        macros |= {
            "KEM": 1,
            "PUBLIC_KEY": len(known.public_key),
            "CIPHERTEXT": len(known.ciphertext),
        }
    else:
        arrays = signed()
        macros |= {} if "VERIFY_ONLY" in build.options else {"SIGNER": 1}
    lines = [f"#define {macro} {value}" for macro, value in macros.items()]
    for array, data in arrays.items():
        lines.append(f"static const unsigned char {array}[] = {{{','.join(map(str, data))}}};")
    return "\n".join([*lines, PROBE.read_text()])


def measure(name: str, build: Build) -> Footprint:
    """It runs the program, which checks its own results."""
    text = source(name, build)
    folder = cache.product(
        "footprint", cache.digest(text), lambda to: (to / PROBE.name).write_text(text)
    )
    image = programs.firmware([folder / PROBE.name], build.target, flags=build.flags)
    if build.target == "m4":
        command = m4_emulator.command(image)
    else:
        command = soc_simulator.command(image, engine="-ULPQC_ENGINE" not in build.flags)
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode != 0:
        raise LitePQCError(f"{name} ended with status {done.returncode} in {build}")
    words = done.stdout.decode().split()
    ram = dict(zip(words[::2], map(int, words[1::2]), strict=True))
    return Footprint(library_bytes(image), ram, image)


SMALL_VERIFIER = "SMALL", "VERIFY_ONLY"
ROWS = [
    *((KEM, Build(target, options)) for target in ("m4", "soc") for options in [(), ("SMALL",)]),
    (KEM, Build("soc", ("ENGINE_ONLY",))),
    *(
        (SIGNATURE, Build("m4", options))
        for options in [(), ("SMALL",), SMALL_VERIFIER, (*SMALL_VERIFIER, "PORTABLE")]
    ),
    *(
        (SIGNATURE, Build("soc", options))
        for options in [
            *((), ("SMALL",), SMALL_VERIFIER),
            *(("ENGINE_ONLY",), ("ENGINE_ONLY", "VERIFY_ONLY")),
        ]
    ),
]


def publish() -> list[str]:
    lines = []
    for name, build in ROWS:
        found = measure(name, build)
        cpu = "Cortex-M4" if build.target == "m4" else "RV32"
        options = ", ".join(f"`{option}`" for option in build.options) or "None"
        ram = [f"{found.ram[at]:,}" if at in found.ram else "" for at in benchmark(name).operations]
        lines.append([name, cpu, options, f"{found.code:,}", *ram])
    titles = ["RAM: keygen", "RAM: encaps or sign", "RAM: decaps or verify"]
    return table(["Algorithm", "CPU", "Options", "Code", *titles], lines, left=3)

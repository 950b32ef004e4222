"""Building firmware, the boot ROM and the library. Every result is cached: never change one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._build import boot_key, cache, gateware, library, toolchain
from litepqc._build.compiler import Compiler
from litepqc._catalog import boards
from litepqc._catalog.boot_image import Policy
from litepqc._catalog.boot_rom import STACK_BYTES

Defines = Mapping[str, str | int]

BOARDS = boards.FOLDER
INCLUDE_FLAGS = tuple(
    f"-I{folder}" for folder in (paths.LIBRARY / "include", paths.LIBRARY, paths.FIRMWARE)
)
MISSING_HEADERS_FLAG = f"-idirafter{BOARDS / 'bare' / 'include'}"
"""For the headers that the host has and picolibc lacks."""
_COMMON_FLAGS = (
    "-g",
    "-Wall",
    "-Wextra",
    "-Werror=implicit-function-declaration",
    "-ffunction-sections",
    "-fdata-sections",
    *INCLUDE_FLAGS,
)
# `rv32im_zicsr` would pick the 64-bit libraries. -Os keeps loops inside the 4 KiB I-cache.
_RISCV_FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32", "--specs=picolibc.specs", "-Os")
_ENGINE_STACK = 4 * 1024
M4_MACHINE_FLAGS = ("-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16")


class TooLarge(LitePQCError):
    """A program does not fit the memory of what it was built for."""


def define_flags(defines: Defines | None) -> list[str]:
    return [f"-D{name}={value}" for name, value in sorted((defines or {}).items())]


def require_tools(target: str) -> None:
    """Name the first tool that building for `target` lacks."""
    cpu = boards.board_named(target).cpu
    if cpu == "rv32":
        toolchain.require(toolchain.RISCV_GCC, "picolibc.specs")
    elif cpu == "cortex-m4":
        toolchain.require(toolchain.ARM_GCC, toolchain.ARM_PICOLIBC)
    else:
        toolchain.require("gcc")
    toolchain.require("ccache", "cmake", "ninja")


def compiler_for(target: str) -> Compiler:
    """The compiler and flags for a board, by the name that its manifest gives it."""
    require_tools(target)
    cpu = boards.board_named(target).cpu
    if cpu == "host":
        return Compiler("gcc", ("-std=gnu11", "-O2", *_COMMON_FLAGS))
    if cpu == "rv32":
        flags = (*_RISCV_FLAGS, *_COMMON_FLAGS, f"-I{gateware.headers()}", "-DLPQC_ENGINE=1")
        return Compiler(toolchain.RISCV_GCC, ("-std=gnu11", *flags))
    flags = (*M4_MACHINE_FLAGS, "--specs=picolibc.specs", "-O2", *_COMMON_FLAGS)
    return Compiler(toolchain.ARM_GCC, ("-std=gnu11", *flags))


def firmware(
    sources: Iterable[Path | str],
    target: str,
    defines: Defines | None = None,
    flags: Sequence[str] = (),
    link_flags: Sequence[str] = (),
) -> Path:
    """Build a program from `sources`, the board layer and the library.

    For `host` the result is an executable. Otherwise it is the image of the SoC's main RAM or of a
    Cortex-M4's flash, with the ELF file beside it under the suffix .elf. `defines` and `flags`
    apply to the library too.
    """
    base = compiler_for(target)
    tuned = base.plus(*define_flags(defines), *flags)
    folders = boards.board_named(target).folders
    objects = [
        *tuned.plus(MISSING_HEADERS_FLAG).compile([*map(Path, sources)]),
        *library.whole(tuned),
        # Freestanding, or GCC would turn the loop in memset into a call of memset.
        *base.plus("-ffreestanding").compile(
            [path for folder in (BOARDS, *folders) for path in sorted(folder.glob("*.[cS]"))]
        ),
    ]
    tuned = tuned.plus(*link_flags)
    if target == "host":
        # Lazy binding would add the dynamic linker's frames to a stack measurement.
        return linked(tuned, objects, "firmware", "-Wl,--gc-sections,-z,now", "-lm")
    try:
        if target == "soc":
            return _image(tuned, objects, folders[0] / "firmware.ld", gateware.headers())
        return _image(tuned, objects, BOARDS / "cortex_m4" / "firmware.ld", folders[0])
    except LitePQCError as error:
        # The SoC's script checks the stack too, which the linker's own count leaves out.
        if stated := re.search(r"the (program does not fit the SoC.*)", str(error)):
            raise TooLarge(f"The {stated[1]}.") from None
        if over := re.search(r"region `(\w+)' overflowed by (\d+)", str(error)):
            lack = f"{int(over[2]):,} more bytes of {'flash' if over[1] == 'flash' else 'RAM'}"
            raise TooLarge(f"The program does not fit {target}: it needs {lack}.") from None
        raise


def engine_only(sources: Iterable[Path | str]) -> Path:
    """A program for a SoC with little RAM, in which printf and scanf have no floating point."""
    link_flags = "-DPICOLIBC_INTEGER_PRINTF_SCANF", f"-Wl,--defsym=LEAST_STACK={_ENGINE_STACK}"
    return firmware(sources, "soc", {"LPQC_ENGINE_ONLY": 1}, link_flags=link_flags)


def ram_needed(image: Path) -> int:
    """The bytes of RAM that a `soc` image needs to run, or without its ELF file, to load."""
    loaded = image.stat().st_size + STACK_BYTES
    if not (elf := image.with_suffix(".elf")).exists():
        return loaded
    listing = toolchain.run([toolchain.RISCV_GCC.replace("gcc", "nm"), elf], f"Reading {elf}")
    found = re.findall(r"^(\w+) . (?:__least_ram_end|_start)$", listing, re.MULTILINE)
    addresses = [int(address, 16) for address in found] or [0]
    return max(loaded, max(addresses) - min(addresses))


def boot_rom(policy: Policy | None = None, folder: Path = paths.FIRMWARE / "boot") -> Path:
    """The image of a board's boot ROM. With a `policy`, it starts only signed images."""
    # Link-time optimisation lets the ROM with a key inline across its files.
    compiler = compiler_for("soc").plus("-ffreestanding", "-flto", "-fno-jump-tables")
    sources = [
        *(folder / name for name in ("start.S", "boot.c", "flash.c")),
        BOARDS / "litex/uart.c",
    ]
    if policy is None:
        sources.append(folder / "open.c")
    else:
        compiler = compiler.plus(*define_flags(boot_key.defines(policy)))
        sources += [folder / "locked.c", folder / "verdict.S", boot_key.source(policy)]
    objects = compiler.compile(sources)
    return _image(compiler, objects, folder / "boot.ld", gateware.headers())


def shared_compiler(
    program: str = "gcc", flags: Sequence[str] = ("-O2",), defines: Defines | None = None
) -> Compiler:
    """The compiler for the parts of a shared object."""
    return Compiler(program, ("-std=c11", "-fPIC", *_COMMON_FLAGS, *define_flags(defines), *flags))


def shared_library(
    compiler: str = "gcc",
    flags: Sequence[str] = ("-O2",),
    extra_sources: Iterable[Path | str] = (),
    defines: Defines | None = None,
) -> Path:
    """The library and `extra_sources` as a shared object for this machine, to load with ctypes."""
    tuned = shared_compiler(compiler, flags, defines)
    objects = [*library.whole(tuned), *tuned.compile([*map(Path, extra_sources)])]
    return linked(tuned, objects, "liblitepqc.so", "-shared")


def linked(compiler: Compiler, objects: Sequence[Path | str], name: str, *flags: str) -> Path:
    # The path of an object or an archive changes with its contents.
    key = cache.digest(compiler.identity, name, *flags, *map(str, objects))
    return cache.product("host", key, lambda to: compiler.link(objects, to / name, *flags)) / name


def _image(
    compiler: Compiler, objects: Sequence[Path | str], script: Path, memory_map: Path
) -> Path:
    """`memory_map` is the folder of the files that `script` includes."""
    flags = (
        "-nostartfiles",
        f"-L{memory_map}",
        f"-T{script}",
        "-Wl,--gc-sections,--no-warn-rwx-segments",
        "-lm",
    )

    def build(folder: Path) -> None:
        elf, image = folder / "firmware.elf", folder / "firmware.bin"
        compiler.link(objects, elf, *flags, f"-Wl,-Map={elf.with_suffix('.map')}")
        objcopy = compiler.program.replace("gcc", "objcopy")
        toolchain.run([objcopy, "-O", "binary", elf, image], "Making the image")

    scripts = script, *sorted(memory_map.glob("*.ld"))
    key = cache.digest(compiler.identity, "map", *scripts, *flags, *map(str, objects))
    return cache.product("image", key, build) / "firmware.bin"

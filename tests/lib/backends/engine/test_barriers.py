"""What the driver does when it hands memory to the engine and takes it back, on each CPU."""

import re

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build import programs, toolchain

RV32 = (toolchain.RISCV_GCC, "-march=rv32im", "-mabi=ilp32")
OWN_FLUSH = "LPQC_FLUSH_DCACHE() flush()"
SOURCE = """
#include "engine/port.h"
void fill(void *), wait(void), take(void *);
void use(void *buffer) {
    fill(buffer);
    lpqc_port_write(0x4000, 0, lpqc_port_address(buffer, 4));
    wait();
    port_flush_cache();
    take(buffer);
}
"""
STEP = r"\b(?:fill|wait|take|flush|barrier|m?fence.*|dsb.*|sync)\b|\.word 0x500F"


def clang(target, *flags):
    return ("clang", f"--target={target}", *flags)


@pytest.fixture
def steps(tmp_path):
    def compile_(compiler, *defines):
        header, source = tmp_path / "mine.h", tmp_path / "use.c"
        lines = ["void flush(void), barrier(void);", *(f"#define {line}" for line in defines)]
        header.write_text("\n".join(lines) + "\n")
        source.write_text(SOURCE)
        command = [*compiler, "-ffreestanding", "-O1", *programs.INCLUDE_FLAGS, "-S", "-o-"]
        assembly = toolchain.run([*command, f'-DLPQC_PORT_HEADER="{header}"', source], "Compiling")
        # Directives and comments may name a callee again.
        code = re.sub(r"(?m)^\s*(?:\.(?!word)|@|# ).*|\s(?:# |@ |// ).*", "", assembly)
        return [" ".join(step.split()) for step in re.findall(STEP, code)]

    return compile_


def fenced(barrier, flush="flush"):
    return ["fill", *barrier, "wait", *barrier, *flush.splitlines(), *barrier, "take"]


@pytest.mark.parametrize(
    ("compiler", "barrier"),
    [
        *(
            ((toolchain.ARM_GCC, f"-mcpu={cpu}", "-mthumb"), "dsb sy")
            for cpu in ("cortex-m1", "cortex-m3", "cortex-m7", "cortex-m23", "cortex-a9")
        ),
        (clang("thumbv6m-none-eabi"), "dsb sy"),
        (clang("armv7r-none-eabi"), "dsb sy"),
        (clang("aarch64-none-elf"), "dsb sy"),
        (RV32, "fence"),
        (clang("riscv64-unknown-elf"), "fence"),
        (clang("x86_64-none-elf"), "mfence"),
        (clang("mipsel-none-elf"), "sync"),
        (clang("powerpc64le-none-elf"), "sync"),
    ],
    ids=str,
)
def test_a_barrier_stands_before_the_engine_gets_memory_and_after_it_gives_it_back(
    steps, compiler, barrier
):
    assert steps(compiler, OWN_FLUSH) == fenced([barrier])


@pytest.mark.parametrize(
    ("compiler", "defines", "expected"),
    [
        (RV32, ["CONFIG_CPU_TYPE_VEXRISCV", "CONFIG_CPU_HAS_DCACHE"], fenced([], ".word 0x500F")),
        (RV32, ["CONFIG_CPU_TYPE_VEXRISCV"], fenced([], "")),
        (RV32, ["LITEPQC_CPU_UNCACHED"], fenced([], "")),
        (RV32, ["CONFIG_CPU_HAS_DMA_BUS"], fenced(["fence"], "")),
        (clang("thumbv7m-none-eabi"), ["LITEPQC_CPU_UNCACHED"], fenced(["dsb sy"], "")),
        (RV32, [OWN_FLUSH, "LPQC_MEMORY_BARRIER() barrier()"], fenced(["barrier"])),
    ],
)
def test_litexs_headers_or_the_users_choose_the_barrier_and_the_flush(
    steps, compiler, defines, expected
):
    assert steps(compiler, *defines) == expected


@pytest.mark.parametrize(
    ("compiler", "defines", "message"),
    [
        (RV32, ["CONFIG_CPU_TYPE_CVA6"], "Define LPQC_FLUSH_DCACHE"),
        (clang("armv5te-none-eabi"), [OWN_FLUSH], "Define LPQC_MEMORY_BARRIER"),
        (RV32, [OWN_FLUSH, "LITEPQC_BASE 0x0L", "LITEPQC_SIZE 0x1000"], "0 means no engine"),
    ],
)
def test_the_driver_does_not_compile_where_it_could_go_wrong_in_silence(
    steps, compiler, defines, message
):
    with pytest.raises(LitePQCError, match=message):
        steps(compiler, *defines)


CACHE_HOOKS = ["LPQC_CLEAN_DCACHE(m, n)", "LPQC_INVALIDATE_DCACHE(m, n)", "LPQC_DCACHE_LINE 32"]
STAGING = ["LPQC_STAGING(base) 0", "LPQC_STAGING_LEN 0"]


@pytest.mark.parametrize(
    ("defines", "message"),
    [
        *(([*STAGING, *({*CACHE_HOOKS} - {hook})], "Define all of") for hook in CACHE_HOOKS),
        ([OWN_FLUSH, "LITEPQC_NEEDS_CACHE_HOOKS"], "cache_hooks=True"),
        (CACHE_HOOKS, "need LPQC_STAGING"),
        ([OWN_FLUSH, "LPQC_BUS_ADDRESS(m, n, a) 0"], "need LPQC_STAGING"),
        ([*STAGING, "LPQC_BUS_ADDRESS(m, n, a) 0"], "Define LPQC_FLUSH_DCACHE"),
        ([*STAGING, *CACHE_HOOKS, "LPQC_UNCACHED(m, n) m"], "masked key"),
    ],
)
def test_the_driver_does_not_compile_with_half_of_the_hooks(steps, defines, message):
    with pytest.raises(LitePQCError, match=message):
        steps(RV32, *defines)


@pytest.mark.parametrize("name", ["port", "platform", "inline", "registers"])
def test_no_header_of_ours_shadows_a_port_header_of_the_same_name(name, tmp_path):
    guard = f"LPQC_{name.upper()}_H" if name in ("port", "platform") else "MINE_H"
    header = f"#ifndef {guard}\n#define {guard}\n#define {OWN_FLUSH}\nvoid flush(void);\n#endif\n"
    (tmp_path / f"{name}.h").write_text(header)
    flags = [f"-I{paths.LIBRARY}", f"-I{paths.LIBRARY / 'include'}", f"-I{tmp_path}"]
    flags += ["-DLPQC_ENGINE=1", f'-DLPQC_PORT_HEADER="{name}.h"']
    source = paths.LIBRARY / "backends" / "engine" / "driver.c"
    assert "flush();" in toolchain.run(["gcc", *flags, "-E", source], "Preprocessing")

"""The engine and the library in other people's SoCs and builds, as the guide has it."""

import hashlib
import os
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest
from kyber_py.ml_kem import ML_KEM_768
from litex.soc.integration.soc_core import SoCCore
from litex_boards.platforms import radiona_ulx3s
from migen import Signal

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build.toolchain import RISCV_GCC, find, run
from litepqc_soc import add_litepqc, library_dir, rtl_dir
from support.openssl_drbg import WINDOW_LEN, Drbg

EXAMPLE = paths.ROOT / "examples" / "soc"
PAGE = paths.ROOT / "docs" / "guides" / "integration.md"
ENTROPY = hashlib.shake_128(b"entropy").digest(2 * WINDOW_LEN)


def example_output(backend):
    """What the example's firmware must print, given ENTROPY."""
    generator = Drbg(ENTROPY[WINDOW_LEN:])
    pk, _ = ML_KEM_768.key_derive(generator.draw(64))
    _, ciphertext = ML_KEM_768._encaps_internal(pk, generator.draw(32))
    return [
        *["waiting for 128 random bytes"] * 2,
        backend,
        f"ciphertext's SHA3-256: {hashlib.sha3_256(ciphertext).hexdigest()}",
        "the secrets agree",
        "status: success",
    ]


def cmake(source, folder, **settings):
    options = [f"-D{name}={value}" for name, value in settings.items()]
    run(["cmake", "-S", source, "-B", folder, *options], "Configuring")
    run(["cmake", "--build", folder], "Building")


def example_firmware(soc_dir):
    folder = soc_dir / "firmware"
    toolchain = EXAMPLE / "rv32im.cmake"
    cmake(
        EXAMPLE, folder, CMAKE_TOOLCHAIN_FILE=toolchain, LITEPQC_DIR=library_dir(), SOC_DIR=soc_dir
    )
    return folder / "firmware.bin"


def test_the_example_elaborates_and_cmake_cross_compiles_its_firmware(tmp_path):
    run([sys.executable, EXAMPLE / "soc.py", "--output", tmp_path], "The example")
    (script,) = (tmp_path / "gateware").glob("*.ys")
    assert "read_slang --top litepqc -G Lanes=1" in script.read_text()
    elf = example_firmware(tmp_path).with_suffix(".elf")
    symbols = run([RISCV_GCC.replace("gcc", "nm"), elf], "Listing")
    assert "lpqc_engine_ops" in symbols
    assert "ml_dsa" not in symbols


def test_a_host_project_adds_the_library_with_cmake(tmp_path):
    (lists,) = re.findall(r"```cmake\n(.*?)```", PAGE.read_text(), re.DOTALL)
    (tmp_path / "CMakeLists.txt").write_text(lists)
    (tmp_path / "main.c").write_text((EXAMPLE / "main.c").read_text().replace("for (;;)", "if (0)"))
    (tmp_path / "generated").mkdir()
    (tmp_path / "generated" / "csr.h").write_text(
        "#include <stdio.h>\n#define uart_txfull_read() 0\n#define uart_rxtx_write putchar\n"
        "#define uart_rxempty_read() 0\n#define uart_rxtx_read getchar\n"
        "#define uart_ev_pending_write(event)\n"
    )
    cmake(tmp_path, tmp_path / "build", LITEPQC_DIR=library_dir(), CMAKE_C_FLAGS=f"-I{tmp_path}")
    output = subprocess.check_output([tmp_path / "build" / "firmware"], input=ENTROPY).decode()
    assert output.splitlines() == example_output("software")


def test_cmake_says_so_when_the_soc_has_no_engine(tmp_path):
    (tmp_path / "generated").mkdir()
    (tmp_path / "generated" / "mem.h").write_text("#define ROM_BASE 0\n")
    with pytest.raises(LitePQCError, match=r"Call\s+add_litepqc"):
        cmake(library_dir(), tmp_path / "build", LITEPQC_ENGINE=1, LITEPQC_LITEX_INCLUDE=tmp_path)


def test_cmake_takes_a_parents_variable_and_refuses_it_without_the_engine(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(parent C)\n"
        f'set(LITEPQC_PORT_HEADER port.h)\nadd_subdirectory("{library_dir()}" litepqc)\n'
    )
    with pytest.raises(LitePQCError, match="need LITEPQC_ENGINE=ON"):
        cmake(tmp_path, tmp_path / "build")


def soc_with(cpu, endianness="little"):
    """Most CPUs' sources are not installed, so this takes only their names."""
    soc = SoCCore(radiona_ulx3s.Platform(), 25e6, cpu_type=None)
    del soc.constants["CONFIG_CPU_TYPE_NONE"]
    soc.add_config(f"CPU_TYPE_{cpu}")
    soc.cpu = SimpleNamespace(endianness=endianness)
    return soc


@pytest.mark.parametrize("cpu", ["cva6", "naxriscv", "vexriscv_smp"])
def test_a_cpu_with_an_unknown_cache_needs_a_coherent_port_or_the_users_word(cpu):
    soc = soc_with(cpu)
    with pytest.raises(ValueError, match=f"{cpu} may have a data cache"):
        add_litepqc(soc)
    add_litepqc(soc, write_through=True)
    assert "LITEPQC_CPU_UNCACHED" not in soc.constants
    coherent = soc_with(cpu)
    coherent.dma_bus = type(soc.bus)(name="SoCDMABusHandler")
    add_litepqc(coherent)


def test_a_big_endian_cpu_is_refused():
    with pytest.raises(ValueError, match="little-endian"):
        add_litepqc(soc_with("mor1kx", "big"), write_through=True)


@pytest.mark.parametrize(
    "size", [{"width": 33}, {"coefficients": 3000}, {"twiddles": 256}, {"program_words": 32}]
)
def test_a_size_that_the_engine_lacks_is_refused(size):
    with pytest.raises(ValueError, match=f"{next(iter(size))} must be one of"):
        add_litepqc(soc_with("serv"), **size)


def test_the_page_lists_every_port_and_parameter_of_the_rtl():
    header = (rtl_dir() / "litepqc.sv").read_text().partition(");")[0]
    names = re.findall(
        r"(?:parameter (?:int|logic \[.*?\])|put +logic(?: \[.*?\])?) +(\w+)", header
    )
    assert len(names) >= 26
    assert [name for name in names if f"`{name}`" not in PAGE.read_text()] == []


@pytest.mark.slow
def test_the_plain_rtl_synthesises_for_xilinx(tmp_path):
    (script,) = re.findall(r'yosys -p "(.*synth_xilinx.*)"', PAGE.read_text())
    script = script.replace("$RTL", str(rtl_dir())) + "; check -assert; tee -o cells.txt stat"
    run(["yosys", "-q", "-p", script], "Synthesis", tmp_path)
    cells = (tmp_path / "cells.txt").read_text()
    print(cells)
    assert all(cell in cells for cell in ("DSP48E1", "RAMB", "LUT6"))
    assert not re.search(r"\bLD[CP]E\b|\d +\$(?!scopeinfo)", cells)  # No latch, nothing unmapped.


@pytest.fixture
def _verilator_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{find('verilator').parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.slow
@pytest.mark.usefixtures("_verilator_on_path")
def test_the_example_simulates_itself_as_the_guide_says(tmp_path):
    (options,) = re.findall(r"python examples/soc/soc.py (.*--simulate)", PAGE.read_text())
    command = [sys.executable, EXAMPLE / "soc.py", *options.split()]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    expected = example_output("engine")
    assert printed[-6:-3] + printed[-2:] == expected[:3] + expected[-2:]


@pytest.mark.slow
@pytest.mark.usefixtures("_verilator_on_path")
def test_the_example_runs_ml_kem_on_the_engine_over_a_64_bit_bus_with_bursts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    example = runpy.run_path(EXAMPLE / "soc.py")
    simulation, bus = example["simulation"], {"bus_data_width": 64, "bus_bursting": True}
    soc = example["make_soc"](simulation.Platform(), "vexriscv", uart_name="sim", **bus)
    # LiteX's up-converter would spoil the CPU's own bursts too.
    soc.cpu.cpu_params.update(o_iBusWishbone_CTI=Signal(3), o_dBusWishbone_CTI=Signal(3))
    printed = simulation.simulate(soc, tmp_path, ENTROPY)  # In an assert, Migen misnames signals.
    assert printed.splitlines() == example_output("engine")

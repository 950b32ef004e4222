"""What `soc.py --simulate` does: run the SoC and its firmware in Verilator, with no board."""

import shutil
import struct
import subprocess
import sys
from pathlib import Path

from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain

from litepqc_soc import library_dir

HERE = Path(__file__).resolve().parent


class Platform(GenericPlatform):
    """The pins that harness.cpp drives. Building it writes the Verilog."""

    def __init__(self) -> None:
        widths = {"valid": 1, "ready": 1, "data": 8}
        serial = [
            Subsignal(f"{end}_{name}", Pins(width))
            for end in ("source", "sink")
            for name, width in widths.items()
        ]
        clock = [Subsignal(name, Pins(1)) for name in ("clk", "rst")]
        super().__init__("simulation", [("pin", 0, *clock), ("serial", 0, *serial)], name="top")

    def build(self, soc: SoCCore, build_dir: str, **_: object) -> object:
        fragment = soc.get_fragment()
        self.finalize(fragment)
        verilog = self.get_verilog(fragment, name="top")
        for name, text in {"top.v": verilog.main_source, **verilog.data_files}.items():
            Path(build_dir, name).write_text(text)
        return verilog.ns


def step(doing: str, *command: str | Path, folder: Path) -> None:
    print(doing, file=sys.stderr)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}error: {command[0]} failed")


def simulate(soc: SoCCore, output: Path, entropy: bytes) -> str:
    """What the firmware prints. The SoC must be made for `Platform`, with uart_name="sim"."""
    for tool in ("cmake", "verilator"):
        if not shutil.which(tool):
            sys.exit(f"error: {tool} is not on PATH")
    output = output.resolve()
    soc.cd_sys = ClockDomain("sys")
    pin = soc.platform.request("pin")
    soc.comb += [soc.cd_sys.clk.eq(pin.clk), soc.cd_sys.rst.eq(pin.rst)]
    Builder(soc, output_dir=str(output), compile_software=False).build(run=False)

    settings = [f"-DLITEPQC_DIR={library_dir()}", f"-DSOC_DIR={output}"]
    settings.append(f"-DCMAKE_TOOLCHAIN_FILE={HERE / 'rv32im.cmake'}")
    step(
        "Configuring the firmware", "cmake", "-S", HERE, "-B", "firmware", *settings, folder=output
    )
    step("Building the firmware", "cmake", "--build", "firmware", folder=output)

    # In the BIOS's place, the ROM jumps to the firmware: lui t0, main RAM; jr t0.
    jump = struct.pack("<2I", soc.mem_map["main_ram"] | 0x2B7, 0x00028067)
    image = (output / "firmware" / "firmware.bin").read_bytes()
    gateware, width = output / "gateware", soc.bus.data_width // 8
    for name, data in (("main_ram", image), ("rom", jump)):
        words = (data[at : at + width][::-1].hex() for at in range(0, len(data), width))
        (gateware / f"top_{name}.init").write_text("\n".join(words))

    options = ["--cc", "--exe", "--build", "--prefix", "Vtop", "--top-module", "top"]
    options += ["--no-timing", "--no-assert", "--timescale", "1ns/1ps", "-Wno-fatal"]
    # conda's Verilator names a compiler of its own.
    options += ["-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0 CXX=c++ LINK=c++ AR=ar"]
    sources = [*(path for path, *_ in soc.platform.sources), "top.v", HERE / "harness.cpp"]
    step("Building the simulator", "verilator", *options, *sources, folder=gateware)

    print("Simulating", file=sys.stderr)
    simulator = gateware / "obj_dir" / "Vtop"
    done = subprocess.run(
        [simulator], cwd=gateware, input=entropy, capture_output=True, check=False
    )
    if done.returncode:
        sys.exit(f"{done.stdout.decode()}error: the firmware did not finish")
    return done.stdout.decode()

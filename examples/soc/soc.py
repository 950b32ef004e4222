"""A LiteX SoC of your own with the engine in it, on an ECPIX-5. See docs/guides/integration.md."""

import argparse
import os
import sys
from pathlib import Path

import simulation
from litex.build.generic_platform import GenericPlatform
from litex.soc.cores.clock import ECP5PLL
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex_boards.platforms import lambdaconcept_ecpix5
from migen import ClockDomain

from litepqc_soc import add_litepqc

CLOCK_HZ = 50_000_000


def make_soc(platform: GenericPlatform, cpu: str, **options: object) -> SoCCore:
    soc = SoCCore(
        platform,
        CLOCK_HZ,
        cpu_type=cpu,
        integrated_rom_size=32 * 1024,  # For LiteX's BIOS.
        integrated_main_ram_size=96 * 1024,
        **options,
    )
    add_litepqc(soc, lanes=1, coefficients=4096, twiddles=512)  # Enough for ML-KEM.
    return soc


def add_clock(soc: SoCCore) -> None:
    soc.cd_sys = ClockDomain("sys")
    soc.pll = ECP5PLL()
    soc.comb += soc.pll.reset.eq(~soc.platform.request("rst_n"))
    soc.pll.register_clkin(soc.platform.request("clk100"), 100e6)
    soc.pll.create_clkout(soc.cd_sys, CLOCK_HZ)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", default="vexriscv", help="for example, picorv32")
    parser.add_argument("--output", default="build/example")
    goal = parser.add_mutually_exclusive_group()
    goal.add_argument("--build", action="store_true", help="compile the BIOS, and run the tools")
    goal.add_argument("--simulate", action="store_true", help="run the firmware in Verilator")
    arguments = parser.parse_args()

    if arguments.simulate:
        soc = make_soc(simulation.Platform(), arguments.cpu, uart_name="sim")
        printed = simulation.simulate(soc, Path(arguments.output), os.urandom(256))
        print(printed, end="")
        sys.exit(not printed.endswith("the secrets agree\nstatus: success\n"))

    soc = make_soc(lambdaconcept_ecpix5.Platform(device="45F"), arguments.cpu)
    add_clock(soc)
    builder = Builder(soc, output_dir=arguments.output, compile_software=arguments.build)
    builder.build(run=arguments.build, nowidelut=True, timingstrict=True)


if __name__ == "__main__":
    main()

"""Our SoC. The simulator and the boards differ in their clock, UART PHY and noise source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.gen import LiteXModule, Reduce
from litex.soc.cores.uart import UART, RS232PHYModel
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain, If, Signal

from litepqc._catalog import boot_rom, engines
from litepqc_soc import _core, _secret, _shares
from litepqc_soc._entropy import Sampler
from litepqc_soc._flash import FlashPins
from litepqc_soc._placement import REGION_BYTES
from litepqc_soc._restart import Restart
from litepqc_soc._stack_guard import WINDOW_BASE, StackGuard
from litepqc_soc._supervisor import Supervisor

CLOCK_HZ = 50_000_000
ROM_BYTES = 8 * 1024
_BLOCK_RAM_WORDS = 512
ENGINE_BASE = 0x8000_0000
UNCACHED_BASE = 0xC000_0000
BUS_TIMEOUT_CYCLES = 1 << 16


@dataclass(frozen=True)
class Size:
    """What may differ between FPGAs. With no lanes, the engine's place stays empty.

    A parameter that is None has the value that the named engine gives it.
    """

    lanes: int | None = None
    coefficients: int | None = None
    twiddles: int | None = None
    ram_bytes: int = boot_rom.MOST_RAM_BYTES
    engine: str = engines.DEFAULT
    clock_hz: int = CLOCK_HZ

    @property
    def shape(self) -> engines.Shape:
        changes = {name: getattr(self, name) for name in ("lanes", "coefficients", "twiddles")}
        return engines.shape_of(self.engine).changed(**changes)

    def numbers(self) -> dict[str, int]:
        return {
            name: getattr(self.shape, name) if value is None else value
            for name, value in vars(self).items()
            if name not in ("engine", "clock_hz")
        }


class BaseSoC(SoCCore):
    """VexRiscv `full`, block RAM and the engine on a shared Wishbone bus with bursts."""

    # Fixed, so that one firmware image fits every variant.
    csr_map: ClassVar[dict[str, int]] = {
        "ctrl": 0,
        "supervisor": 1,
        "uart": 2,
        "entropy": 3,
        "flash": 4,
        "guard": 5,
    }

    def __init__(
        self,
        platform: GenericPlatform,
        phy: LiteXModule,
        size: Size,
        sample_cycles: int,
        rom: Sequence[int] = (),
        secret: Signal | None = None,
        has_boot_key: bool = False,
    ) -> None:
        super().__init__(
            platform,
            size.clock_hz,
            cpu_type="vexriscv",
            cpu_variant="full",
            bus_interconnect="shared",
            bus_bursting=True,
            bus_timeout=BUS_TIMEOUT_CYCLES,
            integrated_rom_size=ROM_BYTES,
            integrated_rom_init=list(rom),
            integrated_sram_size=0,
            integrated_main_ram_size=size.ram_bytes,
            with_uart=False,
            with_timer=False,
        )
        if rom:  # Only a ROM with a key needs more than one block RAM.
            self.rom.mem.depth = len(rom) + -len(rom) % _BLOCK_RAM_WORDS
        # `stb` alone keeps the bus's decoder out of the RAM's address path. The RAM then follows
        # accesses to the other slaves too, but only through its first words, which hold code.
        self._guard_stack(_shares.protect(self, "main_ram", self.main_ram.bus.stb, UNCACHED_BASE))
        self.uart_phy = phy
        self.uart = UART(phy, tx_fifo_depth=16, rx_fifo_depth=64)
        self.irq.add("uart")
        self.supervisor = Supervisor(self.uart.rx_fifo.source.valid)
        self.restart = Restart(phy.source)
        self.entropy = Sampler(sample_cycles)
        self.flash = FlashPins(guarded=secret is not None or has_boot_key)
        self.add_constant("FLASH_OFFSET", boot_rom.FLASH_OFFSET)
        self.add_constant("FLASH_MAGIC", boot_rom.FLASH_MAGIC)
        self.add_constant("FLASH_VERSION", boot_rom.FLASH_VERSION)
        self.add_constant("BOOT_STACK_BYTES", boot_rom.STACK_BYTES)
        # Our CPU's data cache is direct-mapped, so the driver can evict single lines.
        self.add_constant("LITEPQC_DIRECT_DCACHE_BYTES", 4096)
        if size.lanes != 0:
            _core.add_litepqc(
                self,
                size.lanes,
                engine=size.engine,
                coefficients=size.coefficients,
                twiddles=size.twiddles,
                device_secret=secret,
                origin=ENGINE_BASE,
            )
        else:
            _core.attach(self, _core.Vacancy(), ENGINE_BASE)

    def _guard_stack(self, uncached: SoCRegion) -> None:
        ram, region = self.main_ram, self.bus.regions["main_ram"]
        window = SoCRegion(WINDOW_BASE, region.size)
        _shares.add_view(region, window)
        self.add_constant("LITEPQC_STACK_WINDOW", WINDOW_BASE)
        writable = [
            region,
            window,
            uncached,
            SoCRegion(ENGINE_BASE, REGION_BYTES),
            SoCRegion(self.mem_map["csr"], 4 << self.csr.address_width),
        ]

        def is_writable(address: Signal) -> Signal:
            return Reduce("OR", [SoCRegion.decoder(one, self.bus)(address) for one in writable])

        self.guard = StackGuard(self.cpu.dbus, region.origin, is_writable)
        ram.comb += If(self.guard.refusing, ram.mem.ports[0].we.eq(0))
        self.cpu.cpu_params["i_softwareInterrupt"] = self.guard.tripped


def _group(name: str, /, **widths: int) -> tuple[object, ...]:
    return (name, 0, *(Subsignal(signal, Pins(width)) for signal, width in widths.items()))


class SimulatedSoC(BaseSoC):
    """The SoC with the ports that the Verilator harness drives."""

    def __init__(self, lanes: int | None, engine: str = engines.DEFAULT) -> None:
        ports = [
            _group("pin", clk=1, rst=1),
            _group(
                "serial",
                source_valid=1,
                source_ready=1,
                source_data=8,
                sink_valid=1,
                sink_ready=1,
                sink_data=8,
            ),
            _group(
                "host",
                argument=32,
                exit=1,
                status=8,
                waiting=1,
                milliseconds=32,
                expire=1,
                bus_timeout=1,
                ram_bytes=32,
                sampling=1,
                noise=1,
                noise_trusted=1,
                restartable=1,
                secret=_secret.BITS,
            ),
            _group("spiflash", cs_n=1, clk=1, mosi=1, miso=1),
        ]
        platform = GenericPlatform("simulation", ports, name="simulation")
        phy = RS232PHYModel(platform.request("serial"))
        pin, host = platform.request("pin"), platform.request("host")
        # A port, so that one simulator serves every device, and no cached build holds a secret.
        secret = host.secret if engines.seals(engine) else None
        super().__init__(platform, phy, Size(lanes, engine=engine), sample_cycles=2, secret=secret)
        self.flash.connect(platform.request("spiflash"))
        self.rom.mem.init = self.main_ram.mem.init = None  # The harness loads them.

        supervisor = self.supervisor
        self.cd_sys = ClockDomain("sys")
        self.comb += [
            self.cd_sys.clk.eq(pin.clk),
            host.exit.eq(supervisor.exit.re),
            host.status.eq(supervisor.exit.r),
            host.waiting.eq(supervisor.waiting),
            host.milliseconds.eq(supervisor.milliseconds),
            host.bus_timeout.eq(self.ctrl.bus_error),
            self.cd_sys.rst.eq(pin.rst | (self.restart.reset & host.restartable)),
            host.sampling.eq(self.entropy.enable.storage),
            self.entropy.noise.eq(host.noise),
            self.entropy.trusted.status.eq(host.noise_trusted),
            supervisor.ram_bytes.status.eq(host.ram_bytes),
            supervisor.argument.status.eq(host.argument),
            supervisor.expire.eq(host.expire),
        ]

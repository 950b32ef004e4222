"""The boards that our SoC is built for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from litex.build.generic_platform import GenericPlatform, IOStandard, Pins
from litex.soc.cores.clock import ECP5PLL
from litex.soc.cores.uart import RS232PHY
from litex_boards.platforms import lambdaconcept_ecpix5, radiona_ulx3s
from migen import ClockDomain
from migen.genlib.resetsync import AsyncResetSynchronizer

from litepqc._base.errors import LitePQCError
from litepqc._catalog import engines
from litepqc_soc import _secret
from litepqc_soc._entropy import SAMPLE_CYCLES, Rings
from litepqc_soc._soc import BaseSoC, Size

# The protected engine has two polynomial memories and a larger ROM, which leave fewer
# block RAMs for main RAM.
_ON_AN_85F = (
    Size(),
    Size(engine="small"),
    Size(engine="protected", ram_bytes=148 * 1024, clock_hz=40_000_000),
)


@dataclass(frozen=True)
class Board:
    """An ECP5 board from litex-boards. Pins go by the names that its platform gives them."""

    platform: Callable[[], GenericPlatform]
    loader_name: str
    """What openFPGALoader calls it."""
    reset_pin: str
    """Active low if its name ends in _n."""
    high_pins: tuple[str, ...] = ()
    """Balls of the package to drive to 3.3 V."""
    sizes: tuple[Size, ...] = _ON_AN_85F
    """One for each engine that fits. The first is the one that is built."""
    baud_rate: int = 1_000_000
    engine_only: bool = False
    """Its RAM holds no link firmware, and a program only if that leaves out the software."""
    ram_with_boot_key: tuple[tuple[str, int], ...] = (("protected", 144 * 1024),)
    """For each engine that leaves no two block RAMs for a larger ROM, a main RAM that does."""
    has_boot_key: bool = False

    @property
    def size(self) -> Size:
        return self.sizes[0]

    def with_boot_key(self) -> "Board":
        ram_bytes = dict(self.ram_with_boot_key).get(self.size.engine, self.size.ram_bytes)
        return replace(self, sizes=(replace(self.size, ram_bytes=ram_bytes),), has_boot_key=True)


_ULX3S = Board(
    partial(radiona_ulx3s.Platform, device="LFE5U-85F"),
    loader_name="ulx3s",
    reset_pin="rst",
    # The ESP32 resets the FPGA unless its GPIO0 is high. That is L2 up to board revision 3.0,
    # where F1 enables the ESP32, and F1 from 3.1 on.
    high_pins=("F1", "L2"),
)
BOARDS = {
    "ulx3s": _ULX3S,
    "ulx3s-25f": replace(
        _ULX3S,
        platform=partial(radiona_ulx3s.Platform, device="LFE5U-25F"),
        sizes=(Size(engine="small", ram_bytes=40 * 1024),),
        engine_only=True,
        ram_with_boot_key=(("small", 36 * 1024),),
    ),
    "ecpix5": Board(
        partial(lambdaconcept_ecpix5.Platform, device="45F"),
        loader_name="ecpix5",
        reset_pin="rst_n",
        sizes=(
            Size(lanes=1, coefficients=8192, twiddles=1024, ram_bytes=128 * 1024),
            Size(engine="small", ram_bytes=128 * 1024),
        ),
    ),
    "ecpix5-85f": Board(
        partial(lambdaconcept_ecpix5.Platform, device="85F"),
        loader_name="ecpix5",
        reset_pin="rst_n",
    ),
}


# The CPU's longest path runs from a cache's tags, through the stall logic, to its other memories.
# Main RAM takes most block RAMs, so those can land far apart. LUTs stay close, and read faster.
_SMALL_MEMORIES_IN_LUTS = [
    "hierarchy -top {build_name}",
    "select -assert-count 3 m:ways_0_tags m:RegFilePlugin_regFile",
    'setattr -set ram_style "distributed" m:ways_0_tags m:RegFilePlugin_regFile',
]


def board_named(name: str, engine: str = engines.DEFAULT) -> Board:
    """The board, with the size that it has for this engine."""
    engines.shape_of(engine)
    if not (board := BOARDS.get(name.lower())):
        raise LitePQCError(f"There is no board {name!r}. The boards are: {', '.join(BOARDS)}.")
    if sizes := tuple(size for size in board.sizes if size.engine == engine.lower()):
        return replace(board, sizes=sizes)
    fitting = " or ".join(f"ENGINE={size.engine}" for size in board.sizes)
    raise LitePQCError(f"The engine {engine!r} does not fit the board {name!r}. Use {fitting}.")


class BoardSoC(BaseSoC):
    """The SoC with a PLL, a real UART, ring oscillators, the SPI flash and a boot ROM."""

    def __init__(self, board: Board, rom: Sequence[int], secret: bytes | None = None) -> None:
        platform, clock_hz = board.platform(), board.size.clock_hz
        phy = RS232PHY(platform.request("serial"), clock_hz, board.baud_rate)
        luts = None if secret is None else _secret.Luts(secret)
        super().__init__(
            platform, phy, board.size, SAMPLE_CYCLES, rom, luts and luts.value, board.has_boot_key
        )
        if luts:
            self.device_secret = luts
        platform.toolchain._yosys_cmds += _SMALL_MEMORIES_IN_LUTS
        self.supervisor.add_timer(clock_hz)
        self.comb += self.supervisor.ram_bytes.status.eq(board.size.ram_bytes)
        self.flash.connect(platform.request("spiflash"))
        self.rings = Rings(self.entropy.enable.storage)
        self.comb += self.entropy.noise.eq(self.rings.noise)

        self.cd_sys = ClockDomain("sys")
        self.pll = ECP5PLL()
        button = platform.request(board.reset_pin)
        self.comb += self.pll.reset.eq(~button if board.reset_pin.endswith("_n") else button)
        crystal_hz = 1e9 / platform.default_clk_period
        self.pll.register_clkin(platform.request(platform.default_clk_name), crystal_hz)
        self.pll.create_clkout(self.cd_sys, clock_hz, margin=0, with_reset=False)
        self.specials += AsyncResetSynchronizer(self.cd_sys, ~self.pll.locked | self.restart.reset)
        for number, ball in enumerate(board.high_pins):
            platform.add_extension([("high", number, Pins(ball), IOStandard("LVCMOS33"))])
            self.comb += platform.request("high", number).eq(1)

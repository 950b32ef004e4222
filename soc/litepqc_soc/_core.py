"""The engine as a LiteX core, and how it joins a SoC."""

from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace

from litex.build.generic_platform import GenericPlatform
from litex.build.yosys_nextpnr_toolchain import YosysNextPNRToolchain
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoC, SoCRegion
from litex.soc.interconnect import wishbone
from migen import ClockSignal, Constant, Instance, ResetSignal, Signal

from litepqc._base import paths
from litepqc._base.errors import LitePQCError
from litepqc._catalog import engines
from litepqc_soc import _bursts, _cpus, _placement, _secret, _shares

NAME = "litepqc"
LANE_COUNTS = (1, 2, 4, 8)
_ALLOWED = {
    "lanes": LANE_COUNTS,
    "width": tuple(range(12, 33)),
    "coefficients": tuple(1 << bits for bits in range(10, 16)),
    "twiddles": tuple(1 << bits for bits in range(9, 15)),
    "program_words": tuple(1 << bits for bits in range(6, 15)),
}


class Port(LiteXModule):
    """What a SoC sees of the engine: a register slave, a bus master and an interrupt."""

    def __init__(self) -> None:
        self.bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.dma = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.bus_timeout = Signal()
        # LiteX takes a core's interrupt from `ev.irq`. The engine masks and clears its own.
        self.ev = SimpleNamespace(irq=Signal())


class Engine(Port):
    """The RTL, with the given values for its parameters."""

    def __init__(self, secret: Constant | Signal, **parameters: int) -> None:
        super().__init__()
        bus, dma = self.bus, self.dma
        # LiteX ends an access that no slave answers with a plain acknowledge. The engine must
        # see an error, or it would take all-ones for a key and report success.
        timed_out = dma.ack & self.bus_timeout
        self.specials += Instance(
            NAME,
            name="engine",
            **{f"p_{name}": Constant(value, 32) for name, value in parameters.items()},
            i_clk_i=ClockSignal(),
            i_rst_i=ResetSignal(),
            o_irq_o=self.ev.irq,
            i_secret_i=secret,
            i_wbs_cyc_i=bus.cyc,
            i_wbs_stb_i=bus.stb,
            i_wbs_we_i=bus.we,
            i_wbs_adr_i=bus.adr[:6],
            i_wbs_sel_i=bus.sel,
            i_wbs_dat_i=bus.dat_w,
            o_wbs_dat_o=bus.dat_r,
            o_wbs_ack_o=bus.ack,
            o_wbm_cyc_o=dma.cyc,
            o_wbm_stb_o=dma.stb,
            o_wbm_we_o=dma.we,
            o_wbm_adr_o=dma.adr,
            o_wbm_sel_o=dma.sel,
            o_wbm_cti_o=dma.cti,
            o_wbm_dat_o=dma.dat_w,
            i_wbm_dat_i=dma.dat_r,
            i_wbm_ack_i=dma.ack & ~timed_out,
            i_wbm_err_i=dma.err | timed_out,
        )


class Vacancy(Port):
    """The engine's place left empty: every register reads zero, and the bus keeps its shape."""

    def __init__(self) -> None:
        super().__init__()
        self.sync += self.bus.ack.eq(self.bus.cyc & self.bus.stb & ~self.bus.ack)


def attach(soc: SoC, port: Port, origin: int | None = None) -> None:
    """Connect a port to a SoC's buses and to its interrupt controller."""
    origin = _placement.origin(soc, soc.mem_map.get(NAME) if origin is None else origin)
    soc.add_module(name=NAME, module=port)
    region = SoCRegion(origin=origin, size=_placement.REGION_BYTES, cached=False)
    soc.bus.add_slave(NAME, port.bus, region)
    port.link = _bursts.MasterLink(soc, getattr(soc, "dma_bus", soc.bus), NAME, port.dma)
    if hasattr(getattr(soc, "ctrl", None), "bus_error"):
        soc.comb += port.bus_timeout.eq(soc.ctrl.bus_error)
    if _placement.has_free_interrupt(soc):
        soc.irq.add(NAME, use_loc_if_exists=True)


def _read_with_slang(platform: GenericPlatform, parameters: dict[str, int]) -> None:
    """Have Yosys read the RTL with read_slang, as read_verilog takes too little of SystemVerilog.

    LiteX writes `read_LANGUAGE FILE` for each source, so the command goes in as a language, and
    ends by making a comment of the file's name. read_slang takes no quoted argument, so the paths
    stand in `include lines. It elaborates as it reads, so it also gets the parameters.
    """
    values = " ".join(f"-G {name}={value}" for name, value in parameters.items())
    includes = "".join(f'`include "{source}"\n' for source in paths.rtl_sources())
    command = f"slang --top {NAME} {values} <<EOT\n{includes}EOT\n#"
    platform.add_source(str(paths.RTL / "files.f"), language=command)


def rtl_dir() -> Path:
    """The folder of the engine's SystemVerilog. files.f in it lists the sources in order."""
    return paths.RTL


def library_dir() -> Path:
    """The folder of the C library, with its CMakeLists.txt."""
    return paths.LIBRARY


def _shape(engine: str, programs: str | Iterable[str] | None, **sizes: int | None) -> engines.Shape:
    shape = engines.shape_of(engine).changed(**sizes)
    for name, allowed in _ALLOWED.items():
        if (value := getattr(shape, name)) not in allowed:
            raise ValueError(f"{name} must be one of {allowed}, not {value!r}")
    if shape.shares == 2 and (shape.width < 32 or shape.lanes < 2):
        raise ValueError(f"the engine {engine!r} needs a width of 32, and at least 2 lanes")
    if programs is None:
        return shape
    return shape.with_programs([programs] if isinstance(programs, str) else programs)


def _secret_for(engine: str, given: _secret.Secret | None) -> Constant | Signal:
    if given is None:
        return Constant(0, _secret.BITS)
    engines.require_sealing(engine)
    return _secret.driver_of(given)


def add_litepqc(
    soc: SoC,
    lanes: int | None = None,
    *,
    engine: str = engines.DEFAULT,
    width: int | None = None,
    coefficients: int | None = None,
    twiddles: int | None = None,
    programs: str | Iterable[str] | None = None,
    program_words: int | None = None,
    device_secret: _secret.Secret | None = None,
    origin: int | None = None,
    write_through: bool = False,
    cache_hooks: bool = False,
) -> None:
    """Add the engine to a LiteX SoC.

    Its registers become the uncached region `litepqc` (LITEPQC_BASE in <generated/mem.h>), at
    `origin` or the first free address. It masters `soc.dma_bus` if there is one, and else the main
    bus. It gets an interrupt (LITEPQC_INTERRUPT) if the CPU has one free.

    `engine` names a set of parameters, and these replace single ones: `lanes` is the number of
    butterflies a cycle, `width` the bits of a coefficient, and `coefficients`, `twiddles` and
    `program_words` the sizes of the engine's memories. `programs` names the built-in programs to
    keep, by algorithm or by operation, as in ["ML-KEM-768", "ML-DSA-44 verify"].

    `device_secret` lets the `protected` engine seal keys. It is a file of 32 raw bytes, those
    bytes, or a signal of 256 bits that your own logic drives. There is no default, and each device
    needs its own. Unless it is a signal, the gateware's folder is closed to other users.

    A CPU whose data cache is not known to suit the engine is refused. `write_through` is your word
    that it writes through or is absent; the library then needs your LPQC_FLUSH_DCACHE(). With
    `cache_hooks` it may write back, and the library needs your hooks to clean and invalidate it.

    For masked keys, the block RAMs `main_ram` and `sram` get a gate and an uncached view, unless
    there are `cache_hooks`.
    """
    sizes = {"width": width, "coefficients": coefficients, "twiddles": twiddles}
    try:
        shape = _shape(engine, programs, lanes=lanes, program_words=program_words, **sizes)
        secret = _secret_for(engine, device_secret)
    except LitePQCError as error:
        raise ValueError(str(error)) from None
    _cpus.check(soc, write_through, cache_hooks)
    if soc.bus.timeout is not None and not hasattr(soc, "ctrl"):
        raise ValueError(
            "the engine learns of a bus time-out from the SoC's controller: "
            "build with with_ctrl=True, or with bus_timeout=None"
        )
    parameters = shape.parameters()
    # These are named only where they differ from the RTL's defaults.
    for name in ("Programs", "ProgramWords", "Slices", "Shares"):
        if parameters[name] == engines.Shape().parameters()[name]:
            del parameters[name]
    if isinstance(soc.platform.toolchain, YosysNextPNRToolchain):
        attach(soc, Engine(secret), origin)
        _read_with_slang(soc.platform, parameters)
    else:
        attach(soc, Engine(secret, **parameters), origin)
        for source in paths.rtl_sources():
            soc.platform.add_source(str(source), language="systemverilog")
    if device_secret is not None and isinstance(secret, Constant):
        _secret.build_privately(soc.platform)
    if not cache_hooks:
        _shares.protect_block_rams(soc)

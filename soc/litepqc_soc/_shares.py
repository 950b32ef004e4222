"""Makes a SoC's block RAM fit for the shares of masked keys.

sw/lib/math/masking/uncached.c finds each such RAM by its region `litepqc_NAME`, and a masked call
refuses memory that lies in none.
"""

from litex.soc.integration.soc import SoC, SoCRegion
from litex.soc.interconnect import wishbone
from migen import If, Signal

from litepqc_soc import _cpus, _placement


def add_view(region: SoCRegion, view: SoCRegion) -> None:
    """Have the slave of `region` answer in `view` too."""
    # LiteX has no way to give a slave two regions, short of a second arbiter in front of it.
    first = region.decoder
    region.decoder = lambda bus: lambda address: first(bus)(address) | view.decoder(bus)(address)


def protect(soc: SoC, name: str, is_busy: Signal, origin: int | None) -> SoCRegion:
    """Gate the address of a RAM, and give it a view that is not cached. Returns that view.

    With no `origin`, the CPU has no data cache, and the RAM's own region serves.
    """
    ram, region = getattr(soc, name), soc.bus.regions[name]
    # VexRiscv drives the idle bus with every sum that it computes. A RAM that followed it would
    # read one share after another whenever software computes their addresses.
    ram.comb += If(~is_busy, ram.mem.ports[0].adr.eq(0))
    if origin is None:
        view = SoCRegion(region.origin, region.size, cached=region.cached, linker=True)
    else:
        view = SoCRegion(origin, region.size, cached=False)
        add_view(region, view)
    soc.bus.add_region(f"litepqc_{name}", view)
    return view


def protect_block_rams(soc: SoC) -> None:
    """Protect those of `main_ram` and `sram` that can be, and are not yet."""
    is_cached = _cpus.may_cache_data(soc)
    if is_cached and (hasattr(soc, "dma_bus") or _cpus.name_of(soc) == "none"):
        return  # The cache may write back, and so overwrite what went past it.
    for name in "main_ram", "sram":
        ram, view = getattr(soc, name, None), f"litepqc_{name}"
        if not isinstance(ram, wishbone.SRAM) or view in soc.bus.regions:
            continue
        origin = None
        if is_cached:
            size = soc.bus.regions[name].size_pow2
            if (origin := soc.mem_map.get(view) or _placement.free_origin(soc, size)) is None:
                continue
        # Every slave gets `stb`, so without `cyc` this RAM would follow the accesses to another.
        protect(soc, name, ram.bus.cyc & ram.bus.stb, origin)

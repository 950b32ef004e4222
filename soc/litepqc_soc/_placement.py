"""Where the engine's registers and its interrupt go in a SoC."""

from litex.soc.integration.soc import SoC

REGION_BYTES = 0x1000
# LiteX makes some regions of `mem_map` late, the CSRs among them, so their sizes are not known yet.
# This is the room that it keeps for a reserved region of no stated size.
_RESERVED_BYTES = 0x100_0000


def _private_end(soc: SoC) -> int:
    """Below this address the driver would not find the engine, and would run in software.

    The driver takes the address 0 for no engine. A CPU that lists an I/O region at 0 beside others,
    as `sentinel` does, answers there itself.
    """
    first, *others = sorted(soc.bus.io_regions.values(), key=lambda region: region.origin)
    return int(first.size) if others and first.origin == 0 else REGION_BYTES


def free_origin(soc: SoC, length: int) -> int | None:
    """The first uncached address with room for `length` bytes, which is a power of two."""
    regions = soc.bus.regions
    taken = [(0, _private_end(soc))]
    taken += [(region.origin, region.size_pow2) for region in regions.values()]
    taken += [(at, _RESERVED_BYTES) for name, at in soc.mem_map.items() if name not in regions]
    for io in soc.bus.io_regions.values():
        for origin in range(
            io.origin + -io.origin % length, io.origin + io.size - length + 1, length
        ):
            if not any(at - length < origin < at + size for at, size in taken):
                return origin
    return None


def origin(soc: SoC, wanted: int | None) -> int:
    """The address of the registers: the wanted one, or the first that is uncached and free."""
    if wanted is None:
        if (free := free_origin(soc, REGION_BYTES)) is None:
            raise ValueError("the SoC has no free uncached address for the engine: pass an origin")
        return free
    if wanted < (lowest := _private_end(soc)):
        raise ValueError(
            f"the library cannot reach an engine at {wanted:#x}: "
            f"choose an origin of {lowest:#x} or more"
        )
    return wanted


def has_free_interrupt(soc: SoC) -> bool:
    """LiteX hands out 32 interrupts, even if the CPU has inputs for fewer."""
    if not soc.irq.enabled:
        return False
    inputs = range(min(len(soc.cpu.interrupt), soc.irq.n_locs))
    return not set(inputs) <= set(soc.irq.locs.values())

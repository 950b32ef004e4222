"""Which of LiteX's CPUs can share memory with the engine. sw/lib/engine/port.h acts on this."""

from litex.soc.integration.soc import SoC

from litepqc_soc import _bursts

_WITHOUT_DATA_CACHE = (
    *("cortex_m1", "cortex_m3", "cv32e40p", "cv32e41p", "fazyrv", "femtorv", "firev", "ibex"),
    *("kianv", "picorv32", "sentinel", "serv", "urv"),
)


def name_of(soc: SoC) -> str:
    prefix = "CONFIG_CPU_TYPE_"
    types = (name.removeprefix(prefix).lower() for name in soc.constants if name.startswith(prefix))
    return next(types, "none")


def may_cache_data(soc: SoC) -> bool:
    if name_of(soc) == "vexriscv":
        return "CONFIG_CPU_HAS_DCACHE" in soc.constants
    return name_of(soc) not in _WITHOUT_DATA_CACHE


def check(soc: SoC, write_through: bool, cache_hooks: bool = False) -> None:
    """Refuse a CPU that might give the engine stale bytes, or take stale bytes from it."""
    if (cpu := name_of(soc)) == "none":
        return
    if soc.cpu.endianness != "little":
        raise ValueError(f"the engine needs a little-endian CPU, and {cpu} is not one")
    if cache_hooks:
        soc.add_constant("LITEPQC_NEEDS_CACHE_HOOKS")
    if cpu in _WITHOUT_DATA_CACHE:  # None of these makes bursts either.
        soc.add_constant("LITEPQC_CPU_UNCACHED")
        return
    if _bursts.are_interrupted(getattr(soc, "dma_bus", soc.bus)):
        raise ValueError(
            f"this bus arbiter interrupts {cpu}'s bursts, and the engine would get the CPU's "
            'words: build with bus_arbiter="default", or with bus_bursting=False'
        )
    if not (cpu == "vexriscv" or hasattr(soc, "dma_bus") or write_through or cache_hooks):
        raise ValueError(
            f"{cpu} may have a data cache that hides memory from the engine. Turn on the CPU's "
            "coherent DMA port. Or, if its cache writes through to the main bus or is absent, "
            "pass write_through=True and define LPQC_FLUSH_DCACHE() for the library. "
            "If it writes back, pass cache_hooks=True and give the library its hooks for that."
        )

"""How `add_litepqc` joins the engine to LiteX's CPUs, buses and toolchains."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from litex.build.vhd2v_converter import VHD2VConverter
from litex.soc.cores.cpu import CPUS
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from litex_boards.platforms import radiona_ulx3s
from migen import ClockDomain, run_simulation

from litepqc._base import paths
from litepqc._build import toolchain
from litepqc._catalog import engines
from litepqc_soc import _core, _cpus, _shares, add_litepqc

PAGE = (paths.ROOT / "docs" / "guides" / "integration.md").read_text()
CACHELESS = re.findall(r"`(\w+)`", re.search(r"^\| No data cache:(.*?)\|", PAGE, re.MULTILINE)[1])
RAM = 0x4000_0000
WORDS = [0x0101_0101 * (i + 1) for i in range(16)]


@pytest.fixture
def soc_with(monkeypatch):
    """A SoC around LiteX's own wrapper of a CPU, without the CPU's Verilog."""
    monkeypatch.setattr(sys, "stderr", sys.stderr)  # LiteX's errors take it away.

    def make(cpu, **options):
        wrapper = CPUS[cpu]
        # LiteX changes these two in the class, where the next SoC would find them.
        monkeypatch.setattr(wrapper, "interrupts", {})
        monkeypatch.setattr(SoCCore, "mem_map", dict(SoCCore.mem_map))
        for owner, step in [
            (wrapper, "add_sources"),
            (wrapper, "do_finalize"),
            (sys.modules[wrapper.__module__], "add_manifest_sources"),
            (VHD2VConverter, "do_finalize"),
        ]:
            monkeypatch.setattr(owner, step, lambda *_, **__: None, raising=False)
        platform = radiona_ulx3s.Platform()
        return SoCCore(platform, 25e6, cpu_type=cpu, integrated_rom_size=256, **options)

    return make


@pytest.mark.parametrize("cpu", ["vexriscv", *CACHELESS, "rocket", "neorv32"])
def test_each_cpu_elaborates_with_the_engine_where_the_driver_finds_it(soc_with, cpu):
    soc = soc_with(cpu, cpu_variant=next(iter(CPUS[cpu].variants)))
    add_litepqc(soc, write_through=cpu in ("rocket", "neorv32"))
    soc.cd_sys = ClockDomain("sys")
    soc.finalize()
    verilog = soc.platform.get_verilog(soc.get_fragment()).main_source
    assert len(re.findall(r"(?m)^litepqc engine", verilog)) == 1
    region = soc.bus.regions["litepqc"]
    assert soc.bus.check_region_is_io(region)
    assert region.origin >= 0x1000_0000  # Below it, `sentinel` keeps accesses to itself.
    has_none_free = not hasattr(soc.cpu, "interrupt") or cpu.startswith("cortex_m")
    assert ("LITEPQC_INTERRUPT" not in soc.constants) == has_none_free


def test_a_cpu_with_a_write_back_cache_needs_the_hooks_and_gets_no_protected_ram(soc_with):
    with pytest.raises(ValueError, match="cache_hooks=True"):
        add_litepqc(soc_with("neorv32"))
    add_litepqc(soc := soc_with("neorv32"), cache_hooks=True)
    assert "LITEPQC_NEEDS_CACHE_HOOKS" in soc.constants and "litepqc_sram" not in soc.bus.regions


def test_a_cortex_m_gives_the_engine_an_interrupt_that_nothing_else_uses(soc_with):
    soc = soc_with("cortex_m3", with_timer=False)
    add_litepqc(soc)
    soc.finalize()
    assert soc.constants["LITEPQC_INTERRUPT"] == 1


def test_the_address_avoids_regions_that_exist_and_those_that_are_only_planned(soc_with):
    soc = soc_with("vexriscv")
    soc.mem_map = {**soc.mem_map, "later": 0x8000_1000}
    soc.bus.add_region("earlier", SoCRegion(0x8000_0000, 0x1000, cached=False))
    add_litepqc(soc)
    assert soc.bus.regions["litepqc"].origin == 0x8100_1000


@pytest.mark.parametrize(("cpu", "origin"), [("None", 0), ("sentinel", 0), ("sentinel", 0x10_0000)])
def test_an_origin_that_the_driver_cannot_reach_is_refused(soc_with, cpu, origin):
    with pytest.raises(ValueError, match="cannot reach an engine at"):
        add_litepqc(soc_with(cpu), origin=origin)


def test_a_cached_cpu_gets_an_uncached_view_of_each_block_ram(soc_with):
    soc = soc_with("vexriscv", integrated_main_ram_size=96 * 1024)
    soc.mem_map = {**soc.mem_map, "litepqc_sram": 0x9000_0000}
    add_litepqc(soc)
    soc.finalize()
    views = [soc.bus.regions[f"litepqc_{name}"] for name in ("main_ram", "sram")]
    assert [view.origin for view in views] == [0x8002_0000, 0x9000_0000]
    assert all(map(soc.bus.check_region_is_io, views))


@pytest.mark.parametrize(("cpu", "variant"), [("picorv32", "standard"), ("vexriscv", "lite")])
def test_a_cpu_with_no_data_cache_keeps_shares_at_their_usual_address(soc_with, cpu, variant):
    soc = soc_with(cpu, cpu_variant=variant)
    add_litepqc(soc)
    assert soc.bus.regions["litepqc_sram"].origin == soc.bus.regions["sram"].origin


def test_a_ram_that_cannot_be_gated_gets_no_view(soc_with):
    soc = soc_with("vexriscv", bus_standard="axi-lite")
    add_litepqc(soc)
    assert "litepqc_sram" not in soc.bus.regions


def test_a_block_ram_answers_in_its_view_and_follows_no_other_address(monkeypatch):
    monkeypatch.setattr(_cpus, "name_of", lambda _: "with a cache")
    soc, master = bus_with_ram()
    soc.add_ram("sram", 0x1000_0000, 4 * len(WORDS), WORDS)
    soc.mem_map = {**soc.mem_map, "litepqc_sram": 0x9000_0000}
    _shares.protect_block_rams(soc)

    def program():
        for address, strobe, read in [
            (0x1000_0004, 0, WORDS[0]),
            (RAM + 4, 1, WORDS[0]),
            (0x1000_0008, 1, WORDS[2]),
            (0x9000_000C, 1, WORDS[3]),
        ]:
            yield [master.adr.eq(address // 4), master.cyc.eq(strobe), master.stb.eq(strobe)]
            yield from [None] * 4
            assert (yield soc.sram.bus.dat_r) == read

    run_simulation(soc, program())


def bus_with_ram(ram_width=None, **options):
    """The engine's port, which the test drives, and a RAM that joins the bus after it."""
    soc = SoCCore(
        radiona_ulx3s.Platform(),
        25e6,
        cpu_type=None,
        integrated_sram_size=0,
        with_uart=False,
        with_timer=False,
        **options,
    )
    port = _core.Port()
    _core.attach(soc, port, 0x8000_0000)
    if ram_width is None:
        soc.add_ram("ram", RAM, 4 * len(WORDS))
    else:
        wide = wishbone.Interface(data_width=ram_width, address_width=32, bursting=True)
        soc.ram = wishbone.SRAM(4 * len(WORDS), bus=wide)
        soc.bus.add_slave("ram", wide, SoCRegion(RAM, 4 * len(WORDS)))
    return soc, port.dma


def bursts(master, written=None):
    """Moves WORDS as the engine does, in bursts of 8. Returns the words read, and the cycles."""
    read, cycles = [], 0
    for i in range(len(WORDS)):
        ends = i % 8 == 7
        yield [master.cyc.eq(1), master.stb.eq(1), master.sel.eq(15), master.adr.eq(RAM // 4 + i)]
        yield master.cti.eq(wishbone.CTI_BURST_END if ends else wishbone.CTI_BURST_INCREMENTING)
        yield [master.we.eq(bool(written)), master.dat_w.eq(written[i] if written else 0)]
        acknowledged = False
        while not acknowledged:
            yield
            acknowledged, cycles = (yield master.ack), cycles + 1
            assert cycles < 1000
        read.append((yield master.dat_r))
        if ends:
            yield [master.cyc.eq(0), master.stb.eq(0)]
            yield
    return read, cycles


def write_and_read_back(soc, master):
    """The words in the RAM, the words read from it, and the cycles of reading."""
    results = []

    def program():
        yield from bursts(master, WORDS)
        memory, stored = soc.ram.mem, []
        for row in range(memory.depth):
            value = yield memory[row]
            stored += [value >> at & 0xFFFF_FFFF for at in range(0, memory.width, 32)]
        results.extend([stored, *(yield from bursts(master))])

    run_simulation(soc, program())
    return results


@pytest.mark.parametrize(
    "options",
    [
        {"bus_bursting": True, "bus_data_width": 64},
        {"bus_bursting": True, "bus_data_width": 128, "bus_interconnect": "crossbar"},
        {"bus_bursting": True, "ram_width": 64},
        {"bus_standard": "axi-lite"},
        pytest.param({"bus_standard": "axi"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_engines_bursts_move_the_right_words_through_each_adapter(options):
    stored, read, _ = write_and_read_back(*bus_with_ram(**options))
    assert stored == read == WORDS


@pytest.mark.parametrize("interconnect", ["shared", "crossbar"])
def test_a_burst_takes_a_cycle_a_word_on_a_plain_bus(interconnect):
    soc, master = bus_with_ram(bus_bursting=True, bus_interconnect=interconnect)
    assert write_and_read_back(soc, master) == [WORDS, WORDS, len(WORDS) + 2]


def test_no_burst_is_announced_to_an_arbiter_that_would_interrupt_it():
    soc, master = bus_with_ram(bus_bursting=True)
    soc.bus.arbiter = "transaction"  # As newer LiteX records it.
    assert write_and_read_back(soc, master) == [WORDS, WORDS, 2 * len(WORDS)]


def test_an_arbiter_that_would_interrupt_the_cpus_bursts_is_refused(soc_with):
    def add(cpu, bursting):
        soc = soc_with(cpu, bus_bursting=bursting)
        soc.bus.arbiter = "transaction"
        add_litepqc(soc)

    add("picorv32", bursting=True)
    add("vexriscv", bursting=False)
    with pytest.raises(ValueError, match="interrupts vexriscv's bursts"):
        add("vexriscv", bursting=True)


def test_yosys_reads_the_rtl_from_any_folder_in_a_flow_with_commands_of_its_own(
    soc_with, tmp_path, monkeypatch
):
    monkeypatch.setattr(paths, "RTL", Path(shutil.copytree(paths.RTL, tmp_path / "my {rtl}; #1")))
    soc = soc_with("None")
    soc.cd_sys = ClockDomain("sys")
    add_litepqc(soc, lanes=2)
    # As newer LiteX's GateMate flow does when it builds.
    soc.platform.toolchain._yosys_cmds = ["hierarchy -top {build_name}"]
    soc.platform.build(soc, build_dir=str(tmp_path), build_name="top", run=False)
    reading, _, _ = (tmp_path / "top.ys").read_text().partition("synth_ecp5")
    lanes = "select -assert-any litepqc/w:*gen_lane?1*; select -assert-none litepqc/w:*gen_lane?2*"
    (tmp_path / "check.ys").write_text(reading + lanes)
    toolchain.run(["yosys", "-q", "check.ys"], "Reading the SoC", tmp_path)


def yosys_parameters(soc):
    (command,) = (language for _, language, *_ in soc.platform.sources if "slang" in language)
    return {name: int(value) for name, value in re.findall(r"-G (\w+)=(\d+)", command)}


def test_the_fast_engine_is_the_default_and_has_the_rtls_defaults(soc_with):
    header = (paths.RTL / "litepqc.sv").read_text()
    defaults = {name: int(n) for name, n in re.findall(r"parameter int +(\w+) += (\d+)", header)}
    assert defaults.items() <= engines.shape_of("fast").parameters().items()
    for named in {}, {"engine": "fast"}:
        add_litepqc(soc := soc_with("serv"), **named)
        assert yosys_parameters(soc)["Lanes"] == 8
        assert yosys_parameters(soc).items() <= defaults.items()


@pytest.mark.parametrize(
    ("programs", "numbers"),
    [(["ml-kem-768", "ML-DSA-44 verify"], [3, 4, 5, 11]), ("ML-KEM-512", [0, 1, 2]), ([], [])],
)
def test_programs_are_kept_by_name_in_an_engine_that_elaborates(soc_with, programs, numbers):
    sizes = {"lanes": 2, "width": 23, "coefficients": 8192, "program_words": 64}
    add_litepqc(soc := soc_with("serv"), programs=programs, **sizes)
    given = yosys_parameters(soc)
    assert (given["Programs"], given["ProgramWords"]) == (sum(1 << i for i in numbers), 64)
    values = [f"-G{name}={value}" for name, value in given.items()]
    lint = ["verilator", "--lint-only", "--top-module", "litepqc", *values, *paths.rtl_sources()]
    toolchain.run(lint, "Elaborating")


@pytest.mark.parametrize("engine", engines.ENGINES)
def test_an_engines_name_sets_every_parameter(soc_with, engine):
    add_litepqc(soc := soc_with("serv"), engine=engine)
    given = engines.Shape().parameters() | yosys_parameters(soc)
    assert given == engines.ENGINES[engine].parameters()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"engine": "protected", "lanes": 1}, "at least 2 lanes"),
        ({"engine": "small", "programs": "ML-DSA-44", "coefficients": 4096}, "sign needs .* 8192"),
        ({"engine": "quick"}, "no engine 'quick'"),
        ({"programs": ["Falcon-512"]}, "no program for 'Falcon-512'"),
        ({"programs": ["ML-DSA-44"], "width": 12}, "ML-DSA-44 keygen needs width of at least 23"),
        ({"programs": ["ML-DSA-65"], "coefficients": 8192}, "ML-DSA-65 sign needs coefficients"),
    ],
)
def test_an_engine_or_a_program_that_cannot_be_had_is_refused(soc_with, given, cause):
    with pytest.raises(ValueError, match=cause):
        add_litepqc(soc := soc_with("serv"), **given)
    assert "litepqc" not in soc.bus.regions

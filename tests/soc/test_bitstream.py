"""The FPGA flow with the real tools on a design that routes in seconds, and the SoC up to Yosys."""

import json

import pytest
from click.testing import CliRunner
from litex.soc.integration.soc_core import SoCCore
from litex_boards.platforms import radiona_ulx3s
from migen import Module, Signal

from litepqc import LitePQCError
from litepqc._build import gateware, programs, toolchain
from litepqc_soc import _bitstream, _boards, _ecp5, _export, add_litepqc


def route_counter(folder, clock_mhz):
    platform = radiona_ulx3s.Platform(device="LFE5U-25F")
    design, count = Module(), Signal(24)
    design.sync += count.eq(count + 1)
    design.comb += platform.request("user_led").eq(count[-1])
    return _ecp5.build(platform, design, folder, "counter", clock_mhz)


def test_a_design_that_meets_timing_gets_a_bitstream_and_a_report(tmp_path):
    (folder := tmp_path / "a folder").mkdir()
    route_counter(folder, 25)
    assert b"LFE5U-25F" in (folder / "counter.bit").read_bytes()[:100]
    report = json.loads((folder / "report.json").read_text())
    assert report["fmax_mhz"] > report["clock_mhz"] == 25
    assert report["ff"] >= 24
    assert report["lut4"] >= 24
    assert (report["dsp"], report["bram"]) == (0, 0)


def test_missed_timing_fails_and_leaves_no_bitstream_not_even_an_old_one(tmp_path):
    (tmp_path / "counter.bit").write_bytes(b"from an earlier build")
    with pytest.raises(LitePQCError, match=r"Timing failed.*needs 2000"):
        route_counter(tmp_path, 2000)
    assert not list(tmp_path.glob("*.bit*"))
    assert json.loads((tmp_path / "report.json").read_text())["timing_met"] is False


def test_the_fpga_is_told_to_read_its_flash_quickly(tmp_path):
    (tmp_path / "empty.config").write_text(".device LFE5U-25F\n")
    _ecp5.pack(tmp_path, "empty")
    # The command that sets control register 0, with Trellis's code for 38.8 MHz.
    assert bytes.fromhex("22000000 40000038") in (tmp_path / "empty.bit").read_bytes()[:100]


def test_a_design_that_was_not_timed_does_not_pass():
    with pytest.raises(LitePQCError, match="timed no clock"):
        _ecp5.summarise({"fmax": {}, "utilization": {}}, 50)


def test_an_unknown_board_is_told_the_known_ones():
    result = CliRunner().invoke(_bitstream.main, ["breadboard"])
    assert result.exit_code == 1
    assert "ulx3s" in result.output


@pytest.mark.parametrize("name", _boards.BOARDS)
def test_a_board_holds_the_boot_rom_and_has_the_simulators_addresses(tmp_path, name):
    soc = _bitstream.board_soc(_boards.BOARDS[name])
    soc.build(build_dir=str(tmp_path), build_name="top", run=False)
    _export.write_headers(soc, tmp_path)
    for header in ("generated/mem.h", "generated/csr.h"):
        ours, simulators = (
            [line for line in (folder / header).open() if "MAIN_RAM" not in line or "BASE" in line]
            for folder in (tmp_path, gateware.headers())
        )
        assert ours == simulators
    words = (tmp_path / "top_rom.init").read_text().split()
    rom = b"".join(int(word, 16).to_bytes(4, "little") for word in words)
    assert rom.rstrip(b"\0") == programs.boot_rom().read_bytes().rstrip(b"\0")


def stock_soc(**options):
    platform = radiona_ulx3s.Platform()
    return SoCCore(platform, 25e6, integrated_rom_size=0x1000, **options)


@pytest.mark.parametrize("bus", ["wishbone", "axi-lite"])
def test_one_call_adds_the_engine_to_a_stock_soc_that_yosys_then_reads(tmp_path, bus):
    soc = stock_soc(bus_standard=bus)
    add_litepqc(soc, lanes=2)
    soc.build(build_dir=str(tmp_path), build_name="top", run=False)
    region = soc.bus.regions["litepqc"]
    assert (region.size, region.cached, region.origin >= 0x8000_0000) == (4096, False, True)
    assert "litepqc" in soc.bus.masters
    assert "LITEPQC_INTERRUPT" in soc.constants

    reading, _, _ = (tmp_path / "top.ys").read_text().partition("synth_ecp5")
    assert "-G Lanes=2" in reading
    checking = "read_verilog -lib +/lattice/cells_sim_ecp5.v\nhierarchy -check -top top\n"
    (tmp_path / "check.ys").write_text(reading + checking)
    toolchain.run(["yosys", "-q", "check.ys"], "Reading the SoC", tmp_path)


def test_the_engine_masters_the_dma_bus_where_there_is_one():
    soc = stock_soc()
    soc.dma_bus = type(soc.bus)(name="SoCDMABusHandler")
    add_litepqc(soc)
    assert "litepqc" in soc.dma_bus.masters
    assert "litepqc" not in soc.bus.masters


def test_a_lane_count_that_the_engine_lacks_is_refused():
    with pytest.raises(ValueError, match="lanes must be one of"):
        add_litepqc(stock_soc(), lanes=3)

"""In a SoC with a device secret, firmware cannot reach the bitstream in the flash."""

from itertools import pairwise
from random import Random

import pytest
from migen import Signal, run_simulation

from litepqc._build import programs
from litepqc._catalog import boot_rom
from litepqc._device import soc_simulator
from litepqc_soc import _boards, _flash
from support import SOC_PROGRAMS
from support.boot_rom_port import PipePort


@pytest.mark.parametrize(
    ("options", "read"), [({"engine": False}, b"BITS"), ({"usual": "protected"}, b"LPQF")]
)
def test_the_rom_boots_from_the_flash_and_its_firmware_reads_no_bitstream(tmp_path, options, read):
    program = programs.firmware([SOC_PROGRAMS / "read_flash.c"], "soc").read_bytes()
    flash = tmp_path / "flash.bin"
    flash.write_bytes(b"BITS".ljust(boot_rom.FLASH_OFFSET) + boot_rom.flash_record(program))
    board = {"rom": programs.boot_rom(), "flash": flash, "ram_bytes": 32 * 1024}
    with soc_simulator.start(None, **board, **options) as process:
        try:
            port = PipePort(process)
            assert [port.read_line() for _ in range(5)][-1] == read + b"\n"
        finally:
            process.kill()


def test_whatever_the_cpu_drives_the_flash_sees_only_a_bounded_read_of_the_firmware():
    clock, select, random, pins = Signal(), Signal(), Random(1), []
    guard = _flash.Guard(clock, select, most=48)

    def cpu():
        for stays in [0.5, 0.9, 0.997] * 2:
            for _ in range(600):
                yield clock.eq(random.getrandbits(1))
                yield select.eq(random.random() < stays)
                yield
                pins.append(((yield guard.select), (yield guard.clock), (yield guard.mosi)))

    run_simulation(guard, cpu())
    transfers = []
    for (was_selected, was_high, held), (selected, high, mosi) in pairwise(pins):
        if selected != was_selected:
            assert not high and not was_high
            transfers += [""] * selected
        if high:
            assert selected and mosi == held
            transfers[-1] += str(mosi) * (not was_high)
    whole = f"{0x0330_0000:032b}".ljust(48, "0")
    assert whole in transfers and all(map(whole.startswith, transfers))
    assert "101" not in "".join(str(selected) for selected, _, _ in pins)


def test_the_longest_read_holds_any_firmware_and_ends_inside_the_smallest_flash():
    most_ram = max(size.ram_bytes for board in _boards.BOARDS.values() for size in board.sizes)
    assert len(boot_rom.flash_record(bytes(most_ram))) <= _flash._MOST_BITS // 8
    assert boot_rom.FLASH_OFFSET + _flash._MOST_BITS // 8 < 4 << 20


def test_a_board_with_a_secret_has_the_guard():
    board = _boards.board_named("ulx3s", "protected")
    assert isinstance(_boards.BoardSoC(board, [], bytes(range(32))).flash.guard, _flash.Guard)

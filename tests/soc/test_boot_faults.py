"""The boot ROM's binary on an emulated CPU: hostile images, and a sample of `make boot-faults`."""

import re
import struct

import pytest
from boot_campaign import images, on_soc, skips
from boot_campaign.engine import RememberedEngine
from boot_campaign.machine import End, Machine, Offer, Outside

from litepqc._build import programs, toolchain
from litepqc._catalog.boot_image import LOAD_ADDRESS, SIGNATURE_TYPES, Version
from litepqc._catalog.instructions import pack, unpack
from litepqc._catalog.interface import Register, Result
from litepqc._device import serial_boot

PAYLOAD = bytes(range(1, 201))


@pytest.fixture(scope="module")
def rom():
    return programs.boot_rom(images.policy()).read_bytes()


@pytest.fixture(scope="module")
def weak_rom(tmp_path_factory):
    return skips.undefended_rom(images.policy(), tmp_path_factory.mktemp("weak")).read_bytes()


@pytest.fixture(scope="module")
def engine():
    return RememberedEngine()


@pytest.fixture(scope="module")
def forgeries():
    return images.forgeries(PAYLOAD)


def refusal(machine):
    assert machine.finish() is End.WAITING
    assert not any(machine.ram[:-1024]), "the refused bytes are still there"
    return re.search(r"refused the firmware.*: (.*)\n", machine.outside.said.decode())[1]


def starts_clean(machine):
    return (machine.finish(), machine.pc, machine.ram.rstrip(b"\0")) == (
        End.STARTED,
        LOAD_ADDRESS,
        PAYLOAD,
    )


@pytest.mark.parametrize("way", [skips.over_uart, skips.in_flash])
def test_each_forgery_is_refused_for_its_reason_and_wiped(rom, engine, forgeries, way):
    for name, (image, reason) in forgeries.items():
        assert refusal(Machine(rom, engine, way(image))) == reason, name


@pytest.mark.parametrize("algorithm", SIGNATURE_TYPES)
def test_firmware_finds_nothing_in_ram_but_its_payload(engine, algorithm):
    rom = programs.boot_rom(images.policy(algorithm)).read_bytes()
    image = images.signed(PAYLOAD, by=images.key(algorithm))
    assert starts_clean(Machine(rom, engine, skips.over_uart(image)))


def test_an_abandoned_upload_is_gone_when_the_flash_starts(rom, engine):
    outside = skips.in_flash(images.signed(PAYLOAD))
    outside.offers = (Offer(b"", serial_boot.ANSWER + serial_boot.load_frame(9000, b"left over")),)
    assert starts_clean(Machine(rom, engine, outside))


def test_bytes_past_the_image_are_refused(rom, engine):
    ((ram, frames),) = skips.over_uart(images.signed(PAYLOAD)).offers
    extra = serial_boot.ANSWER + serial_boot.load_frame(9000, b"x")
    outside = Outside(offers=(Offer(ram, frames.replace(serial_boot.ANSWER, extra)),))
    assert refusal(Machine(rom, engine, outside)) == "it is cut short or malformed"


def test_every_byte_counts_but_the_trailers_own_hash(rom, engine):
    image = images.signed(PAYLOAD)
    trailer = len(image) - images.policy().signer.trailer_bytes
    started = []
    for at in (*range(36), *range(trailer - 16, trailer + 84), len(image) - 1):
        changed = image[:at] + bytes([image[at] ^ 0x80]) + image[at + 1 :]
        if Machine(rom, engine, skips.over_uart(changed)).finish() is not End.WAITING:
            started.append(at - trailer)
    assert started == list(range(4, 40))


@pytest.mark.parametrize(
    "version", ["0.255.9+9", "1.1.65535+9", "1.2.3+3", "1.2.3+4", "1.2.4", "1.3", "2", "255.0.0"]
)
def test_versions_are_compared_part_by_part(rom, engine, version):
    image = images.signed(PAYLOAD, Version.parse(version))
    end = Machine(rom, engine, skips.over_uart(image)).finish()
    assert end is (End.STARTED if Version.parse(version) >= (1, 2, 3, 4) else End.WAITING)


def test_the_roms_only_indirect_jump_is_the_one_into_the_firmware():
    elf = programs.boot_rom(images.policy()).with_suffix(".elf")
    symbols = toolchain.run([toolchain.RISCV_GCC.replace("gcc", "nm"), elf], "Listing symbols")
    end = int(re.search(r"(\w+) . __code_end", symbols)[1], 16)
    code = [
        word for (word,) in struct.iter_unpack("<I", elf.with_suffix(".bin").read_bytes()[:end])
    ]
    jalr, mret = 0x67, 0x3020_0073
    assert len([word for word in code if word & 0x7F == jalr or word == mret]) == 1


def with_done(word):
    return pack(Register.STATUS, **{**unpack(Register.STATUS, word), "result": Result.DONE})


def first_run_lies(history, word):
    runs = sum(access.register == Register.INSTRUCTION for access in history)
    return with_done(word) if runs == 1 and unpack(Register.STATUS, word)["result"] else word


def first_lie_stays(history, word):
    """The engine takes no second RUN, and goes on showing the first one's result."""
    runs = sum(access.register == Register.INSTRUCTION for access in history)
    return with_done(0) if runs > 1 else first_run_lies(history, word)


@pytest.mark.parametrize(
    ("tamper", "reason"),
    [(first_run_lies, "its signature is not valid"), (first_lie_stays, "the engine failed")],
)
def test_one_false_verdict_of_the_engine_defeats_only_one_pass(
    rom, weak_rom, engine, forgeries, tamper, reason
):
    outside = skips.over_uart(forgeries["A changed payload"].image)
    strong, weak = Machine(rom, engine, outside), Machine(weak_rom, engine, outside)
    strong.tamper = weak.tamper = tamper
    assert (refusal(strong), weak.finish()) == (reason, End.STARTED)


@pytest.mark.slow
@pytest.mark.sample
@pytest.mark.parametrize("name", ["A changed payload", "An old revision"])
def test_the_skips_that_defeat_one_pass_do_not_defeat_two(rom, weak_rom, engine, name):
    image, reason = images.forgeries(on_soc.probe())[name]
    outside = skips.over_uart(image, times=2)
    strong, weak = (skips.skip_each(one, engine, outside, sampled=True) for one in (rom, weak_rom))
    assert strong.trials > 250 and not strong.breaches
    assert weak.breaches
    # The same on the simulated SoC. The ROMs are alike up to the end of the first pass.
    for address in weak.breaches:
        assert on_soc.check_cycles(on_soc.without_instruction(weak_rom, address), image) > 0
        with pytest.raises(serial_boot.BootRefused, match=reason):
            on_soc.check_cycles(on_soc.without_instruction(rom, address), image)

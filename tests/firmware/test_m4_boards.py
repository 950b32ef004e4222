"""The STM32 images: one under QEMU behind a serial port, and the board's own on a model."""

import subprocess
import sys
import termios
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc import _catalog
from litepqc._build import images, programs
from litepqc._device import m4_board, m4_emulator, terminal
from litepqc._device.board import runs
from litepqc._device.device import Device
from litepqc._device.link import Link, Refused
from litepqc._device.targets import SOFTWARE
from litepqc._measure.cases import benchmark
from support import stm32_model
from support.key_tools import litepqc, read, refused
from support.m4_tools import answers

KEM = benchmark("ML-KEM-768")
KEMS = _catalog.family_of(KEM.name)


@contextmanager
def qemu(family, seed):
    command = m4_emulator.qemu_command(images.image(family, "qemu"), seed)
    with (
        terminal.pseudo_terminal() as (uart, name),
        subprocess.Popen(command, stdin=uart, stdout=uart) as process,
    ):
        try:
            yield name
        finally:
            process.kill()


def test_commands_work_on_qemus_port(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Built first, because QEMU takes a whole core while its firmware waits.
    for name in (KEM.name, "ML-DSA-44"):
        for build in ("host", "stm32f407"):
            images.image(_catalog.family_of(name), build)
    command = [Path(sys.executable).with_name("litepqc"), "sim", "--m4", KEM.name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as simulator:
        try:
            port = simulator.stdout.readline().strip()
            with Device("m4", port) as device:
                for operation in KEM.operations:
                    answers(device.link(KEM.name), KEM, operation)
            there = f"--on m4 --port {port}"
            litepqc(f"keygen {KEM.name} --key k --pub p --source-alone {there}")
            litepqc("encaps --pub p --ciphertext c --secret sent")
            litepqc(f"decaps --key k --ciphertext c --secret received {there}")
            assert read("sent") == read("received")
            other = refused(f"keygen ML-DSA-44 --key k2 --pub p2 {there}")
            assert "runs another firmware" in other and "st-flash" in other
        finally:
            simulator.terminate()


@pytest.mark.slow
def test_qemu_draws_from_the_supplied_seed_and_from_nothing_else(tmp_path):
    def draw(seed):
        (tmp_path / "a,seed").write_bytes(seed or b"")
        with (
            qemu(KEMS, seed and tmp_path / "a,seed") as port,
            Device("m4", port, source_alone=True) as device,
        ):
            return device.draw(KEM.name, 32)

    assert draw(bytes(range(32))) == draw(bytes(range(32))) != draw(bytes(range(1, 33)))
    with pytest.raises(Refused, match="noise source cannot be read"):
        draw(None)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ML-DSA-65", "NewHope1024-CCA", "NewHope-Compact768", "qTESLA-I"])
def test_qemu_agrees_on_the_other_kernels(name):
    algorithm, family = benchmark(name), _catalog.family_of(name)
    family = replace(family, workspace_len=family.workspace_len.replace("_FAST", ""))
    images.image(family, "stm32f407")
    with qemu(family, None) as port, Device("m4", port) as device:
        for operation in algorithm.operations:
            answers(device.link(name, family), algorithm, operation)


@pytest.mark.slow
def test_a_silent_port_and_a_missing_counter_are_explained():
    with terminal.pseudo_terminal() as (_, port):
        result = litepqc(f"bench ML-KEM-512 --on m4 --port {port}", 1)
    assert "Check the wires" in result.stderr
    with qemu(KEMS, None) as port:
        assert "no cycle counter" in litepqc(f"bench {KEM.name} --on m4 --port {port}", 1).stderr


def test_the_port_is_opened_at_a_rate_that_a_cp2102_has():
    with (
        terminal.pseudo_terminal() as (uart, port),
        closing(m4_board.FlashedLink(port, KEMS).transport),
    ):
        assert termios.tcgetattr(uart)[4:6] == [termios.B921600] * 2


def start_model():
    image = images.image(KEMS, "stm32f407").read_bytes()
    link = Link(stm32_model.Stm32(image), SOFTWARE)
    assert runs(link._hello, image)
    return link, link.transport


def test_the_boards_image_sets_up_its_clocks_pins_and_counter():
    link, board = start_model()
    answers(link, KEM, "decaps")
    assert board.clocks() == (24e6, 48e6)
    assert 24e6 / board.registers[stm32_model.USART_BRR] == pytest.approx(m4_board.BAUD_RATE, 0.002)
    assert board.registers[stm32_model.GPIOA_MODER] == 0xA80000A0
    assert board.registers[stm32_model.GPIOA_AFRL] == 0x7700
    key = KEM.exchange(0).public_key
    for _ in range(4):
        assert link.call(KEM.name, "check-public-key", [key]).cycles == stm32_model.CYCLES_A_READ


@pytest.mark.parametrize(
    "fault",
    [{"rng_status": 0}, {"rng_status": 0x45}, {"rng_status": 0x23}, {"noise": lambda: 0x5A5A5A5A}],
    ids=["never ready", "seed error", "clock error", "stuck"],
)
def test_a_failing_rng_gives_an_error(fault):
    link, board = start_model()
    link.source_alone = True
    first, second = (link.call(KEM.name, "random", [32], random=None).outputs for _ in range(2))
    assert first != second
    vars(board).update(fault)
    with pytest.raises(Refused, match="noise source cannot be read"):
        link.call(KEM.name, "random", [32], random=None)


def test_the_rng_is_restarted_after_an_error_that_has_passed():
    def draw(glitches):
        link, board = start_model()
        link.source_alone, board.rng_glitches = True, glitches
        return link.call(KEM.name, "random", [32], random=None).outputs

    assert draw(seed_then_clock := [0x40, 0x20]) == draw([])
    assert seed_then_clock == []


def test_an_image_that_does_not_fit_says_by_how_much():
    with pytest.raises(programs.TooLarge, match=r"stm32f407: it needs 7\d,\d+ more bytes of RAM"):
        images.image(replace(KEMS, workspace_len=200 * 1024), "stm32f407")

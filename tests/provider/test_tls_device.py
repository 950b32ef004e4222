"""The provider with a device: the simulated RTL, and a stand-in that can fail in every way."""

import fcntl
import os
import re
import select
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc import _catalog
from litepqc._apps.tls import build
from litepqc._apps.tls.bench import STANDARD
from litepqc._apps.tls.site import Site, load, nginx
from litepqc._build import images, toolchain
from litepqc._device import terminal
from litepqc._device.device import Device
from litepqc._device.frames import Message, Receiver, frame
from litepqc._device.messages import Constant, Field, Kind, Status
from litepqc._device.targets import ENGINE
from support.board_line import Line
from support.tls_libcrypto import Library, forked, forking
from support.tls_tools import (
    PATIENCE,
    SANITIZED,
    OpenSsl,
    both,
    in_background,
    loading,
    ours,
    theirs,
)

GROUP = "X25519MLKEM768"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def messages(data):
    return list(Receiver().feed(bytes(data)))


def test_the_simulated_engine_does_the_kem_in_each_role(site):
    image = images.image(_catalog.family_of("ML-KEM-768"), "soc")
    sent, received = bytearray(), bytearray()
    with closing(Line(image, engine=True, argument=Constant.BRIEF_START)) as line:
        line.to_board = lambda data: sent.extend(data) or data
        line.to_host = lambda data: received.extend(data) or data
        accelerated = ours(site, device=line.name, device_timeout_ms=100_000)
        for client, server in [(theirs(site), accelerated), (accelerated, theirs(site))]:
            with server.serve(GROUP, 1) as running:
                client.fetches(running.port, GROUP)
    operations = [request.values(Field.OPERATION)[0] for request in messages(sent)]
    assert list(dict.fromkeys(operations)) == [b"encaps", b"keygen", b"decaps"]
    assert {reply.number(Field.BACKEND) for reply in messages(received)} == {ENGINE}


@pytest.mark.slow
def test_the_documented_steps_work_on_a_simulated_board(site):
    command = Path(sys.executable).with_name("litepqc")
    with subprocess.Popen([command, "sim"], stdout=subprocess.PIPE, text=True) as board:
        try:
            port = board.stdout.readline().strip()
            served = subprocess.check_output([command, "firmware", "ml-kem-768", "--port", port])
            assert b"ML-KEM-1024" in served.split()
            with nginx(site, [GROUP], loading(site, device=port)) as server:
                theirs(site).fetches(server.port, GROUP)
        finally:
            board.terminate()


class StandIn:
    """The host's firmware behind a pseudo-terminal. Each fault makes the bytes of one reply."""

    def __init__(self, end, name):
        self.end, self.name = end, name
        self.faults, self.requests, self.plugged = [], [], True

    def serve(self):
        receiver = Receiver()
        with Device("host") as host:
            while self.plugged:
                if select.select([self.end], [], [], 0.02)[0]:
                    for request in receiver.feed(os.read(self.end, 1 << 16)):
                        self.requests.append(request)
                        fault = self.faults.pop(0) if self.faults else whole
                        os.write(self.end, fault(self.answer(host, request)))

    @staticmethod
    def answer(host, request):
        names = (request.values(tag)[0].decode() for tag in (Field.ALGORITHM, Field.OPERATION))
        random = None if request.values(Field.SEED) else b""
        outputs = host.call(*names, request.values(Field.DATA), random=random).outputs
        return Message(Kind.REPLY, request.sequence, tuple((Field.DATA, out) for out in outputs))


@contextmanager
def stand_in():
    with Device("host") as host:  # so that no handshake waits for a compiler
        host.describe("ML-KEM-768")
    with terminal.pseudo_terminal() as ends:
        device = StandIn(*ends)
        with in_background(device.serve):
            try:
                yield device
            finally:
                device.plugged = False


def whole(reply):
    return frame(reply.pack())


def damaged(reply):
    return whole(reply)[:9] + whole(reply)[10:]


def changed(**changes):
    return lambda reply: whole(replace(reply, **changes))


def overlong_field(reply):
    packed = reply.pack()
    return frame(packed[:9] + b"\xff\xff\xff" + packed[12:])


REFUSALS = [
    (changed(status=11, fields=((Field.TEXT, b"the engine broke"),)), "11: the engine broke"),
    (changed(status=Status.STATE_LOST, fields=()), "failed with status 267"),
    (changed(status=Status.UNKNOWN_ALGORITHM, fields=()), "does not have ML-KEM-768"),
    (changed(version=2), "version 2 of the link"),
    (changed(fields=((Field.DATA, bytes(1088)),)), "are malformed"),
    (changed(fields=((Field.DATA, bytes(1089)), (Field.DATA, bytes(32)))), "are malformed"),
    (overlong_field, "are malformed"),
]
NO_ANSWERS = [
    (lambda reply: b"", "no reply came"),
    (lambda reply: whole(reply)[:500], "no reply came"),
    (changed(fields=((Field.DATA, bytes(3000)),)), "no reply came"),
]


@pytest.mark.parametrize(("faults", "timeout"), [(REFUSALS, 60_000), (NO_ANSWERS, 300)])
def test_a_fault_fails_one_handshake_of_a_server(site, faults, timeout):
    with stand_in() as device:
        openssl = ours(site, device=device.name, device_timeout_ms=timeout)
        with openssl.serve(f"{GROUP}:X25519", len(faults) + 1) as server:
            for fault, _ in faults:
                device.faults.append(fault)
                assert "SSL alert number" in theirs(site).fails(server.port, GROUP)
            # The short time-out is too short for a busy machine to be sure of an answer.
            theirs(site).fetches(server.port, GROUP if faults is REFUSALS else "X25519")
    causes = [line for line in server.log.read_text().splitlines() if "LitePQC: " in line]
    assert all(cause in line for (_, cause), line in zip(faults, causes, strict=True))


@pytest.mark.parametrize("good_replies", [0, 1])
def test_a_fault_fails_the_handshake_of_a_client(site, good_replies):
    fault, cause = REFUSALS[0]
    with stand_in() as device, theirs(site).serve(GROUP, 1) as server:
        device.faults = [*[whole] * good_replies, fault]
        assert cause in ours(site, device=device.name).fails(server.port, GROUP)


def test_noise_stale_replies_and_one_damaged_reply_do_no_harm(site):
    def after_others(reply):
        wrong = replace(reply, fields=tuple((tag, bytes(len(out))) for tag, out in reply.fields))
        stale, echo = replace(wrong, sequence=reply.sequence - 1), replace(wrong, kind=Kind.CALL)
        return b"boot messages\n" + whole(stale) + whole(echo) + whole(reply)

    with stand_in() as device, theirs(site).serve(GROUP, 1) as server:
        device.faults = [after_others, damaged]
        ours(site, device=device.name, device_timeout_ms=60_000).fetches(server.port, GROUP)
    operations = [request.values(Field.OPERATION)[0] for request in device.requests]
    assert operations == [b"keygen", b"decaps", b"decaps"]


@pytest.mark.slow
def test_a_call_ends_after_three_damaged_replies(site):
    with stand_in() as device, theirs(site).serve(GROUP, 1) as server:
        device.faults = [damaged] * 3
        openssl = ours(site, device=device.name, device_timeout_ms=60_000)
        assert "damaged every attempt" in openssl.fails(server.port, GROUP)
    assert len(device.requests) == 3


# A pseudo-terminal has no flags, so this gives it some, and prints each change.
SERIAL_FLAGS = r"""
#include <linux/serial.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <asm/ioctls.h>
#include <unistd.h>
static struct serial_struct port = {.flags = ASYNC_SKIP_TEST};
int ioctl(int fd, unsigned long request, struct serial_struct *argument) {
    if (request == TIOCGSERIAL) {
        *argument = port;
    } else if (request == TIOCSSERIAL) {
        port = *argument;
        fprintf(stderr, "serial flags %x\n", port.flags);
    } else {
        return syscall(SYS_ioctl, fd, request, argument);
    }
    return 0;
}
"""


def test_the_port_is_asked_for_low_latency_once_and_keeps_its_other_flags(site):
    (site.folder / "flags.c").write_text(SERIAL_FLAGS)
    toolchain.run(["gcc", "-shared", "-fPIC", "flags.c", "-o", "flags.so"], "Building", site.folder)
    with stand_in() as device, theirs(site).serve(GROUP, 1) as server:
        environment = loading(site, device=device.name, device_timeout_ms=60_000)
        environment["LD_PRELOAD"] = str(site.folder / "flags.so")
        printed = OpenSsl(site, toolchain.SYSTEM_OPENSSL, environment).fetches(server.port, GROUP)
    assert len(device.requests) == 2
    assert re.findall(r"serial flags (\w+)", printed) == ["2040"]


def test_a_port_that_cannot_be_used_is_named(site):
    (site.folder / "file").touch()
    with terminal.pseudo_terminal() as (_, taken), Path(taken).open("rb") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        causes = {
            site.folder / "absent": "No such file",
            site.folder / "file": "not a serial port",
            taken: "in use until the time-out",
        }
        with theirs(site).serve(GROUP, len(causes)) as server:
            for name, cause in causes.items():
                printed = ours(site, device=name, device_timeout_ms=100).fails(server.port, GROUP)
                assert f"{name}: " in printed and cause in printed
    assert not (site.folder / "file").read_bytes()


def test_the_device_does_the_work_though_openssl_has_ml_kem_itself(site):
    with stand_in() as device:
        accelerated = both(site, device=device.name, device_timeout_ms=60_000)
        for client, server in [(theirs(site), accelerated), (accelerated, theirs(site))]:
            with server.serve(":".join(STANDARD), len(STANDARD)) as running:
                for group in STANDARD:
                    client.fetches(running.port, group)
    operations = [request.values(Field.OPERATION)[0] for request in device.requests]
    assert operations == [b"encaps"] * len(STANDARD) + [b"keygen", b"decaps"] * len(STANDARD)


@pytest.mark.parametrize("groups", [GROUP, None])
def test_a_missing_device_is_named_though_openssl_has_ml_kem_itself(site, groups):
    with theirs(site).serve(GROUP, 1) as server:
        printed = both(site, device=site.folder / "absent").fails(server.port, groups)
    assert f"LitePQC: cannot open {site.folder / 'absent'}" in printed


def listing(openssl, *names):
    """The same OpenSSL, with these providers in this order."""
    path = Path(openssl.environment["OPENSSL_CONF"])
    lines = "".join(
        f"{name} = {'litepqc' if name.lower() == 'litepqc' else 'default'}_provider\n"
        for name in names
    )
    path.write_text(re.sub(r"(?<=\[providers\]\n)(.+\n)+", lines, path.read_text()))
    return openssl


@pytest.mark.parametrize(
    "names", [("default", "litepqc"), ("default", "LitePQC"), ("litepqc", "default", "base")]
)
def test_tls_does_not_start_if_openssls_own_ml_kem_would_replace_the_device(site, names):
    with theirs(site).serve(GROUP, 1) as server:
        printed = listing(both(site, device="absent"), *names).fails(server.port, GROUP)
        assert "name this provider LitePQC" in printed
        listing(both(site), *names).fetches(server.port, GROUP)


def test_tls_does_not_start_if_default_properties_would_leave_the_device_idle(site):
    openssl = both(site, device="absent")
    path = Path(openssl.environment["OPENSSL_CONF"])
    text = path.read_text().replace("[openssl_init]\n", "[openssl_init]\nalg_section = evp\n")
    path.write_text(f"{text}\n[evp]\ndefault_properties = provider=default\n")
    with theirs(site).serve(GROUP, 1) as server:
        assert "default_properties exclude this provider" in openssl.fails(server.port, GROUP)
        theirs(site).fetches(server.port, GROUP)  # The server waits for its one connection.


def test_the_order_of_providers_is_free_if_openssl_has_no_ml_kem(site):
    with stand_in() as device, theirs(site).serve(GROUP, 1) as server:
        openssl = ours(site, device=device.name, device_timeout_ms=60_000)
        listing(openssl, "default", "litepqc").fetches(server.port, GROUP)
    assert len(device.requests) == 2


def test_a_bad_time_out_is_named(site):
    wrong = ["0", "-5", "3s", "", "9" * 30]
    with theirs(site).serve(GROUP, len(wrong)) as server:
        for timeout in wrong:
            openssl = ours(site, device=site.folder / "absent", device_timeout_ms=timeout)
            assert "device_timeout_ms must be" in openssl.fails(server.port, GROUP)


def test_a_board_that_is_unplugged_during_a_call_is_noticed_at_once(site):
    with ExitStack() as plug, theirs(site).serve(GROUP, 1) as server:
        end, name = plug.enter_context(terminal.pseudo_terminal())
        with in_background(lambda: (os.read(end, 1), plug.close())):
            openssl = ours(site, device=name, device_timeout_ms=3_600_000)
            assert "unplugged" in openssl.fails(server.port, GROUP)


@pytest.mark.parametrize("group", [GROUP, "NewHope1024"])
def test_threads_and_processes_take_turns_at_one_device(site, group):
    threads = 4
    with stand_in() as device:
        settings = {"device": device.name, "device_timeout_ms": 80_000}
        with nginx(site, [group], loading(site, **settings), workers=2) as server:
            sanitized = loading(site, sanitized=True, **settings)
            load(build.client(SANITIZED), server, group, sanitized, threads=threads)
    assert len(device.requests) == 3 * 2 * threads
    seeds = [seed for request in device.requests for seed in request.values(Field.SEED)]
    assert len(set(seeds)) == 2 * 2 * threads


def test_a_child_that_is_forked_during_a_call_can_use_the_device(site):
    parent_is_done = forking.Event()

    def use():
        assert parent_is_done.wait(PATIENCE) and library.key(GROUP)

    with (
        stand_in() as device,
        closing(Library(site.folder, device=device.name, device_timeout_ms=20_000)) as library,
        forked(use) as child,
    ):
        device.faults = [lambda reply: child.start() or whole(reply)]
        assert library.key(GROUP)
        parent_is_done.set()
    assert len({request.values(Field.SEED)[0] for request in device.requests}) == 2

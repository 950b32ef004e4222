"""Real `litepqc chat` processes, around a real `litepqc hub` on loopback."""

import fcntl
import io
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import termios
import threading
import time
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidTag

from litepqc._apps.chat import roster
from litepqc._apps.chat.terminal import Terminal, _Input, _lines_of
from litepqc._apps.chat.wire import Frame, Kind
from litepqc._base import device_secrets
from litepqc._build import programs
from litepqc._cli.chat import hub as hub_command
from support.board_line import Line
from support.chat_tools import ALICE, CAROL, decrypt, key_of, raw_frame, write_roster
from support.key_tools import refused
from support.sealed_api import modelled

PATIENCE = 600  # The first start may have to build the firmware.
COMMAND = "from litepqc._cli import main; main()"
KEEPS_ITS_KEYS = f"""
from litepqc._apps.chat.sealing import Sealer
def init(self, key, *others, original=Sealer.__init__):
    with open("kept", "ab") as file:
        file.write(key)
    original(self, key, *others)
Sealer.__init__ = init
{COMMAND}"""

SLEEPS_WHEN_TOLD = f"""
import os, time
real = time.clock_gettime
time.clock_gettime = lambda id: real(id) + 600 * (id == time.CLOCK_BOOTTIME) * os.path.exists("nap")
{COMMAND}"""
GETS_NO_RECEIPTS = f"""
from litepqc._apps.chat.conversation import Conversation, Kind
def receive(self, frame, original=Conversation.receive):
    if (frame.kind, frame.seat) != (Kind.TEXT, self._seat) or len(self._present) == 3:
        original(self, frame)
Conversation.receive = receive
{COMMAND}"""
HAS_A_SMALL_BACKLOG = f"""
from litepqc._apps.chat import output
output.MOST_BACKLOG_BYTES = 8192
{COMMAND}"""
IS_PATIENT_WITH_ITS_HUB = f"""
from litepqc._apps.chat.conversation import Conversation
Conversation.due = property(lambda self, due=Conversation.due: self._progress and due.fget(self))
{COMMAND}"""
PAUSES_AFTER_EACH_NOTICE = f"""
import time
from prompt_toolkit.output.vt100 import Vt100_Output as Output
def write_raw(self, data, original=Output.write_raw):
    original(self, data)
    if "* " in data:
        self.flush()
        time.sleep(0.3)
Output.write_raw = write_raw
{COMMAND}"""
LOSES_ITS_HUB_IN_MID_LINE = f"""
import asyncio, threading
from litepqc._apps.chat.conversation import Conversation
closed = threading.Event()
def say(self, *line, original=Conversation.say):
    original(self, *line)
    print("said")
    closed.wait()
Conversation.say, asyncio.StreamWriter.close = say, lambda _: closed.set()
{COMMAND}"""
PAGE = 4096


class Process:
    """Its two outputs are read as one."""

    def __init__(self, line, program=COMMAND, terminal=False):
        if terminal:
            self._input, far = os.openpty()
            self._output, ends = os.dup(self._input), (far, os.dup(far))
        else:
            (source, self._input), (self._output, sink) = os.pipe(), os.pipe()
            ends = source, sink
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *line.split()],
            stdin=ends[0],
            stdout=ends[1],
            stderr=ends[1],
            env=os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
        )
        for end in ends:
            os.close(end)
        self.seen, self._unread = b"", 0

    def type(self, text):
        os.write(self._input, text.encode(errors="surrogateescape"))

    def expect(self, text):
        """Returns what came before it."""
        deadline, start = time.monotonic() + PATIENCE, self._unread
        while (at := self.seen.find(text.encode(), start)) < 0:
            left = max(deadline - time.monotonic(), 0)
            assert select.select([self._output], [], [], left)[0], self.seen
            more = os.read(self._output, 65536)
            assert more, self.seen
            self.seen += more
        self._unread = at + len(text.encode())
        return self.seen[start:at].decode()

    def edits_lines(self):
        """Whether its terminal is in the usual mode, and not raw."""
        return termios.tcgetattr(self._input)[3] & termios.ICANON

    def clog(self):
        """Fills its output's pipe, which must be empty, with line ends."""
        fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, PAGE)
        Path(f"/proc/self/fd/{self._output}").write_bytes(b"\n" * PAGE)

    def leave(self):
        os.close(self._input)
        self._input = os.open(os.devnull, os.O_WRONLY)
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._input)
        os.close(self._output)


class Room(ExitStack):
    def __init__(self, path):
        super().__init__()
        self.digest = roster.load(path).digest
        self.hub = self.enter_context(closing(Process("hub --listen 0")))
        self.hub.expect("Listening on 127.0.0.1:")
        self.port = int(self.hub.expect(".\n"))

    def member(self, name, options="", **how):
        line = f"chat --roster roster.toml --key {name}.key --hub :{self.port} {options}"
        return self.enter_context(closing(Process(line, **how)))

    def sit(self, seat):
        """Takes a seat, and then only listens."""
        line = self.enter_context(socket.create_connection(("127.0.0.1", self.port), PATIENCE))
        line.sendall(raw_frame(Kind.JOIN, seat, body=self.digest))
        self.hub.expect(f"seat {seat} joined")
        ended = threading.Event()

        def stay():
            while not ended.wait(5):
                line.sendall(raw_frame(Kind.ALIVE))

        threading.Thread(target=stay).start()
        self.callback(ended.set)
        return self.enter_context(line.makefile("rb"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_roster(tmp_path).parent


@pytest.fixture
def room(folder):
    with Room(folder / "roster.toml") as made:
        yield made


def frames_of(tap):
    while True:
        _, kind, seat, _, epoch, length = struct.unpack("<BBBBII", tap.read(12))
        yield Frame(kind, seat, epoch, tap.read(length))


def test_three_chat_and_the_one_who_leaves_cannot_read_what_follows(room, folder):
    overheard = (frame for frame in frames_of(room.sit(200)) if frame.kind == Kind.TEXT)
    alice, bob = room.member("alice"), room.member("bob")
    carol = room.member("carol", program=KEEPS_ITS_KEYS)
    everyone = {"alice": alice, "bob": bob, "carol": carol}
    for member in everyone.values():
        member.expect("a new key for alice, bob, carol.")
    for name, speaker in everyone.items():
        speaker.type(f"this is {name}\r\n")
        for listener in {*everyone.values()} - {speaker}:
            listener.expect(f"{name}: this is {name}\n")
    carol.type("bye \x1b[2J")
    assert carol.leave() == 0
    for member in (alice, bob):
        assert not member.expect("carol: bye \\x1b[2J\n* carol left.\n")
        member.expect("a new key for alice, bob.")
    alice.type("now in private\n")
    bob.expect("alice: now in private\n")

    before, *_, after = (next(overheard) for _ in range(5))
    kept = (folder / "kept").read_bytes()
    assert before.seat == after.seat == ALICE and b"private" not in after.body
    assert decrypt(kept[-32:], before)[1].endswith(b"this is alice")
    for at in range(0, len(kept), 32):
        with pytest.raises(InvalidTag):
            decrypt(kept[at : at + 32], after)

    twin = f"chat --roster roster.toml --key bob.key --hub {room.port}"
    again = room.enter_context(closing(Process(twin)))
    again.expect("somebody is connected under your name already")
    alice.process.send_signal(signal.SIGINT)
    assert alice.process.wait(PATIENCE) == 0
    bob.expect("* alice left.\n* Nobody else is here.")
    room.hub.process.terminate()
    assert room.hub.process.wait(PATIENCE) == 0
    assert not room.hub.expect("seat 1 left").count("Traceback")
    bob.expect(f"Error: the hub at 127.0.0.1:{room.port} closed the connection")
    assert bob.leave() == 1


def seal_alices_key(folder, secret):
    _, _, key = modelled("ML-DSA-44", key_of("alice")._parts.seed, secret)
    (folder / "alice.key").write_bytes(key)


@pytest.mark.slow
def test_a_member_with_a_sealed_key_chats_with_a_plain_one(room, folder):
    seal_alices_key(folder, device_secrets.read(device_secrets.kept("simulator")))
    alice, bob = room.member("alice", "--timeout 600"), room.member("bob", "--timeout 600")
    meet(alice, bob)
    alice.type("signed in the engine\n")
    bob.expect("alice: signed in the engine\n")
    bob.type("and verified\n")
    alice.expect("bob: and verified\n")
    assert alice.leave() == 0


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("", "not sealed by this device, which is the simulated SoC"),
        ("--on host", "needs the protected engine"),
    ],
)
def test_a_sealed_key_that_cannot_sign_here_never_reaches_the_hub(room, folder, options, text):
    seal_alices_key(folder, b"another device's secret".ljust(32))
    alice = room.member("alice", options)
    assert "You are alice" not in alice.expect(text)
    assert alice.leave() == 1


def test_a_silent_member_ends_in_a_time_out_that_names_it(room):
    room.sit(CAROL)
    alice = room.member("alice", "--timeout 1", program=IS_PATIENT_WITH_ITS_HUB)
    alice.type("anybody?\n")
    alice.expect("* 1 of your lines may not have been sent.\nError: 3 key exchanges in a row")
    alice.expect("timed out in round 0: nothing came from carol")
    assert alice.leave() == 1


def test_a_terminals_prompt_keeps_a_half_typed_line_and_ctrl_d_is_no_failure(room):
    """The pauses make alice type while a notice is being printed."""
    alice = room.member("alice", program=PAUSES_AFTER_EACH_NOTICE, terminal=True)
    bob = room.member("bob")
    alice.expect("a new key for alice, bob.")
    assert not alice.edits_lines()
    alice.type(f"\x1b[200~{'x' * 4097}\x1b[201~\r")
    alice.expect("Not sent")
    alice.type("half")
    alice.expect("half")
    bob.type("ping\n")
    alice.expect("\x1b[1mbob:\x1b[0m ping")
    alice.expect("half")
    alice.type(" done\r")
    bob.expect("alice: half done\n")
    alice.expect("alice:")
    alice.type("\x04")
    assert alice.process.wait(PATIENCE) == 0
    assert alice.edits_lines()


def meet(*members):
    for member in members:
        member.expect("a new key for alice, bob.")


def test_piped_input_loses_its_byte_order_marks_and_utf_16_is_refused(room):
    alice, bob = room.member("alice"), room.member("bob")
    meet(alice, bob)
    alice.type(f"\ufeff{'x' * 4096}\r\n\ufeffa second file\n")
    assert bob.expect("second file\n") == f"\nalice: {'x' * 4096}\nalice: a "
    alice.type("hello\n".encode("utf-16").decode(errors="surrogateescape"))
    alice.expect("Error: the input is UTF-16 text; save it as UTF-8")


@pytest.mark.parametrize("terminal", [False, True], ids=["pipe", "terminal"])
def test_lines_that_back_up_in_the_input_do_not_reach_a_newcomer(room, terminal):
    alice = room.member("alice", program=GETS_NO_RECEIPTS, terminal=terminal)
    bob = room.member("bob")
    meet(alice, bob)
    lines = "".join(f"old {number}\n" for number in range(200))
    alice.type(f"\x1b[200~{lines}\x1b[201~\r" if terminal else lines)
    bob.expect("alice: old 63\n")
    carol = room.member("carol")
    alice.expect("Not sent, because you typed it before carol joined: old 199")
    alice.type("new\r\n")
    assert "old" not in carol.expect("alice: new\n")
    if not terminal:
        assert alice.leave() == 1
        alice.expect("Error: 200 of the input's lines were dropped")


def test_a_line_that_answers_the_last_of_a_backlog_is_not_as_old_as_the_backlog():
    source, sink = os.pipe()
    moments = [0]
    with os.fdopen(source, "rb"), os.fdopen(sink, "wb", buffering=0) as keyboard:
        lines = _lines_of(_Input(source, lambda: moments[-1]))
        keyboard.write(b"first\nlast\n")
        assert next(lines) == ("first", 0)
        moments.append(1)
        assert next(lines) == ("last", 0)
        keyboard.write(b"answer\n")
        moments.append(2)
        assert next(lines) == ("answer", 1)


def test_piped_lines_that_are_too_long_or_not_utf_8_are_dropped_and_fail_the_command(room):
    alice, bob = room.member("alice"), room.member("bob")
    meet(alice, bob)
    alice.type("x" * 20000 + "\ncaf\udce9\nbye\n")
    assert alice.leave() == 1
    assert bob.expect("alice: bye\n") == "\n"
    alice.expect("Not sent: a line has at most 4096 bytes.\n* Not sent, because it is not UTF-8")
    alice.expect("Error: 2 of the input's lines were dropped")


def test_input_that_cannot_be_read_does_not_pass_for_its_end(room):
    unreadable = f"import os; os.dup2(os.open(os.devnull, os.O_WRONLY), 0); {COMMAND}"
    alice = room.member("alice", program=unreadable)
    alice.expect("Error: cannot read standard input: Bad file descriptor")
    assert alice.leave() == 1


def test_a_line_that_is_being_handled_when_the_hub_goes_counts_once_as_unsent(room):
    alice = room.member("alice", program=LOSES_ITS_HUB_IN_MID_LINE)
    alice.expect("Nobody else is here.")
    alice.type("hello\n")
    alice.expect("said")
    room.hub.process.terminate()
    assert alice.expect(" of your lines may not have been sent.") == "\n* 1"


def test_members_chat_with_a_raw_key_and_an_encrypted_one(room, folder):
    (folder / "password").write_text("open sesame\n")
    (folder / "alice.key").write_bytes(key_of("alice").to_bytes("raw"))
    (folder / "bob.key").write_bytes(key_of("bob").to_bytes(password="open sesame"))
    alice = room.member("alice", "--algorithm ML-DSA-44")
    bob = room.member("bob", "--password-file password")
    alice.type("hello\n")
    bob.expect("alice: hello\n")


def test_a_member_renews_its_key_on_waking_from_suspend(room, folder):
    alice, bob = room.member("alice", program=SLEEPS_WHEN_TOLD), room.member("bob")
    meet(alice, bob)
    frames = frames_of(room.sit(200))
    alice.type("awake\n")
    epoch = next(frame.epoch for frame in frames if frame.kind == Kind.TEXT)
    (folder / "nap").touch()
    soon = islice(frames, 10)  # Else the key's ordinary end would pass for it.
    assert (Kind.VIEW, epoch + 1) in ((frame.kind, frame.epoch) for frame in soon)


def flood(speaker, lines):
    for number in range(lines):
        speaker.type(f"{number} {'x' * 4000}\n")


@pytest.mark.parametrize("terminal", [False, True], ids=["pipe", "terminal"])
def test_a_member_whose_output_is_not_read_stalls_nobody_and_obeys_ctrl_c(room, terminal):
    alice, bob = room.member("alice"), room.member("bob", terminal=terminal)
    meet(alice, bob)
    flood(alice, 40)
    carol = room.member("carol")
    alice.expect("a new key for alice, bob, carol.")
    alice.type("all here\n")
    carol.expect("alice: all here\n")
    bob.process.send_signal(signal.SIGINT)
    assert bob.process.wait(PATIENCE) == 0
    alice.expect("bob left.")


def test_a_member_leaves_when_its_backlog_is_full_and_loses_none_of_it(room):
    alice, bob = room.member("alice"), room.member("bob", program=HAS_A_SMALL_BACKLOG)
    meet(alice, bob)
    bob.clog()
    flood(alice, 3)
    alice.expect("bob left.")
    shown = bob.expect("Error: left the chat, because")
    assert shown.strip().splitlines() == [f"alice: {number} {'x' * 4000}" for number in range(3)]
    assert bob.leave() == 1


def test_output_that_cannot_be_written_ends_the_chat_with_one_line(room):
    full = f"import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1); {COMMAND}"
    alice, bob = room.member("alice"), room.member("bob", program=full)
    meet(alice, bob)
    alice.type("hello\n")
    assert bob.expect("Error: cannot write the output: No space left on device\n") == "\n"
    assert bob.leave() == 1


def test_a_chat_whose_output_is_closed_does_not_start(room):
    closed = f"import sys; sys.stdout = None; {COMMAND}"
    bob = room.member("bob", program=closed)
    assert not bob.expect("Error: cannot write the output: it is closed\n")
    assert bob.leave() == 1


def test_a_hub_whose_log_is_not_read_goes_on_and_can_be_stopped(room):
    room.hub.clog()
    for number in range(PAGE // 16):
        with socket.create_connection(("127.0.0.1", room.port), PATIENCE) as line:
            line.sendall(raw_frame(Kind.JOIN, body=number.to_bytes(32)))
            assert line.recv(2)[1] == Kind.VIEW
    room.hub.process.terminate()
    assert room.hub.process.wait(PATIENCE) == 0


def test_a_character_that_the_terminal_lacks_is_spelled_out(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "latin-1"))
    Terminal().message("bob", "é€")
    assert sys.stdout.buffer.getvalue() == b"bob: \xe9\\u20ac\n"


def talk_with_bob(room, options):
    alice, bob = (
        room.member("alice", f"{options} --timeout 600"),
        room.member("bob", "--timeout 600"),
    )
    alice.expect("You are alice.")
    alice.type("from the SoC\n")
    bob.type("from the host\n")
    bob.expect("alice: from the SoC")
    alice.expect("bob: from the host")
    assert alice.leave() == 0


@pytest.mark.slow
@pytest.mark.parametrize("target", ["soc", "m4"])
def test_a_member_may_be_simulated(room, target):
    talk_with_bob(room, f"--on {target}")


def test_a_member_may_mask_its_key_exchange_alone(room):
    talk_with_bob(room, "--order 1")


@pytest.mark.slow
def test_a_member_may_be_a_board(room):
    with closing(Line(engine=True, rom=programs.boot_rom())) as board:
        talk_with_bob(room, f"--port {board.name}")


def test_the_hub_listens_on_loopback_by_default():
    assert hub_command.make_context("hub", []).params["address"] == ("127.0.0.1", 7464)
    for typed, address in (("[::1]:80", ("::1", 80)), ("localhost", ("localhost", 7464))):
        assert hub_command.make_context("hub", ["--listen", typed]).params["address"] == address


def test_an_address_that_does_not_serve_is_named(folder):
    chat = "chat --roster roster.toml --key bob.key --hub"
    for typed in ("::1", "70000", "a:b", "tcp://a:1", "''", "a..b"):
        assert "is not HOST, PORT" in refused(f"{chat} {typed}", 2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert f"cannot reach a hub at {address}: Connection refused" in refused(
            f"{chat} {address}"
        )
        ours.listen()
        assert "Address already in use" in refused(f"hub --listen {address}")

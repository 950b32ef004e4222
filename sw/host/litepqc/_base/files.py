"""Reading files of a bounded size, and writing a set of files either whole or not at all."""

import errno
import json
import os
import re
import secrets
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from litepqc._base import paths, signals
from litepqc._base.errors import LitePQCError
from litepqc._base.file_kinds import Kind

MOST_BYTES = 2**20
"""Of a key file, a ciphertext or a signature."""

# What link() gives on a file system that has no hard links, such as an SD card's FAT.
_NO_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS)
_DESCRIPTOR = re.compile(r"/proc/(\d+)(?:/task/\d+)?/fd/(\d+)")
_MOST_LINKS = 40  # As Linux follows.


@contextmanager
def explained(verb: str, name: object) -> Iterator[None]:
    """Turns the operating system's errors into ones for the user."""
    try:
        yield
    except IsADirectoryError:
        raise LitePQCError(f"cannot {verb} {name}: it is a folder") from None
    except OSError as error:
        raise LitePQCError(f"cannot {verb} {name}: {error.strerror or error}") from error


def at_home(name: str) -> str:
    """With a leading ~ expanded, which not every shell does in `make NAME=~/file`."""
    return os.path.expanduser(name)  # noqa: PTH111  Path's raises for `~nobody`.


def read(path: Path, what: str) -> bytes:
    """`what` is "a key" or the like. The file may be a pipe, and may have no end."""
    with explained("read", path), path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise too_large(path, what)
    return data


def text(data: bytes, errors: str = "strict") -> str:
    """From UTF-8, or the UTF-16 that PowerShell writes, without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def too_large(source: object, what: str) -> LitePQCError:
    return LitePQCError(f"{source} is too large for {what}: the limit is {MOST_BYTES >> 20} MiB")


@dataclass(frozen=True)
class Output:
    path: Path
    secret: bool = False
    kind: Kind | None = None
    """A file of this kind is an earlier result, and is replaced without `force`."""
    may_stream: bool = False
    """Whether it may be a pipe, a terminal or /dev/stdout, which are added to."""

    @property
    def place(self) -> Path:
        """Where the bytes go: a symbolic link stays one."""
        return Path(os.path.realpath(self.path))


_in_use: list[Path] = []


@contextmanager
def in_use(inputs: Sequence[Path]) -> Iterator[None]:
    """Meanwhile, these count among the inputs of all that this process writes."""
    _in_use.extend(inputs)
    try:
        yield
    finally:
        for path in inputs:
            _in_use.remove(path)


def check(outputs: Sequence[Output], inputs: Sequence[Path] = (), *, force: bool) -> None:
    """Refuse, before any work is done, outputs that would destroy a file or cannot be made."""
    for index, output in enumerate(outputs):
        path = output.path
        if any(_same(path, other) for other in (*inputs, *_in_use)):
            raise LitePQCError(f"{path} is both an input and an output")
        if any(_same(path, kept) for kept in paths.kept_secrets()):
            raise LitePQCError(f"{path} is a device secret, which no output replaces")
        if any(_same(path, other.path) for other in outputs[:index]):
            raise LitePQCError(f"{path} is named for two outputs")
        with explained("write", path):
            if _is_stream(path):
                if output.may_stream:
                    continue
                raise OSError("it is not a regular file")
            with suppress(FileNotFoundError):
                mode = path.stat().st_mode
                if stat.S_ISDIR(mode):
                    raise IsADirectoryError
                if not stat.S_ISREG(mode):
                    raise OSError("it is not a regular file")
            if not output.place.parent.is_dir():
                raise OSError(f"there is no folder {output.place.parent}")
            if not os.access(output.place.parent, os.W_OK):
                raise OSError("its folder is read-only")
            if not force and os.path.lexists(path) and not _is_earlier_result(output):
                raise AlreadyExists(output)


def prepare(outputs: Sequence[Output], *, force: bool) -> None:
    """Make the outputs' folders, and check them."""
    for output in outputs:
        with explained("write", output.path):
            output.path.parent.mkdir(parents=True, exist_ok=True)
    check(outputs, force=force)


def private(path: Path) -> Path:
    """Make `path` an empty file that only its owner can read, for a writer that takes a name."""
    with explained("write", path):
        path.unlink(missing_ok=True)
        path.touch(0o600, exist_ok=False)
    return path


class AlreadyExists(LitePQCError):
    def __init__(self, output: Output) -> None:
        other = f", and is not {output.kind.name}" if output.kind else ""
        self.cause = f"{output.path} already exists{other}"
        super().__init__(f"{self.cause}; force=True replaces it")

    def for_command(self) -> str:
        return f"{self.cause}; --force replaces it"


def _is_earlier_result(output: Output) -> bool:
    return output.kind is not None and output.place.exists() and output.kind.holds(output.place)


def _is_stream(path: Path) -> bool:
    return _descriptor(path) is not None or path.is_fifo() or path.is_char_device()


def _descriptor(path: Path) -> tuple[int, int] | None:
    """The process and the open file that a name such as /dev/stdout stands for.

    Such a name is a link to wherever the shell sent the stream, which is not ours to replace.
    """
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := _DESCRIPTOR.fullmatch(str(path)):
            return int(found[1]), int(found[2])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def write(contents: Mapping[Output, bytes], *, force: bool) -> None:
    """Each file appears whole. If one fails, or a signal comes, all are left as they were."""
    check(list(contents), force=force)
    streams = [output for output in contents if _is_stream(output.path)]
    stored = {output: data for output, data in contents.items() if output not in streams}
    with signals.deferred() as caught:
        _store(stored, force, caught)
    for folder in {output.place.parent for output in stored}:
        _sync(folder)
    for output in streams:
        _append(output.path, contents[output])


def _store(contents: Mapping[Output, bytes], force: bool, caught: Sequence[int]) -> None:
    replaced = []
    with ExitStack() as tidy, ExitStack() as undo:
        drafts = {output: _draft(output, data, tidy) for output, data in contents.items()}
        # Secrets go last: after a power cut in between, the old one is still under its name.
        for output in sorted(drafts, key=lambda output: output.secret):
            with explained("write", output.path):
                if output.place.exists() and (force or _is_earlier_result(output)):
                    old = _spare_name(output)
                    _link_or_move(output.place, old)
                    undo.callback(_restore, old, output)
                    replaced.append(old)
                    drafts[output].replace(output.place)
                else:
                    try:
                        _link_or_move(drafts[output], output.place)
                    except FileExistsError:
                        raise AlreadyExists(output) from None
                    undo.callback(output.place.unlink)
        if caught:
            raise LitePQCError("a signal interrupted the writing, so no file was changed")
        undo.pop_all()
    for old in replaced:
        with explained("remove", old):
            old.unlink()


def _append(path: Path, data: bytes) -> None:
    with explained("write", path):
        # Our own descriptor has a position, and what we print later must follow these bytes.
        process, number = _descriptor(path) or (None, 0)
        own = process == os.getpid()
        with os.fdopen(os.dup(number), "wb") if own else path.open("ab") as stream:
            stream.write(data)


def _spare_name(output: Output) -> Path:
    return output.place.with_name(f".litepqc-{secrets.token_hex(8)}")


def _restore(old: Path, output: Output) -> None:
    with explained("restore", f"{output.path} from {old}"):
        old.replace(output.place)
        old.unlink(missing_ok=True)  # Renaming a file onto another link to it does nothing.


def _draft(output: Output, data: bytes, tidy: ExitStack) -> Path:
    path = _spare_name(output)
    mode = 0o600 if output.secret else 0o666
    with (
        explained("write", output.path),
        open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
    ):
        tidy.callback(path.unlink, missing_ok=True)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return path


def _link_or_move(source: Path, name: Path) -> None:
    """Give a file a name that must be free. Only a hard link does that in one step."""
    try:
        os.link(source, name)
    except OSError as error:
        if error.errno not in _NO_LINKS:
            raise
        if os.path.lexists(name):
            raise FileExistsError from None
        source.rename(name)


def _sync(folder: Path) -> None:
    # The files are in place by now, and not every file system can sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

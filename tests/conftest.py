"""What every test shares."""

import atexit
import compileall
import functools
import os
import shutil
import signal
import tempfile

import pytest
from hypothesis import settings

from litepqc._base import device_secrets, paths
from litepqc._build import toolchain
from litepqc._build.compiler import Compiler

# Tests, and cocotb's runner, call the pinned tools by their plain names.
os.environ.update(toolchain.environment())
# Otherwise standard error would depend on what is cached, and on the machine's load.
os.environ["LITEPQC_PROGRESS"] = "0"
# No test reads or makes a device secret of the user's. The simulator's is made now, and in silence.
os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp(prefix="litepqc-data-")
atexit.register(shutil.rmtree, os.environ["XDG_DATA_HOME"])
device_secrets.place_of(device_secrets.SIMULATOR).parent.mkdir(parents=True)
device_secrets.make(device_secrets.place_of(device_secrets.SIMULATOR))
# Hundreds of commands are started. None should spin up threads, or compile our Python again.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for package in ("sw/host", "sw/models", "sw/programs"):
    compileall.compile_dir(paths.ROOT / package, quiet=2)

# A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _firmware_is_compiled_once():
    """No test edits the firmware, so ccache need not be asked about it for each image."""
    compile_one = Compiler._object
    remembered = functools.cache(lambda compiler, source, _cache: compile_one(compiler, source))

    def compiled(compiler, source):
        if source.is_relative_to(paths.FIRMWARE):
            return remembered(compiler, source, paths.cache_dir())
        return compile_one(compiler, source)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Compiler, "_object", compiled)
        yield


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

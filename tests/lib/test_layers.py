"""The check that `make lint` makes of the library's layers."""

import shutil
import subprocess
import sys

import check_layers
import pytest

from litepqc._base import paths

ML_KEM = "schemes/standard/ml_kem.c"
VIOLATIONS = [
    (ML_KEM, '#include "api/call.h"', "may not include api/call.h"),
    (ML_KEM, '#include "../../backends/kernels.h"', "may not include backends/kernels.h"),
    (ML_KEM, "# include <engine/port.h>", "may not include engine/port.h"),
    (ML_KEM, '#include "schemes/research/qtesla/qtesla.h"', "may not include schemes/research"),
    (ML_KEM, "extern const lpqc_ops lpqc_engine_ops;", "may not name lpqc_engine_ops"),
    (ML_KEM, "const void *kernels = &lpqc_wide_kernels;", "may not name lpqc_wide_kernels"),
    (ML_KEM, "size = ring_of(ctx)->kernels->coefficient_size;", "may not name ->kernels"),
    (ML_KEM, "slots = ctx->backend_.portable_.polys_;", "may not name backend_"),
    (ML_KEM, "if (lpqc_active_backend(ctx) == 2) {", "may not name lpqc_active_backend"),
    (ML_KEM, "if (ctx->backend_number_) {", "may not name backend_number_"),
    (ML_KEM, "if (ctx->ops_->call.has_memory) {", "may not name ops_"),
    (ML_KEM, "extern const struct method variable_time_alias;", "may not name variable_time_alias"),
    ("math/crt.c", "#ifdef LPQC_ENGINE", "may not name LPQC_ENGINE"),
    ("api/call.c", '#include "backends/engine/backend.h"', "may not include backends/engine"),
    ("ring/view.c", '#include "generated/moduli/moduli.h"', "may not include math/rq.h"),
    ("backends/cortex_m4/codec.h", '#include "backends/portable/codec.h"', "may not include"),
    ("backends/portable/decode.c", '#include "backends/engine/driver.h"', "may not include"),
    ("base/words.h", '#include "ring/ring.h"', "may not include ring/ring.h"),
    ("stray.c", "", "lies in no layer"),
]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return shutil.copytree(paths.LIBRARY, tmp_path_factory.mktemp("layers") / "lib")


@pytest.fixture
def plant(copy):
    planted = []

    def append(name, line):
        planted.append(name)
        with (copy / name).open("a") as source:
            source.write(line + "\n")

    yield append
    for name in planted:
        (copy / name).unlink()
        if (paths.LIBRARY / name).exists():
            shutil.copy(paths.LIBRARY / name, copy / name)


def test_the_library_keeps_to_its_layers():
    assert check_layers.faults(paths.LIBRARY) == []


@pytest.mark.parametrize(("name", "line", "complaint"), VIOLATIONS)
def test_a_planted_violation_is_the_only_fault_of_its_file(copy, plant, name, line, complaint):
    plant(name, line)
    (fault,) = check_layers.faults_of(copy, name)
    assert fault.startswith(f"{name} {complaint}")


def test_the_command_fails_and_names_the_file_that_breaks_a_layer(copy, plant):
    name, line, complaint = VIOLATIONS[0]
    plant(name, line)
    command = [sys.executable, check_layers.__file__, copy]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"{name} {complaint}\n")

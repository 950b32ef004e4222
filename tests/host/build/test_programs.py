"""Building programs and the library, and what a user sees when that fails."""

import ctypes
import os
import re
import shutil
import subprocess

import pytest

from litepqc import LitePQCError
from litepqc._base import paths
from litepqc._build import library, programs, toolchain, verilate
from litepqc._build.compiler import Compiler

RETURNS_THE_NUMBER = "extern const int number; int main(void) { return number; }\n"


@pytest.fixture
def program(tmp_path):
    folder = tmp_path / "a folder with $paces"
    folder.mkdir()
    (folder / "value.h").write_text("#define VALUE 3\n")
    (folder / "main.c").write_text('#include "value.h"\nint main(void) { return VALUE; }\n')
    return folder / "main.c"


@pytest.fixture
def small_library(tmp_path, monkeypatch):
    """Our CMakeLists.txt and headers, with one source. The real ones take long to compile."""
    folder = tmp_path / "a checkout" / "lib"
    shutil.copytree(paths.LIBRARY, folder, ignore=shutil.ignore_patterns("*.c"))
    (folder / "number.h").write_text("#define NUMBER 5\n")
    (folder / "number.c").write_text('#include "number.h"\nconst int number = NUMBER;\n')
    monkeypatch.setattr(paths, "LIBRARY", folder)
    return folder


def status(program, **options):
    return subprocess.run([programs.firmware([program], "host", **options)]).returncode


def test_a_changed_header_is_seen_and_an_unchanged_program_is_not_rebuilt(program):
    first = programs.firmware([program], "host")
    built = first.stat().st_mtime_ns
    assert status(program) == 3
    header = program.with_name("value.h")
    header.write_text("#define VALUE 4\n")
    assert status(program) == 4
    header.write_text("#define VALUE 3\n")
    assert programs.firmware([program], "host") == first
    assert first.stat().st_mtime_ns == built


def test_defines_reach_the_program_and_the_library(program, small_library):
    (small_library / "twice.c").write_text("const int twice = 2 * CHOSEN;\n")
    program.write_text("extern const int twice; int main(void) { return twice + CHOSEN; }\n")
    assert status(program, defines={"CHOSEN": 7}) == 21


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("int main(void) { return nothing; }", r"(?s)Compiling .*main\.c failed.*nothing"),
        ("void absent(void); int main(void) { absent(); }", "undefined reference to .absent"),
        ("volatile char big[250000]; int main(void) { return big[1]; }", "^The .* not fit"),
    ],
)
def test_a_broken_program_gets_an_error_that_names_the_cause(program, text, message):
    program.write_text(text)
    with pytest.raises(LitePQCError, match=message):
        programs.firmware([program], "soc")


def test_a_missing_source_or_an_unknown_target_is_named(tmp_path):
    with pytest.raises(LitePQCError, match=r"Cannot read .*absent\.c"):
        programs.firmware([tmp_path / "absent.c"], "host")
    with pytest.raises(LitePQCError, match="'z80'"):
        programs.firmware([], "z80")


def test_the_shared_library_takes_extra_sources(program):
    program.write_text("int answer(void) { return 42; }\n")
    code = ctypes.CDLL(str(programs.shared_library(extra_sources=[program])))
    assert code.answer() == 42


def test_the_library_is_built_by_its_cmake_file(program, small_library):
    with (small_library / "CMakeLists.txt").open("a") as file:
        file.write("target_compile_definitions(litepqc PRIVATE FROM_CMAKE=9)\n")
    (small_library / "number.h").write_text("#define NUMBER FROM_CMAKE\n")
    program.write_text(RETURNS_THE_NUMBER)
    assert status(program) == 9


def test_an_edit_of_the_library_is_seen_whatever_the_files_date(program, small_library):
    program.write_text(RETURNS_THE_NUMBER)
    assert status(program) == 5
    header = small_library / "number.h"
    before = header.stat()
    header.write_text("#define NUMBER 6\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert status(program) == 6
    (small_library / "number.c").rename(small_library / "moved.c")
    assert status(program) == 6


def test_a_mistake_in_the_library_is_shown_at_its_place(program, small_library):
    (small_library / "number.c").write_text("\nint number = nothing;\n")
    with pytest.raises(LitePQCError, match=r"(?m)^sw/lib/number\.c:2:.*nothing"):
        status(program)


def test_another_checkout_compiles_only_what_differs(tmp_path, small_library, monkeypatch):
    monkeypatch.setenv("LITEPQC_BUILD_DIR", str(tmp_path / "a build folder"))
    spy, log = tmp_path / "cc", tmp_path / "log"
    spy.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\nexec gcc "$@"\n')
    spy.chmod(0o755)
    compiler = Compiler(str(spy), ("-g",))

    def compiled(checkout):
        monkeypatch.setattr(paths, "ROOT", checkout)
        monkeypatch.setattr(paths, "LIBRARY", checkout / "lib")
        log.write_text("")
        library.archive(compiler)
        compiler.compile([checkout / "main.c"])
        return {*re.findall(r"\b(?:number|more|main)\.c\b", log.read_text())}

    first, second = small_library.parent, tmp_path / "another checkout"
    (first / "main.c").write_text("int main(void) { return 0; }\n")
    shutil.copytree(first, second)
    (second / "lib" / "more.c").write_text("int more;\n")
    assert compiled(first) == {"number.c", "main.c"}
    assert compiled(second) == {"more.c"}


def test_a_users_settings_for_cmake_and_ccache_change_nothing(
    program, small_library, tmp_path, monkeypatch
):
    monkeypatch.setenv("LITEPQC_BUILD_DIR", str(tmp_path))
    monkeypatch.setenv("CMAKE_TOOLCHAIN_FILE", "absent.cmake")
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path / "public"))
    monkeypatch.setenv("CCACHE_REMOTE_STORAGE", f"file:{tmp_path}/public")
    assert status(program) == 3
    assert not (tmp_path / "public").exists()


def test_a_program_lands_nowhere_that_others_may_read(
    program, small_library, tmp_path, monkeypatch
):
    (home := tmp_path / "home").mkdir()
    for name in ("LITEPQC_BUILD_DIR", "HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMPDIR"):
        monkeypatch.setenv(name, str(home))
    program.write_text('int puts(const char *); int main(void) { puts("my own key"); }\n')
    assert b"my own key" in programs.firmware([program], "host").read_bytes()
    assert (home / "cache").stat().st_mode & 0o777 == 0o700
    assert all(file.is_relative_to(home / "cache") for file in home.rglob("*") if file.is_file())


@pytest.mark.slow
def test_verilator_works_when_it_and_the_cache_lie_under_a_space(tmp_path, monkeypatch):
    installed = toolchain.find("verilator").parents[1]
    prefix = tmp_path / "a checkout" / "tools" / installed.name
    shutil.copytree(installed / "share/verilator/include", prefix / "share/verilator/include")
    (prefix / "bin").mkdir()
    for name in (".installed", "bin/verilator"):
        shutil.copy(installed / name, prefix / name)
    (prefix / "bin/verilator_bin").symlink_to(installed / "bin/verilator_bin")
    monkeypatch.setenv("LITEPQC_BUILD_DIR", str(prefix.parents[1]))
    monkeypatch.setattr(verilate, "_include_dir", verilate._include_dir.__wrapped__)
    design, harness = prefix.parents[1] / "top.sv", prefix.parents[1] / "main.cpp"
    design.write_text("module top(output [7:0] out); assign out = 42; endmodule\n")
    harness.write_text('#include "Vtop.h"\nint main() { Vtop t; t.eval(); return t.out; }\n')
    model = verilate.translate("top", [design], {})
    assert subprocess.call(verilate.link(model, harness, "top", optimise=False)) == 42

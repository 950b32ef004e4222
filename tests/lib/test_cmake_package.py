"""The library as another CMake project takes it from an installed tree."""

import shutil
import subprocess

import pytest

from litepqc._base import paths
from litepqc._build import toolchain

PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(user C CXX)
find_package(litepqc REQUIRED)
add_library(checks SHARED checks.cpp)
target_link_libraries(checks PRIVATE litepqc::litepqc)
add_executable(program main.c)
target_link_libraries(program PRIVATE checks)
"""
CHECKS = """
#include "litepqc.h"

extern "C" int check(void) {
    static uint8_t workspace[LPQC_ML_KEM_WORKSPACE_LEN], room[8192];
    lpqc_config config = {};
    config.workspace = workspace;
    config.workspace_len = sizeof workspace;
    lpqc_context ctx;
    return lpqc_init(&ctx, &config) != LPQC_OK ||
           lpqc_kem_self_test(&ctx, &lpqc_ml_kem_768, room, sizeof room) != LPQC_OK;
}
"""


def build(source, folder, *options):
    toolchain.run(["cmake", "-GNinja", "-S", source, "-B", folder, *options], "Configuring")
    toolchain.run(["cmake", "--build", folder], "Building")


@pytest.fixture
def installed(tmp_path):
    """It has been moved since, and its build folder is gone."""
    build(paths.LIBRARY, tmp_path / "library", f"-DCMAKE_INSTALL_PREFIX={tmp_path / 'first'}")
    toolchain.run(["cmake", "--install", tmp_path / "library"], "Installing")
    shutil.rmtree(tmp_path / "library")
    return (tmp_path / "first").rename(tmp_path / "moved")


def test_a_cpp_shared_library_links_the_installed_package(installed, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "checks.cpp").write_text(CHECKS)
    (tmp_path / "main.c").write_text("int check(void);\nint main(void) { return check(); }\n")
    build(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={installed}")
    assert subprocess.run([tmp_path / "build" / "program"], check=False).returncode == 0
    (package,) = installed.rglob("litepqcConfig.cmake")
    assert str(paths.LIBRARY) not in package.read_text()

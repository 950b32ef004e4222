"""Known answers from outside the project: `make conformance VECTORS=DIR [FULL=1]`."""

from pathlib import Path

import pytest

from litepqc._device.device import Device
from litepqc._device.targets import TARGETS
from support.small_build import SMALL_TARGETS, SmallDevice


def pytest_addoption(parser):
    parser.addoption("--vectors", type=Path, metavar="DIR", help="the folder of known answers")
    parser.addoption("--full", action="store_true", help="run every case on `soc` and `m4` too")


@pytest.fixture
def vectors(request):
    """Gives the path of a file of known answers. A missing one fails the test."""
    folder = request.config.getoption("--vectors", None)
    if folder is None:
        pytest.fail("name the folder of known answers with --vectors DIR", pytrace=False)

    def find(name):
        if not (folder / name).is_file():
            pytest.fail(f"{folder / name} is missing", pytrace=False)
        return folder / name

    return find


@pytest.fixture(scope="session", params=TARGETS)
def device(request):
    small = SMALL_TARGETS.get(request.param)
    with SmallDevice(small) if small else Device(request.param) as running:
        yield running


@pytest.fixture
def runs_all(request, device):
    """Whether this target gets every case, or a fixed sample."""
    if device.target.name == "soc" or (isinstance(device, SmallDevice) and device.target.simulated):
        return request.config.getoption("--full", False)
    return device.target.name != "soc-sw"


@pytest.fixture
def runs_all_masked(request):
    """Masked operations are slow, so even the host gets only a sample by default."""
    return request.config.getoption("--full", False)

"""The small build: its scenario, and a device that runs it for every image."""

import pytest

from litepqc import _catalog
from litepqc._catalog.families import small
from litepqc._device.device import Device
from litepqc._device.targets import TARGETS
from support.library_builds import PROGRAMS
from support.scenarios import SCENARIOS

SOURCES = [*SCENARIOS, PROGRAMS / "small_scenario.c"]
# The scenario's parameter sets, by their numbers.
SETS = range(1, 13)
ML_KEM_768, NEWHOPE_1024, NEWHOPE_COMPACT_1024, ML_DSA_44 = 2, 5, 8, 10

SMALL_VERIFIER = {"LPQC_SMALL": 1, "LPQC_VERIFY_ONLY": 1}

SMALL_TARGETS = {"host-small": "host", "m4-small": "m4"}
small_builds_too = pytest.mark.parametrize("device", [*TARGETS, *SMALL_TARGETS], indirect=True)
"""For a conformance test, whose `device` is otherwise each target's ordinary build."""


class SmallDevice(Device):
    def link(self, algorithm, family=None):
        return super().link(algorithm, small(family or _catalog.family_of(algorithm)))

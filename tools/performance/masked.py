"""The tables of masked and sealed operations on the SoC, by the names of their blocks."""

import hashlib
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from marked_block import table

from litepqc._api import listing
from litepqc._catalog.masked import MASKED, MASKED_KEMS
from litepqc._catalog.sealed import SEALED_NAMES
from litepqc._device import soc_simulator
from litepqc._measure import bench
from litepqc._measure.bench import Row
from litepqc._measure.cases import benchmark
from performance import cycles, peers
from performance.rows import Key, masked_job

_AT_EACH_ORDER = ("ML-DSA-44", "qTESLA-I-pot")
_HEADLINE = {
    Key("ML-KEM-768", "decaps", "soc", order=1): "ML-KEM-768, decapsulation",
    Key("ML-DSA-65", "sign", "soc", order=1): "ML-DSA-65, signing",
}


def _measure(engine: str, keys: Iterable[Key]) -> list[Row]:
    with soc_simulator.simulating(engine):
        rows = bench.run_jobs(list(map(masked_job, keys)), reuse=True)
    return [row | {"engine": engine} for row in rows]


def _tables(rows: Sequence[Row], name: str) -> dict[str, list[str]]:
    tiers = {entry["name"]: entry["tier"] for entry in listing.entries()}
    return {
        f"{tier} {name}": cycles.on_one_target([r for r in rows if tiers[r["algorithm"]] == tier])
        for tier in ("standard", "research")
    }


def in_hardware() -> dict[str, list[str]]:
    keys = (
        Key(name, operation, "soc", order=1)
        for name in (*MASKED_KEMS, *MASKED)
        for operation in benchmark(name, {"order": 1}).operations
        if (name, operation) != ("qTESLA-III-pot", "keygen")  # It takes minutes to simulate.
    )
    rows = _measure("protected", keys)
    by_key = {Key.of(row): row["cycles"] for row in rows}
    headline = ([title, f"{by_key[key]:,}"] for key, title in _HEADLINE.items())
    return {
        **_tables(rows, "masked"),
        "peers masked": peers.beside_masked(rows),
        "masked headline": table(["Masked, on the `protected` engine", "Cycles"], headline, left=1),
    }


def with_sealed_keys() -> dict[str, list[str]]:
    """A new key, and so the time that making it takes, depends on the device. So that is fixed."""
    jobs = [
        masked_job(Key(name, operation, "soc"), sealed=True)
        for name in SEALED_NAMES.values()
        for operation in benchmark(name, {"sealed": True}).operations
    ]
    with tempfile.NamedTemporaryFile() as secret:
        Path(secret.name).write_bytes(hashlib.sha256(b"the performance page").digest())
        with soc_simulator.being(secret.name):
            return {"sealed": cycles.on_one_target(bench.run_jobs(jobs, reuse=True))}


def in_firmware() -> dict[str, list[str]]:
    """Key generation takes minutes to simulate, so only the cheapest is measured."""
    signing = (
        Key(name, "sign", "soc", order)
        for name in MASKED
        for order in ((1, 2, 3) if name in _AT_EACH_ORDER else (1,))
    )
    rows = _measure("fast", [Key("qTESLA-I-pot", "keygen", "soc", order=1), *signing])
    return _tables(rows, "masked in firmware")

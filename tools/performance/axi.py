"""ML-KEM-768 on the AXI top, with a memory that answers at once and with one that is late."""

import json
import tempfile
from pathlib import Path
from typing import Any

import cocotb
from marked_block import table

from litepqc import LitePQCError
from litepqc._catalog.engines import shape_of
from litepqc_sim import _cocotb
from litepqc_sim._axi import System, ml_kem

LATENCY = 20
MOST_SLOWDOWN = 1.25
REPORT = "cycles.json"


@cocotb.test()
async def measure(dut: Any) -> None:
    system = System(dut, bytearray(8192), 0x4000_0000)
    await system.reset()
    prompt = await ml_kem(system, 768)
    system.memory.latency = LATENCY
    Path(REPORT).write_text(json.dumps([prompt, await ml_kem(system, 768)]))


def publish() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        _cocotb.run(__name__, "litepqc_axi", Path(folder), parameters=shape_of("fast").parameters())
        prompt, late = json.loads(Path(folder, REPORT).read_text())
    rows = []
    for operation in ("keygen", "encaps", "decaps"):
        least, most = prompt[operation], late[operation]
        if most > MOST_SLOWDOWN * least:
            raise LitePQCError(f"latency takes {operation} from {least} to {most} cycles")
        rows.append([operation, f"{least:,}", f"{most:,}", f"{most / least:.2f}"])
    return table(["ML-KEM-768", "No latency", f"{LATENCY} cycles", "Ratio"], rows, left=1)

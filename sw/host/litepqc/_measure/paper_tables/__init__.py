"""The papers' tables of times and of building blocks, with our figures beside theirs."""

from litepqc._measure.kernels.subjects import subject
from litepqc._measure.paper_tables import bindel, bos, gerard, khan, kristiansen
from litepqc._measure.paper_tables.figures import Kernel
from litepqc._measure.paper_tables.table import Cell, Table

TABLES = bindel.TABLES | bos.TABLES | gerard.TABLES | khan.TABLES | kristiansen.TABLES


def of_ring(name: str) -> Table:
    """Every kernel of one ring of the manifests."""
    ring = subject(name)
    lines = {kernel: [Cell(Kernel(name, kernel))] for kernel in ring.kernels}
    return Table(f"The ring {name}, with n = {ring.n} and q = {ring.q}", "cycles", [name], lines)

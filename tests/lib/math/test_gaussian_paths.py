"""An x86-64 counts table rows in vectors, and the samples that are left over one by one."""

import ctypes as c

import pytest

from support.library_api import descriptor, function
from support.rq_probe import TABLES, edges


@pytest.mark.parametrize("piece", [4, 32, 36])
@pytest.mark.parametrize("name", TABLES)
def test_pieces_of_any_length_are_exact_at_the_edges_of_every_row(name, piece):
    sample, width = function("gaussian_sample", None), 4 * len(TABLES[name].limbs)
    for request in edges(name):
        found = b""
        for start in range(0, len(request.data), piece * width):
            words = request.data[start : start + piece * width]
            out = (c.c_int16 * (len(words) // width))()
            sample(out, c.c_size_t(len(out)), descriptor(f"gaussian_{name}"), words)
            found += bytes(out)
        assert found == request.expected

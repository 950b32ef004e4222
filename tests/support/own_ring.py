"""litepqc/ring.h and litepqc/program.h through ctypes, and the same in plain arithmetic."""

import ctypes as c

from litepqc_sim import _port
from litepqc_sim._headers import API, filled
from litepqc_sim._native import Engine
from support.library_api import Buffer, Output, Status

BACKENDS = ("software", "engine")


def call(name, *arguments):
    """A string is a descriptor, and bytes or a Buffer are a pointer and a length."""
    code, flat = _port.library(), []
    kept = [Buffer(item, 1) if isinstance(item, bytes) else item for item in arguments]
    for item in kept:
        if isinstance(item, Buffer):
            flat += [item.pointer, c.c_size_t(item.length)]
        elif isinstance(item, str):
            flat.append(c.byref(c.c_char.in_dll(code, f"lpqc_{item}")))
        else:
            flat.append(c.c_size_t(item) if isinstance(item, int) else item)
    return Status(code[f"lpqc_{name}"](*flat))


def derive(q, n, zeta=0):
    """The ring, in misaligned storage of exactly the length that the header gives."""
    ring = c.c_void_p()
    ring.storage = Output(12 * n + 160, 1)
    assert call("ring_init", c.byref(ring), q, n, zeta, ring.storage) == Status.OK
    assert ring.storage.content
    return ring


class Machine:
    """A context. `machine.ntt(0, 1)` calls lpqc_poly_ntt, which must succeed."""

    def __init__(self, backend, workspace_len=1 << 16, **hooks):
        self.engine, self.locks = Engine() if backend == "engine" else None, []
        if self.engine:
            self._port = self.engine.port()
            _port.connect(self._port)
        self.workspace = Buffer(bytes(workspace_len), 1)
        self._as_parameter_ = c.pointer(API.lpqc_context())
        self._config = filled(
            API.lpqc_config,
            workspace=self.workspace.pointer,
            workspace_len=workspace_len,
            backend=getattr(API, f"LPQC_BACKEND_{backend.upper()}"),
            lock=lambda _: self.locks.append("lock"),
            unlock=lambda _: self.locks.remove("lock"),
            **hooks,
        )
        assert self.call("init", c.byref(self._config)) == Status.OK

    def call(self, name, *arguments):
        return call(name, self, *arguments)

    def __getattr__(self, operation):
        def succeed(*arguments):
            assert self.call(f"poly_{operation}", *arguments) == Status.OK, operation

        return succeed

    def begin(self, ring, slots):
        assert self.call("ring_begin", ring, slots) == Status.OK

    def end(self):
        status = self.call("ring_end")
        assert not any(self.workspace.content) and not self.locks
        return status

    def read(self, slot, n, bits=32):
        self.encode(out := Output(n * bits // 8, 3), slot, bits)
        return fields(out.content, bits)


def packed(values, bits):
    number = sum(value << bits * i for i, value in enumerate(values))
    return number.to_bytes(len(values) * bits // 8, "little")


def fields(data, bits):
    text = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"
    return [int(text[end - bits : end], 2) for end in range(len(text), bits - 1, -bits)]


def least_root(q, order):
    some = next(x for g in range(2, q) if pow(x := pow(g, q // order, q), order // 2, q) == q - 1)
    return min(pow(some, odd, q) for odd in range(1, order, 2))


def evaluated(poly, q, zeta):
    """The transform without pairs: entry i is the value at zeta^(2 brv(i) + 1)."""
    n = len(poly)
    powers = [pow(zeta, exponent, q) for exponent in range(2 * n)]
    odds = (2 * int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) + 1 for i in range(n))
    return [sum(x * powers[j * odd % (2 * n)] for j, x in enumerate(poly)) % q for odd in odds]


def binomial(shake, n, eta, q):
    halves = [half.bit_count() for half in fields(shake.digest(n * eta // 4), eta)]
    return [(plus - minus) % q for plus, minus in zip(halves[::2], halves[1::2], strict=True)]


def below(shake, n, bound, stride):
    mask = (1 << (bound - 1).bit_length()) - 1
    candidates = (field & mask for field in fields(shake.digest(n * stride), stride))
    return [x for x in candidates if x < bound][:n]

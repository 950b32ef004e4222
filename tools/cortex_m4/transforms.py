"""The NTT and its inverse, as calls of the macros in narrow.mac and medium.mac.

A pass merges two layers on four words, and keeps its block's three twiddles in registers. (Three
layers would leave no registers for twiddles, and reloading those costs what the merge saves.) The
generator follows the largest magnitude that each register can hold, and reduces only where a sum
could overflow.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from cortex_m4.shapes import Shape


@dataclass(frozen=True)
class Pass:
    first: int  # layer
    depth: int
    words: int  # in the polynomial

    @property
    def size(self) -> int:
        """The words in a group."""
        return 1 << self.depth

    @property
    def groups(self) -> int:
        """In a block; also the distance between the words of a group."""
        return self.words >> self.first + self.depth

    @property
    def unrolled(self) -> int:
        """The groups in one turn of the loop."""
        return min(self.groups, 8 // self.size)

    def butterflies(self, level: int) -> Iterator[tuple[int, int, int]]:
        """Both words of each, and which of the level's blocks it is in."""
        distance = self.size >> level + 1
        for u in range(self.size):
            if not u & distance:
                yield u, u + distance, u // (2 * distance)


class Transform:
    """What both directions and both widths share."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.q = shape, shape.most_q
        self.narrow = shape.kind == "narrow"
        self.limit = 2**15 - 1 if self.narrow else 2**31 - 1
        self.product = (self.q - 1) // 2  # the bound on a product with a twiddle
        self.bounds = [self.q - 1]
        # Without pairs, the last layer of a narrow transform is between the halves of each word.
        self.within_words = self.narrow and not shape.pairs
        self.words = shape.n // 2 if self.narrow else shape.n
        layers = shape.layers - self.within_words
        self.passes = [Pass(0, 1, self.words)] * (layers % 2)
        self.passes += [Pass(first, 2, self.words) for first in range(layers % 2, layers, 2)]

    def reduce(self, word: int) -> str:
        excess = 0 if self.narrow else (self.bounds[word] * self.q >> 33) + 1
        self.bounds[word] = self.product + excess
        return f"reduce x{word}"

    def loop(self, step: Pass, ascending: bool, setup: str, body: Iterator[str]) -> Iterator[str]:
        """Runs `setup` for each block, and `body` for each of its groups."""
        nodes = range(1 << step.first, 2 << step.first)[:: 1 if ascending else -1]
        distance = 4 * step.groups
        self.bounds = [max(self.bounds)] * step.size
        yield f"/* From layer {step.first}; magnitudes up to {self.bounds[0] / self.q:.2f} q. */"
        yield from [f"mov node, #{nodes.start} * TWIDDLE_SIZE", ".balign 4", "1:", setup]
        if step.groups > step.unrolled:
            yield from [".balign 4", "2:"]
        yield f".rept {step.unrolled}"
        yield f"load_group {step.size}, {distance}"
        yield from body
        yield f"store_group {step.size}, {distance}, {4 if step.groups > 1 else 4 * step.size}"
        yield ".endr"
        if step.groups > step.unrolled:
            yield f"next_group {step.groups // step.unrolled}, 2b"
        if step.groups > 1:
            yield f"add data, #{(step.size - 1) * distance}"
        if len(nodes) > 1:
            yield f"next_block {nodes.step}, {nodes.stop}, 1b"
        yield f"sub data, #{4 * self.words}"

    def routine(self, name: str, begin: str, body: Iterator[str]) -> Iterator[str]:
        name = f"lpqc_m4_{self.shape.name}_{name}"
        yield from ["", f"routine {name}", f"{begin} {4 * self.words}, {self.shape.layers}"]
        yield from [*body, "end_transform", f"end_routine {name}"]


class Forward(Transform):
    """Cooley-Tukey: both results are within a product's bound of the first input."""

    def group(self, step: Pass) -> Iterator[str]:
        is_last = step == self.passes[-1]
        for level in range(step.depth):
            ends = is_last and level == step.depth - 1 and not self.within_words
            if ends and not self.narrow:
                yield "load_one"
            for u, v, block in step.butterflies(level):
                twiddle = f"w{(1 << level) + block}"
                if ends:
                    yield f"last_forward x{u}, x{v}, {twiddle}"
                    continue
                if self.bounds[u] + self.product > self.limit:
                    yield self.reduce(u)
                self.bounds[u] = self.bounds[v] = self.bounds[u] + self.product
                yield f"forward x{u}, x{v}, {twiddle}"
        if is_last and self.within_words:
            yield "forward_within_words"

    def lines(self) -> Iterator[str]:
        loops = (
            line
            for step in self.passes
            for line in self.loop(step, True, f"load_twiddles {step.depth}", self.group(step))
        )
        return self.routine("ntt", "begin_forward", loops)


class Inverse(Transform):
    """Gentleman-Sande: the first result is a sum, and the second a product."""

    def group(self, step: Pass) -> Iterator[str]:
        if step == self.passes[-1] and self.within_words:
            self.bounds = [self.product] * step.size
            yield from ["inverse_within_words", f"load_twiddles {step.depth}"]
        for level in reversed(range(step.depth)):
            for u, v, block in step.butterflies(level):
                while self.bounds[u] + self.bounds[v] > self.limit:
                    yield self.reduce(max(u, v, key=self.bounds.__getitem__))
                if step.first == level == 0:
                    continue
                self.bounds[u], self.bounds[v] = self.bounds[u] + self.bounds[v], self.product
                yield f"inverse x{u}, x{v}, w{(2 << level) - 1 - block}"
        if step.first == 0:
            yield f"last_inverse {step.size}"
            return
        # One reduction here saves several in the next pass, where any word may be the large one.
        following = self.passes[self.passes.index(step) - 1]
        for word in range(step.size):
            if self.bounds[word] * following.size > self.limit:
                yield self.reduce(word)

    def setup(self, step: Pass) -> str:
        if step.first == 0:
            return f"load_last_twiddles {step.depth}, {self.shape.layers}"
        if step == self.passes[-1] and self.within_words:
            return "/* The twiddles are loaded as they are needed. */"
        return f"load_twiddles {step.depth}"

    def lines(self) -> Iterator[str]:
        loops = (
            line
            for step in reversed(self.passes)
            for line in self.loop(step, False, self.setup(step), self.group(step))
        )
        return self.routine("intt", "begin_inverse", loops)


def source(kind: str, shapes: list[Shape]) -> Iterator[str]:
    yield f'#include "backends/cortex_m4/{kind}.mac"'
    for shape in shapes:
        if shape.kind == kind:
            yield from Forward(shape).lines()
            yield from Inverse(shape).lines()

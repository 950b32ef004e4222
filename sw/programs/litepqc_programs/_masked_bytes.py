"""The byte strings of a masked program, and its arguments.

A secret string never reaches the scratch memory. Its Boolean shares stay in the polynomial
memories, with a field in each coefficient. Shares are refreshed as they come in.
"""

from collections.abc import Mapping
from dataclasses import replace

from litepqc._catalog.interface import GRANULE, Opcode
from litepqc_programs import _gadgets as gadgets
from litepqc_programs._errors import CompileError, require
from litepqc_programs._gadgets import Field, emit, low
from litepqc_programs._graph import Layout, Part, Space, Span, Value, graph


def _coefficients(length: int, bits: int) -> int:
    whole = 8 * length % (bits * GRANULE) == 0
    require(whole, f"masked bytes come in multiples of {bits * GRANULE // 8}, not {length}")
    return 8 * length // bits


def _decoded(source: Span, bits: int, reads: dict[str, Span], /, **share: int) -> Span:
    size, reads = _coefficients(len(source), bits), reads | {"address": source}
    return emit(Opcode.DECODE, size, reads, bits=bits, stride=bits, length=len(source), **share)


def _encode(x: Span, target: Span, bits: int, **share: int) -> None:
    count = len(x) // GRANULE
    graph().add(Opcode.ENCODE, {"a": x}, {"address": target}, bits=bits, count=count, **share)


class Strings:
    def __init__(self, keys: Mapping[str, Layout]) -> None:
        self._layouts: dict[Value, Layout] = {}
        self._keys: set[Value] = set()
        self._held: dict[Span, Field] = {}  # in place of these bytes of the scratch memory
        self._opened: list[Span] = []
        self._taken: dict[tuple[Span, int], Field] = {}
        for value, argument in graph().arguments.items():
            if argument.secret:
                require(argument.length, f"the secret {argument.name} needs a fixed length")
                halves = Layout(2 * value.size, (Part(0, value.size, (0, value.size)),))
                self._layouts[value] = keys.get(argument.name, halves)
                self._keys |= {value} if argument.name in keys else set()

    def finish(self) -> None:
        """Give the arguments their masked lengths. An output that is public needs no shares."""
        for value, layout in self._layouts.items():
            argument, is_key = graph().arguments[value], value in self._keys
            kinds = {"share" in writer.operands for writer in value.writers}
            require(is_key or len(kinds) < 2, f"{argument.name} must be all secret or all public")
            if is_key or kinds != {False}:
                refreshed = is_key and not argument.output
                argument = replace(argument, length=layout.length, refreshed=refreshed)
            graph().arguments[value] = argument

    def is_key(self, span: Span) -> bool:
        return span.value in self._keys

    def part(self, span: Span) -> Part | None:
        """The part of a secret argument that has these bytes."""
        if span.value not in self._layouts:
            return None
        for part in self._layouts[span.value].parts:
            if part.start <= span.start and span.stop <= part.stop:
                return part
        raise CompileError("these bytes lie in two parts of a masked key")

    def places(self, span: Span) -> list[Span]:
        """Where the bytes really are: in one place, or in one for each share."""
        if not (part := self.part(span)):
            return [span]
        length = graph().ring.n * part.bits // 8 if part.bits else len(span)
        starts = (place + span.start - part.start for place in part.places)
        return [Span(span.value, start, start + length) for start in starts]

    def is_shared(self, span: Span) -> bool:
        inside = (
            o.overlaps(span) and o.start <= span.start and span.stop <= o.stop for o in self._opened
        )
        held = any(span.overlaps(other) for other in self._held) and not any(inside)
        is_public_output = any("share" not in writer.operands for writer in span.value.writers)
        return held or (len(self.places(span)) == 2 and (self.is_key(span) or not is_public_output))

    def public_target(self, span: Span) -> Span:
        """Where public bytes go. In an output that is no key, they simply take its first half."""
        require(
            not (self.is_key(span) and self.is_shared(span)), "public bytes replace a key's shares"
        )
        return self.places(span)[0]

    def fields(self, span: Span, bits: int = 8) -> list[Field]:
        """The bytes as fields. Those that the program made keep the width that they have."""
        if not self.is_shared(span):
            source, step = self.places(span)[0], graph().ring.n * bits // 8
            parts = (source[at : at + step] for at in range(0, len(source), step))
            return [Field(_decoded(part, bits, {}), low(bits), half=True) for part in parts]
        if span.value.space is Space.ARGUMENT:
            if (span, bits) not in self._taken:
                guard, graph().guard = graph().guard, None  # A later user may not be optional.
                field = gadgets.refreshed_field(Field(self.take(span, bits), low(bits)))
                self._taken[span, bits] = field
                self.give_back(span, field.span, bits)
                graph().guard = guard
            return [self._taken[span, bits]]
        found = []
        for held, field in self._held.items():
            if held.overlaps(span):
                ends = max(span.start, held.start), min(span.stop, held.stop)
                start, stop = (_coefficients(end - held.start, field.bits) for end in ends)
                found.append(replace(field, span=field.span[start:stop]))
        whole = sum(len(field.span) * field.bits for field in found) == 8 * len(span)
        require(whole, "hash public and secret bytes as they are joined, without cutting them")
        return found

    def read_again(self, span: Span) -> Field:
        """An argument's bytes from the bus, apart from those that all other users share."""
        return gadgets.refreshed_field(Field(self.take(span, 8), low(8)))

    def field(self, span: Span, bits: int | None = None) -> Field:
        field, *more = self.fields(span, bits or 8)
        require(not more and bits in (None, field.bits), "masked bytes cannot be cut another way")
        return field

    def take(self, span: Span, bits: int) -> Span:
        """Both shares of an argument's bytes, each into its own memory."""
        first, second = self.places(span)
        return _decoded(second, bits, {"d": _decoded(first, bits, {}, share=1)}, share=2)

    def put(self, span: Span, x: Span, bits: int) -> None:
        for share, place in enumerate(self.places(span), 1):
            _encode(x, place, bits, share=share)

    def give_back(self, span: Span, x: Span, bits: int) -> None:
        """A key keeps its new shares. What reads the key sees only the old ones."""
        if self.is_key(span):
            self.put(span, x, bits)
            span.value.writers.clear()

    def write(self, span: Span, field: Field) -> None:
        if span.value.space is Space.SCRATCH:
            guard = graph().guard
            require(not guard or guard.given, "a masked secret cannot replace an optional input")
            self._held[span] = field
            return
        require(len(self.places(span)) == 2, "a secret reaches public bytes without declassify()")
        self.put(span, gadgets.xor(field, 0).span if field.shift else field.span, field.bits)

    def open(self, span: Span) -> None:
        if self.is_shared(span):
            require(span.value.space is Space.SCRATCH, "a masked argument cannot be declassified")
            field = self.field(span)
            _encode(gadgets.xor(field, 0, joined=gadgets.TO_PUBLIC).span, span, field.bits)
            self._opened.append(span)

"""Register allocation for straight-line code that reads more words than there are registers.

It takes three passes. The first decides which words stay in a register from one step that needs
them to the next. The second gathers the loads of the others into runs, because a load after a load
saves a cycle. The third names the registers.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random


@dataclass(eq=False)
class Word:
    """A value that is written once. `home` is its address, if memory holds it.

    With an `offset`, `home` holds a pointer, and the value lies that far behind it.
    """

    home: str | None = None
    offset: int | None = None


@dataclass(frozen=True)
class Step:
    """An instruction, with {0}, {1}... for its inputs and {out} for its result."""

    text: str
    inputs: Sequence[Word]
    output: Word | None = None


class _TakenError(Exception):
    """The register that a word must end in holds another."""


class Allocator:
    """Words begin in the registers that `arriving` names, and end in those of `leaving`.

    Spills go to the stack from `frame` on.
    """

    def __init__(
        self,
        steps: Sequence[Step],
        registers: Sequence[str],
        frame: int,
        arriving: Mapping[Word, str],
        leaving: Mapping[Word, str],
    ) -> None:
        self.steps = [*steps, Step("", list(leaving))]
        self.registers, self.arriving, self.leaving = registers, arriving, leaving
        self.frame = self.frame_end = frame
        # How many registers are in use just before each step.
        self.pressure = [0] * len(self.steps)
        self.kept: set[tuple[Word, int]] = set()  # a word stays after this step has read it
        self.runs: dict[int, list[Word]] = defaultdict(list)  # the loads before each step
        self.last_load: dict[Word, int] = {}
        self.gather(list(self.evict()))

    def reserve(self, start: int, stop: int) -> bool:
        """Takes a register before each of these steps, if all have one free."""
        if any(used == len(self.registers) for used in self.pressure[start:stop]):
            return False
        self.pressure[start:stop] = (used + 1 for used in self.pressure[start:stop])
        return True

    def evict(self) -> Iterator[tuple[Word, int, int]]:
        """Each load, with the first and the last step before which it can come.

        Serving the earliest need first gives the fewest loads.
        """
        free_from = dict.fromkeys(self.arriving, 0)
        fresh, spans = set(self.arriving), []
        for time, step in enumerate(self.steps):
            for word in step.inputs:
                start = free_from.get(word)
                if word in self.arriving and word in fresh:
                    self.reserve(0, time + 1)
                elif start != time + 1:
                    self.reserve(time, time + 1)
                    spans.append((word, start, time, word in fresh))
                fresh.discard(word)
                free_from[word] = time + 1
            if step.output is not None:
                self.reserve(time + 1, time + 2)
                free_from[step.output] = time + 2
                fresh.add(step.output)
        for word, start, time, is_fresh in spans:
            if start is None or not self.reserve(start, time):
                self.last_load[word] = time
                yield word, start or 0, time
            else:
                self.kept.add((word, start - 1 - is_fresh))
        self.kept |= {
            (step.output, time)
            for time, step in enumerate(self.steps)
            if step.output is not None and step.output in self.steps[time + 1].inputs
        }

    def gather(self, loads: Sequence[tuple[Word, int, int]]) -> None:
        run = -1
        for word, earliest, latest in loads:
            if run < earliest or not self.reserve(run, latest):
                run = latest
            self.runs[run].append(word)

    def attempt(self, random: Random) -> Iterator[str]:
        held = dict(self.arriving)
        spilled: dict[Word, int] = {}

        def place(word: Word) -> str:
            free = [register for register in self.registers if register not in held.values()]
            held[word] = self.leaving.get(word) or random.choice(free)
            if held[word] not in free:
                raise _TakenError
            return held[word]

        for time, step in enumerate(self.steps):
            loads = sorted(self.runs[time], key=lambda word: word.offset is None)
            for word in loads:
                yield f"ldr.w {place(word)}, {word.home or f'[sp, #{spilled[word]}]'}"
            for word in loads:
                if word.offset is not None:
                    yield f"ldr.w {held[word]}, [{held[word]}, #{word.offset}]"
            inputs = [held[word] for word in step.inputs]
            for word in step.inputs:
                if (word, time) not in self.kept:
                    del held[word]
                if self.last_load.get(word) == time:
                    spilled.pop(word, None)
            if step.text:
                yield step.text.format(*inputs, out=step.output and place(step.output))
            if step.output is not None:
                word = step.output
                if word in self.last_load and word.home is None:
                    spilled[word] = next(
                        at for at in count(self.frame, 4) if at not in spilled.values()
                    )
                    self.frame_end = max(self.frame_end, spilled[word] + 4)
                    yield f"str.w {held[word]}, [sp, #{spilled[word]}]"
                if (word, time) not in self.kept:
                    del held[word]

    def lines(self) -> list[str]:
        """Registers are drawn by lot until those of `leaving` are free in time."""
        random = Random(0)
        while True:
            try:
                return list(self.attempt(random))
            except _TakenError:
                continue

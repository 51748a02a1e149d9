"""Stretches of lines on which a file holds other segments' text, and leaving those lines out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from sysselect.dataset import Segment
from sysselect.features.exceptions import InputError


@dataclass(frozen=True)
class Shift:
    """A stretch of lines, numbered from 1, on which a file holds other segments' text."""

    name: str
    lines: range
    against: str | None = None
    """The other file, where there is no telling which of the two has slipped."""

    def __str__(self) -> str:
        first, last = self.lines[0], self.lines[-1]
        where = f"on line {first:,}" if first == last else f"from about line {first:,} to {last:,}"
        return f"{self.name} is shifted against {self.against or 'the other files'} {where}"

    def refusal(self) -> InputError:
        """Give the error that refuses an input for this shift."""
        return InputError(
            f"{self}; look there for a line that is missing, added, split or swapped, or for a file that was sorted or "
            "belongs to another text (--no-guards skips this check)"
        )


@dataclass
class Shifts:
    """All the shifts in an input."""

    of_systems: list[Shift] = field(default_factory=list)
    """Those that leaving out a system's lines would cure."""
    incurable: list[Shift] = field(default_factory=list)
    """Those of the source, and those that have no clear culprit."""
    of_reference: list[Shift] = field(default_factory=list)
    unsure: list[Shift] = field(default_factory=list)
    """Those of a system that may be a slip or only another wording. Its lines compete, but a person should look."""

    def cure(self, segments: Iterable[Segment], first_line: int = 1) -> Iterator[Segment]:
        """Give the segments, the first of which is on `first_line`, without the candidates that are shifted.

        Those that only may be are marked as crossed.
        """
        shifted = _names_by_line(self.of_systems, first_line)
        unsure = _names_by_line(self.unsure, first_line)
        for segment, left_out, crossed in zip(segments, shifted, unsure, strict=False):
            if segment.protected or not (left_out or crossed):
                yield segment
            else:
                # A candidate that is blanked loses as any blank does.
                texts = [
                    "" if name in left_out else text for name, text in zip(segment.names, segment.texts, strict=True)
                ]
                yield replace(segment, texts=texts, crossed=crossed - left_out)


def first_of_each(shifts: Iterable[Shift]) -> list[Shift]:
    """Keep the first of each file's shifts, which is the one to tell the user of."""
    firsts: dict[str, Shift] = {}
    for shift in shifts:
        firsts.setdefault(shift.name, shift)
    return list(firsts.values())


def _names_by_line(shifts: Iterable[Shift], first_line: int) -> Iterator[set[str]]:
    """Give the names of the files that have one of the shifts, for each line from the first on, without end."""
    waiting = sorted(shifts, key=lambda shift: -shift.lines.start)
    current: list[Shift] = []
    for line in count(first_line):
        while waiting and waiting[-1].lines.start <= line:
            current.append(waiting.pop())
        current = [shift for shift in current if line in shift.lines]
        yield {shift.name for shift in current}

"""Noticing a file whose lines have slipped against the others'."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from sysselect.dataset import Segment
from sysselect.features.arrays import row_of
from sysselect.features.asides import support
from sysselect.selection import Scored

log = logging.getLogger("sysselect")

EVIDENCE = 4
MAX_GAP = 3
REACH = 3
CLEAR_LEAD = 0.25


@dataclass
class _Run:
    """Of lines on which a system agrees poorly with the rest. Short lines can agree by chance, so it has gaps."""

    first: int
    last: int
    slipped: int = 0


def _belongs_elsewhere(segments: Sequence[Segment], index: int, name: str) -> bool:
    """Whether the system's text fits the other systems' texts of a nearby line clearly better than of its own."""

    def fit(segment: Segment) -> float:
        return support(
            text, " ".join(each for each, system in zip(segment.texts, segment.names, strict=True) if system != name)
        )

    text = segments[index].texts[segments[index].names.index(name)]
    return max(map(fit, segments[max(index - REACH, 0) : index + REACH + 1])) > fit(segments[index]) + CLEAR_LEAD


class ShiftWatch:
    """Warns once for each system."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.runs = names, dict[str, _Run]()

    def see(self, segments: Sequence[Segment], scored: Scored, first_line: int) -> None:
        indices, systems = row_of(scored.offsets)[scored.strays].tolist(), scored.systems[scored.strays].tolist()
        for index, system in zip(indices, systems, strict=True) if self.names else ():
            name, line = self.names[system], first_line + index
            run = self.runs.get(name)
            if run is None or (line - run.last > MAX_GAP and run.slipped < EVIDENCE):
                self.runs[name] = _Run(line, line)
            elif run.slipped < EVIDENCE and line - run.first < EVIDENCE * MAX_GAP * 2:
                run.last, run.slipped = line, run.slipped + _belongs_elsewhere(segments, index, name)
                if run.slipped == EVIDENCE:
                    log.warning(f"{name} is shifted against the other systems from about line {run.first}")

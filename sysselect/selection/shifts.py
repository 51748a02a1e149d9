"""Noticing a file whose lines have slipped against the others'."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from sysselect.dataset import Segment
from sysselect.features.arrays import row_of
from sysselect.features.text.overlap import support
from sysselect.selection.choices import Scored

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


def _belongs_elsewhere(text: str, segments: Sequence[Segment], scored: Scored, index: int) -> bool:
    """Whether a text fits the choice of a nearby line clearly better than that of its own."""

    def fit(line: int) -> float:
        return support(text, segments[line].texts[scored.positions[scored.choices[line]] - scored.offsets[line]])

    return max(map(fit, range(max(index - REACH, 0), min(index + REACH + 1, len(segments))))) > fit(index) + CLEAR_LEAD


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
                text = segments[index].texts[segments[index].names.index(name)]
                run.last, run.slipped = line, run.slipped + _belongs_elsewhere(text, segments, scored, index)
                if run.slipped == EVIDENCE:
                    log.warning(f"{name} is shifted against the other systems from about line {run.first}")

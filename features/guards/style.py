"""Finding systems that are tokenised or lower-cased where at least half are not, and the references' own style."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import IntArray, ratio, row_sums
from sysselect.features.corpus import plain_form
from sysselect.features.guards.base import NO_FAULT, Fault
from sysselect.features.guards.layout import loses_lines
from sysselect.features.guards.symbols import loses_emoji
from sysselect.features.text.letters import CAPITALS, LETTERS, count_kinds
from sysselect.features.text.tokens import code_points

# A system's style shows in so many lines.
LINES = 300
# Tokenised text has a space before most stops and commas, and ordinary text before few.
MIN_SPACED_SHARE = 0.6
MAX_USUAL_SPACED_SHARE = 0.2
# A lower-cased system has capitals on under this share of the lines expected, of which there must be a few.
MAX_CAPITALISED_SHARE = 0.05
MIN_EXPECTED_LINES = 3
# References make a habit of a fault if they have it on so many lines, and on this share of those that could have it.
MIN_HABIT_LINES = 3
MIN_HABIT_SHARE = 0.5


class Style(NamedTuple):
    """How some lines are written."""

    spaced_share: float
    """The share of the stops and commas that follow a space."""
    cased_lines: int
    """How many lines are mostly in a script that has capitals."""
    capitalised_lines: int
    """How many of those have one."""


def _style_of(lines: Sequence[str], kinds: IntArray) -> Style:
    text = " ".join(lines) + " "
    spaced_share = (text.count(" . ") + text.count(" , ")) / (text.count(". ") + text.count(", ") + 1)
    letters = kinds[:, LETTERS].sum(axis=1)
    points = code_points(lines)
    is_small = np.char.islower(points.ids.view("U1"))
    cased_letters = kinds[:, CAPITALS] + row_sums(is_small.astype(np.int64), points.offsets)
    cased = 2 * cased_letters > letters
    # In a script without case, the few lines that are mostly Latin hold placeholders and code.
    cased &= 2 * cased.sum() > np.count_nonzero(letters)
    return Style(spaced_share, int(cased.sum()), int((cased & (kinds[:, CAPITALS] > 0)).sum()))


def _system_styles(analysis: Analysis) -> list[Style]:
    corpus = analysis.corpus
    lines = [np.flatnonzero(corpus.systems == system)[:LINES] for system in range(len(corpus.names))]
    return [_style_of([corpus.plain[line] for line in own], analysis.candidates.kinds[own]) for own in lines]


def _is_lowercased(style: Style, usual_share: float) -> bool:
    """Tell whether there are next to no capitals, where this share of the lines would usually have one."""
    expected = usual_share * style.cased_lines
    return expected >= MIN_EXPECTED_LINES and style.capitalised_lines < MAX_CAPITALISED_SHARE * expected


def style_faults(analysis: Analysis) -> dict[str, int]:
    """Give the faults of each system that has any, other than the tolerated ones."""
    styles = _system_styles(analysis)
    spaced, cased, capitalised = np.array(styles).T
    middle = (len(styles) - 1) // 2
    usually_spaced = np.sort(spaced)[middle]
    usually_capitalised = np.sort(ratio(capitalised, cased))[::-1][middle]
    faults = {}
    for name, style in zip(analysis.corpus.names, styles, strict=True):
        fault = NO_FAULT
        if style.spaced_share > MIN_SPACED_SHARE and usually_spaced < MAX_USUAL_SPACED_SHARE:
            fault |= Fault.TOKENISED
        if _is_lowercased(style, usually_capitalised):
            fault |= Fault.LOWERCASED
        faults[name] = int(fault) & ~analysis.settings.tolerated
    return {name: fault for name, fault in faults.items() if fault}


def _is_habit(analysis: Analysis, loses: Callable[[str, str], bool]) -> bool:
    """Tell whether the references mostly lose something that their sources have."""
    corpus = analysis.corpus
    lost = [
        loses(source, reference)
        for source, references in zip(corpus.sources or (), corpus.references, strict=False)
        if loses(source, "")
        for reference in references
        if reference.strip()
    ]
    return sum(lost) >= max(MIN_HABIT_LINES, MIN_HABIT_SHARE * len(lost))


def reference_style(analysis: Analysis) -> Fault:
    """Give the faults that a dev set's references have as a habit, and that are therefore none to this user."""
    lines = [plain_form(text) for references in analysis.corpus.references for text in references][:LINES]
    if not any(lines):
        return NO_FAULT
    style = _style_of(lines, count_kinds(code_points(lines)))
    habits = {
        Fault.TOKENISED: style.spaced_share > MIN_SPACED_SHARE,
        Fault.LOWERCASED: _is_lowercased(style, usual_share=1.0),
        Fault.LAYOUT: _is_habit(analysis, loses_lines),
        Fault.EMOJI: _is_habit(analysis, loses_emoji),
    }
    return Fault(sum(fault for fault, is_habit in habits.items() if is_habit))

"""Refusing a team's file whose lines are out of step with the engines', since nothing competes with its texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from unicodedata import east_asian_width

from sysselect.features.exceptions import InputError
from sysselect.features.text.overlap import character_runs, dice
from sysselect.formats.team_rows import TeamRow

GRAM_CHARACTERS = 4
# A text fits its line if it is so like one engine's there, by Dice's coefficient of their character n-grams.
MIN_FITTING_LIKENESS = 0.3
# A text belongs to another line if it is so like one engine's there, and so much more than on its own line.
MIN_FOREIGN_LIKENESS = 0.45
MIN_FOREIGN_LEAD = 0.3
# So many misfits are held at a time. Each is sought word for word among them all, and reworded among its neighbours.
HELD_MISFITS = 2_000
NEIGHBOURS = 3
# Labels such as "Delete" and "Remove" may swap their words, so it takes more of them than of sentences, close together.
MIN_SENTENCE_WIDTH = 20
MIN_STRAY_SENTENCES = 2
MIN_STRAY_LABELS = 4
MAX_FITS_BETWEEN = 2


@dataclass(frozen=True)
class _Misfit:
    """A line on which the team's text is unlike all the engines'."""

    line: int
    text: str
    engines: Sequence[str]
    likeness: float
    fits_before: int
    """How many earlier lines fit."""


def refuse_slips(rows: Iterable[TeamRow], file: str) -> None:
    """Refuse the team's `file` if several of its texts are on the wrong lines.

    There is one of the `rows` for each line. A text only counts as astray if the line that it resembles lacks a
    fitting text too, which free rewording does not bring about.
    """
    remaining = _misfits(rows)
    while misfits := list(islice(remaining, HELD_MISFITS)):
        sentences: list[tuple[_Misfit, int]] = []
        nearby: list[tuple[_Misfit, int]] = []
        for stray, home in _strays(misfits):
            nearby = [each for each in nearby if stray.fits_before - each[0].fits_before <= MAX_FITS_BETWEEN]
            nearby.append((stray, home))
            if _width(stray.text) >= MIN_SENTENCE_WIDTH:
                sentences.append((stray, home))
            if len(nearby) >= MIN_STRAY_LABELS:
                raise _refusal(file, *nearby[0])
            if len(sentences) >= MIN_STRAY_SENTENCES:
                raise _refusal(file, *sentences[0])


def _misfits(rows: Iterable[TeamRow]) -> Iterator[_Misfit]:
    fits = 0
    for line, row in enumerate(rows, 1):
        text = row.text.strip()
        engines = [each.strip() for each in row.engines if each.strip()]
        if not (text and engines and row.may_have_slipped):
            continue
        likeness = 1 if text in engines else _likeness(text, engines, enough=MIN_FITTING_LIKENESS)
        if likeness >= MIN_FITTING_LIKENESS:
            fits += 1
        else:
            yield _Misfit(line, text, engines, likeness, fits)


def _strays(misfits: Sequence[_Misfit]) -> Iterator[tuple[_Misfit, int]]:
    """Give each of the `misfits` whose text belongs to the line of another, with that line."""
    lines = {text: each.line for each in misfits for text in each.engines}
    for place, misfit in enumerate(misfits):
        needed = max(MIN_FOREIGN_LIKENESS, misfit.likeness + MIN_FOREIGN_LEAD)
        neighbours = misfits[max(0, place - NEIGHBOURS) : place + NEIGHBOURS + 1]
        homes = (each.line for each in neighbours if _likeness(misfit.text, each.engines, needed) >= needed)
        if home := lines.get(misfit.text) or next(homes, None):
            yield misfit, home


def _likeness(text: str, others: Iterable[str], enough: float) -> float:
    """Give the likeness of a `text` to the closest of the `others`, or to the first that is close `enough`."""
    own = _grams(text)
    best = 0.0
    for other in map(_grams, others):
        best = max(best, dice(own, other))
        if best >= enough:
            break
    return best


def _grams(text: str) -> set[str]:
    return character_runs(f" {text} ".ljust(GRAM_CHARACTERS), GRAM_CHARACTERS)


def _width(text: str) -> int:
    """Count a `text`'s characters, and twice those of Chinese, Japanese and Korean."""
    return len(text) + sum(east_asian_width(character) == "W" for character in text)


def _refusal(file: str, stray: _Misfit, home: int) -> InputError:
    return InputError(
        f"{file} is out of step with the engines: its line {stray.line:,} ({stray.text!r:.60}) reads like their line "
        f"{home:,}, and it is not the only one; look for lines that are missing, added, swapped or sorted "
        "(--no-guards skips this check)"
    )

"""How often another segment's text is shipped after a slip of a few lines in one file.

    python benchmarks/slips.py CORPORA [TERMS] [--sets NAME...] [--half dev] [--labels] [--far]

Excerpts of each set are combined with two and three engines, drawn at random, with and without the source. In one
engine's file, either two neighbouring lines are swapped, or a line is lost and the next 1, 2 or 4 move up, until a
blank or a line from elsewhere brings the file back in line. With --far, two lines that are 3 to 30 apart are swapped,
or one line is replaced by a distant one. The figures are percentages of those slips. The last two columns count the
excerpts that are refused, and the lines that are doubted as misplaced, before any slip is made.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import polib
from corpora import TestSet, command_line, load_sets, print_table

import sysselect
from sysselect.formats import read_lines
from sysselect.selection.choices import Selection
from sysselect.selection.doubts import CROSSED

EXCERPT_LINES = 60
ELSEWHERE = -20
# Each slip gives the lines that take the place of those from 0 on. None is a blank.
SLIPS = ((1, 0), (1, None), (1, 2, None), (1, 2, ELSEWHERE), (1, 2, 3, 4, ELSEWHERE))
FAR_SLIPS = (*((apart, *range(1, apart), 0) for apart in (3, 6, 12, 30)), (ELSEWHERE,))
# Django's catalogs in closely related languages stand in for engines that translate labels.
LOCALES = (("es", "es_MX", "es_AR"), ("es_CO", "es_VE", "es"), ("nb", "nn", "da"), ("hr", "bs", "sr_Latn"))
CATALOGS = ("conf", "contrib/admin", "contrib/auth")
OUTCOMES = ("Right", "Refused", "Wrong, with a doubt", "Wrong, in silence")


Slip = tuple[int | None, ...]


class Text(NamedTuple):
    """A source and its translations by each engine."""

    name: str
    source: list[str]
    systems: dict[str, list[str]]

    def excerpt(self, engines: int, random: Random) -> "Text":
        """Draw some engines and a run of lines."""
        first = random.randrange(len(self.source) - EXCERPT_LINES)
        lines = slice(first, first + EXCERPT_LINES)
        names = random.sample(sorted(self.systems), engines)
        return Text(self.name, self.source[lines], {name: self.systems[name][lines] for name in names})


def sentences(test_set: TestSet, half: str) -> Text:
    """Read one half of a set."""
    source = list(read_lines(test_set.folder / half / "source.txt"))
    return Text(test_set.name, source, {name: test_set.output(half, name) for name in test_set.systems})


def labels(part: str, locales: tuple[str, ...]) -> Text:
    """Read the strings of one of Django's catalogs that all the locales have translated."""
    catalogs = {name: polib.pofile(files("django") / part / f"locale/{name}/LC_MESSAGES/django.po") for name in locales}
    texts = {name: {entry.msgid: entry.msgstr for entry in catalog} for name, catalog in catalogs.items()}
    source = [message for message in texts[locales[0]] if all(own.get(message) for own in texts.values())]
    return Text(f"{part} {locales}", source, {name: [own[each] for each in source] for name, own in texts.items()})


def with_slip(text: Text, slip: Slip, random: Random) -> Text:
    """Make a slip at some line of the first engine's file."""
    name, lines = next(iter(text.systems.items()))
    at = random.randrange(len(lines) - len(slip))
    moved = ["" if step is None else lines[at + step] for step in slip]
    return text._replace(systems=text.systems | {name: lines[:at] + moved + lines[at + len(slip) :]})


def combined(text: Text, with_source: bool) -> Sequence[Selection] | None:
    """Give the choices, or None for a refusal."""
    try:
        return sysselect.combine(text.systems, source=text.source if with_source else None).selections
    except sysselect.InputError:
        return None


def outcome(sound: Text, slipped: Text, with_source: bool) -> str:
    """Combine the `slipped` files. A choice is wrong if none of the `sound` files has it on that line."""
    selections = combined(slipped, with_source)
    if selections is None:
        return "Refused"
    wrong = [
        selection
        for selection, *right in zip(selections, *sound.systems.values(), strict=True)
        if slipped.systems[selection.system][selection.line - 1] not in right
    ]
    if not wrong:
        return "Right"
    return "Wrong, with a doubt" if all(selection.doubts for selection in wrong) else "Wrong, in silence"


def trials(texts: list[Text], engines: int, slips: Sequence[Slip]) -> Iterator[tuple[Text, Text]]:
    """Give excerpts as they are and with a slip, once for each of the `slips` and each text."""
    for text in texts:
        random = Random(f"{text.name} {engines}")
        for slip in slips:
            sound = text.excerpt(engines, random)
            yield sound, with_slip(sound, slip, random)


def measure(texts: list[Text], engines: int, with_source: bool, slips: Sequence[Slip]) -> list[object]:
    """Give a row of the table."""
    counts: Counter[str] = Counter()
    refusals = 0
    doubts = 0
    for sound, slipped in trials(texts, engines, slips):
        counts[outcome(sound, slipped, with_source)] += 1
        selections = combined(sound, with_source)
        refusals += selections is None
        doubts += sum(CROSSED in selection.doubts for selection in selections or ())
    shares = [100 * counts[each] / counts.total() for each in OUTCOMES]
    return [engines, "Yes" if with_source else "No", counts.total(), *shares, refusals, doubts]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("terms", type=Path, nargs="*", help="more folders of sets")
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    parser.add_argument("--labels", action="store_true", help="take Django's catalogs in place of the sets")
    parser.add_argument("--far", action="store_true", help="move single lines far, in place of the short slips")
    parser.add_argument("--rounds", type=int, default=2, help="how often each slip is made in each set")
    options = parser.parse_args()
    if options.labels:
        texts = [labels(part, locales) for part, locales in product(CATALOGS, LOCALES)]
        texts = [text for text in texts if len(text.source) > EXCERPT_LINES]
    else:
        sets = [each for folder in (options.corpora, *options.terms) for each in load_sets(folder, options.sets)]
        texts = [sentences(each, options.half) for each in sets]
    slips = (FAR_SLIPS if options.far else SLIPS) * options.rounds
    rows = (measure(texts, *setting, slips) for setting in product((2, 3), (False, True)))
    print_table(["Engines", "Source", "Slips", *OUTCOMES, "False refusals", "False doubts"], rows, digits=1)


if __name__ == "__main__":
    main()

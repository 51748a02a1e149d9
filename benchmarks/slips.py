"""How often another segment's text is shipped after a slip of a few lines in one file.

    python benchmarks/slips.py CORPORA [TERMS] [--sets NAME...] [--half dev] [--labels] [--kind KIND]

Excerpts of each set are combined with two and three engines, drawn at random, with and without the source. One
engine's file gets a slip of one of these kinds:

- near: two neighbouring lines are swapped, or a line is lost and the next 1, 2 or 4 move up, until a blank or a line
  from elsewhere brings the file back in line;
- far: two lines that are 3 to 30 apart are swapped;
- replaced: a line gives way to another line of the excerpt, or to one from outside it;
- split: a line is broken near its middle, and two lines are joined at once or up to four lines later;
- joined: two lines are joined, with a blank before them, after them, or one or two lines later.

The figures are percentages of those slips. The last two columns count the excerpts that are refused, and the lines
that are doubted as misplaced, before any slip is made.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import product
from random import Random
from typing import NamedTuple

import polib
from corpora import TestSet, command_line, print_table, sets_and_half

import sysselect
from sysselect.features.guards import Fault
from sysselect.formats import read_lines
from sysselect.selection.choices import Selection
from sysselect.selection.doubts import CROSSED

Piece = int | str
Slip = tuple[Piece | tuple[Piece, Piece], ...]

EXCERPT_LINES = 60
ELSEWHERE = -20
# Each slip gives what takes the place of the lines from 0 on: the line at that distance, or the texts of these names.
BLANK = "blank"
FOREIGN = "foreign"
HEAD = "head"
TAIL = "tail"
SLIPS: dict[str, Sequence[Slip]] = {
    "near": ((1, 0), (1, BLANK), (1, 2, BLANK), (1, 2, ELSEWHERE), (1, 2, 3, 4, ELSEWHERE)),
    "far": tuple((apart, *range(1, apart), 0) for apart in (3, 4, 6, 12, 30)),
    "replaced": ((ELSEWHERE,), (-5,), (-1,), (FOREIGN,), (FOREIGN,)),
    "split": ((HEAD, (TAIL, 1)), *((HEAD, TAIL, *range(1, last), (last, last + 1)) for last in (1, 2, 3, 4))),
    "joined": (((0, 1), BLANK), ((0, 1), BLANK), (BLANK, (0, 1)), ((0, 1), 2, BLANK), ((0, 1), 2, 3, BLANK)),
}
# Django's catalogs in closely related languages stand in for engines that translate labels.
LOCALES = {
    "dev": (("es", "es_MX", "es_AR"), ("es_CO", "es_VE", "es"), ("nb", "nn"), ("hr", "bs", "sr_Latn")),
    "test": (("pt", "pt_BR"), ("id", "ms")),
}
CATALOGS = ("conf", "contrib/admin", "contrib/auth")
OUTCOMES = ("Right", "Refused", "Wrong, with a doubt", "Wrong, in silence")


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
    """Read one half of a set, without any system in another language, which would rightly be refused."""
    source = list(read_lines(test_set.folder / half / "source.txt"))
    systems = {name: test_set.output(half, name) for name in test_set.systems}
    faults = sysselect.stream(systems, source=source).sampled.pool.ensemble.faults
    native = {name: lines for name, lines in systems.items() if not faults.get(name, 0) & Fault.LANGUAGE}
    return Text(test_set.name, source, native)


def labels(part: str, locales: tuple[str, ...]) -> Text:
    """Read the strings of one of Django's catalogs that all the locales have translated."""
    catalogs = {name: polib.pofile(files("django") / part / f"locale/{name}/LC_MESSAGES/django.po") for name in locales}
    texts = {name: {entry.msgid: entry.msgstr for entry in catalog} for name, catalog in catalogs.items()}
    source = [message for message in texts[locales[0]] if all(own.get(message) for own in texts.values())]
    return Text(f"{part} {locales}", source, {name: [own[each] for each in source] for name, own in texts.items()})


def halves(line: str) -> tuple[str, str]:
    """Break a line near its middle: after punctuation if it has some within, or else at a space, or else anywhere."""
    within = ([found.end() for found in re.finditer(pattern, line)] for pattern in (r"[.,] (?=.)|[。，、](?=.)", " "))
    middle = len(line) // 2
    cut = min(next(filter(None, within), [middle]), key=lambda each: abs(each - middle))
    return line[:cut].strip(), line[cut:].strip()


def with_slip(text: Text, whole: Text, slip: Slip, random: Random) -> Text:
    """Make a slip at some line of the first engine's file, in an excerpt of a `whole` text."""
    name, lines = next(iter(text.systems.items()))
    at = random.randrange(len(lines) - len(slip))
    head, tail = halves(lines[at])
    foreign = random.choice([line for line in whole.systems[name] if line not in lines] or [""])
    named = {BLANK: "", FOREIGN: foreign, HEAD: head, TAIL: tail}
    joined = (each if isinstance(each, tuple) else (each,) for each in slip)
    moved = [" ".join(named[each] if isinstance(each, str) else lines[at + each] for each in own) for own in joined]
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
        for slip in slips if len(text.systems) >= engines else ():
            sound = text.excerpt(engines, random)
            yield sound, with_slip(sound, text, slip, random)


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
    parser.add_argument("--labels", action="store_true", help="take Django's catalogs in place of the sets")
    parser.add_argument("--kind", choices=SLIPS, nargs="+", default=list(SLIPS))
    parser.add_argument("--rounds", type=int, default=2, help="how often each slip is made in each set")
    sets, options = sets_and_half(parser)
    if options.labels:
        texts = [labels(part, locales) for part, locales in product(CATALOGS, LOCALES[options.half])]
        texts = [text for text in texts if len(text.source) > EXCERPT_LINES]
    else:
        texts = [sentences(each, options.half) for each in sets]
    most = max(len(text.systems) for text in texts)
    settings = product(options.kind, (2, 3)[: most - 1], (False, True))
    rows = ([kind, *measure(texts, *setting, [*SLIPS[kind]] * options.rounds)] for kind, *setting in settings)
    print_table(["Kind", "Engines", "Source", "Slips", *OUTCOMES, "False refusals", "False doubts"], rows, digits=1)


if __name__ == "__main__":
    main()

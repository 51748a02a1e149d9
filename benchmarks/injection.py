"""How often a line still wins once an error is put into it.

    python benchmarks/injection.py CORPORA [TERMS] [--sets NAME...] [--half dev] [--untuned] [--no-guards]

Each set is combined with 2, 3 and all of its engines, untuned and tuned on its dev half. Then one kind of error is put
into every winning line that has room for it, and the set is combined again. The errors are made with the rules below,
which share no code or word list with the guards. The figures are percentages of all the errors made.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from corpora import TestSet, command_line, print_table, sets_and_half
from sacrebleu.metrics import CHRF

import sysselect
from sysselect.formats import read_lines

ENGINES = (2, 3, None)
# Two or three engines are drawn from those with this share of the best one's chrF on so many lines of dev.
MIN_CHRF_SHARE = 0.5
RANKING_LINES = 50
NUMBER = re.compile(r"\d+")
# A zero at the end of a decimal changes nothing.
DECIMAL_MARK = re.compile(r"\d[.,]$")
SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.!?])\s+(?=[\"„“«¿¡]?[A-ZÀ-ÞА-ЯČŘŠŽ])|(?<=[。！？])(?![」”）。！？])")
NEGATED_SOURCE = {
    "de": r"\b(nicht|kein\w*|nie)\b",
    "en": r"\b(not|never|no|cannot)\b|n['’]t\b",
    "is": r"\b(ekki|aldrei)\b",
    "ja": r"ない|ません|なかった",
    "ru": r"\b(не|нет)\b",
    "uk": r"\b(не|немає)\b",
}
# What each negation becomes when an engine overlooks it.
AFFIRMATIONS = {
    "cs": {r"\bnení\b": "je", r"\bne(?=(js|m[áaěoů]|bud|byl|chc|v[íě]|lze|d[oáě]|p[ořr]|z[an]|s[mtp])\w*)(?!moc)": ""},
    "de": {r" (nicht|nie|niemals)\b": "", r"\bk(?=ein(e[mnrs]?)?\b)": "", r"\bnichts\b": "etwas"},
    "en": {
        r" (not|never)\b": "",
        r"\bcan(not|['’]t)": "can",
        r"\bwon['’]t": "will",
        r"(?<!ca|wo)n['’]t": "",
        r"\bno ": "a ",
    },
    "es": {r"\b(no|nunca) ": ""},
    "fr": {r"\b(?:ne |n['’])(\w+(?: \w+)?) (?:pas|jamais)\b": r"\1"},
    "ja": {"ませんでした": "ました", "(?<!かもしれ)ません": "ます", "ではない": "だ", "(?<=[いきれえ])ない": "る"},
    "zh": {"不(?![过仅断少错同久])": "", "没有": "有", "无法": "可以"},
}

Spoiler = Callable[[str, str, TestSet, Random], str | None]


def change_number(text: str, source: str, _: TestSet, random: Random) -> str | None:
    """Change, swap, add or drop a digit in a number that the source has too, or put another number in its place."""
    matches = [match for match in NUMBER.finditer(text) if match[0] in NUMBER.findall(source)]
    if not matches:
        return None
    match = random.choice(matches)
    digits = match[0]
    at = random.randrange(len(digits))
    variants = [
        digits[:at] + random.choice("0123456789") + digits[at + 1 :],
        digits[:at] + digits[at + 1 : at + 2] + digits[at] + digits[at + 2 :],
        digits + "0",
        digits[:at] + digits[at + 1 :],
        str(random.randint(2, 2 * 10 ** min(len(digits), 9))),
    ]
    wrong = [variant for variant in variants if variant and int(variant) != int(digits)]
    if DECIMAL_MARK.search(text[: match.start()]):
        wrong = [variant for variant in wrong if variant.rstrip("0") != digits.rstrip("0")]
    return text[: match.start()] + random.choice(wrong) + text[match.end() :] if wrong else None


def drop_sentence(text: str, source: str, _: TestSet, random: Random) -> str | None:
    """Drop any one sentence, however short, where the source has several."""
    if not SENTENCE_END.search(source[:-1]):
        return None
    cuts = [0, *(match.end() for match in SENTENCE_END.finditer(text) if match.end() < len(text)), len(text)]
    if len(cuts) < 3:
        return None
    at = random.randrange(len(cuts) - 1)
    return (text[: cuts[at]] + text[cuts[at + 1] :]).strip()


def drop_negation(text: str, source: str, test_set: TestSet, random: Random) -> str | None:
    """Make any one negated clause affirmative, where the source has a negation."""
    if test_set.source not in NEGATED_SOURCE or not re.search(NEGATED_SOURCE[test_set.source], source.lower()):
        return None
    rules = AFFIRMATIONS.get(test_set.target, {})
    places = [(match, new) for pattern, new in rules.items() for match in re.finditer(pattern, text)]
    if not places:
        return None
    match, new = random.choice(places)
    return text[: match.start()] + match.expand(new) + text[match.end() :]


SPOILERS: dict[str, Spoiler] = {"number": change_number, "sentence": drop_sentence, "negation": drop_negation}


@cache
def usable_systems(test_set: TestSet) -> list[str]:
    """Leave out the systems that write nonsense, since beside one of those the line with the error is the better."""
    metric = CHRF(references=[list(read_lines(test_set.folder / "dev" / "ref.txt"))[:RANKING_LINES]])
    outputs = {name: test_set.output("dev", name)[:RANKING_LINES] for name in test_set.systems}
    scores = {name: metric.corpus_score(lines, None).score for name, lines in outputs.items()}
    return [name for name, score in scores.items() if score >= MIN_CHRF_SHARE * max(scores.values())]


def read(test_set: TestSet, half: str, names: list[str]) -> tuple[dict[str, list[str]], dict]:
    """Give the outputs of some systems, and the options that go with them."""
    options = {"source": test_set.file(half, "source.txt"), "language": f"{test_set.source}-{test_set.target}"}
    return {name: test_set.output(half, name) for name in names}, options


def trials(test_set: TestSet, systems: dict[str, list[str]], **options: object) -> Iterator[tuple[str, bool]]:
    """Give the kind of each error that was made, and whether the line that has it still wins."""
    winners = sysselect.combine(systems, **options).selections
    for kind, spoil in SPOILERS.items():
        random = Random(f"{test_set.name} {kind}")
        spoilt = {name: list(lines) for name, lines in systems.items()}
        errors = {}
        for line, winner in enumerate(winners):
            if text := spoil(winner.text, winner.segment.source, test_set, random):
                spoilt[winner.system][line] = text
                errors[line] = winner.system
        selections = sysselect.combine(spoilt, **options).selections
        for line, system in errors.items():
            yield kind, selections[line].system == system


def measure(sets: list[TestSet], half: str, engines: int | None, tuned: bool, guards: bool) -> list[object]:
    """Give a row of the table."""
    made: Counter[str] = Counter()
    won: Counter[str] = Counter()
    for test_set in sets:
        names = (
            Random(f"{test_set.name} {engines}").sample(usable_systems(test_set), engines)
            if engines
            else test_set.systems
        )
        model = None
        if tuned:
            systems, options = read(test_set, "dev", names)
            model = sysselect.tune(systems, [test_set.file("dev", "ref.txt")], guards=guards, **options).model
        systems, options = read(test_set, half, names)
        for kind, still_wins in trials(test_set, systems, model=model, guards=guards, **options):
            made[kind] += 1
            won[kind] += still_wins
    figures = [f"{100 * won[kind] / max(made[kind], 1):.1f} of {made[kind]:,}" for kind in SPOILERS]
    return [engines or "All", "Tuned" if tuned else "Untuned", *figures]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--untuned", action="store_true", help="leave out the tuned models")
    parser.add_argument("--no-guards", action="store_true", help="measure the scores alone")
    sets, options = sets_and_half(parser)
    rows = (
        measure(sets, options.half, engines, tuned, not options.no_guards)
        for tuned in ((False,) if options.untuned else (False, True))
        for engines in ENGINES
    )
    print_table(["Engines", "Model", "Wrong number", "Dropped sentence", "Dropped negation"], rows)


if __name__ == "__main__":
    main()

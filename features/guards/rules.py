"""The user's own rules: the glossary and length limits. A candidate that breaks one is sound, and keeps its vote."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from unicodedata import normalize

from sysselect.features.corpus import Corpus
from sysselect.features.guards.glossary import TermUse, readings
from sysselect.features.limits import LengthLimit
from sysselect.features.text.shown import shortcut_signs, shown


class Rule(StrEnum):
    """What a candidate can break, from the mildest to the worst. Each value is the flag of a choice that does."""

    TERM = auto()
    FORBIDDEN = auto()
    LENGTH = auto()


_WORDINGS = {
    Rule.TERM: "misses the term {}",
    Rule.FORBIDDEN: "has the forbidden term {}",
    Rule.LENGTH: "is longer than {}",
}


@dataclass(frozen=True, slots=True)
class Breach:
    """One way in which a candidate breaks a rule. As a string, it says so in plain words."""

    rule: Rule
    subject: str
    """The term in quotes, or the limit with its unit."""

    def __str__(self) -> str:
        return _WORDINGS[self.rule].format(self.subject)


Breaches = Mapping[int, tuple[Breach, ...]]
"""What each candidate breaks, the worst last. Those that break nothing are left out."""


def rule_names(breaches: Iterable[Breach]) -> list[str]:
    """Name the rules that some breaches break, the worst last."""
    broken = {breach.rule for breach in breaches}
    return [rule.value for rule in Rule if rule in broken]


def find_breaches(corpus: Corpus, uses: Mapping[int, TermUse]) -> Breaches:
    """Give what each candidate breaks, going by its `uses` of the glossary and by its segment's limit."""
    found: dict[int, tuple[Breach, ...]] = {}
    for candidate, use in uses.items():
        missed = [Breach(Rule.TERM, _quoted(term.target for term in entry)) for entry in use.missed]
        forbidden = [Breach(Rule.FORBIDDEN, _quoted([target])) for target in use.forbidden]
        if missed or forbidden:
            found[candidate] = (*missed, *forbidden)
    for segment, limit in corpus.limits.items():
        signs = shortcut_signs(corpus.given_sources[segment])
        for candidate in corpus.candidates_of(segment):
            if any(_length(shown(text, signs), limit) > limit.size for text in readings(corpus.texts[candidate])):
                found[candidate] = (*found.get(candidate, ()), Breach(Rule.LENGTH, _with_unit(limit)))
    return found


def _length(text: str, limit: LengthLimit) -> int:
    """Measure a text in the unit of a limit. A letter with an accent is one character, however it is encoded."""
    return len(text.encode(errors="replace")) if limit.in_bytes else len(normalize("NFC", text))


def _quoted(terms: Iterable[str]) -> str:
    return " or ".join(f'"{term}"' for term in dict.fromkeys(terms))


def _with_unit(limit: LengthLimit) -> str:
    unit = "byte" if limit.in_bytes else "character"
    return f"1 {unit}" if limit.size == 1 else f"{limit.size:,} {unit}s"

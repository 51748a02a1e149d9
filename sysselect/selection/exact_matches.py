"""Finding a segment's exact matches in the translation memory, and what the guards say of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray
from sysselect.features.corpus import plain_form
from sysselect.features.guards import Fault, Findings, run_guards
from sysselect.features.guards.rules import Breach
from sysselect.features.memory.contexts import ContextFit, fit_of
from sysselect.features.memory.index import MemoryIndex
from sysselect.features.memory.units import TranslationUnit, matching_form, matching_keys, unwrapped, with_codes_of
from sysselect.features.mending import Mended
from sysselect.features.pool import Pool, build_pool
from sysselect.features.text.placeholders import Damage
from sysselect.pipeline.chunks import Block, build_corpus

# A source such as "OK" may have thousands of units. So many are read, and so many of their texts compete.
MAX_UNITS = 10_000
MAX_RIVALS = 16


@dataclass(frozen=True)
class Match:
    """A translation that the memory has for a segment's very source."""

    text: str
    fit: ContextFit
    """How well the best of its units fits the segment's context."""
    date: float | None
    uses: int
    """How many units have it."""


@dataclass(frozen=True)
class Trial:
    """A match, as the guards found it beside the engines' texts."""

    match: Match
    mended: Mended | None
    faults: int
    breaches: tuple[Breach, ...]
    may_win: bool
    is_suspected: bool
    """Whether it may differ from its source on a fact."""
    agreement: float
    """Its mean chrF against the engines' sound texts."""


def find_matches(segments: Sequence[Segment], index: MemoryIndex) -> list[list[Match]]:
    """Give the distinct exact matches that an `index` has for each of the `segments`, with the segment's own codes.

    A unit that is meant for another context or region is no match.
    """
    # Each source is looked up as it is, and without a pair of tags around all of it.
    forms = [{("", source, ""), unwrapped(source)} for source in (segment.source or "" for segment in segments)]
    texts = list({text for own in forms for _, text, _ in own})
    numbers, offsets, _ = index.sources.units(matching_keys(texts), MAX_UNITS)
    rows = {text: numbers[offsets[row] : offsets[row + 1]] for row, text in enumerate(texts)}
    matches = []
    for segment, own in zip(segments, forms, strict=True):
        by_text = defaultdict(list)
        for opening, text, closing in own:
            if len(rows[text]):
                for target, fit, unit in _fitting(index.units(rows[text]), text, segment):
                    by_text[opening + target + closing].append((fit, unit))
        found = sorted((_match(text, units) for text, units in by_text.items()), key=_precedence)
        matches.append(_distinct(found)[:MAX_RIVALS])
    return matches


def _fitting(
    units: Iterable[TranslationUnit], text: str, segment: Segment
) -> Iterator[tuple[str, ContextFit, TranslationUnit]]:
    """Give the target and the fit of each of the `units` that matches a `text` and may suit its `segment`."""
    wanted = matching_form(text)
    for unit in units:
        if matching_form(unit.source) == wanted and (target := with_codes_of(text, unit)):
            fit = fit_of(unit, segment.source or "", segment.id)
            if fit != ContextFit.OTHER:
                yield target, fit, unit


def _match(text: str, units: Sequence[tuple[ContextFit, TranslationUnit]]) -> Match:
    best = min(fit for fit, _ in units)
    date = max((unit.date for fit, unit in units if fit == best and unit.date is not None), default=None)
    # A respelling repeats another unit, so the two are one use.
    respellings = sum(unit.is_respelling for _, unit in units)
    return Match(text, best, date, uses=max(len(units) - respellings, respellings))


def _precedence(match: Match) -> tuple[ContextFit, float, int, str]:
    return match.fit, -(match.date or 0), -match.uses, match.text


def _distinct(matches: Sequence[Match]) -> list[Match]:
    """Keep the first of the matches that no reader could tell apart."""
    firsts: dict[str, Match] = {}
    for match in matches:
        firsts.setdefault(plain_form(match.text), match)
    return list(firsts.values())


def try_matches(segments: Sequence[Segment], matches: Sequence[Sequence[Match]], sample: Pool) -> list[list[Trial]]:
    """Put each segment's `matches` past the guards, beside its own texts and under the norms of the `sample`.

    A person words things more freely than an engine, and often turns a negation round. So among the guards' mere
    suspicions, only one about a number or a placeholder keeps a match from winning.
    """
    if not segments:
        return []
    settings = replace(sample.analysis.settings, weights={})
    # A match is mended even beside finished texts, since a memory's tool trims its units.
    joined = [
        replace(
            segment, texts=[*(match.text for match in own), *segment.texts], systems=None, scores={}, finished=False
        )
        for segment, own in zip(segments, matches, strict=True)
    ]
    corpus = build_corpus([Block(joined)], (), mend=not settings.verbatim)
    analysis = Analysis(corpus, settings)
    places = corpus.positions - corpus.offsets[corpus.segment]
    is_engine = places >= np.array([len(own) for own in matches])[corpus.segment]
    findings = run_guards(analysis, sample.ensemble.norms, sample.ensemble.habits, is_engine)
    pool = build_pool(analysis, sample.ensemble, findings)
    suspected = _suspected(findings) & ~is_engine
    may_win = (pool.faults == 0) & pool.obedient & (analysis.markup_damage != Damage.DOUBTFUL)
    if suspected.any():
        lenient = Analysis(corpus, replace(settings, tolerated=settings.tolerated | int(Fault.NEGATION)))
        may_win &= ~_suspected(run_guards(lenient, sample.ensemble.norms, sample.ensemble.habits, is_engine))
    agreement = analysis.pairs.mean(analysis.chrf, (pool.votes * is_engine)[analysis.pairs.reference])
    as_given = np.argsort(corpus.positions).tolist()

    def trial(match: Match, position: int) -> Trial:
        at = as_given[position]
        return Trial(
            match,
            mended=corpus.mended.get(position),
            faults=int(pool.faults[at]),
            breaches=pool.breaches.get(at, ()),
            may_win=bool(may_win[at]),
            is_suspected=bool(suspected[at]),
            agreement=float(agreement[at]),
        )

    starts = corpus.offsets.tolist()
    return [[trial(match, starts[line] + place) for place, match in enumerate(own)] for line, own in enumerate(matches)]


def _suspected(findings: Findings) -> BoolArray:
    return (findings.grave_lapses > 0) & findings.dissent


def rivals_among(trials: Sequence[Trial]) -> list[Trial]:
    """Give the `trials` that may win and that neither a better context nor a later date rules out, the best first.

    The best is the one that the memory has most often, and then the one that is closest to the engines.
    """
    rivals = [trial for trial in trials if trial.may_win]
    best = min((trial.match.fit for trial in rivals), default=None)
    rivals = [trial for trial in rivals if trial.match.fit == best]
    latest = max((trial.match.date for trial in rivals if trial.match.date is not None), default=None)
    rivals = [trial for trial in rivals if trial.match.date in (None, latest)]
    return sorted(rivals, key=lambda trial: (-trial.match.uses, -trial.agreement, trial.match.text))

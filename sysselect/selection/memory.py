"""Letting the translation memory's exact matches win.

That happens after the engines have competed, so a match casts no vote and changes the trust in none of them.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.corpus import plain_form
from sysselect.features.memory.contexts import ContextFit
from sysselect.features.memory.index import open_index
from sysselect.features.memory.units import MEMORY_SYSTEM
from sysselect.features.pool import Pool
from sysselect.selection.choices import Selection, with_doubts
from sysselect.selection.exact_matches import Match, Trial, find_matches, rivals_among, try_matches
from sysselect.selection.reasons import Reasons, theme_of
from sysselect.selection.risk import RiskSignals

# So many entries are enough to hide the cost of each array operation.
BATCH_ENTRIES = 500
# A match that wins is shown so many points above the best engine, and one that loses so many below the worst.
MATCH_POINTS = 1.0
SUSPECTED_MATCH = "The memory's translation may differ from the source on a negation."
UNSURE_MATCH = "The memory's translation may be meant for another context, and no engine agrees with it."


def with_exact_matches(selections: Iterable[Selection], sample: Pool) -> Iterator[Selection]:
    """Give the `selections`, each with the exact match that the memory in the `sample`'s settings has, if any.

    The match becomes one more candidate, and the choice unless it breaks a guard. Protected texts stay, and the
    forms of one entry come from the memory only if all of them do.
    """
    folder = sample.analysis.settings.memory_index
    if folder is None:
        yield from selections
        return
    index = open_index(folder)
    entries = (list(forms) for _, forms in groupby(selections, key=lambda each: each.segment.entry or each.line))
    while batch := list(islice(entries, BATCH_ENTRIES)):
        wanted = [each for forms in batch for each in forms if not each.segment.protected]
        found = find_matches([each.segment for each in wanted], index)
        matches = {each.line: own for each, own in zip(wanted, found, strict=True)}
        for forms in batch:
            matches |= _of_own_form(forms, matches)
        matched = [each for each in wanted if matches[each.line]]
        trials = try_matches([each.segment for each in matched], [matches[each.line] for each in matched], sample)
        by_line = {each.line: own for each, own in zip(matched, trials, strict=True)}
        for forms in batch:
            yield from _decided(forms, [by_line.get(each.line, []) for each in forms])


def _of_own_form(forms: Sequence[Selection], matches: dict[int, list[Match]]) -> dict[int, list[Match]]:
    """Narrow the matches of plural forms that share a source, as Russian's do, to those with the form's own key."""
    sources = Counter(each.segment.source for each in forms)
    shared = [each.line for each in forms if sources[each.segment.source] > 1]
    return {line: [match for match in matches.get(line, ()) if match.fit == ContextFit.SAME_ID] for line in shared}


def _decided(forms: Sequence[Selection], trials: Sequence[Sequence[Trial]]) -> Iterator[Selection]:
    rivals = list(map(rivals_among, trials))
    for selection, tried, own in zip(forms, trials, rivals, strict=True):
        if all(rivals):
            yield _won(_with_candidate(selection, own[0], wins=True), own)
        elif tried:
            yield _with_candidate(selection, (own or tried)[0], wins=False)
        else:
            yield selection


def _with_text(segment: Segment, text: str) -> Segment:
    scores = {name: [*values, math.nan] for name, values in segment.scores.items()}
    return replace(segment, texts=[*segment.texts, text], systems=[*segment.names, MEMORY_SYSTEM], scores=scores)


def _with_candidate(selection: Selection, trial: Trial, wins: bool) -> Selection:
    """Add a match to all that a selection knows of its candidates."""
    place = len(selection.segment.texts)
    scores = selection.candidate_scores
    return replace(
        selection,
        segment=_with_text(selection.segment, trial.match.text),
        candidate_scores=[*scores, max(scores) + MATCH_POINTS if wins else min(scores) - MATCH_POINTS],
        candidate_faults=[*selection.candidate_faults, trial.faults],
        candidate_eligible=[*selection.candidate_eligible, wins],
        candidate_breaches={**selection.candidate_breaches, **({place: trial.breaches} if trial.breaches else {})},
        mended={**selection.mended, **({place: trial.mended} if trial.mended else {})},
        reasons=selection.reasons and _reasons(selection.reasons, wins),
        judge_scores={judge: [*own, math.nan] for judge, own in selection.judge_scores.items()},
        judge_leads=[*selection.judge_leads, 0.0] if selection.judge_leads else (),
    )


def _reasons(engines: Reasons, wins: bool) -> Reasons:
    """No feature has scored a match, so for one that wins, the memory is the only reason."""
    if not wins:
        return replace(engines, points=np.pad(engines.points, [(0, 1), (0, 0)]))
    points = np.zeros((len(engines.points) + 1, 1))
    points[-1] = MATCH_POINTS
    return Reasons([theme_of(MEMORY_SYSTEM)], points)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", plain_form(text)).casefold()


def _won(selection: Selection, rivals: Sequence[Trial]) -> Selection:
    """Choose the last candidate, which is the first of the `rivals`. Its doubts replace those about the engines."""
    best = rivals[0]
    confidence = best.match.uses / sum(rival.match.uses for rival in rivals)
    chosen = replace(
        selection,
        text=best.mended.text if best.mended else best.match.text,
        system=MEMORY_SYSTEM,
        position=len(selection.segment.texts) - 1,
        confidence=confidence,
        disputed=False,
        spans=(),
        signals=RiskSignals(selection.signals.letters, disagreement=1 - confidence),
        doubts=(),
    )
    doubts = list(with_doubts(chosen).doubts)
    if best.is_suspected:
        doubts.append(SUSPECTED_MATCH)
    is_confirmed = _letters(best.match.text) in map(_letters, selection.segment.texts[:-1])
    if best.match.fit == ContextFit.UNSURE and not is_confirmed:
        doubts.append(UNSURE_MATCH)
    return replace(chosen, doubts=tuple(doubts))

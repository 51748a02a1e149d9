"""What the page's script is told of one segment."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sysselect.features.guards import Fault
from sysselect.features.guards.habits import Habits
from sysselect.features.limits import LengthLimit
from sysselect.features.text.placeholders import EMAIL, PLACEHOLDER, URL
from sysselect.features.text.shown import shortcut_signs
from sysselect.report.disputes import facts_in_question
from sysselect.report.marks import faults_of, is_contested, is_disputed, warnings_of
from sysselect.report.procedure import Procedure
from sysselect.report.why import explain
from sysselect.selection.choices import Selection

DECIMALS = 2
# Judges' scores come on any scale, so they keep significant digits and not decimals.
JUDGE_DIGITS = 4
_AFTER_ADDRESS = ".,;:!?)"

Record = dict[str, Any]


def entry_of(shipped: Selection, procedure: Procedure, patterns: Sequence[str], habits: Habits) -> Record:
    """Describe a selection that was made by a `procedure`. `patterns` match the user's own placeholders.

    The `habits` give the languages. A reviewer's decision is shown as the selection that it replaced, with the decision
    beside it.
    """
    selection = shipped.replaced or shipped
    segment = selection.segment
    texts = [selection.mended[at].text if at in selection.mended else text for at, text in enumerate(segment.texts)]
    why = explain(selection, texts, procedure)
    always = {
        "line": selection.line,
        "text": selection.text,
        "system": segment.names[selection.position],
        "why": why.sentences,
        "candidates": _candidates(selection, texts),
    }
    even_if_empty = {"source": segment.source, "id": segment.id}
    unless_empty = {
        "document": segment.document,
        "references": segment.references,
        "flags": selection.flags,
        "doubts": [*warnings_of(selection), *_facts(selection, texts, habits)],
        "disputed": is_disputed(selection),
        "formOf": segment.entry,
        "fused": len(selection.spans) > 1,
        "locked": segment.protected and not (segment.has_gap or segment.finished),
        "rival": why.rival,
        "leads": why.leads and _rounded(why.leads),
        "placeholders": _placeholders(segment.source or "", selection.text, patterns),
        "limit": segment.limit and _limit(segment.limit, segment.source),
        "decision": shipped.segment.reviewed and _decision(shipped, selection.text),
    }
    return always | {name: value for name, value in even_if_empty.items() if value is not None} | _filled(unless_empty)


def _facts(selection: Selection, texts: Sequence[str], habits: Habits) -> list[str]:
    """Name the facts that are in doubt. A text that is cut short or in another language says nothing of them."""
    if not (is_disputed(selection) or {"number", "negation"}.intersection(selection.flags)):
        return []
    whole = [text for text, faults in zip(texts, selection.candidate_faults, strict=True) if faults < Fault.TRUNCATED]
    return facts_in_question(selection.segment.source, selection.text, whole, habits) if whole else []


def _filled(record: Mapping[str, Any]) -> Record:
    """Leave out the empty values, which would be much of a large page."""
    return {name: value for name, value in record.items() if value}


def _rounded(leads: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Round some leads. The first takes up the rounding errors, which could else turn a narrow win into a loss."""
    (first, _), *others = leads
    margin = round(sum(points for _, points in leads), DECIMALS)
    shown = [(label, round(points, DECIMALS)) for label, points in others if round(points, DECIMALS)]
    return [(first, round(margin - sum(points for _, points in shown), DECIMALS)), *shown]


def _limit(limit: LengthLimit, source: str | None) -> Record:
    return {"size": limit.size, "inBytes": limit.in_bytes, "shortcutSigns": shortcut_signs(source)}


def _decision(reviewed: Selection, choice: str) -> Record:
    replaces = [text for text in reviewed.segment.superseded if text != choice]
    return {"text": reviewed.text, "system": reviewed.system, "replaces": replaces}


def _candidates(selection: Selection, texts: Sequence[str]) -> list[Record]:
    """Group the identical candidates. The chosen one comes first, and those that may not win come last."""
    names = selection.segment.names

    def rank(place: int) -> tuple[bool, bool, bool, float, str]:
        is_broken = bool(selection.candidate_faults[place])
        is_barred = not selection.candidate_eligible[place]
        return place != selection.position, is_barred, is_broken, -selection.candidate_scores[place], names[place]

    groups = defaultdict(list)
    for place in sorted(range(len(texts)), key=rank):
        groups[texts[place], selection.candidate_faults[place]].append(place)
    return [_candidate(selection, text, places) for (text, _), places in groups.items()]


def _candidate(selection: Selection, text: str, places: Sequence[int]) -> Record:
    """Describe a text by the best of the `places` that have it."""
    names = selection.segment.names
    best = places[0]
    contested = is_contested(selection)
    always = {
        "text": text,
        "engines": [names[place] for place in places],
        "score": round(selection.candidate_scores[best], DECIMALS),
    }
    unless_empty = {
        "faults": faults_of(selection, best),
        "breaches": contested and [str(breach) for breach in selection.candidate_breaches.get(best, ())],
        "barred": contested and not selection.candidate_eligible[best],
        "repairs": [(names[place], selection.mended[place].repairs) for place in places if place in selection.mended],
        "judges": [
            (judge, f"{known[0]:.{JUDGE_DIGITS}g}")
            for judge, scores in selection.judge_scores.items()
            if (known := [scores[place] for place in places if math.isfinite(scores[place])])
        ],
    }
    return always | _filled(unless_empty)


def _placeholders(source: str, choice: str, patterns: Sequence[str]) -> list[str]:
    """List the placeholders, tags and addresses of a source and its choice, for the page to look for in an edit."""
    searches = [PLACEHOLDER, EMAIL, *map(re.compile, patterns)]
    found: set[str] = set()
    for text in source, choice:
        found |= {match[0] for pattern in searches for match in pattern.finditer(text)}
        found |= {match[0].rstrip(_AFTER_ADDRESS) for match in URL.finditer(text)}
    return sorted(found - {""})

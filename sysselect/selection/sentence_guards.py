"""The guards and the glossary judge a sentence of several lines as a whole, since its words move between the lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.guards import OF_MEANING, Fault
from sysselect.features.guards.rules import Rule
from sysselect.features.pool import Pool, build_pool
from sysselect.pipeline.chunks import Block, build_corpus
from sysselect.selection.scored import Scored, ScoredChunk

# A sound line may seem to have these faults when it is seen alone. All others stay with their line.
OF_SENTENCE = int(OF_MEANING | Fault.TRUNCATED | Fault.UNRELATED | Fault.ASIDE | Fault.EMOJI)


def judged_by_sentence(segments: list[Segment], scored: Scored, sample: Pool, may_untie: bool) -> ScoredChunk:
    """Give a chunk with each sentence's findings in place of those of its lines, under the norms of a `sample`.

    If it `may_untie`, the lines stay apart where each has a sound choice but no engine is sound on all, as in a chat.
    """
    sentences = list(_sentences(segments))
    if not sentences:
        return segments, scored
    settings = sample.analysis.settings
    corpus = build_corpus([Block([_joined(segments, scored, rows) for rows in sentences])], sample.corpus.names)
    pool = build_pool(Analysis(corpus, settings), sample.ensemble)
    whole = Scored.of(pool, np.zeros(len(corpus.plain)), corpus.offsets[:-1])

    has_sound_engine = np.logical_or.reduceat(_is_sound(whole), corpus.offsets[:-1])
    has_sound_choice = _is_sound(scored)[scored.choices]
    segments = list(segments)
    # These give each candidate its sentence's candidate, and each segment its sentence, or -1.
    candidates = np.full(len(scored.faults), -1)
    owners = np.full(len(segments), -1)
    for sentence, rows in enumerate(sentences):
        if may_untie and not has_sound_engine[sentence] and has_sound_choice[rows].all():
            for row in rows:
                segments[row] = replace(segments[row], entry=None)
            continue
        owners[rows] = sentence
        for row in rows:
            candidates[_by_system(scored, row)] = _by_system(whole, sentence)
    return segments, _with_findings(scored, whole, candidates, owners)


def _sentences(segments: Sequence[Segment]) -> Iterator[list[int]]:
    """Give the rows of each sentence that has several, all of them the same engines'."""
    for entry, group in groupby(range(len(segments)), lambda row: segments[row].entry):
        rows = list(group)
        is_open = not any(segments[row].protected for row in rows)
        if entry and is_open and len(rows) > 1 and len({tuple(segments[row].names) for row in rows}) == 1:
            yield rows


def _joined(segments: Sequence[Segment], scored: Scored, rows: list[int]) -> Segment:
    """Make one segment of some `rows`, with their texts as they were mended."""

    def text(row: int, place: int) -> str:
        mended = scored.mended.get(scored.offsets[row] + place)
        return mended.text if mended else segments[row].texts[place]

    first = segments[rows[0]]
    texts = [_one_line([text(row, place) for row in rows]) for place in range(len(first.texts))]
    source = None if first.source is None else _one_line([segments[row].source or "" for row in rows])
    return Segment(texts, first.systems, source)


def _one_line(lines: Sequence[str]) -> str:
    return " ".join(" ".join(lines).split())


def _is_sound(scored: Scored) -> BoolArray:
    return (scored.faults | scored.suspicions) == 0


def _by_system(scored: Scored, row: int) -> IntArray:
    """Give a segment's candidates in the order of their systems."""
    first, last = scored.offsets[row : row + 2]
    return first + scored.systems[first:last].argsort()


def _with_findings(lines: Scored, whole: Scored, candidates: IntArray, owners: IntArray) -> Scored:
    """Give the `lines` what was found in the `whole` sentences, to which their `candidates` and `owners` lead."""
    is_tied = candidates >= 0

    def taken(field: str) -> np.ndarray:
        return np.where(is_tied, getattr(whole, field)[candidates], getattr(lines, field))

    breaches = {place: own for place, own in lines.breaches.items() if not is_tied[place]}
    fits = np.ones(len(candidates), bool)
    for place in np.flatnonzero(is_tied).tolist():
        too_long = [each for each in lines.breaches.get(place, ()) if each.rule is Rule.LENGTH]
        fits[place] = not too_long
        if own := (*whole.breaches.get(candidates[place], ()), *too_long):
            breaches[place] = own
    own_faults = lines.faults & ~OF_SENTENCE
    faults = own_faults | taken("faults") & OF_SENTENCE
    return replace(
        lines,
        faults=faults,
        suspicions=lines.suspicions & ~OF_SENTENCE | taken("suspicions") & OF_SENTENCE,
        eligible=taken("eligible") & fits & (lines.eligible | (own_faults == 0)),
        breaches=breaches,
        confidences=np.where(faults == 0, taken("confidences"), 0),
        unsettled=taken("unsettled"),
        isolated=taken("isolated"),
        lone_labels=taken("lone_labels"),
        disagreements=taken("disagreements"),
        disputed=np.where(owners >= 0, whole.disputed[owners], lines.disputed),
    )

"""In subtitles and verse, a sentence runs over several lines, and engines share its words out differently.

Lines from two engines would then drop or repeat a clause, so the lines of one sentence are tied into an entry.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from sysselect.dataset import Dataset, Segment
from sysselect.features.lags.sentences import MAX_SENTENCE_LINES, trimmed
from sysselect.features.lags.sketches import CAPITAL, COMMA, SMALL, STOP, kind_of
from sysselect.features.pool import Pool
from sysselect.selection.choices import Selection
from sysselect.selection.scored import ScoredChunks
from sysselect.selection.sentence_guards import judged_by_sentence

# Text is running if more than this share of its lines end a sentence that the line before began. On the dev halves,
# chat and social media stay under half of it.
MIN_RUNNING_SHARE = 0.08
TELLING_LINES = 500

SEAM = "A person has worded another line of this sentence; check that the two fit together."


def _start(text: str) -> int:
    return kind_of(trimmed(text)[:1])


def _end(text: str) -> int:
    return kind_of(trimmed(text)[-1:])


def _witness(segment: Segment) -> str:
    """Give the text that shows where a `segment`'s sentences end: its source, or else its longest translation."""
    return max(segment.texts, key=len) if segment.source is None else segment.source


def is_running_text(dataset: Dataset, sample: Sequence[Segment]) -> bool:
    """Tell whether a `dataset` is of subtitles, or the sentences of its `sample` often run over several lines."""
    if dataset.has_cues or dataset.keyed or not dataset.systems:
        return dataset.has_cues
    edges = [(_start(text), _end(text)) for text in map(_witness, sample[:TELLING_LINES])]
    joints = sum(
        end == STOP and (before == COMMA or (before != STOP and start == SMALL))
        for (_, before), (start, end) in pairwise(edges)
    )
    return joints > MIN_RUNNING_SHARE * len(edges)


class _Sentences:
    """Follows the sentences through the segments of running text."""

    def __init__(self, has_cues: bool) -> None:
        self._has_cues = has_cues
        self._line = 0
        self._first_line = 0
        self._previous: Segment | None = None
        """The last segment, if its sentence is still open."""

    def tie(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        """Give the next `segments`, with an entry in each whose sentence comes from the last or may go on."""
        for segment in segments:
            self._line += 1
            continues = self._continues(segment)
            if not continues:
                self._first_line = self._line
            self._previous = segment if _end(_witness(segment)) != STOP else None
            is_tied = segment.entry is None and (continues or self._previous is not None)
            yield replace(segment, entry=f"the sentence from line {self._first_line}") if is_tied else segment

    def _continues(self, segment: Segment) -> bool:
        previous = self._previous
        if not previous or previous.document != segment.document or self._line - self._first_line >= MAX_SENTENCE_LINES:
            return False
        if self._has_cues:
            return True
        # Where all the texts have a capital, the line before may be a heading.
        texts = filter(None, [segment.source, *segment.texts])
        return _end(_witness(previous)) == COMMA or any(_start(text) != CAPITAL for text in texts)


def with_sentences_tied(chunks: ScoredChunks, sample: Pool, has_cues: bool) -> ScoredChunks:
    """Give the `chunks` of running text with one entry, and one verdict of the guards, for the lines of each sentence.

    The guards hold them to the norms of a `sample`. Unless the text `has_cues`, some ties may be false.
    """
    sentences = _Sentences(has_cues)
    for segments, scored in chunks:
        yield judged_by_sentence(list(sentences.tie(segments)), scored, sample, may_untie=not has_cues)


def doubting_seams(selections: Iterable[Selection]) -> Iterator[Selection]:
    """Pass the `selections` on, with a doubt on an engine's line in a sentence of which a person has worded another."""
    for entry, group in groupby(selections, lambda each: each.segment.entry):
        if entry is None:
            yield from group
            continue
        lines = list(group)
        settled = [each for each in lines if each.segment.protected]
        for line in lines:
            fits = line.segment.protected or all(_text_of(line.system, each) == each.text for each in settled)
            yield line if fits else replace(line, doubts=(*line.doubts, SEAM))


def _text_of(system: str | None, settled: Selection) -> str | None:
    """Give the text that a `system` had for a line which a person has `settled`, if it is still known."""
    segment = (settled.replaced or settled).segment
    return dict(zip(segment.names, segment.texts, strict=True)).get(system or "")

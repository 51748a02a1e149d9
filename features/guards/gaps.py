"""Weighing the evidence that a text lacks a sentence which another translation, the witness, has.

A sentence that is dropped leaves no trace of its words, and a gap: the words before and after it stand closer together
than they do in the witness. One that is reworded may leave no trace either, but it leaves no gap.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise
from statistics import median
from typing import NamedTuple

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.overlap import DENSE_BYTES_PER_CHARACTER, DENSE_RUN
from sysselect.features.text.sentences import GLUED

# A sentence is known by about so many runs of so many characters.
RUNS = 24
RUN = 5
MIN_RUNS = 2
# A text with more than this share of a sentence's runs has that sentence.
MAX_TRACE = 0.5
# So many runs on each side of a sentence show where the text goes on. One alone may have moved.
ANCHORS = 3
# Runs that are farther from the sentence say nothing of its place.
MAX_ANCHOR_DISTANCE = 300
# The weights of the gap, of the shortfall of the whole text, and of the sentence's share of the witness, against a
# weight of one for the trace. They were fitted to sentences that were dropped from the lines of the dev halves.
GAP_WEIGHT = 0.5
SHORTFALL_WEIGHT = 0.2
SHARE_WEIGHT = 1.4
# Among many small sentences some one always seems to be missing. From this share on, size no longer matters.
MAX_SHARE = 0.3
# To drop a sentence with this share of a short text shows in the text's length, whatever the wording.
LARGE_SHARE = 0.25
# A text that is shorter by less than this share of such a sentence has joined it to another.
MIN_SHORTFALL = 0.3
# One that has a clause for each of the witness's and the source's may well be more terse.
MIN_SHORTFALL_WITH_CLAUSE = 0.75
# A witness's sentence is the source's if their middles lie within this share of the text, and their sizes are alike.
MAX_DRIFT = 0.15
MAX_SIZE_RATIO = 2.0
# A text with more sentences is a document, which the guard against truncation handles.
MAX_SENTENCES = 60
# A text with more letters is a paragraph, whose sound wordings differ in their digits and negations.
SENTENCE_LETTERS = 150

# `split_sentences` keeps a quotation whole, but engines drop sentences within one too. A stop after a day's number, an
# initial or a title such as "Dr" ends nothing.
_END = lazy_pattern(
    rf"""[.!?…।؟。！？;] (?<![^ά-ώ];)  # a semicolon is the Greek question mark
    (?: (?<=[。！？]) [。！？」』”）\s]*+
      | {GLUED}  # Some engines leave out the space.
      | (?<!\b\d\.)(?<!\b\d\d\.)(?<!\b[^\W\d]\.)(?<!\b[A-Z][a-z]\.)
        [.!?]*+ (?:\s?[»”]|["“'’)])*+ \s++ (?![a-zà-ÿа-я\d<])
    )(?=.)""",
    re.VERBOSE,
)
_CLAUSE_END = lazy_pattern(r"[，、；：。！？]++(?=.)|[,;:.!?—–،]++(?= )")
# A colon before a quotation is how many languages report speech.
_NOTE = lazy_pattern(r"^\s*[(（\[*]|[:：](?!\s?[\"„“«「])")


class Sentence(NamedTuple):
    """A sentence of a witness."""

    text: str
    """In lower case."""
    start: int
    """Where it starts in the witness."""
    runs: Sequence[str]
    """Runs of characters that no other sentence of the witness has."""
    is_note: bool
    """Whether it looks like a note or a preamble, and nothing in the source does."""
    is_in_source: bool
    """Whether the source has a sentence of about this size in about this place."""


def split_finely(text: str) -> list[str]:
    """Split a `text` into sentences, within quotations too."""
    cuts = [0, *(match.end() for match in _END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def _count_clauses(text: str) -> int:
    return len(_CLAUSE_END.findall(text))


def _places(sentences: Sequence[str]) -> list[tuple[float, float]]:
    """Give the middle and the length of each sentence, as shares of the text."""
    total = sum(map(len, sentences))
    ends = accumulate(map(len, sentences))
    return [((end - len(each) / 2) / total, len(each) / total) for each, end in zip(sentences, ends, strict=True)]


def _run_size(text: str) -> int:
    is_dense = len(text.encode(errors="replace")) > DENSE_BYTES_PER_CHARACTER * len(text)
    return DENSE_RUN if is_dense else RUN


def _own_runs(sentence: str, rest: str) -> list[str]:
    # Even a sentence of one short word needs a few runs.
    size = min(_run_size(sentence), max(len(sentence) - MIN_RUNS, DENSE_RUN))
    starts = range(0, len(sentence) - size + 1, len(sentence) // RUNS + 1)
    return [run for start in starts if (run := sentence[start : start + size]) not in rest]


def _has_trace(runs: Sequence[str], text: str) -> bool:
    needed = MAX_TRACE * len(runs)
    for run in runs:
        needed -= run in text
        if needed < 0:
            return True
    return False


class Witness:
    """A translation whose sentences show what those of the source say in the target language."""

    def __init__(self, sentences: Sequence[str], source: Sequence[str]) -> None:
        """Describe those of a translation's `sentences` that have words of their own, given those of its `source`."""
        lowered = [sentence.lower() for sentence in sentences]
        self.text = "".join(lowered)
        self.source = source
        self.sentences: list[Sentence] = []
        source_places = _places(source)
        source_has_notes = any(map(_NOTE.search, source))
        start = 0
        for index, (middle, share) in enumerate(_places(sentences[:MAX_SENTENCES])):
            text = lowered[index]
            has_a_place = any(
                abs(middle - source_middle) < MAX_DRIFT and 1 / MAX_SIZE_RATIO < share / source_share < MAX_SIZE_RATIO
                for source_middle, source_share in source_places
            )
            has_a_place |= len(sentences) == len(source) and 0 < index < len(source) - 1
            is_note = not source_has_notes and _NOTE.search(text) is not None
            runs = _own_runs(text.strip(), self.text[:start] + self.text[start + len(text) :])
            if len(runs) >= MIN_RUNS:
                self.sentences.append(Sentence(text, start, runs, is_note, has_a_place and not is_note))
            start += len(text)

    def shows_gap(self, sentence: Sentence, text: str, needed: float) -> bool:
        """Tell whether the evidence that a lower-case `text` lacks a `sentence` exceeds the `needed`, of about 1."""
        size = len(sentence.text)
        shortfall = _as_share(len(self.text) - len(text), size)
        is_large = LARGE_SHARE * len(self.text) <= size and len(self.text) <= SENTENCE_LETTERS
        if is_large and shortfall < self._least_shortfall(text):
            return False
        evidence = SHORTFALL_WEIGHT * shortfall + SHARE_WEIGHT * min(size / len(self.text), MAX_SHARE)
        # The trace and the gap are slow to find, and often even the widest gap would not do.
        if evidence + GAP_WEIGHT <= needed or _has_trace(sentence.runs, text):
            return False
        evidence -= sum(run in text for run in sentence.runs) / len(sentence.runs)
        if evidence + GAP_WEIGHT <= needed:
            return False
        return evidence + GAP_WEIGHT * _as_share(self._gap(sentence, text), size) > needed

    def _least_shortfall(self, text: str) -> float:
        """Tell by what share of a large sentence a text must be shorter, if it has not just joined that to another."""
        wanted = max(_count_clauses(self.text), _count_clauses("".join(self.source)))
        if _count_clauses(text) >= wanted:
            return MIN_SHORTFALL_WITH_CLAUSE
        # Two wordy sentences may be as long as three terse ones, but one is hardly as long as two.
        return MIN_SHORTFALL if len(self.source) == 2 else 0

    def _gap(self, sentence: Sentence, text: str) -> float:
        """Give the number of characters by which a text is shorter than the witness at the place of a sentence."""
        size = _run_size(self.text)
        end = sentence.start + len(sentence.text)
        before = range(sentence.start - size, max(sentence.start - MAX_ANCHOR_DISTANCE, -1), -size)
        after = range(end, min(end + MAX_ANCHOR_DISTANCE, len(self.text) - size + 1), size)
        lead_before = self._lead(text, before, size, at_edge=0)
        lead_after = self._lead(text, after, size, at_edge=len(self.text) - len(text))
        return lead_after - lead_before

    def _lead(self, text: str, starts: range, size: int, at_edge: int) -> float:
        """Tell how much later the witness has some runs than a text does. The text's edge makes up for too few."""
        runs = ((start, self.text[start : start + size]) for start in starts)
        leads = (start - text.find(run) for start, run in runs if text.count(run) == 1 and self.text.count(run) == 1)
        found = list(islice(leads, ANCHORS))
        return median(found + [at_edge] * (ANCHORS - len(found)))


def _as_share(part: float, whole: int) -> float:
    return min(max(part / whole, 0), 1)

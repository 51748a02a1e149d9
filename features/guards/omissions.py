"""Finding candidates that leave out a sentence of the source, or add one that the source has no room for.

Engines rightly join and split sentences, so a count proves nothing. A witness, which is a peer with more sentences,
shows what each of them says in the target language. A candidate has dropped one if it has no trace of it.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

from sysselect.features.arrays import ratio
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict
from sysselect.features.text.overlap import DENSE_BYTES_PER_CHARACTER, DENSE_RUN
from sysselect.features.text.sentences import GLUED

# So many witnesses must agree, if the segment has them.
WITNESSES = 3
# A sentence is known by about so many runs of so many characters.
RUNS = 24
RUN = 5
MIN_RUNS = 2
# Another wording of a sentence has more than this share of its runs, and chance gives less.
MAX_TRACE = 0.3
# Words that recur leave a trace of up to this share, which counts as none if the candidate is short of the sentence.
MAX_FAINT_TRACE = 0.5
# An omission outweighs a doubt about a single word.
LAPSES = 2
# An omission is sure if the sentence has so many bytes, and the candidate is shorter by this share of it.
MIN_BYTES = 16
MIN_SHORTFALL = 0.7
# Among more sentences than this, some small one nearly always seems to be missing, so one needs more evidence if it
# is under this share of the text.
FEW_SENTENCES = 7
MIN_SHARE = 0.12
# A witness's sentence is the source's if their middles lie within this share of the text, and their sizes are alike.
MAX_DRIFT = 0.15
MAX_SIZE_RATIO = 2.0
# Whatever its number of sentences, a candidate gets a closer look if its size is this far from the usual one.
SHORT = 0.92
LONG = 1.15
# Two whole translations do not differ in size by this factor.
FAR_LONGER = 1.6
# A text with more sentences is a document, which the guard against truncation handles.
MAX_SENTENCES = 60

# `split_sentences` keeps a quotation whole, but engines drop sentences within one too. A stop after a day's number, an
# initial or a title such as "Dr" ends nothing.
_END = re.compile(
    rf"""[.!?…।؟。！？;] (?<![^ά-ώ];)  # a semicolon is the Greek question mark
    (?: (?<=[。！？]) [。！？」』”）\s]*+
      | {GLUED}  # Some engines leave out the space.
      | (?<!\b\d\.)(?<!\b\d\d\.)(?<!\b[^\W\d]\.)(?<!\b[A-Z][a-z]\.)
        [.!?]*+ (?:\s?[»”]|["“'’)])*+ \s++ (?![a-zà-ÿа-я\d<])
    )(?=.)""",
    re.VERBOSE,
)
_NOTE = re.compile(r"^\s*[(（\[*]|[:：]")


class Testimony(IntEnum):
    """How well a witness shows that a candidate lacks a sentence."""

    NONE = 0
    WEAK = 1
    STRONG = 2


class Sentence(NamedTuple):
    """A sentence of a candidate."""

    text: str
    runs: Sequence[str]
    """Runs of characters that no other sentence of the candidate has."""
    is_in_source: bool
    """Whether the source has a sentence of about this size in about this place."""


def _split(text: str) -> list[str]:
    cuts = [0, *(match.end() for match in _END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def _places(sentences: Sequence[str]) -> list[tuple[float, float]]:
    """Give the middle and the length of each sentence, as shares of the text."""
    total = sum(map(len, sentences))
    ends = accumulate(map(len, sentences))
    return [((end - len(each) / 2) / total, len(each) / total) for each, end in zip(sentences, ends, strict=True)]


def _own_runs(sentence: str, rest: str) -> list[str]:
    dense = len(sentence.encode(errors="replace")) > DENSE_BYTES_PER_CHARACTER * len(sentence)
    size = DENSE_RUN if dense else RUN
    starts = range(0, len(sentence) - size + 1, len(sentence) // RUNS + 1)
    return [run for start in starts if (run := sentence[start : start + size]) not in rest]


def _describe(text: str, source: Sequence[str]) -> list[Sentence]:
    """Give the sentences of a text that have words of their own, the longest first."""
    sentences = _split(text)
    source_places = _places(source)
    source_has_notes = any(map(_NOTE.search, source))
    lowered = [sentence.lower() for sentence in sentences]
    described = []
    for index, (middle, share) in enumerate(_places(sentences[:MAX_SENTENCES])):
        has_a_place = any(
            abs(middle - source_middle) < MAX_DRIFT and 1 / MAX_SIZE_RATIO < share / source_share < MAX_SIZE_RATIO
            for source_middle, source_share in source_places
        )
        has_a_place |= len(sentences) == len(source) and 0 < index < len(source) - 1
        is_note = not source_has_notes and _NOTE.search(sentences[index]) is not None
        runs = _own_runs(lowered[index].strip(), "".join(lowered[:index] + lowered[index + 1 :]))
        if len(runs) >= MIN_RUNS:
            described.append(Sentence(sentences[index], runs, has_a_place and not is_note))
    return sorted(described, key=lambda sentence: -len(sentence.text))


def _has_trace(sentence: Sentence, lowered: str, share: float = MAX_TRACE) -> bool:
    needed = share * len(sentence.runs)
    for run in sentence.runs:
        needed -= run in lowered
        if needed <= 0:
            return True
    return False


def _is_substantial(sentence: Sentence) -> bool:
    return len(sentence.text.encode(errors="replace")) >= MIN_BYTES


class Paragraph:
    """The candidates of a segment whose source has several sentences. The first that can be witnesses are chosen."""

    def __init__(self, texts: Sequence[str], members: Sequence[int], source: Sequence[str]) -> None:
        self.texts = texts
        self.source = source
        self.counts = {each: 1 + len(_END.findall(texts[each])) for each in members}
        self.described: dict[int, list[Sentence]] = {}

    def sentences(self, candidate: int) -> list[Sentence]:
        """Describe a candidate's sentences."""
        if candidate not in self.described:
            self.described[candidate] = _describe(self.texts[candidate], self.source)
        return self.described[candidate]

    def testimony(self, candidate: int, witness: int) -> Testimony:
        """Look for each of a witness's sentences in a candidate."""
        text = self.texts[candidate].lower()
        shortfall = len(self.texts[witness]) - len(text)
        evidence = Testimony.NONE
        for sentence in self.sentences(witness):
            if not sentence.is_in_source or _has_trace(sentence, text, MAX_FAINT_TRACE):
                continue
            is_short_of_it = shortfall > MIN_SHORTFALL * len(sentence.text)
            is_traceless = not _has_trace(sentence, text)
            stands_out = len(self.source) <= FEW_SENTENCES or len(sentence.text) >= MIN_SHARE * len(self.texts[witness])
            if is_short_of_it and is_traceless and stands_out and _is_substantial(sentence):
                return Testimony.STRONG
            if (is_short_of_it and is_traceless) or (stands_out and (is_short_of_it or is_traceless)):
                evidence = Testimony.WEAK
        return evidence

    def omission(self, candidate: int, fuller: Sequence[int]) -> Testimony:
        """Weigh whether a candidate lacks a sentence that the fuller ones have. The weakest testimony counts."""
        weakest = Testimony.STRONG if fuller else Testimony.NONE
        for witness in fuller[:WITNESSES]:
            weakest = min(weakest, self.testimony(candidate, witness))
            if weakest is Testimony.NONE:
                break
        return weakest

    def is_dwarfed(self, candidate: int) -> bool:
        """Tell whether another is far longer and nearer to the source's size, as if it joined what this one drops."""
        size = len(self.texts[candidate].encode(errors="replace"))
        wanted = len("".join(self.source).encode(errors="replace"))
        others = (len(self.texts[other].encode(errors="replace")) for other in self.counts)
        return any(other > FAR_LONGER * size and abs(other - wanted) < abs(size - wanted) for other in others)

    def has_addition(self, candidate: int, plainer: Sequence[int]) -> bool:
        """Tell whether a candidate has a whole sentence of which the plainer ones have no trace."""
        if not plainer:
            return False
        texts = [self.texts[witness].lower() for witness in plainer[:WITNESSES]]
        sentences = filter(_is_substantial, self.sentences(candidate))
        return any(not any(_has_trace(sentence, text) for text in texts) for sentence in sentences)


def _inspect(paragraph: Paragraph, fullness: Sequence[float], verdict: Verdict) -> None:
    """Judge a segment's candidates. `fullness` is each one's size over the usual size."""
    counts = paragraph.counts
    wanted = len(paragraph.source)
    complete = [each for each, count in counts.items() if count >= wanted]
    for candidate, count in counts.items():
        if count < wanted:
            fuller = complete or [each for each in counts if counts[each] > count]
            evidence = paragraph.omission(candidate, fuller)
            # Among many sentences one is often reworded beyond recognition, so the text must also be short.
            verdict.faulty[candidate] = (
                evidence is Testimony.STRONG and fullness[candidate] < SHORT * fullness[fuller[0]]
            )
            verdict.lapses[candidate] = evidence is not Testimony.NONE
            verdict.lapses[candidate] |= not complete and paragraph.is_dwarfed(candidate)
        if count < wanted and not complete and not verdict.lapses[candidate]:
            longer = [each for each in counts if fullness[each] > LONG * fullness[candidate]]
            verdict.lapses[candidate] = paragraph.omission(candidate, longer) is Testimony.STRONG
        if fullness[candidate] < SHORT and not verdict.lapses[candidate]:
            # It may have split one sentence and dropped another, or the others may have joined two.
            fuller = [each for each in counts if SHORT <= fullness[each] <= LONG]
            verdict.lapses[candidate] = paragraph.omission(candidate, fuller) is Testimony.STRONG
        elif fullness[candidate] > LONG and count > wanted:
            plainer = [each for each in complete if counts[each] < count and fullness[each] >= SHORT]
            verdict.lapses[candidate] = paragraph.has_addition(candidate, plainer)


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    fullness = ratio(analysis.candidates.sizes, inspection.usual_sizes()).tolist()
    # The most typical candidates make the best witnesses, since they share most words with the others.
    weights = inspection.peers()[analysis.pairs.reference].astype(float)
    typicality = analysis.pairs.mean(analysis.chrf, weights).round(9).tolist()
    is_sound = (inspection.faults == 0).tolist()
    for segment, text in enumerate(analysis.sources.plain):
        if _END.search(text) and len(source := _split(text)) <= MAX_SENTENCES:
            members = [each for each in corpus.candidates_of(segment) if is_sound[each]]
            members.sort(key=typicality.__getitem__, reverse=True)
            _inspect(Paragraph(corpus.plain, members, source), fullness, verdict)
    verdict.lapses[inspection.is_common(verdict.lapses > 0)] = 0
    verdict.lapses[:] *= LAPSES
    return verdict


OMISSIONS = Guard(Fault.OMISSION, _find, needs_source=True)

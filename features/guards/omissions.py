"""Finding candidates that leave out a sentence of the source, or add one that the source has no room for.

Engines rightly join and split sentences, so a count proves nothing. A witness, which is a peer with more sentences,
shows what each of them says in the target language. A candidate has dropped one if it has a gap in its place.
"""

from collections.abc import Callable, Sequence

from sysselect.features.arrays import ratio
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict
from sysselect.features.guards.gaps import MAX_SENTENCES, Sentence, Witness, split_finely

# So many witnesses must agree, if the segment has them.
WITNESSES = 3
# The evidence that makes a lapse of a text with fewer sentences than its source, and of one that has enough.
LIKELY = 0.35
LIKELY_DESPITE_COUNT = 0.6
# Among so few sentences, less will do for one that the witnesses have in the source's place. They may be terse.
FEW_SENTENCES = 3
PLAUSIBLE = 0.25
# The evidence that makes a fault, if the sentence has so many bytes.
SURE = 0.8
MIN_BYTES = 16
# For a lapse, one witness may give so much less evidence if another gives so much more.
LEEWAY = 0.25
SURPLUS = 0.15
# The evidence that makes a lapse of a short text with enough sentences, wherever the source has the missing one.
CLEAR = 0.7
# An omission outweighs a doubt about a single word.
LAPSES = 2
# Whatever its number of sentences, a candidate gets a closer look if its size is this far from the usual one.
FULL = 0.97
LONG = 1.15
# A text that is longer than this, against the usual size, has added too much to be a witness.
WORDY = 1.3
# Under this share of the usual size, a text is clearly short.
SHORT = 0.92
# Two whole translations do not differ in size by this factor.
FAR_LONGER = 1.6


def _is_substantial(sentence: Sentence) -> bool:
    return len(sentence.text.encode(errors="replace")) >= MIN_BYTES


def _is_no_note(sentence: Sentence) -> bool:
    return not sentence.is_note


def _is_in_source(sentence: Sentence) -> bool:
    return sentence.is_in_source


def _is_surely_wanted(sentence: Sentence) -> bool:
    return sentence.is_in_source and _is_substantial(sentence)


class Paragraph:
    """The candidates of a segment whose source has several sentences. The first that can be witnesses are chosen."""

    def __init__(self, texts: Sequence[str], members: Sequence[int], source: Sequence[str]) -> None:
        self.texts = texts
        self.source = source
        self.sentences = {each: split_finely(texts[each]) for each in members}
        self.counts = {each: len(sentences) for each, sentences in self.sentences.items()}
        self.witnesses: dict[int, Witness] = {}

    def shows_gap(self, witness: int, candidate: int, counts: Callable[[Sentence], bool], needed: float) -> bool:
        """Tell whether there is the needed evidence that a candidate lacks a witness's sentence that counts."""
        if witness not in self.witnesses:
            self.witnesses[witness] = Witness(self.sentences[witness], self.source)
        described = self.witnesses[witness]
        text = self.texts[candidate].lower()
        return any(described.shows_gap(sentence, text, needed) for sentence in filter(counts, described.sentences))

    def omits(self, candidate: int, fuller: Sequence[int], counts: Callable[[Sentence], bool], needed: float) -> bool:
        """Tell whether the first of the fuller candidates each show that a candidate lacks a sentence."""
        return bool(fuller) and all(self.shows_gap(each, candidate, counts, needed) for each in fuller[:WITNESSES])

    def likely_omits(
        self, candidate: int, fuller: Sequence[int], counts: Callable[[Sentence], bool], needed: float
    ) -> bool:
        """Tell the same, but let a witness whose evidence is strong make up for another."""
        if not self.omits(candidate, fuller, counts, needed - LEEWAY):
            return False
        is_shown_well = any(self.shows_gap(each, candidate, counts, needed + SURPLUS) for each in fuller[:WITNESSES])
        return is_shown_well or self.omits(candidate, fuller, counts, needed)

    def adds(self, candidate: int, plainer: Sequence[int]) -> bool:
        """Tell whether a candidate has a whole sentence that the first of the plainer ones each lack."""
        gaps = (self.shows_gap(candidate, each, _is_substantial, LIKELY_DESPITE_COUNT) for each in plainer[:WITNESSES])
        return bool(plainer) and all(gaps)

    def is_dwarfed(self, candidate: int) -> bool:
        """Tell whether another is far longer and nearer to the source's size, as if it joined what this one drops."""
        size = len(self.texts[candidate].encode(errors="replace"))
        wanted = len("".join(self.source).encode(errors="replace"))
        others = (len(self.texts[other].encode(errors="replace")) for other in self.counts)
        return any(other > FAR_LONGER * size and abs(other - wanted) < abs(size - wanted) for other in others)


def _inspect(paragraph: Paragraph, fullness: Sequence[float], verdict: Verdict) -> None:
    """Judge a segment's candidates. `fullness` is each one's size over the usual size."""
    counts = paragraph.counts
    wanted = len(paragraph.source)
    complete = [each for each, count in counts.items() if count >= wanted]
    for candidate, count in counts.items():
        others = [each for each in counts if each != candidate]
        if count < wanted:
            longer = [each for each in others if fullness[each] > fullness[candidate]]
            fuller = complete or [each for each in others if counts[each] > count] or longer
            is_plain_to_see = wanted <= FEW_SENTENCES and paragraph.omits(candidate, complete, _is_in_source, PLAUSIBLE)
            if is_plain_to_see or paragraph.likely_omits(candidate, fuller, _is_no_note, LIKELY):
                verdict.lapses[candidate] = True
                # A witness may be wordy or have added the sentence, so a fault takes more.
                is_short = counts[fuller[0]] > count and fullness[candidate] < SHORT * fullness[fuller[0]]
                verdict.faulty[candidate] = is_short and paragraph.omits(candidate, fuller, _is_surely_wanted, SURE)
            elif not complete:
                verdict.lapses[candidate] = paragraph.is_dwarfed(candidate)
        elif fullness[candidate] < FULL:
            # It may have split one sentence and dropped another.
            fuller = [each for each in others if max(SHORT, fullness[candidate]) < fullness[each] <= WORDY]
            has_gap = paragraph.likely_omits(candidate, fuller, _is_in_source, LIKELY_DESPITE_COUNT)
            verdict.lapses[candidate] = has_gap or paragraph.likely_omits(candidate, fuller, _is_no_note, CLEAR)
        elif fullness[candidate] > LONG and count > wanted:
            plainer = [each for each in complete if counts[each] < count and fullness[each] >= SHORT]
            verdict.lapses[candidate] = paragraph.adds(candidate, plainer)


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
        source = split_finely(text)
        if 1 < len(source) <= MAX_SENTENCES:
            members = [each for each in corpus.candidates_of(segment) if is_sound[each]]
            members.sort(key=typicality.__getitem__, reverse=True)
            _inspect(Paragraph(corpus.plain, members, source), fullness, verdict)
    verdict.lapses[inspection.is_common(verdict.lapses > 0)] = 0
    verdict.lapses[:] *= LAPSES
    return verdict


OMISSIONS = Guard(Fault.OMISSION, _find, needs_source=True)

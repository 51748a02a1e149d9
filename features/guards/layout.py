"""Finding candidates that lose the source's lines or paragraphs, glue its sentences, or lose its question."""

import re

from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict, marked
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.letters import QUESTION, SENTENCE_ENDS
from sysselect.features.text.sentences import GLUED

_LINE_BREAK = lazy_pattern(r"\n\s*")
_BULLET = lazy_pattern(r"^[ \t]*+[-*+•‣◦▪–] ", re.MULTILINE)
# A translation may use its own mark, and quotes where the dashes were those of a dialogue.
_MARKED_LINE = lazy_pattern(r"^[ \t\u200e\u200f]*+(?:[^\w\s]|ー)", re.MULTILINE)
# Some engines join their sentences with no space. Their words still deserve a vote, so this is only a lapse.
_GLUE = lazy_pattern(f"[.!?]{GLUED}")
# These languages can mark a question with a particle or a semicolon.
NO_QUESTION_MARK = ("el", "ja", "km", "lo", "my", "th", "hy")


def _breaks(text: str) -> tuple[int, int]:
    """Count the breaks between lines, and those of them that are between paragraphs."""
    breaks = _LINE_BREAK.findall(text)
    return len(breaks), sum(each.count("\n") > 1 for each in breaks)


def _is_wrapped(text: str) -> bool:
    """Tell whether a line goes on with the sentence of the one before, so that a translator may break it elsewhere."""
    return any(text[match.end() : match.end() + 1].islower() for match in _LINE_BREAK.finditer(text))


def loses_lines(source: str, translation: str) -> bool:
    """Tell whether a translation loses its source's paragraphs, its bullets, or lines that are meant to be apart."""
    bullets = len(_BULLET.findall(source))
    if bullets > 1 and len(_MARKED_LINE.findall(translation)) < bullets:
        return True
    lines, paragraphs = _breaks(source)
    kept_lines, kept_paragraphs = _breaks(translation)
    return kept_paragraphs < paragraphs or (kept_lines < lines and not _is_wrapped(source))


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    sources = analysis.sources.plain
    for candidate, (text, segment) in enumerate(zip(corpus.plain, corpus.segment.tolist(), strict=True)):
        source = sources[segment]
        if "\n" in source or "\n" in text:
            verdict.faulty[candidate] = loses_lines(source, text)
            verdict.lapses[candidate] = _breaks(source) != _breaks(text) and not _is_wrapped(source)
    for candidate in marked(analysis.candidates.kinds[:, SENTENCE_ENDS].sum(axis=1) > 1):
        glued = len(_GLUE.findall(corpus.plain[candidate]))
        if glued and not _GLUE.search(sources[corpus.segment[candidate]]):
            verdict.lapses[candidate] += glued

    if inspection.target_language not in NO_QUESTION_MARK:
        asks = analysis.candidates.kinds[:, QUESTION] > 0
        source_asks = analysis.sources.kinds[corpus.segment, QUESTION] > 0
        # A chat model may answer a question in place of translating it.
        answers = source_asks & ~asks & corpus.greatest(asks & inspection.peers())
        verdict.lapses[answers] += 1
        verdict.dissent[answers] = True
    return verdict


LAYOUT = Guard(Fault.LAYOUT, _find, needs_source=True)

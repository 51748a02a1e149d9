"""Telling whether decisions belong to this job where they do not say so. One source serves many target languages."""

from collections.abc import Sequence
from dataclasses import dataclass

from sysselect.dataset import Segment
from sysselect.features.text.identification import identify
from sysselect.features.text.overlap import support
from sysselect.features.text.scripts import tag_as_written
from sysselect.features.text.words import as_text, new_words
from sysselect.pipeline.sampling import SampledInput
from sysselect.review.decisions import Decision

# Another engine's translation has this `support` in the candidates nearly always, and another language's seldom.
MIN_SUPPORT = 0.4
# The identifier tells neighbouring languages apart from so many letters on, where it doubts one of them this much.
MIN_LETTERS = 15
MIN_DOUBT = 1.5


def language_of(sampled: SampledInput) -> str | None:
    """Give the tag that the decisions for a `sampled` input carry, with the script if the language has several."""
    return tag_as_written(sampled.settings.target_tag, sampled.corpus.plain)


@dataclass(frozen=True)
class Wordings:
    """The words of a decision and of its segment. Names and placeholders of the source suit any language."""

    was: str
    text: str
    candidates: Sequence[str]

    @classmethod
    def of(cls, decision: Decision, segment: Segment) -> "Wordings":
        """Take the words that the source lacks from a `decision` and from its `segment`."""

        def wording(text: str) -> str:
            return as_text(new_words(text, segment.source or "")).lower()

        # In a second round, the input may hold an earlier decision in place of the engines' texts.
        was = next((text for text in decision.replaces or () if text in segment.texts), decision.was or "")
        return cls(wording(was), wording(decision.text), sorted(map(wording, segment.texts)))

    @property
    def resembles(self) -> bool:
        """Whether the old choice or the decided text is much like the candidates."""
        candidates = f" {' '.join(self.candidates)} "
        return any(support(f" {own} ", candidates) >= MIN_SUPPORT for own in (self.was, self.text) if own)


def sign_of_other_job(sample: Sequence[Wordings]) -> str | None:
    """Say what shows that a `sample` of decisions was made for another language or job, if anything does."""
    shown = [each for each in sample if each.was and any(each.candidates)]
    if 2 * sum(each.was in each.candidates for each in shown) > len(shown):
        return None
    if 2 * sum(each.resembles for each in shown) < len(shown):
        return "most of the choices that they replace are unlike any candidate here"
    decided = " ".join(each.was or each.text for each in sample)
    present = " ".join(max(each.candidates, key=len) for each in sample)
    if min(len(decided), len(present)) < MIN_LETTERS:
        return None
    theirs = identify(decided)
    ours = identify(present)
    if min(theirs.doubt(ours.language), ours.doubt(theirs.language)) < MIN_DOUBT:
        return None
    return f"their texts look like {theirs.language}, and the candidates like {ours.language}"

"""What a reviewer's decisions say of the candidates, in the form that tuning to people takes."""

from sacrebleu.metrics import CHRF

from sysselect.dataset import Dataset, Segment
from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.features.text.words import new_words, words_of
from sysselect.formats import Judgements
from sysselect.progress import counted, log
from sysselect.review.decisions import Decision, Decisions
from sysselect.review.matching import forms_of_candidates, match_decisions

PICKED = 100.0
# The smallest review in benchmarks/review.py, a fifth of the shortest dev half, has about so many segments.
FEW_DECISIONS = 30


def judgements_from(decisions: Decisions, dataset: Dataset, language: str | None = None) -> Judgements:
    """Score the candidates of each segment of the `dataset` that one of the `decisions` is for.

    Candidates that have the decided text beat the rest. Where none has it, they rank by their chrF against it.
    `language` is the tag of the dataset's target, if that is known.
    """
    if not dataset.systems:
        raise InputError("--human learns which systems people prefer, and these candidates have no systems")
    chrf = CHRF()
    scores = {}
    telling = set()
    for decided in match_decisions(decisions, dataset, language, _may_have_been_fused):
        text = plain_form(decided.decision.text)
        candidates = forms_of_candidates(decided.segment)
        if any(text in forms for forms in candidates):
            own = [PICKED if text in forms else 0.0 for forms in candidates]
        else:
            own = [max(chrf.sentence_score(form, [text]).score for form in forms) for forms in candidates]
        if len(set(own)) > 1:
            telling.add(decided.decision.line)
        for name, score in zip(decided.segment.names, own, strict=True):
            scores[decided.decision.line, name] = score
    if not telling:
        raise InputError(f"{decisions.file} prefers no candidate to another, so there is nothing to learn from it")
    if len(telling) < FEW_DECISIONS:
        log.warning(
            f"{decisions.file} tells the candidates apart in only {counted(len(telling), 'segment')}, which is too "
            f"few to learn from or to measure the model by; review at least {FEW_DECISIONS}"
        )
    return Judgements(scores, [])


def _may_have_been_fused(decision: Decision, segment: Segment) -> bool:
    """Tell whether the old choice has only the candidates' words. The model that fused it is not known here."""
    was = plain_form(decision.was or "")
    forms = [form for own in forms_of_candidates(segment) for form in own]
    return bool(words_of(was)) and not new_words(was, " ".join(forms))

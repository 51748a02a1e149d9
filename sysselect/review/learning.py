"""What a reviewer's decisions say of the candidates, in the form that tuning to people takes."""

from sacrebleu.metrics import CHRF

from sysselect.dataset import Dataset
from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.formats import Judgements
from sysselect.review.decisions import Decisions
from sysselect.review.matching import forms_of_candidates, match_decisions

PICKED = 100.0


def judgements_from(decisions: Decisions, dataset: Dataset) -> Judgements:
    """Score the candidates of each segment of the `dataset` that one of the `decisions` is for.

    Candidates that have the decided text beat the rest. Where none has it, they rank by their chrF against it.
    """
    if not dataset.systems:
        raise InputError("--human learns which systems people prefer, and these candidates have no systems")
    chrf = CHRF()
    scores = {}
    tells_apart = False
    for decided in match_decisions(decisions, dataset):
        text = plain_form(decided.decision.text)
        candidates = forms_of_candidates(decided.segment)
        if any(text in forms for forms in candidates):
            own = [PICKED if text in forms else 0.0 for forms in candidates]
        else:
            own = [max(chrf.sentence_score(form, [text]).score for form in forms) for forms in candidates]
        tells_apart = tells_apart or len(set(own)) > 1
        for name, score in zip(decided.segment.names, own, strict=True):
            scores[decided.decision.line, name] = score
    if not tells_apart:
        raise InputError(f"{decisions.file} prefers no candidate to another, so there is nothing to learn from it")
    return Judgements(scores, [])

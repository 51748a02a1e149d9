"""Why a choice was made, in a reviewer's words, with the figures behind them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sysselect.features.guards.rules import Rule
from sysselect.features.memory.units import MEMORY_SYSTEM
from sysselect.progress import counted
from sysselect.report.marks import faults_of, is_contested
from sysselect.report.phrases import listed
from sysselect.report.praise import RunOff
from sysselect.report.procedure import Procedure
from sysselect.selection.choices import Selection
from sysselect.selection.reasons import AGREEMENT, TRUST, Theme
from sysselect.selection.scorer import TIE_DECIMALS
from sysselect.selection.strategy import DOCUMENT

# A theme is named if it gives this share of the strongest one's points, or if it is needed to outweigh those against.
NOTABLE_SHARE = 0.25
TIE = 10.0**-TIE_DECIMALS

_BY_DOCUMENT = "One engine serves this whole document (--level document), and this one does best on it."
_KEPT_RULES = {
    Rule.TERM: "It has the glossary term {subject}, unlike {others}.",
    Rule.FORBIDDEN: "It avoids the forbidden term {subject}, unlike {others}.",
    Rule.LENGTH: "It fits the limit of {subject}, unlike {others}.",
}


@dataclass(frozen=True)
class Why:
    """The reasons for one choice."""

    sentences: Sequence[str]
    rival: str | None = None
    """The runner-up, where the choice beat it by its score."""
    leads: Sequence[tuple[str, float]] = ()
    """The points by which each theme favours the choice over the runner-up. They add up to its winning margin."""


def explain(selection: Selection, texts: Sequence[str], procedure: Procedure) -> Why:
    """Say why a selection's choice won by a `procedure`, among candidates that competed with these `texts`."""
    if selection.segment.has_gap:
        return Why(["A person has approved or locked a part of this text, and nobody has translated the rest."])
    if selection.segment.protected and selection.segment.finished:
        return Why(["This text is a person's work, so it is kept as it is."])
    if selection.segment.protected:
        return Why(["A person has approved or locked this text, so it ships as it is."])
    if not is_contested(selection):
        return Why(["The source is blank, so the translation is too."])
    if not (procedure.with_memory and selection.segment.names[-1] == MEMORY_SYSTEM):
        return _among_engines(selection, texts, procedure)
    if selection.system == MEMORY_SYSTEM:
        return Why(["It is an exact match from your translation memory, which wins unless it fails a check."])
    why = _among_engines(selection, texts[:-1], procedure)
    loss = "Your translation memory lacks a sound match for some part of this entry or sentence."
    if selection.segment.entry is None:
        loss = "The exact match from your translation memory fails a check."
    return replace(why, sentences=[loss, *why.sentences])


def _among_engines(selection: Selection, texts: Sequence[str], procedure: Procedure) -> Why:
    scores = selection.candidate_scores
    others = [place for place, text in enumerate(texts) if text != texts[selection.position]]
    sentences = _fusing(selection) + _unanimity(len(texts) - len(others), len(texts))
    rivals = others
    if not procedure.oracle_metric:
        rivals = [place for place in others if selection.candidate_eligible[place]]
        sentences += _rulings(selection, others, procedure)
    by_document = _document_rule(selection, len(texts)) if procedure.strategy.level == DOCUMENT else []
    if not rivals:
        return Why([*by_document, *sentences])

    names = selection.segment.names
    rival = min(rivals, key=lambda place: (-scores[place], names[place]))
    margin = scores[selection.position] - scores[rival]
    is_barred = not (selection.candidate_eligible[selection.position] or procedure.oracle_metric)
    if margin < -TIE or is_barred:
        return Why([_overruling(selection, procedure), f"On its own, it would lose to {names[rival]}.", *sentences])
    sentences = [*by_document, *sentences]
    if margin <= TIE:
        return Why([*sentences, f"It ties with {names[rival]}, so either may be the better one."])
    leads = _leads(selection, rival, margin, procedure)
    run_off = RunOff(selection, rival, texts, procedure)
    deciding = _deciding(leads)
    praise = listed(list(dict.fromkeys(map(run_off.praise, deciding))))
    winning = "On its own it would also beat" if by_document else "It beats"
    sentences.append(f"{winning} the runner-up, {names[rival]}, because {praise}.")
    if AGREEMENT in deciding and run_off.has_plain_agreement:
        sentences += run_off.evidence()
    figures = [(theme.label, points) for theme, points in leads.items()]
    return Why(sentences, names[rival], figures)


def _document_rule(selection: Selection, engines: int) -> list[str]:
    """State the rule of `--level document`. Where one of so many `engines` may not win, this may be its stand-in."""
    if all(selection.candidate_eligible[:engines]):
        return [_BY_DOCUMENT]
    return ["One engine serves this whole document (--level document), except in lines where it is ruled out."]


def _fusing(selection: Selection) -> list[str]:
    names = selection.segment.names
    donors = sorted({names[span.position] for span in selection.spans if span.position != selection.position})
    if not donors:
        return []
    base = names[selection.position]
    return [f"Parts from {listed(donors)} were fused into the candidate of {base}, which won as follows."]


def _unanimity(same: int, candidates: int) -> list[str]:
    if candidates == 1:
        return ["It is the only candidate."]
    if same == candidates:
        return ["All the engines gave this text."]
    return [f"Most engines agree: {same} of {candidates} gave this text."] if 2 * same > candidates else []


def _rulings(selection: Selection, others: Sequence[int], procedure: Procedure) -> list[str]:
    """Say what ruled out `others`: a rule of the user's always, and a guard where the score would not have."""
    eligible = selection.candidate_eligible
    if not eligible[selection.position]:
        return []
    scores = selection.candidate_scores
    barred = [place for place in others if not eligible[place]]
    has_fault = bool(faults_of(selection, selection.position))
    sentences = ["No candidate is sound, so those with the mildest fault competed."] if has_fault and others else []
    sentences += _kept_rules(selection, barred)
    contested = len(barred) < len(others)
    threats = [place for place in barred if not contested or scores[place] > scores[selection.position]]
    causes = Counter(_cause(selection, place, procedure) for place in threats)
    noun = "higher-scoring candidate" if contested else "other candidate"
    return sentences + [f"Ruled out {cause}: {counted(causes[cause], noun)}." for cause in sorted(filter(None, causes))]


def _new_breaches(selection: Selection, place: int) -> list[tuple[Rule, str]]:
    """Give the rules, with their subjects, that the candidate at a `place` breaks and the choice keeps."""
    breaches = selection.candidate_breaches.get(place, ())
    return [(breach.rule, breach.subject) for breach in breaches if breach not in selection.breaches]


def _kept_rules(selection: Selection, barred: Sequence[int]) -> list[str]:
    counts = Counter(breach for place in barred for breach in _new_breaches(selection, place))
    return [
        _KEPT_RULES[rule].format(subject=subject, others=counted(count, "other candidate"))
        for (rule, subject), count in sorted(counts.items())
    ]


def _cause(selection: Selection, place: int, procedure: Procedure) -> str:
    """Say why a candidate may not win, or nothing if that is a rule, which has a sentence of its own."""
    if faults_of(selection, place):
        return "as broken"
    if procedure.weights.get(selection.segment.names[place]) == 0:
        return "by your weight of 0"
    return "" if _new_breaches(selection, place) else "for a likely error, such as a missing number or negation"


def _overruling(selection: Selection, procedure: Procedure) -> str:
    """Say what made a candidate win that does not have the best score."""
    strategy = procedure.strategy
    if procedure.oracle_metric:
        return f"The oracle took it because it adds the most to the {procedure.oracle_metric} of the whole set."
    if strategy.level == DOCUMENT:
        return _BY_DOCUMENT
    if selection.segment.entry is not None:
        return "All the parts of this entry or sentence must come from one engine, and this one does best on them."
    if strategy.switch_penalty:
        return "Its engine suits the neighbouring segments, and a switch would cost more (--switch-penalty)."
    return "It adds the most to the agreement of the whole output so far (--method greedy)."


def _leads(selection: Selection, rival: int, margin: float, procedure: Procedure) -> dict[Theme, float]:
    """Split the choice's `margin` over its `rival` into themes, the most favourable first."""
    leads = selection.reasons.leads(selection.position, rival) if selection.reasons else {}
    rest = procedure.whole_score
    leads[rest] = leads.get(rest, 0.0) + margin - sum(leads.values())
    ranked = sorted(leads.items(), key=lambda item: -item[1])
    return dict(ranked[:1] + [(theme, points) for theme, points in ranked[1:] if abs(points) > TIE])


def _deciding(leads: Mapping[Theme, float]) -> list[Theme]:
    """Pick the favourable themes that are worth naming. Together they outweigh all those against the choice.

    The user's weights are named however few their own points are, since they tilt the agreement too.
    """
    strongest = max(leads.values())
    balance = sum(points for points in leads.values() if points < 0)
    named = []
    for theme, points in leads.items():
        if points > 0 and (theme == TRUST or balance <= 0 or points >= NOTABLE_SHARE * strongest):
            named.append(theme)
            balance += points
    return named

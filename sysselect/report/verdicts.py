"""The answer to a manager's first question: did the combination beat the best engine?"""

from collections.abc import Mapping, Sequence

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.oracles import SEGMENT_ORACLE, Oracle
from sysselect.mert.bootstrap import Estimate
from sysselect.mert.objectives import OBJECTIVES
from sysselect.model.parameters import Parameters
from sysselect.progress import counted
from sysselect.report.comparison import JudgeVerdict, ReferenceVerdict
from sysselect.report.phrases import Answer, Sentence, listed
from sysselect.tuning.results import Tuning

QUESTION = "Did the combination beat the best engine?"
SIGNIFICANCE = 0.05
# On fewer segments a bootstrap has too little to draw from, and finds differences that are not there.
MIN_TESTED_SEGMENTS = 20

_HOW_TO_KNOW = (
    "To find out, give human translations with -r; a few hundred segments will do. "
    "Without them, sysselect evaluate --judge compares the output with each engine."
)


def _interval(change: Estimate, digits: int = 2) -> str:
    return f"95% interval {change.low:+.{digits}f} to {change.high:+.{digits}f}"


def _sign_of(label: str) -> int:
    """Give -1 for the label of an error rate, and 1 for that of any other measure."""
    return next((objective.sign for objective in OBJECTIVES.values() if objective.label == label), 1)


def by_references(verdict: ReferenceVerdict, lines: int) -> Answer:
    """Answer from a `verdict` on some or all of an input's `lines`."""
    objective = objective_named(verdict.metric)
    best, score = next(iter(verdict.engines.items()))
    gain = objective.sign * verdict.change.value
    size = f"{abs(gain):.2f} {objective.label}"
    unsure = f"Not clearly: it is {size} ahead."
    if gain < 0:
        unsure = f"No, though the difference may be chance: it is {size} behind."
    test = f"(p\xa0=\xa0{verdict.p:.3f} by paired bootstrap; {_interval(verdict.change)})"
    if not gain:
        headline = "No: they score the same."
        finding = "There is no difference to test."
    elif verdict.segments < MIN_TESTED_SEGMENTS:
        headline = unsure
        finding = f"With only {counted(verdict.segments, 'segment')}, the difference cannot be tested."
    elif verdict.p < SIGNIFICANCE:
        headline = f"Yes, by {size}." if gain > 0 else f"No, it is {size} behind."
        finding = f"The difference is significant {test}."
    else:
        headline = unsure
        finding = f"The difference is not significant, so it may be chance {test}."
    scores = (
        f"The combination scores {verdict.combination.value:.2f} {objective.label}, and {best}, "
        f"the best engine on these references, {score.value:.2f}."
    )
    sentences = [[scores if objective.sign > 0 else f"{scores} Lower is better."], [finding]]
    if verdict.segments < lines:
        covered = counted(verdict.segments, "segment")
        sentences.append([f"This covers the {covered} with a reference and no text approved by a person."])
    return Answer(QUESTION, headline, sentences)


def by_judges(verdicts: Mapping[str, JudgeVerdict]) -> Answer:
    """Answer from the `verdicts` of the judges that made the choices, by their names."""
    sentences: list[Sentence] = [
        [
            f"The judge ({judge}) scored both the choice and {verdict.engine}, its best engine, in "
            f"{counted(verdict.segments, 'segment')}. It prefers the choice in {verdict.better:,} and the engine in "
            f"{verdict.worse:,}; the mean difference is {verdict.lead:+.3g} on its own scale."
        ]
        for judge, verdict in sorted(verdicts.items())
    ]
    sentences.append(
        [
            "The choices were made by these same scores, so this flatters them and is no test. "
            "References (-r), or another judge in sysselect evaluate, would give an independent answer."
        ]
    )
    ahead = [verdict.lead > 0 for verdict in verdicts.values()]
    if all(ahead):
        headline = "It prefers the combination, but it made the choices."
    elif any(ahead):
        headline = "The judges disagree."
    else:
        headline = "It does not prefer the combination to its best engine."
    return Answer("What does the judge say?", headline, sentences)


def by_expectation(model: Parameters, systems: Sequence[str], overrides: Sequence[str]) -> Answer:
    """Answer without references, from what tuning expected of a `model` if it had the same `systems`.

    `overrides` are the options of this run that take some of the choosing away from the model.
    """
    expected = model.expected
    if len(systems) == 1:
        return Answer(QUESTION, "There is only one engine.", [["Give two or more for there to be a choice."]])
    if not expected or set(systems) != set(model.systems):
        return Answer(QUESTION, "That cannot be told without references.", [[_HOW_TO_KNOW]])
    if overrides:
        caveat = f"The gain that tuning expected does not hold with {listed(overrides)}."
        return Answer(QUESTION, "That cannot be told without references.", [[caveat], [_HOW_TO_KNOW]])
    finding = (
        f"Tuning expected a change of {expected.change.value:+.2f} {expected.label} from {expected.baseline}, the best "
        f"engine on its dev set (cross-validated; {_interval(expected.change)}). That holds for similar text."
    )
    headline = f"Not measured here. {_outlook(expected.change, expected.label)}"
    return Answer(QUESTION, headline, [[finding], [_HOW_TO_KNOW]])


def _outlook(change: Estimate, label: str, digits: int = 2) -> str:
    gain = _sign_of(label) * change.value
    expectation = f"The model expects to {'gain' if gain >= 0 else 'lose'} {abs(gain):.{digits}f} {label}"
    return f"{expectation}, which may be chance." if change.low <= 0 <= change.high else f"{expectation}."


def of_tuning(result: Tuning) -> Answer:
    """Answer for new text, from the `result` of tuning."""
    question = "Will the model beat the best engine?"
    if not result.gain:
        return Answer(question, "The dev set is too small to tell.", [["More dev segments would answer it."]])
    label = result.scores[result.metric].label
    digits = result.standings[0].digits
    finding = (
        f"On new text, expect a change of {result.gain.value:+.{digits}f} {label} from {result.best_system}, the best "
        f"engine (cross-validated; {_interval(result.gain, digits)})."
    )
    sentences = [[finding]]
    if result.follows:
        sentences.append([f"Selection lost on this dev set, so the model follows {result.best_system}."])
    return Answer(question, _outlook(result.gain, label, digits), sentences)


def of_oracle(oracle: Oracle) -> Answer:
    """Say how far an `oracle` is ahead of the best engine."""
    sign = objective_named(oracle.metric).sign
    best = max(oracle.systems, key=lambda name: sign * oracle.systems[name])
    ceiling = oracle.oracles[SEGMENT_ORACLE].value
    finding = (
        f"The best engine, {best}, scores {oracle.systems[best]:.2f} {oracle.label}. "
        f"Picking each segment's best candidate with the references at hand gives {ceiling:.2f}."
    )
    caveat = "That oracle is a ceiling and not an engine. A real selection gets a small part of its lead."
    headline = f"At most {abs(ceiling - oracle.systems[best]):.2f} {oracle.label}."
    return Answer("How much could selection gain?", headline, [[finding], [caveat]])

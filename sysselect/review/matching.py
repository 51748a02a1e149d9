"""Finding the segment of each decision, and refusing a decision that was made for other text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sysselect.dataset import Dataset, Segment
from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.features.mending import mend_segment
from sysselect.features.text.tags import same_language, standard_tag
from sysselect.progress import counted
from sysselect.review.belonging import Wordings, sign_of_other_job
from sysselect.review.decisions import Decision, Decisions

# So much of a text is enough to recognise it in a message.
SHOWN_CHARACTERS = 60
# So many decisions show which job a file is for.
SAMPLED_DECISIONS = 200

WasFused = Callable[[Decision, Segment], bool]
"""Tells whether the choice that a decision replaces was fused from a segment's candidates."""


@dataclass(frozen=True)
class Decided:
    """A decision with the segment that it was made for."""

    decision: Decision
    segment: Segment
    number: int
    """The line of the decision in its own file."""


def match_decisions(
    decisions: Decisions, dataset: Dataset, language: str | None, was_fused: WasFused
) -> Iterator[Decided]:
    """Read a `dataset` once, and give each of the `decisions` with its segment, in the segments' order.

    `language` is the target's tag, if that is known. `was_fused` is only asked where nothing but the old choice
    identifies a segment, and that is no candidate. A refusal may come after the last decision.
    """
    line = 0
    unproven: list[Wordings] = []
    for line, segment in enumerate(dataset.segments(), 1):
        for number, decision in decisions.by_line.get(line, ()):
            if cause := _other_language(decision, language) or _mismatch(decision, segment, was_fused):
                raise decisions.file.error(number, cause)
            # An id such as "1" proves nothing, since another job has it too.
            is_proven = None not in (decision.language, language, decision.source, segment.source)
            if not is_proven and len(unproven) < SAMPLED_DECISIONS:
                unproven.append(Wordings.of(decision, segment))
            yield Decided(decision, segment, number)
    last = max(decisions.by_line)
    if last > line:
        number, _ = decisions.by_line[last][0]
        raise decisions.file.error(number, f"it decides segment {last}, but the input has {counted(line, 'segment')}")
    if sign := sign_of_other_job(unproven):
        raise InputError(
            f"the decisions in {decisions.file} seem to be for another language or job: {sign}; if they are for this "
            'one, give its language with -l and its source, and give each decision that "language" and its "source"'
        )


def _other_language(decision: Decision, language: str | None) -> str | None:
    if decision.language is None:
        return None
    tag = standard_tag(decision.language)
    if tag is None:
        return f'{shown(decision.language)} is no known language; "language" is the target\'s tag, such as "de"'
    if language is None or same_language(tag, language):
        return None
    return (
        f"the decision was made for a translation into {tag}, but this job is into {language}; give its own decisions"
    )


def forms_of_candidates(segment: Segment) -> list[set[str]]:
    """Give the plain forms in which a reviewer may have seen each candidate: as it came, and as it is mended."""
    forms = [{plain_form(text)} for text in segment.texts]
    for position, mended in mend_segment(segment.texts, segment.source).items():
        forms[position].add(plain_form(mended.text))
    return forms


def is_candidate(text: str, segment: Segment) -> bool:
    """Tell whether a `text` is one of the `segment`'s candidates, as far as a reader can see."""
    return any(plain_form(text) in forms for forms in forms_of_candidates(segment))


def _mismatch(decision: Decision, segment: Segment, was_fused: WasFused) -> str | None:
    """Say why a decision is not for a segment. The source and the id settle that, since engines' outputs change."""
    is_identified = False
    for name, decided, present in (("source", decision.source, segment.source), ("id", decision.id, segment.id)):
        if decided is None or present is None:
            continue
        if plain_form(str(decided)) != plain_form(present):
            return (
                f"the decision was made for the {name} {shown(str(decided))}, but segment {decision.line} has "
                f"{shown(present)}; give the input that was reviewed, or delete the decision"
            )
        is_identified = True
    if is_identified:
        return None
    if decision.was is None:
        return _lack_of_proof(decision)
    if _was_choice(decision.was, segment) or was_fused(decision, segment):
        return None
    remedy = "the input that was reviewed" if decision.source is None else "the source with -s"
    return (
        f"the decision replaces {shown(decision.was)}, which is no translation of segment {decision.line} here; "
        f"give {remedy}, or delete the decision"
    )


def _was_choice(text: str, segment: Segment) -> bool:
    """Tell whether some model could have chosen the text. A blank only wins where all candidates are blank."""
    if not text.strip():
        return all("" in forms for forms in forms_of_candidates(segment))
    return is_candidate(text, segment)


def _lack_of_proof(decision: Decision) -> str:
    if decision.source is not None:
        return "the decision names its source, but the input has none to check it by; give the source with -s"
    if decision.id is not None:
        return 'the decision names an id, but the input has none; add its "source", or the old choice as "was"'
    return 'nothing shows which text the decision was made for; add its "source", its "id", or the old choice as "was"'


def shown(text: str) -> str:
    """Quote the start of a `text` for a message."""
    return repr(text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…")

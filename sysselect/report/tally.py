"""Counting how often each engine is chosen, broken and mended, and how many choices need a person."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sysselect.pipeline.sampling import SampledInput
from sysselect.pipeline.shifts import first_of_each
from sysselect.progress import counted
from sysselect.report.marks import faults_of, is_disputed, warnings_of
from sysselect.report.phrases import Answer, Link, Sentence, percentage
from sysselect.selection.choices import Selection

# The answer names so many engines, and the table has the rest.
BROKEN_NAMED = 3
MENDED_NAMED = 2
# The guards find a fault in a few lines of nearly any engine, so the headline counts only those above this share.
OFTEN = 0.05
UNNAMED = ""
"""Stands for all the candidates of an input that has no named systems."""


@dataclass
class EngineTally:
    """Numbers of segments for one engine."""

    chosen: int = 0
    broken: int = 0
    mended: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    repairs: Counter[str] = field(default_factory=Counter)


@dataclass
class Tally:
    """Numbers of segments for a whole input. The engines' counts are from before a review, the others from after."""

    lines: int = 0
    doubted: int = 0
    flagged: int = 0
    disputed: int = 0
    reviewed: int = 0
    engines: defaultdict[str, EngineTally] = field(default_factory=lambda: defaultdict(EngineTally))

    def add(self, shipped: Selection) -> None:
        """Count one more selection."""
        selection = shipped.replaced or shipped
        self.lines += 1
        self.doubted += bool(warnings_of(shipped))
        self.flagged += bool(shipped.flags)
        self.disputed += is_disputed(shipped)
        self.reviewed += shipped.segment.reviewed
        systems = selection.segment.systems or [UNNAMED] * len(selection.segment.texts)
        self.engines[systems[selection.position]].chosen += 1
        faults = {(system, fault) for place, system in enumerate(systems) for fault in faults_of(selection, place)}
        repairs = {(systems[place], repair) for place, each in selection.mended.items() for repair in each.repairs}
        for system, fault in faults:
            self.engines[system].faults[fault] += 1
        for system, repair in repairs:
            self.engines[system].repairs[repair] += 1
        for system in {system for system, _ in faults}:
            self.engines[system].broken += 1
        for system in {system for system, _ in repairs}:
            self.engines[system].mended += 1

    def ranking(self, systems: Sequence[str]) -> list[tuple[str, EngineTally]]:
        """Give the `systems`, and any translation memory, with their counts, the most often chosen first."""
        named = [(name, self.engines[name]) for name in sorted({*systems, *self.engines})] if systems else []
        return sorted(named, key=lambda item: -item[1].chosen)


def commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Rank some counts, with ties in the order of their names."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def engines_answer(tally: Tally, sampled: SampledInput) -> Answer:
    """Say which engines of a `sampled` input are broken or mended, how often and why."""
    broken = commonest({name: engine.broken for name, engine in tally.engines.items() if engine.broken})
    mended = commonest({name: engine.mended for name, engine in tally.engines.items() if engine.mended})
    sentences: list[Sentence] = []
    for name, count in broken[:BROKEN_NAMED]:
        fault, times = commonest(tally.engines[name].faults)[0]
        where = Link(counted(count, "segment"), "broken", name)
        cause = Link(f"{fault} ({times:,})", f"fault:{fault}", name)
        share = percentage(count, tally.lines)
        sentences.append([f"{name or 'A candidate'} is broken in ", where, f" ({share}), most often: ", cause, "."])
    for name, count in mended[:MENDED_NAMED]:
        repair, times = commonest(tally.engines[name].repairs)[0]
        where = Link(counted(count, "segment"), "mended", name)
        cause = Link(f"{repair} ({times:,})", f"repair:{repair}", name)
        sentences.append([f"{name or 'A candidate'} was mended in ", where, ", most often: ", cause, "."])
    if sampled.settings.guards:
        sentences += [
            [f"{shift}, so its shifted lines count as blank."] for shift in first_of_each(sampled.shifts.of_systems)
        ]
    else:
        sentences.append(["The guards were turned off, so only blank lines count as broken."])
    if not mended:
        sentences.append(["No candidate was mended."])
    headline = _engines_headline(broken, tally.lines) if sampled.settings.guards else "That was not checked."
    return Answer("Which engines are broken or mended?", headline, sentences)


def _engines_headline(broken: list[tuple[str, int]], lines: int) -> str:
    if not broken:
        return "No broken candidate was found."
    if broken[0][0] == UNNAMED:
        return "Some candidates are broken."
    often = sum(count > OFTEN * lines for _, count in broken)
    if not often:
        return f"No engine is broken in more than {OFTEN:.0%} of the segments."
    return f"{counted(often, 'engine')} {'is' if often == 1 else 'are'} broken in over {OFTEN:.0%} of the segments."


def attention_answer(tally: Tally, guards: bool, slips: int = 0) -> Answer:
    """Say how many choices a person should look at, and why, with the `guards` on or off.

    `slips` is the number of reviewed texts that break something.
    """
    sentences: list[Sentence] = []
    if tally.doubted:
        sentences.append(["There is a warning on ", Link(counted(tally.doubted, "choice"), "doubted"), "."])
    if tally.flagged:
        where = Link(counted(tally.flagged, "segment"), "flagged")
        sentences.append(["In ", where, " the choice is broken, misses the glossary or is too long."])
    elif guards and not (slips or tally.reviewed):
        sentences.append(["Every segment had a usable translation."])
    if tally.disputed:
        where = Link(counted(tally.disputed, "segment"), "disputed")
        sentences.append(["In ", where, " a number, a negation or a question is in dispute."])
    if tally.reviewed:
        where = Link(counted(tally.reviewed, "segment"), "done")
        sentences.append(["A reviewer has already decided ", where, ", which these counts leave out."])
    if slips:
        where = Link(counted(slips, "reviewed text"), "slipped")
        what = "A placeholder, a tag, a line break, a number or all the text"
        sentences.append([f"{what} is changed or missing in ", where, "."])
    if not guards:
        sentences.append(["With --no-guards, nothing looked for wrong numbers, lost placeholders or other faults."])
    sentences.append([Link("Start the review", "open"), ", which begins with the riskiest choices."])
    return Answer("What needs a person?", _attention_headline(tally, guards, slips), sentences)


def _attention_headline(tally: Tally, guards: bool, slips: int) -> str:
    if tally.doubted or slips:
        return f"A person should check {'' if guards else 'at least '}{counted(tally.doubted + slips, 'choice')}."
    if not guards:
        return "That is not known, since the checks were turned off."
    return f"The checks found nothing {'more ' if tally.reviewed else ''}that needs one."

"""All the forms of one entry, such as a plural, come from one system."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sysselect.dataset import Segment
from sysselect.features.text.overlap import RUN, character_runs, dice
from sysselect.selection.scored import Scored, ScoredChunk, ScoredChunks
from sysselect.selection.scorer import TIE_DECIMALS

# A person's text that is less like an engine's than this says nothing of which words that engine put where.
MIN_LIKENESS = 0.1


@dataclass(frozen=True)
class _EntryForm:
    """One segment of an entry."""

    segment: Segment
    scored: Scored
    row: int
    """Its number within its chunk."""

    def candidates(self) -> dict[int, int]:
        """Give each system's candidate, in canonical order."""
        candidates = range(self.scored.offsets[self.row], self.scored.offsets[self.row + 1])
        return {int(self.scored.systems[candidate]): candidate for candidate in candidates}

    def name_of(self, candidate: int) -> str:
        """Give the name of a `candidate`'s system."""
        return self.segment.names[self.scored.positions[candidate] - self.scored.offsets[self.row]]

    def likeness_to(self, name: str) -> float:
        """Tell how like a kept text the one is that the system with this `name` had in its place."""
        if not self.segment.passed_over:
            return 0
        texts = (self.segment.texts[0], self.segment.passed_over.get(name, ""))
        likeness = dice(*(character_runs(text, RUN) for text in texts))
        return likeness if likeness >= MIN_LIKENESS else 0


def by_entry(chunks: ScoredChunks) -> ScoredChunks:
    """Choose again wherever neighbouring segments share an entry, and undo any fusing in those.

    A chunk is held back only while its last entry may go on in the next one.
    """
    held: list[ScoredChunk] = []
    forms: list[_EntryForm] = []
    for segments, scored in chunks:
        fused = {row: spans for row, spans in scored.fused.items() if segments[row].entry is None}
        scored = replace(scored, choices=scored.choices.copy(), fused=fused)
        for row, segment in enumerate(segments):
            if forms and segment.entry != forms[0].segment.entry:
                _choose_one_system(forms)
                forms = []
                yield from held
                held = []
            if segment.entry is not None:
                forms.append(_EntryForm(segment, scored, row))
        if forms:
            held.append((segments, scored))
        else:
            yield segments, scored
    _choose_one_system(forms)
    yield from held


def _choose_one_system(forms: Sequence[_EntryForm]) -> None:
    """Change the choices for an entry's forms to those of one system.

    The system with the mildest faults wins, then the one closest to any forms that a person has worded, and then the
    one that may win most forms. Among those, a system that has every form already keeps them, since that may be for its
    document's sake. Otherwise the scores decide.
    """
    candidates = [form.candidates() for form in forms]
    # A form that a person has settled may have texts that no other form has, and then stands apart.
    rivals = [own for form, own in zip(forms, candidates, strict=True) if not form.segment.protected] or candidates
    if len(forms) < 2 or not (systems := [system for system in rivals[0] if all(system in own for own in rivals)]):
        return

    def rank(system: int) -> tuple[list[int], float, int, bool, float]:
        picks = [(form, own[system]) for form, own in zip(forms, candidates, strict=True) if system in own]
        worst_faults = [int(form.scored.faults[pick]).bit_length() for form, pick in picks]
        barred = sum(not form.scored.eligible[pick] for form, pick in picks)
        first, candidate = picks[0]
        fit = sum(form.likeness_to(first.name_of(candidate)) for form in forms)
        changes = any(form.scored.choices[form.row] != pick for form, pick in picks)
        total = sum(form.scored.scores[pick] for form, pick in picks)
        return sorted(filter(None, worst_faults), reverse=True), -fit, barred, changes, -round(total, TIE_DECIMALS)

    winner = min(systems, key=rank)
    for form, own in zip(forms, candidates, strict=True):
        form.scored.choices[form.row] = own.get(winner, form.scored.choices[form.row])

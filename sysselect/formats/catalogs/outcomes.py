"""From the choices for an entry's forms to what the output has under its key."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from sysselect.dataset import DRAFT, Choice
from sysselect.formats.catalogs.matching import MatchedEntry, form_label
from sysselect.formats.catalogs.model import Entry, Outcome, Shape, Status


def outcomes_of(entries: Iterable[MatchedEntry], choices: Iterable[Choice]) -> Iterator[Outcome]:
    """Give what becomes of the `entries`, whose forms have these `choices` in their order."""
    remaining = iter(choices)
    for matched in entries:
        if matched.forms:
            yield _chosen(matched, dict(zip(matched.forms, islice(remaining, len(matched.forms)), strict=True)))
        elif matched.versions:
            yield _untouched(matched)
    # Whoever makes the choices may have work to finish after the last one.
    deque(remaining, maxlen=0)


def _untouched(matched: MatchedEntry) -> Outcome:
    """Keep an entry that is not for translating: as the source has it if an engine does, or else as most have it.

    A locked text is the source's even if every engine has translated it, unless a person has.
    """
    versions = list(matched.versions.values())
    original = matched.original
    is_locked = any(each.is_locked for each in [*versions, *filter(None, [original])])
    if original and is_locked and not matched.protected and all(each.forms != original.forms for each in versions):
        return Outcome(matched.place, original, original.forms, is_untouched=True)
    counts = Counter(tuple(each.forms.items()) for each in versions)
    model = max(versions, key=lambda each: (each.forms == matched.sources, counts[tuple(each.forms.items())]))
    return Outcome(model, model, model.forms, model.notes, model.is_unfinished, is_untouched=True)


def _chosen(matched: MatchedEntry, choices: Mapping[str, Choice]) -> Outcome:
    versions = list(matched.versions.values())
    model = _model(matched, list(choices.values()))
    # A form that the winner rightly leaves to its general one is not added.
    choices = {
        form: choice
        for form, choice in choices.items()
        if matched.forms[form] or model.forms.get(form) or choice.segment.reviewed
    }
    chosen = {form: choice.text for form, choice in choices.items() if choice.text.strip()}
    is_kept = all(_is_kept(each, model.forms.get(form)) for form, each in choices.items())
    if not (chosen or is_kept):
        return Outcome(matched.place, model, {}, _notes(choices), others=matched.all_versions)
    texts = model.forms if is_kept else _with_unchosen_forms(matched, model, chosen)
    # Of the versions that have these texts the first is copied, which changes the output's base least.
    holders = [each for each in versions if each.forms == texts] or [model]
    is_reviewed = any(choice.segment.reviewed for choice in choices.values())
    notes = _notes(choices)
    is_unfinished = bool(notes) or (len(chosen) < len(choices) and not is_kept)
    # A memory's text is none of the files', so their marks say nothing about it.
    is_from_files = any(choice.system in matched.versions for choice in choices.values())
    if is_from_files and not is_reviewed:
        # A text stays unfinished until somebody finishes it, though its doubts may not show among other engines.
        is_open = all(each.is_unfinished for each in holders)
        # A draft's own mark says as much as that doubt.
        notes = [note for note in notes if note != DRAFT]
        notes = notes or (_standing_notes(holders) if is_open or not matched.protected else [])
        is_unfinished |= is_open
    return Outcome(
        matched.place,
        holders[0],
        texts,
        notes,
        is_unfinished,
        matched.all_versions,
        matched.original,
        is_reviewed=is_reviewed,
        commented=_commented(matched, holders[0]),
    )


def _is_kept(choice: Choice, text: str | None) -> bool:
    return (choice.segment.protected or choice.segment.finished) and choice.text == text


def _commented(matched: MatchedEntry, model: Entry) -> Entry | None:
    """Give the `model` if its comments are to replace the place's, since either may be about its own text alone."""
    place = matched.place
    if model is place:
        return None
    if matched.protected and model.lead.strip():
        return model
    # A comment that the source or another file has too is the developer's.
    others = [each for each in (*matched.all_versions, matched.original) if each and each is not place]
    is_own = matched.original and place.lead.strip() and all(each.lead.strip() != place.lead.strip() for each in others)
    return model if is_own and matched.is_translated_in(place) and place.forms != model.forms else None


def _model(matched: MatchedEntry, choices: Sequence[Choice]) -> Entry:
    """Give the version of the system that was chosen. A reviewer may have taken a single form from another."""
    for choice in sorted(choices, key=lambda each: each.segment.reviewed):
        if choice.system in matched.versions:
            return matched.versions[choice.system]
    return next(iter(matched.versions.values()), matched.original or matched.place)


def _with_unchosen_forms(matched: MatchedEntry, model: Entry, chosen: dict[str, str]) -> dict[str, str]:
    """Add the forms that are blank in the source too. A list cannot have a gap, so the source's item fills one."""
    if model.shape is Shape.LIST:
        return {**(matched.sources or model.forms), **chosen}
    if model.shape is Shape.PARTS:
        return {form: text for form, text in matched.sources.items() if not text.strip()} | chosen
    return chosen


def _notes(choices: Mapping[str, Choice]) -> list[str]:
    """Give each doubt on one line, with the form that it is about unless all forms have it."""
    notes = []
    for form, choice in choices.items():
        for doubt in choice.doubts:
            is_common = all(doubt in each.doubts for each in choices.values())
            notes.append(doubt if is_common else f"{form_label(form)} {doubt}")
    return list(dict.fromkeys(" ".join(note.split()) for note in notes))


def _standing_notes(holders: Sequence[Entry]) -> list[str]:
    """Give the reasons of an earlier run, if they stand in every file that has the chosen text."""
    if all(each.notes and each.status is not Status.APPROVED for each in holders):
        return list(holders[0].notes)
    return []

"""A catalog that the output would replace may hold a person's work that no input has."""

from collections.abc import Iterable, Mapping, Sequence

from sysselect.formats.catalogs.matching import MatchedEntry
from sysselect.formats.catalogs.model import Catalog, Entry, Outcome, Status, quoted
from sysselect.formats.history import History, lost_work


def refuse_losing_work(
    present: Catalog, inputs: Iterable[Catalog], entries: Sequence[MatchedEntry], outcomes: Sequence[Outcome]
) -> None:
    """Refuse to replace the `present` catalog if it has a text, an approval or a comment that would be lost.

    A finished text must be among the `outcomes`, since a person may have preferred one engine's text to another's. Any
    other is safe too if the `entries` of the `inputs` have it.
    """
    matches = {each.place.key: each for each in entries}
    written = {each.place.key: each for each in outcomes}
    # A person's text in an untouched output came from an input, so a person's newer text may take its place.
    is_untouched = History.of(present.file.name) is History.UNTOUCHED
    for key, entry in present.entries.items():
        if is_untouched and key in matches and matches[key].protected:
            continue
        if loss := _loss(entry, matches.get(key), written.get(key)):
            raise lost_work(present.file.name, f"{loss} of {quoted(entry.name)} on line {entry.line}")
    known = {comment.strip() for catalog in inputs for comment in catalog.comments}
    for comment in map(str.strip, present.comments):
        if comment not in known and any(map(str.isalnum, comment)):
            raise lost_work(present.file.name, f"the comment {quoted(comment)}")


def _loss(entry: Entry, matched: MatchedEntry | None, outcome: Outcome | None) -> str | None:
    if entry.is_blank or entry.status is Status.GUESSED or (outcome and outcome.is_reviewed):
        return None
    if matched is None:
        return "a translation"
    is_finished = entry.translatable and not entry.is_unfinished
    # A text that we flag is still there, and the run says so. One that only takes over a fuzzy flag drops out unseen.
    is_kept = outcome is not None and outcome.texts == entry.forms and bool(outcome.notes or not outcome.unfinished)
    if entry.status is Status.APPROVED and (not is_kept or (outcome and outcome.unfinished)):
        return "an approved translation"
    if is_finished and not is_kept and entry.forms != matched.sources:
        return "a translation"
    versions: list[Mapping[str, str]] = [each.forms for each in matched.all_versions]
    versions += [matched.sources, outcome.texts if outcome else {}]
    known = {text for forms in versions for text in forms.values()}
    return "a translation" if any(text.strip() and text not in known for text in entry.forms.values()) else None

"""A catalog that the output would replace may hold a person's work that no input has."""

from collections.abc import Iterable, Mapping, Sequence

from sysselect.features.exceptions import InputError
from sysselect.formats.catalogs.matching import MatchedEntry
from sysselect.formats.catalogs.model import Catalog, Entry, Outcome, Status, quoted


def refuse_losing_work(
    present: Catalog, inputs: Iterable[Catalog], entries: Sequence[MatchedEntry], outcomes: Sequence[Outcome]
) -> None:
    """Refuse to replace the `present` catalog if it has a text, an approval or a comment that would be lost.

    A text is safe if the `entries` of the `inputs` or the `outcomes` have it. Since the outcomes hold the mended and
    fused texts too, the same command can always be run again.
    """
    matches = {each.place.key: each for each in entries}
    written = {each.place.key: each for each in outcomes}
    for key, entry in present.entries.items():
        if loss := _loss(entry, matches.get(key), written.get(key)):
            raise _refusal(present, f"line {entry.line} has {loss} of {quoted(entry.name)}")
    known = {comment.strip() for catalog in inputs for comment in catalog.comments}
    for comment in map(str.strip, present.comments):
        if comment not in known and any(map(str.isalnum, comment)):
            raise _refusal(present, f"it has the comment {quoted(comment)}")


def _loss(entry: Entry, matched: MatchedEntry | None, outcome: Outcome | None) -> str | None:
    if entry.is_blank or entry.status is Status.GUESSED or (outcome and outcome.is_reviewed):
        return None
    if matched is None:
        return "a translation"
    is_kept = outcome is not None and outcome.texts == entry.forms and not outcome.unfinished
    if entry.status is Status.APPROVED and not is_kept:
        return "an approved translation"
    versions: list[Mapping[str, str]] = [each.forms for each in matched.versions.values()]
    versions += [matched.sources, outcome.texts if outcome else {}]
    known = {text for forms in versions for text in forms.values()}
    return "a translation" if any(text.strip() and text not in known for text in entry.forms.values()) else None


def _refusal(present: Catalog, what: str) -> InputError:
    return InputError(
        f"cannot write {present.file}: {what}, which no input has and which would be lost; "
        "write to another file, or delete this one if it holds nobody's work"
    )

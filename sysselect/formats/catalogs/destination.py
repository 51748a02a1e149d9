"""A catalog that the output would replace may hold a person's work that no input has."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from sysselect.formats.catalogs.matching import MatchedEntry
from sysselect.formats.catalogs.model import Catalog, Entry, Outcome, Status, quoted
from sysselect.formats.history import History, lost_work

_TRAILING_SPACES = re.compile(r"(?m)(?<![ \t])[ \t]++$")


def refuse_losing_work(
    present: Catalog,
    inputs: Iterable[Catalog],
    entries: Sequence[MatchedEntry],
    outcomes: Sequence[Outcome],
    is_running_text: bool,
) -> None:
    """Refuse to replace the `present` catalog if it has a text, an approval or a comment that would be lost.

    A finished text must be among the `outcomes`, since a person may have preferred one engine's text to another's. Any
    other is safe too if the `entries` of the `inputs` have it. If it `is_running_text`, the spaces at the
    ends of its lines mean nothing.
    """
    matches = {each.place.key: each for each in entries}
    written = {each.place.key: each for each in outcomes}
    # A person's text in an untouched output came from an input, so a person's newer text may take its place.
    is_untouched = History.of(present.file.name) is History.UNTOUCHED
    for key, entry in present.entries.items():
        if is_untouched and key in matches and matches[key].protected:
            continue
        if loss := _loss(entry, matches.get(key), written.get(key), is_running_text):
            raise lost_work(present.file.name, f"{loss} of {quoted(entry.name)} on line {entry.line}")
    known = {comment.strip() for catalog in inputs for comment in catalog.comments}
    for comment in map(str.strip, present.comments):
        if comment not in known and any(map(str.isalnum, comment)):
            raise lost_work(present.file.name, f"the comment {quoted(comment)}")


def _loss(entry: Entry, matched: MatchedEntry | None, outcome: Outcome | None, is_running_text: bool) -> str | None:
    def shown(forms: Mapping[str, str]) -> dict[str, str]:
        """Give some `forms` without the differences that no reader sees."""
        trimmed = {form: _TRAILING_SPACES.sub("", text) if is_running_text else text for form, text in forms.items()}
        return {form: unicodedata.normalize("NFC", text) for form, text in trimmed.items()}

    if entry.is_blank or (outcome and outcome.is_reviewed):
        return None
    if matched is None:
        return "a translation"
    present = shown(entry.forms)
    is_finished = entry.translatable and not entry.is_unfinished
    # A text that we flag is still there, and the run says so. One that only takes over a fuzzy flag drops out unseen.
    is_kept = outcome is not None and shown(outcome.texts) == present and bool(outcome.notes or not outcome.unfinished)
    if entry.status is Status.APPROVED and (not is_kept or (outcome and outcome.unfinished)):
        return "an approved translation"
    if is_finished and not is_kept and present != shown(matched.sources):
        return "a translation"
    versions: list[Mapping[str, str]] = [each.forms for each in matched.all_versions]
    versions += [matched.sources, outcome.texts if outcome else {}]
    known = {text for forms in versions for text in shown(forms).values()}
    return "a translation" if any(text.strip() and text not in known for text in present.values()) else None

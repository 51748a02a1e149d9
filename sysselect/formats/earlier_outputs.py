"""Which of a job's files are not an engine's, but the team's own or an earlier output that people have worked on."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from sysselect.dataset import Segment
from sysselect.features.exceptions import InputError

TEAM = "team"
"""The system name by which a user says that a file is the team's own."""


def earlier_outputs(marks: Mapping[str, str | None]) -> set[str]:
    """Give the systems whose files we wrote, going by the mark of ours that each file has, if any.

    Engines that fill the gaps of an earlier output pass its mark on, so a mark that most files share tells nothing.
    """
    counts = Counter(marks.values())
    return {name for name, mark in marks.items() if mark and 2 * counts[mark] <= len(marks)}


def standing(segment: Segment, has_doubts: bool) -> Segment:
    """Protect a `segment` that has one of our own choices as its text, unless that is blank or still `has_doubts`.

    A reviewer may have preferred another engine's text, so the engines do not compete again.
    """
    return segment if has_doubts or not segment.texts[0].strip() else replace(segment, protected=True, finished=True)


def lost_work(path: object, finding: str) -> InputError:
    """Give the refusal to replace the file at `path`, with the `finding` of what would be lost."""
    return InputError(
        f"cannot write {path}: {finding}; to keep its translations, give it among the systems as {TEAM}={path} "
        "and write to another file, or delete it if it holds nobody's work"
    )

"""Which of a job's files are not an engine's, but the team's own or an earlier output that people have worked on."""

from collections import Counter
from collections.abc import Mapping

TEAM = "team"
"""The system name by which a user says that a file is the team's own."""


def earlier_outputs(marks: Mapping[str, str | None]) -> set[str]:
    """Give the systems whose files we wrote, going by the mark of ours that each file has, if any.

    Engines that fill the gaps of an earlier output pass its mark on, so a mark that most files share tells nothing.
    """
    counts = Counter(marks.values())
    return {name for name, mark in marks.items() if mark and 2 * counts[mark] <= len(marks)}

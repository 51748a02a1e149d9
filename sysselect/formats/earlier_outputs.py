"""Which of a job's files are not an engine's, but the team's own or an earlier output that people have worked on."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from sysselect.dataset import Segment
from sysselect.formats.files import InputFile, content_of
from sysselect.formats.names import ENGINE_PREFIX
from sysselect.formats.registry import ReadRequest
from sysselect.formats.stamps import Stamp
from sysselect.progress import log

TEAM = "team"
"""The system name by which a user says that a file is the team's own."""


def earlier_outputs(marks: Mapping[str, str | None], request: ReadRequest) -> set[str]:
    """Give the systems of a `request` whose files we wrote, going by the `marks` of ours that the files have.

    Engines that fill the gaps of an earlier output pass its mark on, so a mark that most files share tells nothing.
    """
    counts = Counter(marks.values())
    earlier = set()
    files = dict(request.files)
    for name, mark in marks.items():
        # The team's catalog may be given as the source.
        file = files.get(name) or request.source
        if file and mark and 2 * counts[mark] <= len(marks) and file.name not in request.engines:
            earlier.add(name)
            if request.protect:
                log.info(
                    f"{file} is an earlier output, so its finished translations stay; "
                    f"as {ENGINE_PREFIX}NAME={file} it would compete as an engine."
                )
    return earlier


def draft_holders(files: Mapping[str, InputFile], earlier: Collection[str]) -> list[str]:
    """Give the systems whose `files` may have a person's unfinished texts: the team, and then the `earlier` outputs.

    A file has none if its stamp shows that we made it of the engines' texts, and that nobody has changed it.
    """
    names = sorted(files.keys() & {TEAM, *earlier}, key=lambda name: (name != TEAM, name))
    all_machine = Stamp(is_untouched=True, human_checksum=0)
    return [name for name in names if Stamp.of(content_of(files[name])) != all_machine]


def with_team_text(segment: Segment, text: str) -> Segment:
    """Give a `segment` with the team's `text` as its only candidate, unless that is blank or it is protected."""
    if segment.protected or not text.strip():
        return segment
    systems = None if segment.systems is None else [TEAM]
    scores = {name: [math.nan] for name in segment.scores}
    return replace(segment, texts=[text], systems=systems, scores=scores, protected=True, finished=True)


def standing(segment: Segment, has_doubts: bool) -> Segment:
    """Protect a `segment` that has one of our own choices as its text, unless that is blank or still `has_doubts`.

    A reviewer may have preferred another engine's text, so the engines do not compete again.
    """
    return segment if has_doubts or not segment.texts[0].strip() else replace(segment, protected=True, finished=True)

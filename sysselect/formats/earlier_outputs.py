"""Which of a job's files are not an engine's, but the team's own or an earlier output that people have worked on."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from sysselect.dataset import DRAFT, Segment
from sysselect.formats.files import InputFile, content_of
from sysselect.formats.names import ENGINE_PREFIX
from sysselect.formats.registry import ReadRequest
from sysselect.formats.stamps import Stamp
from sysselect.progress import log

TEAM = "team"
"""The system name by which a user says that a file is the team's own."""

# Chinese and Japanese have no spaces, so each of their characters stands for a word.
_WORD = re.compile(r"[^\W\u3000-\u9fff]+|\S")


def as_team(name: str) -> str:
    """Give a system's `name` as it was typed, but the team's in lower case."""
    return TEAM if str(name).casefold() == TEAM else name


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


def with_team_text(segment: Segment, text: str, row: Segment) -> Segment:
    """Give a `segment` with the team's `text` as its only candidate, unless that is blank or another is signed off.

    `row` is the segment as the team's file has it. Its doubts stay if the text is still the doubted engine's. A draft
    is no engine's text, so nothing shows whether it was changed, and it stays one until its doubt is removed.
    """
    if (segment.protected and not segment.finished) or not text.strip():
        return segment
    doubts = row.open_doubts
    if doubts and not _is_engines(text, segment, row.doubted_system):
        doubts = DRAFT if DRAFT in doubts else ""
    # The text may still be ours, if the engines have changed.
    segment = replace(segment, has_gap=False, open_doubts=doubts, may_be_engines=bool(row.open_doubts))
    passed_over = segment.passed_over or engine_texts(segment)
    systems = None if segment.systems is None else [TEAM]
    scores = {name: [math.nan] for name in segment.scores}
    return replace(
        segment, texts=[text], systems=systems, scores=scores, protected=True, finished=True, passed_over=passed_over
    )


def engine_texts(segment: Segment) -> dict[str, str]:
    """Give the texts of a `segment` by their systems, without the team's."""
    return {name: text for name, text in zip(segment.names, segment.texts, strict=True) if name != TEAM}


def _is_engines(text: str, segment: Segment, system: str | None) -> bool:
    """Tell whether a `text` may still be the one that we gave a `system`'s name, as it came, mended or fused.

    Any engine will do if the `segment` lacks that system. The memory's text is not at hand, so it may be any.
    """
    # These modules are slow to load, and reading seldom needs them.
    from sysselect.features.memory.units import MEMORY_SYSTEM
    from sysselect.features.mending import mend_segment

    engines = engine_texts(segment)
    if system == MEMORY_SYSTEM and system not in engines:
        return True
    names = list(engines)
    mended = mend_segment(list(engines.values()), segment.source)
    versions = [*engines.items(), *((names[place], each.text) for place, each in mended.items())]
    if holders := {name for name, each in versions if each.split() == text.split()}:
        return system in holders or system not in engines
    return _word_runs(text) <= {run for _, each in versions for run in _word_runs(each)}


def _word_runs(text: str) -> set[tuple[str, ...]]:
    """Give the runs of three words in a `text`, with its ends. Fusing makes none that no candidate has."""
    words = ["", *_WORD.findall(text), ""]
    return set(zip(words, words[1:], words[2:], strict=False))


def standing(segment: Segment, has_doubts: bool) -> Segment:
    """Protect a `segment` that has one of our own choices as its text, unless that is blank or still `has_doubts`.

    A reviewer may have preferred another engine's text, so the engines do not compete again.
    """
    return segment if has_doubts or not segment.texts[0].strip() else replace(segment, protected=True, finished=True)


def as_team_row(segment: Segment, doubts: str, system: str | None) -> Segment:
    """Give a `segment` of the team's file with the `doubts` that it has about the text of a `system`, unless blank."""
    return replace(segment, open_doubts=doubts.strip(), doubted_system=system) if segment.texts[0].strip() else segment

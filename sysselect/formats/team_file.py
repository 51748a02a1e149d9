"""The team's file beside systems in another format, such as an edited table of choices beside the table of systems."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import starmap

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import TEAM, with_team_text
from sysselect.formats.files import InputFile
from sysselect.formats.registry import TABLE, TEXT, ReadRequest, format_of
from sysselect.formats.side_by_side import in_step
from sysselect.formats.team_rows import TeamRow
from sysselect.formats.text import lines_of

Pairs = Iterator[tuple[Segment, Segment | None]]
"""Each segment of the job, with the team's if it has one."""


def join_team_file(job: Dataset, job_name: str, file: InputFile, request: ReadRequest) -> Dataset:
    """Keep the texts of the team's `file` in a `job` that messages call `job_name`.

    They are matched by id if both have ids, and otherwise by their order.
    """
    # That module is slow to load, and few jobs need it.
    from sysselect.formats.team_checks import check_team_file

    if TEAM in job.systems:
        raise InputError(f"{job_name} already has the system {TEAM}, so {file} cannot be named so")
    job_has_ids = _has_ids(job)
    team = _read(file, replace(request, files=[(TEAM, file)], source=None, references=(), text_systems=()), job_has_ids)
    # A document that was made from another format numbers its segments anew.
    is_by_id = job_has_ids and (team.template is None or format_of(file) is TABLE) and _has_ids(team)

    def pairs() -> Pairs:
        if is_by_id:
            return _by_id(job, job_name, team, file)
        return in_step((job_name, job.segments()), (str(file), team.segments()))

    def row(segment: Segment, own: Segment | None) -> TeamRow:
        own = own or Segment([""])
        source = own.source if segment.source is None else _plain(job, segment, segment.source)
        engines = [_plain(job, segment, text) for text in segment.texts]
        # Where both sides have the source, that shows any slip.
        is_placed = is_by_id or bool(own.source and segment.source)
        return TeamRow(own.texts[0], source, engines, segment.id, may_have_slipped=not is_placed)

    request = request.in_languages(job.source_language, job.target_language)
    is_gap = check_team_file(starmap(row, pairs()), str(file), request)

    def segments() -> Iterator[Segment]:
        for line, (segment, own) in enumerate(pairs(), 1):
            if own is None or not own.texts[0].strip() or is_gap(row(segment, own)):
                yield segment
                continue
            if _differ(own.source, segment.source and _plain(job, segment, segment.source)):
                raise InputError(
                    f"segment {segment.id or line} has another source in {file} ({own.source!r:.60}) than in "
                    f"{job_name}; correct that source to keep its text, or empty the text to let the engines fill it"
                )
            # A text that is still an engine's gets back the tags that its file had no room for.
            text = next((each for each in segment.texts if _plain(job, segment, each) == own.texts[0]), own.texts[0])
            yield with_team_text(segment, text, own)

    return replace(job, segments=segments, systems=tuple(sorted([*job.systems, TEAM])) if job.systems else ())


def _read(file: InputFile, request: ReadRequest, job_has_ids: bool) -> Dataset:
    found = format_of(file)
    if found is TEXT:
        return Dataset(lambda: (Segment([line]) for line in lines_of(file)))
    if found is TABLE and job_has_ids:
        from sysselect.formats.systems_table import read_table

        team = read_table(request, by_id=True)
        if _has_ids(team):
            return team
    return found.read(request)


def _has_ids(dataset: Dataset) -> bool:
    return any(segment.id for segment in dataset.segments())


def _by_id(job: Dataset, job_name: str, team: Dataset, file: InputFile) -> Pairs:
    """Pair the segments of a `job` with those of the `team`, and refuse a text of the team's that has no place."""
    waiting = dict(_with_keys(team.segments()))
    for key, segment in _with_keys(job.segments()):
        yield segment, waiting.pop(key, None)
    for segment in waiting.values():
        if segment.texts[0].strip():
            raise InputError(
                f"{file} has a text for the id {segment.id!r:.60}, which {job_name} lacks; "
                "correct the id, or empty the text if it is no longer needed"
            )


def _with_keys(segments: Iterable[Segment]) -> Iterator[tuple[tuple[str, int], Segment]]:
    """Give each of the `segments` after its id and the count of that id so far, since a table may repeat one."""
    uses: Counter[str] = Counter()
    for segment in segments:
        name = (segment.id or "").strip()
        uses[name] += 1
        yield (name, uses[name]), segment


def _plain(job: Dataset, segment: Segment, text: str) -> str:
    return job.template.plain(segment, text) if job.template else text


def _differ(one: str | None, other: str | None) -> bool:
    """Tell whether two sources are both known, and differ in more than spacing and the spelling of accents."""
    if one is None or other is None:
        return False
    return unicodedata.normalize("NFC", one).split() != unicodedata.normalize("NFC", other).split()

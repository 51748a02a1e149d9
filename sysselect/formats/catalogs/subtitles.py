"""SRT and WebVTT. Cues are matched by their timing, since engines renumber them.

Subtitle libraries lose cues' ids, settings and comments, or pass over a damaged cue, so the blocks are kept as text.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Key, Outcome
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import MARK, FileText, NoteStyle, encoded
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.files import InputFile
from sysselect.formats.stamps import STAMP

# A cue whose two ends have moved by less than this share of its length has been neither merged nor split.
MAX_NUDGE = 0.5

_NOTES = NoteStyle("NOTE ")
_ARROW = "-->"
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)[,.](\d{1,3})"
_CUE = re.compile(rf"(?P<id>(?!.*{_ARROW}).*\n)?(?P<timing>[ \t]*{_TIME} *{_ARROW} *{_TIME}(?!\d).*\n)")
_BLOCK = re.compile(r"(?m)(?:^[ \t]*+[^ \t\n].*\n)+")
# In WebVTT a line of spaces belongs to its cue, as in YouTube's captions, unless a new block plainly follows it.
_BLOCK_WITH_SPACES = re.compile(
    rf"(?m)(?:^[ \t]*+[^ \t\n].*\n(?:[ \t]++\n(?=[ \t]*+[^ \t\n])(?!NOTE\s|STYLE\s|REGION\s|(?:.+\n)?.*{_ARROW}))?)+"
)
_WEBVTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\s")
_LANGUAGE = re.compile(r"(?m)^Language: *(\S+)")
_STAMP = re.compile(rf"NOTE\s+{MARK}\s+({STAMP.pattern})\s*")
_BARE_SIGN = re.compile(r"&(?!#?\w+;)|<(?![/\w][^<>]*>)")


@dataclass(frozen=True)
class _Cue:
    """What a cue has beside its text. The times are in milliseconds."""

    id_line: str
    timing_line: str
    start: int
    end: int


def _parse(file: InputFile, is_webvtt: bool) -> Catalog:
    decoded = FileText.of(file)
    if is_webvtt and not decoded.text.lstrip().startswith("WEBVTT"):
        raise file.error(1, "a WebVTT file starts with WEBVTT")
    entries: list[Entry] = []
    others: list[str] = []
    comments = []
    stamp = None
    timings: Counter[str] = Counter()
    for found in (_BLOCK_WITH_SPACES if is_webvtt else _BLOCK).finditer(decoded.text):
        line = decoded.line_at(found.start())
        block = found[0]
        if is_webvtt and (own := _STAMP.fullmatch(block)):
            stamp = own[1]
            continue
        if is_webvtt and _WEBVTT_BLOCK.match(block) and _ARROW not in block:
            others.append(f"{block}\n")
            comments += [block] if block.startswith("NOTE") else []
            continue
        match = _CUE.match(block)
        text = block[match.end() : -1] if match else ""
        if not match or (_ARROW in text and _CUE.search(text + "\n")):
            raise file.error(line, "this is no cue; each has one line of timing, and a blank line only at its end")
        cue = _Cue(
            match["id"] or "", match["timing"], _time(*match.group(3, 4, 5, 6)), _time(*match.group(7, 8, 9, 10))
        )
        timing = f"{cue.start / 1000:.3f}-{cue.end / 1000:.3f}"
        # Two speakers' cues may have the same timing.
        timings[timing] += 1
        name = timing if timings[timing] == 1 else f"{timing}#{timings[timing]}"
        taken = [_NOTES.take(each) for each in others]
        lead = "".join(rest for rest, _ in taken if rest.strip())
        notes = [note for _, own in taken for note in own]
        entries.append(Entry((name,), name, line, {ONLY: text}, lead=lead, notes=notes, detail=cue))
        others = []
    catalog = decoded.catalog(entries, "".join(others), comments)
    catalog.stamp = stamp
    language = _LANGUAGE.search(catalog.head.partition("\n\n")[0])
    catalog.language = language[1] if language else None
    return catalog


def _time(hours: str | None, minutes: str, seconds: str, fraction: str) -> int:
    return ((int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))


def _align(engines: Sequence[Catalog], references: Sequence[Catalog], source: Catalog | None, _: str | None) -> None:
    """Give all files the team's timing. Refuse other cues that were retimed, since their words would show twice."""
    catalogs = [*filter(None, [source]), *engines, *references]
    if team := next((each for each in engines if each.is_teams), None):
        for catalog in catalogs:
            _follow(team, catalog)
    first, *others = catalogs
    known = {key: (first, entry) for key, entry in first.entries.items()}
    for catalog in others:
        added = {key: (catalog, entry) for key, entry in catalog.entries.items() if key not in known}
        lacking = [each for key, each in known.items() if key not in catalog.entries]
        cues = sorted([*added.values(), *lacking], key=lambda each: each[1].detail.start)
        for (one_file, one), (other_file, other) in pairwise(cues):
            if (one_file is catalog) != (other_file is catalog) and other.detail.start < one.detail.end:
                if (one_file.is_teams or other_file.is_teams) and not _overlap_mostly(one.detail, other.detail):
                    continue
                cause = f"this cue is timed differently in {one_file.file}, line {one.line}; give both the same timing"
                remedy = "" if team else f", or give a person's file as {TEAM}=PATH"
                raise other_file.file.error(other.line, cause + remedy)
        known |= added


def _follow(team: Catalog, catalog: Catalog) -> None:
    """Give a `catalog`'s cues the `team`'s timing, and drop those that the team has merged or split."""
    teams_runs = _unshared_runs(team, catalog)
    entries = dict(catalog.entries)
    for place, run in _unshared_runs(catalog, team).items():
        retimed = teams_runs.get(place, [])
        if len(retimed) == len(run):
            pairs = list(zip(run, retimed, strict=True))
        else:
            pairs = list(_nudged(run, retimed))
            paired = {old.key for old, _ in pairs}
            shown = [each.detail for each in retimed if not each.is_blank]
            for old in run:
                if old.key not in paired and _is_mostly_covered(old.detail, shown):
                    del entries[old.key]
        for old, new in pairs:
            entries[old.key] = replace(old, key=new.key, name=new.name, detail=new.detail)
    catalog.entries = {each.key: each for each in entries.values()}


def _nudged(run: Sequence[Entry], retimed: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Pair the cues of a `run` with the `retimed` ones that start and end at about the same times."""
    starts = [each.detail.start for each in retimed]
    for old in run:
        leeway = MAX_NUDGE * (old.detail.end - old.detail.start)
        place = bisect_left(starts, old.detail.start - leeway)
        for new in retimed[place : place + 1]:
            change = abs(new.detail.start - old.detail.start) + abs(new.detail.end - old.detail.end)
            if change < leeway:
                yield old, new


def _unshared_runs(catalog: Catalog, other: Catalog) -> dict[Key | None, list[Entry]]:
    """Give the cues of a `catalog` whose timing the `other` lacks, by the last cue before them that both have."""
    runs = defaultdict(list)
    last = None
    for key, entry in catalog.entries.items():
        if key in other.entries:
            last = key
        else:
            runs[last].append(entry)
    return runs


def _is_mostly_covered(cue: _Cue, others: Sequence[_Cue]) -> bool:
    covered = sum(max(0, min(cue.end, each.end) - max(cue.start, each.start)) for each in others)
    return 2 * covered > cue.end - cue.start


def _overlap_mostly(one: _Cue, other: _Cue) -> bool:
    return _is_mostly_covered(one, [other]) or _is_mostly_covered(other, [one])


def _render(base: Catalog, outcomes: Sequence[Outcome], is_webvtt: bool) -> bytes:
    shown = [each for each in outcomes if each.texts or each.is_untouched]
    has_other_cues = [each.place.key for each in shown] != list(base.entries)
    if has_other_cues:
        shown.sort(key=lambda each: each.place.detail.start)
    pieces = [base.head]
    for number, outcome in enumerate(shown, 1):
        cue = outcome.place.detail
        id_line = f"{number}\n" if has_other_cues and not is_webvtt else cue.id_line
        if outcome.place.key in base.entries:
            pieces.append(base.entries[outcome.place.key].lead)
        if is_webvtt:
            # SRT has no comments: whatever is in a cue is shown.
            pieces += [f"{_NOTES.lines([note])}\n" for note in outcome.notes]
        pieces += [id_line, cue.timing_line, _text(outcome, is_webvtt), "\n"]
    pieces.append(base.tail)
    if is_webvtt and base.stamp:
        pieces.append(f"{_NOTES.lines([base.stamp])}\n")
    text = "".join(pieces)
    return encoded(text.removesuffix("\n") if is_webvtt else text, base)


def _text(outcome: Outcome, is_webvtt: bool) -> str:
    """Give a cue's lines. A blank one would end the cue, and an arrow would start another."""
    text = outcome.texts[ONLY]
    blanks = "" if is_webvtt and outcome.is_verbatim else " \t"
    if not outcome.is_verbatim:
        text = text.replace("\r", "\n").replace(_ARROW, "--&gt;" if is_webvtt else "->")
        if is_webvtt:
            text = _BARE_SIGN.sub(lambda sign: "&amp;" if sign[0] == "&" else "&lt;", text)
    return "".join(f"{line}\n" for line in text.split("\n") if line.strip(blanks))


def _set_language(catalog: Catalog, tag: str) -> None:
    catalog.head = _LANGUAGE.sub(f"Language: {tag}", catalog.head, count=1)


SRT = CatalogFormat(partial(_parse, is_webvtt=False), partial(_render, is_webvtt=False), _align, is_running_text=True)
WEBVTT = CatalogFormat(
    partial(_parse, is_webvtt=True), partial(_render, is_webvtt=True), _align, _set_language, is_running_text=True
)

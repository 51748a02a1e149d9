"""An output that a person has edited may come back among the systems. The engines must not outvote its edits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import sqrt
from pathlib import Path

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import TEAM, engine_texts, with_team_text
from sysselect.formats.names import ENGINE_PREFIX
from sysselect.formats.receipts import Receipt, checksum
from sysselect.formats.registry import ReadRequest
from sysselect.formats.team_rows import TeamRow

# So many segments show plainly whether a file is made of the others' texts.
SEGMENTS_TO_COMPARE = 2_000
# Where all the other systems differ, an engine has the text of one of them less often than this, even on short strings.
MAX_CHANCE_BESIDE_TWO = 0.85
MAX_CHANCE_BESIDE_MORE = 0.65
# A count must exceed what that chance gives by so many standard deviations.
DEVIATIONS = 2.5
# A file that shares more of those texts with one system is a variant of that system.
MAX_SHARE_OF_ONE = 0.9
# Where most engines had another text than the chosen one, a further engine seldom has just that one so often.
MIN_SHARE_AS_CHOSEN = 0.75
MIN_SEGMENTS_AS_CHOSEN = 8


def minding_earlier_outputs(dataset: Dataset, paths: Mapping[str, str], keyed: Collection[str]) -> Dataset:
    """Give the `dataset` with a check that no edits can be outvoted in a file that is not the team's.

    `paths` are the systems' files by their names, and those in `keyed` are catalogs or XLIFF. An edit shows against a
    file's receipt, which for a renamed file is that of the job without it. A keyed file without one is judged by its
    texts; other files are not, since some of the systems in shared tasks do pick from the others' texts.
    """
    paths = {name: path for name, path in paths.items() if name != TEAM}
    receipts = {name: receipt for name, path in paths.items() if (receipt := Receipt.of(path))}
    unknown = {name: path for name, path in paths.items() if path in keyed and name not in receipts}
    of_jobs = Receipt.of_other_files(dataset.paths)
    suspects = {name: of_jobs[Path(path)] for name, path in paths.items() if Path(path) in of_jobs}
    is_checked = False

    def segments() -> Iterator[Segment]:
        nonlocal is_checked
        checked: Iterable[Segment] = dataset.segments()
        if not is_checked:
            if unknown:
                checked = _refusing_mixtures(checked, dataset.systems, unknown)
            renamed = {
                name: receipt
                for name, receipt in suspects.items()
                if name not in receipts and _has_choices_of(receipt, name, dataset)
            }
            for name, receipt in (receipts | renamed).items():
                if not receipt.is_all_machine:
                    checked = _refusing_contested_edits(checked, name, paths[name], receipt)
        yield from checked
        is_checked = True

    return replace(dataset, segments=segments)


def keeping_team_texts(dataset: Dataset, file: str, request: ReadRequest) -> Dataset:
    """Give the `dataset` with only the team's text where it has one. `file` and `request` are `check_team_file`'s."""
    # That module is slow to load, and few jobs need it.
    from sysselect.formats.team_checks import check_team_file

    request = request.in_languages(dataset.source_language, dataset.target_language)
    is_gap = check_team_file(map(_team_row, dataset.segments()), file, request)
    engines = set(dataset.systems) - {TEAM}

    def settled(segment: Segment) -> Segment:
        row = _team_row(segment)
        if row.text.strip() and not is_gap(row):
            return with_team_text(segment, row.text, segment)
        # A gap in the team's own file is no engine's failure.
        return segment.only(engines) or segment

    return replace(dataset, segments=lambda: map(settled, dataset.segments()))


def _team_row(segment: Segment) -> TeamRow:
    engines = list(engine_texts(segment).values())
    return TeamRow(_text_of(segment, TEAM), segment.source, engines, segment.id, may_have_slipped=True)


def _has_choices_of(receipt: Receipt, name: str, dataset: Dataset) -> bool:
    """Tell whether the system `name` is the output with this `receipt`, and not an engine that has joined the job."""
    contested = 0
    as_chosen = 0
    as_engines: Counter[str] = Counter()
    for chosen, segment in zip(receipt.texts[:SEGMENTS_TO_COMPARE], dataset.segments(), strict=False):
        engines = dict(zip(segment.names, map(checksum, segment.texts), strict=True))
        own = engines.pop(name, None)
        if engines and 2 * list(engines.values()).count(chosen) <= len(engines):
            contested += 1
            as_chosen += own == chosen
            as_engines.update(engine for engine, text in engines.items() if text == own)
    # A variant of the engine that mostly wins is closer to that engine than to the output. A pick is one segment.
    closest_engine = max(as_engines.values(), default=0)
    return as_chosen >= max(MIN_SEGMENTS_AS_CHOSEN, MIN_SHARE_AS_CHOSEN * contested, closest_engine - 1)


def _refusing_contested_edits(segments: Iterable[Segment], name: str, path: str, receipt: Receipt) -> Iterator[Segment]:
    """Pass the `segments` on, unless a text of the system `name` has rivals and its `receipt` shows an edit."""
    written = Counter(receipt.texts)
    written.subtract(receipt.texts[position] for position in receipt.human_positions)
    for line, segment in enumerate(segments, 1):
        text = _text_of(segment, name)
        if text.strip() and not segment.protected:
            written[checksum(text)] -= 1
            if written[checksum(text)] < 0 and len(set(segment.texts)) > 1:
                raise _refusal(path, f"is an earlier output that has been edited (segment {segment.id or line})")
        yield segment


def _refusing_mixtures(
    segments: Iterable[Segment], systems: Sequence[str], paths: Mapping[str, str]
) -> Iterator[Segment]:
    """Pass the `segments` on, unless one of the `systems` that have `paths` is made of the others' texts."""
    remaining = iter(segments)
    agreement = _Agreement()
    for segment in islice(remaining, SEGMENTS_TO_COMPARE):
        agreement.add(segment)
        yield segment
    mixtures = list(filter(agreement.is_mixture, systems))
    # Files that all look so are alike for another reason, such as a memory that filled most of each.
    if len(mixtures) == 1 and mixtures[0] in paths:
        raise _refusal(paths[mixtures[0]], "looks like an edited output, since nearly all its texts are other systems'")
    yield from remaining


class _Agreement:
    """Counts how often a system has another's text in the segments where all the others differ from each other.

    An output has one engine's text there, and now this engine's and now that one's. An engine mostly has its own.
    """

    def __init__(self) -> None:
        self._partners: dict[str, Counter[str]] = defaultdict(Counter)
        self._chances: dict[str, list[float]] = defaultdict(list)
        self._with_own_texts: set[str] = set()

    def add(self, segment: Segment) -> None:
        holders = defaultdict(list)
        for name, text in zip(segment.names, segment.texts, strict=True):
            if text.strip():
                holders[text.strip()].append(name)
        alone = [names[0] for names in holders.values() if len(names) == 1]
        shared = [names for names in holders.values() if len(names) > 1]
        self._with_own_texts.update(alone)
        chance = MAX_CHANCE_BESIDE_MORE if sum(map(len, holders.values())) > 3 else MAX_CHANCE_BESIDE_TWO
        if not shared and len(alone) > 2:
            for name in alone:
                self._chances[name].append(chance)
        elif alone and list(map(len, shared)) == [2]:
            [[one, other]] = shared
            for name, partner in ((one, other), (other, one)):
                self._partners[name][partner] += 1
                self._chances[name].append(chance)

    def is_mixture(self, name: str) -> bool:
        """Tell whether a system is made of the others' texts, with some of its own."""
        partners = self._partners[name]
        hits = partners.total()
        if name not in self._with_own_texts or max(partners.values(), default=0) >= MAX_SHARE_OF_ONE * hits:
            return False
        chances = self._chances[name]
        return hits > sum(chances) + DEVIATIONS * sqrt(sum(chance * (1 - chance) for chance in chances))


def _text_of(segment: Segment, name: str) -> str:
    return segment.texts[segment.names.index(name)] if name in segment.names else ""


def _refusal(path: str, finding: str) -> InputError:
    return InputError(
        f"{path} {finding}, and the engines could outvote the edits; write {TEAM}={path} to keep its "
        f"texts, or {ENGINE_PREFIX}NAME={path} to let it compete as an engine"
    )

"""Moses n-best lists, `0 ||| text ||| lm= -7.1 length= 0.8 0.1 ||| total`, and Moses' weight lines.

The values after the label `length=` are the scores `length_0`, `length_1` and so on.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from sysselect.dataset import MAX_CANDIDATES, MAX_CHARACTERS, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.registry import ReadRequest
from sysselect.formats.text import MAX_RECORD_CHARACTERS, lines_of, one_line, too_long

SEPARATOR = "|||"
UNLABELLED = "feature"
MAX_HELD_CHARACTERS = 4_000_000
"""A list up to this size is parsed once and held. A longer one is parsed on each pass, which keeps memory flat."""


class _Entry(NamedTuple):
    line: int
    characters: int
    segment: int
    text: str
    features: dict[str, list[float]]


def read_nbest(request: ReadRequest) -> Dataset:
    """Read a list whose segments all get every score that it has; one that an entry lacks is NaN."""
    file = request.file
    widths: dict[str, int] = {}
    held = []
    characters = 0
    for entry in _entries(file):
        characters += entry.characters
        if characters <= MAX_HELD_CHARACTERS:
            held.append(entry)
        for label, values in entry.features.items():
            if widths.setdefault(label, len(values)) != len(values):
                cause = f"{label}= has {len(values)} values here and {widths[label]} on earlier lines"
                raise file.error(entry.line, cause)
    absent = {label: [math.nan] * width for label, width in widths.items()}
    is_held = characters <= MAX_HELD_CHARACTERS
    if not is_held:
        held.clear()

    def segments() -> Iterator[Segment]:
        listed = held if is_held else _entries(file)
        for _, group in groupby(listed, attrgetter("segment")):
            entries = list(group)
            scores = {}
            for label, missing in absent.items():
                rows = (entry.features.get(label, missing) for entry in entries)
                for index, column in enumerate(zip(*rows, strict=True)):
                    scores[f"{label}_{index}"] = column
            yield Segment(tuple(entry.text for entry in entries), scores=scores)

    return Dataset(segments)


def format_nbest_entry(
    segment: int, text: str, names: Sequence[str], values: Iterable[float], total: float = 0.0
) -> str:
    """Give one entry without a line end: its segment, from 0, its text, its features' values by name, and their total.

    `|||` in the text is escaped as Moses does.
    """
    text = one_line(text).replace(SEPARATOR, "&#124;" * len(SEPARATOR))
    features = " ".join(_labelled(names, values))
    return f" {SEPARATOR} ".join((str(segment), text, features, repr(float(total))))


def format_weights(names: Sequence[str], weights: Iterable[float]) -> str:
    """Give Moses' weight lines, such as `length= 0.12 -0.3` for `length_0` and `length_1`, each with its end."""
    return "".join(f"{line}\n" for line in _labelled(names, weights))


def _labelled(names: Sequence[str], values: Iterable[float]) -> Iterator[str]:
    """Gather values under their labels, in the order of their numbers whatever the order of `names`."""
    groups: dict[str, list[tuple[int, float]]] = {}
    present = set(names)
    for name, value in zip(names, values, strict=True):
        label, _, index = name.rpartition("_")
        if not (index.isdecimal() and f"{label}_0" in present):
            label = name
            index = "0"
        groups.setdefault(label, []).append((int(index), float(value)))
    for label, group in groups.items():
        token = re.sub(r"[\s|]", "_", label)
        yield " ".join([f"{token}=", *(repr(value) for _, value in sorted(group))])


def _entries(file: InputFile) -> Iterator[_Entry]:
    current = -1
    count = 0
    for number, line in enumerate(lines_of(file, MAX_RECORD_CHARACTERS), 1):
        if not line.strip():
            continue
        fields = line.split(SEPARATOR)
        try:
            if len(fields) < 3 or not fields[0].strip().isdecimal():
                raise ValueError("an n-best entry is `segment number ||| text ||| features ||| total`")
            segment = int(fields[0])
            text = fields[1].strip(" ")
            if segment == current + 1:
                current = segment
                count = 0
            elif segment != current:
                raise ValueError(
                    f"segment {segment} stands where {current + 1} is due; "
                    "entries must be grouped by segment and numbered from 0 without gaps"
                )
            count += 1
            if count > MAX_CANDIDATES:
                raise ValueError(f"segment {segment} is over the limit of {MAX_CANDIDATES:,} candidates")
            if len(text) > MAX_CHARACTERS:
                raise ValueError(too_long())
            features = _features(fields[2])
        except ValueError as error:
            raise file.error(number, str(error)) from error
        yield _Entry(number, len(line), segment, text, features)
    if current < 0:
        raise InputError(f"{file} has no n-best entries")


def _features(field: str) -> dict[str, list[float]]:
    """Read `a= 1 2`, the older `a: 1 2`, `a=1`, and values without a label."""
    features: dict[str, list[float]] = {}
    label = UNLABELLED
    for token in field.split():
        if token[-1] in "=:":
            label = token[:-1] or UNLABELLED
            features.setdefault(label, [])
            continue
        if "=" in token:
            label, _, token = token.rpartition("=")
        try:
            value = float(token)
        except ValueError:
            raise ValueError(f"the feature value {token!r} is not a number") from None
        if not math.isfinite(value):
            raise ValueError(f"the feature value {token!r} is not finite")
        features.setdefault(label, []).append(value)
    return features

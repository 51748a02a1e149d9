"""Whether a unit of the memory is meant for the place that a segment has: "Book" may be a noun or a verb."""

from dataclasses import dataclass
from enum import IntEnum

from sysselect.features.memory.units import TranslationUnit, without_codes
from sysselect.features.patterns import lazy_pattern

# A label of so many words may mean several things, and a longer text explains itself. Bytes weigh dense scripts more.
MAX_LABEL_WORDS = 3
MAX_LABEL_BYTES = 30

# An id with a digit may be a running number, a time or a hash, which says nothing of the meaning.
_KEY = lazy_pattern(r"([^\s\d\[]+)(?:\[[a-z]+\])?")


class ContextFit(IntEnum):
    """How a unit's context fits a segment's, from the best to the worst."""

    SAME_ID = 0
    SAME = 1
    OPEN = 2
    """Neither has a context, or the source needs none."""
    UNSURE = 3
    """Only one of them has a context, and the source may mean several things."""
    OTHER = 4


@dataclass(frozen=True)
class _Place:
    """What a file says about where a text is used."""

    context: str | None = None
    key: str | None = None

    @classmethod
    def named(cls, name: str | None, source: str, target: str | None = None) -> "_Place":
        """Read an id. That of a PO entry is its message, after the context and a bar if it has one."""
        if not name or name in (source, target):
            return cls()
        bars = source.count("|")
        context, *message = name.rsplit("|", bars + 1)
        if len(message) > bars:
            return cls(context=context)
        key = _KEY.fullmatch(name)
        return cls(key=key[1] if key else None)

    @property
    def names(self) -> set[str]:
        return {name.strip().casefold() for name in (self.context, self.key) if name}


def fit_of(unit: TranslationUnit, source: str, segment_id: str | None) -> ContextFit:
    """Tell how well a `unit` that matches a `source` fits the segment with that source and a `segment_id`.

    A context is written to tell meanings apart. Every string of a catalog has a key, so only a label's counts.
    """
    if unit.is_of_other_region:
        return ContextFit.OTHER
    ours = _Place.named(segment_id, source)
    named = _Place.named(unit.id, unit.source, unit.target)
    theirs = _Place(unit.context or named.context, named.key)
    if unit.id is not None and unit.id == segment_id:
        return ContextFit.SAME_ID
    if ours.names & theirs.names:
        return ContextFit.SAME
    if ours.context and theirs.context:
        return ContextFit.OTHER
    if not _is_label(source) or not (ours.names or theirs.names):
        return ContextFit.OPEN
    return ContextFit.OTHER if ours.key and theirs.key else ContextFit.UNSURE


def _is_label(source: str) -> bool:
    text = without_codes(source)
    return len(text.split()) <= MAX_LABEL_WORDS and len(text.encode(errors="replace")) <= MAX_LABEL_BYTES

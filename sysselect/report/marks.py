"""The badges of a report: which candidates get them, and what each one means."""

from collections.abc import Sequence

from sysselect.features.guards import Fault, fault_names
from sysselect.selection.choices import Selection, has_blank_source
from sysselect.selection.doubts import UNSETTLED_FACT, describe_flags

# The sentence for a blank choice speaks of all the engines, which is not true of one candidate.
_BLANK = "The engine gave no text."


def is_contested(selection: Selection) -> bool:
    """Tell whether the engines competed for a segment, as they do not for a protected text or a blank source."""
    return not (selection.segment.protected or has_blank_source(selection.segment))


def warnings_of(selection: Selection) -> Sequence[str]:
    """Say why a person should check a choice. A signed-off text has no doubts, but is flagged if it has a gap."""
    return selection.doubts or describe_flags(selection.flags)


def is_disputed(selection: Selection) -> bool:
    """Tell whether a fact of the choice is in doubt. A dispute that the checks have settled is none for a reviewer."""
    return UNSETTLED_FACT in selection.doubts


def faults_of(selection: Selection, place: int) -> list[str]:
    """Name the faults of the candidate at a `place`. Where nothing was to be translated, nothing is a fault."""
    faults = selection.candidate_faults[place]
    return fault_names(faults) if faults and is_contested(selection) else []


def fault_meanings() -> dict[str, str]:
    """Give a sentence for each fault, by its name."""
    names = fault_names(~Fault(0))
    return dict(zip(names, describe_flags(names), strict=True)) | {"blank": _BLANK}

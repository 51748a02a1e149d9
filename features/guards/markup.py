"""Finding candidates that break the source's placeholders or tags."""

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection
from sysselect.features.text.placeholders import BROKEN


def _find(inspection: Inspection) -> BoolArray:
    return inspection.analysis.markup_damage == BROKEN


MARKUP = Guard(Fault.MARKUP, _find)

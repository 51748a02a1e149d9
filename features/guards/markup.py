"""Finding candidates that lose, break or invent a placeholder, a tag or an address."""

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection
from sysselect.features.placeholders import Damage


def _find(inspection: Inspection) -> BoolArray:
    return inspection.analysis.markup_damage == Damage.BROKEN


MARKUP = Guard(Fault.MARKUP, _find, needs_source=True)

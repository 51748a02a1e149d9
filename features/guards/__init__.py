"""The guards, which find the candidates that are broken whatever a model thinks of them.

To add one, write its module and list it here.
"""

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.guards.asides import ASIDES
from sysselect.features.guards.base import Fault, Inspection, fault_names
from sysselect.features.guards.copies import COPIES
from sysselect.features.guards.language import FOREIGN_SCRIPT, FOREIGN_WORDS
from sysselect.features.guards.loops import LOOPS
from sysselect.features.guards.markup import MARKUP
from sysselect.features.guards.norms import Norms
from sysselect.features.guards.truncation import TRUNCATION
from sysselect.features.guards.unrelated import UNRELATED

__all__ = ["GUARDS", "Fault", "fault_names", "find_faults"]

# They run in this order, and a candidate that one of them faults is no peer for the later ones.
GUARDS = (COPIES, LOOPS, FOREIGN_SCRIPT, FOREIGN_WORDS, TRUNCATION, UNRELATED, ASIDES, MARKUP)


def find_faults(analysis: Analysis, norms: Norms, voters: BoolArray) -> IntArray:
    """Give each candidate its set of faults. A blank has that one fault, even with the guards turned off."""
    blank = analysis.candidates.sizes == 0
    faults = blank * int(Fault.BLANK)
    for guard in GUARDS if analysis.settings.guards else ():
        found = guard.find(Inspection(analysis, norms, voters, faults))
        faults = faults | found * int(guard.fault)
    return np.where(blank, int(Fault.BLANK), faults)

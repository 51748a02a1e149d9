"""The guards, which find the candidates that are broken whatever a model thinks of them.

To add one, write its module and list it here.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.guards.asides import ASIDES
from sysselect.features.guards.base import Fault, Inspection, Verdict, fault_names
from sysselect.features.guards.copies import COPIES
from sysselect.features.guards.glossary import TermUse, term_uses
from sysselect.features.guards.habits import Habits
from sysselect.features.guards.language import FOREIGN_SCRIPT, FOREIGN_WORDS
from sysselect.features.guards.layout import LAYOUT
from sysselect.features.guards.lookalikes import LOOKALIKES
from sysselect.features.guards.loops import LOOPS
from sysselect.features.guards.markup import MARKUP
from sysselect.features.guards.negation import NEGATION
from sysselect.features.guards.norms import Norms
from sysselect.features.guards.number_words import NUMBER_WORDS
from sysselect.features.guards.numbers import NUMBERS
from sysselect.features.guards.omissions import OMISSIONS
from sysselect.features.guards.refusals import REFUSALS
from sysselect.features.guards.stock import STOCK_REPLIES
from sysselect.features.guards.symbols import EMOJI, GARBLED, TERMINAL_CODES
from sysselect.features.guards.truncation import TRUNCATION
from sysselect.features.guards.unrelated import LIKELY_UNRELATED, UNRELATED
from sysselect.features.guards.untranslated import UNTRANSLATED

__all__ = ["GUARDS", "Fault", "Findings", "fault_names", "run_guards"]

# They run in this order, and a candidate that one of them faults is no peer for the later ones.
GUARDS = (
    STOCK_REPLIES,
    REFUSALS,
    COPIES,
    LOOPS,
    FOREIGN_SCRIPT,
    FOREIGN_WORDS,
    OMISSIONS,
    TRUNCATION,
    UNRELATED,
    UNTRANSLATED,
    LOOKALIKES,
    ASIDES,
    NUMBERS,
    NUMBER_WORDS,
    NEGATION,
    GARBLED,
    MARKUP,
    TERMINAL_CODES,
    EMOJI,
    LAYOUT,
    LIKELY_UNRELATED,
)
# A lapse that these guards find changes what the text says, so it is worse than the wrong word for a term.
OF_MEANING = Fault.OMISSION | Fault.NEGATION | Fault.NUMBER


@dataclass(frozen=True)
class Findings:
    """What all the guards together say of each candidate."""

    faults: IntArray
    """Its set of faults."""
    lapses: IntArray
    """How many likely errors it has."""
    suspicions: IntArray
    """The set of faults that those are likely cases of."""
    dissent: BoolArray
    """Whether it differs from the source or from other candidates on a fact."""
    grave_lapses: IntArray
    """How many of its lapses are omissions, numbers or negations."""
    terms: Mapping[int, TermUse]
    """What it makes of the glossary, if that has a say in its segment."""


def run_guards(analysis: Analysis, norms: Norms, habits: Habits, voters: BoolArray) -> Findings:
    """Run each guard whose fault is not tolerated. A blank has that one fault, even with the guards turned off."""
    settings = analysis.settings
    blank = analysis.candidates.sizes == 0
    faults = blank * int(Fault.BLANK)
    lapses = np.zeros(len(blank), np.int64)
    suspicions = np.zeros_like(lapses)
    grave_lapses = np.zeros_like(lapses)
    dissent = np.zeros(len(blank), bool)
    for guard in GUARDS if settings.guards else ():
        if guard.fault & settings.tolerated or (guard.needs_source and analysis.corpus.sources is None):
            continue
        found = guard.find(Inspection(analysis, norms, voters, faults, lapses, habits))
        if isinstance(found, Verdict):
            lapses = lapses + found.lapses
            suspicions |= (found.lapses > 0) * int(guard.fault)
            if guard.fault & OF_MEANING:
                grave_lapses += found.lapses
            dissent |= found.dissent
            found = found.faulty
        faults = faults | found * int(guard.fault)
    terms = term_uses(analysis.corpus, settings, habits)
    return Findings(np.where(blank, int(Fault.BLANK), faults), lapses, suspicions, dissent, grave_lapses, terms)

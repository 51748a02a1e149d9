"""The feature groups. To add one, write its module and list it here."""

from collections.abc import Sequence
from typing import Any

from sysselect.features.analysis import Analysis
from sysselect.features.exceptions import InputError
from sysselect.features.groups.agreement import CROSS_BLEU, LENGTH, PAIRWISE
from sysselect.features.groups.base import Group
from sysselect.features.groups.errors import ERRORS
from sysselect.features.groups.ibm1 import IBM1
from sysselect.features.groups.lm import LM
from sysselect.features.groups.outside import EMBEDDINGS, SCORES
from sysselect.features.groups.parse import PARSE
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.groups.prior import PRIOR
from sysselect.features.groups.source import SOURCE
from sysselect.features.groups.systems import SYSTEMS

_ALL: tuple[Group[Any], ...] = (
    CROSS_BLEU, PAIRWISE, SYSTEMS, LENGTH, ERRORS, LM, IBM1, SOURCE, POSTERIOR, PRIOR, PARSE, SCORES, EMBEDDINGS
)  # fmt: skip
GROUPS = {group.name: group for group in _ALL}
SETS = {"default": tuple(GROUPS), "paper": ("cross-bleu", "length", "errors", "lm", "ibm1", "parse")}


def choose_groups(names: Sequence[str], analysis: Analysis) -> tuple[str, ...]:
    """Resolve the names of groups and sets. A set gives what the input allows; a group must be possible."""
    if analysis.settings.source_parser and not analysis.settings.parser:
        raise InputError("--source-parser needs --parser, since its features are ratios")
    chosen = set()
    for name in [names] if isinstance(names, str) else names:
        if name in SETS:
            chosen |= {member for member in SETS[name] if GROUPS[member].available(analysis)}
        elif name not in GROUPS:
            raise InputError(f"there is no feature group {name!r}; choose from {', '.join([*SETS, *GROUPS])}")
        elif not GROUPS[name].available(analysis):
            raise InputError(f"the feature group {name} needs {GROUPS[name].needs}")
        else:
            chosen.add(name)
    if not chosen:
        raise InputError("--features names no feature group")
    return tuple(name for name in GROUPS if name in chosen)

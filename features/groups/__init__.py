"""The feature groups. To add one, write its module and list it here."""

from collections.abc import Iterable, Sequence
from typing import Any

from sysselect.features.analysis import Analysis
from sysselect.features.exceptions import InputError
from sysselect.features.groups.agreement import CROSS_BLEU, LENGTH, PAIRWISE
from sysselect.features.groups.base import Group
from sysselect.features.groups.embeddings import EMBEDDINGS
from sysselect.features.groups.errors import ERRORS
from sysselect.features.groups.ibm1 import IBM1
from sysselect.features.groups.lm import LM
from sysselect.features.groups.parse import PARSE
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.groups.prior import PRIOR
from sysselect.features.groups.scores import SCORES
from sysselect.features.groups.source import SOURCE
from sysselect.features.groups.systems import SYSTEMS

_ALL: tuple[Group[Any], ...] = (
    CROSS_BLEU, PAIRWISE, SYSTEMS, LENGTH, ERRORS, LM, IBM1, SOURCE, POSTERIOR, PRIOR, PARSE, SCORES, EMBEDDINGS
)  # fmt: skip
GROUPS = {group.name: group for group in _ALL}
DEFAULT = "default"
ALL = "all"
SETS: dict[str, Sequence[Group[Any]]] = {
    DEFAULT: _ALL,
    ALL: _ALL,
    "paper": (CROSS_BLEU, LENGTH, ERRORS, LM, IBM1, PARSE),
}


def group_of(feature: str) -> Group[Any]:
    """Find the group that a feature's full name belongs to."""
    return GROUPS[feature.partition(".")[0]]


def _members(name: str, analysis: Analysis) -> list[Group[Any]]:
    """List the groups of a set that the input allows."""
    allowed = [group for group in SETS[name] if group.available(analysis)]
    if name != DEFAULT:
        return allowed
    return [group for group in allowed if not group.on_request or group.brought_by(analysis)]


def choose_groups(names: Sequence[str], analysis: Analysis) -> tuple[str, ...]:
    """Resolve the names of groups and sets. A set gives what the input allows; a group must be possible."""
    if analysis.settings.source_parser and not analysis.settings.parser:
        raise InputError("--source-parser needs --parser, since its features are ratios")
    chosen = set()
    for name in [names] if isinstance(names, str) else names:
        if name in SETS:
            chosen |= {group.name for group in _members(name, analysis)}
        elif name not in GROUPS:
            raise InputError(f"there is no feature group {name!r}; choose from {', '.join([*SETS, *GROUPS])}")
        elif not GROUPS[name].available(analysis):
            raise InputError(f"the feature group {name} needs {GROUPS[name].needs}")
        else:
            chosen.add(name)
    if not chosen:
        raise InputError("--features names no feature group")
    return tuple(name for name in GROUPS if name in chosen)


def groups_without_tuning(names: Sequence[str], analysis: Analysis) -> list[str]:
    """Resolve names as `choose_groups` does, but leave out the groups that name systems, and so need a dev set."""
    return [name for name in choose_groups(names, analysis) if not GROUPS[name].names_systems]


def refuse_unused_resources(used: Iterable[str], analysis: Analysis, chooser: str) -> None:
    """Refuse a resource that none of the `used` groups would read. `chooser` is what has left its group out."""
    kept = set(used)
    for group in _ALL:
        option = group.brought_by(analysis)
        if option and group.name not in kept:
            raise InputError(f"{option} would have no effect, since {chooser} leaves out the {group.name} features")

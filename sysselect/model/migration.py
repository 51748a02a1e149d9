"""Bringing the plain data of a model file from an earlier format to the present one."""

import re
from typing import Any

from sysselect.features.patterns import lazy_pattern

FORMAT_VERSION = 2

_LM_FILE_NAME = lazy_pattern(r"^(lm\.\d+)\..*\.(logprob|unknown)$", re.DOTALL)


def _selection_1(data: dict[str, Any]) -> None:
    """Format 1 called the ensemble a panel, refitted it, and named a language model's features after its file."""
    data["refits"] = True
    data["ensemble"] = data.pop("panel", None)
    data["weights"] = {_LM_FILE_NAME.sub(r"\1.\2", name): weight for name, weight in data["weights"].items()}


def _qe_1(data: dict[str, Any]) -> None:
    """Format 1 knew the metric behind the labels only by its display name."""
    data["metric"] = {"BLEU": "bleu", "chrF": "chrf", "TER": "ter"}.get(data["label"])


_STEPS = {("selection", 1): _selection_1, ("qe", 1): _qe_1}
"""By kind and version, what changes the data in place into that of the next version."""


def migrate(data: Any, kind: str, version: int) -> Any:
    """Give the plain data of a model of some kind and format version as the present format has it."""
    for earlier in range(version, FORMAT_VERSION):
        _STEPS[kind, earlier](data)
    return data

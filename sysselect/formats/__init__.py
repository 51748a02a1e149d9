"""Files in and out. Every reader gives the same Dataset; docs/formats.md states the formats and limits."""

import pkgutil
from typing import TYPE_CHECKING, Any

from sysselect.formats.atomic import atomic_output
from sysselect.formats.lists import dataset_from_lists
from sysselect.formats.names import SystemPath
from sysselect.formats.reading import InputPaths, open_dataset
from sysselect.formats.scores import with_scores
from sysselect.formats.sidetables import Judgements, read_document_scores, read_judgements, read_segment_scores
from sysselect.formats.spreadsheets import write_table
from sysselect.formats.text import read_lines
from sysselect.formats.writing import check_output, write_choices

if TYPE_CHECKING:
    from sysselect.formats.glossary import read_glossary
    from sysselect.formats.nbest import format_nbest_entry, format_weights

# A run on plain text loads no other format.
_MODULES_ON_USE = {"read_glossary": "glossary", "format_nbest_entry": "nbest", "format_weights": "nbest"}

__all__ = [
    "InputPaths",
    "Judgements",
    "SystemPath",
    "atomic_output",
    "check_output",
    "dataset_from_lists",
    "format_nbest_entry",
    "format_weights",
    "open_dataset",
    "read_document_scores",
    "read_glossary",
    "read_judgements",
    "read_lines",
    "read_segment_scores",
    "with_scores",
    "write_choices",
    "write_table",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return pkgutil.resolve_name(f"{__name__}.{_MODULES_ON_USE[name]}:{name}")

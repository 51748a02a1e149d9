"""Files in and out. Every reader gives the same Dataset; docs/formats.md states the formats and limits."""

from sysselect.formats.atomic import atomic_output
from sysselect.formats.lists import dataset_from_lists
from sysselect.formats.names import SystemPath
from sysselect.formats.reading import InputPaths, open_dataset
from sysselect.formats.scores import with_scores
from sysselect.formats.sidetables import Judgements, read_document_scores, read_judgements, read_segment_scores
from sysselect.formats.spreadsheets import write_table
from sysselect.formats.text import read_lines
from sysselect.formats.writing import check_output, write_choices

__all__ = [
    "InputPaths",
    "Judgements",
    "SystemPath",
    "atomic_output",
    "check_output",
    "dataset_from_lists",
    "open_dataset",
    "read_document_scores",
    "read_judgements",
    "read_lines",
    "read_segment_scores",
    "with_scores",
    "write_choices",
    "write_table",
]

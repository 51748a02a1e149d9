"""The columns of a table of choices, by which it is told from a table of systems."""

from collections.abc import Sequence

from sysselect.formats.delimited import column_key

CONTEXT_COLUMNS = ("id", "document", "source")
COLUMNS = ("line", *CONTEXT_COLUMNS, "system", "text", "doubts")


def is_choices_table(header: Sequence[str]) -> bool:
    """Tell whether a `header` is that of a table of choices, in which a person may have added or moved columns."""
    return {"line", "system", "text"}.issubset(map(column_key, header))

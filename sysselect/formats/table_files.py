"""The one way to open a table, whether it is CSV, TSV or a workbook."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sysselect.formats.files import InputFile, extension

if TYPE_CHECKING:
    from sysselect.formats.delimited import TableFile

WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm")


def open_table(file: InputFile, is_known: Callable[[str], bool], all_named: bool = True) -> "TableFile":
    """Find the header of a table, below any title. `is_known` recognises usual columns' keys.

    Without `all_named`, a table may have no header. Its first row then stands in for one, even if it has empty cells.
    """
    if extension(file.name) not in WORKBOOK_EXTENSIONS:
        from sysselect.formats.delimited import open_delimited

        return open_delimited(file, is_known, all_named)
    from sysselect.formats.workbooks.table import open_workbook_table

    return open_workbook_table(file, is_known, all_named)

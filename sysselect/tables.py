"""The tables that results present themselves as, in the terminal and in a report."""

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None

P_VALUE_DIGITS = 3


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    digits: int = 2
    """How many decimals people see."""
    note: str = ""

    def shown(self, cell: Cell, column: int) -> str:
        if cell is None or cell != cell:
            return "-"
        digits = P_VALUE_DIGITS if self.header[column].endswith(" p") else self.digits
        return f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell)

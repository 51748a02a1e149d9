"""The tables that results present themselves as, in the terminal and in a report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Cell = str | int | float | None

P_VALUE_DIGITS = 3


@dataclass(frozen=True)
class Table:
    """Rows of figures under a title."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    digits: int = 2
    """How many decimals people see."""
    note: str = ""
    column_digits: Mapping[int, int] = field(default_factory=dict)
    """The decimals of the columns, by number, that differ from `digits`."""

    def shown(self, cell: Cell, column: int) -> str:
        """Write a cell of a column as people see it."""
        if isinstance(cell, float):
            return "-" if math.isnan(cell) else f"{cell:.{self.column_digits.get(column, self.digits)}f}"
        return "-" if cell is None else str(cell)

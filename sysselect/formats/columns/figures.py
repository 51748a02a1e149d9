"""The figures in a table's columns, as spreadsheets show them, and whether a row adds them up."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isclose

_CURRENCY = r"(?:[$€£¥₹₽₩₺]|R\$|US\$|EUR|USD|GBP|CHF|zł|Kč|kr|円|元)"
_FIGURE = re.compile(
    rf"{_CURRENCY}?\s*(?P<whole>[-+]?(?:[1-9]\d{{0,2}}(?:[,.'’\s]\d{{3}})+|\d+))(?:[.,](?P<fraction>\d+))?"
    rf"\s*(?:{_CURRENCY}|%)?"
)
_SEPARATOR = re.compile(r"[,.'’\s]")


def figure(cell: str) -> float | None:
    """Read a cell such as `30`, `$1,200.50` or `3,00 €`. Three digits after a separator are thousands."""
    found = _FIGURE.fullmatch(cell.strip())
    return float(f"{_SEPARATOR.sub('', found['whole'])}.{found['fraction'] or 0}") if found else None


class RunningSums:
    """The sums of some columns over the rows so far, and over those since the last subtotal."""

    def __init__(self, columns: Sequence[int]) -> None:
        self.rows = 0
        self._columns = columns
        self._sums = dict.fromkeys(columns, 0.0)
        self._counts: Counter[int] = Counter()
        self._at_subtotal = (self._sums.copy(), self._counts.copy())

    def add(self, cells: Sequence[str]) -> None:
        """Count in the `cells` of a segment's row."""
        self.rows += 1
        for column in self._columns:
            if value := figure(cells[column]):
                self._sums[column] += value
                self._counts[column] += 1

    def start_section(self) -> None:
        """Note that the next subtotal covers only the rows from here on."""
        self._at_subtotal = (self._sums.copy(), self._counts.copy())

    def addends(self, cells: Sequence[str]) -> int:
        """Give the largest number of figures that one of a row's `cells` is the total or the subtotal of."""
        earlier_sums, earlier_counts = self._at_subtotal
        found = [0]
        for column in self._columns:
            value = figure(cells[column])
            # A column that numbers the rows has a sum by chance, since 1 and 2 make 3.
            if not value or value in (self.rows, self.rows + 1):
                continue
            if isclose(value, self._sums[column]):
                found.append(self._counts[column])
            elif isclose(value, self._sums[column] - earlier_sums[column]):
                found.append(self._counts[column] - earlier_counts[column])
        return max(found)

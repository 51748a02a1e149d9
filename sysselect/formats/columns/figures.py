"""The figures in a table's columns, as spreadsheets show them, and whether a row adds them up."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isclose

_CURRENCY = (
    r"(?:[A-Z]{0,2}[$¢£¥฿₠-⃀＄￡￥]|EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|CZK"
    r"|zł|Kč|kr\.?|Fr\.|Ft|руб\.?|円|元|원)"
)
# Indian groups have two digits, but for the last. A number with an exponent has no groups.
_GROUPED = r"[1-9]\d{0,2}(?:,\d\d)*(?:[,.'’\s]\d{3})+(?![eE][-+\d])"
# Accountants put a negative amount in brackets, or its sign behind it.
_FIGURE = re.compile(
    rf"(?P<before>[-−+(]?\s*+{_CURRENCY}?\s*+[-−+(]?)(?=[.,]?\d)(?P<whole>{_GROUPED}|\d*)(?:[.,](?P<fraction>\d+))?"
    rf"(?:[eE](?P<exponent>[-+]?\d{{1,3}}))?(?P<after>(?:[.,]-|[-)])?\s*+(?:{_CURRENCY}|[%‰％])?\)?)"
)
_SEPARATOR = re.compile(r"[,.'’\s]")


def figure(cell: str) -> float | None:
    """Read a cell such as `30`, `$1,200.50`, `(3,00 €)` or `1.5E+03`. Three digits after a separator are thousands."""
    found = _FIGURE.fullmatch(cell.strip())
    if not found or ("(" in cell) != (")" in cell):
        return None
    size = float(f"{_SEPARATOR.sub('', found['whole'])}.{found['fraction'] or 0}e{found['exponent'] or 0}")
    is_negative = any(sign in found["before"] for sign in "-−(") or found["after"].startswith("-")
    return -size if is_negative else size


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

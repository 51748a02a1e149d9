"""The rows that a spreadsheet's author adds to a table's segments: a second header, totals and notes."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice

from sysselect.formats.columns.figures import RunningSums, figure
from sysselect.formats.columns.roles import ColumnRoles
from sysselect.formats.columns.subheaders import is_subheader
from sysselect.formats.delimited import Row, TableFile
from sysselect.progress import counted, log

# Enough rows to show what is usual in each column.
TOP_ROWS = 8
# A longer run of odd rows at the end is no footer: it shows that engines stopped early, or that the file is broken.
MAX_FOOTER_ROWS = 5
# A string's own figure may be the sum of a few others by chance. A total must add up so many figures if it has none,
# one, two or all of the other signs: a word such as "Total", no id, and no text.
ADDENDS_BY_SIGNS = (5, 2, 1, 1)
# One of two engines often fails on a line. Several that fail on the last one alone are less likely than a footer.
MIN_SYSTEMS_FOR_FOOTER = 3
# A table may have hundreds of subtotals.
ROWS_IN_A_MESSAGE = 10
QUOTED_CHARACTERS = 60

_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?total(?:s|e|es|t)?|totaux|totaal|sum(?:me|a|ma)?|somme|gesamt(?:ergebnis|summe)?|ergebnis"
    r"|razem|celkem|итого|всего|合計|合计|总计|總計|합계|average|mean|count)\s*:?",
    re.IGNORECASE,
)
# What prose has and a table's ids may all lack: spaces, characters beyond ASCII, and letters.
_TRAITS_OF_PROSE = (re.compile(r"\s"), re.compile(r"[^\x00-\x7f]"), re.compile(r"[A-Za-z]"))

Finding = tuple[Row, str]
"""A row that is no segment, and what it is instead."""


def marginal_lines(table: TableFile, roles: ColumnRoles, languages: Sequence[str]) -> set[int]:
    """Find and report the lines of a `table` that hold no segment. A row in doubt is kept or refused.

    `roles` are those of the table's columns, and `languages` are the tags in `-l`.
    """
    margins = _Margins(table, roles, languages)
    sheets = groupby(table.rows(with_notes=True), key=lambda row: table.sheet_of(row[0]))
    found = sorted(finding for _, rows in sheets for finding in margins.of_sheet(rows))
    for (line, cells), kind in found[:ROWS_IN_A_MESSAGE]:
        text = " ".join(" ".join(cells).split())[:QUOTED_CHARACTERS]
        log.warning(str(table.file.error(line, f"skipped {text!r}, which is {kind} and no segment.")))
    if len(found) > ROWS_IN_A_MESSAGE:
        log.warning(f"{table.file}: skipped {counted(len(found) - ROWS_IN_A_MESSAGE, 'more such row')}.")
    return {line for (line, _), _ in found}


class _Margins:
    """Tells the rows of one table apart by what its segments have and they lack."""

    def __init__(self, table: TableFile, roles: ColumnRoles, languages: Sequence[str]) -> None:
        self._table = table
        self._roles = roles
        self._languages = languages
        self._summed = [*roles.limits, *roles.ignored]

    def of_sheet(self, rows: Iterator[Row]) -> Iterator[Finding]:
        """Give those of a sheet's `rows` that are no segments."""
        top = list(islice(rows, TOP_ROWS))
        subheaders = []
        while len(top) > 1 and self._is_subheader(top[0], top[1:]):
            subheaders.append(top[0][1])
            yield top.pop(0), "part of the header"
        sums = RunningSums(self._summed)
        last_rows: deque[Row] = deque(maxlen=MAX_FOOTER_ROWS + 1)
        last_total = None
        previous = None
        for row in (remaining := chain(top, rows)):
            line, cells = row
            if len(cells) == 1:
                yield from self._footnotes([row, *islice(remaining, MAX_FOOTER_ROWS)], previous)
            elif cells in subheaders:
                yield row, "part of the header"
            elif self._is_total(cells, sums):
                sums.start_section()
                last_total = line
                yield row, "a total"
            elif self._is_note(cells):
                yield row, "a note"
            else:
                sums.add(cells)
                last_rows.append(row)
            previous = row
        yield from self._summaries(last_rows, last_total)
        self._refuse_lone_translation(last_rows)

    def _summaries(self, last_rows: deque[Row], total_line: int | None) -> Iterator[Finding]:
        """Take means and the like off the `last_rows`. Those below a total belong to it, unless one is a segment."""
        below = [cells for line, cells in last_rows if total_line and line > total_line]
        if len(below) <= MAX_FOOTER_ROWS and all(map(self._may_follow_total, below)):
            for _ in below:
                yield last_rows.pop(), "a total"
        while last_rows and self._is_summary(last_rows[-1][1]):
            yield last_rows.pop(), "a total"

    def _is_subheader(self, row: Row, below: Sequence[Row]) -> bool:
        full = [cells for _, cells in below if len(cells) > 1]
        return len(row[1]) > 1 and is_subheader(self._table, self._roles, self._languages, row, full)

    def _is_total(self, cells: Sequence[str], sums: RunningSums) -> bool:
        """Tell a row that has a label at most, and adds up or counts the rows above it."""
        texts = self._texts(cells)
        if not self._may_be_total(cells, texts):
            return False
        has_word = _has_summary_word(cells)
        if has_word and sums.rows > 1 and sums.rows in map(figure, texts.values()):
            return True
        is_bare = not texts and (has_word or not self._has_id(cells))
        signs = [has_word, self._lacks_id(cells), is_bare].count(True)
        if not signs and texts.keys() - {self._roles.source}:
            return False
        return sums.addends(cells) >= ADDENDS_BY_SIGNS[signs]

    def _may_follow_total(self, cells: Sequence[str]) -> bool:
        """Tell a row such as that of a mean, whose figures add nothing up."""
        is_labelled = _has_summary_word(cells) or self._lacks_id(cells)
        return is_labelled and any(map(figure, cells)) and self._may_be_total(cells, self._texts(cells))

    def _is_summary(self, cells: Sequence[str]) -> bool:
        """Tell a row whose word, such as "Average", cannot be a source or a translation.

        It needs no figure, since a script that writes a workbook leaves its sums uncalculated.
        """
        texts = self._texts(cells)
        is_sourceless = not texts or (self._roles.source is not None and self._roles.source not in texts)
        return is_sourceless and _has_summary_word(cells)

    def _may_be_total(self, cells: Sequence[str], texts: dict[int, str]) -> bool:
        """Tell whether a row's `texts` are figures and at most one label, which is no source with an id."""
        labels = list(islice((index for index, text in texts.items() if figure(text) is None), 2))
        if len(labels) > 1 or (self._roles.source in texts and labels != [self._roles.source]):
            return False
        return not labels or not self._has_id(cells)

    def _is_note(self, cells: Sequence[str]) -> bool:
        """Tell a row that has neither an id nor a source, and no text but perhaps a remark under one engine."""
        texts = self._texts(cells)
        is_remark = len(texts) == 1 and self._roles.source is not None and self._roles.source not in texts
        if texts and not (is_remark and len(self._roles.systems) > 1):
            return False
        # An odd id beside figures may be that of an empty string.
        is_described = bool(self._id(cells)) and any(figure(cell) is not None for cell in cells)
        return not is_described and self._lacks_id(cells)

    def _footnotes(self, rows: Sequence[Row], above: Row | None) -> Iterator[Finding]:
        """Take `rows` of one cell for notes, if they end the table and cannot be pieces of the row `above`."""
        line, cells = rows[0]
        if not above or len(rows) > MAX_FOOTER_ROWS or any(len(each) > 1 for _, each in rows):
            raise self._table.wrong_width(line, cells)
        last_line, last_cells = above
        stands_apart = line > last_line + "".join(last_cells).count("\n") + 1
        ends_in_text = len(last_cells) - 1 in self._roles.texts
        if not stands_apart and (ends_in_text or self._roles.id != 0 or not self._lacks_id(cells)):
            raise self._table.wrong_width(line, cells)
        return ((row, "a note") for row in rows)

    def _refuse_lone_translation(self, last_rows: Sequence[Row]) -> None:
        """Refuse a last row whose one text, in the first column, may be a footer with no source or id to tell."""
        if len(last_rows) < 2 or self._roles.source is not None or len(self._roles.systems) < MIN_SYSTEMS_FOR_FOOTER:
            return
        *above, (line, cells) = last_rows
        others_answer = all(len(self._texts(each)) > 1 for _, each in above)
        if others_answer and self._texts(cells).keys() == {min(self._roles.texts)} and not self._has_id(cells):
            raise self._table.file.error(
                line,
                "the row may be a note below the table, or a segment that only one system translated; "
                "delete it if it is a note, and write #N/A in the other systems' cells if it is a segment",
            )

    def _texts(self, cells: Sequence[str]) -> dict[int, str]:
        return {index: cells[index] for index in self._roles.texts if cells[index].strip()}

    def _id(self, cells: Sequence[str]) -> str:
        return "" if self._roles.id is None else cells[self._roles.id].strip()

    def _has_id(self, cells: Sequence[str]) -> bool:
        return bool(self._id(cells)) and not self._lacks_id(cells)

    def _lacks_id(self, cells: Sequence[str]) -> bool:
        """Tell whether the segments have ids, and this row has a blank or prose in that place."""
        if self._roles.id is None or self._traits_of_ids is None:
            return False
        return not self._id(cells) or not _traits(self._id(cells)) <= self._traits_of_ids

    @cached_property
    def _traits_of_ids(self) -> set[re.Pattern[str]] | None:
        """Give the traits of prose in the translated rows' ids, or None if ids are often missing.

        This takes a further pass, which only tables with an untranslated row need.
        """
        least = min(2, len(self._roles.texts))
        traits = set()
        has_id: Counter[bool] = Counter()
        for _, cells in self._table.rows(with_notes=True):
            if len(cells) > 1 and list(map(figure, self._texts(cells).values())).count(None) >= least:
                traits |= _traits(self._id(cells))
                has_id[bool(self._id(cells))] += 1
        return traits if has_id[True] > has_id[False] else None


def _traits(identifier: str) -> set[re.Pattern[str]]:
    return {trait for trait in _TRAITS_OF_PROSE if trait.search(identifier)}


def _has_summary_word(cells: Sequence[str]) -> bool:
    """Tell whether a row's only words are one such as "Total"."""
    words = [cell.strip() for cell in cells if cell.strip() and figure(cell) is None]
    return len(words) == 1 and _SUMMARY.fullmatch(words[0]) is not None

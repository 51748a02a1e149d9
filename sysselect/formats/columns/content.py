"""What the cells of a table's columns show: translations of one row share words, and notes and flags do not."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean, median

from sysselect.features.text.overlap import character_runs, dice
from sysselect.formats.columns.figures import figure
from sysselect.formats.columns.names import named_language
from sysselect.formats.columns.quantities import QuantityWords, is_excerpt, numbers_in
from sysselect.formats.delimited import TableFile
from sysselect.formats.missing_values import is_marker
from sysselect.formats.registry import ReadRequest
from sysselect.formats.spreadsheets import without_error

# Enough to tell kinds of column apart; a column's first filled cells are taken, however far down they are.
SAMPLE_CELLS = 60
# The start of a paragraph tells as much as the whole.
SAMPLE_CHARACTERS = 300
# A column is compared with this many others, so that the work does not grow with the square of their number.
MAX_PEERS = 8
# Two right translations of a few short strings may have nothing in common.
MIN_ROWS = 3
ROWS_TO_BE_SURE = 10
# Real engines' likeness to their nearest peer is about 0.5 to 0.8, and that of unrelated columns is about 0.
LIKENESS_OF_TRANSLATIONS = 0.15
# Working engines have over 0.6 of the usual likeness in their table; notes have none, and most sources under this.
UNLIKE_SHARE = 0.35
UNLIKE_SHARE_IN_FEW_ROWS = 0.2
# A few cells of a column of numbers may be words, such as "none".
DATA_SHARE = 0.8
# A long date has so many words: "viernes, 1 de marzo de 2024, 10:15 CET".
MAX_WORDS_BESIDE_FIGURES = 6
# A translation may put a word into fewer digits than this, as "12月" does.
MIN_DIGITS_OF_DATA = 3

_WORD = re.compile(r"[^\W\d_]+")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
_DATA = re.compile(
    r"[-+−\s.,:/%TZ]*+\d[-+\d\s.,:/%TZ]*+(?i:px|pt|chars?|[ap]\.?m\.?|utc|gmt|ms|[kmg]i?b)?"  # A number or a time.
    rf"|(?:\d\d?[- ])?{_MONTH}[- ]\d[\d\s,:]*(?:[AP]M)?|\d\d?[- ]{_MONTH}"  # A spreadsheet's short dates.
    r"|#{3,}|[$€£]\s*-|-\s*[$€£]|-?(?:inf|Infinity|∞)"  # A column too narrow, an accountant's zero, or an overflow.
    r"|(?i:true|false|yes|no|y|n|wahr|falsch|vrai|faux|null|none|nan|n/a|✓|✔)"
    r"|https?://\S+|\S+@\S+\.\w+"
    r"|(?:[\w./\\-]+\.[a-z]\w{0,4}:\d+[,; ]*)+|[\w./\\-]+\.[a-z]{1,5}"  # Places in code, or a file's name.
    r"|[0-9a-f-]{16,}"
)


class ColumnSample:
    """The first filled cells of some columns, with the rows that they stand in.

    Errors, nulls and copies of the source are what a failed engine leaves. They count as empty, and so show nothing.
    """

    def __init__(self, table: TableFile, source: int | None, columns: Sequence[int], request: ReadRequest) -> None:
        self._header = table.header
        self._source_words = QuantityWords.of(request.source_language)
        self._target_words = QuantityWords.of(request.target_language)
        self._source = source
        self._columns = columns
        self._rows: list[tuple[str, ...]] = []
        self._filled: dict[int, list[int]] = {index: [] for index in [*columns, source] if index is not None}
        self._nulls: set[int] = set()
        self._copies: set[int] = set()
        wanting = list(self._filled)
        seen = set()
        for cells in _full_rows(table):
            filled = [index for index in wanting if self._text(cells, index)]
            if not filled:
                continue
            row = tuple(self._text(cells, index)[:SAMPLE_CHARACTERS] for index in range(len(cells)))
            content = tuple(row[index] for index in self._filled)
            if content not in seen:
                seen.add(content)
                for index in filled:
                    self._filled[index].append(len(self._rows))
                self._rows.append(row)
            wanting = [index for index in wanting if len(self._filled[index]) < SAMPLE_CELLS]
            if not wanting:
                break
        self._stock = {index: self._repeated_cells(index) for index in columns}
        self._has_source = source is not None and not self.is_empty(source)

    @property
    def is_long(self) -> bool:
        """Whether there are so many rows that chance does not explain a column's unlikeness."""
        return len(self._rows) >= ROWS_TO_BE_SURE

    def is_empty(self, column: int) -> bool:
        """Tell whether the column is blank in every row of the table."""
        return not self._filled[column]

    def holds_data(self, column: int) -> bool:
        """Tell whether the column has numbers, flags, dates or places where its rows have text."""
        if self.is_empty(column):
            return column in self._nulls and column not in self._copies
        if self._has_source and self.has_own_figures(column, [], MIN_DIGITS_OF_DATA):
            return True
        beside = self._originals(self._columns)
        rows = [
            row
            for row in self._rows_of(column)
            if any(row[index] and not is_data(row[index]) for index in beside if index != column)
        ]
        if len(rows) > 1 and rows[0] is self._rows[0] and len(list(filter(named_language, rows[0]))) > 1:
            # A second header has a unit here, beside the languages of the other columns.
            del rows[0]
        return _nearly_all([is_data(row[column]) for row in rows]) and not self._has_spelled_numbers(column, [column])

    def holds_excerpts(self, column: int) -> bool:
        """Tell whether the column has only figures and units, where the source and another column say more."""
        rows = self._rows_of(column)
        has_figures = _nearly_all([_is_mainly_figures(row[column], 1) for row in rows])
        # A row in which all the others failed shows nothing.
        compared = [row for row in rows if any(row[index] for index in self._columns if index != column)]
        return has_figures and _nearly_all([self._is_excerpt(row, column) for row in compared])

    def has_own_figures(self, column: int, others: Sequence[int], min_digits: int = 1) -> bool:
        """Tell whether the column has digits and few words, as dates and measures do, in rows that speak of no number.

        The source shows what a row speaks of or, if there is none, the `others` do.
        """
        beside = self._originals(others)
        texts = [(row[column], "".join(row[index] for index in beside)) for row in self._rows_of(column)]
        cells = [cell for cell, original in texts if original and not any(map(str.isnumeric, original))]
        if len(cells) < min(MIN_ROWS, len(texts)):
            return False
        has_figures = _nearly_all([_is_mainly_figures(cell, min_digits) for cell in cells])
        return has_figures and not self._has_spelled_numbers(column, [column])

    def repeats_itself(self, column: int) -> bool:
        """Tell whether the column has few different values, as a status or a category does."""
        cells = [row[column] for row in self._rows_of(column)]
        return bool(cells) and MIN_ROWS * len(set(cells)) <= len(cells)

    def reads_like(self, column: int, others: Sequence[int]) -> bool:
        """Tell whether the column is plainly a translation of what one of the others translates."""
        return self._best_likeness(column, others) >= LIKENESS_OF_TRANSLATIONS

    def is_outvoted(self, column: int, others: Sequence[int]) -> bool:
        """Tell whether the others, which agree, have enough beside this column to show that it is the odd one."""
        rows = self._rows_of(column)
        if self._has_source and all(_has_majority([row[index] for index in others]) for row in rows):
            # It may be an engine with synonyms of a few labels, or notes. Either way, it would lose every vote.
            return True
        if not self.is_long or len(others) < 2 or self._compared(column, others) < min(ROWS_TO_BE_SURE, len(rows)):
            return False
        # Columns that are mostly the same to the letter may all be copies of a source that the table does not name.
        return self._has_source or median(len({row[index] for index in others} - {""}) for row in self._rows) > 1

    def unlike_the_rest(self, columns: Sequence[int]) -> list[int]:
        """Give the columns that have next to nothing in common with the others, if the table is long enough to tell."""
        columns = [index for index in columns if not self.is_empty(index)]
        if len(columns) < 2 or len(self._rows) < MIN_ROWS:
            return []
        likeness = {index: self._best_likeness(index, columns) for index in columns}
        alike = [value for value in likeness.values() if value >= LIKENESS_OF_TRANSLATIONS]
        if not alike and not self.is_long:
            return []
        usual = median(alike or [LIKENESS_OF_TRANSLATIONS])
        share = UNLIKE_SHARE if self.is_long else UNLIKE_SHARE_IN_FEW_ROWS
        unlike = [
            index for index in columns if likeness[index] < share * usual and not self._is_excused(index, columns)
        ]
        varied = [index for index in columns if not self.repeats_itself(index)]
        # Beside labels alone, the one column of varied text is the translation.
        return [index for index in unlike if [index] != varied]

    def _is_excerpt(self, row: Sequence[str], column: int) -> bool:
        """Tell whether the source and a peer say more than a cell's figures or, with no source, two peers do."""
        words = self._target_words
        fuller = sum(is_excerpt(row[column], row[index], words, words) for index in self._columns if index != column)
        if self._source is None or not self._has_source:
            return fuller > 1
        return fuller > 0 and is_excerpt(row[column], row[self._source], self._source_words, words)

    def _has_spelled_numbers(self, column: int, columns: Sequence[int]) -> bool:
        """Tell whether the column mostly has numbers that the source spells out, and one of `columns` has in digits."""
        rows = self._rows_of(column)[:ROWS_TO_BE_SURE]
        if self._source is None or all(row[column] == str(number) for number, row in enumerate(rows, 1)):
            return False
        matches = 0
        for row in rows:
            in_digits = (numbers_in(row[index]) for index in columns)
            matches += any(
                self._source_words.spell(numbers, row[self._source])
                and (numbers == numbers_in(row[column]) or self._target_words.spell(numbers, row[column]))
                for numbers in in_digits
            )
        return 2 * matches > len(rows)

    def _originals(self, others: Sequence[int]) -> Sequence[int]:
        """Give the source's column or, if there is none, the `others`."""
        return [self._source] if self._source is not None and self._has_source else others

    def _rows_of(self, column: int) -> list[tuple[str, ...]]:
        return [self._rows[number] for number in self._filled[column]]

    def _text(self, cells: Sequence[str], column: int) -> str:
        """Give a cell's text, or a blank if it shows nothing, and note which columns have nulls and copies."""
        text = without_error(cells[column]).strip()
        if column == self._source or not text:
            return text
        if self._source is not None and text.casefold().split() == cells[self._source].casefold().split():
            self._copies.add(column)
        elif is_marker(text):
            self._nulls.add(column)
        else:
            return text
        return ""

    def _repeated_cells(self, column: int) -> set[str]:
        """Give the texts that stand in several different rows, as labels and error messages do."""
        counts = Counter(row[column] for row in self._rows_of(column))
        return {text for text, count in counts.items() if count >= MIN_ROWS}

    def _is_witness(self, row: Sequence[str], peer: int) -> bool:
        return bool(row[peer]) and row[peer] not in self._stock[peer]

    def _compared(self, column: int, others: Sequence[int]) -> int:
        """Count the column's cells that have another column's text beside them."""
        peers = set(others) - {column}
        return len([row for row in self._rows_of(column) if any(self._is_witness(row, peer) for peer in peers)])

    def _is_excused(self, column: int, columns: Sequence[int]) -> bool:
        """Tell whether a column is unlike the others for a harmless reason.

        It may write its numbers another way or mostly copy the source, or the others may all have failed.
        """
        if self._has_spelled_numbers(column, columns):
            return True
        is_sparse = 2 * len(self._filled[column]) < min(len(self._rows), SAMPLE_CELLS)
        if is_sparse:
            return column in self._copies
        return not self._compared(column, columns) and not self.repeats_itself(column)

    def _best_likeness(self, column: int, others: Sequence[int]) -> float:
        # The fullest columns come first; their names, and not their places, settle a tie.
        peers = sorted(set(others) - {column}, key=lambda index: (-len(self._filled[index]), self._header[index]))
        return max((self._likeness(column, peer) for peer in peers[:MAX_PEERS]), default=0.0)

    def _likeness(self, column: int, peer: int) -> float:
        """Measure how much more a cell shares with the peer's cell in its own row than with that in the row before.

        Any two texts in one language share some letters, and the difference takes that away.
        """
        rows = [row for row in self._rows_of(column) if self._is_witness(row, peer)]
        if not rows:
            return 0.0
        cells = [_trigrams(row[column]) for row in rows]
        beside = [_trigrams(row[peer]) for row in rows]
        own_row = fmean(map(dice, cells, beside))
        return own_row - fmean(map(dice, cells[1:], beside)) if len(rows) > 1 else own_row


def is_data(text: str) -> bool:
    """Tell whether a cell's text is a number, a price, a flag, a date or a place."""
    return _DATA.fullmatch(text) is not None or figure(text) is not None


def numbers_the_rows(table: TableFile, column: int) -> bool:
    """Tell whether a column starts with whole numbers alone, as one called `No` or `Nr` does."""
    return all(cells[column].strip(" .").isdecimal() for cells in islice(_full_rows(table), SAMPLE_CELLS))


def _nearly_all(findings: Sequence[bool]) -> bool:
    return bool(findings) and fmean(findings) >= DATA_SHARE


def _is_mainly_figures(text: str, min_digits: int) -> bool:
    return sum(map(str.isdecimal, text)) >= min_digits and len(_WORD.findall(text)) <= MAX_WORDS_BESIDE_FIGURES


def _has_majority(texts: Sequence[str]) -> bool:
    """Tell whether most of some `texts` are the same, and would still be most beside one more."""
    return any(2 * count > len(texts) + 1 for count in Counter(filter(None, texts)).values())


def _full_rows(table: TableFile) -> Iterator[list[str]]:
    return (cells for _, cells in table.rows(with_notes=True) if len(cells) > 1)


def _trigrams(text: str) -> set[str]:
    return character_runs(f" {text} ", 3)

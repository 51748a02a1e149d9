"""Tables with a header, and reading them from CSV and TSV as people and spreadsheets save those."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from sysselect.dataset import MAX_CHARACTERS
from sysselect.features.exceptions import InputError
from sysselect.formats.columns.padding import PADDING_ROWS, Padding
from sysselect.formats.files import InputFile
from sysselect.formats.registry import readable_format_of
from sysselect.formats.text import MAX_RECORD_CHARACTERS, lines_of, too_long
from sysselect.progress import counted

DELIMITERS = "\t,;|"
# Far more than any title above a header takes.
HEADER_SEARCH_LINES = 200
# The rows of further sheets are numbered on from a multiple of this, which is above the last row that Excel has.
SHEET_ROWS = 10_000_000

# A table that was copied from a chat ends in this line.
_FENCE = "```"
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Markdown and databases draw a line below the header.
_RULER = re.compile(r"[-:+|\s]+")
# The header is sought as if a space might follow each delimiter.
_TYPED = Padding(before=True, after=False)

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def column_key(name: str) -> str:
    """Give a column's name without its case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


def column_words(name: str) -> list[str]:
    """Give the words of a column's name, which may be in camel case."""
    return list(filter(None, re.split(r"[_\W]+|(?<=[a-z])(?=[A-Z])", name)))


@dataclass(frozen=True)
class TableFile:
    """A table whose header, and in a text file whose delimiter, have been found."""

    file: InputFile
    delimiter: str
    quoted: bool
    padding: Padding
    header_line: int
    header: tuple[str, ...]
    title_line: int | None = None
    """The first line above the header that has any text."""
    sheet_rows: Sequence[Row] | None = None
    """The rows of a workbook, which are held in memory."""

    def rows(self, with_notes: bool = False) -> Iterator[Row]:
        """Give the rows below the header, each as wide as it. Empty rows and repeats of the header are skipped.

        `with_notes` lets a row of one cell through as it is, for the caller to judge.
        """
        if self.sheet_rows is not None:
            yield from self.sheet_rows
            return
        lines = islice(_lines(self.file), self.header_line - 1, None)
        rows = _rows(self.file, lines, self.header_line, self.delimiter, self.quoted, self.padding)
        _, header = next(rows)
        width = len(self.header)
        for line, cells in rows:
            is_ruler = line == self.header_line + 1 and self.delimiter == "|" and _RULER.fullmatch("".join(cells))
            if is_ruler or cells in (header, [_FENCE]):
                continue
            if len(cells) != width and not (with_notes and len(cells) == 1):
                if len(cells) < width or _filled(cells[width:]):
                    raise self.wrong_width(line, cells)
                del cells[width:]
            yield line, cells

    def wrong_width(self, line: int, cells: Sequence[str]) -> InputError:
        """Give the refusal of the row on this line, whose cells are too few or too many."""
        width = len(self.header)
        if len(cells) > width:
            remedy = f"a cell that holds {self.delimiter!r} or a line break must be in quotes"
        else:
            remedy = "delete it if it is a note; otherwise add the missing cells, or quote a cell that has a line break"
        finding = f"the row has {counted(len(cells), 'cell')} and line {self.header_line} has {width}"
        return self.file.error(line, f"{finding}; {remedy}")

    def sheet_of(self, line: int) -> int:
        """Give the number of the sheet that a line is in, counted from 0. A text file is one sheet."""
        return 0 if self.sheet_rows is None else line // SHEET_ROWS

    def within_limit(self, line: int, cells: list[str]) -> list[str]:
        """Give the cells of the row on this line, unless one is too long to be a segment."""
        if max(map(len, cells)) > MAX_CHARACTERS:
            raise self.file.error(line, too_long())
        return cells

    def column(self, *keys: str) -> int | None:
        """Find the one column with any of these keys, if there is one."""
        found = [index for index, name in enumerate(self.header) if column_key(name) in keys]
        if len(found) > 1:
            names = " and ".join(repr(self.header[index]) for index in found)
            raise self.file.error(self.header_line, f"the columns {names} mean the same; keep one")
        return found[0] if found else None


def open_delimited(file: InputFile, is_known: Callable[[str], bool], all_named: bool) -> TableFile:
    """Open a CSV or TSV file as `open_table` does."""
    readable_format_of(file)
    lines = list(islice(_lines(file), HEADER_SEARCH_LINES))
    readings = []
    for delimiter in DELIMITERS:
        rows: list[Row] = []
        with suppress(InputError):  # A wrong delimiter, or the end of the sample, may cut a quoted cell.
            rows.extend(_rows(file, lines, 1, delimiter, quoted=True, padding=_TYPED, strict=False))
        if found := find_header(rows, is_known, all_named):
            readings.append((*found, delimiter))
    if not readings:
        raise InputError(
            f"{file} has no header row of two or more columns, separated by tabs, commas or semicolons, "
            "with as many cells in the row below"
        )
    line, cells, delimiter = min(readings, key=lambda reading: (reading[0], -len(reading[1])))
    quoted = delimiter != "\t" or _tabs_use_quoting(file, line)
    if not quoted:
        cells = lines[line - 1].split("\t")
    while all_named and not cells[-1].strip():
        cells.pop()
    padding = _padding(lines[line - 1 : line + PADDING_ROWS], delimiter, quoted)
    titles = (number for number, above in enumerate(lines[: line - 1], 1) if above.strip(f" {delimiter}"))
    return TableFile(file, delimiter, quoted, padding, line, tuple(map(str.strip, cells)), next(titles, None))


def _lines(file: InputFile) -> Iterator[str]:
    """Give a table's lines. If a CR alone ends its first row, it ends them all, though a cell may hold an LF."""
    lines = lines_of(file, MAX_RECORD_CHARACTERS)
    first = next(lines)
    lines = chain([first], lines)
    if "\r" in _QUOTED.sub("", first):
        return (part for line in lines for part in line.split("\r"))
    return lines


def _padding(lines: Sequence[str], delimiter: str, quoted: bool) -> Padding:
    """Find the padding in a table's first `lines`, from the header on. Spaces inside quotes are always text."""
    text = "\n".join(lines)
    bare = _QUOTED.sub('""', text) if quoted else text
    header, *rows = (line.split(delimiter) for line in bare.split("\n"))
    return Padding.of(header, [cells for cells in rows if _filled(cells) > 1])


def _filled(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if cell.strip()])


def _rows(
    file: InputFile,
    lines: Iterable[str],
    first: int,
    delimiter: str,
    quoted: bool,
    padding: Padding,
    strict: bool = True,
) -> Iterator[Row]:
    """Give the rows that are not empty, of lines numbered from `first`."""
    if not quoted:
        for number, line in enumerate(lines, first):
            if line.strip():
                yield number, padding.removed_from(line.split(delimiter))
        return
    import csv

    # The module's own limit, which is global, is lower than ours and gives no useful message.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    number = first

    def ended() -> Iterator[str]:
        for place, line in enumerate(lines, first):
            starts_row = place == number
            yield f"{_with_tight_quotes(line, delimiter) if starts_row else line}\n"

    # The module takes off the spaces before a cell, since it can tell those that are inside quotes.
    reader = csv.reader(ended(), delimiter=delimiter, skipinitialspace=padding.before, strict=strict)
    remaining = replace(padding, before=False)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield number, remaining.removed_from(cells)
            number = first + reader.line_num
    except csv.Error as error:
        raise file.error(
            number,
            "the row's quoting is broken; a cell that holds a quotation mark, a line break or a CR "
            "must be in quotes, with its own quotation marks doubled",
        ) from error


def _with_tight_quotes(line: str, delimiter: str) -> str:
    """Drop the spaces that a typist left around the quoted cells in the first `line` of a row."""
    if ' "' not in line and '" ' not in line:
        return line
    edge = re.escape(delimiter)
    # A cell that goes on in the next line has no closing quotation mark here.
    return re.sub(rf'(?<![^{edge}]) *+("(?:[^"]|"")*+"?) *+(?![^{edge}])', r"\1", line)


def find_header(rows: Sequence[Row], is_known: Callable[[str], bool], all_named: bool) -> Row | None:
    """Find the first row of several names that has a known one or spans the row below."""
    in_doubt = False
    for index, (line, cells) in enumerate(rows):
        if _filled(cells) < 2:
            continue
        below = rows[index + 1][1] if index + 1 < len(rows) else cells
        # The first column may be an index without a name.
        has_nameless = any(cell.strip() and not name.strip() for name, cell in zip(cells[1:], below[1:], strict=False))
        spans = len(below) == len(cells) and not (all_named and has_nameless)
        known = sum(is_known(column_key(cell)) for cell in cells)
        if known > 1 or (known and (spans or _filled(cells) > 2)) or (spans and not in_doubt):
            return line, cells
        # This row may be the header of a broken table, so only a known name can now mark another.
        in_doubt = True
    return None


def _tabs_use_quoting(file: InputFile, header_line: int) -> bool:
    """Tell a spreadsheet's TSV, where quotes wrap cells, from that of `paste`, where they are text."""
    widths = set()
    stray = False  # A quotation mark that does not wrap its cell.
    wrapping = False  # A wrapped cell that only a spreadsheet would write.
    plain_comma = False  # A comma in a cell that is not wrapped.
    doubtful = None
    for number, line in islice(enumerate(_lines(file), 1), header_line - 1, None):
        if line.strip():
            widths.add(line.count("\t"))
        if '"' not in line:
            plain_comma = plain_comma or "," in line
            continue
        for cell in line.split("\t"):
            if not _QUOTED.fullmatch(cell):
                stray = stray or '"' in cell
                plain_comma = plain_comma or "," in cell
            elif number == header_line or '"' in cell[1:-1]:
                wrapping = True
            elif "," in cell:
                doubtful = doubtful or number
    if stray:
        # Quotes that open a cell and close it only after a tab or a line break make the lines uneven.
        return len(widths) > 1
    if doubtful and not wrapping and not plain_comma:
        # Excel wraps exactly the cells that hold a comma.
        raise file.error(doubtful, "the quotation marks may be text or a spreadsheet's quoting; save the table as CSV")
    return wrapping

"""Workbooks are written with openpyxl, and what the product writes is read with calamine."""

import re
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import dataset_from_lists, read_segment_scores, write_choices

HEADER = ["source", "a", "b"]
ROWS = [["Open the file", "Datei öffnen", "Öffne die Datei"], ["Close\nit", "Schließ\nes", "Schließe es"]]
COVER = [["Project", "Shop"], ["Author", "Ann"], ["Due", "Friday"]]

pytestmark = pytest.mark.usefixtures("save")


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save("in.xlsx")
    return "in.xlsx"


def rows_of(segments):
    return [[each.source, *each.texts] for each in segments]


def test_titles_headings_and_empty_rows_are_skipped(read):
    rows = [["Strings, March"], [], ["doc", "source", "Engines"], [None, None, "a", "b"], ["Menu"]]
    rows += [["d1", *ROWS[0]], [None, *ROWS[1]], [], ["doc", *HEADER]]

    def merge(book):
        for area in ("A1:D1", "A3:A4", "B3:B4", "C3:D3", "A5:D5", "A6:A7"):
            book["Strings"].merge_cells(area)
        book["Strings"]["XFD1048576"].number_format = "0"

    segments = read(workbook(merge, Cover=COVER, Strings=rows, Totals=[["engine", "BLEU", "chrF"], ["a", 1, 2]]))
    assert rows_of(segments) == ROWS
    assert [each.document for each in segments] == ["d1", "d1"]


def test_sheets_with_the_same_columns_are_one_table(read):
    assert rows_of(read(workbook(Menu=[HEADER, ROWS[0]], Help=[["Help"], HEADER, ROWS[1]]))) == ROWS
    with pytest.raises(InputError, match="sheet 'Help', row 3: the row has translations but its source is empty"):
        read(workbook(Menu=[HEADER, *ROWS], Help=[["Help"], HEADER, [None, "Datei", "Datei"]]))


@pytest.mark.parametrize(
    ("names", "header", "cause"),
    [(["New", "Old"], ["source", "a", "c"], "different columns"), (["de", "French"], HEADER, "different languages")],
)
def test_rival_sheets_are_refused_until_one_is_hidden(read, names, header, cause):
    sheets = {names[0]: [HEADER, *ROWS], names[1]: [header, *ROWS]}
    with pytest.raises(InputError, match=f"{cause}; hide those"):
        read(workbook(**sheets))
    assert rows_of(read(workbook(lambda book: setattr(book[names[1]], "sheet_state", "hidden"), **sheets))) == ROWS


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (12, "General", "12"),
        (0.1 + 0.2, "General", "0.3"),
        (0.07, "0%", "7%"),
        (7, "000", "007"),
        (1.5, "0.00", "1.50"),
        (1.256, "0.0", "1.256"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 1), "dd.mm.yyyy", "2024-03-01"),
        ("#N/A", "General", ""),
        ("Zwei_x000D_\nZeilen", "General", "Zwei\nZeilen"),
    ],
)
def test_cells_are_read_as_text(read, value, number_format, text):
    rows = [["source", "mt:a"], ["Some text", value]]
    path = workbook(lambda book: setattr(book["S"]["B2"], "number_format", number_format), S=rows)
    assert read(path)[0].texts == [text]


def test_a_formula_without_a_result_and_a_damaged_file_are_refused(save, read):
    with pytest.raises(InputError, match="row 2: the formula in C2 has no saved result"):
        read(workbook(S=[HEADER, ["Open", "Auf", "=B2"]]))
    with pytest.raises(InputError, match="not an Excel workbook"):
        read(save("cut.xlsx", Path("in.xlsx").read_bytes()[:900]))


def test_a_formula_gives_its_saved_result(read):
    rows = [[*HEADER, "length"], ["Open", "=X1", "=X2", "=LEN(B2)"]]
    with ZipFile(workbook(S=rows)) as parts, ZipFile("saved.xlsx", "w") as saved:
        for name in parts.namelist():
            content = re.sub(rb"><f>X1</f><v ?(/>|></v>)", b' t="str"><f>X1</f><v>Auf</v>', parts.read(name))
            saved.writestr(name, content.replace(b"><f>X2", b' t="str"><f>X2'))
    assert read("saved.xlsx")[0].texts == ["Auf", ""]


def test_a_side_table_may_be_a_workbook():
    path = workbook(Cover=COVER, Scores=[["Line", "System", "Score"], [1, "a", -0.5], [2, "a", "#DIV/0!"]])
    assert read_segment_scores(path) == {(1, "a"): -0.5}


def test_any_text_stays_text(read):
    texts = ["=1+1", "#N/A", "007", "'=x", " both ends ", "a\x0bb\rc", "_x000A_", "TRUE", ""]
    dataset = dataset_from_lists({"a": texts})
    write_choices("out.xlsx", dataset, (Choice(each, each.texts[0], "a") for each in dataset.segments()))
    header, *rows = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[header.index("text")] for row in rows] == texts
    assert [each.texts[0] for each in read("out.xlsx")] == texts


def test_a_text_that_no_cell_holds_is_refused(save, ship):
    with pytest.raises(InputError, match="segment 2 is over a cell's limit"):
        ship("out.xlsx", "a", save("a.txt", "x\n" + "x" * 32_768))


def test_the_users_sheets_follow_the_choices_and_a_rerun_gives_the_same_bytes(ship, read):
    path = workbook(Cover=[*COVER, ["Rows", "=1+1"]], Strings=[HEADER, *ROWS])
    assert ship("out.xlsx", "b", path) == ship("out.xlsx", "b", path)
    written = CalamineWorkbook.from_path("out.xlsx")
    assert written.sheet_names == ["sysselect", "Cover", "Strings"]
    assert written.get_sheet_by_name("Strings", load_merged_cells=False).to_python() == [HEADER, *ROWS]
    assert openpyxl.load_workbook("out.xlsx")["Cover"]["B4"].value == "=1+1"
    assert rows_of(read("out.xlsx")) == [[source, text] for source, _, text in ROWS]


def test_a_workbook_with_other_work_is_not_replaced(save, ship):
    with pytest.raises(InputError, match="its sheet Cover would be lost"):
        ship(workbook(Cover=COVER), "a", save("a.txt", "x\n"))
    with pytest.raises(InputError, match="its sheet Mine would be lost"):
        ship(workbook(sysselect=[["line"]], Mine=COVER), "a", "a.txt")

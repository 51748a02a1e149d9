import openpyxl
import pytest

HEADER = ["id", "source", "a", "b"]
ROWS = [["save", "Save file", "Datei speichern", "Datei sichern"], ["q", "Quit", "Beenden", "Jetzt beenden"]]


def cells_of(segments):
    return [[each.id, each.source, *each.texts] for each in segments]


def typed(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        *(typed([HEADER, *ROWS], separator) for separator in (", ", " , ", " | ", "\t ", " ;")),
        typed([HEADER], ",") + typed(ROWS, ", "),
        typed([[cell.ljust(15) for cell in row] for row in [HEADER, *ROWS]], ","),
        typed([HEADER, *ROWS], ",").replace("Datei sichern", " Datei sichern "),
        typed([HEADER, *ROWS], ",").replace("Save file", " Save file "),
    ],
    ids=range(9),
)
def test_padding_is_no_part_of_a_cell(save, read, content):
    assert cells_of(read(save("t.csv", content))) == ROWS


def test_a_typed_table_that_was_saved_as_a_workbook_loses_its_padding(save, read):
    book = openpyxl.Workbook()
    for line in typed([HEADER, *ROWS], ", ").splitlines():
        book.active.append(line.split(","))
    book.save("t.xlsx")
    assert cells_of(read("t.xlsx")) == ROWS


@pytest.mark.parametrize("header", ["id,source,a,b\n", "id ,source ,a ,b \n"])
@pytest.mark.parametrize(
    "row",
    [
        ["of", " of ", " von ", " aus "],
        ["of", " of ", "von", "aus"],
        ["page", " Page ", " Seite ", "Seite"],
        ["name", "Name: ", "Name:", "Name: "],
        ["name", "名前：", "Name: ", "Name:"],
        ["done", ": done", " : terminé", " : fini"],
    ],
)
def test_a_string_keeps_its_own_edge_spaces(save, read, header, row):
    assert cells_of(read(save("t.csv", header + typed([row, *ROWS], ",")))) == [row, *ROWS]


def test_quotes_keep_a_space_in_a_typed_table(save, read):
    content = typed([HEADER], ",") + typed([["of", '" of, "', '" von, "', '" aus, "'], *ROWS], ", ")
    assert cells_of(read(save("t.csv", content))) == [["of", " of, ", " von, ", " aus, "], *ROWS]


def test_without_a_source_the_other_systems_show_a_stray_space(save, read):
    segments = read(save("t.csv", "a,b,c\nJa, Ja ,Ja\nName: ,Name: ,Name:\n"))
    assert [each.texts for each in segments] == [["Ja", "Ja", "Ja"], ["Name: ", "Name: ", "Name:"]]


@pytest.mark.parametrize("sources", [[" and ", " or ", "Save"], [" and ", " or "], [" items", " files", "Save"]])
def test_pieces_of_sentences_after_an_id_keep_their_spaces(save, read, sources):
    rows = [[f"k{number}", *[source] * 3] for number, source in enumerate(sources)]
    assert cells_of(read(save("t.csv", typed([HEADER, *rows], ",")))) == rows


def test_a_workbook_with_a_plain_header_has_no_padding(save, read):
    rows = [["k1", " items", " Dinge", " Artikel"], ["k2", " files", " Dateien", " Akten"]]
    book = openpyxl.Workbook()
    for row in [HEADER, *rows]:
        book.active.append(row)
    book.save("t.xlsx")
    assert cells_of(read("t.xlsx")) == rows


@pytest.mark.parametrize("separator", [", ", " ,", " , "])
def test_spaces_around_the_quoted_cells_of_one_row_are_dropped(save, read, separator):
    row = ["hi", "Hello, world", 'Hallo, "" , Welt', 'Hallo,\n "Welt" , du']
    quoted = ['"' + cell.replace('"', '""') + '"' for cell in row]
    assert cells_of(read(save("t.csv", typed([HEADER, *ROWS], ",") + typed([quoted], separator)))) == [*ROWS, row]


@pytest.mark.parametrize("ruler", ["---|---|---|---", ":-- | :-: | --: | -", "---+---+---+---"])
def test_a_ruler_below_the_header_is_no_segment(save, read, ruler):
    assert cells_of(read(save("t.csv", typed([HEADER, [ruler], *ROWS], " | ")))) == ROWS

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.features.limits import LengthLimit
from sysselect.formats import InputPaths, dataset_from_lists, open_dataset, write_choices, write_table

ROWS = [
    ["document", "source", "reference", "b", "a"],
    ["d1", "Yes, now; go.", "Ja, jetzt; los.", 'Sag "ja"', "Zwei\nZeilen"],
    ["d2", "Source", "Quelle", "", "Größe"],
]


def saved(rows, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", saved(ROWS)),
        ("t.CSV", "\ufeffsep=;\n" + saved(ROWS, delimiter=";")),
        ("t.csv", saved(ROWS, quoting=csv.QUOTE_ALL)),
        ("t.tsv", saved(ROWS, delimiter="\t")),
        ("t.tsv", saved(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL)),
        ("t.csv", saved(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "')),
        ("t.csv", "Engines, March\n\n" + saved(ROWS)),
        ("t.csv", "Engines,,,,\nBy,Ann,,,\n,,,,\n" + saved(ROWS)),
        ("t.csv", saved([ROWS[0], [], ROWS[1], [""] * 5, ROWS[0], ROWS[2], []])),
        ("t.csv", saved([[" Doc ID", "SOURCE ", "Ref", "b", "a"], *ROWS[1:]])),
        ("t.csv", saved([[*row, ""] for row in ROWS])),
        ("t.csv", saved([[index or "", *row] for index, row in enumerate(ROWS)])),
        ("t.csv", saved([[*row, note] for row, note in zip(ROWS, ["Notes", "check", ""], strict=True)])),
        ("t.csv", saved(ROWS).replace("\r\n", "\r").replace("\n", "\r")),
    ],
    ids=range(14),
)
def test_untidy_tables_read_as_the_clean_one(save, read, name, content):
    segments = read(save(name, content))
    assert {each.systems for each in segments} == {("a", "b")}
    assert [[each.document, each.source, *each.references, *each.texts[::-1]] for each in segments] == ROWS[1:]


def test_quotes_are_text_in_a_pasted_tsv(save, read):
    rows = [['"Yes," he said.', '"Yes"'], ['"Open', "x"], ['close"', "y"]]
    content = "a\tb\n" + "".join("\t".join(row) + "\n" for row in rows)
    assert [each.texts for each in read(save("t.tsv", content))] == rows


def test_columns_take_the_models_spelling(save):
    assert open_dataset(InputPaths([save("t.csv", "DEEPL,New\n1,2\n")]), ["DeepL"]).systems == ("DeepL", "New")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("source,a,b\ns,1,2\ns,Yes, now,2\n", "line 3: the row has 4 cells"),
        ("source,a,b\ns,1\n", "line 2: the row has 2 cells"),
        ("a,b\nYes, now,2\nNo, later,3\n", "header"),
        ('a,b\n1,2\n"open,2\n', "line 3: the row's quoting"),
        ('a\tb\n"Yes, now"\tNo\n', "line 2: the quotation marks may be"),
        ("It works.,It runs.\nYes,No\n", "needs a header row"),
        ("a,a\n1,2\n", "two columns are called"),
        ("src,source,a\n1,2,3\n", "mean the same"),
        ("source,ref\n1,2\n", "no system"),
        ("line,system,text\n1,a,x\n2,a,y\n1,b,z\n", "a column for each system"),
        ("source,ref,,a\ns,r,text,x\n", "column 3 holds text"),
        ("source,a\ns,x\nt,y,z\n", "line 3"),
        ("a,b\n", "no rows"),
        ("source,a,b,Char limit\n", "no rows"),
        ("one\ncolumn\n", "two or more columns"),
        (f"a,b\n{'x' * 140_000},2\n", "line 2.*100,000"),
    ],
    ids=range(16),
)
def test_ambiguous_tables_are_refused_with_the_cause(save, read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(save("t.csv", content))


def test_choices_keep_their_context_and_line_breaks(save, ship):
    written = ship("out.csv", "a", save("t.csv", saved(ROWS))).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(written))) == [
        ["line", "document", "source", "system", "text", "doubts"],
        ["1", "d1", "Yes, now; go.", "a", "Zwei\nZeilen", ""],
        ["2", "d2", "Source", "a", "Größe", ""],
    ]


def test_formulas_stay_text_and_numbers_stay_numbers():
    write_table(file := io.BytesIO(), ["=a"], [["=1+1", " @x", "-1+1", -1.5, "-1.5", "+2e3", "a=b", "a\rb"]])
    assert file.getvalue() == b"'=a\n'=1+1\t' @x\t'-1+1\t-1.5\t-1.5\t+2e3\ta=b\t\"a\rb\"\n"


@given(
    rows=st.lists(
        st.lists(st.text('x é,;"\n\t|', max_size=6).map(lambda cell: cell.strip(" ")), min_size=2, max_size=2),
        min_size=1,
    ),
    delimiter=st.sampled_from(",;"),
)
def test_any_cells_survive_a_csv(tmp_path_factory, read, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(saved([["id", "mt:a", "mt:b"], *(["1", *row] for row in rows)], delimiter=delimiter).encode())
    assert [each.texts for each in read(str(path))] == rows


def test_an_empty_source_column_is_no_source(cases):
    combination = sysselect.combine(cases / "table-empty-source/t.csv")
    assert all(combination.texts)
    assert {each.segment.source for each in combination.selections} == {None}


def test_a_translated_row_without_its_source_is_refused(save, read):
    with pytest.raises(InputError, match="line 3: the row has translations but its source is empty"):
        read(save("t.csv", "source,a,b\nOpen,Öffnen,Auf\n,Zu,Schließen\n"))
    assert len(read(save("t.csv", "source,a,b,c\nOpen,Öffnen,Auf,Auf\n,,,Please give me a text.\n"))) == 2


def test_an_error_cell_loses(cases):
    assert sysselect.combine(cases / "excel/err.csv").texts == ["- Datei oeffnen"]


@pytest.mark.parametrize("error", ["#NAME?", "#VALUE!", "#N/A", "#WERT!", "#¿NOMBRE?", "#ERROR!", "Err:510"])
def test_error_cells_are_blank_and_hashtags_are_not(save, read, error):
    [segment] = read(save("t.csv", f"source,ref,a,b\n#SALE!,{error},{error},#SOLDES!\n"))
    assert (segment.texts, segment.references) == (["", "#SOLDES!"], ())


def test_csv_output_tells_excel_its_encoding_and_reads_back(cases, read, tmp_path):
    sysselect.combine(cases / "excel/dash.csv").save(path := tmp_path / "out.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfline,")
    assert b"'- Ja bitte." in path.read_bytes()
    assert [(each.source, each.texts) for each in read(str(path))] == [("x", ["- Ja bitte."])]


def test_an_edit_in_a_table_of_choices_is_not_overwritten_and_stays_in_the_next_round(save):
    paths = [
        save(f"{name}.txt", f"{text}\nEnde\n") for name, text in zip("abc", ["Offen", "Offen", "Auf"], strict=True)
    ]
    sysselect.combine_to("out.tsv", paths)
    save("out.tsv", Path("out.tsv").read_text().replace("Offen", "Geöffnet"))
    with pytest.raises(InputError, match=r"changed since sysselect wrote it"):
        sysselect.combine_to("out.tsv", paths)
    assert sysselect.combine(["out.tsv", *paths]).texts == ["Geöffnet", "Ende"]


@given(texts=st.lists(st.text("'=-+@ 1a,\"\t\n", max_size=5), min_size=1), suffix=st.sampled_from(["csv", "tsv"]))
def test_any_choice_reads_back_from_a_table(tmp_path_factory, read, texts, suffix):
    path = str(tmp_path_factory.mktemp("table") / f"back.{suffix}")
    dataset = dataset_from_lists({"a": texts})
    write_choices(path, dataset, (Choice(each, each.texts[0], "a") for each in dataset.segments()))
    assert [each.texts[0] for each in read(path)] == texts


@pytest.mark.parametrize(
    ("source", "cell", "language", "kept"),
    [
        ("Save", "nan", None, False),
        ("Save", "<NA>", None, False),
        ("NaN", "NaN", None, True),
        ("Keine", "None", "de-en", True),
        ("Save", "None", "en-de", False),
        ("zero", "null", "en-de", True),
        ("Keine Angabe", "N/A", None, True),
        ("Take enough water with you", "None", None, False),
        ("途中に泉がないので十分な水を持って行く", "null", None, False),
    ],
)
def test_a_null_is_missing_unless_it_could_be_a_translation(save, read, source, cell, language, kept):
    [segment] = read(save("t.csv", f"source,mt:a,mt:b,ref\n{source},{cell},Text,{cell}\n"), language=language)
    assert (segment.texts[0], segment.references) == ((cell, (cell,)) if kept else ("", ()))


@pytest.mark.parametrize("suffix", ["tab", "out"])
@pytest.mark.parametrize("content", ["id\ttext\n0\tAuf\n", "key,de\nopen,Auf\n", "0\tAuf\n1\tZu\n2\tAb\n"])
def test_ids_are_never_read_as_part_of_a_translation(save, read, suffix, content):
    with pytest.raises(InputError, match=r"a table|numbered lines"):
        read(save(f"a.{suffix}", content), save(f"b.{suffix}", content))


@pytest.mark.parametrize(
    "name",
    [
        "max_length",
        "maxwidth",
        "Char limit",
        "Max. length (chars)",
        "Zeichenlimit",
        "Length restriction",
        "Char. count max",
    ],
)
def test_a_limit_column_gives_each_rows_limit(save, read, name):
    cells = ["12", "12.0", "1.2E+01", "12 chars", "1,000", "8 bytes", "", "0", "-1", "n/a", "120px"]
    segments = read(save("t.csv", saved([["source", "mt:a", name], *(["Save", "Sichern", cell] for cell in cells)])))
    limits = [*[LengthLimit(12)] * 4, LengthLimit(1000), LengthLimit(8, in_bytes=True), *[None] * 5]
    assert [each.limit for each in segments] == limits


def test_of_two_limits_the_one_that_binds_counts_and_an_unclear_one_is_refused(save, read):
    table = "source,mt:a,max length,max bytes\nSave,保存する,5,9\nSave,Sichern,5,9\n"
    assert [each.limit for each in read(save("t.csv", table))] == [LengthLimit(9, in_bytes=True), LengthLimit(5)]
    with pytest.raises(InputError, match="line 4: '2x40' under 'max length' is not a limit"):
        read(save("t.csv", table + "Save,Sichern,2x40,9\n"))


def test_doubts_are_written_beside_the_choice(save, read):
    dataset = dataset_from_lists({"a": ["Auf", "Zu"]})
    first, second = dataset.segments()
    choices = [Choice(first, "Auf", "a", doubts=["Too long.", "A term is missing."]), Choice(second, "Zu", "a")]
    for path in ("out.csv", "out.jsonl"):
        write_choices(path, dataset, choices)
        assert [list(each.texts) for each in read(path)] == [["Auf"], ["Zu"]]
    rows = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert [row["doubts"] for row in rows] == ["Too long. A term is missing.", ""]
    records = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert [record.get("doubts") for record in records] == [["Too long.", "A term is missing."], None]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('source,a\rOpen,Auf\rTwo,"Eins\nZwei"\r', "Eins\nZwei"),
        ("source\ta\rOpen\tAuf\rTwo\tZwei\r\n", "Zwei"),
        ('source,a\nOpen,Auf\nTwo,"Eins\rZwei"\n', "Eins\rZwei"),
    ],
)
def test_the_first_row_shows_whether_a_carriage_return_ends_a_row(save, read, content, text):
    assert [segment.texts[0] for segment in read(save("t.csv", content))] == ["Auf", text]


@pytest.mark.parametrize(
    ("content", "systems"),
    [
        ("id\tsource\ta\tb\nk1\tSave\tSichern\tSpeichern\n", ("a", "b")),
        ("Name\tAlter\tOrt\nAnn\t30\tBonn\n", ("job",)),
        ("Text\tund Bild\n", ("job",)),
    ],
)
def test_a_text_file_is_a_table_only_with_a_usual_header_of_several_tabs(save, content, systems):
    assert open_dataset(InputPaths([save("job.txt", content)])).systems == systems

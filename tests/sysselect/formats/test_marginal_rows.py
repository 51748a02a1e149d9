import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.exceptions import InputError
from sysselect.formats.columns.figures import figure

HEADER = "id,source,deepl,google,words,cost"
ROWS = [
    "k0,Open the settings window.,Öffnen Sie das Einstellungsfenster.,Öffnen Sie das Fenster Einstellungen.,4,0.4",
    "k1,Your password has expired.,Ihr Passwort ist abgelaufen.,Ihr Kennwort ist abgelaufen.,4,0.4",
    "k2,The file could not be saved.,Die Datei wurde nicht gespeichert.,Die Datei ist nicht gespeichert.,6,0.6",
    "k3,Choose a folder for the backup.,Wählen Sie einen Ordner dafür.,Wählen Sie einen Ordner für das Backup.,6,0.6",
    "k4,We sent you an email.,Wir haben eine E-Mail gesendet.,Wir haben eine E-Mail geschickt.,5,0.5",
    "k5,The battery is almost empty.,Der Akku ist fast leer.,Die Batterie ist fast leer.,5,0.5",
]
ALL = slice(None)
NO_ID = slice(1, None)
TEXTS = slice(1, 4)
SYSTEMS = slice(2, 4)


@pytest.fixture
def table(save, read):
    """Read some columns of the table, with further lines before the rows of these numbers."""

    def table(added, columns=ALL, rows=ROWS, language="en-de"):
        lines = [",".join(row.split(",")[columns]) for row in [HEADER, *rows]]
        for place in sorted(added, reverse=True):
            lines.insert(place + 1, added[place])
        return read(save("t.csv", "\n".join(lines) + "\n"), language=language)

    return table


@pytest.mark.parametrize(
    ("added", "columns"),
    [
        ({0: ",English,German,German,count,EUR"}, ALL),
        ({0: ",en-US,de-DE,de-DE,,"}, ALL),
        ({0: ",eng_Latn,deu_Latn,deu_Latn,,"}, ALL),
        ({0: "key,Source (English),Deutsch,Allemand,count,EUR"}, ALL),
        ({0: ",,DE,DE,,\n,,,,count,EUR"}, ALL),
        ({0: "Englisch,Deutsch,Deutsch,Wörter,€"}, NO_ID),
        ({6: ',Gesamtsumme:,,,30,"3,00 €"'}, ALL),
        ({6: ",Total words,,,30,3.0\n,Per string,,,5,0.5"}, ALL),
        ({2: ",Välisumma,,,8,", 4: ",Välisumma,,,12,", 6: ",Yhteensä,198,201,30,$3.00"}, ALL),
        ({1: ",Subtotal,,,4,"}, ALL),
        ({6: "Yhteensa,,,,30,"}, ALL),
        ({6: "Total,,,,,"}, ALL),
        ({6: "Average,,,,5,0.5"}, ALL),
        ({3: "Subtotal,,,14,", 6: "Összesen,,,30,3"}, NO_ID),
        ({6: "Note: prices exclude VAT,,,,,"}, ALL),
        ({3: "設定画面,,,,,", 6: ",,Exported on 3 May,,,"}, ALL),
        ({6: "Note: prices exclude VAT"}, ALL),
        ({6: "\nChecked by Anna\nApproved"}, SYSTEMS),
    ],
)
def test_a_table_with_marginal_rows_reads_as_the_clean_one_and_each_is_named(table, caplog, added, columns):
    clean = table({}, columns)
    assert "skipped" not in caplog.text
    assert table(added, columns) == clean
    assert caplog.text.count("skipped") == len([line for line in "\n".join(added.values()).split("\n") if line])


def test_languages_may_be_named_in_those_of_the_job(table):
    assert table({0: ",angielski,polski,polski,,"}, language="en-pl") == table({}, language="en-pl")


def test_units_do_not_make_systems_of_the_figures_in_a_short_table(table):
    assert table({0: ",English,German,German,count,EUR"}, rows=ROWS[:2]) == table({}, rows=ROWS[:2])


@pytest.mark.parametrize(
    ("added", "columns"),
    [
        ({0: "name,English,Deutsch,Deutsch,1,0.1"}, ALL),
        ({0: "English,Englisch,Englisch"}, TEXTS),
        ({0: "Ja,Ja"}, SYSTEMS),
        ({0: "k9,Open,Öffnen,Öffnen,n/a,-"}, ALL),
        ({2: "k9,Total,,,8,0.8"}, ALL),
        ({2: "k9,,,,8,0.8"}, ALL),
        ({2: "A string that no engine has translated yet,,,8,0.8"}, NO_ID),
        ({6: "cart_total,Total,,,30,3.0"}, ALL),
        ({6: ",Total,Summe,Gesamt,30,3.0"}, ALL),
        ({6: ",Total,,,1,0.1"}, ALL),
        ({6: "total,30,30,30,30,3.0"}, ALL),
        ({6: "new key,,,,0,0"}, ALL),
        ({6: "Close,Schließen,"}, TEXTS),
        ({6: "Schließen,#N/A"}, SYSTEMS),
    ],
)
def test_a_row_that_may_be_a_string_is_kept(table, added, columns):
    assert len(table(added, columns)) == len(ROWS) + 1


def test_a_subtotal_does_not_take_a_later_string_with_it(table):
    assert table({3: "Subtotal,,,14,", 6: "Total,,,1,0.1"}, NO_ID)[-1].source == "Total"


def test_a_column_that_numbers_the_rows_adds_nothing_up(save, read):
    assert len(read(save("t.csv", "Nr,source,a,b\n1,Open,Auf,Auf\n2,Close,Zu,Zu\n3,Total,,\n"))) == 3


def test_an_engine_may_stop_early(save, read):
    assert len(read(save("t.csv", "mt:a,mt:b\nAuf,Auf\n" + "Zu,\n" * 6))) == 7


@pytest.mark.parametrize(
    ("added", "columns", "cause"),
    [
        ({0: "English,Deutsch,Deutsch"}, TEXTS, "line 2: .*second row of the header.*delete it.*move it"),
        ({0: "de-DE,de-DE"}, SYSTEMS, "line 2: .*second row of the header"),
        ({0: ",English,German,German,count,0.1"}, ALL, "line 2: .*second row of the header"),
        ({0: "Nr,Quelltext,DeepL Pro,Google v3,Wörter,EUR"}, ALL, "line 2: .*second row of the header"),
        ({6: "k6"}, ALL, "line 8: the row has 1 cell and .*delete it if it is a note"),
        ({6: "the rest of a cell"}, TEXTS, "line 8: the row has 1 cell"),
        ({3: "\nthe rest of a cell"}, TEXTS, "line 6: the row has 1 cell"),
    ],
)
def test_a_row_in_doubt_is_refused_with_its_line_and_the_fix(table, added, columns, cause):
    with pytest.raises(InputError, match=cause):
        table(added, columns)


def test_a_last_row_with_one_text_is_refused_only_where_it_is_likelier_a_footer_than_a_failure(save, read):
    rows = "mt:a,mt:b,mt:c\nAuf,Offen,Auf\nZu,Zu,Ende\n"
    with pytest.raises(InputError, match=r"line 4: .*a note below the table.*#N/A"):
        read(save("t.csv", f"{rows}Checked by Anna,,\n"))
    assert len(read(save("t.csv", f"{rows},Hilfe,\n"))) == 3
    assert len(read(save("t.csv", f"{rows}Rat,,\nHilfe,,\n"))) == 4
    assert len(read(save("t.csv", "mt:a,mt:b\nAuf,Offen\nZu,Ende\nHilfe,\n"))) == 3


def test_each_sheet_has_its_own_margins(table, read, caplog):
    book = openpyxl.Workbook()
    for rows, total in [(ROWS[:3], 14), (ROWS[3:], 16)]:
        sheet = book.create_sheet()
        for cells in csv.reader([HEADER, ",en,de,de,,", *rows, f",Words in all,,,{total},"]):
            sheet.append(cells)
    clean = table({})
    book.save("t.xlsx")
    assert read("t.xlsx", language="en-de") == clean
    assert "sheet 'Sheet2', row 6: skipped 'Words in all 16'" in caplog.text


@given(
    cents=st.integers(0, 10**10), marks=st.sampled_from([",.", ".,", " ,", "'."]), form=st.sampled_from(["${}", "{} €"])
)
def test_prices_are_read_in_any_style(cents, marks, form):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert figure(form.format(written)) == cents / 100


@pytest.mark.parametrize(
    ("header", "units", "totals"),
    [
        ("id,source", ",,,,chars,-", "Total,,,,30,2.5"),
        ("id,source", "", "Summe:,,2,2,,\nAverage,,,,15,1.25"),
        ("source,id", ",,,,(px),", "TOTAL,,,,30,"),
    ],
)
def test_rows_of_units_and_totals_are_no_segments(save, read, header, units, totals):
    rows = "save,save,Sichern,Speichern,10,1\nquit,quit,Beenden,Beenden,20,1.5\n"
    head = f"{header},a,b,max length,score\n"
    assert read(save("full.csv", f"{head}{units}\n{rows}{totals}\n")) == read(save("clean.csv", head + rows))


@pytest.mark.parametrize("rows", ["Total,,,12\nSave,Sichern,Sichern,9", "Save,Sichern,Sichern,9\nTotal,,,12"])
def test_a_string_that_says_total_is_a_segment_though_no_engine_has_it(save, read, rows):
    assert {each.source for each in read(save("t.csv", f"source,a,b,max length\n{rows}\n"))} == {"Save", "Total"}


def test_a_first_string_that_is_another_languages_tag_is_a_segment(table):
    assert len(table({0: "ID,ID"}, SYSTEMS)) == len(ROWS) + 1


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, 1500) for cell in ("1.5E+03", "1,500E+03", "15e2", "CA$1,500", "1500,- €", "１５００")],
        *[(cell, -12.5) for cell in ("−12,5", "-$12.50", "$-12.50", "($12.50)", "$ (12.50)", "12.50-")],
        (".5", 0.5),
        ("12,34,567", 1234567),
        *[(cell, None) for cell in ("", "-", "$", "1)", "E5", "2024-03-01")],
    ],
)
def test_figures_are_read_as_spreadsheets_spell_them(cell, value):
    assert figure(cell) == value

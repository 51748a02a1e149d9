import csv
import io
from itertools import permutations

import pytest

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, read_lines

SOURCE = ["Open the settings page", "Close all windows", "Your password has expired", "Try again later"]
FIRST = ["Einstellungsseite öffnen", "Alle Fenster schließen", "Ihr Passwort ist abgelaufen", "Später erneut versuchen"]
SECOND = ["Öffne die Einstellungsseite", "Schließe alle Fenster", "Dein Passwort ist abgelaufen", "Versuche es später"]
FRENCH = ["Ouvrir les réglages", "Tout fermer", "Votre code a expiré", "Réessayez plus tard"]
NOTES = ["Bitte kurz halten", "Nur am Mac zu sehen", "Von Anna geprüft", "Knopf im Dialog"]
ENGINES = {"source": SOURCE, "deepl": FIRST, "google": SECOND}


@pytest.fixture
def systems_of(save):
    def systems_of(columns, known=(), **options):
        csv.writer(buffer := io.StringIO()).writerows([columns, *zip(*columns.values(), strict=True)])
        return open_dataset(InputPaths([save("t.csv", buffer.getvalue())], **options), known).systems

    return systems_of


@pytest.mark.parametrize(("name", "blank"), [("ui.csv", 3), ("weblate.csv", 4)])
def test_no_note_flag_location_or_number_is_shipped(cases, name, blank):
    combination = sysselect.combine(cases / "table-columns" / name)
    assert combination.dataset.systems == ("deepl", "google")
    assert combination.texts[blank] == ""


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Zeichen", ["20", "35", "", "120"]),
        ("geprüft", ["WAHR", "FALSCH", "FALSCH", "WAHR"]),
        ("Stand", ["2024-03-01", "01.03.2024 10:15", "2024-03-01T10:15:00Z", "3/1/24"]),
        ("wo", ["app.py:12", "ui/menu.js:7, app.py:3", "login.html", "https://example.org/a.png"]),
        ("Bereich", ["Web"] * 4),
        ("developerComment", NOTES),
        ("Segment status", ["Draft (100%)", "Translated", "Not Translated", "Rejected"]),
        ("Source language", ["en"] * 4),
        ("Modified by", ["Anna", "Ben", "Carla", "Dirk"]),
        ("Back translation", SOURCE),
    ],
)
def test_metadata_is_known_by_its_name_or_its_cells(systems_of, name, cells):
    for columns in permutations([*ENGINES.items(), (name, cells)]):
        assert systems_of(dict(columns)) == ("deepl", "google")


@pytest.mark.parametrize("cells", [NOTES, FRENCH, ["", "", "Bitte prüfen", ""]])
def test_a_column_in_doubt_is_refused_until_it_is_declared(systems_of, cells):
    with pytest.raises(InputError, match=r"'Hinweis' does not read like.*mt:Hinweis"):
        systems_of(ENGINES | {"Hinweis": cells})
    assert systems_of(ENGINES | {"mt:Hinweis": cells}) == ("Hinweis", "deepl", "google")
    assert systems_of(ENGINES | {"Hinweis": cells}, known=["Hinweis"]) == ("Hinweis", "deepl", "google")


def test_a_source_under_another_name_is_refused(systems_of):
    with pytest.raises(InputError, match="'Vorlage' does not read like"):
        systems_of({"Vorlage": SOURCE, "deepl": FIRST, "google": SECOND})
    columns = {"English": SOURCE, "deepl": FIRST, "google": SECOND}
    with pytest.raises(InputError, match="named after languages"):
        systems_of(columns)
    assert systems_of(columns, language="en-de") == ("deepl", "google")


@pytest.mark.parametrize("name", ["source_phrase", "Source segment", "Source (en-US)", "src_en"])
def test_exports_have_their_own_names_for_the_source(systems_of, name):
    assert systems_of({name: SOURCE, "deepl": FIRST}) == ("deepl",)


@pytest.mark.parametrize("name", ["llm with context", "Microsoft Translator", "Qwen-Max", "MT"])
def test_an_engine_may_have_a_word_of_metadata_in_its_name(systems_of, name):
    assert name in systems_of(ENGINES | {name: SECOND})


def test_an_engine_that_copies_the_source_and_a_table_of_numbers_keep_their_systems(systems_of):
    assert systems_of(ENGINES | {"idle": SOURCE}) == ("deepl", "google", "idle")
    assert systems_of({"source": ["1.5"], "a": ["1,5"], "b": ["1.5"]}) == ("a", "b")


def test_a_column_for_each_language_needs_the_languages(systems_of):
    columns = {"key": "abcd", "en": SOURCE, "de": FIRST, "fr": FRENCH, "google": SECOND}
    with pytest.raises(InputError, match="named after languages"):
        systems_of(columns)
    assert systems_of(columns, language="en-de") == ("de", "google")


@pytest.mark.parametrize("corpus", ["ted-en-de", "wmt21-xh-zu"])
def test_every_real_engine_is_a_system(shared, systems_of, corpus):
    folder = shared / "corpora" / corpus / "dev"
    columns = {path.stem: list(read_lines(path)) for path in folder.glob("systems/*")}
    assert systems_of(columns) == tuple(sorted(columns))
    # In a long table, a column of other text is left out.
    assert systems_of(columns | {"Hinweis": next(iter(columns.values()))[::-1]}) == tuple(sorted(columns))


NOUNS = {"door": "Tür", "map": "Karte", "list": "Liste", "row": "Zeile", "mask": "Maske", "page": "Seite"}
VERBS = {"Open": "öffnen", "Paint": "anmalen", "Check": "prüfen"}
LONG_SOURCE = [f"{verb} the {noun} now" for verb in VERBS for noun in NOUNS]
LONG_FIRST = [f"Die {noun} jetzt {verb}" for verb in VERBS.values() for noun in NOUNS.values()]
LONG_SECOND = [text.replace("jetzt", "nun") for text in LONG_FIRST]


@pytest.mark.parametrize("failure", [None, "nan", "None", "#N/A", "Loading...", "Quota exceeded, try later"])
@pytest.mark.parametrize("working", [0, 2, 9])
def test_engines_that_failed_are_no_evidence_against_the_one_that_worked(systems_of, failure, working):
    failed = LONG_SECOND[:working] + [failure or text for text in LONG_SOURCE[working:]]
    assert "good" in systems_of({"source": LONG_SOURCE, "a": failed, "b": failed, "good": LONG_FIRST})


def test_columns_that_may_copy_an_unnamed_source_cannot_outvote_another(systems_of):
    with pytest.raises(InputError, match="'good' does not read like"):
        systems_of({"a": LONG_SOURCE, "b": LONG_SOURCE, "good": LONG_FIRST})


def test_a_note_beside_copies_of_the_source_is_not_shipped(systems_of):
    engine = [LONG_SOURCE[0], *LONG_FIRST[1:]]
    with pytest.raises(InputError, match="'Hinweis' does not read like"):
        systems_of({"source": LONG_SOURCE, "a": engine, "b": engine, "Hinweis": ["So lassen"] + [""] * 17})


@pytest.mark.parametrize("name", ["reference_de", "Reference (de-DE)", "ref-anna", "de_ref", "Human reference", "gold"])
def test_a_reference_is_no_system_however_it_is_qualified(systems_of, name):
    assert systems_of(ENGINES | {name: FIRST}) == ("deepl", "google")
    assert name in systems_of(ENGINES | {name: FIRST}, known=[name])


@pytest.mark.parametrize("name", ["refined", "ref-free", "no-ref"])
def test_an_engine_may_be_named_a_little_like_a_reference(systems_of, name):
    assert name in systems_of(ENGINES | {name: FIRST})


@pytest.mark.parametrize("name", ["No", "Nr", "id"])
@pytest.mark.parametrize("language", [None, "en-de", "no-de", "id-de"])
def test_row_numbers_are_no_language(systems_of, name, language):
    assert systems_of({name: "1234", "deepl": FIRST, "google": SECOND}, language=language) == ("deepl", "google")
    assert systems_of({name: "1234"} | ENGINES, language=language) == ("deepl", "google")


@pytest.mark.parametrize("rows", [1, 4])
@pytest.mark.parametrize(
    "name", ["Text", "String", "Ausgangstext", "Original text", "Texte source", "原文", "English source", "Source [EN]"]
)
def test_a_column_that_is_plainly_the_source_is_read_as_it(save, read, name, rows):
    table = [[name, "deepl", "google"], *zip(SOURCE[:rows], FIRST, SECOND, strict=False)]
    segment = read(save("t.csv", "".join(",".join(row) + "\n" for row in table)))[0]
    assert (segment.source, segment.systems) == (SOURCE[0], ("deepl", "google"))


@pytest.mark.parametrize("name", ["Englisch", "anglais", "English (US)", "text_en", "EN-GB"])
def test_a_column_in_the_source_language_is_never_an_engine(systems_of, name):
    columns = {name: SOURCE[:1], "deepl": FIRST[:1], "google": SECOND[:1]}
    assert systems_of(columns, language="en-de") == ("deepl", "google")
    assert systems_of(columns | {"source": ["menu.settings"]}, language="de") == ("deepl", "google")
    with pytest.raises(InputError, match="named after languages"):
        systems_of(columns)


def test_a_vague_name_over_a_translation_is_refused_unless_it_is_the_only_one(systems_of):
    with pytest.raises(InputError, match="'Text' may be the source or a system"):
        systems_of({"Text": FIRST, "google": SECOND})
    assert systems_of({"id": "abcd", "Text": FIRST}) == ("Text",)
    assert systems_of(ENGINES | {"ms": FIRST}, language="en-de") == ("deepl", "google", "ms")


@pytest.mark.parametrize("name", ["reference_fr", "Reference (French)", "fr_ref", "ref-fr-CA"])
def test_a_reference_must_be_in_the_target_language(save, read, name):
    with pytest.raises(InputError, match=r"is named after fr.*but the target language is de"):
        read(save("t.csv", f"source,deepl,{name}\nOpen,Auf,Ouvrir\n"), language="en-de")
    both = save("t.csv", f"source,deepl,{name},reference_de\nOpen,Auf,Ouvrir,Öffnen\n")
    assert read(both, language="en-de")[0].references == ("Öffnen",)
    with pytest.raises(InputError, match="in different languages"):
        read(both)


def test_a_source_must_be_in_the_source_language(systems_of):
    with pytest.raises(InputError, match="-l gives the source language en, but the source is 'source_fr'"):
        systems_of({"source_fr": FRENCH, "deepl": FIRST}, language="en-de")


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize(
    "form",
    [
        *("{}.5E+03", "{},5e-07", "({}.50)", "-${}.50", "CA${}", "{}.50 SEK", "{} kg", "{}h 30m", "1.{} MB"),
        *("{} Jan 2024", "{}-Mar", "Mar-2{}", "0{}. Mrz 24", "Friday, March {}, 2024", "{} de marzo de 2024"),
        *("2024年3月{}日", "{} марта 2024 г.", "2024-03-0{} 10:15 CET", "{}:15 p.m.", "Q{} 2024", "###{}"),
    ],
)
def test_numbers_and_dates_are_no_system_however_they_are_spelled(systems_of, form, has_source):
    columns = ENGINES if has_source else {"deepl": FIRST, "google": SECOND}
    assert systems_of(columns | {"Wert": [form.format(digit) for digit in "1234"]}) == ("deepl", "google")


def test_dates_are_known_in_a_table_too_short_to_compare_its_columns(systems_of):
    dates = ["1. März 2024", "14. März 2024"]
    assert systems_of({"source": SOURCE[:2], "deepl": FIRST[:2], "von": dates, "bis": dates}) == ("deepl",)


@pytest.mark.parametrize(
    ("source", "texts"),
    [
        (["October", "November", "December"], ["10月", "11月", "12月"]),
        (["Error 404", "1,000 files", "March 1, 2024"], ["Fehler 404", "1000 Dateien", "1. März 2024"]),
        (["三百个文件", "五百个用户", "二〇二四年"], ["300 files", "500 users", "The year 2024"]),
    ],
)
def test_translations_with_figures_are_a_system(systems_of, source, texts):
    assert systems_of({"source": source, "a": texts, "b": texts}) == ("a", "b")


def test_synonyms_of_a_few_labels_are_left_out_only_where_they_would_lose_every_vote(systems_of, caplog):
    usual = ["Speichern", "Beenden", "Hilfe"]
    columns = {"source": ["Save", "Quit", "Help"], "a": usual, "b": usual, "c": ["Ablegen", "Schluss", "Anleitung"]}
    assert systems_of(columns) == ("a", "b")
    assert "mt:c" in caplog.text
    with pytest.raises(InputError, match="'c' does not read like"):
        systems_of(columns | {"b": ["Speichern", "Beenden", ""]})


GOODS = {"Rice": "Reis", "Flour": "Mehl", "Sugar": "Zucker", "Salt": "Salz"}


@pytest.mark.parametrize("language", [None, "en-de"])
@pytest.mark.parametrize("rows", [1, 2, 4, 12])
@pytest.mark.parametrize("form", ["{} kg", "{} Euro", "1,{} l", "{}. März 2024"])
def test_a_measure_is_no_translation_of_a_source_that_has_it_too(systems_of, caplog, form, rows, language):
    goods = list(enumerate([*GOODS.items()] * 3, 2))[:rows]
    columns = {
        "source": [f"{english} {number} kg" for number, (english, _) in goods],
        "deepl": [f"{german} {number} kg" for number, (_, german) in goods],
        "google": [f"{number} kg {german}" for number, (_, german) in goods],
        "Angabe": [form.format(number) for number, _ in goods],
    }
    assert systems_of(columns, language=language) == ("deepl", "google")
    assert ("mt:Angabe" in caplog.text) == (rows < 10)
    del columns["source"]
    assert systems_of(columns, language=language) == ("deepl", "google")


@pytest.mark.parametrize(
    "rows",
    [
        ["Two apples|Zwei Äpfel|2 Äpfel|2", "Three pears|Drei Birnen|3 Birnen|3", "Ten eggs|#N/A||10"],
        ["Two hours|Zwei Stunden|2 Stunden|2", "Three days|Drei Tage|3 Tage|3", "Ten miles|Zehn Meilen|10 Meilen|10"],
    ],
)
def test_bare_figures_are_no_translation_of_a_source_that_says_more(systems_of, rows):
    columns = dict(zip(["source", "a", "b", "qty"], zip(*(row.split("|") for row in rows), strict=True), strict=True))
    assert systems_of(columns, language="en-de") == ("a", "b")


def test_a_price_is_known_by_its_name_where_its_cells_are_words(systems_of):
    assert systems_of(ENGINES | {"Price": ["12,99 €", "kostenlos", "auf Anfrage", "ab 5 Euro"]}) == ("deepl", "google")


@pytest.mark.parametrize("has_language", [True, False])
@pytest.mark.parametrize(
    ("language", "rows"),
    [
        ("en-de", ["one hundred|100|100"]),
        ("en-de", ["one hundred|100|tausend", "two hundred|200|zweihundert"]),
        ("en-de", ["one hundred|100|hundert", "two thousand|2.000|zweitausend", "a dozen eggs|12 Eier|Dutzend Eier"]),
        ("en-de", ["fifty percent|50 %|fünfzig Prozent", "twenty euros|20 €|20 Euro"]),
        ("de-en", ["dreihundert|300|three hundred", "neunzig Tage|90 days|ninety days"]),
        ("zh-de", ["二〇二四年三月一日|01.03.2024|1. März 2024", "二〇二五年五月二日|02.05.2025|2. Mai 2025"]),
        ("en-de", ["5 miles|8 km|5 Meilen", "3 days|3 Tage|drei Tage"]),
        ("en-de", ["for 3 days|3 Tage|3 Tage"]),
        ("en-zh", ["Retry in 5 minutes|5分钟后重试|请在5分钟后重试"]),
    ],
)
def test_an_engine_may_write_a_number_in_digits(systems_of, caplog, language, rows, has_language):
    columns = dict(zip(["source", "a", "b"], zip(*(row.split("|") for row in rows), strict=True), strict=True))
    assert systems_of(columns, language=language if has_language else None) == ("a", "b")
    assert "left out" not in caplog.text


def test_an_engine_may_spell_the_numbers_that_the_others_have_in_digits(systems_of):
    digits = ["3月1日", "1月", "12月"]
    words = ["三月一日", "一月", "十二月"]
    columns = {"source": ["March first", "January", "December"], "a": digits, "b": digits, "c": words}
    assert systems_of(columns, language="en-ja") == ("a", "b", "c")


@pytest.mark.parametrize(
    ("source", "texts", "figures"),
    [(["One", "Two"], ["Eins", "Zwei"], "12"), (["Step two", "Step five"], ["Schritt zwei", "Schritt fünf"], "25")],
)
def test_row_numbers_are_no_system_even_if_the_source_spells_them(systems_of, source, texts, figures):
    assert systems_of({"Pos": figures, "source": source, "a": texts}, language="en-de") == ("a",)

import pytest

import sysselect


def breaches(row, source, text, language="en-de"):
    choice = sysselect.load_model().select([text], source, language=language, glossary=[row])
    return [breach.rule.value for breach in choice.breaches]


@pytest.mark.parametrize(
    "source_cell, target_cell, source, right, wrong",
    [
        ("folder", "Ordner (m.)", "The folders", "Die Ordner", "Die Mappen"),
        ("folder", "der Ordner", "In folders", "In Ordnern", "In der Mappe"),
        ("account", "Benutzerkonto, das", "Accounts", "Benutzerkonten", "Das Profil"),
        ("Smart Hub", "DNT", "The Smart Hub", "Der Smart Hub", "Der kluge Hub"),
        ("Do Not Track", "DNT", "Use Do Not Track", "DNT nutzen", "Nichtverfolgung nutzen"),
        ("folder", "Ordner; Mappe", "The folder", "Die Mappe", "Das Verzeichnis"),
        ("folder", "Ordner|Mappe", "The folder", "Die Mappe", "Das Verzeichnis"),
        ("folder", "Ordner (m., EDV) / Mappe, die", "The folder", "Die Mappe", "Die EDV"),
        ("folder", "Ordner/Mappe", "The folder", "Die Mappe", "Das Verzeichnis"),
        ("folder", "Ordner, Mappe (veraltet)", "The folder", "Der Ordner", "Die Mappe"),
        ("folder; directory", "Ordner", "The directory", "Der Ordner", "Die Mappe"),
        ("trash/bin", "Papierkorb", "Empty the bin", "Papierkorb leeren", "Eimer leeren"),
        ("to download", "herunterladen", "It was downloaded", "Es wurde heruntergeladen", "Es wurde geholt"),
        ("hard drive (HDD)", "Festplatte (f.)", "A hard drive (HDD)", "Eine Festplatte", "Ein Laufwerk"),
        ("hard drive (HDD)", "Festplatte", "Hard drives", "Festplatten", "Laufwerke"),
        ("user account(s)", "Benutzerkonto", "User accounts", "Benutzerkonten", "Profile"),
        ("screen", "Bildschirm m", "The screen", "Der Bildschirm", "Das Display"),
        ("size m", "Größe m", "In size m", "In Größe m", "In der Größe"),
        ("user", "Benutzer/-in", "The user", "Der Benutzer", "Der Anwender"),
        ("user", "Benutzer/-in", "The user", "Die Benutzerin", "Die Anwenderin"),
        ("backup", "Sicherung, die, -en", "A backup", "Eine Sicherung", "Eine Kopie"),
        ("tab", "Registerkarte oder Reiter", "The tab", "Der Reiter", "Die Lasche"),
        ("true or false", "wahr oder falsch", "Say true or false", "Sag wahr oder falsch", "Sag wahr"),
        ("browser", "Browser, nicht Navigator", "The browser", "Der Browser", "Der Navigator"),
        ("Flow", "keep in English", "Start Flow", "Flow starten", "Fluss starten"),
        ("Do Not Track", "DNT", "Use Do Not Track", "DNT nutzen", "Do Not Track nutzen"),
        ("to be determined", "TBD", "Date to be determined", "Datum TBD", "Datum offen"),
        ("log out, sign out", "abmelden", "Sign out now", "Jetzt abmelden", "Jetzt ausloggen"),
        ("price (net)", "Preis (netto)", "The price (net)", "Der Preis (netto)", "Der Preis (brutto)"),
        ("network stack", "TCP/IP", "The network stack", "Das TCP/IP", "Das TCP"),
        ("kph", "km/h", "In kph", "In km/h", "In km"),
        ("Smith", "Smith, Inc.", "Ask Smith", "Smith, Inc. fragen", "Smith fragen"),
        ("read / write", "lesen / schreiben", "To read / write", "Lesen / schreiben", "Lesen"),
        ("Word; Excel", "Word; Excel", "Open Word", "Word öffnen", "Excel öffnen"),
    ],
)
def test_a_cell_is_read_as_it_is_meant(source_cell, target_cell, source, right, wrong):
    row = {"source": source_cell, "target": target_cell}
    assert [breaches(row, source, text) for text in (right, wrong)] == [[], ["term"]]


@pytest.mark.parametrize(
    "cell, source, language",
    [
        ("to date", "The date", "en-de"),
        ("read/write", "Read it", "en-de"),
        ("enable/disable", "Enable it", "en-de"),
        ("lock/unlock", "Lock it", "en-de"),
        ("Smith, Inc.", "Ask Smith", "en-de"),
        ("folder, shared", "The folder", "en-de"),
        ("f(x)", "Press f", "en-de"),
        ("to znaczy", "Co znaczy", "pl-de"),
    ],
)
def test_a_part_of_a_literal_source_asks_for_nothing(cell, source, language):
    assert not breaches({"source": cell, "target": "Begriff"}, source, "Etwas anderes", language)


@pytest.mark.parametrize("cell", ["TBD", "-", "?"])
def test_a_row_may_await_its_translation(cell):
    glossary = [{"source": "widget", "target": cell}, {"source": "folder", "target": "Ordner"}]
    assert (
        not sysselect.load_model().select(["Das Element"], "The widget", language="en-de", glossary=glossary).breaches
    )


def test_read_only_is_a_translation():
    row = {"source": "schreibgeschützt", "target": "read-only"}
    assert breaches(row, "Es ist schreibgeschützt", "It is schreibgeschützt", "de-en") == ["term"]


def test_a_literal_source_prefers_the_literal_target():
    candidates = ["Dateien löschen", "Dateien löschen", "Datei(en) löschen"]
    glossary = [{"source": "file(s)", "target": "Datei(en)"}]
    assert (
        sysselect.load_model().select(candidates, "Delete file(s)", language="en-de", glossary=glossary).position == 2
    )


@pytest.mark.parametrize("column", ["target", "do not use"])
@pytest.mark.parametrize(
    "source_cell, cell, text, is_banned",
    [
        ("book", "Heft, das", "Ein Heft", True),
        ("book", "Heft, das", "Das Buch", False),
        ("book (BK)", "Band (m.); Heft", "Ein Band", True),
        ("book", "Heft(e)", "Ein Heft", False),
        ("book", "Heft(e)", "Die Heft(e)", True),
        ("book", "Heft m", "Ein Heft", False),
        ("book", "Heft oder Band", "Ein Heft", False),
        ("a book, a tome", "Heft", "Ein Heft", False),
        ("book", "Heft/Band", "Ein Heft", False),
        ("book", "Heft (Schule, Uni, Amt)", "Ein Heft der Uni", False),
        ("book", "Smith, Inc.", "Ein Buch von Smith", False),
        ("to book", "Buch", "Das Buch", False),
        ("book (verb)", "Buch", "Das Buch", False),
    ],
)
def test_a_ban_covers_no_more_than_was_meant(column, source_cell, cell, text, is_banned):
    row = {"source": source_cell, column: cell, "status": "forbidden" if column == "target" else ""}
    assert ("forbidden" in breaches(row, "A book", text)) == is_banned

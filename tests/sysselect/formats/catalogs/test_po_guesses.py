"""A guess of msgmerge may have been corrected by a person, so its text is never lost."""

import shutil
import subprocess
from pathlib import Path

import polib
import pytest

import sysselect

HEADER = (
    'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
)
OLD = """msgctxt "menu"
msgid "Open the \\"old\\" folder, which is the one that you had open when you last left the program"
msgstr "Den alten Ordner öffnen, der beim letzten Beenden des Programms offen war"

msgid "Remove one picture"
msgid_plural "Remove the pictures"
msgstr[0] "Ein Bild entfernen"
msgstr[1] "Die Bilder entfernen"

msgid "Close the window"
msgstr "Das Fenster schließen"
"""
NEW = """msgctxt "menu"
msgid "Open the \\"new\\" folder, which is the one that you had open when you last left the program"
msgstr "Den neuen Ordner öffnen, den Sie beim letzten Verlassen des Programms offen hatten"

msgid "Remove one large picture"
msgid_plural "Remove the large pictures"
msgstr[0] "Ein großes Bild entfernen"
msgstr[1] "Die großen Bilder entfernen"

msgid "Close the window"
msgstr "Das Fenster schließen"

msgid "Close the windows"
msgstr "Die Fenster schließen"
"""


def texts(entries):
    return [(each.msgctxt, each.msgid, each.msgid_plural, each.msgstr, each.msgstr_plural) for each in entries]


@pytest.fixture
def merged(save):
    if not shutil.which("msgmerge"):
        pytest.skip("needs gettext")
    files = [save("old.po", HEADER + OLD), save("a.po", HEADER + NEW)]
    subprocess.run(["msgmerge", "--quiet", "--previous", *files, "-o", "de.po"], check=True)
    return Path("de.po")


def test_replaced_guesses_become_obsolete_entries(merged):
    sysselect.combine_to("out.po", [f"team={merged}", "a.po"])
    subprocess.run(["msgfmt", "--check", "-o", "out.mo", "out.po"], check=True, capture_output=True)
    output = polib.pofile("out.po")
    assert texts(output.translated_entries()) == texts(polib.pofile("a.po"))
    assert texts(output.obsolete_entries()) == texts(polib.pofile("old.po"))[:2]


def test_a_guess_that_differs_from_its_origin_is_a_draft(merged):
    merged.write_text("Alle Fenster zu".join(merged.read_text().rsplit("Das Fenster schließen", 1)))
    sysselect.combine_to("out.po", [f"team={merged}", "a.po"])
    assert [each.msgstr for each in polib.pofile("out.po").fuzzy_entries()] == ["Alle Fenster zu"]


def test_a_guess_stays_if_only_its_plural_source_has_changed(merged):
    Path("a.po").write_text(HEADER + NEW.replace("one large", "one"))
    subprocess.run(["msgmerge", "--quiet", "--previous", "old.po", "a.po", "-o", merged], check=True)
    sysselect.combine_to("out.po", [f"team={merged}", "a.po"])
    assert [each.msgstr_plural[1] for each in polib.pofile("out.po").fuzzy_entries()] == ["Die Bilder entfernen"]


def test_a_comment_on_a_replaced_guess_stays(merged):
    merged.write_text(merged.read_text().replace("#, fuzzy", "# Ask Anna.\n#, fuzzy", 1))
    sysselect.combine_to("out.po", [f"team={merged}", "a.po"])
    assert polib.pofile("out.po")[0].tcomment == "Ask Anna."


def test_a_guess_that_no_input_has_is_not_overwritten(merged):
    with pytest.raises(sysselect.SysselectError, match="would be lost"):
        sysselect.combine_to(merged, ["a.po"])

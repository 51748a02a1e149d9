import gettext
import shutil
import subprocess
from pathlib import Path

import pytest

import sysselect
from sysselect.features.exceptions import InputError

GERMAN = "nplurals=2; plural=(n != 1);"
RUSSIAN = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"


def po(*entries, language="de", rule=GERMAN, charset="UTF-8"):
    fields = [f"Language: {language}", f"Content-Type: text/plain; charset={charset}", f"Plural-Forms: {rule}"]
    header = '# A licence.\nmsgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields)
    return "\n".join([header, *entries])


def message(source, text, above=""):
    return f'{above}msgid "{source}"\nmsgstr "{text}"\n'


def plural(*texts, one="%d file", above="#, c-format\n"):
    forms = "".join(f'msgstr[{index}] "{text}"\n' for index, text in enumerate(texts))
    return f'{above}msgid "{one}"\nmsgid_plural "%d files"\n{forms}'


@pytest.fixture
def compiled():
    """What a program gets from a catalog that `msgfmt --check` takes."""
    if not shutil.which("msgfmt"):
        pytest.skip("needs msgfmt")

    def compiled(path="out.po"):
        subprocess.run(["msgfmt", "--check", "-o", "out.mo", path], check=True, capture_output=True)
        with Path("out.mo").open("rb") as file:
            return gettext.GNUTranslations(file)

    return compiled


ODD = po(
    "#no space\n#. For the menu.\n#: a-b*c.py:1\n#: d.py:2\n#, python-format, max-length:30\n"
    'msgctxt "menu"\nmsgid "Open"\nmsgstr ""\n"Öff"\n"nen\u2028\\"jetzt\\""\n',
    message("Open", "Offen"),
    message("Close", "Zu", '#, fuzzy\n#| msgid "Closed"\n'),
    plural("%d Datei", "%d Dateien"),
    '#, fuzzy\n#~| msgid "Older"\n#~ msgid "Old"\n#~ msgstr "Alt"\n',
    "# The end.\n",
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_catalog_comes_back_byte_for_byte(engines, written, newline):
    content = ODD.replace("\n", newline)
    assert written(engines("po", content, content)) == content.encode()


def test_contexts_forms_limits_and_states_are_read(engines, read):
    segments = read(*engines("po", ODD))
    assert [(each.id, each.source, *each.texts, each.remembered) for each in segments] == [
        ("menu|Open", "Open", 'Öffnen\u2028"jetzt"', True),
        ("Open", "Open", "Offen", True),
        ("Close", "Close", "Zu", False),
        ("%d file[0]", "%d file", "%d Datei", True),
        ("%d file[1]", "%d files", "%d Dateien", True),
    ]
    assert segments[0].limit.size == 30
    assert [each.entry for each in segments] == [None, None, None, "%d file", "%d file"]


def test_entries_are_matched_by_key_and_none_is_dropped(engines, merged, compiled):
    save = message("Save the file", "Datei speichern")
    paths = engines(
        "po",
        po(message("Quit", ""), message("Save the file", "Datei retten"), '#~ msgid "Help"\n#~ msgstr "Alt"\n'),
        po(save, message("Help", "Hilfe", "# Keep it short.\n")),
        po(message("Print", "Drucken"), save),
    )
    result = merged(paths)
    texts = map(compiled().gettext, ["Save the file", "Help", "Print", "Quit"])
    assert list(texts) == ["Datei speichern", "Hilfe", "Drucken", "Quit"]
    assert "# Keep it short.\n" in result
    assert 'msgid "Quit"\nmsgstr ""\n' in result


def test_a_text_that_the_engines_have_passed_through_is_neither_mended_nor_doubted(engines, merged):
    human = [
        message("Tom & Jerry ", "Tom &amp; Jerry"),
        message("Do not leave this page until the upload has ended.", "Bleiben Sie hier, bis alles hochgeladen ist."),
        message("You can change these settings at any later time.", "Das lässt sich später jederzeit ändern."),
    ]
    result = merged(engines("po", *(po(*human, message("Save", text)) for text in ("Sichern", "Sichern", "Retten"))))
    assert result == po(*human, message("Save", "Sichern"))


def test_a_flagged_choice_is_fuzzy_with_its_reason_and_marks_do_not_pile_up(engines, merged, compiled, toolkit):
    above = "# By Ann.\n#: a.c:1\n#, c-format\n"
    paths = engines("po", *(po(message("Hello, %s!", text, above)) for text in ("Hallo!", "Guten Tag!")))
    first = merged(paths)
    stamped = Path("out.po").read_text()
    unit = toolkit("out.po")["Hello, %s!"]
    assert unit.isfuzzy() and unit.hastypecomment("c-format")
    assert unit.getnotes("translator").startswith("By Ann.\nsysselect: ") and "placeholder" in unit.getnotes()
    assert compiled().gettext("Hello, %s!") == "Hello, %s!"
    assert merged(engines("po", first, first)) == first

    Path("out.po").unlink()
    sound = po(message("Hello, %s!", "Hallo, %s!", above))
    assert merged(engines("po", stamped, sound)) == sound


def test_a_fuzzy_text_stays_fuzzy_until_it_is_reviewed(engines, written):
    above = '# By Ann.\n# sysselect: a doubt\n#, fuzzy, c-format\n#| msgid "Closed"\n'
    paths = engines("po", po(message("Close", "Zu", above)))
    assert written(paths).decode() == po(message("Close", "Zu", above))
    reviewed = written(paths, {"Close": 'Schließen "%"'}, reviewed=["Close"])
    assert reviewed.decode() == po(message("Close", 'Schließen \\"%\\"', "# By Ann.\n#, c-format\n"))


def test_a_memorys_text_does_not_take_over_an_engines_marks(engines, save, merged):
    marked = po(message("Save", "Retten", "# sysselect: a doubt\n#, fuzzy\n"))
    finished = po(message("Save", "Sichern"))
    assert merged(engines("po", marked, marked), memory=[save("team.po", finished)]) == finished


def test_a_text_that_a_person_approved_after_our_mark_wins(engines, merged):
    other = po(message("Save", "Speichern"))
    paths = engines("po", other, other, po(message("Save", "Sichern", "# sysselect: a doubt\n")))
    assert merged(paths) == po(message("Save", "Sichern"))


def test_the_engine_with_a_fault_in_any_form_loses(engines, merged, compiled):
    broken = po(plural("%d Datei", "Dateien"))
    merged(engines("po", broken, broken, po(plural("%d Dokument", "%d Dokumente"))))
    assert [compiled().ngettext("%d file", "%d files", count) for count in (1, 2)] == ["%d Dokument", "%d Dokumente"]


@pytest.mark.parametrize("one", ["%d file", "One file"])
def test_a_singular_may_spell_its_count_or_print_it(engines, one):
    paths = engines("po", *(po(plural(text, "%d Dateien", one=one)) for text in ("Eine Datei", "%d Datei")))
    singular, _ = sysselect.combine(paths).selections
    assert singular.candidate_faults == [0, 0] and not singular.doubts


def test_a_singular_that_serves_twenty_one_needs_its_count(engines, merged, compiled):
    files = [plural(one, "%d файла", "%d файлов", one="One file") for one in ("Один файл", "Один файл", "%d файл")]
    merged(engines("po", *(po(each, language="ru", rule=RUSSIAN) for each in files)))
    assert compiled().ngettext("One file", "%d files", 21) == "%d файл"


def test_an_engine_with_the_wrong_plural_rule_loses_and_the_header_has_the_right_one(engines, merged, compiled):
    wrong = po(plural("%d документ", "%d документы"), language="ru")
    merged(engines("po", wrong, wrong, po(plural("%d файл", "%d файла", "%d файлов"), language="ru", rule=RUSSIAN)))
    assert [compiled().ngettext("%d file", "%d files", n) for n in (21, 3, 5)] == ["%d файл", "%d файла", "%d файлов"]


def test_a_form_for_millions_is_not_missed(engines, read):
    rule = "nplurals=3; plural=n == 1 ? 0 : n != 0 && n % 1000000 == 0 ? 1 : 2;"
    paths = engines("po", po(plural("a", "b", "c"), language="es", rule=rule), po(plural("x", "y"), language="es"))
    assert [each.texts for each in read(*paths)] == [["a", "x"], ["b", "y"], ["c", "y"]]


def test_a_plural_with_an_empty_form_does_not_ship(engines, written, compiled):
    written(engines("po", po(plural("%d Datei", ""))))
    assert compiled().ngettext("%d file", "%d files", 2) == "%d files"


def test_a_template_header_is_filled_in(engines, written, compiled):
    content = po(plural("%d Tür", "%d Türen"), rule="nplurals=INTEGER; plural=EXPRESSION;", charset="CHARSET")
    written(engines("po", content))
    assert compiled().ngettext("%d file", "%d files", 2) == "%d Türen"


@pytest.mark.parametrize(("text", "charset"), [("Öffnen", "ISO-8859-1"), ("Öffnen…", "UTF-8")])
def test_the_declared_charset_is_kept_where_it_can_hold_the_text(engines, written, compiled, text, charset):
    written(engines("po", po(message("Open", "Ä"), charset="ISO-8859-1").encode("latin-1")), {"Open": text})
    assert (compiled().gettext("Open"), compiled().charset()) == (text, charset)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (po(message("a", "x"), message("a", "y")), "b.po, line 11: 'a' is on line 8 too"),
        (po('msgid "a"\nmsgstr "x\n'), "b.po, line 8: this is no whole entry"),
        (po('msgid "a"\n'), "b.po, line 8: this is no whole entry"),
        (po(message("a", 'ein "x"')), "b.po, line 8: this is no whole entry"),
        (po(plural("x", "y", one="a")), "'a' is a .*, but a "),
        (po(plural("x", "y").replace("[1]", "[0]")), "b.po, line 9: the forms"),
        (po(message("a", "x"), language="fr"), "the target languages differ"),
        (po(message("z", "x")), "no key in common"),
        (po(message("a", "ä"), charset="ISO-8859-1"), "this is UTF-8"),
        (po(message("a", "ä")).encode("latin-1"), "b.po, line 9: this is not UTF-8"),
    ],
    ids=range(10),
)
def test_what_is_ambiguous_or_malformed_is_refused_with_its_place(engines, read, other, cause):
    with pytest.raises(InputError, match=cause):
        read(*engines("po", po(message("a", "x")), other))


@pytest.mark.parametrize(
    ("present", "cause"),
    [
        (po(message("Save", "Ablegen")), "a translation of 'Save' on line 8"),
        (po(message("Save", "Ablegen", "#, fuzzy\n")), "a translation of 'Save'"),
        (po(message("Quit", "Beenden")), "a translation of 'Quit'"),
        (po('#~ msgid "Quit"\n#~ msgstr "Beenden"\n'), "a translation of 'Quit'"),
        (po(message("Save", "Retten", "# sysselect: a doubt\n")), "an approved translation"),
        (po(message("Save", "Sichern", "# Agreed with Ann.\n")), "the comment '# Agreed with Ann.'"),
        ("Notes of mine", "cannot be checked"),
    ],
    ids=range(7),
)
def test_a_persons_work_in_the_output_is_never_replaced(engines, save, written, present, cause):
    paths = engines("po", po(message("Save", "Sichern")), po(message("Save", "Retten")))
    with pytest.raises(InputError, match=cause):
        written(paths, output=save("de.po", present))
    assert Path("de.po").read_text() == present


@pytest.mark.parametrize(
    "entry",
    [
        message("Save", ""),
        message("Save", "Retten", "#, fuzzy\n"),
        message("Save", "Sichern", '#, fuzzy\n#| msgid "Safe"\n'),
    ],
)
def test_an_output_that_holds_nothing_new_is_replaced_again_and_again(engines, save, written, entry):
    paths = engines("po", po(message("Save", "Sichern")), po(message("Save", "Retten")))
    assert b"Gemischt" in written(paths, {"Save": "Gemischt"}, output=save("de.po", po(entry)))


def test_a_source_file_gives_the_texts_behind_symbolic_ids(engines, save, read):
    source = save("en.po", po(message("menu.open", "Open"), language="en"))
    [segment] = read(*engines("po", po(message("menu.open", "Öffnen"))), source=source)
    assert segment.source == "Open"


def test_fuzzy_and_empty_entries_are_no_references(engines, save, read):
    reference = po(message("c", "z"), message("b", "y", "#, fuzzy\n"), message("a", ""))
    paths = engines("po", po(*(message(key, "x") for key in "abc")))
    assert [each.references for each in read(*paths, references=[save("ref.po", reference)])] == [[], [], ["z"]]

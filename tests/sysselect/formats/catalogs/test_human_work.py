"""Whose text an entry is, what is checked in it, and what stays from one round to the next."""

import re
from pathlib import Path

import polib
import pytest

import sysselect
from sysselect.features.exceptions import InputError

RULES = {
    "de": "nplurals=2; plural=(n != 1);",
    "fr": "nplurals=2; plural=(n > 1);",
    "ar": "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5;",
}
FUZZY = {"flags": ["fuzzy"]}
# The head, an entry and the tail of the other formats that have comments.
SYNTAX = {
    "properties": ("", "{} = {}\n", ""),
    "strings": ("", '"{}" = "{}";\n', ""),
    "ftl": ("", "{} = {}\n", ""),
    "xml": ("<resources>\n", '<string name="{}">{}</string>\n', "</resources>\n"),
    "resx": ("<root>\n", '<data name="{}"><value>{}</value></data>\n', "</root>\n"),
}


def entry(source, text, **more):
    return polib.POEntry(msgid=source, msgstr=text, **more)


# A file that marks an engine's text as fuzzy has its finished ones from a person.
BY_ENGINE = entry("Print", "Drucken", **FUZZY)


def plural(*texts, one="%d file"):
    return polib.POEntry(msgid=one, msgid_plural="%d files", msgstr_plural=dict(enumerate(texts)))


def po(*entries, language="de"):
    catalog = polib.POFile()
    catalog.metadata = {"Language": language, "Plural-Forms": RULES.get(language, RULES["de"])}
    catalog.extend(entries)
    return str(catalog)


def keyed(suffix, **texts):
    head, line, tail = SYNTAX[suffix]
    return head + "".join(line.format(key, text) for key, text in texts.items()) + tail


def run(paths, output="out.po", **options):
    """Give the flags of a run, and its entries as polib reads them."""
    summary = sysselect.combine_to(output, paths, **options)
    return dict(summary.flagged), polib.pofile(output)


def edit(path, old, new):
    content = Path(path).read_text()
    assert old in content
    Path(path).write_text(content.replace(old, new))


@pytest.fixture
def three(engines):
    """Three engines that differ on two entries."""
    texts = [("Offen", "Schließen"), ("Offen", "Zu"), ("Öffnen", "Schließen")]
    return engines("po", *(po(entry("Open", one), entry("Close", other)) for one, other in texts))


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    ("agreed", "flag"),
    [
        (entry("Saved %s items", "Elemente gespeichert"), "markup"),
        (entry("Done.\n", "Fertig."), "layout"),
        (entry("Open the folder", "Verzeichnis öffnen"), "term"),
        (entry("Save all", "Alles speichern", flags=["max-length:10"]), "length"),
    ],
    ids=range(4),
)
def test_an_agreed_text_that_breaks_a_program_or_a_rule_is_handed_off(engines, save, agreed, flag, count):
    glossary = save("g.csv", "source,target\nfolder,Ordner\n")
    flags, [result, _] = run(engines("po", *[po(agreed, BY_ENGINE)] * count), glossary=glossary, language="en-de")
    assert (flags, result.fuzzy, result.msgstr) == ({flag: 1}, True, agreed.msgstr)


def test_agreement_alone_spares_no_text_its_checks_or_its_mending(engines):
    content = po(entry("Keep for 60 days", "30 Tage behalten"), entry("Terms & rules: ", "AGB &amp; Regeln:"))
    flags, result = run(engines("po", *[content] * 3), language="en-de")
    assert (flags, result[1].msgstr) == ({"number": 1}, "AGB & Regeln: ")


def test_a_passed_through_text_may_still_be_an_engines_mistake(engines):
    locked = "The file is locked by another user."
    content = po(entry("Keep for 60 days", "30 Tage behalten"), entry(locked, locked), BY_ENGINE)
    assert run(engines("po", *[content] * 3), language="en-de")[0] == {"number": 1, "copy": 1}


def test_a_match_gets_its_sources_edges_beside_finished_texts(engines, save):
    paths = engines("po", *[po(entry("Cannot open the file\n", "Kann nicht öffnen\n"), BY_ENGINE)] * 2)
    memory = [save("memory.csv", "source,target\nCannot open the file,Die Datei geht nicht auf\n")]
    assert sysselect.combine(paths, memory=memory).texts[0] == "Die Datei geht nicht auf\n"


@pytest.mark.parametrize(
    "suffix, pattern, original, own",
    [
        ("json", '{{"suffix": "{}", "open": "{}"}}', "", "を削除"),
        ("json", '{{"columns": {}, "open": "{}"}}', "2", "3"),
        ("properties", "suffix={}\nopen={}\n", "", "x"),
        (
            "resx",
            '<root><data name="b.Size" type="System.Drawing.Size"><value>{}</value></data>'
            '<data name="b.Text"><value>{}</value></data></root>',
            "75, 23",
            "120, 23",
        ),
    ],
)
def test_the_teams_value_stays_where_there_is_nothing_to_translate(engines, save, suffix, pattern, original, own):
    paths = engines(suffix, *[pattern.format(original, "Auf")] * 2)
    team = save(f"team.{suffix}", pattern.format(own, ""))
    sysselect.combine_to(f"out.{suffix}", [team, *paths], source=save(f"en.{suffix}", pattern.format(original, "Open")))
    assert pattern.format(own, "Auf").removesuffix("</root>") in Path(f"out.{suffix}").read_text()


def test_a_person_may_point_a_link_at_another_page_but_not_break_its_placeholder(engines):
    source = 'See <a href="https://x.org/en/%(v)s/">this</a>'
    for address, expected in [("de/%(v)s/", {}), ("de/", {"markup": 1})]:
        content = po(entry(source, f'Siehe <a href="https://x.org/{address}">dies</a>'), BY_ENGINE)
        assert sysselect.combine(engines("po", content, content)).summary.flagged == expected


def test_the_memory_beats_agreement_but_not_the_teams_catalog(engines, save):
    paths = engines("po", *[po(entry("Cancel", "Stornieren"))] * 2)
    memory = [save("memory.po", po(entry("Cancel", "Abbrechen")))]
    assert sysselect.combine(paths, memory=memory).texts == ["Abbrechen"]
    team = save("de.po", po(entry("Cancel", "Stornieren")))
    assert sysselect.combine(paths, memory=memory, source=team).texts == ["Stornieren"]


@pytest.mark.parametrize("language", ["de", ""])
def test_the_teams_catalog_as_the_source_keeps_its_texts_and_the_rest_is_checked_in_full(engines, save, language):
    old = [entry("Help", "Hilfe"), entry("Quit", "Beenden")]
    team = po(*old, entry("Cancel", "Abbrechen"), entry("Delete 300 files", ""), language=language)
    engine = po(*old, entry("Cancel", "Stornieren"), entry("Delete 300 files", "400 Dateien löschen"))
    flags, result = run(engines("po", engine, engine), source=save("de.po", team), language="en-de")
    assert [each.msgstr for each in result.translated_entries()] == ["Hilfe", "Beenden", "Abbrechen"]
    assert sum(flags.values()) == 1


def test_a_source_in_a_third_language_is_blamed_itself(three, save):
    with pytest.raises(InputError, match="but it is fr in fr"):
        run(three, source=save("fr.po", po(entry("Open", "Ouvrir"), language="fr")), language="en-de")


def test_a_finished_entry_beats_fuzzy_ones_whose_comment_does_not_move_to_it(engines):
    draft = entry("Cancel", "Stornieren", **FUZZY)
    commented = entry("Cancel", "Stornieren", tcomment="Unsure", **FUZZY)
    _, [result] = run(engines("po", po(commented), po(draft), po(entry("Cancel", "Abbrechen"))))
    assert (result.msgstr, result.fuzzy, result.tcomment) == ("Abbrechen", False, "")


def test_a_comment_of_its_own_marks_a_persons_text_and_a_tools_comment_does_not(engines):
    def catalog(text, *comments):
        return po(
            *(entry(source, text, tcomment=each) for source, each in zip(["Open", "Opened"], comments, strict=True))
        )

    plain = catalog("Offen", "", "")
    for comments, text in [(["Agreed", ""], "Auf"), (["score 0.9", "score 0.7"], "Offen")]:
        assert sysselect.combine(engines("po", catalog("Auf", *comments), plain, plain)).texts[0] == text


@pytest.mark.parametrize("text", ["Aufmachen", "Öffnen"])
def test_an_edit_of_our_output_stays_through_further_rounds_and_is_not_overwritten(three, text):
    run(three, "de.po")
    edit("de.po", '"Offen"', f'"{text}"')
    with pytest.raises(InputError, match="a translation of 'Open'"):
        run(three, "de.po")
    run([*three, "de.po"], "second.po")
    flags, result = run(["second.po", *three], "third.po")
    assert (flags, [each.msgstr for each in result]) == ({}, [text, "Schließen"])
    assert Path("third.po").read_text().count("X-Sysselect") == 1


def test_a_reviewers_slip_in_a_placeholder_is_kept_and_flagged(engines):
    paths = engines("po", *(po(entry("Hello %s", text)) for text in ("Hallo %s", "Hallo %s", "Servus %s")))
    run(paths, "de.po")
    edit("de.po", "Hallo %s", "Guten Tag %d")
    flags, [result] = run(["de.po", *paths])
    assert (flags, result.msgstr, result.fuzzy) == ({"markup": 1}, "Guten Tag %d", True)


def test_a_stamp_that_the_engines_pass_on_does_not_make_their_texts_a_persons(three, engines):
    run(three, "de.po")
    earlier = Path("de.po").read_text()
    filled = [f"{earlier}\n{entry('Hello %s', text)}" for text in ("Hallo", "Hallo", "Servus %s")]
    assert not any(each.segment.protected for each in sysselect.combine(engines("po", *filled)).selections)


@pytest.mark.parametrize("suffix", SYNTAX)
def test_an_edit_stays_in_the_other_formats_with_comments(engines, suffix):
    paths = engines(suffix, *(keyed(suffix, open=text, quit="Ende") for text in ("Offen", "Offen", "Geöffnet")))
    earlier = f"de.{suffix}"
    sysselect.combine_to(earlier, paths)
    sysselect.combine_to(f"again.{suffix}", [earlier, *paths])
    [again, first] = (re.sub(r"combined \w+", "", Path(each).read_text()) for each in (f"again.{suffix}", earlier))
    assert again == first
    edit(earlier, "Offen", "Aufmachen")
    assert sysselect.combine([*paths, earlier]).texts == ["Aufmachen", "Ende"]


def test_a_comment_that_the_source_lacks_does_not_move_to_another_text(engines, save, merged):
    paths = engines("properties", "# Ann likes this\nopen = Auf\n", "open = Offen\n", "open = Offen\n")
    assert merged(paths, source=save("en.properties", "open = Open\n")) == "open = Offen\n"


def test_any_file_can_be_named_as_the_teams(engines, save):
    paths = engines("json", *['{"open": "Offen", "quit": "Ende"}'] * 2)
    team = save("de.json", '{"open": "Aufmachen"}')
    assert sysselect.combine([*paths, f"team={team}"]).texts == ["Aufmachen", "Ende"]


def test_strict_fails_on_a_mere_doubt_since_that_keeps_the_text_out_of_the_build(engines):
    texts = ["Null characters are not allowed.", "Bitte Zeichen eingeben.", "Geben Sie Zeichen ein."]
    with pytest.raises(sysselect.FlaggedError) as error:
        run(engines("po", *(po(entry(texts[0], text)) for text in texts[1:])), language="en-de", strict=True)
    assert error.value.summary.flagged == {"fuzzy": 1}
    assert len(polib.pofile("out.po").fuzzy_entries()) == 1


def test_a_finished_text_is_not_replaced_by_its_fuzzy_copy(engines, save):
    save("de.po", po(entry("Help", "Hilfe")))
    with pytest.raises(InputError, match="a translation of 'Help'"):
        run(engines("po", po(entry("Help", "Hilfe", **FUZZY))), "de.po")


@pytest.mark.parametrize(
    ("one", "last", "winner", "flags"),
    [
        ("%d file", "%d fichier", "%d fichier", {}),
        ("One file", "%d fichier", "%d fichier", {}),
        ("One file", "Un document", "Un fichier", {}),
        ("%d file", "Un document", "Un fichier", {"markup": 1}),
    ],
)
def test_a_singular_that_serves_zero_too_prints_its_count(engines, one, last, winner, flags):
    files = [po(plural(text, "%d fichiers", one=one), language="fr") for text in ("Un fichier", "Un fichier", last)]
    found, [result] = run(engines("po", *files))
    assert (found, result.msgstr_plural[0]) == (flags, winner)


def test_a_form_for_zero_may_say_no(engines):
    forms = ["لا ملفات", "ملف واحد", "ملفان", "%d ملفات", "%d ملفًا", "%d ملف"]
    files = [po(plural(*each), language="ar") for each in (forms, [""] * 6)]
    assert not sysselect.combine(engines("po", *files)).summary.doubtful


def test_a_language_header_that_was_copied_from_the_source_is_corrected(engines, save):
    paths = engines("po", *[po(entry("Open", "Abrir"), language="en_US")] * 2)
    assert run(paths, language="en-pt-BR")[1].metadata["Language"] == "pt_BR"
    source = save("en.arb", '{"@@locale": "en", "open": "Open"}')
    paths = engines("arb", *['{"@@locale": "en", "open": "Открыть"}'] * 2)
    sysselect.combine_to("out.arb", paths, source=source, language="ru")
    assert Path("out.arb").read_text() == '{"@@locale": "ru", "open": "Открыть"}\n'
    with pytest.raises(InputError, match="declares en, as the source"):
        sysselect.combine(paths, source=source)

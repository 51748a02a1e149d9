"""Decisions for files that have ids, inline markup, signed-off texts or plurals."""

import json

import polib
import pytest

import sysselect

SOURCE = '<g id="1">Save</g> <bx id="2"/>the file<ex id="3"/><x id="4"/>'
TARGET = '<g id="1">Speichern</g> Sie <bx id="2"/>die Datei<ex id="3"/><x id="4"/>'
XLIFF = f"""<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="f" source-language="en" target-language="de" datatype="plaintext"><body>
<trans-unit id="save"><source>{SOURCE}</source><target>{TARGET}</target></trans-unit>
<trans-unit id="quit" approved="yes"><source>Quit</source><target state="final">Beenden</target></trans-unit>
</body></file></xliff>"""


@pytest.fixture
def review(tmp_path):
    """Apply one decision to two engines' files, and give the output's path."""

    def apply(decision, contents=(XLIFF, XLIFF), suffix=".xlf", **options):
        systems = [tmp_path / f"{name}{suffix}" for name in "ab"]
        for path, content in zip(systems, contents, strict=True):
            path.write_text(content, encoding="utf-8")
        (tmp_path / "decisions.jsonl").write_text(json.dumps(decision), encoding="utf-8")
        output = tmp_path / f"out{suffix}"
        sysselect.combine_to(output, systems, review=tmp_path / "decisions.jsonl", **options)
        return output

    return apply


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('<x id="4"/><bx id="2"/>Datei<ex id="3"/> <g id="1">sichern</g>', None),
        ("Ohne Formate", None),
        ("<b>a < b & c", "&lt;b&gt;a &lt; b &amp; c"),
    ],
)
def test_an_edit_may_move_or_drop_tags_and_other_markup_stays_text(review, text, written):
    assert f">{written or text}</target>" in review({"line": 1, "id": "save", "text": text}).read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<g id="9">Sichern</g>', "does not have"),
        ("<g id=1>Sichern</g>", "does not have"),
        ('Sichern<x id="4"/><x id="4"/>', "too often"),
        ('<g id="1">Sichern', "without its partner"),
        ('</g>Sichern<g id="1">', "wrong side"),
        ('<ex id="3"/>Datei<bx id="2"/>', "wrong side"),
        ('<bx id="2"/>Datei', "without its partner"),
    ],
)
def test_tags_that_cannot_be_written_are_refused(review, text, cause):
    with pytest.raises(sysselect.InputError, match=f"decisions.jsonl, line 1: .*{cause}"):
        review({"line": 1, "id": "save", "text": text})


def test_the_same_source_under_another_id_is_other_text(review):
    with pytest.raises(sysselect.InputError, match="made for the id 'store'"):
        review({"line": 1, "id": "store", "source": SOURCE, "text": "Sichern"})


def test_a_signed_off_text_is_not_lost_to_a_decision_that_never_saw_it(review):
    with pytest.raises(sysselect.InputError, match="signed-off"):
        review({"line": 2, "id": "quit", "was": "Verlassen", "text": "Schließen"})


def test_a_reviewer_who_saw_a_signed_off_text_may_change_it(review):
    written = review({"line": 2, "id": "quit", "was": "Beenden", "text": "Schließen"}).read_text("utf-8")
    assert ">Schließen</target>" in written


def test_a_newer_decision_replaces_the_older_one_in_the_output_and_no_other_signed_off_text(review):
    decision = {"line": 1, "id": "save", "was": TARGET}
    review({**decision, "text": "Erstens"})
    with pytest.raises(sysselect.InputError, match="would be lost"):
        review({**decision, "text": "Zweitens", "replaces": ["Anders"]})
    written = review({**decision, "text": "Zweitens", "replaces": ["Erstens"]}).read_text("utf-8")
    assert ">Zweitens</target>" in written
    third = review({**decision, "text": "Drittens", "replaces": ["Erstens", "Zweitens"]}, (written, XLIFF))
    assert ">Drittens</target>" in third.read_text("utf-8")


def catalog(one, many):
    return f"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "{one}"
msgstr[1] "{many}"
"""


@pytest.mark.parametrize("text", ["%d Dateien", "%d Akten", "%d Dokumente"])
def test_a_decision_on_one_plural_form_ships_beside_the_other_forms_choice(review, tmp_path, text):
    contents = [catalog("%d Datei", "%d Dateien"), catalog("%d Akte", "%d Akten")]
    [entry] = polib.pofile(review({"line": 2, "source": "%d files", "text": text}, contents, ".po"))
    unreviewed = sysselect.combine([tmp_path / "a.po", tmp_path / "b.po"]).texts
    assert entry.msgstr_plural == {0: unreviewed[0], 1: text}
    assert not entry.fuzzy


@pytest.mark.parametrize("text", ["%d Akten\n", "\n%d Akten"])
def test_a_line_break_that_gettext_would_refuse_fails_a_strict_run(review, caplog, text):
    contents = [catalog("%d Datei", "%d Dateien"), catalog("%d Akte", "%d Akten")]
    with pytest.raises(sysselect.FlaggedError, match="segment 2"):
        review({"line": 2, "source": "%d files", "text": text}, contents, ".po", strict=True)
    assert "(gettext refuses that) in segment 2" in caplog.text

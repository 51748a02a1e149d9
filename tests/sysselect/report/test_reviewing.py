"""Deciding, saving and loading, in real browsers."""

import json
import re

import pytest

import sysselect
from sysselect.report import queue

ENTER = "\ue007"
ESCAPE = "\ue00c"
BY_LINE = "#review?order=line"
HOSTILE = "</script><!--<script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\">"

SOURCE = ["Save the file.", "Delete {count} files after 30 days.", "Close the window."]
SYSTEMS = {
    "a": ["Speichere die Datei.", "Lösche {count} Dateien nach 30 Tagen.", "Schließe das Fenster."],
    "b": ["Speichere die Datei.", "Lösche {count} Dateien nach 30 Tagen.", "Schließe das Fenster."],
    "c": ["Sichere die Datei.", "Entferne {count} Dateien nach 30 Tagen.", "Mach das Fenster zu."],
}


@pytest.fixture(scope="module")
def report(make_report):
    return make_report(SYSTEMS, source=SOURCE, language="en-de")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def written(path, *decisions):
    path.write_text("".join(f"{json.dumps(each)}\n" for each in decisions), encoding="utf-8")
    return path


def test_a_review_by_keys_alone_is_saved_and_applied(browser, report, tmp_path):
    browser.open(report, BY_LINE)
    browser.press("2", ENTER, "e", " Ja!", ENTER, ENTER)
    assert browser.text("#progress-text") == "3 of 3 done"
    assert browser.texts("#rows .badge.done") == ["picked", "edited", "confirmed"]

    saved = browser.download("#save")
    was = SYSTEMS["a"]
    texts = ["Sichere die Datei.", f"{was[1]} Ja!", was[2]]
    assert re.fullmatch(r"report-de-\w{6}-decisions.jsonl", browser.last_name)
    decided = [
        {"line": 1, "source": SOURCE[0], "was": was[0], "text": texts[0], "system": "c"},
        {"line": 2, "source": SOURCE[1], "was": was[1], "text": texts[1]},
        {"line": 3, "source": SOURCE[2], "was": was[2], "text": texts[2], "system": report.by_line[3]["system"]},
    ]
    assert records(saved) == [{**each, "language": "de"} for each in decided]
    assert browser.download("#save-translation") == "".join(f"{text}\n" for text in texts)
    (tmp_path / "decisions.jsonl").write_text(saved, encoding="utf-8")
    assert sysselect.combine(SYSTEMS, source=SOURCE, review=tmp_path / "decisions.jsonl").texts == texts


def test_the_mouse_picks_edits_and_undoes(browser, report):
    browser.open(report, BY_LINE)
    browser.click(".candidate:nth-of-type(2) .use")
    assert browser.translation() == "Sichere die Datei."
    browser.click("#edit")
    browser.press("!")
    browser.click("#rows .row:last-child")
    assert (browser.text("#line"), browser.text("#progress-text")) == ("Line 3", "1 of 3 done")
    browser.click("#undo")
    assert (browser.text("#line"), browser.translation()) == ("Line 1", "Sichere die Datei.")
    browser.press("e", "typo", ESCAPE)
    assert browser.translation() == "Sichere die Datei."
    browser.press("u")
    assert browser.translation() == "Sichere die Datei.typo"
    browser.press("u", "u")
    assert (browser.translation(), browser.text("#progress-text")) == ("Speichere die Datei.", "0 of 3 done")


def test_work_survives_a_reload_and_stays_out_of_another_report_at_the_same_path(browser, make_report):
    first = make_report(SYSTEMS, source=SOURCE)
    browser.open(first, BY_LINE)
    browser.press(ENTER, "e", " unfinished")
    browser.reload()
    assert (browser.text("#line"), browser.text("#progress-text")) == ("Line 3", "2 of 3 done")
    browser.press("k")
    assert browser.translation().endswith("Tagen. unfinished")
    make_report({name: lines[::-1] for name, lines in SYSTEMS.items()}).path.replace(first.path)
    browser.reload()
    assert browser.text("#progress-text") == "0 of 3 done"


def test_unsaved_work_outlives_the_report_but_stays_with_its_language(chromium, report, make_report, tmp_path):
    chromium.open(report, BY_LINE)
    chromium.press("e", " Eins", ENTER)
    (tmp_path / "first.jsonl").write_text(chromium.download("#save"), encoding="utf-8")
    chromium.press("k", "j", ENTER, "k", "k", "e", " Zwei", ENTER)
    # This report has another choice for the line that was confirmed, and names no language.
    chromium.visit(make_report(SYSTEMS, source=SOURCE, review=tmp_path / "first.jsonl", weights={"c": 50}), BY_LINE)
    first, second = records(chromium.download("#save"))
    assert (first["text"], first["replaces"][0]) == ("Speichere die Datei. Eins Zwei", "Speichere die Datei. Eins")
    assert second["text"] == SYSTEMS["a"][1] != second["was"]
    french = {"a": ["Enregistrez le fichier.", "Supprimez {count} fichiers après 30 jours.", "Fermez la fenêtre."]}
    chromium.visit(make_report(french, source=SOURCE))
    assert chromium.text("#progress-text") == "0 of 3 done"


def test_loading_keeps_the_pages_own_text_until_the_reviewer_says_otherwise(chromium, report, tmp_path):
    chromium.open(report, BY_LINE)
    chromium.press("2")
    older = [{"line": line, "source": SOURCE[line - 1], "text": "Alt."} for line in (1, 3)]
    message = chromium.load(written(tmp_path / "older.jsonl", *older))
    assert message.startswith("Loaded 1 decision. The file has another text for line 1, where your own was kept.")
    assert chromium.translation() == "Sichere die Datei."
    chromium.click("#message button")
    assert chromium.translation() == "Alt."
    chromium.press("u")
    assert (chromium.translation(), chromium.text("#progress-text")) == ("Sichere die Datei.", "2 of 3 done")


def test_a_plural_form_is_shown_with_its_siblings_and_a_mix_of_engines_is_pointed_out(chromium, make_report, tmp_path):
    header = 'msgid ""\nmsgstr "Language: de\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
    for name, (one, many) in {"a": ("Datei", "Dateien"), "b": ("Akte", "Akten")}.items():
        entry = f'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "%d {one}"\nmsgstr[1] "%d {many}"\n'
        (tmp_path / f"{name}.po").write_text(header + entry, encoding="utf-8")
    chromium.open(make_report([tmp_path / "a.po", tmp_path / "b.po"], weights={"a": 50}), BY_LINE)
    assert (chromium.texts("#forms .text"), chromium.text("#forms .notice")) == (["%d Datei", "%d Dateien"], "")
    chromium.press("2")
    assert chromium.texts("#forms .text") == ["%d Akte", "%d Dateien"]
    assert "different engines" in chromium.text("#forms .notice")


def test_the_review_works_where_storage_is_refused(chromium, report):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }})"
    added = chromium.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": refuse})
    chromium.visit(report, BY_LINE)
    chromium.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", added)
    assert chromium.find("#unstored").is_displayed()
    chromium.press("2")
    assert [each["text"] for each in records(chromium.download("#save"))] == ["Sichere die Datei."]


def test_decisions_load_whole_or_not_at_all(browser, report, tmp_path):
    good = {"line": 1, "source": SOURCE[0], "text": "Neu."}
    browser.open(report, BY_LINE)
    for bad, cause in [
        ({"line": 2, "source": "Other.", "was": SYSTEMS["a"][1], "text": "x"}, "not made for"),
        ({"line": 2, "was": "Anders.", "text": "x"}, "not made for"),
        ({"line": 2, "text": "x"}, "not made for"),
        ({"line": 4, "source": "x", "text": "x"}, "has only 3"),
        ({**good, "text": "Alt."}, "a second text"),
        ({"line": 2, "source": SOURCE[1], "text": "x", "language": "fr"}, "into fr, but this one is into de"),
        (None, "is not a decision"),
    ]:
        message = browser.load(written(tmp_path / "bad.jsonl", good, bad))
        assert message.startswith("Line 2 of the file")
        assert cause in message
    assert browser.text("#progress-text") == "0 of 3 done"
    french = {"line": 1, "source": SOURCE[0], "was": "Enregistrez le fichier.", "text": "Sauvez le fichier."}
    assert "another language or job" in browser.load(written(tmp_path / "french.jsonl", french))
    assert browser.text("#progress-text") == "0 of 3 done"
    browser.click("#message button")
    assert browser.translation() == french["text"]
    browser.click("#undo")
    by_choice = {"line": 3, "was": SYSTEMS["a"][2], "text": "Zu."}
    assert browser.load(written(tmp_path / "good.jsonl", good, by_choice)) == "Loaded 2 decisions."
    assert browser.translation() == "Neu."
    browser.click("#undo")
    assert browser.text("#progress-text") == "0 of 3 done"


def test_a_short_queue_loses_no_decision_and_saves_no_short_translation(chromium, make_report, tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "MAX_SEGMENTS", 1)
    earlier = {"line": 1, "source": SOURCE[0], "was": SYSTEMS["a"][0], "text": SYSTEMS["c"][0], "system": "c"}
    report = make_report(SYSTEMS, source=SOURCE, review=written(tmp_path / "earlier.jsonl", earlier))
    chromium.open(report)
    assert chromium.text("#progress-text") == "1 of 2 done"
    assert "Another 1 with less risk" in chromium.text("#count")
    chromium.click("#save-translation")
    assert "holds only 2 of the 3 lines" in chromium.text("#message")

    [absent] = {1, 2, 3} - report.by_line.keys()
    beyond = {"line": absent, "source": SOURCE[absent - 1], "text": "Fern."}
    assert "unchecked" in chromium.load(written(tmp_path / "beyond.jsonl", beyond))
    chromium.reload()
    chromium.press(ENTER)
    saved = records(chromium.download("#save"))
    assert [each["line"] for each in saved] == [1, 2, 3]
    assert earlier in saved
    assert beyond in saved


def test_users_text_stays_text(browser, make_report):
    lines = [HOSTILE, "eins\rzwei\u2028drei\x00 {{ 7 * 7 }} <!-- data -->"]
    report = make_report({"<img>": lines, "b&c": lines}, source=lines, references=[lines], documents=lines)
    browser.open(report, BY_LINE)
    assert browser.texts("#source .text") == browser.texts(".candidate .text") == [HOSTILE]
    browser.press("e", "<b>", ENTER, "e", "!", ENTER)
    assert browser.driver.title == "sysselect: Combination"
    assert not browser.find_all("img, b")
    saved = records(browser.download("#save"))
    assert [each["text"] for each in saved] == [f"{HOSTILE}<b>", f"{lines[1]}!"]
    assert [each["source"] for each in saved] == lines


EDITS = [
    ("Hi {name}", "Hallo {name}", "Tag {nmae}", ["placeholder {name} is missing", "placeholder {nmae} was added"]),
    ("%s has %d", "%s hat %d", "%d hat %s", ["must keep their order: %s %d"]),
    ("%s has %d", "%s hat %d", "%s besitzt %d", []),
    ("<b>Go</b> now", "<b>Los</b> jetzt", "</b>Los<b> nun", ["tags are out of order"]),
    ("Use $name", "Nutze $name", "Nutze $names", ["$name is missing"]),
    ("See https://a.org/x.", "Siehe https://a.org/x.", "Unter https://a.org/y.", ["https://a.org/x is missing"]),
    ("Wait 30 days", "Warte 30 Tage", "Warte 13 Tage", ["number 30 is missing", "number 13 was added"]),
    ("Wait 30 days", "Warte 30 Tage", "Warte ٣٠ Tage", []),
    ("Pay 1,250.5 now", "Zahle 1.250,5 jetzt", "Zahle 1 250,5 sofort", []),
    ("Add 1.5 litres", "Gib 1,5 Liter zu", "Gib 15 Liter zu", ["number 1.5 is missing", "number 15 was added"]),
    ("It is -5 today", "Heute ist es -5", "Heute ist es 5", ["number -5 is missing", "number 5 was added"]),
    ("Come at 5 pm", "Komm um 17 Uhr", "Komm bitte um 17 Uhr", []),
    ("Come at 5 pm", "Komm um 17 Uhr", "Komm bitte", ["A number is missing"]),
    ("Wait 50 days", "Warte 15 Tage", "Warte 50 Tage", []),
    ("Hello {user}", "Hallo {Nutzer}", "Hallo {user}", []),
    ("Hello there", "Hallo du", " ", ["is empty"]),
]


def test_an_edit_is_warned_of_what_it_breaks_and_of_nothing_else(chromium, make_report):
    sources, choices, edits, expected = zip(*EDITS, strict=True)
    chromium.open(make_report({"a": list(choices)}, source=list(sources), language="en-de"), BY_LINE)
    script = """return arguments[0].map((text) => {
        const box = document.getElementById("editor");
        box.value = text;
        box.dispatchEvent(new Event("input"));
        const warnings = [...document.querySelectorAll("#warnings li")].map((each) => each.textContent);
        document.getElementById("next").click();
        return warnings;
    })"""
    for edit, warnings, wanted in zip(edits, chromium.run(script, edits), expected, strict=True):
        assert len(warnings) == len(wanted), (edit, warnings)
        assert all(words in warning for words, warning in zip(wanted, warnings, strict=True)), (edit, warnings)
    assert chromium.texts("#rows .badge").count("check") == sum(map(bool, expected))
    chromium.download("#save")
    assert f"a warning on {sum(map(bool, expected))} changes" in chromium.text("#message")

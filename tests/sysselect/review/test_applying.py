"""combine --review: decisions reach the output, sway nothing else, and are refused if made for other text."""

import json
import random
from pathlib import Path

import pytest

import sysselect

FILES = {
    "a.txt": ["Datei speichern", "Sie haben neue Nachrichten.", "Tom &amp; Jerry"],
    "b.txt": ["Datei retten", "Du hast neue Nachrichten.", "Tom &amp; Jerry"],
    "c.txt": ["Datei speichern", "Es gibt neue Nachrichten.", "Tom &amp; Jerry"],
    "source.txt": ["Save file", "You have {count} new messages.", "Tom & Jerry"],
}
SYSTEMS = ["a.txt", "b.txt", "c.txt"]
PICK = {"line": 1, "source": "Save file", "text": "Datei retten", "system": "b"}
EDIT = {"line": 2, "source": FILES["source.txt"][1], "text": "Sie haben {count} neue Nachrichten."}


@pytest.fixture(autouse=True)
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in FILES.items():
        Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def decide(*decisions):
    Path("decisions.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in decisions), encoding="utf-8")
    return "decisions.jsonl"


def reviewed(*decisions, source="source.txt"):
    return sysselect.combine(SYSTEMS, source=source, review=decide(*decisions))


def test_a_pick_and_an_edit_ship_as_reviewed_and_clear_the_flag(command):
    arguments = ["combine", *SYSTEMS, "-s", "source.txt", "--strict", "--explain", "why.jsonl"]
    assert command(*arguments).status == 3
    result = command(*arguments, "--review", decide(EDIT, PICK), "--report", "report.html")
    assert (result.status, result.out.splitlines()) == (0, [PICK["text"], EDIT["text"], "Tom & Jerry"])
    assert "decisions to 2 segments" in result.err
    assert "reviewer's text" not in result.err
    records = [json.loads(line) for line in Path("why.jsonl").read_text().splitlines()]
    assert [(each["system"], each["risk"], each["flags"]) for each in records[:2]] == [
        ("b", 0, []),
        ("(reviewer)", 0, []),
    ]
    assert [each.get("reviewed") for each in records] == [True, True, None]


@pytest.mark.parametrize("options", [{}, {"level": "document"}, {"method": "greedy"}, {"fuse": True}], ids=str)
def test_undecided_lines_come_out_as_without_a_review(half, options):
    test = half("test")
    options = {**options, "source": test.source, "documents": test.documents}
    before = sysselect.combine(test.systems, **options).selections
    decided = random.Random(0).sample(range(len(before)), len(before) // 2)
    review = decide(*({"line": at + 1, "was": before[at].text, "text": f"Edit {at}"} for at in decided))
    after = sysselect.combine(test.systems, review=review, **options).selections
    for at, (old, new) in enumerate(zip(before, after, strict=True)):
        assert (new.text, new.replaced) == (f"Edit {at}", old) if at in decided else new == old


@pytest.mark.parametrize("was", ["Tom & Jerry", "Tom &amp; Jerry"])
def test_the_old_choice_identifies_a_segment_whether_it_was_mended_or_not(was):
    assert reviewed({"line": 3, "was": was, "text": "Tom und Jerry"}).texts[2] == "Tom und Jerry"


def test_a_decision_outlives_the_engines_outputs_if_the_source_is_the_same():
    selection = reviewed({**PICK, "text": "Datei sichern", "was": "Sicherung"}).selections[0]
    assert (selection.text, selection.system, selection.segment.reviewed) == ("Datei sichern", "(reviewer)", True)


def test_without_the_source_the_old_choice_is_checked():
    assert reviewed({**PICK, "was": "Datei speichern"}, source=None).texts[0] == "Datei retten"
    with pytest.raises(sysselect.InputError, match="give the source with -s"):
        reviewed(PICK, source=None)


@pytest.mark.parametrize("text", ["<script>alert(1)</script> &amp; =1+1", "a\u2028b\x85c\td", ' "quoted" ', ""])
def test_a_decided_text_is_not_mended_or_split(text):
    Path("decisions.jsonl").write_text(json.dumps({**PICK, "text": text}, ensure_ascii=False), encoding="utf-8")
    sysselect.combine_to("out.txt", SYSTEMS, source="source.txt", review="decisions.jsonl")
    assert Path("out.txt").read_bytes().decode().split("\n")[0] == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mark_crlf_blank_lines_and_a_repeat_change_nothing(encoding):
    line = json.dumps({**PICK, "line": 1.0, "text": "Größe", "note": "ignored"}, ensure_ascii=False)
    Path("decisions.jsonl").write_bytes(f"\r\n{line}\r\n \r\n{line}".encode(encoding))
    result = sysselect.combine(SYSTEMS, source="source.txt", review="decisions.jsonl", encoding="cp1252")
    assert result.texts[0] == "Größe"


def test_an_optional_key_may_be_null_as_a_data_frame_writes_it():
    nulls = dict.fromkeys(["id", "was", "system", "language", "replaces"])
    assert reviewed({**PICK, **nulls}).texts[0] == PICK["text"]


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        ({**PICK, "line": 3}, "made for the source 'Save file'"),
        ({"line": 3, "was": "Datei speichern", "text": "x"}, "no translation of segment 3"),
        ({"line": 3, "was": "", "text": "x"}, "no translation of segment 3"),
        ({"line": 3, "text": "x"}, "nothing shows"),
        ({"line": 3, "id": 7, "text": "x"}, "names an id"),
        ({**PICK, "line": 4}, "has 3 segments"),
        ({**PICK, "line": 1.5}, "Expected `int`"),
        ({**PICK, "line": 0}, ">= 1"),
        ({**PICK, "text": "Datei sichern"}, "line 1 decides on another text"),
        ({**EDIT, "text": "two\nlines"}, "line break"),
        ({**EDIT, "text": None}, "Expected `str`"),
        ({**EDIT, "language": "German"}, "no known language"),
        ([1, 2], "one JSON object"),
    ],
)
def test_a_decision_that_cannot_apply_is_refused_before_any_output(command, decision, cause):
    result = command("combine", *SYSTEMS, "-s", "source.txt", "--review", decide(PICK, decision))
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("error: decisions.jsonl, line 2: ")
    assert cause in result.err


@pytest.mark.parametrize(("tag", "status"), [("de", 0), ("de-DE", 0), ("fr", 2), ("nl", 2)])
def test_decisions_for_another_language_are_refused(command, tag, status):
    job = [*SYSTEMS, "-s", "source.txt", "-l", "en-de"]
    review = decide({**PICK, "language": tag, "was": "Sichern", "text": "Ablegen"})
    assert command("combine", *job, "--review", review).status == status
    if status:
        assert f"into {tag}, but this job is into de" in command("tune", *job, "--human", review, "-o", "m.model").err


@pytest.mark.parametrize(
    "texts",
    [
        {"was": "Vous avez {count} nouveaux messages.", "text": "Tu as {count} nouveaux messages."},
        {"was": "Je hebt {count} nieuwe berichten.", "text": "U hebt {count} nieuwe berichten."},
        {"text": "Vous avez {count} nouveaux messages."},
    ],
)
def test_decisions_that_name_no_language_are_refused_where_their_texts_show_another(texts):
    with pytest.raises(sysselect.InputError, match="another language or job"):
        reviewed({**EDIT, **texts})


@pytest.mark.parametrize(
    ("source", "text", "slip", "status"),
    [
        ("Wait 20 days, {name}.", "Warte 20 Tage, {nme}.", "placeholder or tag", 3),
        ("Wait <b>20</b> days.", "Warte <b>20 Tage.", "placeholder or tag", 3),
        ("Wait 20 days.", " ", "is blank", 3),
        ("Wait 20 days.", "Warte 21 Tage.", "number", 0),
        ("Wait 20 days.", "Warte einige Tage.", "number", 0),
        ("Wait 20 days.", "Warte zwanzig Tage.", None, 0),
    ],
)
def test_a_reviewed_text_that_breaks_something_ships_with_a_warning(command, source, text, slip, status):
    Path("source.txt").write_text(f"Save file\n{source}\nTom & Jerry\n", encoding="utf-8")
    review = decide({"line": 2, "language": "de", "source": source, "text": text})
    result = command("combine", *SYSTEMS, "-s", "source.txt", "-l", "en-de", "--review", review, "--strict")
    assert (result.status, result.out.splitlines()[1]) == (status, text)
    assert f"{slip} in segment 2" in result.err if slip else "reviewer's text" not in result.err


def test_a_table_can_hold_a_line_break():
    sysselect.combine_to("out.csv", SYSTEMS, source="source.txt", review=decide({**PICK, "text": "two\nlines"}))
    assert '"two\nlines"' in Path("out.csv").read_text(encoding="utf-8")


def test_the_decisions_are_neither_a_system_nor_an_output(command):
    review = decide(PICK)
    assert command("combine", *SYSTEMS, review, "-s", "source.txt", "--review", review).status == 0
    for option in ("-o", "--explain", "--report"):
        assert command("combine", *SYSTEMS, "-s", "source.txt", "--review", review, option, review).status == 2
        assert command("combine", *SYSTEMS, "-s", "source.txt", option, review).status == 2
    assert json.loads(Path(review).read_text()) == PICK

import json

import pytest

import sysselect
from sysselect.features.placeholders import Damage, damage_to
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import translates_tags

KINDS = ("aria-label", "icu-", "other-placeholder", "printf-", "translated-code", "translated-url")


def choose(source, candidates, **options):
    systems = {name: [text] for name, text in candidates.items()}
    return sysselect.combine(systems, source=[source], **options).selections[0]


@pytest.mark.parametrize(
    ("kept", "spoilt"),
    [
        ("{count}", "{Anzahl}"),
        ("%s", ""),
        ("%1$d", "%1$s"),
        ("{{x}}", "{x}"),
        ("<b>3</b>", "3"),
        ("<b>3</b>", "</b>3<b>"),
        ("<icon/>", "<Symbol/>"),
    ],
)
def test_the_one_candidate_that_keeps_a_placeholder_wins(kept, spoilt):
    broken = f"Sie haben {spoilt} neue Nachrichten."
    candidates = {"a": broken, "b": broken, "c": f"Es gibt {kept} frische Mitteilungen."}
    selection = choose(f"You have {kept} new messages.", candidates)
    assert (selection.system, selection.flags) == ("c", [])


def test_where_all_break_a_placeholder_the_choice_is_flagged():
    candidates = {"a": "Sie haben {Anzahl} neue Nachrichten.", "b": "Sie haben neue Nachrichten."}
    assert choose("You have {count} new messages.", candidates).flags == ["markup"]


def test_where_all_are_doubtful_the_choice_is_not_flagged():
    candidates = {"a": "Das ist gut <lacht/>", "b": "Das ist prima <Lachen/>"}
    assert choose("That is good <laugh/>", candidates).flags == []


def test_the_reported_cases_come_out_right(shared):
    lines = (shared / "cases" / "segments.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["kind"].startswith(KINDS)]
    assert len(cases) >= 25
    for case in cases:
        selection = choose(case["source"], case["candidates"], language=case["language"])
        assert selection.system in case["right"], case
        assert "markup" not in selection.flags, case


def test_human_references_are_hardly_ever_broken(shared):
    verdicts = []
    for path in shared.glob("corpora/*/dev/ref.txt"):
        sources, references = (each.read_text("utf-8").split("\n") for each in (path.with_name("source.txt"), path))
        for source, reference in zip(sources, references, strict=True):
            verdicts += damage_to(source, [reference], Settings())
    assert len(verdicts) > 10_000
    assert verdicts.count(Damage.BROKEN) <= 0.0015 * len(verdicts)


def test_references_show_whether_bracketed_words_are_translated():
    sources = ["Yes <laugh/>", "No <cough/>", "Fine"]
    assert translates_tags(sources, [["Ja <lacht/>"], ["Nein <hustet/>"], ["Gut"]])
    assert not translates_tags(sources, [["Ja <laugh/>"], ["Nein"], ["Gut"]])


@pytest.mark.parametrize("broken", ["Datei jetzt speichern", "Datei <1}jetzt{1> speichern", "Datei {1>jetzt speichern"])
def test_the_paired_tags_of_phrase_must_be_kept_in_order(broken):
    selection = choose("Save the file {1>now<1}", {"a": broken, "b": broken, "c": "{1>Jetzt<1} die Datei sichern"})
    assert (selection.system, selection.flags) == ("c", [])


@pytest.mark.parametrize("broken", ["**Datei speichern", "Datei speichern**", "Datei **speichern"])
def test_bold_type_that_an_engine_adds_and_leaves_open_loses(broken):
    assert choose("Save file", {"a": broken, "b": broken, "c": "Datei sichern"}).system == "c"


@pytest.mark.parametrize("masked", ["So ein Sch**ß!", "So ein M***!"])
def test_asterisks_that_hide_a_word_are_no_bold_type(masked):
    assert choose("What a load of crap!", {"a": masked}).flags == []

"""Which choices ask for a review, and what --strict makes of flagged ones."""

import json

import pytest

import sysselect
from sysselect.dataset import Dataset, Segment
from sysselect.features.guards import Fault, fault_names
from sysselect.features.settings import Settings
from sysselect.selection.doubts import UNSETTLED_FACT, describe_flags
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy

SOURCE = "You have {count} new messages."
BROKEN = ["Sie haben neue Nachrichten.", "Du hast neue Nachrichten."]


def select(source, *texts):
    return sysselect.load_model().select(dict(zip("abc", texts, strict=False)), source, language="en-de")


def test_every_fault_has_words_of_its_own():
    sentences = describe_flags(fault_names(sum(Fault)))
    assert len(set(sentences)) == len(Fault)
    assert not any("fails the check" in sentence for sentence in sentences)


def test_a_flagged_choice_says_what_is_wrong():
    selection = select(SOURCE, *BROKEN)
    [doubt] = selection.doubts
    assert "placeholder" in doubt
    assert selection.explanation()["doubts"] == [doubt]


def test_a_negation_that_every_engine_drops_is_a_doubt():
    selection = select("Do not open the door.", "Öffnen Sie die Tür.", "Öffne die Tür.", "Die Tür öffnen.")
    assert selection.doubts == (UNSETTLED_FACT,)


def test_a_dispute_that_the_source_settles_is_no_doubt():
    selection = select("Wait 15 minutes here.", "Warte hier 15 Minuten.", "Warte hier Minuten.", "15 Minuten warten.")
    assert selection.disputed
    assert selection.doubts == ()


def test_a_choice_against_the_majority_on_a_fact_is_a_doubt():
    selection = select("Wait 15 minutes here.", "Warte hier 15 Minuten.", "Warte hier Minuten.", "Hier Minuten warten.")
    assert (selection.system, selection.doubts) == ("a", (UNSETTLED_FACT,))


def test_protected_texts_and_blank_sources_raise_no_doubt():
    segments = [
        Segment(BROKEN, ("a", "b"), SOURCE, protected=True),
        Segment(["", ""], ("a", "b"), " "),
        Segment(BROKEN, ("a", "b"), SOURCE),
    ]
    run = Run(Dataset(segments.__iter__, ("a", "b")), sysselect.load_model(), Settings(), Strategy())
    assert [bool(selection.doubts) for selection in run] == [False, False, True]


def test_few_choices_of_an_ordinary_job_are_in_doubt(half):
    test = half("test")
    selections = sysselect.combine(test.systems, source=test.source, language="en-de").selections
    assert sum(bool(selection.doubts) for selection in selections) < len(selections) / 10


@pytest.mark.parametrize(("second", "status"), [(BROKEN[1], 3), ("Du hast {count} neue Nachrichten.", 0)])
def test_strict_writes_every_output_and_fails_only_for_a_flag(command, tmp_path, monkeypatch, second, status):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.txt": BROKEN[0], "b.txt": second, "source.txt": SOURCE}.items():
        (tmp_path / name).write_text(f"{text}\n", encoding="utf-8")
    outputs = ["-o", "out.txt", "--explain", "why.jsonl", "--report", "report.html"]
    result = command("combine", "a.txt", "b.txt", "-s", "source.txt", "--strict", *outputs)
    assert result.status == status
    assert ("error: --strict" in result.err) == bool(status)
    assert (tmp_path / "out.txt").read_text() == json.loads((tmp_path / "why.jsonl").read_text())["text"] + "\n"
    assert (tmp_path / "report.html").exists()


def test_the_strict_api_raises_an_error_that_is_not_one_of_input():
    with pytest.raises(sysselect.FlaggedError) as raised:
        sysselect.combine({"a": BROKEN[:1], "b": BROKEN[1:]}, source=[SOURCE], strict=True)
    assert raised.value.summary.flagged == {"markup": 1}
    assert not isinstance(raised.value, sysselect.InputError)

from dataclasses import replace

import pytest
from sacrebleu import sentence_chrf

import sysselect
from sysselect.dataset import Dataset, Segment
from sysselect.features.groups import GROUPS
from sysselect.features.limits import LengthLimit
from sysselect.features.settings import Settings
from sysselect.fusion.parts import Span
from sysselect.report.praise import AGREED, RunOff
from sysselect.report.procedure import Procedure
from sysselect.report.why import explain
from sysselect.selection.reasons import AGREEMENT, OTHER, THEMES, theme_of
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy

FOLDER = {"a": ["Öffnen Sie die Mappe."], "b": ["Öffnen Sie die Mappe."], "c": ["Öffnen Sie den Ordner."]}
SOURCE = ["Open the folder."]
WAYS = {
    "default": ({}, "what the other engines agree on"),
    "mbr-bleu": ({"method": "mbr-bleu"}, "by BLEU"),
    "mbr-chrf": ({"method": "mbr-chrf"}, "by chrF"),
    "greedy": ({"method": "greedy"}, "more of its wording occurs"),
    "document": ({"level": "document"}, "--level document"),
    "switching": ({"switch_penalty": 50.0}, "--switch-penalty"),
    "weight": ({"weights": {"literal": 50.0}}, "your most trusted engine"),
    "judge": ({"judge": lambda text, source: -len(text), "judge_all": True}, "the judge scores it higher"),
}


@pytest.mark.parametrize(("options", "words"), WAYS.values(), ids=WAYS)
def test_every_way_of_choosing_has_reasons_that_add_up_to_the_winners_lead(make_report, half, options, words):
    test = half("test")
    report = make_report(test.systems, source=test.source, documents=test.documents, **options)
    assert any(words in report.why(line) for line in report.by_line)
    for entry in report.entries:
        assert entry["why"]
        if "leads" in entry:
            chosen = entry["candidates"][0]
            [rival] = [each for each in entry["candidates"] if entry["rival"] in each["engines"]]
            lead = sum(points for _, points in entry["leads"])
            assert lead > -1e-9
            assert lead == pytest.approx(chosen["score"] - rival["score"], abs=0.016)
            assert OTHER.label not in dict(entry["leads"])


def test_the_themes_that_are_named_outweigh_all_those_against(make_report, half, monkeypatch):
    monkeypatch.setattr(RunOff, "praise", lambda _, theme: theme.praise)
    test = half("test")
    report = make_report(test.systems, source=test.source, documents=test.documents)
    praise = {theme.label: theme.praise for theme in THEMES}
    for entry in (entry for entry in report.entries if "leads" in entry):
        named = [points for label, points in entry["leads"] if praise[label] in report.why(entry["line"])]
        assert min(named) >= 0
        assert sum(named) + sum(min(points, 0) for _, points in entry["leads"]) > -0.02


@pytest.mark.parametrize("weights", [{}, {"literal": 3.0}, {"terse": 2.0}], ids=str)
def test_plain_agreement_is_claimed_only_where_it_holds_and_a_weight_is_named(make_report, half, weights):
    test = half("test")
    report = make_report(test.systems, source=test.source, weights=weights)
    for entry in (entry for entry in report.entries if "rival" in entry):
        why = report.why(entry["line"])
        sound = {name: each["text"] for each in entry["candidates"] if "faults" not in each for name in each["engines"]}
        assert ("your most trusted engine" in why) == (entry["system"] in weights)
        if AGREED in why:
            pair = entry["system"], entry["rival"]
            others = [text for name, text in sound.items() if name not in pair]
            own, rival = (sum(sentence_chrf(sound[name], [text]).score for text in others) for name in pair)
            assert own > rival


@pytest.mark.parametrize(
    ("trust", "words"),
    [
        ({"a": 0.1, "b": 0.1, "c": 0.8}, "the model has learnt in tuning to trust its engine more"),
        ({"a": 0.4, "b": 0.4, "c": 0.2}, AGREEMENT.praise),
    ],
)
def test_a_choice_against_the_majority_is_put_down_to_trust_only_where_trust_favours_it(trust, words):
    dataset = Dataset(lambda: iter([Segment([lines[0] for lines in FOLDER.values()], tuple(FOLDER))]), tuple(FOLDER))
    [selection] = Run(dataset, sysselect.load_model(), Settings(), Strategy(), with_reasons=True)
    run_off = RunOff(replace(selection, position=2), 0, selection.segment.texts, Procedure(trust=trust, tuned=True))
    assert run_off.praise(AGREEMENT) == words


def test_two_engines_have_no_others_to_agree_with(make_report, half):
    report = make_report(dict(list(half("test").systems.items())[:2]))
    assert not any("other engines" in report.why(line) for line in report.by_line)


def test_the_document_rule_is_always_named(make_report, half):
    test = half("test")
    report = make_report(test.systems, source=test.source, documents=test.documents, level="document")
    assert all("--level document" in report.why(line) for line in report.by_line)


def test_every_feature_group_has_a_theme():
    assert [name for name in GROUPS if theme_of(f"{name}.any") == OTHER] == []
    assert theme_of("systems.is.Claude-3.5") != theme_of("systems.like.Claude-3.5")


def test_a_majority_is_counted(make_report):
    why = make_report(FOLDER, source=SOURCE).why(1)
    assert "Most engines agree: 2 of 3 gave this text." in why
    assert "Most engines have “die Mappe”, which c lacks." in why


def test_a_glossary_term_is_named(make_report, tmp_path):
    (tmp_path / "terms.tsv").write_text("folder\tOrdner\n", encoding="utf-8")
    report = make_report(FOLDER, source=SOURCE, language="en-de", glossary=tmp_path / "terms.tsv")
    assert report.why(1) == 'It has the glossary term "Ordner", unlike 2 other candidates.'


def test_a_guard_or_a_weight_of_zero_is_named_where_it_decided(make_report):
    copies = {**FOLDER, "a": SOURCE, "b": SOURCE}
    assert make_report(copies, source=SOURCE, language="en-de").why(1) == "Ruled out as broken: 2 other candidates."
    assert "by your weight of 0: 2 other" in make_report(FOLDER, weights={"a": 0, "b": 0}).why(1)


def why_of(selection):
    return " ".join(explain(selection, selection.segment.texts, Procedure()).sentences)


def test_a_length_limit_is_named():
    texts = ["Datei abspeichern", "Datei abspeichern", "Datei sichern"]
    segment = Segment(texts, ("a", "b", "c"), "Save file", limit=LengthLimit(14))
    [selection] = Run(Dataset(lambda: iter([segment]), ("a", "b", "c")), sysselect.load_model(), Settings(), Strategy())
    assert why_of(selection) == "It fits the limit of 14 characters, unlike 2 other candidates."


def test_a_plural_entry_and_a_protected_text_are_named():
    [selection] = sysselect.combine(FOLDER, source=SOURCE).selections
    overruled = replace(selection, position=2, segment=replace(selection.segment, entry="1"))
    assert why_of(overruled).startswith("All the parts of this entry or sentence must come from one engine")
    assert "approved or locked" in why_of(replace(selection, segment=replace(selection.segment, protected=True)))


def test_a_fused_text_names_its_donors():
    [selection] = sysselect.combine(FOLDER, source=SOURCE).selections
    fused = replace(selection, spans=[Span("Öffnen Sie ", selection.position), Span("den Ordner.", 2)])
    assert why_of(fused).startswith(f"Parts from c were fused into the candidate of {selection.system}")


def test_a_match_from_the_memory_is_named_whether_it_wins_or_not(make_report, tmp_path):
    units = "source\ttarget\nOpen the folder.\tOrdner öffnen.\nWait 5 days.\tWarte 7 Tage.\n"
    (tmp_path / "memory.tsv").write_text(units, encoding="utf-8")
    systems = {name: [*lines, "Warte 5 Tage."] for name, lines in FOLDER.items()}
    options = {"language": "en-de", "memory": tmp_path / "memory.tsv", "references": [systems["c"]]}
    report = make_report(systems, source=[*SOURCE, "Wait 5 days."], **options)
    assert report.why(1).startswith("It is an exact match from your translation memory")
    assert (
        report.why(2) == "The exact match from your translation memory fails a check. All the engines gave this text."
    )
    assert "memory" in report.tree.xpath("//table[@id='engines']//bdi/text()")

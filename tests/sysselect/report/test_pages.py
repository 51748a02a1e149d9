import json
import re
from urllib.parse import parse_qs

import numpy as np
import pytest
import sacrebleu

import sysselect
from sysselect.mert.bootstrap import Estimate
from sysselect.report import comparison, queue, verdicts
from sysselect.report.comparison import ReferenceVerdict


@pytest.fixture(scope="module")
def test(half):
    """The larger half of the example, since the other is too short for a test of significance."""
    return half("dev")


@pytest.fixture(scope="module")
def report(make_report, test):
    return make_report(test.systems, source=test.source, documents=test.documents, references=[test.reference])


def test_the_page_needs_nothing_from_outside_and_allows_nothing_inline(report):
    assert not re.search(r"""(src|href)=["'](?!#)|url\(|@import|innerHTML""", report.path.read_text(encoding="utf-8"))
    [policy] = report.tree.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert not report.tree.xpath("//@style")


def test_the_first_answer_has_sacrebleus_scores_and_the_p_of_evaluate(report, test):
    outputs = {**test.systems, "ours": (report.path.parent / "out.txt").read_text(encoding="utf-8").splitlines()}
    scores = {name: sacrebleu.corpus_bleu(lines, [test.reference]).score for name, lines in outputs.items()}
    best = max(test.systems, key=scores.get)
    p = sysselect.evaluate(outputs, [test.reference], baseline=best).p_values["ours"]["bleu"]
    assert f"scores {scores['ours']:.2f} BLEU, and {best}, the best engine" in report.answers[0]
    assert f"{abs(scores['ours'] - scores[best]):.2f} BLEU" in report.answers[0]
    assert f"p = {p:.3f}" in report.answers[0]


def test_the_scores_stay_exact_when_segments_share_the_bootstraps_units(report, make_report, test, monkeypatch):
    monkeypatch.setattr(comparison, "MAX_UNITS", 5)
    monkeypatch.setattr(comparison, "CHUNK_WORK", 12)
    folded = make_report(test.systems, source=test.source, documents=test.documents, references=[test.reference])
    [scores] = re.findall(r"The combination scores.*?references, [\d.]+", report.answers[0])
    assert scores in folded.answers[0]


@pytest.mark.parametrize(
    ("metric", "change", "p", "segments", "headline"),
    [
        ("bleu", 1.5, 0.01, 500, "Yes, by 1.50 BLEU."),
        ("bleu", -1.5, 0.01, 500, "No, it is 1.50 BLEU behind."),
        ("ter", -1.5, 0.01, 500, "Yes, by 1.50 TER."),
        ("bleu", 1.5, 0.2, 500, "Not clearly: it is 1.50 BLEU ahead."),
        ("bleu", 1.5, 0.001, 2, "Not clearly: it is 1.50 BLEU ahead."),
        ("bleu", -1.5, 0.2, 500, "No, though the difference may be chance: it is 1.50 BLEU behind."),
        ("bleu", 0.0, 1.0, 500, "No: they score the same."),
    ],
)
def test_only_a_significant_lead_is_called_a_win(metric, change, p, segments, headline):
    score = Estimate(30.0, 29.0, 31.0)
    verdict = ReferenceVerdict(metric, segments, score, {"a": score}, Estimate(change, change - 1, change + 1), p)
    assert verdicts.by_references(verdict, segments).headline == headline


def test_without_references_the_page_quotes_tuning_or_says_what_would_answer(make_report, test, tuned):
    assert "cannot be told without references" in make_report(test.systems).answers[0]
    answer = make_report(test.systems, source=test.source, model=tuned.model).answers[0]
    assert f"Not measured here. The model expects to gain {tuned.gain.value:.2f} BLEU" in answer
    overruled = make_report(test.systems, source=test.source, model=tuned.model, weights={"terse": 5}).answers[0]
    assert "does not hold with --weight" in overruled
    assert "expects" not in overruled
    fewer = dict(list(test.systems.items())[1:])
    assert "cannot be told" in make_report(fewer, source=test.source, model=tuned.model).answers[0]


def test_a_judges_verdict_admits_that_the_judge_made_the_choices(make_report):
    systems = {
        "a": ["Das Haus ist sehr alt.", "Der Hund bellt laut.", "Wir gehen heute aus."],
        "b": ["Das Haus ist alt.", "Der Hund bellt sehr laut.", "Wir gehen aus."],
    }
    report = make_report(systems, scores={"qe": {"a": [90, 10, 90], "b": [10, 90, 10]}})
    assert [report.by_line[line]["system"] for line in (1, 2, 3)] == ["a", "b", "a"]
    assert "the choice and a, its best engine, in 3 segments" in report.answers[0]
    assert "prefers the choice in 1 and the engine in 0; the mean difference is +26.7" in report.answers[0]
    assert "is no test" in report.answers[0]
    assert [each["judges"][0][1] for each in report.by_line[1]["candidates"]] == ["90", "10"]


def test_broken_and_mended_engines_are_named_with_their_causes(make_report):
    good = ["Tom & Jerry sind hier.", "Der Hund bellt laut.", "Wir gehen heute aus.", ""]
    systems = {"good": good, "mute": ["", "", *good[2:]], "escaped": ["Tom &amp; Jerry sind hier.", *good[1:]]}
    report = make_report(systems, source=["Tom & Jerry are here.", "The dog barks loudly.", "We go out today.", ""])
    assert "mute is broken in 2 segments (50%), most often: blank (2)." in report.answers[1]
    assert "escaped was mended in 1 segment, most often: HTML entities (1)." in report.answers[1]
    assert "good" not in report.answers[1]
    [link] = report.tree.xpath("//a[text()='blank (2)']/@href")
    assert parse_qs(link.removeprefix("#review?")) == {"show": ["fault:blank"], "engine": ["mute"]}


def test_the_summary_claims_no_more_than_was_checked(make_report, tmp_path):
    systems = {"a": ["Warte 30 Tage.", "Hallo {name}"], "b": ["Warte 30 Tage lang.", "Hallo {name}"]}
    source = ["Wait 20 days.", "Hello {name}"]
    assert "should check 1 choice" in make_report(systems, source=source).answers[2]
    assert "the checks were turned off" in make_report(systems, source=source, guards=False).answers[2]
    review = tmp_path / "decisions.jsonl"
    for text, finding in ("Warte 20 Tage.", "found nothing more"), ("Warte 21 Tage.", "missing in 1 reviewed text"):
        review.write_text(json.dumps({"line": 1, "source": source[0], "text": text}), encoding="utf-8")
        assert finding in make_report(systems, source=source, review=review).answers[2]


def test_an_empty_sentence_beside_an_approved_one_needs_a_person(make_report, tmp_path):
    def marked(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{number}">{text}</mrk>' for number, text in enumerate(texts, 1))

    (tmp_path / "project.xlf").write_text(
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2" '
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"><file original="f" source-language="en" '
        'target-language="de"><body><trans-unit id="1"><source>Log in. Then wait.</source>'
        f"<seg-source>{marked('Log in.', 'Then wait.')}</seg-source><target>{marked('Anmelden.', '')}</target>"
        '<sdl:seg-defs><sdl:seg id="1" conf="ApprovedSignOff"/><sdl:seg id="2"/></sdl:seg-defs></trans-unit>'
        "</body></file></xliff>"
    )
    report = make_report([tmp_path / "project.xlf"])
    assert "should check 1 choice" in report.answers[2]
    assert report.by_line[1]["doubts"] == ["A sentence of the source is missing."]
    assert "nobody has translated" in report.why(1)


def test_a_dispute_names_its_fact_and_only_an_open_one_is_marked(make_report):
    source = ["Wait 20 minutes for it.", "Do not delete the file.", "It costs 450 euros."]
    wrong = ["Warte 30 Minuten darauf.", "Lösche die Datei.", "Es kostet 450 Euro."]
    systems = {"a": wrong, "b": wrong, "c": wrong, "d": [*wrong[:2], "Es kostet Euro."]}
    report = make_report(systems, source=source, language="en-de")
    assert report.by_line[1]["doubts"][-1] == "Check the numbers 20 and 30."
    assert report.by_line[2]["doubts"][-1] == "Check the source's negation “not”."
    assert sysselect.combine(systems, source=source, language="en-de").selections[2].disputed
    assert "disputed" not in report.by_line[3]


def test_the_weights_are_named_as_the_reasons_are(report):
    names = report.tree.xpath("//section[h2='Weights']//bdi/text()")
    assert "Length" in names
    assert not any("." in name for name in names)


def test_no_oracle_stands_among_the_engines(report, test):
    names = report.tree.xpath("//section[h2='BLEU']//bdi/text()")
    assert sorted(names) == sorted([*test.systems, "combination"])
    assert "ceiling: segment oracle, iterated" in report.tree.xpath("//section[h2='Room for improvement']//bdi/text()")


def test_the_queue_keeps_the_riskiest_segments_in_order(make_report, test, monkeypatch):
    selections = sysselect.combine(test.systems, source=test.source).selections
    expected = [each.line for each in sorted(selections, key=lambda each: -each.risk)]
    entries = make_report(test.systems, source=test.source).entries
    assert [entry["line"] for entry in entries] == expected
    sizes = np.cumsum([len(queue.script_json(entry)) for entry in entries])
    monkeypatch.setattr(queue, "MAX_SEGMENTS", 5)
    assert make_report(test.systems, source=test.source).entries == entries[:5]
    monkeypatch.setattr(queue, "MAX_BYTES", sizes[2] + 1)
    assert make_report(test.systems, source=test.source).entries == entries[:3]


def test_identical_candidates_are_grouped_with_the_chosen_first(make_report):
    report = make_report({"a": ["Datei retten"], "b": ["Datei speichern"], "c": ["Datei speichern"]})
    assert [sorted(each["engines"]) for each in report.entries[0]["candidates"]] == [["b", "c"], ["a"]]


@pytest.mark.parametrize(
    ("name", "heading", "answer"),
    [("tune", "Tuning curve", "On new text, expect"), ("oracle", "What each system adds", "not an engine")],
)
def test_tune_and_oracle_write_reports(command, example, read_report, tmp_path, name, heading, answer):
    folder = example / "dev"
    flags = "-r", folder / "ref.txt", "-d", folder / "docs.txt", "-o", tmp_path / "out", "--report", tmp_path / "r.html"
    assert command(name, *(folder / "systems").iterdir(), *flags).status == 0
    report = read_report(tmp_path / "r.html")
    headings = report.tree.xpath("//h2/text()")
    assert {heading, "Agreement", "Documents by systems", "Error classes", "BLEU"} <= set(headings)
    assert answer in report.answers[0]
    assert all(entry["why"] for entry in report.entries)

import gzip
import json
import shlex
import sys
import zlib
from dataclasses import replace

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

import sysselect
from sysselect import InputError
from sysselect.features.groups.extraction import CrossFitting
from sysselect.tuning.following import following

SECRET = "key-0123456789"
SCRIPT = """import json, sys
for line in sys.stdin:
    print(-len(json.loads(line)["text"]), flush=True)
"""


def shorter(text, source):
    return -len(text)


def length(texts):
    return sum(map(len, texts))


def texts_of(result):
    return [selection.text for selection in result.selections]


def test_the_model_chooses_as_the_judge_would_and_never_asks_it(half):
    dev = half("dev")
    test = half("test")
    asked = []

    def judge(text, source):
        asked.append((source, text))
        return -len(text)

    model = sysselect.tune(dev.systems, judge=judge, source=dev.source).model
    assert len(asked) == len(set(asked)) > 0
    asked.clear()
    texts = sysselect.combine(test.systems, model=model, source=test.source).texts
    assert not asked
    assert length(texts) < 0.95 * length(sysselect.combine(test.systems, source=test.source).texts)


def test_the_figures_are_in_the_judges_terms_against_its_favourite():
    random = np.random.default_rng(0)
    systems = {
        name: [f"Zeile {line} ist {'a' * random.integers(5, longest)}{name}." for line in range(120)]
        for name, longest in (("x", 12), ("y", 10), ("z", 12))
    }
    result = sysselect.tune(systems, judge=shorter, guards=False)
    assert result.best_system == "y"
    assert result.best_score == pytest.approx(-length(systems["y"]) / 120)
    assert result.dev_score == pytest.approx(-length(texts_of(result)) / 120)
    greatest_gain = (
        length(systems["y"]) - length(min(texts, key=len) for texts in zip(*systems.values(), strict=True))
    ) / 120
    assert 0 < result.gain.low < result.gain.value <= greatest_gain + 1e-9


def test_a_random_judge_promises_no_gain(real):
    dev = real("wmt21-is-en", lines=120)
    expected = []
    for seed in range(4):
        result = sysselect.tune(dev.systems, judge=lambda text, _, seed=seed: zlib.crc32(text.encode(), seed) % 101)
        expected.append(result.gain.value)
    assert abs(np.mean(expected)) < 4


def test_the_model_holds_nothing_of_the_judge(command, example, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    script = tmp_path / "private_scorer.py"
    script.write_text(SCRIPT)
    spec = "command:" + shlex.join([sys.executable, str(script), f"--key={SECRET}", "--url=http://127.0.0.1/v1"])
    systems = sorted((example / "dev/systems").iterdir())
    model = tmp_path / "model"
    report = tmp_path / "report.html"
    outcome = command("tune", *systems, "--judge", spec, "-o", model, "--report", report, "--format", "json")
    assert outcome.status == 0
    assert " calls" in outcome.err
    assert json.loads(outcome.out)["Judged dev scores"][-1]["measure"] == "expected change on new text"

    header, _, body = model.read_bytes().partition(b"\n")
    stored = header + gzip.decompress(body)
    assert b"posterior.gain" in stored
    for private in SECRET, script.stem, "127.0.0.1", "command:", sys.executable:
        assert private.encode() not in stored + report.read_bytes()
    script.unlink()
    assert command("combine", *systems, "-m", model).status == 0


def test_a_table_of_scores_gives_the_same_model_as_a_function_at_another_scale(half, brevity, tmp_path):
    dev = half("dev")
    rows = [f"{line}\t{name}\t{3 + score / 8}\n" for (line, name), score in brevity.items()]
    (tmp_path / "scores.tsv").write_text("line\tsystem\tscore\n" + "".join(rows))
    from_table = sysselect.tune(dev.systems, judge=f"file:{tmp_path / 'scores.tsv'}", verbatim=True).model
    from_function = sysselect.tune(dev.systems, judge=shorter, verbatim=True).model
    assert from_table.weights == pytest.approx(from_function.weights, rel=1e-4)


def test_with_references_the_model_serves_both(real):
    dev = real("wmt21-is-en", lines=200)
    by_references = sysselect.tune(dev.systems, [dev.reference])
    by_judge = sysselect.tune(dev.systems, judge=shorter)
    both = sysselect.tune(dev.systems, [dev.reference], judge=shorter)
    assert length(texts_of(by_judge)) < length(texts_of(both)) < length(texts_of(by_references))
    assert both.dev_score > BLEU().corpus_score(texts_of(by_judge), [dev.reference]).score + 1
    assert list(both.scores) == ["bleu", "chrf", "judge:function"]


def test_rounding_in_the_features_changes_no_choice(half, monkeypatch):
    dev = half("dev")
    exact = sysselect.tune(dev.systems, judge=shorter)
    table = CrossFitting.table
    monkeypatch.setattr(CrossFitting, "table", lambda self: table(self) * (1 + 1e-7 * np.sin(1000 * table(self))))
    rounded = sysselect.tune(dev.systems, judge=shorter)
    assert (texts_of(rounded), rounded.gain) == (texts_of(exact), exact.gain)


@pytest.mark.parametrize("lines", [1, 2, 5])
@pytest.mark.parametrize("referenced", [False, True])
def test_tiny_dev_sets_give_finite_figures(half, lines, referenced):
    dev = half("dev")
    systems = {name: texts[:lines] for name, texts in dev.systems.items()}
    result = sysselect.tune(systems, [dev.reference[:lines]] if referenced else (), judge=shorter)
    assert np.isfinite([*result.model.weights.values(), result.scores["judge:function"].gain.low]).all()


def test_candidates_without_systems_are_set_against_the_first(half, tmp_path):
    dev = half("dev")
    path = tmp_path / "candidates.txt"
    path.write_text(
        "".join(f"{text}\n" for texts in zip(*dev.systems.values(), strict=True) for text in texts), "utf-8"
    )
    result = sysselect.tune([path], judge=shorter, candidates=len(dev.systems))
    assert result.best_system == "first candidate"
    assert result.dev_score > result.best_score


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judge": lambda text, source: 1.0}, "nothing to learn"),
        ({"judge": shorter, "fuse": True}, "--fuse needs references"),
        ({"judge": shorter, "metric": "ter"}, "--metric needs references"),
        ({}, "references.*--judge"),
    ],
)
def test_what_cannot_be_tuned_is_refused(half, options, message):
    with pytest.raises(InputError, match=message):
        sysselect.tune(half("dev").systems, **options)


def test_a_model_follows_the_judges_favourite_where_selection_loses_to_it(real, monkeypatch):
    monkeypatch.setattr("sysselect.tuning.judge.Distiller.fit_weights", lambda _, table, seen: 0 * table[0])
    dev = real("wmt22-de-en", lines=200, systems=("Online-A", "Online-B", "Online-G", "Online-W"))
    noise = np.random.default_rng(0).normal(size=200)
    scores = {(name, line): float(name == "Online-G") + noise[line] for name in dev.systems for line in range(200)}
    by_text = {dev.systems[name][line]: score for (name, line), score in sorted(scores.items(), key=lambda x: x[1])}
    tuning = sysselect.tune(dev.systems, judge=lambda text, source: by_text[text], verbatim=True)
    assert (tuning.best_system, tuning.follows) == ("Online-G", True)
    assert tuning.gain.high >= 0


def test_one_wild_score_does_not_turn_the_figures_round(half):
    systems = half("dev").systems
    best = sysselect.tune(systems, judge=shorter, verbatim=True).best_system
    victim = next(text for text in systems[best] if text and sum(text in each for each in systems.values()) == 1)

    def wild(text, source):
        return -1e9 if text == victim else shorter(text, source)

    clean, spoilt = (sysselect.evaluate(systems, judge=judge).scores[best] for judge in (shorter, wild))
    assert [each.value for each in spoilt.values()] == pytest.approx([each.value for each in clean.values()], abs=10)


def test_scores_that_are_all_alike_change_no_choice(real):
    dev = real("wmt22-de-en", lines=100)
    alike = {name: [0.5] * 100 for name in dev.systems}
    assert sysselect.combine(dev.systems, scores={"qe": alike}).texts == sysselect.combine(dev.systems).texts


def test_a_model_that_follows_one_system_still_lets_a_live_judge_decide_a_segment(half):
    dev = half("dev")
    favoured = set(dev.systems["steady"])

    def judge(text, source):
        return 10.0 if "Fahrrad" in text else zlib.crc32(text.encode()) % 100 / 100 + 0.3 * (text in favoured)

    model = sysselect.tune(dev.systems, source=dev.source, judge=judge).model
    model = replace(model, weights=following(model.weights, "steady"))
    candidates = {"steady": "Das Rad steht im Hof.", "chatty": "Das Fahrrad steht im Hof."}
    assert model.select(candidates, "The bicycle is in the yard.").system == "steady"
    assert model.select(candidates, "The bicycle is in the yard.", judge=judge).system == "chatty"

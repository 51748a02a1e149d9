"""tune --human learns from a reviewer's decisions."""

import json

import pytest

import sysselect
from sysselect.formats import dataset_from_lists
from sysselect.formats.files import InputFile
from sysselect.review.decisions import read_decisions
from sysselect.review.learning import judgements_from

SYSTEMS = {"a": ["Datei speichern"], "b": ["Die Datei retten"], "c": ["Datei speichern "], "d": ["Akte aufheben"]}


def save(path, decisions):
    path.write_text("".join(f"{json.dumps(each)}\n" for each in decisions), encoding="utf-8")
    return path


def scores_for(tmp_path, text, systems=SYSTEMS):
    file = InputFile(save(tmp_path / "decisions.jsonl", [{"line": 1, "source": "Save file", "text": text}]))
    judgements = judgements_from(read_decisions(file), dataset_from_lists(systems, ["Save file"], [], None, None))
    return {name: score for (_, name), score in judgements.scores.items()}


def test_every_system_with_the_picked_text_beats_the_others(tmp_path):
    scores = scores_for(tmp_path, "Datei speichern")
    assert scores["a"] == scores["c"] > max(scores["b"], scores["d"])


def test_an_edit_ranks_the_candidates_by_their_closeness_to_it(tmp_path):
    scores = scores_for(tmp_path, "Die Datei retten!")
    assert scores["b"] > scores["a"] > scores["d"]


def test_decisions_that_tell_no_candidates_apart_are_refused(tmp_path):
    with pytest.raises(sysselect.InputError, match="nothing to learn"):
        scores_for(tmp_path, "Datei sichern", {"a": SYSTEMS["a"], "c": SYSTEMS["c"]})


def test_one_decision_on_a_fused_choice_is_taken_with_a_warning(tmp_path, command):
    for name, [text] in SYSTEMS.items():
        (tmp_path / f"{name}.txt").write_text(f"{text}\n", encoding="utf-8")
    review = save(tmp_path / "decisions.jsonl", [{"line": 1, "was": "Die Datei speichern", "text": "Akte aufheben"}])
    result = command("tune", *tmp_path.glob("*.txt"), "--human", review, "-o", tmp_path / "next.model")
    assert result.status == 0
    assert "in only 1 segment, which is too few" in result.err


def test_the_next_run_follows_the_reviewers_taste(half, tmp_path):
    dev = half("dev")
    test = half("test")
    pairs = enumerate(zip(dev.source, dev.systems["terse"], strict=True), 1)
    review = save(
        tmp_path / "review", ({"line": line, "source": source, "text": text} for line, (source, text) in pairs)
    )
    model = sysselect.tune_human(dev.systems, review, source=dev.source).model

    def followed(model):
        texts = sysselect.combine(test.systems, source=test.source, model=model).texts
        return sum(text == liked for text, liked in zip(texts, test.systems["terse"], strict=True))

    assert followed(model) > max(followed(None), len(test.source) / 2)


def test_evaluate_refuses_decisions_and_says_where_they_go(tmp_path):
    review = save(tmp_path / "decisions.jsonl", [{"line": 1, "was": "Datei speichern", "text": "Datei sichern"}])
    with pytest.raises(sysselect.InputError, match="combine --review and tune --human"):
        sysselect.evaluate_human(SYSTEMS, review)

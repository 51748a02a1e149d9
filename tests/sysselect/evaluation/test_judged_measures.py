"""`evaluate` and `oracle` with a judge, checked against plain arithmetic."""

import numpy as np
import pytest

import sysselect
from sysselect import InputError

SYSTEMS = {
    "a": [
        "Der Zug kommt gleich an.",
        "Wir essen heute Abend zu Hause.",
        "Das Wetter bleibt schön.",
        "Bis morgen früh.",
    ],
    "b": ["Der Zug trifft gleich ein.", "Wir essen heute zu Hause.", "Das Wetter bleibt sehr schön.", "Bis morgen."],
}
LENGTHS = np.array([[len(text) for text in lines] for lines in SYSTEMS.values()])


def length(text, source):
    return len(text)


def test_each_system_gets_its_mean_score_with_no_references():
    result = sysselect.evaluate(SYSTEMS, judge=length)
    for name, lengths in zip(SYSTEMS, LENGTHS, strict=True):
        estimate = result.scores[name]["judge:function"]
        assert estimate.value == pytest.approx(lengths.mean())
        assert lengths.min() <= estimate.low < estimate.value < estimate.high <= lengths.max()
    assert result.baseline == "a"
    assert result.p_values["b"]["judge:function"] > 0.2
    assert [table.title for table in result.tables()] == ["Scores"]


def test_a_steady_lead_is_significant_beside_the_metrics(half):
    test = half("test")
    name = min(test.systems)
    systems = {"plain": test.systems[name], "longer": [f"{text} Ja" for text in test.systems[name]]}
    result = sysselect.evaluate(systems, [test.reference], metrics=["chrf"], judge=length)
    assert list(result.scores["plain"]) == ["chrf", "judge:function"]
    assert next(iter(result.p_values.values()))["judge:function"] < 0.01


def test_leaving_out_a_hard_line_does_not_help():
    systems = {"whole": SYSTEMS["b"], "gappy": [*SYSTEMS["b"][:3], ""]}
    scores = sysselect.evaluate(systems, judge=lambda text, source: len(text) or 100).scores
    assert scores["gappy"]["judge:function"].value <= scores["whole"]["judge:function"].value


def test_the_oracles_choose_by_the_judge(tmp_path):
    result = sysselect.oracle(SYSTEMS, documents=["x", "x", "y", "y"], judge=length, output=tmp_path / "best.txt")
    assert result.texts == [max(texts, key=len) for texts in zip(*SYSTEMS.values(), strict=True)]
    assert (tmp_path / "best.txt").read_text(encoding="utf-8").splitlines() == result.texts
    assert result.oracles["segment oracle"].value == pytest.approx(LENGTHS.max(axis=0).mean())
    by_document = LENGTHS.reshape(2, 2, 2).mean(axis=2)
    assert result.oracles["document oracle"].value == pytest.approx(by_document.max(axis=0).mean())
    assert result.losses["a"] == pytest.approx(LENGTHS.max(axis=0).mean() - LENGTHS[1].mean())
    assert result.shares == {"a": 50, "b": 50}


def test_the_oracle_takes_no_broken_candidate():
    looping = {**SYSTEMS, "c": ["Der Zug " * 40, *SYSTEMS["a"][1:]]}
    assert sysselect.oracle(looping, judge=[length, lambda text, source: len(text.split())]).texts[0] == SYSTEMS["b"][0]


def test_the_oracle_refuses_two_things_to_choose_by():
    with pytest.raises(InputError, match="one or the other"):
        sysselect.oracle(SYSTEMS, [SYSTEMS["a"]], judge=length)


@pytest.mark.parametrize("verb", ["evaluate", "oracle"])
def test_the_commands_take_a_file(command, tmp_path, verb):
    rows = ["line\tsystem\tscore"]
    for name, lines in SYSTEMS.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        rows += [f"{line}\t{name}\t{len(text)}" for line, text in enumerate(lines, 1)]
    (tmp_path / "qe.tsv").write_text("\n".join(rows) + "\n")
    outcome = command(verb, tmp_path / "a.txt", tmp_path / "b.txt", "--judge", f"file:{tmp_path / 'qe.tsv'}")
    assert outcome.status == 0
    assert f"{LENGTHS[0].mean():.4f}" in outcome.out

import json
from itertools import groupby
from random import Random

import pytest

import sysselect
from sysselect.pipeline import chunks

ENTRIES = 8


def noise(text, source):
    return Random(text).random()


@pytest.fixture(scope="module")
def plurals(half, tmp_path_factory):
    """Catalogs in which each three lines of the example are the forms of one plural."""
    folder = tmp_path_factory.mktemp("plurals")
    dev = half("dev")
    keys = [f"n{entry}_{form}" for entry in range(ENTRIES) for form in ("zero", "one", "other")]
    for name, lines in {**dev.systems, "source": dev.source}.items():
        (folder / f"{name}.json").write_text(json.dumps(dict(zip(keys, lines, strict=True))))
    (folder / "docs.txt").write_text("".join(f"d{line // 10}\n" for line in range(len(keys))))
    paths = [folder / f"{name}.json" for name in dev.systems]
    return lambda **options: (
        sysselect.combine(
            paths, source=folder / "source.json", documents=folder / "docs.txt", language="en-de", **options
        ).selections
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"fuse": True}, {"method": "greedy"}, {"method": "mbr-chrf"}, {"level": "document"}, {"judge": noise}],
    ids=lambda options: "-".join(options),
)
def test_all_forms_of_an_entry_are_one_systems(plurals, options):
    entries = [list(forms) for _, forms in groupby(plurals(**options), key=lambda each: each.segment.entry)]
    assert len(entries) == ENTRIES
    assert all(len({form.system for form in forms}) == 1 for forms in entries)
    assert not any(form.spans for forms in entries for form in forms)
    assert len({forms[0].system for forms in entries}) > 1


def test_the_winner_has_the_best_total_among_those_that_may_win_every_form(plurals):
    for _, members in groupby(plurals(), key=lambda each: each.segment.entry):
        forms = list(members)
        systems = range(len(forms[0].segment.texts))
        allowed = [system for system in systems if all(form.candidate_eligible[system] for form in forms)]
        totals = {system: sum(form.candidate_scores[system] for form in forms) for system in allowed}
        assert not allowed or totals[forms[0].position] == pytest.approx(max(totals.values()))


def test_an_entry_may_reach_over_any_number_of_chunks(plurals, monkeypatch):
    monkeypatch.setattr(chunks, "BLOCK_LINES", 1)
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 50)
    whole = [(each.system, each.text) for each in plurals()]
    monkeypatch.setattr(chunks, "CHUNK_WORK", 1)
    assert [(each.system, each.text) for each in plurals()] == whole

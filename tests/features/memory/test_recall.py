import csv
from dataclasses import fields, replace
from random import Random

import numpy as np
import pytest

from sysselect.features.analysis import Analysis
from sysselect.features.memory import index
from sysselect.features.memory.recall import recall
from sysselect.features.posterior.memory import memory_signals


def sentence(random, words):
    return " ".join(random.choices(words, k=random.randint(1, 7)))


def ngrams(text, sizes):
    words = text.split()
    return {tuple(words[at : at + size]) for size in sizes for at in range(len(words) - size + 1)}


@pytest.fixture
def analysed(pool_of, tmp_path):
    def analyse(units, sources, systems, references=(), held_out=False):
        path = tmp_path / "memory.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("source", "target"), *units])
        pool = pool_of(systems, references, source=sources, memory=path, language="en-de", guards=False)
        return Analysis(pool.corpus, replace(pool.analysis.settings, memory_held_out=held_out))

    return analyse


@pytest.mark.parametrize("seed", range(3))
def test_counts_and_phrase_probabilities_are_what_plain_counting_gives(analysed, monkeypatch, seed):
    monkeypatch.setattr(index, "BATCH_UNITS", 7)
    random = Random(seed)
    units = [(sentence(random, "abcdef"), sentence(random, "uvwx")) for _ in range(20)]
    sources = [sentence(random, "abcdefg") for _ in range(6)]
    analysis = analysed(units, sources, {name: [sentence(random, "uvwxy") for _ in sources] for name in "AB"})
    tokens = analysis.candidates.tokens

    for slots, said in zip(analysis.slots, recall(analysis), strict=True):
        lines = np.repeat(np.arange(len(sources)), slots.sizes)
        for slot, start in enumerate(slots.starts):
            ngram = tuple(tokens.types[word] for word in tokens.ids[start : start + slots.order + 1])
            holders = {number for number, (_, target) in enumerate(units) if ngram in ngrams(target, [len(ngram)])}
            bags = [
                {number for number, (source, _) in enumerate(units) if phrase in ngrams(source, [len(phrase)])}
                for phrase in ngrams(sources[lines[slot]], [1, 2, 3])
            ]
            assert said.count[slot] == len(holders)
            assert said.phrase[slot] == pytest.approx(max(len(bag & holders) / (len(bag) + 2) for bag in bags))
            assert said.mutual[slot] <= said.phrase[slot]
            assert 0 <= said.fuzzy[slot] <= said.closest[slot] + 1e-6 <= 1.001


def test_a_closer_source_is_a_closer_fuzzy_match(analysed):
    units = [("one two three four five six", "near"), ("one two three other words here", "far"), ("else", "none")]
    analysis = analysed(units, ["one two three four five seven"], {"A": ["near far none"]})
    words = [analysis.candidates.tokens.types[word] for word in analysis.slot_types]
    fuzzy = dict(zip(words, recall(analysis)[0].fuzzy, strict=True))
    assert 1 > fuzzy["near"] > fuzzy["far"] > fuzzy["none"] == 0


@pytest.mark.parametrize("unit", [("the red car", "das Auto"), ("The red car!", "das rote Auto")])
def test_a_dev_line_sees_no_unit_with_its_source_or_its_reference(analysed, unit):
    job = ([unit], ["the red car"], {"A": ["das rote Auto"]}, [["das rote Auto"]])
    assert recall(analysed(*job))[0].count.any()
    for said in recall(analysed(*job, held_out=True)):
        assert not any(getattr(said, each.name).any() for each in fields(said) if each.name != "relatedness")


def test_a_dev_line_sees_the_units_of_other_documents(analysed):
    sources = [f"car {line}" for line in range(40)]
    targets = [f"Auto {line}" for line in range(40)]
    analysis = analysed(list(zip(sources, targets, strict=True)), sources, {"A": targets}, [targets], held_out=True)
    assert set(recall(analysis)[0].count) == {0, 20}


def test_a_memory_that_shares_no_word_gives_no_signal(analysed):
    analysis = analysed([("alpha beta", "gamma delta")] * 3, ["the red car"], {"A": ["das rote Auto"]})
    for slots, said in zip(analysis.slots, recall(analysis), strict=True):
        assert not np.any(list(memory_signals(said, np.ones(len(slots)), slots.repeated).values()))

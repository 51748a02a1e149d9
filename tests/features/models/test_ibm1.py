import numpy as np
import pytest
from nltk.translate import AlignedSent, IBMModel1

from sysselect.features.models.ibm1 import PAIRS_PER_WORD, in_pieces, train_direction, train_ibm1
from sysselect.features.models.lexicon import FLOOR, FORWARD, NULL
from sysselect.features.text.tokenizers import tokenize


def parallel(count):
    """No target word repeats within a sentence, since nltk counts a repeated word only once."""
    random = np.random.default_rng(0)
    rows = [random.choice(30, random.integers(1, 8), replace=False) for _ in range(count)]
    return [" ".join(f"s{w // 2}" for w in row) for row in rows], [" ".join(f"t{w}" for w in row[::-1]) for row in rows]


def test_the_table_equals_nltks():
    sources, targets = parallel(80)
    theirs = IBMModel1([AlignedSent(t.split(), s.split()) for s, t in zip(sources, targets, strict=True)], 4)
    source, target = tokenize(sources, "none"), tokenize(targets, "none")
    table, given = train_direction(source, target, 4, 0), [*source.types, None]
    expected = [
        theirs.translation_table[target.types[t]][given[s]] for s, t in zip(table.given, table.words, strict=True)
    ]
    np.testing.assert_allclose(table.probabilities, expected, rtol=1e-4, atol=1e-9)


def test_scores_follow_the_models_equation(pool_of):
    sources, targets = parallel(80)
    lexicon = train_ibm1(tokenize(sources, "none"), tokenize(targets, "none"))
    table = {
        (lexicon.source_words[s], lexicon.target_words[t]): p
        for s, t, p in zip(lexicon.sources, lexicon.targets, lexicon.probabilities, strict=True)
    }
    analysis = pool_of({"a": ["t2 t2 t9 new"], "b": ["t3"]}, source=["s1 s4 s1"]).analysis
    scores, source = np.zeros((2, 2)), ["s1", "s4", "s1"]
    lexicon.score(analysis, np.arange(1), scores)
    for row, target in zip(scores, map(str.split, analysis.corpus.plain), strict=True):
        forward = [np.mean([table.get((s, t), (0, 0))[0] for s in [*source, NULL]]) for t in target]
        backward = [np.mean([table.get((s, t), (0, 0))[1] for t in [*target, NULL]]) for s in source]
        np.testing.assert_allclose(row, [np.log(np.add(each, FLOOR)).mean() for each in (forward, backward)], rtol=1e-5)


def word_for_word(count, length):
    """The target has an article, which translates nothing, before every fourth word."""
    rows = np.random.default_rng(0).integers(300, size=(count, length))
    sources = [" ".join(f"s{word}" for word in row) for row in rows]
    targets = [" ".join(f"t{word}" if word % 4 else f"the t{word}" for word in row) for row in rows]
    return tokenize(sources, "none"), tokenize(targets, "none")


@pytest.mark.parametrize(("count", "length"), [(0, 5), (3, 0), (15_000, 30), (300, 150)])
def test_sentences_and_a_test_set_of_paragraphs_are_not_cut(count, length):
    sides = word_for_word(count, length)
    for whole, cut in zip(sides, in_pieces(*sides), strict=True):
        np.testing.assert_array_equal(cut.offsets, whole.offsets)


def test_many_long_texts_are_cut_into_pieces_that_still_teach_each_word():
    source, target = in_pieces(*word_for_word(600, 300))
    assert len(source.ids) == 600 * 300
    assert source.lengths @ target.lengths <= PAIRS_PER_WORD * len(target.ids)
    lexicon = train_ibm1(source, target)
    likely = lexicon.probabilities[:, FORWARD] > 0.3
    pairs = zip(lexicon.sources[likely], lexicon.targets[likely], strict=True)
    learnt = {(lexicon.source_words[s], lexicon.target_words[t]) for s, t in pairs}
    assert learnt >= {(f"s{word}", f"t{word}") for word in range(300)}

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance
from sacrebleu.metrics import BLEU, CHRF, TER

from sysselect.features.arrays import offsets_of
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.bleu import bleu_statistics, pair_bleu
from sysselect.features.metrics.chrf import pair_chrf
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.ngrams import word_ngrams
from sysselect.features.metrics.statistics import Comparison, metric_statistics, signature
from sysselect.features.text.tokenizers import sacrebleu_tokenizer, tokenize
from sysselect.features.text.tokens import characters, code_points
from sysselect.formats import read_lines
from sysselect.mert.objectives import OBJECTIVES

PARTS = [*"ab19.,-'(é中あ。—😀 \t\n\xa0\u3000", "  ", "&amp;", "&lt;", "<skipped>"]
awkward = st.lists(st.sampled_from(PARTS), max_size=14).map("".join)
sentences = st.lists(st.sampled_from(["a", "b", "c", "Ab", "d."]), max_size=12).map(" ".join)
groups = st.lists(sentences, min_size=1, max_size=4)


def scorer(metric, tokenizer):
    unspaced = tokenizer in ("zh", "char")
    return {"bleu": BLEU(tokenize=tokenizer), "chrf": CHRF(), "ter": TER(normalized=unspaced, asian_support=unspaced)}[
        metric
    ]


def assert_equals_sacrebleu(metric, tokenizer, hypotheses, references):
    ours = Comparison.of(hypotheses, np.arange(len(hypotheses) + 1), references, tokenizer).statistics(metric)
    theirs, streams = scorer(metric, tokenizer), list(zip(*references, strict=True))
    np.testing.assert_allclose(ours, theirs._extract_corpus_statistics(hypotheses, streams))
    assert OBJECTIVES[metric].score(ours) == pytest.approx(theirs.corpus_score(hypotheses, streams).score)
    assert signature(metric, tokenizer, len(streams)) == theirs.get_signature().format()


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter"])
def test_each_of_a_segments_many_hypotheses_is_scored_against_its_own_references(metric):
    sizes = [70, 1, 32, 33]
    hypotheses = [" ".join(words) for words in np.random.default_rng(0).choice(list("abcd"), (sum(sizes), 6))]
    references = [["a b c d", "d c"], ["b b a", "c"], ["c d a a b", "a"], ["d d", "b c a d"]]
    streams = np.repeat(references, sizes, axis=0).T.tolist()
    ours = metric_statistics(metric, hypotheses, offsets_of(sizes), references, "13a")
    np.testing.assert_allclose(ours, scorer(metric, "13a")._extract_corpus_statistics(hypotheses, streams))


@pytest.mark.parametrize("tokenizer", ["13a", "zh", "char", "none", "intl"])
@given(st.lists(awkward, min_size=1, max_size=6))
def test_tokens_are_sacrebleus(tokenizer, texts):
    tokens = tokenize(texts, tokenizer)
    expected = [sacrebleu_tokenizer(tokenizer)(text.rstrip()).split() for text in texts]
    assert [tokens.words(text) for text in range(len(texts))] == expected


@pytest.mark.parametrize("tokenizer", ["13a", "zh"])
def test_every_short_text_of_digits_and_marks_has_sacrebleus_tokens(tokenizer):
    texts = ["".join(text) for size in range(6) for text in itertools.product("a1.,-( ", repeat=size)]
    texts += [f"{side}{chr(point)}{side}" for side in "a1" for point in range(1, 256)]
    tokens = tokenize(texts, tokenizer)
    expected = [sacrebleu_tokenizer(tokenizer)(text.rstrip()).split() for text in texts]
    assert [tokens.words(text) for text in range(len(texts))] == expected


def test_spans_point_into_the_original_text():
    text = "Hello,  world (1.5)!"
    spans = tokenize([text], "13a").spans(0, text)
    assert [text[start:end] for start, end in spans] == ["Hello", ",", "world", "(", "1.5", ")", "!"]


@pytest.mark.parametrize("metric", OBJECTIVES)
@given(st.lists(st.tuples(sentences, sentences, sentences), min_size=1, max_size=4))
def test_statistics_equal_sacrebleus_on_random_text(metric, rows):
    assert_equals_sacrebleu(metric, "13a", [row[0] for row in rows], [row[1:] for row in rows])


@pytest.mark.parametrize("metric", OBJECTIVES)
@pytest.mark.parametrize(
    ("name", "tokenizer", "lines"),
    [("wmt21-en-de", "13a", 150), ("wmt22-en-zh", "zh", 60), ("wmt24-en-ja", "char", 12), ("wmt24-en-de", "intl", 30)],
)
def test_statistics_equal_sacrebleus_on_real_text(shared, metric, name, tokenizer, lines):
    folder = shared / "corpora" / name / "dev"
    references = list(zip(*(read_lines(str(path)) for path in folder.glob("ref*.txt")), strict=True))
    hypotheses = list(read_lines(str(min((folder / "systems").iterdir()))))
    assert_equals_sacrebleu(metric, tokenizer, hypotheses[:lines], references[:lines])


@pytest.mark.parametrize(("length", "reference_length"), [(1, 130), (3, 200), (120, 2), (70, 75), (30, 90)])
def test_ter_follows_sacrebleus_beam_and_shift_budget(length, reference_length):
    random = np.random.default_rng(length)
    hypothesis, reference = (" ".join(random.choice(list("abcdefg"), size)) for size in (length, reference_length))
    assert_equals_sacrebleu("ter", "13a", [hypothesis], [[reference]])


@given(st.lists(groups, min_size=1, max_size=3))
def test_all_pairs_equal_sacrebleus_sentence_scores(segments):
    texts = [text for segment in segments for text in segment]
    pairs, tokens = Pairs(offsets_of(map(len, segments))), tokenize(texts, "13a")
    compared = [(one, [other]) for segment in segments for one in segment for other in segment]
    bleu = BLEU(smooth_method="add-k", effective_order=True)
    np.testing.assert_allclose(
        100 * pair_bleu(tokens, word_ngrams(tokens, pairs), pairs),
        [bleu.sentence_score(*pair).score for pair in compared],
    )
    np.testing.assert_allclose(
        100 * pair_chrf(characters(code_points(texts)), pairs)[0],
        [CHRF().sentence_score(*pair).score for pair in compared],
    )


@given(st.lists(sentences, min_size=2, max_size=5))
def test_cross_system_statistics_use_the_others_as_references(texts):
    pairs, tokens = Pairs(np.array([0, len(texts)])), tokenize(texts, "13a")
    everyone = np.ones(len(texts), bool)
    ours = bleu_statistics(tokens, word_ngrams(tokens, pairs), pairs.segments, everyone, np.arange(len(texts)))
    for index, text in enumerate(texts):
        others = [[other] for other in texts[:index] + texts[index + 1 :]]
        assert ours[index].tolist() == BLEU()._extract_corpus_statistics([text], others)[0]


def test_edit_distances_equal_nltks_across_block_borders():
    random = np.random.default_rng(0)
    words = [list(random.choice(list("abcd"), size)) for size in (0, 1, 7, 63, 64, 65, 128, 150)]
    tokens = tokenize([" ".join(text) for text in words], "none")
    expected = [edit_distance(one, other) for one in words for other in words]
    assert pair_distances(tokens, Pairs(np.array([0, len(words)]))).tolist() == expected


def test_ter_equals_sacrebleus_where_phrases_have_moved():
    random = np.random.default_rng(0)
    references = [random.integers(40, size=size).astype(str).tolist() for size in random.integers(1, 70, 12)]
    hypotheses = []
    for words in references:
        phrases = np.split(words, np.sort(random.integers(len(words), size=3)))
        kept = random.permutation(len(phrases))[: random.integers(3, 5)]
        hypotheses.append(" ".join(word for phrase in kept for word in phrases[phrase]))
    assert_equals_sacrebleu("ter", "13a", hypotheses, [[" ".join(words)] for words in references])

from collections import Counter
from functools import cache

import numpy as np
import pytest

from sysselect.features.groups.lm import kenlm_scores
from sysselect.features.models.kneser_ney import estimate
from sysselect.features.text.tokenizers import tokenize


def zipf_sentences(count, seed):
    random = np.random.default_rng(seed)
    return [" ".join(f"w{word}" for word in random.zipf(1.3, random.integers(0, 12)) % 900) for _ in range(count)]


def textbook_model(sentences, order):
    """Chen and Goodman's equations, word for word."""
    padded = [("<s>", *sentence.split(), "</s>") for sentence in sentences]
    raw = Counter(s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1))
    extended = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == "<s>" else extended[g] for g, c in raw.items() if g != ("<s>",)}
    vocabulary = sum(len(gram) == 1 for gram in counts) + 1

    @cache
    def discount(size, count):
        n = Counter(c for gram, c in counts.items() if len(gram) == size)
        return count and count - (count + 1) * n[1] / (n[1] + 2 * n[2]) * n[count + 1] / n[count]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / vocabulary
        seen, own = [c for gram, c in counts.items() if gram[:-1] == context], counts.get((*context, word), 0)
        if not seen:
            return lower
        mass = sum(discount(len(context) + 1, min(count, 3)) for count in seen)
        return (own - discount(len(context) + 1, min(own, 3)) + mass * lower) / sum(seen)

    return probability


def test_scores_follow_the_textbook_equations():
    training, texts = zipf_sentences(800, 0), [*zipf_sentences(6, 1), "w1 never w2"]
    probability, expected = textbook_model(training, 3), []
    for words in (("<s>", *text.split(), "</s>") for text in texts):
        expected.append(sum(np.log10(probability(words[max(i - 2, 0) : i], words[i])) for i in range(1, len(words))))
    scores = estimate(tokenize(training, "none"), 3).model.score(tokenize(texts, "none"), np.arange(len(texts)))
    np.testing.assert_allclose(scores[:, 0], expected, rtol=1e-5)
    assert scores[-1, 1] == 1


@pytest.mark.parametrize("order", [2, 4, 6])
def test_kenlm_loads_the_arpa_file_and_scores_the_same(tmp_path, command, order):
    pytest.importorskip("kenlm")
    training, texts = [*zipf_sentences(500, 0), "<s> w1 <unk> w2 </s>"], tokenize(zipf_sentences(50, 1), "none")
    (tmp_path / "text").write_text("\n".join(training) + "\n")
    arpa = tmp_path / f"{order}.arpa"
    assert command("train", "lm", tmp_path / "text", "--order", order, "--tokenize", "none", "-o", arpa).status == 0
    ours = estimate(tokenize(training, "none"), order).model.score(texts, np.arange(len(texts)))
    np.testing.assert_allclose(ours, kenlm_scores(str(arpa), texts), rtol=1e-5)


def test_no_text_gives_a_uniform_model():
    scores = estimate(tokenize([], "none")).model.score(tokenize(["a b"], "none"), np.arange(1))
    assert scores[0].tolist() == pytest.approx([3 * np.log10(0.5), 2])

"""Lexical and LSA cohesion of a document (Scarton and Specia 2014)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sysselect.features.text.lemmas import base_forms

MIN_CONTENT_LETTERS = 4
LSA_SENTENCES = 200
LSA_WORDS = 2_000


def content_words(words: Sequence[str]) -> list[str]:
    """Long words and Chinese characters, in lower case: a stop list that suits every language."""
    return [
        word.lower()
        for word in words
        if word.isalpha() and (len(word) >= MIN_CONTENT_LETTERS or "\u3400" <= word[0] <= "\u9fff")
    ]


def repetition(words: Sequence[str]) -> float:
    """The share of the words that occur more than once; NaN if there are none."""
    return sum(count for count in Counter(words).values() if count > 1) / len(words) if words else np.nan


def lsa_cohesion(sentences: Sequence[Sequence[str]], language: str | None) -> tuple[float, float]:
    """The mean Spearman correlation of each sentence with its neighbours, and with all the others.

    Sentences are columns of base-form counts, with no TF-IDF, rebuilt from the larger half of the singular
    values. Both are NaN for a document of one sentence.
    """
    from scipy.stats import rankdata

    stems = [base_forms(own, language) for words in sentences[:LSA_SENTENCES] if (own := content_words(words))]
    frequent = Counter(stem for own in stems for stem in own).most_common(LSA_WORDS)
    rows = {stem: row for row, (stem, _) in enumerate(frequent)}
    if len(stems) < 2 or len(rows) < 2:
        return np.nan, np.nan
    counts = np.column_stack([np.bincount([rows[s] for s in own if s in rows], minlength=len(rows)) for own in stems])
    left, values, right = np.linalg.svd(counts, full_matrices=False)
    kept = max(2, len(values) // 2)
    ranks = rankdata(((left[:, :kept] * values[:kept]) @ right[:kept]).round(9), axis=0)
    ranks -= ranks.mean(axis=0)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=0), 1e-12)
    correlations = ranks.T @ ranks
    steps = np.diag(correlations, 1)
    adjacent = (np.append(steps, steps[-1]) + np.append(steps[0], steps)) / 2
    return float(adjacent.mean()), float(correlations[~np.eye(len(stems), dtype=bool)].mean())

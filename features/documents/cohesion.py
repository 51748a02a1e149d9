"""Lexical and LSA cohesion of a document (Scarton and Specia 2014)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.ranks import rank_correlations
from sysselect.features.text.lemmas import base_forms

MIN_CONTENT_LETTERS = 4
"""Most shorter words are function words, in any language that has an alphabet."""
FIRST_HAN = "\u3400"
LAST_HAN = "\u9fff"

# Only so many sentences and base forms enter the decomposition, whose time is cubic.
LSA_SENTENCES = 200
LSA_WORDS = 2_000
MIN_TOPICS = 2
"""With one singular value, all sentences would rank the words alike."""
TIE_DIGITS = 9
"""Values that agree to so many digits differ only by the CPU's rounding, and must share a rank."""


def content_words(words: Sequence[str]) -> list[str]:
    """Keep the long `words` and Chinese characters, in lower case. This stands in for any language's stop list."""
    return [
        word.lower()
        for word in words
        if word.isalpha() and (len(word) >= MIN_CONTENT_LETTERS or FIRST_HAN <= word[0] <= LAST_HAN)
    ]


def repetition(words: Sequence[str]) -> float:
    """Give the share of the `words` that occur more than once, or NaN if there are no words."""
    if not words:
        return np.nan
    return sum(count for count in Counter(words).values() if count > 1) / len(words)


def lsa_cohesion(sentences: Sequence[Sequence[str]], language: str | None) -> tuple[float, float]:
    """Give the mean Spearman correlation of tokenised `sentences` with their neighbours, and with all the others.

    A sentence is a column of counts of base forms in its `language`, with no TF-IDF, rebuilt from the larger half of
    the singular values. Both results are NaN for a document of one sentence.
    """
    counts = _base_form_counts(sentences, language)
    if min(counts.shape) < MIN_TOPICS:
        return np.nan, np.nan
    left, values, right = np.linalg.svd(counts, full_matrices=False)
    topics = max(MIN_TOPICS, len(values) // 2)
    rebuilt = (left[:, :topics] * values[:topics]) @ right[:topics]
    correlations = rank_correlations(rebuilt.round(TIE_DIGITS).T)
    steps = np.diag(correlations, 1)
    # The first and the last sentence have one neighbour, which counts for both sides.
    with_next = np.append(steps, steps[-1])
    with_previous = np.append(steps[0], steps)
    adjacent = (with_next + with_previous) / 2
    with_others = correlations[~np.eye(len(correlations), dtype=bool)]
    return float(adjacent.mean()), float(with_others.mean())


def _base_form_counts(sentences: Sequence[Sequence[str]], language: str | None) -> IntArray:
    """Count the commonest base forms [base form, sentence] in the sentences that have content words."""
    contents = [content_words(words) for words in sentences[:LSA_SENTENCES]]
    forms_by_sentence = [base_forms(words, language) for words in contents if words]
    frequent = Counter(form for forms in forms_by_sentence for form in forms).most_common(LSA_WORDS)
    rows = {form: row for row, (form, _) in enumerate(frequent)}
    counts = np.zeros((len(rows), len(forms_by_sentence)), np.int64)
    for column, forms in enumerate(forms_by_sentence):
        found = np.array([rows[form] for form in forms if form in rows], np.int64)
        counts[:, column] = np.bincount(found, minlength=len(rows))
    return counts

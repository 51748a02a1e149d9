from collections import Counter
from itertools import product

import numpy as np
import pytest

from sysselect.model.parameters import default_parameters

WORDS = ["".join(letters) for letters in product("bdgklmnprst", "aeiou", "lmnrs")]


@pytest.fixture(scope="session")
def planted():
    """Make random references, and systems that each replace a given share of the references' words."""

    def build(shares_wrong, lines=120, vocabulary=200, seed=0):
        random = np.random.default_rng(seed)
        words = WORDS[:vocabulary]
        references = [random.choice(words, random.integers(8, 15)).tolist() for _ in range(lines)]

        def translate(reference, share_wrong):
            return " ".join(random.choice(words) if random.random() < share_wrong else word for word in reference)

        systems = {name: [translate(line, share) for line in references] for name, share in shares_wrong.items()}
        return systems, [" ".join(line) for line in references]

    return build


@pytest.fixture(scope="session")
def occurrences():
    """List a text's n-grams of an order (0 for words) in turn, each with the number of times that it came before."""

    def count(text, order):
        words = text.split()
        seen = Counter()
        listed = []
        for start in range(len(words) - order):
            ngram = tuple(words[start : start + order + 1])
            listed.append((ngram, seen[ngram]))
            seen[ngram] += 1
        return listed

    return count


@pytest.fixture(scope="session")
def slots_of(occurrences):
    """Say what each slot of a pool stands for, as a segment and an occurrence, by reading the candidates' texts."""

    def read(pool, order):
        slots = pool.analysis.slots[order]
        meanings = {}
        for candidate, text in enumerate(pool.corpus.plain):
            for token, occurrence in enumerate(occurrences(text, order), slots.tokens.offsets[candidate]):
                meanings[slots.of_token[token]] = (pool.corpus.segment[candidate], occurrence)
        return [meanings[slot] for slot in range(len(slots))]

    return read


@pytest.fixture(scope="session")
def default():
    """The posteriors that ship with the project."""
    return default_parameters().states["posterior"]

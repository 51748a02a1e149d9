"""A document as the discourse models see it: flat tokens, with what is known of each in named columns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, offsets_of, row_of
from sysselect.features.discourse.linear import NO_ROW, Templates
from sysselect.features.parsing.words import split_words

CACHED_WORDS = 2**16
"""So many distinct words cover nearly all of any English text."""
SPELLING = ("word", "prefix1", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4", "shape")
PLAIN_MARKS = str.maketrans(
    dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("—–", "--") | {"…": "..."}
)
# GUM, like the later Penn treebanks, splits compounds at the hyphen; nltk does not.
INNER_HYPHEN = re.compile(r"(?<=\w\w\w)-(?=\w)")


def tokenise(sentence: str) -> list[str]:
    """Split a `sentence` into Penn Treebank tokens as GUM has them, with plain quotes and dashes."""
    plain = " ".join(sentence.split()).translate(PLAIN_MARKS)
    return split_words(INNER_HYPHEN.sub(" - ", plain))


def _kind(character: str) -> str:
    """Give the sign that stands for a character in a word's shape."""
    if character.isupper():
        return "X"
    if character.isalpha():
        return "x"
    return "9" if character.isdigit() else character


@lru_cache(CACHED_WORDS)
def _spell(token: str) -> tuple[str, tuple[int, ...]]:
    """Give a token's plain lower-case form, and its values for the `SPELLING` columns."""
    token = token.translate(PLAIN_MARKS)
    word = token.lower()
    shape = re.sub(r"(.)\1+", r"\1", "".join(map(_kind, token)))
    parts = (word, word[:1], word[:3], word[-1:], word[-2:], word[-3:], word[-4:], shape)
    return word, tuple(crc32(part.encode(errors="replace")) for part in parts)


def magnitude(counts: IntArray) -> IntArray:
    """Put `counts` in bins that double in width: 0, 1, 2-3, 4-7 and so on."""
    _, exponents = np.frexp(counts)
    return exponents


@dataclass(frozen=True)
class Document:
    """The tokens of all sentences in one run, with what is known of them.

    Each array has a value for each token, and `first` and `last` are the ends of its sentence.
    A landmark is another token that a template may name as a role, such as the next verb.
    """

    words: list[str]
    first: IntArray
    last: IntArray
    columns: Mapping[str, IntArray]
    landmarks: Mapping[str, IntArray]

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Document":
        """Describe tokenised `sentences` by their spelling alone."""
        sentences = list(sentences)
        offsets = offsets_of(map(len, sentences))
        sentence = row_of(offsets)
        first = offsets[sentence]
        last = offsets[sentence + 1] - 1
        spelt = [_spell(token) for tokens in sentences for token in tokens]
        table = np.array([values for _, values in spelt], np.int64).reshape(-1, len(SPELLING))
        columns = dict(zip(SPELLING, table.T, strict=True))
        return cls([word for word, _ in spelt], first, last, columns, {"first": first, "last": last})

    @property
    def positions(self) -> IntArray:
        """The number of each token."""
        return np.arange(len(self.words))

    @property
    def sentence_starts(self) -> BoolArray:
        """Whether each token is the first of its sentence."""
        return self.positions == self.first

    def with_columns(self, **columns: IntArray) -> "Document":
        """Give a copy that also has these `columns`."""
        return replace(self, columns={**self.columns, **columns})

    def with_landmarks(self, **landmarks: IntArray) -> "Document":
        """Give a copy that also has these `landmarks`."""
        return replace(self, landmarks={**self.landmarks, **landmarks})

    def following(self, wanted: BoolArray) -> IntArray:
        """Find the nearest `wanted` token from each token on, or else the position after its sentence."""
        found = np.where(wanted, self.positions, self.last + 1)
        return np.minimum.accumulate(found[::-1])[::-1]

    def preceding(self, wanted: BoolArray) -> IntArray:
        """Find the nearest `wanted` token before each token, or else the position before its sentence."""
        found = np.where(np.roll(wanted, 1), self.positions - 1, NO_ROW)
        return np.maximum(np.maximum.accumulate(found), self.first - 1)

    def slots(self, templates: Templates, at: IntArray) -> IntArray:
        """Give the features [instance, template] that `templates` make of the tokens `at`, within their sentences.

        A role is a distance (`-1`), a landmark (`next_verb`) or a distance from one (`next_verb:-1`).
        """
        rows = np.empty((len(at), len(templates.roles)), np.int64)
        for number, role in enumerate(templates.roles):
            name, _, distance = role.partition(":")
            if name in self.landmarks:
                rows[:, number] = self.landmarks[name][at] + int(distance or 0)
            else:
                rows[:, number] = at + int(role)
        rows[(rows < self.first[at, None]) | (rows > self.last[at, None])] = NO_ROW
        table = np.stack([self.columns[name] for name in templates.columns], axis=1, dtype=np.int64)
        return templates.slots(table, rows)

"""A document as the discourse models see it: flat tokens, with what is known of each in named columns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

import numpy as np
from nltk.tokenize import NLTKWordTokenizer

from sysselect.features.arrays import BoolArray, IntArray, offsets_of, row_of
from sysselect.features.discourse.linear import NO_ROW, Templates

CACHED_WORDS = 2**16
SPELLING = ("word", "prefix1", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4", "shape")
PLAIN_MARKS = str.maketrans(
    dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("—–", "--") | {"…": "..."}
)
# GUM, like the later Penn treebanks, splits compounds at the hyphen; nltk does not.
INNER_HYPHEN = re.compile(r"(?<=\w\w\w)-(?=\w)")


def tokenise(sentence: str) -> list[str]:
    """Penn Treebank tokens, with plain quotes and dashes."""
    plain = INNER_HYPHEN.sub(" - ", " ".join(sentence.split()).translate(PLAIN_MARKS))
    return ['"' if token in ("``", "''") else token for token in NLTKWordTokenizer().tokenize(plain)]


@lru_cache(CACHED_WORDS)
def _spell(token: str) -> tuple[str, tuple[int, ...]]:
    """A token's plain lower-case form, and its values for the `SPELLING` columns."""
    token = token.translate(PLAIN_MARKS)
    word = token.lower()
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in token)
    shape = re.sub(r"(.)\1+", r"\1", kinds)
    parts = word, word[:1], word[:3], word[-1:], word[-2:], word[-3:], word[-4:], shape
    return word, tuple(crc32(part.encode(errors="replace")) for part in parts)


def magnitude(counts: IntArray) -> IntArray:
    """Counts in bins that double in width: 0, 1, 2-3, 4-7 and so on."""
    return np.frexp(counts)[1]


@dataclass(frozen=True)
class Document:
    """Each array has a value for each token, and `first` and `last` are the ends of its sentence.

    A landmark is another token that a template may name as a role, such as the next verb.
    """

    words: list[str]
    first: IntArray
    last: IntArray
    columns: Mapping[str, IntArray]
    landmarks: Mapping[str, IntArray]

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Document":
        """Describe tokenised sentences by their spelling alone."""
        sentences = list(sentences)
        offsets = offsets_of(map(len, sentences))
        sentence = row_of(offsets)
        first, last = offsets[sentence], offsets[sentence + 1] - 1
        spelt = [_spell(token) for tokens in sentences for token in tokens]
        table = np.array([values for _, values in spelt], np.int64).reshape(-1, len(SPELLING))
        columns = dict(zip(SPELLING, table.T, strict=True))
        return cls([word for word, _ in spelt], first, last, columns, {"first": first, "last": last})

    @property
    def positions(self) -> IntArray:
        return np.arange(len(self.words))

    @property
    def sentence_starts(self) -> BoolArray:
        return self.positions == self.first

    def with_columns(self, **columns: IntArray) -> "Document":
        return replace(self, columns={**self.columns, **columns})

    def with_landmarks(self, **landmarks: IntArray) -> "Document":
        return replace(self, landmarks={**self.landmarks, **landmarks})

    def following(self, wanted: BoolArray) -> IntArray:
        """The nearest wanted token from each token on, or the position after its sentence."""
        found = np.where(wanted, self.positions, self.last + 1)
        return np.minimum.accumulate(found[::-1])[::-1]

    def preceding(self, wanted: BoolArray) -> IntArray:
        """The nearest wanted token before each token, or the position before its sentence."""
        found = np.where(np.roll(wanted, 1), self.positions - 1, NO_ROW)
        return np.maximum(np.maximum.accumulate(found), self.first - 1)

    def slots(self, templates: Templates, at: IntArray) -> IntArray:
        """The features [instance, template] of some tokens, which never look outside the sentence.

        A role is a distance (`-1`), a landmark (`next_verb`) or a distance from one (`next_verb:-1`).
        """
        rows = np.empty((len(at), len(templates.roles)), np.int64)
        for number, role in enumerate(templates.roles):
            name, _, distance = role.partition(":")
            rows[:, number] = (
                self.landmarks[name][at] + int(distance or 0) if name in self.landmarks else at + int(role)
            )
        rows[(rows < self.first[at, None]) | (rows > self.last[at, None])] = NO_ROW
        table = np.stack([self.columns[name] for name in templates.columns], axis=1, dtype=np.int64)
        return templates.slots(table, rows)

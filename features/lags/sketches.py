"""What is kept of each line to compare it with others: a sketch of its character n-grams, and its length."""

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import category

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.hashing import MULTIPLIER
from sysselect.features.arrays.kernels import bare_kernel, u64
from sysselect.features.text.tokens import code_points

# Most slips are a line or two. A wider search costs more, and is made only where the near one finds nothing.
NEAR = 3
FAR = 200

BUCKETS = 32
EMPTY = 0xFFFF
# From here on, scripts are so dense that two characters say as much as four letters.
FIRST_DENSE_POINT = 0x2E80
CASE_BIT = 0x20
SPACE = ord(" ")
# So many characters are added to each length, since the ratio of two short texts says little.
LENGTH_SMOOTHING = 5
COMMAS = ",،、，"
EMOJI_SELECTOR = "\ufe0f"
# These are the kinds of character at the edge of a line. A sentence may go on after any but a stop.
STOP = 0
SMALL = 1
CAPITAL = 2
CASELESS = 3
COMMA = 4
# A line with fewer buckets tells little: neighbouring labels such as "Delete" and "Remove" may swap their words.
MIN_TELLING_BUCKETS = 12


class Sketches(NamedTuple):
    """What is kept of each line of a file, or with one more axis, of several files."""

    buckets: IntArray
    """The least hash of the line's n-grams in each bucket, or EMPTY (one-permutation hashing, Li et al. 2012)."""
    log_lengths: FloatArray
    """NaN stands for an empty line."""
    starts: IntArray
    """The kind of its first character, other than white space."""
    ends: IntArray
    """The kind of its last character."""

    def part(self, index: int | slice | IntArray) -> "Sketches":
        """Give one file of several, or some lines of one file."""
        return Sketches._make(field[index] for field in self)

    def runs_on(self) -> bool:
        """Tell whether a sentence seems to run over several of a file's lines, as in subtitles."""
        ends = self.ends[:-1]
        return bool(np.any((ends == COMMA) | ((ends != STOP) & (self.starts[1:] == SMALL))))


@bare_kernel
def _fill_buckets(points: IntArray, offsets: IntArray, buckets: IntArray, edges: IntArray) -> None:
    for text in range(len(buckets)):
        first = offsets[text]
        last = offsets[text + 1] - 1
        while first < last and points[first] <= SPACE:
            first += 1
        while first < last and points[last] <= SPACE:
            last -= 1
        if first <= last:
            edges[text, 0] = points[first]
            edges[text, 1] = points[last]
        last_four = u64(0)
        for point in points[offsets[text] : offsets[text + 1]]:
            last_four = last_four << u64(16) ^ u64(point | CASE_BIT)
            gram = last_four if point < FIRST_DENSE_POINT else last_four & u64(0xFFFFFFFF)
            key = gram * MULTIPLIER
            bucket = (key >> u64(48)) % u64(BUCKETS)
            buckets[text, bucket] = min(buckets[text, bucket], key >> u64(33) & u64(EMPTY >> 1))


def sketch(texts: Sequence[str]) -> Sketches:
    """Sketch each of the texts."""
    points = code_points(texts)
    buckets = np.full((len(texts), BUCKETS), EMPTY, np.uint16)
    edges = np.zeros((len(texts), 2), np.uint32)
    _fill_buckets(points.ids, points.offsets, buckets, edges)
    distinct, places = np.unique(edges, return_inverse=True)
    kinds = np.array([kind_of(chr(point)) for point in distinct.tolist()], np.uint8)[places]
    log_lengths = np.where(points.lengths > 0, np.log(points.lengths + LENGTH_SMOOTHING), np.nan)
    return Sketches(buckets, log_lengths, *kinds.reshape(-1, 2).T.copy())


def kind_of(character: str) -> int:
    """Give the kind of the `character` at the edge of a line. An empty line has a stop."""
    if character.islower():
        return SMALL
    if character.isupper():
        return CAPITAL
    if character and character in COMMAS:
        return COMMA
    # Many words of Indian scripts end in a vowel sign, which is a mark and no letter.
    is_mark = character and category(character).startswith("M") and character != EMOJI_SELECTOR
    return CASELESS if character.isalnum() or character.isspace() or is_mark else STOP


def filled(buckets: IntArray) -> IntArray:
    """Count the buckets that each line fills, which grow with its length."""
    return np.count_nonzero(buckets != EMPTY, axis=-1)

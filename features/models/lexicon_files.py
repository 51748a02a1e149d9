"""Reading translation tables: our own, Moses' `lex` files and fast_align's."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray, ratio
from sysselect.features.decompression import resource_lines
from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import file_cache
from sysselect.features.models.ibm1 import Direction, join_directions
from sysselect.features.models.lexicon import NULL, Lexicon
from sysselect.features.text.tokens import Tokens

ALIASES = {"<eps>": NULL, "&apos;": "'", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
"""fast_align has its own name for the empty word, and Moses' tokeniser escapes these marks."""

# A line has two words, and then a probability for one direction or, in our own tables, for both.
WORD_FIELDS = 2
FIELD_COUNTS = (WORD_FIELDS + 1, WORD_FIELDS + 2)


def source_is_given(paths: Sequence[str], source: Tokens) -> bool:
    """Tell whether the first direction in the files at `paths` is conditioned on the language of `source`.

    The files do not say, so the side whose words cover more of the source is taken to be the source's.
    """
    words, directions = _read_all(tuple(paths))
    type_counts = np.bincount(source.ids, minlength=len(source.types))
    frequency = dict(zip(source.types, type_counts.tolist(), strict=True))
    counts = np.array([frequency.get(word, 0) for word in words])

    def coverage(side: IntArray) -> int:
        return int(counts[np.unique(side)].sum())

    by_given = [coverage(direction.given) for direction in directions]
    by_words = [coverage(direction.words) for direction in directions]
    if not np.add(by_given, by_words).all():
        raise InputError(f"{', '.join(paths)}: the table knows no word of the source; is it for other languages?")
    return by_given[0] >= by_words[0]


@file_cache
def load_lexicon(paths: tuple[str, ...], forward: bool) -> Lexicon:
    """Join the files at `paths`, with `forward` from `source_is_given`. A missing direction comes from the other."""
    words, directions = _read_all(paths)
    first = directions[0]
    second = directions[1] if len(directions) == 2 else _inverse(first)
    if forward:
        return join_directions(words, words, first, second)
    return join_directions(words, words, second, first)


@file_cache
def _read_all(paths: tuple[str, ...]) -> tuple[list[str], list[Direction]]:
    """Give one vocabulary for both languages, and the one or two directions that the files hold."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    directions = [direction for path in paths for direction in _read_directions(path, numbers)]
    if len(directions) > 2:
        raise InputError("--ibm1 takes one table from `sysselect train ibm1`, or one file for each direction")
    return list(numbers), directions


def _read_directions(path: str, numbers: dict[str, int]) -> list[Direction]:
    """Read the one or two directions of a file. `numbers` gives each new word the next number."""
    pairs, values = _read_entries(path, numbers)
    first, second = pairs.T
    if values.shape[1] == 2:
        if values.min() < 0:
            raise InputError(f"{path} is not a translation table: it has a negative probability")
        return [Direction(first, second, values[:, 0]), Direction(second, first, values[:, 1])]
    # fast_align writes `given word log p`, and Moses `word given p`.
    if values.min() < 0:
        return [Direction(first, second, np.exp(values[:, 0]))]
    return [Direction(second, first, values[:, 0])]


def _read_entries(path: str, numbers: dict[str, int]) -> tuple[IntArray, FloatArray]:
    """Give the numbers of each line's two words, and its one or two values."""
    ids = array("i")
    values = array("f")
    width = 0
    for line_number, line in enumerate(resource_lines(path, "translation table"), 1):
        if line.isspace():
            continue
        # Only spaces and tabs part the fields. Moses leaves others, such as a no-break space, inside its words.
        fields = line.strip(" \t\n").replace("\t", " ").split(" ")
        if "" in fields:
            fields = [field for field in fields if field]
        width = width or len(fields)
        if len(fields) != width or width not in FIELD_COUNTS:
            raise _malformed(path, line_number)
        try:
            values.extend(map(float, fields[WORD_FIELDS:]))
        except ValueError:
            raise _malformed(path, line_number) from None
        ids.extend(numbers[ALIASES.get(word, word)] for word in fields[:WORD_FIELDS])
    if not ids or not np.isfinite(values).all():
        raise InputError(f"{path} is not a translation table: it is empty, or has a value that is not finite")
    return np.array(ids).reshape(-1, WORD_FIELDS), np.array(values).reshape(-1, width - WORD_FIELDS)


def _malformed(path: str, line: int) -> InputError:
    return InputError(f"{path} is not a translation table: line {line} does not hold two words and their probability")


def _inverse(direction: Direction) -> Direction:
    """Turn a direction round by Bayes' rule, with all given words equally likely."""
    totals = np.bincount(direction.words, direction.probabilities)
    return Direction(direction.words, direction.given, ratio(direction.probabilities, totals[direction.words]))

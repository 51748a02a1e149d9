"""Reading translation tables: our own, Moses' `lex` files and fast_align's."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count

import numpy as np

from sysselect.features.arrays import ratio
from sysselect.features.exceptions import InputError
from sysselect.features.models.ibm1 import Direction, join_directions
from sysselect.features.models.lexicon import NULL, Lexicon
from sysselect.features.text.tokens import Tokens

ALIASES = {"<eps>": NULL, "&apos;": "'", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


def _read(path: str, words: dict[str, int]) -> list[Direction]:
    """The one or two directions of a file, over one vocabulary for both languages."""
    from xopen import xopen

    ids, values, width = array("i"), array("f"), 0
    try:
        with xopen(path, encoding="utf-8-sig", threads=0) as file:
            for number, line in enumerate(file, 1):
                if not (fields := line.split()):
                    continue
                width = width or len(fields)
                if len(fields) != width or width not in (3, 4):
                    raise ValueError(f"line {number} does not hold two words and their probability")
                ids.extend(words[ALIASES.get(word, word)] for word in fields[:2])
                values.extend(map(float, fields[2:]))
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"{path} is not a translation table: {error}") from error
    if not ids or not np.isfinite(values).all():
        raise InputError(f"{path} is not a translation table: it is empty, or has a value that is not finite")
    (first, second), columns = np.array(ids).reshape(-1, 2).T, np.array(values).reshape(-1, width - 2).T
    if width == 4:
        return [Direction(first, second, columns[0]), Direction(second, first, columns[1])]
    # fast_align writes `given word log p`, and Moses `word given p`.
    return [Direction(first, second, np.exp(columns[0])) if columns.min() < 0 else Direction(second, first, columns[0])]


def _inverse(table: Direction) -> Direction:
    """Bayes' rule, with all given words equally likely."""
    totals = np.bincount(table.words, table.probabilities)
    return Direction(table.words, table.given, ratio(table.probabilities, totals[table.words]))


def source_is_given(paths: Sequence[str], source: Tokens) -> bool:
    """Whether the first direction in the files is conditioned on the source, going by the words it knows."""
    words, tables = _read_all(tuple(paths))
    frequency = dict(zip(source.types, np.bincount(source.ids, minlength=len(source.types)).tolist(), strict=True))
    counts = np.array([frequency.get(word, 0) for word in words])
    coverage = [[counts[np.unique(side)].sum() for side in (table.given, table.words)] for table in tables]
    if not all(map(any, coverage)):
        raise InputError(f"{', '.join(paths)}: the table knows no word of the source; is it for other languages?")
    return bool(coverage[0][0] >= coverage[0][1])


@cache
def _read_all(paths: tuple[str, ...]) -> tuple[list[str], list[Direction]]:
    words: dict[str, int] = defaultdict(count().__next__)
    tables = [table for path in paths for table in _read(path, words)]
    if len(tables) > 2:
        raise InputError("--ibm1 takes one table from `sysselect train ibm1`, or one file for each direction")
    return list(words), tables


@cache
def load_lexicon(paths: tuple[str, ...], forward: bool) -> Lexicon:
    """Join the files, with `forward` from `source_is_given`. A missing direction is derived from the other."""
    words, tables = _read_all(paths)
    first, second = tables[0], tables[1] if len(tables) == 2 else _inverse(tables[0])
    return join_directions(words, words, *((first, second) if forward else (second, first)))

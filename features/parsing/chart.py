"""A CKY parser that finds the inside probability, the best tree and the number of trees in one pass.

Each span keeps a beam of symbols, ranked by inside probability times an estimate of the outside
probability from the tags on either side. Time is cubic in the sentence's length and square in the beam.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.kernels import in_parallel, kernel
from sysselect.features.parsing.interface import MAX_TREES

RULE = np.dtype([("parent", np.int64), ("probability", np.float64)])
# An item is a symbol over a span. `left` and `right` are the items under it in its best tree, or NONE.
ITEM = np.dtype(
    [(name, np.float64) for name in ("inside", "best", "merit")]
    + [(name, np.int32) for name in ("symbol", "trees", "left", "right")]
)
NONE = -1
# A span's items run from its first to before its last.
FIRST, LAST = range(2)
NODES_PER_WORD = 4
"""A binary tree has under two nodes a word, and each may have one chain over it."""
MIN_POSTERIOR = 0.01
"""Less likely tags are not worth the time in the estimate of outside probabilities."""


class Rules(NamedTuple):
    """A grammar's probabilities, indexed for the chart. In `before` and `after` the last tag is the edge."""

    binary: NDArray  # RULE, sorted by children
    binary_offsets: IntArray  # [left * symbols + right + 1]
    unary: NDArray  # RULE, sorted by child
    unary_offsets: IntArray  # [child + 1]
    roots: FloatArray  # [symbol]
    before: FloatArray  # [tag + 1, symbol]: the expected count of the symbol after the tag
    after: FloatArray  # [tag + 1, symbol]: how much likelier the tag is after the symbol than anywhere


class Sentences(NamedTuple):
    """A batch of sentences, none of them empty."""

    words: IntArray  # [token]: rows of `emissions`
    offsets: IntArray  # [sentence + 1]
    emissions: FloatArray  # [word, tag symbol]
    posteriors: FloatArray  # [token, tag]


class Beam(NamedTuple):
    """A span keeps at most `size` symbols and as many chains, of at least `ratio` times its best merit."""

    size: int
    ratio: float


@dataclass(frozen=True)
class Charts:
    """What the charts of a batch hold. A sentence without a tree has zeros."""

    inside: FloatArray  # [sentence]
    best: FloatArray  # [sentence]
    trees: IntArray  # [sentence], at most MAX_TREES
    nodes: IntArray  # from NODES_PER_WORD * offsets[sentence]: the best tree's symbols, parents first


def fill_charts(sentences: Sentences, rules: Rules, beams: tuple[Beam, ...]) -> Charts:
    """Parse each of the `sentences` by the `rules`, with the first of the `beams` that leaves it a tree."""
    count = len(sentences.offsets) - 1
    totals = np.zeros(count, ITEM)
    nodes = np.full(NODES_PER_WORD * len(sentences.words), NONE)
    for beam in beams:
        in_parallel(_parse_sentences, count, sentences, rules, beam, totals, nodes)
    return Charts(totals["inside"], totals["best"], totals["trees"], nodes)


@kernel
def _parse_sentences(
    first: int, last: int, sentences: Sentences, rules: Rules, beam: Beam, totals: NDArray, nodes: IntArray
) -> None:
    """Parse those of some sentences that have no tree yet, and sum each one's root items in `totals`."""
    for sentence in range(first, last):
        if totals[sentence].trees:
            continue
        start = sentences.offsets[sentence]
        end = sentences.offsets[sentence + 1]
        before = _neighbours(sentences.posteriors[start:end], rules.before)
        after = _neighbours(sentences.posteriors[start:end], rules.after)
        items, top = _fill(sentences.words[start:end], sentences.emissions, before, after, rules, beam)
        for index in range(top, len(items)):
            item = items[index]
            if rules.roots[item.symbol] > 0:
                root = rules.roots[item.symbol]
                _add(totals[sentence], root * item.inside, root * item.best, item.trees, index, NONE)
        if totals[sentence].trees:
            _write_tree(items, totals[sentence].left, nodes[NODES_PER_WORD * start : NODES_PER_WORD * end])


@kernel
def _neighbours(posteriors: FloatArray, table: FloatArray) -> FloatArray:
    """Give the expected row of `table` for the edge, each word and the edge again, as [word + 2, symbol]."""
    length, tags = posteriors.shape
    expected = np.zeros((length + 2, table.shape[1]), np.float32)
    for position in range(length + 2):
        for tag in range(tags + 1):
            if 0 < position <= length:
                weight = posteriors[position - 1, tag] if tag < tags else 0.0
            else:
                weight = 1.0 if tag == tags else 0.0
            if weight >= MIN_POSTERIOR:
                for symbol in range(table.shape[1]):
                    expected[position, symbol] += np.float32(weight) * table[tag, symbol]
    return expected


@kernel
def _add(item: np.record, inside: float, best: float, trees: int, left: int, right: int) -> None:
    """Add one way of building an item."""
    # The first way always sets the links, even if its probability has overflowed, so that none is ever stale.
    if best >= item["best"] or item["trees"] == 0:
        item["best"] = best
        item["left"] = left
        item["right"] = right
    item["inside"] += inside
    item["trees"] = min(item["trees"] + trees, MAX_TREES)


@kernel
def _fill(
    words: IntArray, emissions: FloatArray, before: FloatArray, after: FloatArray, rules: Rules, beam: Beam
) -> tuple[NDArray, int]:
    """Give all of a sentence's items, and the index of the first that spans the whole sentence."""
    length = len(words)
    symbols = len(rules.roots)
    items = np.empty(length * (length + 1) * min(beam.size, symbols), ITEM)
    spans = np.zeros((length, length + 1, 2), np.int32)  # the range of each span's items
    pending = np.zeros(symbols, ITEM)  # the current span's items before pruning, by symbol
    found = np.empty(symbols, np.int32)  # the symbols in use among them
    used = 0
    for end in range(1, length + 1):
        for start in range(end - 1, -1, -1):
            if end - start == 1:
                count = _tag(emissions[words[start]], pending, found)
            else:
                count = _combine(items, spans, start, end, rules.binary, rules.binary_offsets, pending, found)
            first = used
            if count:
                left = before[start]
                right = after[end + 1]
                used = _prune(pending, found[:count], left, right, beam, 0.0, items, used)
                count = _chain(items, first, used, rules.unary, rules.unary_offsets, pending, found)
                used = _prune(pending, found[:count], left, right, beam, items[first].merit, items, used)
            spans[start, end, FIRST] = first
            spans[start, end, LAST] = used
    return items[:used], spans[0, length, FIRST]


@kernel
def _tag(emissions: FloatArray, pending: NDArray, found: IntArray) -> int:
    """Build the items of one word; return how many symbols were found."""
    count = 0
    for symbol in range(len(emissions)):
        if emissions[symbol] > 0:
            _add(pending[symbol], emissions[symbol], emissions[symbol], 1, NONE, NONE)
            found[count] = symbol
            count += 1
    return count


@kernel
def _combine(
    items: NDArray,
    spans: IntArray,
    start: int,
    end: int,
    rules: NDArray,
    offsets: IntArray,
    pending: NDArray,
    found: IntArray,
) -> int:
    """Apply the binary rules at every split of a span; return how many symbols were found."""
    count = 0
    for split in range(start + 1, end):
        for left_index in range(spans[start, split, FIRST], spans[start, split, LAST]):
            left = items[left_index]
            row = left.symbol * len(pending)
            if row + 1 >= len(offsets):  # the rest of a phrase is never a left child
                continue
            for right_index in range(spans[split, end, FIRST], spans[split, end, LAST]):
                right = items[right_index]
                for index in range(offsets[row + right.symbol], offsets[row + right.symbol + 1]):
                    rule = rules[index]
                    if not pending[rule.parent].trees:
                        found[count] = rule.parent
                        count += 1
                    inside = rule.probability * left.inside * right.inside
                    best = rule.probability * left.best * right.best
                    _add(pending[rule.parent], inside, best, left.trees * right.trees, left_index, right_index)
    return count


@kernel
def _chain(
    items: NDArray, first: int, last: int, rules: NDArray, offsets: IntArray, pending: NDArray, found: IntArray
) -> int:
    """Apply the unary rules to a span's items; return how many symbols were found."""
    count = 0
    for child_index in range(first, last):
        child = items[child_index]
        for index in range(offsets[child.symbol], offsets[child.symbol + 1]):
            rule = rules[index]
            if not pending[rule.parent].trees:
                found[count] = rule.parent
                count += 1
            inside = rule.probability * child.inside
            best = rule.probability * child.best
            _add(pending[rule.parent], inside, best, child.trees, child_index, NONE)
    return count


@kernel
def _prune(
    pending: NDArray,
    found: IntArray,
    before: FloatArray,
    after: FloatArray,
    beam: Beam,
    top: float,
    items: NDArray,
    first: int,
) -> int:
    """Move the beam to `items[first:]`, best first, and clear `pending`; return where the beam ends.

    `top` is the best merit among the items that the span already has.
    """
    for symbol in found:
        pending[symbol].symbol = symbol
        pending[symbol].merit = pending[symbol].inside * before[symbol] * after[symbol]
        top = max(top, pending[symbol].merit)
    last = first
    for symbol in found:
        item = pending[symbol]
        has_place = last - first < beam.size or item.merit > items[last - 1].merit
        if has_place and item.merit >= top * beam.ratio:
            last = min(last + 1, first + beam.size)
            slot = last - 1
            while slot > first and items[slot - 1].merit < item.merit:
                items[slot] = items[slot - 1]
                slot -= 1
            items[slot] = item
        item.inside = 0.0
        item.best = 0.0
        item.trees = 0
    return last


@kernel
def _write_tree(items: NDArray, root: int, nodes: IntArray) -> None:
    """List the symbols of an item's best tree: each parent, then its left subtree, then its right."""
    stack = np.empty(len(nodes), np.int64)
    stack[0] = root
    height = 1
    written = 0
    while height:
        height -= 1
        item = items[stack[height]]
        nodes[written] = item.symbol
        written += 1
        for child in (item.right, item.left):
            if child != NONE:
                stack[height] = child
                height += 1

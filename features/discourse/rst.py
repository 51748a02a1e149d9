"""A greedy shift-reduce parser for binary RST trees with nuclearity, but no relation names."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.discourse.document import Document, magnitude
from sysselect.features.discourse.linear import NO_ROW, Classifier, Templates
from sysselect.features.discourse.tagger import VERBS, has_tag


class Action(IntEnum):
    """Join the top two spans, as nucleus (N) or satellite (S) each, or take the next unit."""

    NN = 0
    NS = 1
    SN = 2
    SHIFT = 3


@dataclass(frozen=True)
class Join:
    """An inner node: its children are the units start:middle and middle:end."""

    start: int
    middle: int
    end: int
    nuclearity: Action


# The roles are the top of the stack (`right`), the two spans under it (`left`, `below`), and the next two
# units (`next`, `later`).
TEMPLATES = Templates.parse("""
    word@left word@right word@next second@left second@right second@next
    word@left+second@left word@right+second@right word@next+second@next
    tag@left+tag2@left tag@right+tag2@right tag@next+tag2@next
    end_word@left end_word@right end_word@next end_tag@left+end_word@left end_tag@right+end_word@right
    verb@left verb@right verb@next head_word@left head_word@right
    opens@left+closes@left+closes@right opens@left+closes@left+closes@right+closes@next
    opens@left+opens@right+closes@right+word@left opens@left+opens@right+closes@right+word@right
    opens@left+opens@right+closes@right+word@next opens@left+opens@right+closes@right+verb@left
    opens@left+opens@right+closes@right+tag@left opens@left+opens@right+closes@right+tag@right
    opens@left+opens@right+closes@right+tag@next opens@right+closes@right+end_word@left+end_word@right
    opens@right+closes@right+tag@left+tag@right opens@right+closes@right+tag@right+tag@next
    opens@right+closes@right+verb_tag@left+verb_tag@right closes@right+verb_tag@right+verb_tag@next
    opens@right+closes@right+size@left+size@right opens@right+closes@right+size@right+closes@next
    opens@right+closes@right+made_by@left+made_by@right opens@right+closes@right+length@left+length@right
    opens@left+opens@right+size@below+size@left closes@right+end_word@right+tag@next
    opens@right+end_word@left+tag@right opens@right+end_word@left+size@left+size@right
    closes@right+end_word@right+size@right closes@right+end_word@next+length@next+verb_tag@next
    opens@right+word@left+word@right closes@right+word@right+word@next opens@right+tag@right+verb_tag@right
    opens@left+tag@left+verb_tag@left opens@left+end_word@below+tag@left closes@next+tag@next+tag@later
    made_by@below+made_by@left+made_by@right opens@right+made_by@right+word@right
    opens@right+end_word@left+end_word@right+end_word@next
""")
# A joined span takes its other columns from its left child.
FROM_RIGHT = np.isin(TEMPLATES.columns, ("end_word", "end_tag", "closes"))
FROM_NUCLEUS = np.isin(TEMPLATES.columns, ("head_word", "verb", "verb_tag", "length"))
SIZE = TEMPLATES.columns.index("size")
MADE_BY = TEMPLATES.columns.index("made_by")


def _describe_units(document: Document) -> IntArray:
    """Make the table [unit, column] of a tagged and segmented document."""
    words = document.columns["word"]
    tags = document.columns["tag"]
    first = np.flatnonzero(document.columns["starts_unit"])
    last = np.flatnonzero(np.roll(document.columns["starts_unit"], -1))
    second = np.minimum(first + 1, last)
    verb = document.following(has_tag(document, *VERBS))[first]
    columns = {
        "word": words[first],
        "second": words[second],
        "head_word": words[first],
        "end_word": words[last],
        "tag": tags[first],
        "tag2": tags[second],
        "end_tag": tags[np.maximum(last - 1, first)],
        "verb": np.where(verb <= last, words[np.minimum(verb, last)], 0),
        "verb_tag": np.where(verb <= last, tags[np.minimum(verb, last)] + 1, 0),
        "opens": first == document.first[first],
        "closes": last == document.last[last],
        "length": magnitude(last - first),
        "size": np.zeros_like(first),
        "made_by": np.full_like(first, Action.SHIFT),
    }
    return np.stack([columns[name] for name in TEMPLATES.columns], axis=1, dtype=np.int64)


class Stack:
    """A parse in progress. A span is known by its first unit, whose row of the table describes it."""

    def __init__(self, document: Document) -> None:
        """Start with all units of a tagged and segmented `document` still to come."""
        self.joins: list[Join] = []
        self._table = _describe_units(document)
        self._starts: list[int] = []
        self._next = 0

    @property
    def can_shift(self) -> bool:
        """Whether a unit is still to come."""
        return self._next < len(self._table)

    @property
    def top_two(self) -> tuple[int, int, int] | None:
        """The start, middle and end of the span that a join would make, if there can be one."""
        return (self._starts[-2], self._starts[-1], self._next) if len(self._starts) > 1 else None

    def features(self) -> IntArray:
        """Give the features [1, template] that tell the next action."""
        below, left, right = [NO_ROW, NO_ROW, NO_ROW, *self._starts[-3:]][-3:]
        rows = {"below": below, "left": left, "right": right}
        for role, unit in (("next", self._next), ("later", self._next + 1)):
            rows[role] = unit if unit < len(self._table) else NO_ROW
        return TEMPLATES.slots(self._table, np.array([[rows[role] for role in TEMPLATES.roles]]))

    def apply(self, action: Action) -> None:
        """Take an `action`, which must be possible."""
        if action == Action.SHIFT:
            self._starts.append(self._next)
            self._next += 1
            return
        middle = self._starts.pop()
        start = self._starts[-1]
        self.joins.append(Join(start, middle, self._next, action))
        taken_from_right = FROM_RIGHT | FROM_NUCLEUS if action == Action.SN else FROM_RIGHT
        joined = self._table[start]
        np.copyto(joined, self._table[middle], where=taken_from_right)
        joined[SIZE] = (self._next - start - 1).bit_length()
        joined[MADE_BY] = action


def parse(document: Document, classifier: Classifier) -> list[Join]:
    """Give the inner nodes, children first, of the tree that a `classifier` builds over a segmented `document`."""
    stack = Stack(document)
    while stack.can_shift or stack.top_two:
        if stack.top_two:
            [scores] = classifier.scores(stack.features())
            possible = scores if stack.can_shift else scores[: Action.SHIFT]
            stack.apply(Action(int(possible.argmax())))
        else:
            stack.apply(Action.SHIFT)
    return stack.joins

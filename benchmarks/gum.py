"""Reading the GUM corpus: tags (.ptb), RST trees (.dis) and connectives (.pdtb, offsets into .txt)."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from nltk import Tree

from sysselect.features.arrays import IntArray, offsets_of
from sysselect.features.discourse import CLASSES
from sysselect.features.discourse.rst import Action, Join

UNIT_TEXT = re.compile(r"\(text _!(.*)_!\)")
# Columns of a PDTB 3 annotation file.
KIND = 0
CONNECTIVE_SPANS = 1
SENSE = 8

Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Annotated:
    """A document and its gold annotation; positions count tokens from the start of the document.

    A connective has several spans if it is discontinuous ("either ... or"), and may have several senses.
    """

    sentences: list[list[str]]
    tags: list[str]
    starts_unit: IntArray
    connectives: dict[Spans, list[int]]
    tree: list[Join]


def read_split(folder: Path) -> list[Annotated]:
    """Read the documents of a `folder`, which is train, dev or test, in order of name."""
    return [_read_document(path) for path in sorted(folder.glob("*.txt"))]


def _read_document(path: Path) -> Annotated:
    def read(suffix: str) -> str:
        return path.with_suffix(suffix).read_text(encoding="utf-8")

    tokens = read(".txt").split(" ")
    rst = read(".dis")
    trees = Tree.fromstring(f"(DOCUMENT {read('.ptb')})")
    bounds = offsets_of(len(tree.leaves()) for tree in trees)
    starts_unit = np.zeros(len(tokens), np.int64)
    unit_bounds = offsets_of(len(unit.split(" ")) for unit in UNIT_TEXT.findall(rst))
    starts_unit[unit_bounds[:-1]] = 1
    joins: list[Join] = []
    _binarise(Tree.fromstring(UNIT_TEXT.sub("", rst)), joins)
    return Annotated(
        sentences=[tokens[start:end] for start, end in pairwise(bounds)],
        tags=[tag for _, tag in trees.pos()],
        starts_unit=starts_unit,
        connectives=_read_connectives(read(".pdtb"), tokens),
        tree=joins,
    )


def _read_connectives(pdtb: str, tokens: list[str]) -> dict[Spans, list[int]]:
    """Give the classes of each explicit connective, by its spans of tokens."""
    token_starts = offsets_of(len(token) + 1 for token in tokens)
    connectives: dict[Spans, list[int]] = {}
    for line in pdtb.splitlines():
        fields = line.split("|")
        # A few explicit relations have no offsets, and so no tokens to find.
        if fields[KIND] == "Explicit" and fields[CONNECTIVE_SPANS]:
            characters = [list(map(int, span.split(".."))) for span in fields[CONNECTIVE_SPANS].split(";")]
            spans = tuple((start, end) for start, end in token_starts.searchsorted(characters).tolist())
            top_class = fields[SENSE].partition(".")[0].lower()
            connectives.setdefault(spans, []).append(CLASSES.index(top_class))
    return connectives


def _binarise(node: Tree, joins: list[Join]) -> tuple[int, int]:
    """Add the joins under a node, branching to the right where it has many nuclei; return its units."""
    children = [child for child in node if child.label() in ("Nucleus", "Satellite")]
    if not children:
        number = int(node[0][0])
        return number - 1, number
    spans = [_binarise(child, joins) for child in children]
    end = spans[-1][1]
    for left in reversed(range(len(children) - 1)):
        nuclearity = Action[children[left].label()[0] + children[left + 1].label()[0]]
        joins.append(Join(*spans[left], end, nuclearity))
    return spans[0][0], end

"""Reading bracketed treebanks."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from sysselect.features.decompression import resource_lines
from sysselect.features.exceptions import InputError
from sysselect.features.parsing.grammar import MAX_TREE_HEIGHT
from sysselect.features.parsing.interface import ROOT, bare_label
from sysselect.features.parsing.words import plain_spelling

if TYPE_CHECKING:
    from nltk import Tree

_ROOT_LABELS = {"", ROOT, "TOP", "VROOT", "S1"}
_EMPTY_ELEMENT = "-NONE-"


def read_treebank(path: str | Path) -> list[Tree]:
    """Read the trees at `path`, each under ROOT, without function tags or empty elements, in plain spelling."""
    from nltk import Tree

    text = "".join(resource_lines(path, "treebank"))
    try:
        forest = Tree.fromstring(f"(FILE {text})")
    except ValueError as error:
        raise InputError(f"{path}: the brackets do not balance, or nest too deeply") from error

    trees = []
    for number, tree in enumerate(forest, 1):
        try:
            cleaned = _clean(tree, 0)
        except InputError as error:
            raise InputError(f"{path}, tree {number}: {error}") from None
        if cleaned is not None:
            is_root = cleaned.label() in _ROOT_LABELS and not is_tag(cleaned)
            trees.append(Tree(ROOT, cleaned if is_root else [cleaned]))
    if not trees:
        raise InputError(f"{path} has no trees")
    return trees


def is_tag(node: Tree) -> bool:
    """Tell whether a `node` stands directly over a word."""
    return isinstance(node[0], str)


def _clean(node: Tree | str, depth: int) -> Tree | None:
    """Copy a subtree without its function tags and empty elements; give None if nothing is left."""
    if isinstance(node, str):
        raise InputError(f"{node[:40]!r} has no tag; trees look like (S (NP (PRP It)) (VP (VBZ works)))")
    if depth > MAX_TREE_HEIGHT:
        raise InputError(f"it is more than {MAX_TREE_HEIGHT} levels deep")
    if node.label() == _EMPTY_ELEMENT:
        return None
    if len(node) == 1 and is_tag(node):
        children = [plain_spelling(node[0])]
    else:
        children = [cleaned for child in node if (cleaned := _clean(child, depth + 1))]
    return type(node)(bare_label(node.label()), children) if children else None

"""A treebank grammar as counts, and its file: gzipped JSON."""

import gzip
import zlib
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from sysselect.features.exceptions import InputError

EDGE = ""
"""The tag that stands before the first word of a sentence and after the last."""

Count = Annotated[int, msgspec.Meta(gt=0, lt=2**53)]


class Kind(IntEnum):
    """What a symbol rewrites to. A chain never rewrites to a chain, so unary rules cannot cycle."""

    TAG = 0  # a word
    CHAIN = 1  # one tag or phrase: it stands for a whole run of single-child nodes
    PHRASE = 2  # two symbols
    REST = 3  # two symbols: it stands for the remaining children of a phrase


class Symbol(msgspec.Struct, frozen=True, order=True, array_like=True):
    """The treebank nodes that a symbol stands for, outermost first, and the context that refines them."""

    kind: Kind
    labels: tuple[str, ...]
    context: str


class Grammar(msgspec.Struct, frozen=True):
    """Counts from a treebank. Symbols are sorted, so tags come first, and are referred to by position."""

    version: Literal[1]
    symbols: list[Symbol]
    roots: dict[int, Count]
    binary: list[tuple[int, int, int, Count]]  # parent, left, right
    unary: list[tuple[int, int, Count]]  # parent, child
    words: dict[str, dict[int, Count]]  # by word and tag symbol
    before: dict[str, dict[int, Count]]  # by the tag just before a symbol's span, and symbol
    after: dict[str, dict[int, Count]]  # by the tag just after it, and symbol

    def __post_init__(self) -> None:
        # The chart parser does not check its indices, so a damaged file has to stop here.
        def ids(*kinds: Kind) -> set[int]:
            return {index for index, symbol in enumerate(self.symbols) if symbol.kind in kinds}

        tags, chains, every = ids(Kind.TAG), ids(Kind.CHAIN), ids(*Kind)
        branching, whole, under_chain = (every - tags - chains, every - ids(Kind.REST), ids(Kind.TAG, Kind.PHRASE))
        if not (
            self.roots
            and self.symbols == sorted(self.symbols)
            and all(len(self.symbols[tag].labels) == 1 for tag in tags)
            and self.roots.keys() <= whole
            and all(top in branching and left in whole and right in every for top, left, right, _ in self.binary)
            and all(top in chains and child in under_chain for top, child, _ in self.unary)
            and all(self.words.values())
            and set().union(*self.words.values()) == tags
            and set().union(*self.before.values()) == set().union(*self.after.values()) == every
            and self.before.keys() | self.after.keys() <= {*self.tags, EDGE}
        ):
            raise ValueError("its counts do not fit its symbols")

    @property
    def tags(self) -> list[str]:
        """The treebank's own tags, sorted."""
        return sorted({symbol.labels[0] for symbol in self.symbols if symbol.kind == Kind.TAG})

    def to_bytes(self) -> bytes:
        """The content of a grammar file; the same counts always give the same bytes."""
        return gzip.compress(msgspec.json.encode(self), mtime=0)


def load_grammar(path: str | Path) -> Grammar:
    """Read a file that holds `Grammar.to_bytes()`."""
    try:
        return msgspec.json.decode(gzip.decompress(Path(path).read_bytes()), type=Grammar)
    except (OSError, EOFError, zlib.error, UnicodeError, msgspec.DecodeError) as error:
        raise InputError(
            f"cannot read the grammar {path} ({error}); to make one, run: sysselect train grammar TREES... -o FILE"
        ) from error

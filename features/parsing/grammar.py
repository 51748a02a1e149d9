"""A treebank grammar as counts, and its file: gzipped JSON."""

import gzip
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from sysselect.features.decompression import resource_bytes
from sysselect.features.exceptions import InputError

EDGE = ""
"""The tag that stands before the first word of a sentence and after the last."""

MAX_TREE_HEIGHT = 200
"""Trees are walked by recursion, which a higher one could exhaust. Real ones have a few dozen levels."""

# These limits keep a small file from asking for gigabytes. The shipped grammar is half a megabyte of JSON,
# with 1,176 symbols, 45 tags and 11,422 words.
MAX_GRAMMAR_BYTES = 32 * 2**20
MAX_SYMBOLS = 8_000
"""The parser has a table of all pairs of symbols."""
MAX_TAGS = 1_000
"""The tagger takes time for all pairs of tags at each word."""
MAX_WORD_TAG_PAIRS = 32_000_000
"""The lexicon has a table of all words with all tags."""

Count = Annotated[int, msgspec.Meta(gt=0, lt=2**53)]
"""A count that a float holds exactly."""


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
        self._check_symbols()
        self._check_size()
        self._check_rules()
        self._check_words_and_neighbours()

    def _numbers_of(self, *kinds: Kind) -> set[int]:
        return {number for number, symbol in enumerate(self.symbols) if symbol.kind in kinds}

    def _check_symbols(self) -> None:
        _require(self.symbols == sorted(self.symbols), "its symbols are out of order")
        tags = [symbol for symbol in self.symbols if symbol.kind == Kind.TAG]
        _require(bool(tags), "it has no tags")
        _require(all(len(tag.labels) == 1 and tag.labels[0] != EDGE for tag in tags), "a tag does not have one name")
        _require(all(len(symbol.labels) <= MAX_TREE_HEIGHT + 1 for symbol in self.symbols), "a chain is too long")

    def _check_size(self) -> None:
        tags = len(self.tags)
        sizes = [
            ("symbols", len(self.symbols), MAX_SYMBOLS),
            ("tags", tags, MAX_TAGS),
            ("pairs of a word and a tag", len(self.words) * tags, MAX_WORD_TAG_PAIRS),
        ]
        for name, size, limit in sizes:
            _require(size <= limit, f"it has {size:,} {name}, and the parser takes at most {limit:,}")

    def _check_rules(self) -> None:
        every = self._numbers_of(*Kind)
        whole = self._numbers_of(Kind.TAG, Kind.CHAIN, Kind.PHRASE)
        branching = self._numbers_of(Kind.PHRASE, Kind.REST)
        chains = self._numbers_of(Kind.CHAIN)
        under_chains = self._numbers_of(Kind.TAG, Kind.PHRASE)
        _require(bool(self.roots) and self.roots.keys() <= whole, "its roots do not fit its symbols")
        for parent, left, right, _ in self.binary:
            _require(parent in branching and left in whole and right in every, "a rule does not fit its symbols")
        for parent, child, _ in self.unary:
            _require(parent in chains and child in under_chains, "a rule does not fit its symbols")

    def _check_words_and_neighbours(self) -> None:
        tags = self._numbers_of(Kind.TAG)
        _require(all(self.words.values()), "a word has no tag")
        _require(set().union(*self.words.values()) == tags, "its words do not fit its tags")
        for neighbours in (self.before, self.after):
            _require(neighbours.keys() <= {*self.tags, EDGE}, "a symbol's neighbour is not a tag")
            _require(set().union(*neighbours.values()) == self._numbers_of(*Kind), "a symbol has no neighbours")
            _require(not tags.isdisjoint(neighbours.get(EDGE, ())), "no tag stands at the edge of a sentence")

    @property
    def tags(self) -> list[str]:
        """The treebank's own tags, sorted."""
        return sorted({symbol.labels[0] for symbol in self.symbols if symbol.kind == Kind.TAG})

    def to_bytes(self) -> bytes:
        """Give the content of a grammar file. The same counts always give the same bytes."""
        content = msgspec.json.encode(self)
        _require(len(content) <= MAX_GRAMMAR_BYTES, f"it would hold more than {MAX_GRAMMAR_BYTES:,} bytes")
        return gzip.compress(content, mtime=0)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise InputError(f"the grammar cannot be used, as {fault}")


def load_grammar(path: str | Path) -> Grammar:
    """Read the file at `path`, which holds what `Grammar.to_bytes` gave."""
    remedy = "to make one, run: sysselect train grammar TREES... -o FILE"
    try:
        return msgspec.json.decode(resource_bytes(path, "grammar", MAX_GRAMMAR_BYTES), type=Grammar)
    except InputError as error:
        raise InputError(f"{error}; {remedy}") from error
    except (UnicodeError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"cannot read the grammar {path} ({error}); {remedy}") from error

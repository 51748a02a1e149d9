"""The benepar back end: the Berkeley Neural Parser."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from nltk import Tree

from sysselect.features.exceptions import InputError, MissingExtraError, import_extra
from sysselect.features.parsing.interface import ROOT, Parse, TaggedWords
from sysselect.features.parsing.pieces import parse_in_pieces
from sysselect.features.parsing.words import treebank_words

BATCH_PIECES = 32
"""The model sees so many pieces at a time, which bounds its memory."""
SORTED_SENTENCES = 1024
"""So many sentences are sorted by length at a time, so that a batch needs little padding."""
MAX_WORD_CHARACTERS = 40
"""The model sees only so much of a word, as every word in a batch may be padded to the longest."""

_NO_TAG = "UNK"


class BeneparParser:
    """Parses with a benepar model. Its chart scores are not probabilities, so it has no scores to give."""

    score_names = ()

    def __init__(self, model: str) -> None:
        """Load the `model`, which is the name of an installed one or a path."""
        benepar = import_extra("benepar", "parse")
        try:
            self._parser = benepar.Parser(model, batch_size=BATCH_PIECES)
        except Exception as error:  # benepar, torch and transformers each have their own ways to fail
            if Path(model).exists() or not isinstance(error, LookupError):
                cause = str(error).strip().partition("\n")[0]
                raise InputError(f"cannot load {model} as a benepar model: {cause}") from error
            if not model.isidentifier():
                raise InputError(f"there is no benepar model at {model}") from error
            raise MissingExtraError(
                f"the benepar model {model} is not installed;"
                f""" run: python -c "import benepar; benepar.download('{model}')\""""
            ) from error
        self._model = model
        # The model's tokeniser changes its own settings as it works, so threads take turns.
        self._lock = threading.Lock()

    def parse(self, sentences: Sequence[str]) -> Iterator[Parse]:
        """Analyse each of the raw `sentences`."""
        for start in range(0, len(sentences), SORTED_SENTENCES):
            batch = [treebank_words(sentence) for sentence in sentences[start : start + SORTED_SENTENCES]]
            yield from parse_in_pieces(batch, self._parse_pieces, self.score_names)

    def tag(self, sentences: Sequence[str]) -> Iterator[TaggedWords]:
        """Tag the words of each of the raw `sentences`. benepar has no cheaper way to do so than to parse."""
        for parse in self.parse(sentences):
            if parse.tree is not None and set(parse.tags) == {_NO_TAG}:
                raise InputError(f"the benepar model {self._model} was not trained to tag words")
            yield list(zip(parse.tokens, parse.tags, strict=True))

    def _parse_pieces(self, pieces: list[list[str]]) -> list[Parse]:
        """Parse pieces of similar length together, and give the results in the order of the pieces."""
        order = sorted(range(len(pieces)), key=lambda index: len(pieces[index]))
        parses: dict[int, Parse] = {}
        for start in range(0, len(order), BATCH_PIECES):
            batch = order[start : start + BATCH_PIECES]
            parses.update(zip(batch, self._parse_batch([pieces[index] for index in batch]), strict=True))
        return [parses[index] for index in range(len(pieces))]

    def _parse_batch(self, pieces: list[list[str]]) -> list[Parse]:
        clipped = [[word[:MAX_WORD_CHARACTERS] for word in words] for words in pieces]
        try:
            with self._lock, warnings.catch_warnings():
                # This is torch's advice to benepar's decoder, which no user can act on.
                warnings.filterwarnings("ignore", ".*arg_constraints")
                trees = list(self._parser.parse_sents(clipped))
        except (ValueError, AssertionError, RuntimeError) as error:
            # This is how benepar fails a whole batch for one piece that has too many subwords, or that ends
            # in words which have none, such as zero-width spaces. Other errors are not the text's fault.
            if isinstance(error, RuntimeError) and not isinstance(error.__cause__, StopIteration):
                raise
            if len(pieces) > 1:
                return [parse for words in pieces for parse in self._parse_batch([words])]
            return [Parse(pieces[0], [_NO_TAG] * len(pieces[0]), None)]
        return [_restore_words(tree, words) for tree, words in zip(trees, pieces, strict=True)]


def _restore_words(tree: Tree, words: list[str]) -> Parse:
    """Put the real words back into benepar's tree, whose leaves are clipped and escaped, and whose root is TOP."""
    for position, word in zip(tree.treepositions("leaves"), words, strict=True):
        tree[position] = word
    return Parse(words, [tag for _, tag in tree.pos()], Tree(ROOT, tree))

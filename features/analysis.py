"""Everything that several features need to know about a corpus, each computed once and on demand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, offsets_of, ratio, row_of
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.corpus import Corpus, plain_form
from sysselect.features.metrics.bleu import pair_bleu
from sysselect.features.metrics.chrf import pair_chrf
from sysselect.features.metrics.ngrams import WORD_ORDERS, NGrams, ngram_totals, word_ngrams
from sysselect.features.metrics.slots import Slots, slot_tables
from sysselect.features.placeholders import damage_to
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer
from sysselect.features.text.letters import DENSE_SCRIPTS, LETTERS, count_kinds
from sysselect.features.text.tokenizers import tokenize
from sysselect.features.text.tokens import Symbols, Tokens, characters, code_points, text_keys

Result = TypeVar("Result")

# A Chinese character or a syllable says as much as about two and a half letters.
EXTRA_SIZE_OF_DENSE_CHARACTER = 1.5


@dataclass(frozen=True)
class Texts:
    """Texts in one language, as characters and as tokens."""

    plain: Sequence[str]
    tokenizer: str

    @cached_property
    def points(self) -> Symbols:
        """The code points of each text."""
        return code_points(self.plain)

    @cached_property
    def characters(self) -> Symbols:
        """The characters of each text as chrF counts them, without spaces."""
        return characters(self.points)

    @cached_property
    def kinds(self) -> IntArray:
        """How many characters of each kind each text has, in the columns that `text/letters.py` names."""
        return count_kinds(self.characters)

    @cached_property
    def letters(self) -> IntArray:
        """How many letters each text has."""
        return self.kinds[:, LETTERS].sum(axis=1)

    @cached_property
    def sizes(self) -> FloatArray:
        """The length of each text in letters, where a Chinese character or a syllable counts for several."""
        return self.characters.lengths + EXTRA_SIZE_OF_DENSE_CHARACTER * self.kinds[:, DENSE_SCRIPTS].sum(axis=1)

    @cached_property
    def tokens(self) -> Tokens:
        """The tokens of each text."""
        return tokenize(self.plain, self.tokenizer, self.points)

    @cached_property
    def type_kinds(self) -> IntArray:
        """How many characters of each kind each distinct token has, in the same columns as `kinds`."""
        return count_kinds(code_points(self.tokens.types))


@dataclass(frozen=True)
class Analysis:
    """A corpus with what the guards and feature groups share: its tokens, its n-grams and its pairwise scores."""

    corpus: Corpus
    settings: Settings

    @cached_property
    def candidates(self) -> Texts:
        """The candidates of all segments, in plain form."""
        return Texts(self.corpus.plain, self.settings.tokenizer)

    @cached_property
    def sources(self) -> Texts:
        """The source of each segment. There are no texts in it if the corpus has no sources."""
        return Texts(self.corpus.sources or (), default_tokenizer(self.settings.source_language))

    @cached_property
    def references(self) -> tuple[Tokens, IntArray]:
        """The tokens of all references, and the segment of each."""
        texts = [plain_form(text) for given in self.corpus.references for text in given]
        segments = row_of(offsets_of(map(len, self.corpus.references)))
        return tokenize(texts, self.settings.tokenizer), segments

    @cached_property
    def segment_keys(self) -> KeyArray:
        """A key for each segment, which is equal for equal sources or, with none, for equal sets of candidates."""
        if self.corpus.sources is not None:
            return text_keys(self.corpus.sources)
        return np.add.reduceat(text_keys(self.corpus.plain), self.corpus.offsets[:-1])

    @cached_property
    def pairs(self) -> Pairs:
        """Every ordered pair of candidates within a segment."""
        return Pairs(self.corpus.offsets)

    @cached_property
    def ngrams(self) -> NGrams:
        """The slots of the candidates' word n-grams."""
        return word_ngrams(self.candidates.tokens, self.pairs)

    @cached_property
    def slots(self) -> list[Slots]:
        """The slots of each n-gram order, words first. A slot is one occurrence of an n-gram in a segment."""
        return slot_tables(self.candidates.tokens, self.ngrams, self.corpus.segment)

    @cached_property
    def slot_types(self) -> IntArray:
        """The number of the token that fills each word slot."""
        return self.candidates.tokens.ids[self.slots[0].starts]

    @cached_property
    def copied(self) -> BoolArray:
        """Whether the source also has the word in each word slot."""
        if self.corpus.sources is None:
            return np.zeros(len(self.slots[0]), bool)
        if self.sources.tokenizer == self.settings.tokenizer:
            tokens = self.sources.tokens
        else:
            tokens = tokenize(self.corpus.sources, self.settings.tokenizer)
        return self.slots[0].occur_in(tokens, np.arange(len(self.corpus)))

    @cached_property
    def copied_share(self) -> FloatArray:
        """The share of each candidate's letters that are in words of its source."""
        letters = self.candidates.type_kinds[:, LETTERS].sum(axis=1)[self.slot_types]
        return ratio(self.slots[0].totals(letters * self.copied), self.slots[0].totals(letters))

    @cached_property
    def in_references(self) -> list[BoolArray]:
        """Whether a reference has the occurrence that each slot stands for, with one array for each n-gram order."""
        return [slots.occur_in(*self.references) for slots in self.slots]

    @cached_property
    def reference_statistics(self) -> FloatArray:
        """BLEU's statistics [candidate, statistic], on plain text and against the references' mean length."""
        lengths = self.candidates.tokens.lengths
        references, segments = self.references
        total_lengths = np.bincount(segments, weights=references.lengths, minlength=len(self.corpus))
        mean_lengths = ratio(total_lengths, np.bincount(segments, minlength=len(self.corpus)))
        wanted = mean_lengths[self.corpus.segment]
        matches = [slots.totals(found) for slots, found in zip(self.slots, self.in_references, strict=True)]
        return np.column_stack([lengths, wanted, *matches, ngram_totals(lengths, WORD_ORDERS)])

    @cached_property
    def markup_damage(self) -> IntArray:
        """What each candidate did to the placeholders of its source, as a value of `Damage`."""
        corpus = self.corpus
        if corpus.sources is None or not self.settings.guards:
            return np.zeros(len(corpus.plain), int)
        damage: list[int] = []
        for source, (first, last) in zip(corpus.sources, pairwise(corpus.offsets.tolist()), strict=True):
            damage += damage_to(source, corpus.plain[first:last], self.settings)
        for segment, wordings in corpus.other_sources.items():
            own = slice(corpus.offsets[segment], corpus.offsets[segment + 1])
            for wording in map(plain_form, wordings):
                damage[own] = map(min, damage[own], damage_to(wording, corpus.plain[own], self.settings))
        return np.array(damage, int)

    @cached_property
    def bleu(self) -> FloatArray:
        """The sentence BLEU of each pair's hypothesis against its reference."""
        return pair_bleu(self.candidates.tokens, self.ngrams, self.pairs)

    @cached_property
    def chrf(self) -> FloatArray:
        """The chrF of each pair's hypothesis against its reference."""
        return pair_chrf(self.candidates.characters, self.pairs)[0]

    def once(self, compute: Callable[["Analysis"], Result]) -> Result:
        """Give what `compute` makes of this analysis, and keep it. This is a cached property for later layers."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        return self._kept[compute]

    @cached_property
    def _kept(self) -> dict[object, Any]:
        return {}

    def nearest(self, peers: BoolArray) -> FloatArray:
        """Give each candidate its highest chrF against another of those that `peers` marks."""
        others = peers[self.pairs.reference] & (self.pairs.hypothesis != self.pairs.reference)
        return np.maximum.reduceat(self.chrf * others, self.pairs.rows[:-1])

"""Everything that several features need to know about a corpus, each computed once and on demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, offsets_of, ratio, row_of
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.corpus import Corpus, plain_form
from sysselect.features.metrics.bleu import pair_bleu
from sysselect.features.metrics.chrf import pair_chrf
from sysselect.features.metrics.ngrams import WORD_ORDERS, NGrams, ngram_totals, word_ngrams
from sysselect.features.metrics.slots import Slots, slot_tables
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer
from sysselect.features.text.letters import DENSE_SCRIPTS, LETTERS, count_kinds
from sysselect.features.text.placeholders import INTACT, damage_to, has_markup
from sysselect.features.text.tokens import Symbols, Tokens, characters, code_points, text_keys, tokenize


@dataclass(frozen=True)
class Texts:
    """Texts in one language, as characters and as tokens."""

    plain: Sequence[str]
    tokenizer: str

    @cached_property
    def points(self) -> Symbols:
        return code_points(self.plain)

    @cached_property
    def characters(self) -> Symbols:
        return characters(self.points)

    @cached_property
    def kinds(self) -> IntArray:
        """[text, column of `letters`]"""
        return count_kinds(self.characters)

    @cached_property
    def sizes(self) -> FloatArray:
        """[text]: its length in letters, where a Chinese character or a syllable counts for several."""
        return self.characters.lengths + 1.5 * self.kinds[:, DENSE_SCRIPTS].sum(axis=1)

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.plain, self.tokenizer, self.points)

    @cached_property
    def type_kinds(self) -> IntArray:
        """[type, column of `letters`]"""
        return count_kinds(code_points(self.tokens.types))


@dataclass(frozen=True)
class Analysis:
    corpus: Corpus
    settings: Settings

    @cached_property
    def candidates(self) -> Texts:
        return Texts(self.corpus.plain, self.settings.tokenizer)

    @cached_property
    def sources(self) -> Texts:
        """Only for a corpus that has them."""
        return Texts(self.corpus.sources or (), default_tokenizer(self.settings.source_language))

    @cached_property
    def references(self) -> tuple[Tokens, IntArray]:
        """The tokens of all references, and the segment of each."""
        texts = [plain_form(text) for given in self.corpus.references for text in given]
        return tokenize(texts, self.settings.tokenizer), row_of(offsets_of(map(len, self.corpus.references)))

    @cached_property
    def segment_keys(self) -> KeyArray:
        """[segment]: equal for repeated source lines or, with no source, for repeated sets of candidates."""
        if self.corpus.sources is not None:
            return text_keys(self.corpus.sources)
        return np.add.reduceat(text_keys(self.corpus.plain), self.corpus.offsets[:-1])

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.corpus.offsets)

    @cached_property
    def ngrams(self) -> NGrams:
        return word_ngrams(self.candidates.tokens, self.pairs)

    @cached_property
    def slots(self) -> list[Slots]:
        return slot_tables(self.candidates.tokens, self.ngrams, self.corpus.segment)

    @cached_property
    def slot_types(self) -> IntArray:
        """[word slot]"""
        return self.candidates.tokens.ids[self.slots[0].starts]

    @cached_property
    def copied(self) -> BoolArray:
        """[word slot]: whether the source has that word too."""
        if self.corpus.sources is None:
            return np.zeros(len(self.slots[0]), bool)
        alike = self.sources.tokenizer == self.settings.tokenizer
        tokens = self.sources.tokens if alike else tokenize(self.corpus.sources, self.settings.tokenizer)
        return self.slots[0].occur_in(tokens, np.arange(len(self.corpus)))

    @cached_property
    def copied_share(self) -> FloatArray:
        """[candidate]: how many of its letters are in words that the source has."""
        letters = self.candidates.type_kinds[:, LETTERS].sum(axis=1)[self.slot_types]
        return ratio(self.slots[0].totals(letters * self.copied), self.slots[0].totals(letters))

    @cached_property
    def in_references(self) -> list[BoolArray]:
        """[order][slot]: whether a reference has that occurrence of the n-gram."""
        return [slots.occur_in(*self.references) for slots in self.slots]

    @cached_property
    def reference_statistics(self) -> FloatArray:
        """[candidate, statistic]: BLEU's, on plain text and against the references' mean length."""
        lengths, (references, segments) = self.candidates.tokens.lengths, self.references
        wanted = ratio(*(np.bincount(segments, each, len(self.corpus)) for each in (references.lengths, None)))
        matches = [slots.totals(found) for slots, found in zip(self.slots, self.in_references, strict=True)]
        return np.column_stack([lengths, wanted[self.corpus.segment], *matches, ngram_totals(lengths, WORD_ORDERS)])

    @cached_property
    def markup_damage(self) -> IntArray:
        """[candidate]: what it did to the source's placeholders and tags."""
        corpus = self.corpus
        damage = np.full(len(corpus.plain), INTACT)
        for segment, source in enumerate(corpus.sources or ()):
            if has_markup(source):
                first, last = corpus.offsets[segment : segment + 2]
                damage[first:last] = damage_to(source, corpus.plain[first:last])
        return damage

    @cached_property
    def bleu(self) -> FloatArray:
        """[pair]"""
        return pair_bleu(self.candidates.tokens, self.ngrams, self.pairs)

    @cached_property
    def chrf(self) -> FloatArray:
        """[pair]"""
        return pair_chrf(self.candidates.characters, self.pairs)[0]

    def nearest(self, peers: BoolArray) -> FloatArray:
        """[candidate]: its highest chrF against another of the peers."""
        others = peers[self.pairs.reference] & (self.pairs.hypothesis != self.pairs.reference)
        return np.maximum.reduceat(self.chrf * others, self.pairs.rows[:-1])

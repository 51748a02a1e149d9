"""The systems as an ensemble of voters: which are one engine, how much each vote weighs, and which are malformed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.guards.faults import Fault, find_faults
from sysselect.features.guards.glossary import missed_terms
from sysselect.features.guards.norms import Norms, learn_norms
from sysselect.features.metrics.bleu import bleu_statistics
from sysselect.features.text.letters import CAPITALS, LETTERS
from sysselect.features.text.placeholders import RENAMED

SAME_ENGINE = 0.985
EVIDENCE_CHARACTERS = 300
REDUNDANCY_POWER = 8
AGREEMENT_BONUS = 5
STYLE_LINES = 300


@dataclass(frozen=True)
class Ensemble:
    votes: Mapping[str, float]
    """Their mean is 1."""
    originals: Mapping[str, str]
    """For each system that repeats another, that other one."""
    faults: Mapping[str, int]
    """Faults of a whole system."""
    norms: Norms


@dataclass(frozen=True)
class Pool:
    """A corpus after the guards, with the weight of each candidate's vote. Feature groups score these."""

    analysis: Analysis
    ensemble: Ensemble
    faults: IntArray
    """[candidate]"""
    votes: FloatArray
    """[candidate]: 0 for a broken one. They sum to one in each segment."""
    families: IntArray
    """[candidate]: equal within a segment for duplicate engines."""
    voters: BoolArray
    """[candidate]: whether it speaks for its family."""
    eligible: BoolArray
    """[candidate]: whether it may win. Each segment has at least one that may."""

    @cached_property
    def pair_votes(self) -> FloatArray:
        """[pair]: the reference's vote, unless it is the hypothesis itself or a duplicate of it."""
        pairs = self.analysis.pairs
        return self.votes[pairs.reference] * (self.families[pairs.hypothesis] != self.families[pairs.reference])

    @cached_property
    def mean_chrf(self) -> FloatArray:
        """[candidate]: against its pseudo-references."""
        return self.analysis.pairs.mean(self.analysis.chrf, self.pair_votes)

    @cached_property
    def mean_bleu(self) -> FloatArray:
        """[candidate]: against its pseudo-references."""
        return self.analysis.pairs.mean(self.analysis.bleu, self.pair_votes)

    @cached_property
    def cross_statistics(self) -> FloatArray:
        """[candidate, statistic]: BLEU's, with all pseudo-references at once."""
        analysis = self.analysis
        tokens, offsets = analysis.candidates.tokens, analysis.corpus.offsets
        return bleu_statistics(tokens, analysis.ngrams, offsets, self.votes > 0, self.families)

    @cached_property
    def usual_words(self) -> FloatArray:
        """[candidate]: the mean length in its segment, and at least one."""
        corpus = self.analysis.corpus
        return np.maximum(corpus.mean(self.analysis.candidates.tokens.lengths, self.votes), 1)[corpus.segment]

    def spread(self, values: FloatArray) -> float:
        """The standard deviation of a feature within segments, by vote."""
        corpus = self.analysis.corpus
        centred = values - corpus.mean(values, self.votes)[corpus.segment]
        return float(np.sqrt(np.average(centred**2, weights=self.votes)))

    def relative(self, sizes: FloatArray | IntArray) -> FloatArray:
        """[candidate]: a size over the mean size in its segment."""
        corpus = self.analysis.corpus
        return sizes / np.maximum(corpus.mean(sizes, self.votes), 1)[corpus.segment]


def _families(analysis: Analysis, originals: Mapping[str, str]) -> tuple[IntArray, BoolArray]:
    """Each candidate's family, and whether it speaks for it."""
    corpus = analysis.corpus
    if not corpus.names:
        return np.arange(len(corpus.plain)), np.ones(len(corpus.plain), bool)
    heads = [originals[name] if originals.get(name) in corpus.names else name for name in corpus.names]
    families = np.array([corpus.names.index(head) for head in heads])[corpus.systems]
    return families, families == corpus.systems


def build_pool(analysis: Analysis, ensemble: Ensemble, faults: IntArray | None = None) -> Pool:
    corpus, settings = analysis.corpus, analysis.settings
    families, voters = _families(analysis, ensemble.originals)
    faults = find_faults(analysis, ensemble.norms, voters) if faults is None else faults
    faults = faults | corpus.by_system(ensemble.faults, 0).astype(int)
    trust = corpus.by_system(settings.weights, 1.0)
    # A system with no trust is the last resort among the sound ones.
    rank = 2 * np.frexp(faults)[1] + (trust == 0)
    mildest = rank == -corpus.greatest(-rank)
    votes = corpus.shares(mildest * corpus.by_system(ensemble.votes, 1.0) * np.where(trust > 0, trust, 1))
    renamed = (settings.guards and not settings.translated_tags) * (analysis.markup_damage == RENAMED)
    missed = np.where(mildest, missed_terms(analysis) + renamed, np.inf)
    return Pool(analysis, ensemble, faults, votes, families, voters, missed == -corpus.greatest(-missed))


def similarities(analysis: Analysis, counted: BoolArray) -> tuple[FloatArray, FloatArray]:
    """[system, system]: the mean chrF of counted candidates, by length, and the length that it rests on."""
    corpus, pairs, count = analysis.corpus, analysis.pairs, len(analysis.corpus.names)
    cells = corpus.systems[pairs.hypothesis] * count + corpus.systems[pairs.reference]
    sizes = analysis.candidates.sizes * counted
    weights = np.minimum(sizes[pairs.hypothesis], sizes[pairs.reference])
    sums, evidence = (
        np.bincount(cells, values, count**2).reshape(count, count) for values in (analysis.chrf * weights, weights)
    )
    return ratio(sums + sums.T, 2 * evidence), evidence * 1.0


def _style_faults(analysis: Analysis) -> dict[str, int]:
    """Systems that are tokenised or lower-cased where at least half of them are not."""
    corpus = analysis.corpus
    spaced, capitals, filled = np.zeros((3, len(corpus.names)))
    for system in range(len(corpus.names)):
        lines = np.flatnonzero(corpus.systems == system)[:STYLE_LINES]
        text = " ".join(corpus.plain[line] for line in lines) + " "
        spaced[system] = (text.count(" . ") + text.count(" , ")) / (text.count(". ") + text.count(", ") + 1)
        capitals[system] = analysis.candidates.kinds[lines, CAPITALS].astype(bool).sum()
        filled[system] = analysis.candidates.kinds[lines, LETTERS].any(axis=1).sum()
    middle = (len(corpus.names) - 1) // 2
    tokenised = (spaced > 0.6) & (np.sort(spaced)[middle] < 0.2)
    usual = np.sort(ratio(capitals, filled))[::-1][middle]
    lowercased = (usual * filled >= 3) & (capitals < 0.05 * usual * filled)
    faults = Fault.TOKENISED.value * tokenised | Fault.LOWERCASED.value * lowercased
    return {name: int(fault) for name, fault in zip(corpus.names, faults, strict=True) if fault}


def pool_of_sample(analysis: Analysis) -> Pool:
    """Learn the ensemble from a sample, and give that sample's pool.

    A vote weighs more the better the system agrees with the rest, and less the more systems are just like it.
    """
    corpus, names = analysis.corpus, analysis.corpus.names
    originals: dict[str, str] = {}
    if names:
        alike, evidence = similarities(analysis, np.ones(len(corpus.plain), bool))
        own = np.diag(evidence)
        same = (alike > SAME_ENGINE) & (evidence > EVIDENCE_CHARACTERS) & (evidence > 0.9 * np.maximum.outer(own, own))
        for system, earlier in zip(*np.nonzero(np.tril(same, -1)), strict=True):
            originals.setdefault(names[system], originals.get(names[earlier], names[earlier]))
    voters = _families(analysis, originals)[1]
    norms = learn_norms(analysis, voters)
    faults = find_faults(analysis, norms, voters)
    if not names:
        return build_pool(analysis, Ensemble({}, {}, {}, norms), faults)

    heads = np.array([originals.get(name, name) for name in names])
    others = heads[:, None] != heads
    shares = 1 / (~others).sum(axis=1)
    alike, evidence = similarities(analysis, faults == 0)
    certainty = evidence**2 / (evidence**2 + EVIDENCE_CHARACTERS**2)
    votes = shares / (1 + (certainty * others * alike**REDUNDANCY_POWER) @ shares)
    agreement = ratio((certainty * others * alike) @ votes, (others * (evidence > 0)) @ votes)
    votes *= np.exp(AGREEMENT_BONUS * agreement)
    style = _style_faults(analysis) if analysis.settings.guards else {}
    ensemble = Ensemble(dict(zip(names, (votes / votes.mean()).tolist(), strict=True)), originals, style, norms)
    return build_pool(analysis, ensemble, faults)

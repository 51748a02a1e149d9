"""The pool of candidates after the guards: which of them may win, and how much each counts as a pseudo-reference."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.corpus import Corpus
from sysselect.features.ensemble import Ensemble, families_of
from sysselect.features.guards import Fault, Findings, run_guards
from sysselect.features.guards.rules import Breaches, Rule, find_breaches
from sysselect.features.guards.synonyms import lesser_synonyms
from sysselect.features.metrics.bleu import bleu_statistics
from sysselect.features.text.placeholders import Damage

# Among many engines one nearly always differs, so a dispute takes this share of the votes or a candidate that may win.
MIN_DISSENT = 0.2


@dataclass(frozen=True, eq=False)
class Pool:
    """The candidates of a corpus as the feature groups score them. Each array has a value for each candidate."""

    analysis: Analysis
    ensemble: Ensemble
    faults: IntArray
    votes: FloatArray
    """Its weight as a pseudo-reference, which is 0 if it is broken. They sum to one in each segment."""
    families: IntArray
    """A number that duplicate engines share within a segment."""
    voters: BoolArray
    """Whether it speaks for its family."""
    eligible: BoolArray
    """Whether it may win. Each segment has at least one that may."""
    dissent: BoolArray
    """Whether it differs from the source or from other candidates on a number or a negation."""
    lapses: IntArray
    """How many likely errors it has."""
    suspicions: IntArray
    """The set of faults that those are likely cases of."""
    breaches: Breaches
    """The glossary's terms and the length limit that it breaks, if it breaks any."""
    obedient: BoolArray
    """Whether it keeps those rules well enough to win, beside the others whose faults are the mildest."""

    def breaks(self, *rules: Rule) -> BoolArray:
        """Mark the candidates that break any of the `rules`."""
        return np.any([_counts(self.breaches, rule, len(self.votes)) for rule in rules], axis=0)

    @property
    def corpus(self) -> Corpus:
        """The segments that the candidates belong to."""
        return self.analysis.corpus

    @cached_property
    def disputed(self) -> BoolArray:
        """Whether each segment's sound candidates differ on a number or a negation, or all differ from the source."""
        corpus = self.corpus
        dissent = self.dissent & (self.faults == 0)
        may_win = np.logical_or.reduceat(dissent & self.eligible, corpus.offsets[:-1])
        return may_win | (corpus.mean(dissent, self.votes) >= MIN_DISSENT)

    @cached_property
    def pair_votes(self) -> FloatArray:
        """The vote of each pair's reference, or 0 where that is the hypothesis itself or a duplicate of it."""
        pairs = self.analysis.pairs
        return self.votes[pairs.reference] * (self.families[pairs.hypothesis] != self.families[pairs.reference])

    @cached_property
    def mean_chrf(self) -> FloatArray:
        """Each candidate's mean chrF against its pseudo-references."""
        return self.analysis.pairs.mean(self.analysis.chrf, self.pair_votes)

    @cached_property
    def mean_bleu(self) -> FloatArray:
        """Each candidate's mean BLEU against its pseudo-references."""
        return self.analysis.pairs.mean(self.analysis.bleu, self.pair_votes)

    @cached_property
    def cross_statistics(self) -> FloatArray:
        """BLEU's statistics [candidate, statistic] against all pseudo-references at once."""
        tokens = self.analysis.candidates.tokens
        return bleu_statistics(tokens, self.analysis.ngrams, self.corpus.offsets, self.votes > 0, self.families)

    @cached_property
    def usual_words(self) -> FloatArray:
        """The mean number of words in each candidate's segment, and at least one."""
        return self._usual(self.analysis.candidates.tokens.lengths)

    def relative(self, sizes: FloatArray | IntArray) -> FloatArray:
        """Divide each candidate's size by the mean size in its segment."""
        return sizes / self._usual(sizes)

    def spread(self, values: FloatArray) -> float:
        """Give the standard deviation of a feature within segments, with candidates weighed by their votes."""
        centred = values - self.corpus.mean(values, self.votes)[self.corpus.segment]
        return float(np.sqrt(np.average(centred**2, weights=self.votes)))

    def _usual(self, sizes: FloatArray | IntArray) -> FloatArray:
        return np.maximum(self.corpus.mean(sizes, self.votes), 1)[self.corpus.segment]


def build_pool(analysis: Analysis, ensemble: Ensemble, findings: Findings | None = None) -> Pool:
    """Run the guards, unless their `findings` are at hand, and weigh the candidates that are left."""
    corpus = analysis.corpus
    settings = analysis.settings
    families, voters = families_of(analysis, ensemble.originals)
    if findings is None:
        findings = run_guards(analysis, ensemble.norms, ensemble.habits, voters)
    faults = findings.faults | corpus.by_system(ensemble.faults, 0).astype(int)

    trust = corpus.by_system(settings.weights, 1.0)
    _, worst_fault = np.frexp(faults)
    # A system with no trust is the last resort among the sound ones.
    rank = 2 * worst_fault + (trust == 0)
    mildest = rank == corpus.least(rank)
    votes = corpus.shares(mildest * corpus.by_system(ensemble.votes, 1.0) * np.where(trust > 0, trust, 1))

    breaches = find_breaches(corpus, findings.terms)
    obedient = _obedient(corpus, mildest, breaches, findings)
    doubtful_markup = analysis.markup_damage == Damage.DOUBTFUL
    lapses = findings.lapses + doubtful_markup
    synonyms = lesser_synonyms(corpus, findings.terms, ensemble.term_experts, mildest)
    eligible = _fewest(corpus, synonyms, _fewest(corpus, lapses, obedient))
    return Pool(
        analysis=analysis,
        ensemble=ensemble,
        faults=faults,
        votes=votes,
        families=families,
        voters=voters,
        eligible=eligible,
        dissent=findings.dissent,
        lapses=lapses,
        suspicions=findings.suspicions | doubtful_markup * int(Fault.MARKUP),
        breaches=breaches,
        obedient=obedient,
    )


def _obedient(corpus: Corpus, competing: BoolArray, breaches: Breaches, findings: Findings) -> BoolArray:
    """Narrow the `competing` candidates to those that break each rule least, the worst rule first.

    One that keeps a rule at the cost of meaning rules out no other. A limit may rightly cost words, but no fact.
    """
    for rule in reversed(Rule) if breaches else ():
        counts = _counts(breaches, rule, len(competing))
        losses = findings.grave_lapses * findings.dissent if rule is Rule.LENGTH else findings.grave_lapses
        faithful = _fewest(corpus, losses, competing)
        competing = competing & (counts <= corpus.least(np.where(faithful, counts, np.inf)))
    return competing


def _counts(breaches: Breaches, rule: Rule, candidates: int) -> IntArray:
    """Count how often each of so many candidates breaks a rule."""
    counts = np.zeros(candidates, np.int64)
    for candidate, own in breaches.items():
        counts[candidate] = sum(breach.rule is rule for breach in own)
    return counts


def _fewest(corpus: Corpus, counts: IntArray, among: BoolArray) -> BoolArray:
    """Mark the candidates with the lowest count in their segment, `among` some."""
    counted = np.where(among, counts, np.inf)
    return counted == corpus.least(counted)

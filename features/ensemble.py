"""The systems as an ensemble: which are one engine, how much each one's vote weighs, and which are malformed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.facts.common_words import guess_language
from sysselect.features.guards import Fault, Findings, run_guards
from sysselect.features.guards.foreign_systems import NO_EVIDENCE, foreign_systems
from sysselect.features.guards.habits import NO_HABITS, Habits
from sysselect.features.guards.norms import Norms, learn_norms
from sysselect.features.guards.stock import find_stock_replies
from sysselect.features.guards.style import style_faults
from sysselect.features.guards.synonyms import find_term_experts

# Two systems with this mean chrF are one engine: different engines agree far less, however good they are.
SAME_ENGINE = 0.985
# On less text than this, different engines can agree by chance.
EVIDENCE_CHARACTERS = 300
# The two must also cover the same segments, so that a system which is mostly blank is nobody's duplicate.
MIN_SHARED_TEXT = 0.9
# This power of the chrF between two systems is near zero unless they are close relatives, which share their weight.
REDUNDANCY_POWER = 8
# A vote grows by a factor of e to this power for each unit of chrF that its system has with the others.
AGREEMENT_BONUS = 5


@dataclass(frozen=True)
class Ensemble:
    """What a sample shows of the systems as a whole."""

    votes: Mapping[str, float]
    """The weight of each system's vote. Their mean is 1."""
    originals: Mapping[str, str]
    """For each system that duplicates another, that other one."""
    faults: Mapping[str, int]
    """The faults that a whole system has."""
    norms: Norms
    habits: Habits = NO_HABITS
    term_experts: tuple[str, ...] = ()
    """The systems that keep the glossary far better than the rest, and so choose among its synonyms."""


def families_of(analysis: Analysis, originals: Mapping[str, str]) -> tuple[IntArray, BoolArray]:
    """Give each candidate a number that duplicate engines share, and mark the one of them that votes."""
    corpus = analysis.corpus
    if not corpus.names:
        return np.arange(len(corpus.plain)), np.ones(len(corpus.plain), bool)
    heads = [originals[name] if originals.get(name) in corpus.names else name for name in corpus.names]
    families = np.array([corpus.names.index(head) for head in heads])[corpus.systems]
    return families, families == corpus.systems


def similarities(analysis: Analysis, counted: BoolArray) -> tuple[FloatArray, FloatArray]:
    """Give the mean chrF between systems over the counted candidates, and the length of text that it rests on.

    Shapes: both [system, system].
    """
    corpus = analysis.corpus
    pairs = analysis.pairs
    count = len(corpus.names)
    cells = corpus.systems[pairs.hypothesis] * count + corpus.systems[pairs.reference]
    sizes = analysis.candidates.sizes * counted
    weights = np.minimum(sizes[pairs.hypothesis], sizes[pairs.reference])
    sums = np.bincount(cells, analysis.chrf * weights, count**2).reshape(count, count)
    evidence = np.bincount(cells, weights, count**2).reshape(count, count).astype(float)
    return ratio(sums + sums.T, 2 * evidence), evidence


def _find_duplicates(analysis: Analysis) -> dict[str, str]:
    """Map each system whose output is nearly identical to an earlier one's to the first of its kind."""
    names = analysis.corpus.names
    alike, evidence = similarities(analysis, np.ones(len(analysis.corpus.plain), bool))
    own = np.diag(evidence)
    enough = (evidence > EVIDENCE_CHARACTERS) & (evidence > MIN_SHARED_TEXT * np.maximum.outer(own, own))
    originals: dict[str, str] = {}
    for system, earlier in zip(*np.nonzero(np.tril((alike > SAME_ENGINE) & enough, -1)), strict=True):
        originals.setdefault(names[system], originals.get(names[earlier], names[earlier]))
    return originals


def _weigh_votes(analysis: Analysis, originals: Mapping[str, str], sound: BoolArray) -> dict[str, float]:
    """Weigh a vote more the better its system agrees with the rest, and less the more systems are just like it."""
    names = analysis.corpus.names
    heads = np.array([originals.get(name, name) for name in names])
    others = heads[:, None] != heads
    shares = 1 / (~others).sum(axis=1)
    alike, evidence = similarities(analysis, sound)
    certainty = evidence**2 / (evidence**2 + EVIDENCE_CHARACTERS**2)
    votes = shares / (1 + (certainty * others * alike**REDUNDANCY_POWER) @ shares)
    agreement = ratio((certainty * others * alike) @ votes, (others * (evidence > 0)) @ votes)
    votes *= np.exp(AGREEMENT_BONUS * agreement)
    return dict(zip(names, (votes / votes.mean()).tolist(), strict=True))


def _learn_habits(analysis: Analysis) -> Habits:
    corpus = analysis.corpus
    settings = analysis.settings
    if not settings.guards:
        return NO_HABITS
    return Habits(
        source_language=settings.source_language or guess_language(corpus.sources or ()),
        target_language=settings.target_language or guess_language(corpus.plain),
        stock_replies=find_stock_replies(analysis),
    )


def _faults_of_systems(analysis: Analysis, findings: Findings, voters: BoolArray) -> dict[str, int]:
    """Give the faults that a system has throughout, though few of its lines may show them."""
    faults = style_faults(analysis)
    if len(analysis.corpus) == 1:
        return faults
    alike, evidence = similarities(analysis, findings.faults & int(NO_EVIDENCE) == 0)
    for name in sorted(foreign_systems(analysis, findings.faults, voters, np.where(evidence > 0, alike, 1))):
        faults[name] = faults.get(name, 0) | int(Fault.LANGUAGE)
    return faults


def fit_ensemble(analysis: Analysis) -> tuple[Ensemble, Findings]:
    """Learn the ensemble from a sample. Also give what the guards find in the sample, since that has to run them."""
    named = bool(analysis.corpus.names)
    originals = _find_duplicates(analysis) if named else {}
    _, voters = families_of(analysis, originals)
    norms = learn_norms(analysis, voters)
    habits = _learn_habits(analysis)
    findings = run_guards(analysis, norms, habits, voters)
    votes = _weigh_votes(analysis, originals, findings.faults == 0) if named else {}
    faults = _faults_of_systems(analysis, findings, voters) if named and analysis.settings.guards else {}
    experts = find_term_experts(analysis.corpus, findings.terms)
    return Ensemble(votes, originals, faults, norms, habits, experts), findings

"""A judge in the estimation of documents' quality: as a feature, or as the label where there is no other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sysselect.dataset import Segment
from sysselect.evaluation.judged import is_blank, measured_scores
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.corpus import JUDGED, Corpus
from sysselect.features.documents.agreement import Translations
from sysselect.features.exceptions import InputError
from sysselect.features.groups.base import Columns
from sysselect.formats.judge_option import JudgeOption
from sysselect.pipeline.chunks import segments_of
from sysselect.pipeline.sampling import SampledInput
from sysselect.qe.labels import Labels, labels_of_candidates
from sysselect.selection.judge_prior import SYSTEM_SHRINKAGE
from sysselect.selection.judging import is_open, mean_of_known

JUDGE = "judge"
"""The name of the feature set."""

Ranges = Mapping[str, Sequence[float]]
"""The low and the high end of each judge's usual scores, by the start of its features' names."""

USUAL_PERCENTILES = (5, 95)
# A score is cut off at so many widths of the usual range beyond it, so that a wild one cannot swamp its document.
MAX_WIDTHS = 2


def _by_prefix(scores: Mapping[str, FloatArray]) -> dict[str, FloatArray]:
    """A lone judge goes without its name, so that it may be a file in training and a command in use."""
    if len(scores) == 1:
        return dict(zip([JUDGE], scores.values(), strict=True))
    return {f"{JUDGE}.{name}": scores[name] for name in sorted(scores)}


def _usual_range(scores: FloatArray) -> list[float]:
    low, high = np.nanpercentile(scores, USUAL_PERCENTILES)
    if low == high:
        return [float(np.nanmin(scores)), float(np.nanmax(scores))]
    return [float(low), float(high)]


def usual_ranges(corpus: Corpus) -> Ranges:
    """Find the usual range of each judge whose scores a corpus has."""
    return {prefix: _usual_range(scores) for prefix, scores in _by_prefix(corpus.judged).items()}


def _tamed(corpus: Corpus, scores: FloatArray, usual: Sequence[float]) -> FloatArray:
    """Cut off the wild scores, and give a blank translation the lowest score that counts."""
    low, high = usual
    lowest = low - MAX_WIDTHS * (high - low)
    highest = high + MAX_WIDTHS * (high - low)
    return np.where(is_blank(corpus) & is_open(corpus)[corpus.segment], lowest, np.clip(scores, lowest, highest))


def with_judges_scores(sampled: SampledInput, judge: JudgeOption) -> SampledInput:
    """Give a whole input whose corpus has the scores of all the judges, the live ones too."""
    return _with_scores(sampled, measured_scores(sampled, judge))


def _with_scores(whole: SampledInput, scores: Mapping[str, FloatArray]) -> SampledInput:
    """Put the judges' `scores` in place of any others, in the segments too, from which chunks are built."""
    corpus = whole.corpus
    as_given = np.argsort(corpus.positions)
    rows = {JUDGED + name: iter(np.split(own[as_given], corpus.offsets[1:-1])) for name, own in scores.items()}

    def scored(segment: Segment) -> Segment:
        kept = {name: own for name, own in segment.scores.items() if not name.startswith(JUDGED)}
        return replace(segment, scores=kept | {name: next(own).tolist() for name, own in rows.items()})

    blocks = [replace(block, segments=list(map(scored, block.segments))) for block in whole.blocks]
    dataset = replace(whole.dataset, segments=lambda: iter(segments_of(blocks)))
    analysis = Analysis(replace(corpus, judged=scores), whole.settings)
    return replace(whole, dataset=dataset, blocks=blocks, analysis=analysis)


def judge_as_label(sampled: SampledInput, judge: JudgeOption) -> tuple[SampledInput, Labels]:
    """Label each pair of a whole input with the judges' mean score, and give the input without them as features.

    One judge keeps its own scale. Several are each put on a scale on which their usual scores run from 0 to 100.
    """
    corpus = sampled.corpus
    columns = []
    every = measured_scores(sampled, judge).values()
    for scores in every:
        usual = _usual_range(scores)
        tamed = _tamed(corpus, scores, usual)
        columns.append(tamed if len(every) == 1 else 100 * (tamed - usual[0]) / (np.ptp(usual) or 1))
    return _with_scores(sampled, {}), labels_of_candidates("judge's score", corpus, mean_of_known(columns))


def judge_features(translations: Translations, scores: Mapping[str, FloatArray], ranges: Ranges) -> Columns:
    """Give each translation each judge's mean of its `scores`, and that of all systems in its document.

    Its length and its agreement with the others are added, since they change what a score means.
    """
    corpus = translations.pool.corpus
    by_prefix = _by_prefix(scores)
    if by_prefix.keys() != ranges.keys():
        names = ", ".join(prefix.removeprefix(f"{JUDGE}.") for prefix in ranges)
        raise InputError(f"the model was trained with the judges {names}; give the same with --judge")
    columns = Columns()
    for prefix, usual in ranges.items():
        tamed = _tamed(corpus, by_prefix[prefix], usual)
        known = np.isfinite(tamed)
        sums, counts = translations.sums(np.column_stack([np.nan_to_num(tamed), known])).T
        own = np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)
        columns[f"{prefix}.mean"] = own
        filled = np.where(counts > 0, own, np.mean(usual))
        columns[f"{prefix}.document-mean"] = translations.block_means(filled[:, None])[:, 0]
    # Errors add up over a segment, whereas most judges give a long one about the score of a short one.
    words = translations.pool.usual_words
    columns[f"{JUDGE}.log-length"] = np.log(translations.means(words[:, None], np.ones(len(words)))[:, 0])
    agreement = translations.means(translations.pool.mean_chrf[:, None], words)[:, 0]
    columns[f"{JUDGE}.agreement"] = agreement if len(corpus.names) > 1 else np.full(len(agreement), np.nan)
    return columns


def system_leads(columns: Columns, systems: IntArray, ranges: Ranges) -> Columns:
    """Give each pair its system's mean lead over all documents by each judge, from the pairs' other `columns`.

    This is the judge's prior for the system. `systems` has a number for each pair's system.
    """
    leads = Columns()
    for prefix in ranges:
        own = columns[f"{prefix}.mean"] - columns[f"{prefix}.document-mean"]
        means = np.bincount(systems, np.nan_to_num(own)) / (np.bincount(systems, np.isfinite(own)) + SYSTEM_SHRINKAGE)
        leads[f"{prefix}.system-lead"] = means[systems]
    return leads

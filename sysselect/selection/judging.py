"""Asking the judges about the candidates of a corpus, and putting their scores on one scale."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, ratio
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.formats.judge_option import JudgeOption, live_judges
from sysselect.judges import Judge, open_judge
from sysselect.judges.backend import Pair
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted, describe_calls, log

# This quantile of the scores' distances from their segments' medians is a judge's unit, which no few scores can move.
UNIT_QUANTILE = 0.75
# No score counts for more than so many units above or below its segment's median.
MAX_UNITS = 2.5
# Scores are cut off here, so that sums and differences of them stay finite.
MAX_SCORE = 1e150
# A judge's usual range leaves out this share of its scores at each end. An outlier lies so many ranges beyond it.
TRIMMED_SHARE = 0.01
OUTLIER_RANGES = 5


@dataclass(frozen=True)
class Scale:
    """What turns one judge's scores into leads, which depend on neither its scale nor its offset."""

    unit: float
    """The usual distance of a score from its segment's median. It is 0 if the judge has only shown ties."""
    spread: float = 1.0
    """The standard deviation of the bounded distances."""

    @classmethod
    def of(cls, corpus: Corpus, scores: FloatArray) -> "Scale":
        """Measure a judge's `scores` for the candidates of a `corpus`, with NaN where there is none."""
        distances = np.abs(_from_median(corpus, scores))
        if not (distances > 0).any():
            return cls(0.0)
        unit = float(np.quantile(distances[distances > 0], UNIT_QUANTILE, method="lower"))
        return cls(unit, spread_of(cls(unit).leads(corpus, scores)))

    def bounded(self, differences: FloatArray) -> FloatArray:
        """Give `differences` of scores in standard deviations, flattening out the outliers."""
        if not self.unit:
            return MAX_UNITS * np.sign(differences)
        with np.errstate(over="ignore"):
            return MAX_UNITS * np.tanh(differences / self.unit / MAX_UNITS) / self.spread

    def leads(self, corpus: Corpus, scores: FloatArray) -> FloatArray:
        """Give each of the `scores` its lead over its segment's mean, in standard deviations. NaN stays NaN."""
        return centred(corpus, self.bounded(_from_median(corpus, scores)))


def _from_median(corpus: Corpus, scores: FloatArray) -> FloatArray:
    scores = np.clip(scores, -MAX_SCORE, MAX_SCORE)
    return scores - corpus.median(scores, np.isfinite(scores))


def centred(corpus: Corpus, values: FloatArray) -> FloatArray:
    """Take from each candidate's value the mean of its segment's values. NaN counts for nothing, and stays NaN."""
    return values - corpus.mean(np.nan_to_num(values), np.isfinite(values))[corpus.segment]


def spread_of(leads: FloatArray) -> float:
    """Give the standard deviation of those `leads` that are not NaN, or 1 if they are all zero."""
    known = leads[np.isfinite(leads)]
    return float(np.sqrt(np.mean(known**2))) if known.any() else 1.0


def mean_of_known(columns: Sequence[FloatArray]) -> FloatArray:
    """Average the judges' `columns` for each candidate, leaving out NaN. It is NaN where no judge has a value."""
    # Sorting makes the sum the same, to the last digit, in whatever order the judges were named.
    table = np.sort(columns, axis=0)
    counts = np.isfinite(table).sum(axis=0)
    return np.where(counts > 0, ratio(np.nansum(table, axis=0), counts), np.nan)


def combined_leads(corpus: Corpus, columns: Sequence[FloatArray]) -> FloatArray:
    """Give each candidate its mean lead by the judges' scores in `columns`, scaled to a standard deviation of 1.

    It is NaN for a candidate that no judge has scored.
    """
    leads = mean_of_known([Scale.of(corpus, scores).leads(corpus, scores) for scores in columns])
    return leads / spread_of(leads)


def pairs_of(corpus: Corpus, wanted: BoolArray) -> dict[int, Pair]:
    """Give each `wanted` candidate its source as it came and its text as it would ship.

    Candidates that no reader could tell apart get the same text, so that a judge scores only one of them.
    """
    firsts: dict[tuple[int, str], Pair] = {}
    pairs = {}
    for candidate in np.flatnonzero(wanted).tolist():
        segment = int(corpus.segment[candidate])
        own = (corpus.given_sources[segment], corpus.texts[candidate])
        pairs[candidate] = firsts.setdefault((segment, corpus.plain[candidate]), own)
    return pairs


class LiveJudges:
    """The judges that can score any text. Leaving the `with` block stops those that were started here."""

    def __init__(self, judge: JudgeOption, settings: Settings) -> None:
        """Open those that the option `judge` names, for the languages of the `settings`. Nothing is started yet."""
        self._stack = ExitStack()
        self.judges: list[Judge] = []
        for spec in live_judges(judge):
            if isinstance(spec, Judge):
                self.judges.append(spec)
            else:
                opened = open_judge(spec, settings.source_tag, settings.target_tag)
                self.judges.append(self._stack.enter_context(opened))
        self._earlier_calls = sum(each.calls for each in self.judges)
        self._earlier_cached = sum(each.cached for each in self.judges)
        self._earlier_refused = sum(each.refused for each in self.judges)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._stack.__exit__(*details)  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.judges)

    @property
    def calls(self) -> int:
        """How many scores the judges have been asked for."""
        return sum(each.calls for each in self.judges) - self._earlier_calls

    @property
    def cached(self) -> int:
        """How many more scores came from the cache."""
        return sum(each.cached for each in self.judges) - self._earlier_cached

    @property
    def refused(self) -> int:
        """How many texts the judges would not score."""
        return sum(each.refused for each in self.judges) - self._earlier_refused

    def log_calls(self) -> None:
        """Tell the user what judging has cost, and what was refused, if there are live judges."""
        if self.judges:
            log.info(describe_calls(self.calls, self.cached))
        self.warn_of_refusals()

    def warn_of_refusals(self) -> None:
        """Tell the user how many texts were refused, if any, and why one of them was."""
        if self.refused:
            reason = next(each.refusal for each in self.judges if each.refused)
            log.warning(f"{counted(self.refused, 'text')} got no score from a judge. For example, {reason}")

    def ask(self, pairs: Sequence[Pair]) -> dict[Pair, Sequence[float]]:
        """Give each of the `pairs` the score of each judge, or NaN where one refuses. All are asked for at once."""
        if not (pairs and self.judges):
            return {}
        by_judge = [each.scores(pairs) for each in self.judges]
        return dict(zip(pairs, zip(*by_judge, strict=True), strict=True))

    def columns(
        self, corpus: Corpus, wanted: BoolArray, known: Mapping[Pair, Sequence[float]] | None = None
    ) -> list[FloatArray]:
        """Give each judge's scores for the `wanted` candidates, and NaN for the rest. The `known` are not asked for."""
        if not self.judges:
            return []
        known = known or {}
        pairs = pairs_of(corpus, wanted)
        answers = self.ask([pair for pair in pairs.values() if pair not in known])
        table = np.full((len(wanted), len(self)), np.nan)
        for candidate, pair in pairs.items():
            table[candidate] = known.get(pair) or answers[pair]
        return list(table.T)


def named_scores(corpus: Corpus, live: LiveJudges, wanted: BoolArray) -> dict[str, FloatArray]:
    """Give the scores of a corpus's tables and of the `live` judges for the `wanted` candidates, and NaN for the rest.

    The keys are as `by_name` gives them.
    """
    tables = {name: np.where(wanted, scores, np.nan) for name, scores in corpus.judged.items()}
    return by_name(tables, live, live.columns(corpus, wanted))


def by_name(tables: Mapping[str, FloatArray], live: LiveJudges, columns: Sequence[FloatArray]) -> dict[str, FloatArray]:
    """Add the `live` judges' `columns` to the `tables`' scores, under names that are safe to show, as `command` is."""
    named = dict(tables)
    for judge, scores in zip(live.judges, columns, strict=True):
        named[f"{judge.name} {len(named) + 1}" if judge.name in named else judge.name] = scores
    return named


def scores_by_judge(sampled: SampledInput, judge: JudgeOption, wanted: BoolArray) -> dict[str, FloatArray]:
    """Give the `named_scores` of the option `judge` for the `wanted` candidates, and log the number of calls.

    The input must have been opened with `Job(judge=judge)`, which joins each `file:` table to it, and `sampled` whole.
    """
    with LiveJudges(judge, sampled.settings) as live:
        columns = named_scores(sampled.corpus, live, wanted)
    live.log_calls()
    for name, scores in columns.items():
        if live.refused and not np.isfinite(scores).any():
            raise InputError(f"the judge {name} scored none of the texts")
    return {name: _without_outliers(name, scores) for name, scores in columns.items()}


def _without_outliers(name: str, scores: FloatArray) -> FloatArray:
    """Clip a judge's outliers, such as -999 for a failure, to the range of its other scores, for the means' sake."""
    known = np.clip(scores[np.isfinite(scores)], -MAX_SCORE, MAX_SCORE)
    if not len(known):
        return scores
    low = np.quantile(known, TRIMMED_SHARE, method="higher")
    high = np.quantile(known, 1 - TRIMMED_SHARE, method="lower")
    reach = OUTLIER_RANGES * (high - low)
    usual = known[(known >= low - reach) & (known <= high + reach)]
    if reach <= 0 or len(usual) == len(known):
        return scores
    outliers = counted(len(known) - len(usual), "score")
    log.warning(f"the judge {name} gave {outliers} far outside its range, so its nearest usual score stands in")
    return np.clip(scores, usual.min(), usual.max())


def is_open(corpus: Corpus) -> BoolArray:
    """Mark the segments that are open to choice, as one that is protected or has a blank source is not."""
    return ~corpus.protected & [source is None or bool(source.strip()) for source in corpus.given_sources]


def has_rivals(corpus: Corpus, competing: BoolArray) -> BoolArray:
    """Mark the `competing` candidates that have a rival with another text, in a segment that is open to choice."""
    greatest = corpus.greatest(np.where(competing, corpus.text_numbers, -1))
    differs = corpus.greatest(competing & (corpus.text_numbers != greatest))
    return competing & differs & is_open(corpus)[corpus.segment]

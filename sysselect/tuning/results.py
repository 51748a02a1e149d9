"""What `tune` gives back: the model, and how it stands against the best system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sysselect.evaluation.references import ReferencedSet
from sysselect.mert.bootstrap import Estimate
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import log
from sysselect.selection.choices import Selection
from sysselect.selection.model import Model
from sysselect.tables import Cell, Table

# Even engines for rare languages score more than this against references that belong to their source.
HOPELESS_BLEU = 5
# Labels may be too short for any BLEU, but against the wrong references they do not reach this chrF.
CHANCE_CHRF = 40


@dataclass(frozen=True)
class DevScores:
    """How a model does on its dev set by one measure."""

    label: str
    best_score: float
    dev_score: float
    """The model's score on the dev set, which it has seen."""
    gain: Estimate | None
    """The cross-validated difference from the best single system, which is what to expect on new text."""


@dataclass(frozen=True)
class Standing:
    """A model against the system that is best by the references, or by the judges."""

    title: str
    best_system: str
    scores: Mapping[str, DevScores]
    """The scores by the name of each measure, with the main one first."""
    digits: int = 2
    note: str = ""

    def table(self) -> Table:
        """Present the dev scores and the expected change."""
        header = ["measure"]
        best: list[Cell] = [f"best system ({self.best_system})"]
        seen: list[Cell] = ["model, on the dev set it has seen"]
        expected: list[Cell] = ["expected change on new text"]
        for place, scores in enumerate(self.scores.values()):
            prefix = f"{scores.label} " if place else ""
            header += [scores.label, f"{prefix}low", f"{prefix}high"]
            best += [scores.best_score, None, None]
            seen += [scores.dev_score, None, None]
            if scores.gain:
                expected += [scores.gain.value, scores.gain.low, scores.gain.high]
        rows = [row for row in (best, seen, expected) if len(row) == len(header)]
        note = "The expected change is against the best system, cross-validated, with a 95% interval."
        return Table(self.title, header, rows, self.digits, f"{note} {self.note}".strip())


@dataclass(frozen=True)
class Tuning:
    """A tuned model, and how it does on its dev set.

    The main measure is BLEU, unless the model was tuned for another metric alone, or for a judge with no references.
    """

    model: Model
    standings: Sequence[Standing]
    """The standing by the references, and then that by the judges, as far as there are any."""
    selections: Sequence[Selection]
    sampled: SampledInput
    dev: ReferencedSet | None = None
    follows: bool = False
    """Whether selection lost to the best system, so that the model just follows it."""
    curve: Sequence[float] = ()
    """The objective at each step of MERT."""

    @property
    def scores(self) -> dict[str, DevScores]:
        """The scores by each measure, such as `bleu`, `chrf` or `judge:command`, with the main one first."""
        return {name: scores for standing in self.standings for name, scores in standing.scores.items()}

    @property
    def metric(self) -> str:
        """The name of the main measure."""
        return next(iter(self.scores))

    @property
    def best_system(self) -> str:
        """The system that is best by the main measure."""
        return self.standings[0].best_system

    @property
    def best_score(self) -> float:
        """The best system's score by the main measure."""
        return self.scores[self.metric].best_score

    @property
    def dev_score(self) -> float:
        """The model's score by the main measure on the dev set, which it has seen."""
        return self.scores[self.metric].dev_score

    @property
    def gain(self) -> Estimate | None:
        """The cross-validated difference from the best system by the main measure."""
        return self.scores[self.metric].gain

    def advise(self) -> None:
        """Tell the user what the figures mean for using the model."""
        best = self.best_system
        has_chrf = "chrf" in self.scores and self.scores["chrf"].best_score > CHANCE_CHRF
        if self.metric == "bleu" and self.best_score < HOPELESS_BLEU and not has_chrf:
            log.warning(f"even the best system has {self.best_score:.1f} BLEU; are these the right references?")
        if (favourite := self.standings[-1].best_system) != best:
            log.warning(f"the references favour {best} and the judge {favourite}, so the model is a compromise")
        elif self.follows:
            log.warning(f"selection does not beat {best} on this dev set, so the model follows it wherever it is sound")
        elif self.gain and self.gain.low < 0 < self.gain.high:
            log.info(f"This dev set is too small to tell the model from {best} alone. Selection usually gains.")

    def tables(self) -> list[Table]:
        """Present the dev scores and the expected changes."""
        return [standing.table() for standing in self.standings]

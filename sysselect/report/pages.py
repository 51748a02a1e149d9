"""The reports of combine, tune and oracle."""

from collections.abc import Iterable, Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from sysselect import __version__
from sysselect.evaluation.oracles import Oracle, find_oracles
from sysselect.evaluation.references import ReferencedSet, referenced_only
from sysselect.features.groups.extraction import extract
from sysselect.formats import atomic_output
from sysselect.mert.objectives import OBJECTIVES
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted
from sysselect.report import figures
from sysselect.report.figures import Figure
from sysselect.report.queue import ReviewQueue
from sysselect.selection.choices import Selection
from sysselect.selection.run import Run, Summary
from sysselect.selection.scorer import Scorer
from sysselect.tables import Table
from sysselect.tuning.goal import tuning_objective
from sysselect.tuning.human import HumanTuning
from sysselect.tuning.results import Tuning


def _write(
    path: str, title: str, sampled: SampledInput, drawn: Sequence[Figure], tables: Sequence[Table], queue: ReviewQueue
) -> None:
    environment = Environment(
        loader=PackageLoader("sysselect.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    settings = sampled.settings
    systems = len(sampled.dataset.systems)
    page = environment.get_template("report.html").render(
        title=title,
        version=__version__,
        lines=sampled.lines,
        systems=systems,
        languages={"source": settings.source_tag or "", "target": settings.target_tag or ""},
        figures=[*drawn, figures.agreement(sampled.pool)] if systems > 1 else drawn,
        tables=tables,
        entries=queue.entries(),
    )
    with atomic_output(path) as file:
        file.write(page.encode(errors="replace"))


def _picks(summary: Summary, systems: Sequence[str]) -> list[Figure]:
    if not systems:
        return []
    note = "Every segment had a usable translation."
    if summary.flagged:
        note = f"No engine had a usable translation for {counted(summary.flagged.total(), 'segment')}."
    return [figures.picks({name: 100 * summary.picks[name] / summary.lines for name in systems}, note)]


def _weights(scorer: Scorer, sampled: SampledInput) -> list[Figure]:
    if scorer.bayes or not scorer.states:
        return []
    pool = sampled.pool
    columns = extract(pool, scorer.states)
    return [figures.weights({name: scorer.weights.get(name, 0.0) * pool.spread(columns[name]) for name in columns})]


class CombineReport:
    """Watches the selections of a run go by, and keeps only what the page will show."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.queue = ReviewQueue()
        self.referenced_texts: list[str] = []

    def watch(self, selections: Iterable[Selection]) -> Iterator[Selection]:
        """Pass the selections on unchanged."""
        for selection in selections:
            self.queue.add(selection)
            if selection.segment.references:
                self.referenced_texts.append(selection.text)
            yield selection

    def write(self, path: str) -> None:
        """Write the page to a path, once all the selections have gone by."""
        run = self.run
        sampled = run.sampled
        drawn = _picks(run.summary, sampled.dataset.systems)
        if self.referenced_texts:
            referenced = ReferencedSet.of(referenced_only(sampled.dataset), sampled.settings)
            metric = run.model.metric if run.model.metric in OBJECTIVES else "bleu"
            drawn += figures.against_references(find_oracles(referenced, metric), self.referenced_texts)
        # Beside a judge the model's weights count for little, and a figure of them would mislead.
        if not (run.strategy.judge or sampled.corpus.judged):
            drawn += _weights(run.scorer, sampled)
        _write(path, "Combination", sampled, drawn, [], self.queue)


def write_tuning_report(result: Tuning | HumanTuning, path: str) -> None:
    """Write the page of a result of tuning to a path."""
    sampled = result.sampled
    summary = Summary()
    for selection in result.selections:
        summary.add(selection)
    drawn = _picks(summary, sampled.dataset.systems) + _weights(Scorer.of(result.model, sampled.pool), sampled)
    if isinstance(result, Tuning) and result.dev:
        texts = [selection.text for selection in result.selections]
        caveat = "The combination has seen these references; the expected change above has not."
        drawn += figures.against_references(find_oracles(result.dev, result.metric), texts, caveat)
        drawn.append(figures.tuning_curve(result.curve, tuning_objective(result.model.metric).label))
    _write(path, "Tuning", sampled, drawn, result.tables(), ReviewQueue(result.selections))


def write_oracle_report(oracle: Oracle, path: str) -> None:
    """Write the page of an oracle analysis to a path."""
    drawn = figures.against_references(oracle, None)
    tables = []
    if oracle.shares:
        drawn.insert(0, figures.picks(oracle.shares, "By the iterated segment oracle; systems that tie share a pick."))
        tables.append(oracle.systems_table())
    _write(path, "Oracle", oracle.referenced.sampled, drawn, tables, ReviewQueue(oracle.selections))

"""The reports of combine, tune and oracle."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from sysselect import __version__
from sysselect.evaluation.oracles import Oracle, find_oracles
from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.groups.extraction import extract
from sysselect.formats import atomic_output
from sysselect.mert.objectives import OBJECTIVES
from sysselect.report import figures
from sysselect.report.queue import ReviewQueue
from sysselect.selection.choices import Selection
from sysselect.selection.preparation import SampledInput
from sysselect.selection.run import Run, Summary
from sysselect.selection.scorer import Scorer
from sysselect.tables import Table
from sysselect.tuning.references import Tuning, selector_of

if TYPE_CHECKING:
    from sysselect.tuning.human import HumanTuning


def _write(
    path: str,
    title: str,
    sampled: SampledInput,
    drawn: Sequence[figures.Figure],
    tables: Sequence[Table],
    queue: ReviewQueue,
) -> None:
    environment = Environment(
        loader=PackageLoader("sysselect.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    settings, systems = sampled.analysis.settings, sampled.dataset.systems
    page = environment.get_template("report.html").render(
        title=title,
        version=__version__,
        lines=sampled.lines,
        systems=len(systems),
        languages={"source": settings.source_language or "", "target": settings.target_language or ""},
        figures=[*drawn, *([figures.agreement(sampled.pool)] if len(systems) > 1 else [])],
        tables=tables,
        entries=queue.entries(),
    )
    with atomic_output(path) as file:
        file.write(page.encode(errors="replace"))


def _picks(summary: Summary, systems: Sequence[str]) -> list[figures.Figure]:
    note = f"{summary.flagged.total():,} of the choices are flagged, for want of a sound candidate."
    return (
        [figures.picks({name: 100 * summary.picks[name] / summary.lines for name in systems}, note)] if systems else []
    )


def _weights(scorer: Scorer, sampled: SampledInput) -> list[figures.Figure]:
    if scorer.bayes or not scorer.states:
        return []
    pool = sampled.pool
    columns = extract(pool, scorer.states)
    return [
        figures.weights({name: scorer.weights.get(name, 0.0) * pool.spread(values) for name, values in columns.items()})
    ]


class CombineReport:
    """Watches the selections go by, and keeps only what the page will show."""

    def __init__(self, run: Run) -> None:
        self.run, self.queue, sampled = run, ReviewQueue(), run.sampled
        self.dev = (
            ReferencedSet.of(sampled.dataset, sampled.analysis.settings)
            if all(sampled.analysis.corpus.references)
            else None
        )
        self.texts: list[str] = []

    def watch(self, selections: Iterable[Selection]) -> Iterator[Selection]:
        for selection in selections:
            self.queue.add(selection)
            if self.dev:
                self.texts.append(selection.text)
            yield selection

    def write(self, path: str) -> None:
        run, drawn = self.run, list[figures.Figure]()
        if self.dev:
            metric = run.model.metric if run.model.metric in OBJECTIVES else "bleu"
            drawn = figures.against_references(find_oracles(self.dev, metric), self.texts)
        drawn = [*_picks(run.summary, run.sampled.dataset.systems), *drawn, *_weights(run.scorer, run.sampled)]
        _write(path, "Combination", run.sampled, drawn, [], self.queue)


def write_tuning_report(result: "Tuning | HumanTuning", path: str) -> None:
    sampled = result.dev.sampled if isinstance(result, Tuning) else result.sampled
    queue, summary = ReviewQueue(), Summary()
    for selection in result.selections:
        queue.add(selection)
        summary.add(selection)
    drawn = [*_picks(summary, sampled.dataset.systems), *_weights(selector_of(result.model, sampled), sampled)]
    if isinstance(result, Tuning):
        texts, metric = [selection.text for selection in result.selections], result.model.metric
        caveat = "The combination has seen these references; the expected change above has not."
        drawn += figures.against_references(find_oracles(result.dev, metric), texts, caveat)
        drawn.append(figures.tuning_curve(result.curve, objective_named(metric).label))
    _write(path, "Tuning", sampled, drawn, result.tables(), queue)


def write_oracle_report(oracle: Oracle, path: str) -> None:
    queue = ReviewQueue()
    for selection in oracle.selections:
        queue.add(selection)
    picks = (
        [figures.picks(oracle.shares, "By the iterated segment oracle; systems that tie share a pick.")]
        if oracle.shares
        else []
    )
    tables = [table for table in oracle.tables() if "system" in table.header]
    _write(path, "Oracle", oracle.dev.sampled, [*picks, *figures.against_references(oracle, None)], tables, queue)

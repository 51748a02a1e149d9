"""Choosing translations, and computing the features behind the choices."""

import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Unpack

from sysselect.api.opening import Job, References, Systems, open_input
from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError, SysselectError
from sysselect.formats import atomic_output, check_output, write_choices
from sysselect.formats.files import InputFile
from sysselect.formats.judge_option import JudgeOption
from sysselect.formats.options import Options, PathLike, is_path
from sysselect.formats.output_kinds import CHOICES, EXPLANATIONS, FEATURE_TABLE, REPORT
from sysselect.model.fusion import fusion_level
from sysselect.report.tables import write_rows
from sysselect.review.applying import Review, named_segments
from sysselect.review.decisions import read_decisions
from sysselect.selection.choices import Selection
from sysselect.selection.feature_table import FeatureTable, compute_features
from sysselect.selection.model import Model, load_model
from sysselect.selection.run import Run, Summary
from sysselect.selection.strategy import MODEL, SEGMENT, Strategy
from sysselect.tables import Cell

# JSON allows these raw, but many readers of lines would break a record at them.
_LINE_SEPARATORS = {ord(separator): f"\\u{ord(separator):04x}" for separator in "\x85\u2028\u2029"}
_FEATURE_FORMS = {".json": "json", ".nbest": "nbest"}


class CombineOptions(Options, total=False):
    """The options of `combine`, `stream` and `combine_to`, beside those of every function."""

    model: Model | PathLike | None
    """A model from `tune`, or its path. Without one, the default model serves."""
    method: str
    """`model`, the paper's `greedy` consensus, `mbr-bleu` or `mbr-chrf`."""
    level: str
    """`segment`, or `document` for one system throughout each document."""
    switch_penalty: float
    """The points that each change of system within a document costs."""
    fuse: bool | str | None
    """True or `spans` to swap sentences and spans into the choices; `sentences` for those alone."""
    scheduler: str | None
    """The address of a Dask cluster to run on."""
    judge: JudgeOption
    """A scorer that needs no reference, or a list of them: `file:F.tsv`, `command:CMD`, `comet:MODEL`,
    `metricx:MODEL`, `llm:MODEL@URL`, or a function of a text and its source. Higher is better."""
    judge_all: bool
    """True lets the judges score every candidate that may win, and not only a sample and a shortlist."""
    review: PathLike | None
    """A reviewer's decisions file, whose texts take the place of the choices in the segments that it decides."""


class FlaggedError(SysselectError):
    """A strict run has flagged choices or broken reviewed texts. All its outputs have been written."""

    summary: Summary
    """The counts over that run."""


def _refuse_flags(summary: Summary, review: Review) -> None:
    causes = []
    if summary.flagged:
        causes.append(f"no flagged choice, and found {summary.flagged.total():,}")
    if review.broken_lines:
        where = named_segments(review.broken_lines)
        causes.append(f"no reviewed text that is blank or has broken markup or line breaks, as in {where}")
    if causes:
        error = FlaggedError(f"--strict allows {'; it allows '.join(causes)}")
        error.summary = summary
        raise error


@dataclass(frozen=True)
class Combination:
    """The selection for each segment of an input."""

    selections: Sequence[Selection]
    summary: Summary
    dataset: Dataset

    @property
    def texts(self) -> list[str]:
        """The chosen translations."""
        return [selection.text for selection in self.selections]

    def save(self, path: PathLike) -> None:
        """Write the choices to a path, in the format that its extension names."""
        check_output(os.fspath(path), (), self.dataset)
        write_choices(os.fspath(path), self.dataset, self.selections)


def model_of(model: Model | PathLike | None) -> Model:
    """Give the model that is at hand or in a file, or else the default one."""
    return model if isinstance(model, Model) else load_model(model)


def _start(
    systems: Systems,
    options: CombineOptions,
    references: References = (),
    output: PathLike | None = None,
    explain: PathLike | None = None,
    report: PathLike | None = None,
) -> tuple[Run, Review]:
    """Open the input, check the outputs, and make the first pass. It takes its own keywords out of the options."""
    strategy = Strategy(
        method=options.pop("method", MODEL),
        level=options.pop("level", SEGMENT),
        switch_penalty=options.pop("switch_penalty", 0.0),
        fuse=fusion_level(options.pop("fuse", None)),
        scheduler=options.pop("scheduler", None),
        judge=options.pop("judge", None),
        judge_all=options.pop("judge_all", False),
    )
    given = options.pop("model", None)
    model = model_of(given)
    review = options.pop("review", None)
    if review is not None and not is_path(review):
        raise InputError(f"review is the path of a decisions file, and not {review!r:.60}")
    writes = {CHOICES: output, EXPLANATIONS: explain, REPORT: report}
    job = Job(model, model.systems, reads=[given, review], writes=writes, ships=True, judge=strategy.judge)
    dataset, settings = open_input(systems, references, options, job)
    if output:
        check_output(os.fspath(output), (), dataset)
    decisions = None if review is None else read_decisions(InputFile(os.fspath(review)))
    run = Run(
        dataset, model, settings, strategy, with_reasons=report is not None, given_scores=options.get("scores") or ()
    )
    if decisions is None:
        return run, Review({}, {})
    checked = Review.of(decisions, dataset, run, os.fspath(output) if output else None)
    checked.warn_of_slips()
    run.revise = checked.revise
    return run, checked


def stream(systems: Systems, **options: Unpack[CombineOptions]) -> Run:
    """Choose as `combine` does, but give an iterable of selections that needs no more memory for a larger input.

    Args:
        systems: The outputs by system name, or their paths.
        options: The model, the source and the other CombineOptions.
    """
    run, _ = _start(systems, options)
    return run


def combine(systems: Systems, *, strict: bool = False, **options: Unpack[CombineOptions]) -> Combination:
    """Choose a translation for each segment, with a tuned model or the default one (Vilar et al. 2011).

    The time is linear in the text, and quadratic in the number of systems.

    Args:
        systems: The outputs by system name, or their paths.
        strict: True raises FlaggedError if any choice is flagged, or a reviewed text is blank or would break a build.
        options: The model, the source and the other CombineOptions.
    """
    run, review = _start(systems, options)
    selections = list(run)
    if strict:
        _refuse_flags(run.summary, review)
    return Combination(selections, run.summary, run.sampled.dataset)


def _explained(selections: Iterable[Selection], file: BinaryIO) -> Iterator[Selection]:
    for selection in selections:
        record = json.dumps(selection.explanation(), ensure_ascii=False).translate(_LINE_SEPARATORS)
        file.write(f"{record}\n".encode())
        yield selection
    file.flush()


def combine_to(
    output: PathLike,
    systems: Systems,
    *,
    explain: PathLike | None = None,
    report: PathLike | None = None,
    references: References = (),
    strict: bool = False,
    **options: Unpack[CombineOptions],
) -> Summary:
    """Choose as `combine` does and write the choices as they come, so that memory stays flat.

    Args:
        output: Where to write, in the format that its extension names; `-` is standard output.
        systems: The outputs by system name, or their paths.
        explain: Where to write each segment's scores and flags as JSON Lines.
        report: Where to write an HTML report.
        references: These serve only for the scores in the report.
        strict: True raises FlaggedError, once all the outputs are written, where `combine` would.
        options: The model, the source and the other CombineOptions.
    """
    if references and not report:
        raise InputError("combine uses references (-r) only for --report; to learn from them, use tune")
    run, review = _start(systems, options, references, output, explain, report)
    with ExitStack() as stack:
        # Closing stops the judges at once if writing fails.
        selections: Iterator[Selection] = stack.enter_context(closing(iter(run)))
        if explain:
            selections = _explained(selections, stack.enter_context(atomic_output(os.fspath(explain))))
        if report:
            from sysselect.report.pages import CombineReport

            page = CombineReport(run, review.slips)
            selections = page.watch(selections)
        try:
            write_choices(os.fspath(output), run.sampled.dataset, selections)
        except BrokenPipeError:
            if not (explain or report or strict):
                raise
            # The reader of the choices has seen enough, but the other outputs and the verdict need every segment.
            deque(selections, maxlen=0)
    if report:
        page.write(os.fspath(report))
    if strict:
        _refuse_flags(run.summary, review)
    return run.summary


def feature_table(
    systems: Systems,
    *,
    features: Sequence[str] | None = None,
    model: Model | PathLike | None = None,
    scheduler: str | None = None,
    output: PathLike | None = None,
    form: str | None = None,
    **options: Unpack[Options],
) -> FeatureTable:
    """Compute the features of every candidate, in flat memory.

    Args:
        systems: The outputs by system name, or their paths.
        features: The feature groups or sets to compute, in place of the model's.
        model: The model whose features and scores are wanted, or its path.
        scheduler: The address of a Dask cluster to run on.
        output: Where to write the rows, which uses them up; `-` is standard output.
        form: The format to write: `tsv`, `nbest` for Moses, `json` or `text`. By default it is `json` or `nbest`
            for an output with that extension, and else `tsv`.
        options: The source, the language and the other Options.
    """
    loaded = model_of(model)
    job = Job(loaded, loaded.systems, reads=[model], writes={FEATURE_TABLE: output})
    dataset, settings = open_input(systems, (), options, job)
    table = compute_features(dataset, loaded, settings, features, scheduler)
    form = form or _FEATURE_FORMS.get(Path(output or "").suffix.lower(), "tsv")
    if output and form == "nbest":
        from sysselect.formats.nbest import format_nbest_entry

        entries = (format_nbest_entry(row.line - 1, row.text, table.names, row.values, row.score) for row in table.rows)
        with atomic_output(os.fspath(output)) as file:
            file.writelines(f"{entry}\n".encode() for entry in entries)
    elif output:
        rows: Iterable[list[Cell]] = ([row.line, row.system, *row.values] for row in table.rows)
        write_rows("Features", ["line", "system", *table.names], rows, form, os.fspath(output))
    return table

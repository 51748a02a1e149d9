"""The commands that stream an input of any size: combine and features."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from sysselect.cli import options
from sysselect.cli.files import check_outputs
from sysselect.cli.terminal import log, print_rows

if TYPE_CHECKING:
    from sysselect.selection.choices import Selection
    from sysselect.selection.run import Summary

SYSTEMS_IN_SUMMARY = 6


def _explained(selections: Iterable["Selection"], file: BinaryIO) -> Iterator["Selection"]:
    for selection in selections:
        line = json.dumps(selection.explanation(), ensure_ascii=False)
        # JSON allows these raw, but many readers of lines would break the record at them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        file.write(line.encode() + b"\n")
        yield selection
    file.flush()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _summarise(summary: "Summary") -> None:
    shares = [f"{name} {count / summary.lines:.0%}" for name, count in summary.picks.most_common(SYSTEMS_IN_SUMMARY)]
    more = len(summary.picks) - SYSTEMS_IN_SUMMARY
    log.info(
        f"Chose for {_counted(summary.lines, 'segment')}: {', '.join(shares)}{f' and {more} more' if more > 0 else ''}."
    )
    if summary.set_aside:
        log.info(f"The guards set aside {_counted(summary.set_aside, 'broken candidate')}.")
    if summary.fused:
        log.info(f"Fused {_counted(summary.fused, 'segment')} from several candidates.")
    if summary.flagged:
        faults = ", ".join(f"{count:,} {name}" for name, count in summary.flagged.most_common())
        segments = _counted(summary.flagged.total(), "segment")
        log.warning(f"no candidate was sound for {segments} ({faults}); see --explain or --report")


@click.command(
    epilog=options.example(
        "combine deepl.txt google.txt llm.txt -o best.txt", "combine test/*.txt -s test.en -m en-de.model -o best.txt"
    )
)
@options.systems
@options.model
@options.output("The result, in the format of its extension.  [default: standard output]")
@click.option("--explain", metavar="FILE", help="Write each segment's scores and flags as JSON Lines.")
@options.report
@options.reference_files(help="For the scores in --report only.")
@click.option(
    "--method", type=click.Choice(["model", "greedy", "mbr-bleu", "mbr-chrf"]), default="model", show_default=True
)
@click.option("--level", type=click.Choice(["segment", "document"]), default="segment", show_default=True)
@click.option(
    "--switch-penalty", type=float, default=0.0, metavar="POINTS", help="The cost of changing system within a document."
)
@options.fuse
@options.resources
@options.scheduler
def combine(
    systems: tuple[str, ...],
    references: tuple[Path, ...],
    model: str | None,
    output: str | None,
    explain: str | None,
    report: str | None,
    fuse: bool,
    fuse_level: str | None,
    **given: Any,
) -> None:
    """Choose one translation for each segment.

    SYS is a file of translations, or NAME=FILE: plain text, XLIFF, or one table, XML, JSON Lines or n-best file.
    """
    from sysselect.formats import atomic_output, check_output, write_choices
    from sysselect.formats.opening import open_input
    from sysselect.model.parameters import load_model
    from sysselect.model.resources import paths_of
    from sysselect.selection.run import Run, Strategy

    if references and not report:
        raise click.UsageError("combine uses -r only for --report; to learn from references, run `sysselect tune`.")
    chosen = {name: given.pop(name) for name in ("method", "level", "switch_penalty", "scheduler")}
    strategy, loaded = Strategy(fuse=fuse_level or ("spans" if fuse else None), **chosen), load_model(model)
    dataset, settings = open_input(systems, references, given, loaded.systems)
    check_outputs(
        [output or "-", explain, report], [*dataset.paths, model, *paths_of(loaded.settings), *paths_of(settings)]
    )
    check_output(output, (), dataset)
    run = Run(dataset, loaded, settings, strategy, with_reasons=report is not None)
    selections: Iterable[Selection] = run
    with ExitStack() as stack:
        if explain:
            selections = _explained(selections, stack.enter_context(atomic_output(explain)))
        if report:
            from sysselect.report.pages import CombineReport

            page = CombineReport(run)
            selections = page.watch(selections)
        write_choices(output, dataset, selections)
    if report:
        page.write(report)
    _summarise(run.summary)


@click.command(epilog=options.example("features sys/*.txt -s source.txt --format nbest -o candidates.nbest"))
@options.systems
@click.option(
    "--features", "groups", metavar="A,B", callback=options.comma_separated, help="Feature groups, or `paper`."
)
@options.model
@options.output("Where to write.  [default: standard output]")
@click.option("--format", "form", type=click.Choice(["tsv", "nbest", "json", "text"]), default="tsv", show_default=True)
@options.resources
@options.scheduler
def features(
    systems: tuple[str, ...],
    groups: list[str] | None,
    model: str | None,
    output: str | None,
    form: str,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Print the features of every candidate, as a table or a Moses n-best list."""
    from sysselect.formats import atomic_output, format_nbest_entry
    from sysselect.formats.opening import open_input
    from sysselect.model.parameters import load_model
    from sysselect.selection.feature_table import feature_rows

    loaded = load_model(model)
    dataset, settings = open_input(systems, (), given, loaded.systems)
    check_outputs([output], [*dataset.paths, model])
    names, rows = feature_rows(dataset, loaded, settings, groups, scheduler)
    if form == "nbest":
        with atomic_output(output) as file:
            file.writelines(
                f"{format_nbest_entry(r.line - 1, r.text, names, r.values, r.score)}\n".encode() for r in rows
            )
    else:
        print_rows("Features", ["line", "system", *names], ([r.line, r.system, *r.values] for r in rows), form, output)
    log.info(f"Wrote {len(names)} features for each candidate.")

"""The commands that fit weights: tune, ablate and mert."""

from pathlib import Path
from typing import Any

import click

from sysselect.cli import options
from sysselect.cli.files import check_outputs
from sysselect.cli.terminal import log, print_tables


@click.command(epilog=options.example("tune dev/*.txt -r dev.de -s dev.en -l en-de -o en-de.model"))
@options.systems
@options.references
@options.output("The model.", required=True)
@options.metric
@options.human
@options.features
@options.fuse
@options.seed
@options.report
@options.table_format
@options.resources
def tune(
    systems: tuple[str, ...],
    references: tuple[Path, ...],
    output: str,
    metric: str,
    human: str | None,
    features: list[str],
    fuse: bool,
    fuse_level: str | None,
    seed: int,
    report: str | None,
    form: str,
    **given: Any,
) -> None:
    """Fit a model to references or to people's judgements, and estimate its gain."""
    from sysselect.formats import read_judgements
    from sysselect.formats.opening import open_input
    from sysselect.model.resources import paths_of
    from sysselect.selection.preparation import SampledInput
    from sysselect.tuning.human import HumanTuning, tune_to_people
    from sysselect.tuning.references import Recipe, Tuning, tune_model

    if human and (fuse or fuse_level or metric != "bleu"):
        raise click.UsageError("--human goes with neither --fuse nor --metric: people judged whole candidates.")
    if output == "-":
        raise click.UsageError("-o must name a file, since the scores go to standard output.")
    judgements = read_judgements(human, given["encoding"]) if human else None
    dataset, settings = open_input(systems, references, given, judgements.systems if judgements else ())
    check_outputs([output, report], [*dataset.paths, human, *paths_of(settings)])
    result: Tuning | HumanTuning
    if judgements:
        if references:
            log.warning("with --human the model learns from the judgements alone, and the references are not used")
        result = tune_to_people(SampledInput.of(dataset, settings, whole=True), judgements, features)
    else:
        result = tune_model(
            dataset, settings, Recipe(metric, features, fuse_level or ("spans" if fuse else None), seed)
        )
    result.model.save(output)
    if report:
        from sysselect.report.pages import write_tuning_report

        write_tuning_report(result, report)
    print_tables(result.tables(), form)
    fusion = result.model.fusion
    if fusion:
        levels = [name for name, used in (("sentences", fusion.sentences), ("spans", fusion.spans)) if used]
        log.info(
            f"--fuse will use {' and '.join(levels)}."
            if levels
            else "Fusing does not help here, so --fuse will do nothing."
        )
    log.info(
        f"Wrote {output}; use it with: sysselect combine SYS... -m {output}{' -s SOURCE' * result.model.needs_source}"
    )


@click.command(epilog=options.example("ablate dev/*.txt -r dev.de -s dev.en -l en-de --features paper"))
@options.systems
@options.references
@options.metric
@options.features
@options.seed
@options.table_format
@options.resources
def ablate(systems: tuple[str, ...], references: tuple[Path, ...], form: str, **given: Any) -> None:
    """Cross-validate each feature group alone and left out."""
    from sysselect import api

    print_tables(api.ablate(systems, references, **given).tables(), form)


@click.command(epilog=options.example("mert dev.nbest -r dev.ref -o weights.txt"))
@click.argument("nbest")
@options.references
@options.output("Moses' weight lines.  [default: standard output]")
@options.metric
@click.option(
    "--restarts", type=click.IntRange(0, 10_000), default=20, metavar="N", help="Random starting points.  [default: 20]"
)
@options.seed
@click.option(
    "--tokenize", default="none", metavar="NAME", help="One of sacrebleu's tokenisers.  [default: none, as in Moses]"
)
@options.encoding
@options.quiet
def mert(
    nbest: str, references: tuple[Path, ...], output: str | None, metric: str, restarts: int, seed: int, **given: Any
) -> None:
    """Tune the weights of any Moses n-best list."""
    from sysselect.evaluation.references import ReferencedSet
    from sysselect.formats import atomic_output, format_weights
    from sysselect.formats.opening import open_input
    from sysselect.tuning.nbest import tune_nbest

    dataset, settings = open_input([nbest], references, given)
    check_outputs([output], dataset.paths)
    result = tune_nbest(ReferencedSet.of(dataset, settings), metric, restarts, seed)
    with atomic_output(output) as file:
        file.write(format_weights(list(result.weights), result.weights.values()).encode())
    log.info(f"{result.label} {result.score:.2f}; the first candidates have {result.first_score:.2f}.")

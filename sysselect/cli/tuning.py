"""The commands that fit weights: tune, ablate and mert."""

from pathlib import Path
from typing import Any

import click

import sysselect
from sysselect.cli import options
from sysselect.cli.terminal import show_tables
from sysselect.progress import log

# The names are spelt out here so that `--help` need not import the optimisers.
BLEND = "bleu+chrf"
objective = click.option(
    "--metric",
    type=click.Choice([BLEND, "bleu", "chrf", "ter"], case_sensitive=False),
    default=BLEND,
    help=f"What to tune for.  [default: {BLEND}]",
)


def _describe(model: "sysselect.Model", output: str) -> None:
    if model.fusion:
        levels = [name for name, used in (("sentences", model.fusion.sentences), ("spans", model.fusion.spans)) if used]
        if levels:
            log.info(f"--fuse will use {' and '.join(levels)}.")
        else:
            log.info("Fusing does not help here, so --fuse will do nothing.")
    log.info(f"Wrote {output}; use it with: sysselect combine SYS... -m {' '.join([output, *model.needed_options()])}")


@click.command(
    epilog=options.example(
        "tune dev/*.txt -r dev.de -s dev.en -l en-de -o en-de.model",
        "tune dev/*.txt --judge file:scores.tsv -s dev.en -l en-de -o en-de.model",
        "tune job/*.txt --human decisions.jsonl -s job.en -l en-de -o en-de.model",
    )
)
@options.systems
@options.references
@options.output("The model.", required=True)
@objective
@options.judge
@options.human
@options.features(default="default")
@options.fuse
@options.seed
@options.report
@options.table_format
@options.resources
def tune(
    references: tuple[Path, ...],
    metric: str,
    judge: tuple[str, ...],
    human: str | None,
    fuse: bool,
    fuse_level: str | None,
    seed: int,
    form: str,
    **given: Any,
) -> None:
    """Fit a model to references, a judge or people's judgements, and estimate its gain."""
    if given["output"] == "-":
        raise click.UsageError("-o must name a file, since the scores go to standard output.")
    if human and (references or judge or fuse or fuse_level or metric != BLEND):
        raise click.UsageError(
            "--human learns from the judgements alone, so it goes with none of -r, --judge, --fuse, --metric."
        )
    level = fuse_level or fuse
    result = (
        sysselect.tune_human(human=human, **given)
        if human
        else sysselect.tune(references=references, judge=judge, metric=metric, fuse=level, seed=seed, **given)
    )
    show_tables(result.tables(), form)
    _describe(result.model, given["output"])


@click.command(epilog=options.example("ablate dev/*.txt -r dev.de -s dev.en -l en-de --features paper"))
@options.systems
@options.references
@objective
@options.features(default="all")
@options.seed
@options.table_format
@options.resources
def ablate(form: str, **given: Any) -> None:
    """Cross-validate each feature group alone and left out."""
    show_tables(sysselect.ablate(**given).tables(), form)


@click.command(epilog=options.example("mert dev.nbest -r dev.ref -o weights.txt"))
@click.argument("nbest")
@options.references
@options.output("Moses' weight lines.  [default: standard output]", default="-")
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
def mert(**given: Any) -> None:
    """Tune the weights of any Moses n-best list."""
    result = sysselect.tune_nbest(**given)
    log.info(f"{result.label} {result.score:.2f}; the first candidates have {result.first_score:.2f}.")

"""The commands that look at outputs beside references: evaluate, oracle and errors."""

from pathlib import Path
from typing import Any

import click

import sysselect
from sysselect.cli import options
from sysselect.cli.terminal import show_records, show_tables
from sysselect.progress import log


@click.command(
    epilog=options.example("evaluate best.txt sys/*.txt -r ref.de", "evaluate best.txt sys/*.txt --human scores.tsv")
)
@options.systems
@options.references
@click.option("--metrics", default="bleu,chrf,ter", show_default=True, metavar="A,B", callback=options.comma_separated)
@click.option("--baseline", metavar="NAME", help="The system that the others are tested against.  [default: the best]")
@options.measuring_judge
@options.human
@click.option("-m", "--model", metavar="FILE", help="With --human: the model whose ranking is measured.")
@options.seed
@options.table_format
def evaluate(
    systems: tuple[str, ...],
    references: tuple[Path, ...],
    metrics: list[str],
    baseline: str | None,
    judge: tuple[str, ...],
    judge_all: bool,
    human: str | None,
    model: str | None,
    seed: int,
    form: str,
    **given: Any,
) -> None:
    """Score systems with BLEU, chrF and TER, by a judge, or against people's judgements."""
    if model and not human:
        raise click.UsageError("-m goes with --human; to score a model, evaluate the output of `combine`.")
    tables = []
    if references or judge or judge_all or not human:
        tables += sysselect.evaluate(
            systems,
            references,
            metrics=metrics,
            baseline=baseline,
            seed=seed,
            judge=judge,
            judge_all=judge_all,
            **given,
        ).tables()
    if human:
        tables += sysselect.evaluate_human(systems, human, model=model, **given).tables()
    show_tables(tables, form)


@click.command(epilog=options.example("oracle sys/*.txt -r ref.de -d docs.txt"))
@options.systems
@options.references
@options.metric
@options.measuring_judge
@options.output("The output of the iterated segment oracle.")
@options.report
@options.table_format
def oracle(form: str, **given: Any) -> None:
    """Show the best that selection could do, and which systems are worth having."""
    if "-" in (given["output"], given["report"]):
        raise click.UsageError("-o and --report must name files, since the scores go to standard output.")
    show_tables(sysselect.oracle(**given).tables(), form)
    if given["judge"]:
        log.info("These oracles trust the judge's every score, so they overstate what readers would gain.")
    else:
        log.info(
            "Oracles choose with the references at hand; `sysselect tune` estimates what a model gains without them."
        )


@click.command(
    epilog=options.example("errors hyp.de -r ref.de -l de", "errors hyp.de -r ref.de --by-segment --format tsv")
)
@click.argument("hypothesis", metavar="HYP")
@options.references
@click.option("--base", type=click.Choice(["lemma", "prefix"]), help="Base forms.  [default: lemmas if -l has them]")
@click.option("--by-segment", is_flag=True, help="Counts and rates for each segment.")
@click.option("--by-token", is_flag=True, help="The class of each token.")
@options.text
@options.table_format
def errors(by_segment: bool, by_token: bool, form: str, **given: Any) -> None:
    """Classify a translation's errors as Hjerson does."""
    if by_segment and by_token:
        raise click.UsageError("choose one of --by-segment and --by-token.")
    rates = sysselect.error_rates(**given)
    if by_segment:
        show_records("Errors by segment", rates.by_segment(), form)
    elif by_token:
        show_records("Errors by token", rates.by_token(), form)
    else:
        show_tables(rates.tables(), form)

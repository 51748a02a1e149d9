"""The commands that look at outputs beside references: evaluate, oracle and errors."""

from pathlib import Path
from typing import Any

import click

from sysselect.cli import options
from sysselect.cli.files import check_outputs
from sysselect.cli.terminal import log, print_rows, print_tables


@click.command(
    epilog=options.example("evaluate best.txt sys/*.txt -r ref.de", "evaluate best.txt sys/*.txt --human scores.tsv")
)
@options.systems
@options.references
@click.option("--metrics", default="bleu,chrf,ter", show_default=True, metavar="A,B", callback=options.comma_separated)
@click.option("--baseline", metavar="NAME", help="The system that the others are tested against.  [default: the best]")
@options.human
@click.option("-m", "--model", metavar="FILE", help="With --human: the model whose ranking is measured.")
@options.seed
@options.table_format
def evaluate(
    systems: tuple[str, ...],
    references: tuple[Path, ...],
    metrics: list[str],
    baseline: str | None,
    human: str | None,
    model: str | None,
    seed: int,
    form: str,
    **given: Any,
) -> None:
    """Score systems with BLEU, chrF and TER, or against people's judgements."""
    from sysselect import api

    if model and not human:
        raise click.UsageError("-m goes with --human; to score a model, evaluate the output of `combine`.")
    tables = []
    if references or not human:
        tables += api.evaluate(systems, references, metrics=metrics, baseline=baseline, seed=seed, **given).tables()
    if human:
        tables += api.evaluate_human(systems, human, model=model, **given).tables()
    print_tables(tables, form)


@click.command(epilog=options.example("oracle sys/*.txt -r ref.de -d docs.txt"))
@options.systems
@options.references
@options.metric
@options.output("The output of the iterated segment oracle.")
@options.report
@options.table_format
def oracle(
    systems: tuple[str, ...],
    references: tuple[Path, ...],
    metric: str,
    output: str | None,
    report: str | None,
    form: str,
    **given: Any,
) -> None:
    """Show the best that selection could do, and which systems are worth having."""
    from sysselect.evaluation.oracles import find_oracles
    from sysselect.evaluation.references import ReferencedSet
    from sysselect.formats import check_output, write_choices
    from sysselect.formats.opening import open_input

    dataset, settings = open_input(systems, references, given)
    check_outputs(["-", output, report], dataset.paths)
    check_output(output, (), dataset)
    result = find_oracles(ReferencedSet.of(dataset, settings), metric)
    if output:
        write_choices(output, dataset, result.selections)
    if report:
        from sysselect.report.pages import write_oracle_report

        write_oracle_report(result, report)
    print_tables(result.tables(), form)
    log.info("Oracles choose with the references at hand; `sysselect tune` estimates what a model gains without them.")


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
def errors(
    hypothesis: str,
    references: tuple[Path, ...],
    base: str | None,
    by_segment: bool,
    by_token: bool,
    form: str,
    **given: Any,
) -> None:
    """Classify a translation's errors as Hjerson does."""
    from sysselect.evaluation.errors import analyse_errors, corpus_table, segment_rows, token_rows
    from sysselect.formats.opening import open_input

    if by_segment and by_token:
        raise click.UsageError("choose one of --by-segment and --by-token.")
    parts = analyse_errors(*open_input([hypothesis], references, given), base)
    if by_segment:
        print_rows("Errors by segment", *segment_rows(parts), form)
    elif by_token:
        print_rows("Errors by token", ["line", "side", "token", "class"], token_rows(parts), form)
    else:
        print_tables([corpus_table(parts)], form)

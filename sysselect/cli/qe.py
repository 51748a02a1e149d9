"""The commands of document-level quality estimation."""

import math
from collections.abc import Iterable
from typing import Any

import click

import sysselect
from sysselect.cli import options
from sysselect.cli.terminal import show_records, show_tables
from sysselect.progress import log
from sysselect.tables import Cell

DECIMALS = 3

labelled_input = options.together(
    options.systems,
    options.references,
    options.metric,
    click.option("--labels", metavar="FILE", help="Your own scores, in the columns document, system and score."),
    click.option("--lower-is-better", is_flag=True, help="For --labels such as HTER."),
    options.human,
    options.measuring_judge,
    click.option(
        "--features",
        metavar="A,B",
        callback=options.comma_separated,
        help="Of baseline, lc, lsa, pseudo, consensus, discourse, judge.",
    ),
    click.option(
        "--corpus",
        nargs=2,
        metavar="SRC TGT",
        help="Parallel text for the baseline features' LMs, IBM1 and frequencies.",
    ),
    options.parsers,
    options.table_format,
)


@click.group(epilog=options.example("qe train dev/*.txt -r dev.de -s dev.en -d dev.docs -l en-de -o qe.model"))
def qe() -> None:
    """Estimate the quality of whole documents."""


@qe.command(epilog=options.example("qe train dev/*.txt -r dev.de -s dev.en -d dev.docs -l en-de -o qe.model"))
@labelled_input
@click.option("--per-system", is_flag=True, help="A model for each system, beside the one for all.")
@options.output("The model.", required=True)
def train(form: str, **given: Any) -> None:
    """Fit an SVR to document BLEU, TER, your own labels or a judge's scores."""
    if given["output"] == "-":
        raise click.UsageError("-o must name a file, since the accuracy goes to standard output.")
    result = sysselect.train_qe(**given)
    show_tables(result.tables(), form)
    log.info(f"Wrote {given['output']}, which uses the feature sets {', '.join(result.model.state.sets)}.")
    if result.model.state.judge_ranges:
        log.info("The model does not store the judge, so `qe predict` needs the same --judge again.")


@qe.command(epilog=options.example("qe predict test/*.txt -s test.en -d test.docs -m qe.model"))
@options.systems
@click.option("-m", "--model", metavar="FILE", required=True, help="A model from `qe train`.")
@options.reference_files(help="Also report the accuracy against this reference.")
@options.measuring_judge
@options.parsers
@options.table_format
def predict(form: str, **given: Any) -> None:
    """Rank the systems for each document, with no references."""
    result = sysselect.predict_qe(**given)
    records: Iterable[dict[str, Cell]] = (
        {"document": document, "system": system, "score": round(score, DECIMALS)}
        for (document, system), score in result.scores.items()
    )
    show_records(f"Predicted {result.label}", records, form)
    accuracy = result.accuracy
    if not accuracy:
        return
    if not math.isnan(accuracy.mae):
        log.info(
            f"MAE {accuracy.mae:.2f} against the Mean baseline's {accuracy.mean_baseline:.2f} "
            f"(p = {accuracy.p_value:.3f})."
        )
    log.info(
        f"Spearman with {accuracy.label} within a document {accuracy.spearman:.2f}; "
        f"best system found for {accuracy.best_found:.0f}%."
    )


@qe.command(
    epilog=options.example("qe correlate mt.en -r post-edits.en --metric ter -s source.fr -d docs.txt -l fr-en")
)
@labelled_input
def correlate(form: str, **given: Any) -> None:
    """Correlate each document feature with quality."""
    show_tables(sysselect.correlate_qe(**given).tables(), form)

"""The commands of document-level quality estimation."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sysselect.cli import options
from sysselect.cli.files import check_outputs
from sysselect.cli.terminal import log, print_rows, print_tables

if TYPE_CHECKING:
    from sysselect.features.text.tokens import Tokens
    from sysselect.qe.table import Labels
    from sysselect.selection.preparation import SampledInput

labelled_input = options.together(
    options.systems,
    options.references,
    options.metric,
    click.option("--labels", metavar="FILE", help="Your own scores, in the columns document, system and score."),
    click.option("--lower-is-better", is_flag=True, help="For --labels such as HTER."),
    options.human,
    click.option(
        "--features",
        "sets",
        metavar="A,B",
        callback=options.comma_separated,
        help="Of baseline, lc, lsa, pseudo, consensus, discourse.",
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


def _read(
    systems: tuple[str, ...],
    references: tuple[Path, ...],
    metric: str,
    labels: str | None,
    lower_is_better: bool,
    human: str | None,
    corpus: tuple[str, str] | None,
    output: str | None = None,
    **given: Any,
) -> tuple["SampledInput", "Labels", list["Tokens"]]:
    from sysselect.evaluation.references import ReferencedSet
    from sysselect.formats import read_document_scores, read_judgements
    from sysselect.formats.opening import open_input
    from sysselect.formats.training_text import read_training_text
    from sysselect.qe.table import Labels, check_input, human_labels, metric_labels
    from sysselect.selection.preparation import SampledInput

    if labels and human:
        raise click.UsageError("choose one of --labels and --human.")
    dataset, settings = open_input(systems, references, given)
    check_outputs([output], [*dataset.paths, labels, human, *(corpus or ())])
    dev = None if labels or human else ReferencedSet.of(dataset, settings)
    sampled = dev.sampled if dev else SampledInput.of(dataset, settings, whole=True)
    check_input(sampled)
    if dev:
        truth = metric_labels(dev, metric)
    elif labels:
        truth = Labels("label", -1 if lower_is_better else 1, read_document_scores(labels, given["encoding"]))
    else:
        truth = human_labels(sampled, read_judgements(human or "", given["encoding"]))
    return (
        sampled,
        truth,
        read_training_text(corpus, given["language"], given["tokenize"], given["encoding"]) if corpus else [],
    )


@click.group(epilog=options.example("qe train dev/*.txt -r dev.de -s dev.en -d dev.docs -l en-de -o qe.model"))
def qe() -> None:
    """Estimate the quality of whole documents."""


@qe.command(epilog=options.example("qe train dev/*.txt -r dev.de -s dev.en -d dev.docs -l en-de -o qe.model"))
@labelled_input
@click.option("--per-system", is_flag=True, help="A model for each system, in place of one for all.")
@options.output("The model.", required=True)
def train(sets: list[str] | None, per_system: bool, form: str, **given: Any) -> None:
    """Fit an SVR to document BLEU, TER or your own labels."""
    from sysselect.qe.model import train_qe
    from sysselect.tuning.references import one_blas_thread

    sampled, labels, corpus = _read(**given)
    with one_blas_thread():
        model, accuracy = train_qe(sampled, labels, sets, per_system, corpus)
    model.save(given["output"])
    print_tables([accuracy.table("Cross-validated over documents.")], form)
    log.info(f"Wrote {given['output']}, which uses the feature sets {', '.join(model.state.sets)}.")


@qe.command(epilog=options.example("qe predict test/*.txt -s test.en -d test.docs -m qe.model"))
@options.systems
@click.option("-m", "--model", metavar="FILE", required=True, help="A model from `qe train`.")
@options.reference_files(help="Also report the accuracy against this reference.")
@options.parsers
@options.table_format
def predict(systems: tuple[str, ...], references: tuple[Path, ...], model: str, form: str, **given: Any) -> None:
    """Rank the systems for each document, with no references."""
    import numpy as np

    from sysselect.evaluation.references import ReferencedSet
    from sysselect.formats.opening import open_input
    from sysselect.qe.model import QeModel
    from sysselect.qe.regression import measure
    from sysselect.qe.table import metric_labels

    loaded = QeModel.load(model)
    dataset, settings = open_input(systems, references, given, loaded.state.ranking)
    scores = loaded.predict(dataset, settings)
    labels = metric_labels(ReferencedSet.of(dataset, loaded.settings), loaded.label.lower()) if references else None
    print_rows(
        f"Predicted {loaded.label}",
        ["document", "system", "score"],
        ([*p, round(s, 3)] for p, s in scores.items()),
        form,
    )
    if labels:
        truth, documents = np.array([labels.values[pair] for pair in scores]), [name for name, _ in scores]
        found = measure(
            labels, truth, np.array(list(scores.values())), loaded.mean, np.unique(documents, return_inverse=True)[1]
        )
        log.info(
            f"MAE {found.mae:.2f} against the Mean baseline's {found.mean_baseline:.2f} (p = {found.p_value:.3f}); "
            f"Spearman within a document {found.spearman:.2f}; best system found for {found.best_found:.0f}%."
        )


@qe.command(
    epilog=options.example("qe correlate mt.en -r post-edits.en --metric ter -s source.fr -d docs.txt -l fr-en")
)
@labelled_input
def correlate(sets: list[str] | None, form: str, **given: Any) -> None:
    """Correlate each document feature with quality."""
    from sysselect.qe.correlation import correlations, discourse_beside_references
    from sysselect.qe.features import SETS
    from sysselect.qe.table import document_table, fit_state

    sampled, labels, corpus = _read(**given)
    table = document_table(sampled, fit_state(sampled, sets or SETS, labels.ranking(), corpus))
    tables = [correlations(table, labels)]
    if all(sampled.analysis.corpus.references) and "discourse.target-pronouns" in table.names:
        tables.append(discourse_beside_references(sampled, table))
    print_tables(tables, form)

"""The commands that train resources: a language model, a translation table, a grammar."""

from typing import Any

import click

from sysselect.cli import options
from sysselect.cli.files import check_outputs
from sysselect.cli.terminal import log


@click.group(epilog=options.example("train lm corpus.de -o de.arpa"))
def train() -> None:
    """Train a resource on your own data."""


@train.command(epilog=options.example("train lm corpus.de -o de.arpa"))
@click.argument("text")
@options.output("An ARPA file, for --lm.", required=True)
@click.option("--order", type=click.IntRange(2, 6), default=4, metavar="N", help="From 2 to 6.  [default: 4]")
@options.text
def lm(text: str, output: str, order: int, **given: Any) -> None:
    """Estimate an interpolated modified Kneser-Ney language model."""
    from sysselect.features.models.kneser_ney import estimate
    from sysselect.formats.training_text import read_training_text, write_lines

    check_outputs([output], [text])
    [tokens] = read_training_text([text], **given)
    estimated = estimate(tokens, order)
    write_lines(output, estimated.arpa())
    log.info(f"Wrote {len(estimated.model.keys):,} n-grams from {len(tokens.ids):,} tokens to {output}.")


@train.command(epilog=options.example("train ibm1 corpus.en corpus.de -o en-de.ibm1"))
@click.argument("source", metavar="SRC")
@click.argument("target", metavar="TGT")
@options.output("A table in both directions, for --ibm1.", required=True)
@click.option("--iterations", type=click.IntRange(1, 100), default=5, metavar="N", help="Of EM.  [default: 5]")
@options.text
def ibm1(source: str, target: str, output: str, iterations: int, **given: Any) -> None:
    """Train IBM Model 1 on a parallel corpus."""
    from sysselect.features.models.ibm1 import train_ibm1
    from sysselect.formats.training_text import read_training_text, write_lines

    check_outputs([output], [source, target])
    sources, targets = read_training_text([source, target], **given)
    lexicon = train_ibm1(sources, targets, iterations)
    write_lines(output, lexicon.lines())
    log.info(f"Wrote {len(lexicon.sources):,} word pairs from {len(sources):,} sentence pairs to {output}.")


@train.command(epilog=options.example("train grammar treebank/*.mrg -o my.grammar"))
@click.argument("trees", nargs=-1, required=True, metavar="TREES...")
@options.output("A grammar, for --parser pcfg:FILE.", required=True)
@options.quiet
def grammar(trees: tuple[str, ...], output: str) -> None:
    """Induce a PCFG from a bracketed treebank."""
    from sysselect.features.parsing import train_grammar
    from sysselect.formats import atomic_output

    check_outputs([output], trees)
    data = train_grammar(trees).to_bytes()
    with atomic_output(output) as file:
        file.write(data)
    log.info(f"Wrote {output}; use it with --parser pcfg:{output}")

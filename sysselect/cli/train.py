"""The commands that train resources: a language model, a translation table, a grammar."""

from typing import Any

import click

import sysselect
from sysselect.cli import options


@click.group(epilog=options.example("train lm corpus.de -o de.arpa"))
def train() -> None:
    """Train a resource on your own data."""


@train.command(epilog=options.example("train lm corpus.de -o de.arpa"))
@click.argument("text")
@options.output("An ARPA file, for --lm.", required=True)
@click.option("--order", type=click.IntRange(2, 6), default=4, metavar="N", help="From 2 to 6.  [default: 4]")
@options.text
def lm(**given: Any) -> None:
    """Estimate an interpolated modified Kneser-Ney language model."""
    sysselect.train_lm(**given)


@train.command(epilog=options.example("train ibm1 corpus.en corpus.de -o en-de.ibm1"))
@click.argument("source", metavar="SRC")
@click.argument("target", metavar="TGT")
@options.output("A table in both directions, for --ibm1.", required=True)
@click.option("--iterations", type=click.IntRange(1, 100), default=5, metavar="N", help="Of EM.  [default: 5]")
@options.text
def ibm1(**given: Any) -> None:
    """Train IBM Model 1 on a parallel corpus."""
    sysselect.train_ibm1(**given)


@train.command(epilog=options.example("train grammar treebank/*.mrg -o my.grammar"))
@click.argument("trees", nargs=-1, required=True, metavar="TREES...")
@options.output("A grammar, for --parser pcfg:FILE.", required=True)
@options.quiet
def grammar(**given: Any) -> None:
    """Induce a PCFG from a bracketed treebank."""
    sysselect.train_grammar(**given)

"""The options that commands share. Their names are the API's, so commands pass them on as they are."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from sysselect.cli.terminal import silence

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """Make one decorator of several options."""

    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _assignments(
    convert: Callable[[str], Any],
) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], dict[str, Any]]:
    def parse(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, Any]:
        try:
            assigned = {name: convert(value) for name, value in (each.split("=", 1) for each in values)}
        except ValueError:
            raise click.BadParameter(f"write it as {parameter.metavar}") from None
        if len(assigned) < len(values):
            raise click.BadParameter("each name may be given only once")
        return assigned

    return parse


def comma_separated(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str] | None:
    """Read an option's value as a list of names; this is a callback of click's."""
    return None if value is None else [name.strip().lower() for name in value.split(",") if name.strip()]


def _be_quiet(context: click.Context, parameter: click.Parameter, quiet: bool) -> None:
    if quiet:
        silence()


quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=_be_quiet,
    help="Print only results, warnings and errors.",
)
language = click.option(
    "-l", "--language", metavar="SRC-TGT", help="Such as en-de; picks the tokeniser and lemmatiser."
)
encoding = click.option("--encoding", default="utf-8", metavar="NAME", help="Of the input files.  [default: utf-8]")
tokenize = click.option("--tokenize", metavar="NAME", help="One of sacrebleu's tokenisers.  [default: by language]")
text = together(language, tokenize, encoding, quiet)
source = click.option("-s", "--source", metavar="FILE", help="The source text.")
documents = click.option("-d", "--documents", metavar="FILE", help="A document id for each line.")
reference_files = partial(
    click.option,
    "-r",
    "--reference",
    "references",
    multiple=True,
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE",
)
references = reference_files(help="A reference; may be repeated.")
systems = together(
    click.argument("systems", nargs=-1, required=True, metavar="SYS..."),
    source,
    documents,
    click.option("-n", "--candidates", type=int, metavar="N", help="The one file has N candidates for each segment."),
    text,
)
parsers = together(
    click.option("--parser", metavar="SPEC", help="pcfg, pcfg:FILE, benepar:NAME or spacy:NAME. Slow."),
    click.option("--source-parser", metavar="SPEC", help="The same, for the source."),
)
resources = together(
    click.option("--lm", multiple=True, metavar="FILE", help="An ARPA or KenLM binary model; may be repeated."),
    click.option("--ibm1", multiple=True, metavar="FILE", help="A table from `train ibm1`, Moses or fast_align."),
    parsers,
    click.option("--embeddings", metavar="NAME", help="A sentence-transformers model. Slow."),
    click.option(
        "--scores",
        multiple=True,
        metavar="NAME=FILE",
        callback=_assignments(str),
        help="Your own score for each candidate.",
    ),
    click.option("--glossary", metavar="FILE", help="Terms to use, avoid or keep: a table or TBX."),
    click.option(
        "--memory", multiple=True, metavar="FILE", help="A TMX, table or bilingual file to follow; may be repeated."
    ),
    click.option(
        "--weight",
        "weights",
        multiple=True,
        metavar="NAME=W",
        callback=_assignments(float),
        help="Your trust in a system; 1 is usual.",
    ),
    click.option(
        "--placeholder", multiple=True, metavar="REGEX", help="A placeholder syntax of your own; may be repeated."
    ),
    click.option("--verbatim", is_flag=True, help="Mend nothing: each line is one engine's, byte for byte."),
    click.option(
        "--no-guards",
        "guards",
        is_flag=True,
        callback=lambda _, __, off: not off,
        help="Let broken candidates vote and win.",
    ),
)
judge = click.option(
    "--judge",
    multiple=True,
    metavar="SPEC",
    help="A scorer that needs no reference: file:F.tsv, command:CMD, comet:MODEL, metricx:MODEL or llm:MODEL@URL. "
    "May be repeated.",
)
judge_all = click.option(
    "--judge-all", is_flag=True, help="Let the judge score every candidate, not only a sample and a shortlist."
)
measuring_judge = together(
    judge, click.option("--judge-all", is_flag=True, help="Implied: this scores every candidate.")
)
model = click.option("-m", "--model", metavar="FILE", help="A model from `tune`.")
metric = click.option(
    "--metric", type=click.Choice(["bleu", "chrf", "ter"], case_sensitive=False), default="bleu", show_default=True
)
features = partial(
    click.option,
    "--features",
    show_default=True,
    metavar="A,B",
    callback=comma_separated,
    help="Feature groups, `default`, `all` or `paper`.",
)
seed = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="For everything random.  [default: 0]"
)
human = click.option("--human", metavar="FILE", help="People's judgements; `tune` also takes saved decisions.")
report = click.option("--report", metavar="FILE", help="Write a self-contained HTML report.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
table_format = click.option(
    "--format", "form", type=click.Choice(["text", "tsv", "json"]), default="text", show_default=True
)
fuse = together(
    click.option("--fuse", is_flag=True, help="Swap sentences and spans between candidates; `tune` fits how."),
    click.option("--fuse-level", type=click.Choice(["sentences", "spans"]), help="How far to fuse; implies --fuse."),
)


def output(what: str, **settings: Any) -> Decorator:
    """Declare `-o`, with what it writes as its help, and any further settings of click's."""
    return click.option("-o", "--output", metavar="FILE", help=what, **settings)


def example(*commands: str) -> str:
    """Give the end of a help page, which shows the commands."""
    return "\b\nExample:\n" + "\n".join(f"  sysselect {command}" for command in commands)

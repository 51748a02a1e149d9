"""Training the resources that features can use: a language model, a translation table and a grammar."""

import os
from collections.abc import Sequence

from sysselect.api.opening import check_outputs
from sysselect.features import parsing
from sysselect.features.exceptions import InputError
from sysselect.features.models import ibm1, kneser_ney
from sysselect.formats import atomic_output
from sysselect.formats.options import PathLike, listed
from sysselect.formats.output_kinds import GRAMMAR, LANGUAGE_MODEL, LEXICON
from sysselect.formats.training_text import read_training_text, write_lines
from sysselect.progress import counted, log

# KenLM, which reads the model, is built for these orders.
LM_ORDERS = range(2, 7)


def train_lm(
    text: PathLike,
    output: PathLike,
    *,
    order: int = kneser_ney.DEFAULT_ORDER,
    language: str | None = None,
    tokenize: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """Estimate an interpolated modified Kneser-Ney language model (Chen and Goodman 1998), for the option `lm`.

    Args:
        text: A file in the target language, with a sentence on each line.
        output: Where to write the ARPA file.
        order: The length of the longest n-grams, from 2 to 6.
        language: The target language or the pair, which picks the tokeniser.
        tokenize: One of sacrebleu's tokenisers, in place of the language's.
        encoding: That of the text.
    """
    if order not in LM_ORDERS:
        raise InputError(f"the order must be from {LM_ORDERS[0]} to {LM_ORDERS[-1]}")
    check_outputs({LANGUAGE_MODEL: output}, [text])
    [tokens] = read_training_text([os.fspath(text)], language, tokenize, encoding)
    trained = kneser_ney.estimate(tokens, order)
    write_lines(os.fspath(output), trained.arpa())
    log.info(
        f"Wrote {counted(len(trained.model.keys), 'n-gram')} from {counted(len(tokens.ids), 'token')} to {output}."
    )


def train_ibm1(
    source: PathLike,
    target: PathLike,
    output: PathLike,
    *,
    iterations: int = ibm1.ITERATIONS,
    language: str | None = None,
    tokenize: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """Train IBM Model 1 (Brown et al. 1993) in both directions, for the option `ibm1`.

    Args:
        source: The source side of a parallel corpus, with a sentence on each line.
        target: Its target side.
        output: Where to write the table.
        iterations: How many rounds of expectation maximisation to run.
        language: The pair, which picks the tokenisers.
        tokenize: One of sacrebleu's tokenisers for the target, in place of the language's.
        encoding: That of both files.
    """
    if iterations < 1:
        raise InputError("training needs at least one iteration")
    check_outputs({LEXICON: output}, [source, target])
    sources, targets = read_training_text([os.fspath(source), os.fspath(target)], language, tokenize, encoding)
    lexicon = ibm1.train_ibm1(sources, targets, iterations)
    write_lines(os.fspath(output), lexicon.lines())
    pairs = counted(len(lexicon.sources), "word pair")
    log.info(f"Wrote {pairs} from {counted(len(sources), 'sentence pair')} to {output}.")


def train_grammar(trees: Sequence[PathLike] | PathLike, output: PathLike) -> None:
    """Induce a PCFG, for the option `parser="pcfg:FILE"`.

    Args:
        trees: The files of a bracketed treebank.
        output: Where to write the grammar.
    """
    check_outputs({GRAMMAR: output}, listed(trees))
    data = parsing.train_grammar(listed(trees)).to_bytes()
    with atomic_output(os.fspath(output)) as file:
        file.write(data)
    log.info(f"Wrote {output}; use it with --parser pcfg:{output}")

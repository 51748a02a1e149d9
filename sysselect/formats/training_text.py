"""Reading a corpus to train on as tokens, without holding its text."""

from collections.abc import Iterable, Sequence
from itertools import islice

from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.features.text.languages import default_tokenizer, language_by_script
from sysselect.features.text.tags import parse_languages, primary_language
from sysselect.features.text.tokenizers import tokenize as tokenize_texts
from sysselect.features.text.tokens import Tokens, join_tokens
from sysselect.formats import atomic_output, read_lines

LINES_AT_ONCE = 50_000


def _read(path: str, language: str | None, tokenizer: str | None, encoding: str) -> Tokens:
    lines = map(plain_form, read_lines(path, encoding))
    parts = []
    while batch := list(islice(lines, LINES_AT_ONCE)):
        tokenizer = tokenizer or default_tokenizer(language or language_by_script(batch))
        parts.append(tokenize_texts(batch, tokenizer))
    if not any(len(part.ids) for part in parts):
        raise InputError(f"{path} has no text")
    return join_tokens(parts)


def read_training_text(
    paths: Sequence[str], language: str | None = None, tokenize: str | None = None, encoding: str = "utf-8"
) -> list[Tokens]:
    """Read the `paths` of a target text, or of a source and a target, and tokenise them as the features will.

    The other arguments are the options of those names.
    """
    source, target = map(primary_language, parse_languages(language))
    sides = [_read(path, source, None, encoding) for path in paths[:-1]]
    sides.append(_read(paths[-1], target, tokenize, encoding))
    if len(sides[0]) != len(sides[-1]):
        raise InputError(f"{paths[0]} has {len(sides[0]):,} lines and {paths[-1]} has {len(sides[-1]):,}")
    return sides


def write_lines(path: str, lines: Iterable[str]) -> None:
    """Write lines that have their own ends to a path, in batches."""
    remaining = iter(lines)
    with atomic_output(path) as file:
        while batch := "".join(islice(remaining, LINES_AT_ONCE)):
            file.write(batch.encode())

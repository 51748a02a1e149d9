"""The options that the API and the command line share, and the settings that they give."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypedDict, TypeGuard

from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings

PathLike = str | os.PathLike[str]
Lines = PathLike | Sequence[str]
"""A file, or its segments."""
Languages = tuple[str | None, str | None]
"""The tags of the source and the target language."""
Feature = Callable[[str, str | None], float]
"""Gives a number for a candidate and its source."""
Scores = PathLike | Mapping[str, Sequence[float | None]] | Feature
"""A table's file, a list for each system with a value for each segment, or a function."""


class ScoringOptions(TypedDict, total=False):
    """The options that say how candidates are scored."""

    language: str | None
    """A pair such as `en-de`, or the target language alone."""
    encoding: str
    """That of all the input files."""
    tokenize: str | None
    """One of sacrebleu's tokenisers."""
    lm: Sequence[PathLike] | PathLike
    """ARPA or KenLM files."""
    ibm1: Sequence[PathLike] | PathLike
    """One translation table, or one for each direction."""
    parser: str | None
    """`pcfg`, `pcfg:FILE`, `benepar:NAME` or `spacy:NAME`."""
    source_parser: str | None
    embeddings: str | None
    """The name or the folder of a sentence-transformers model."""
    glossary: PathLike | Mapping[str, str | Sequence[str]] | Sequence[Mapping[str, object]] | None
    """A table or a TBX file, the translations of each term, or a table's rows as dicts."""
    memory: Sequence[PathLike] | PathLike | None
    """Translation memories: TMX, tables or bilingual files."""
    weights: Mapping[str, float] | None
    """The user's trust in some systems, where 1 is usual."""
    placeholder: Sequence[str] | str
    """Regular expressions for the user's own placeholders."""
    guards: bool
    """False lets broken candidates vote and win."""
    verbatim: bool
    """True turns mending off."""


class Options(ScoringOptions, total=False):
    """The options of every function that reads systems' outputs."""

    source: Lines | None
    documents: Lines | None
    """The id of each segment's document."""
    candidates: int | None
    """How many lines of the one system file belong to each segment."""
    scores: Mapping[str, Scores] | None
    """The user's own scores for the candidates, by name."""


def is_path(value: object) -> TypeGuard[PathLike]:
    """Tell one path from a list of things."""
    return isinstance(value, str | os.PathLike)


def listed(value: Any) -> list[Any]:
    """Give an option that takes one string or path, or several, as a list."""
    if value is None:
        return []
    return [value] if is_path(value) else list(value)


def check_option_names(options: Mapping[str, Any], allowed: Any) -> None:
    """Refuse a keyword that is not in the `allowed` TypedDict, as Python would for a plain argument."""
    if unknown := options.keys() - allowed.__optional_keys__:
        raise TypeError(f"unexpected option {min(unknown)!r}")


def _pattern(expression: str) -> str:
    try:
        # Python warns that "[[" may mean something else one day, which is of no use beside an error.
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            pattern = re.compile(expression)
    except (re.error, TypeError) as error:
        raise InputError(f"--placeholder {expression!r} is not a regular expression: {error}") from error
    if pattern.match(""):
        raise InputError(f"--placeholder {expression!r} matches the empty text")
    return expression


def _memory_paths(memory: object) -> tuple[str, ...]:
    paths: list[Any] = listed(memory) if is_path(memory) or isinstance(memory, Sequence | Iterator | None) else [memory]
    if not all(map(is_path, paths)):
        raise InputError("the memory must be a file's path, or a list of them")
    return tuple(map(os.fspath, paths))


def settings_of(options: ScoringOptions) -> Settings:
    """Give the settings that the options state, other than the languages and the glossary, which wait for the files."""
    if not isinstance(options.get("weights") or {}, Mapping):
        raise InputError("the weights must map systems' names to numbers")
    return Settings(
        tokenizer=options.get("tokenize") or "",
        lm=tuple(map(os.fspath, listed(options.get("lm")))),
        ibm1=tuple(map(os.fspath, listed(options.get("ibm1")))),
        parser=options.get("parser"),
        source_parser=options.get("source_parser"),
        embeddings=options.get("embeddings"),
        memory=_memory_paths(options.get("memory")),
        memory_encoding=options.get("encoding", "utf-8") if options.get("memory") else Settings.memory_encoding,
        weights={name: float(weight) for name, weight in (options.get("weights") or {}).items()},
        guards=options.get("guards", True),
        placeholders=tuple(map(_pattern, listed(options.get("placeholder")))),
        verbatim=options.get("verbatim", False),
    )

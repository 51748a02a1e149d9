"""The input options that the API and the command line share, and opening them."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.formats import InputPaths, dataset_from_lists, open_dataset, read_glossary, read_lines

PathLike = str | os.PathLike[str]
Lines = PathLike | Sequence[str]
"""A file, or its segments."""
Systems = Mapping[str, Lines] | Sequence[PathLike] | PathLike
"""Lines by system name, or files as the command line takes them."""
Feature = Callable[[str, str | None], float]
"""A number for a candidate and its source."""


class Options(TypedDict, total=False):
    source: Lines | None
    documents: Lines | None
    language: str | None
    encoding: str
    candidates: int | None
    tokenize: str | None
    scores: Mapping[str, PathLike | Feature]
    lm: Sequence[PathLike] | PathLike
    ibm1: Sequence[PathLike] | PathLike
    parser: str | None
    source_parser: str | None
    embeddings: str | None
    glossary: PathLike | Mapping[str, str] | None
    weights: Mapping[str, float]
    guards: bool


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _listed(value: Any) -> list[Any]:
    return [value] if _is_path(value) else list(value)


def _reference_sets(references: Sequence[Lines] | Lines) -> list[Lines]:
    """A list of strings is one set of references, unless each of them names a file."""
    given = _listed(references)
    if given and all(isinstance(each, str) for each in given) and not isinstance(references, str):
        return given if all(os.path.exists(each) for each in given) else [given]  # noqa: PTH110
    return given


def _open(systems: Systems, references: Sequence[Lines], options: Mapping[str, Any], known: Sequence[str]) -> Dataset:
    source, documents = options.get("source"), options.get("documents")
    language, encoding = options.get("language"), options.get("encoding", "utf-8")
    tables = {name: str(each) for name, each in options.get("scores", {}).items() if not callable(each)}
    outputs = list(systems.values()) if isinstance(systems, Mapping) else _listed(systems)
    if all(_is_path(each) for each in (*outputs, *references, source or "", documents or "")):
        files = (
            [f"{name}={path}" for name, path in systems.items()]
            if isinstance(systems, Mapping)
            else list(map(str, outputs))
        )
        source, documents = (None if each is None else str(each) for each in (source, documents))
        inputs = InputPaths(
            files, source, list(map(str, references)), documents, language, encoding, options.get("candidates"), tables
        )
        return open_dataset(inputs, known)
    if not isinstance(systems, Mapping):
        raise InputError("with lists of segments, give the systems by name, as in {'deepl': [...], 'google': [...]}")
    if tables or options.get("candidates"):
        raise InputError("`candidates` and files of scores go with files; with lists, give scores as functions")

    def lines(value: Any) -> Any:
        return list(read_lines(value, encoding)) if _is_path(value) else value

    texts = {name: lines(each) for name, each in systems.items()}
    return dataset_from_lists(texts, lines(source), [lines(each) for each in references], lines(documents), language)


def _with_features(dataset: Dataset, features: Mapping[str, Feature]) -> Dataset:
    def segments() -> Iterator[Segment]:
        for segment in dataset.segments():
            values = {
                name: [float(each(text, segment.source)) for text in segment.texts] for name, each in features.items()
            }
            yield replace(segment, scores={**segment.scores, **values})

    return replace(dataset, segments=segments) if features else dataset


def open_input(
    systems: Systems, references: Sequence[Lines] | Lines, options: Mapping[str, Any], known_systems: Sequence[str] = ()
) -> tuple[Dataset, Settings]:
    """`options` are Options; `known_systems` are a model's, which files are matched to by their paths."""
    if unknown := set(options) - Options.__optional_keys__:
        raise TypeError(f"unexpected option {min(unknown)!r}")
    dataset = _open(systems, _reference_sets(references), options, known_systems)
    glossary = options.get("glossary") or {}
    terms = (
        glossary.items()
        if isinstance(glossary, Mapping)
        else read_glossary(Path(glossary), options.get("encoding", "utf-8"))
    )
    settings = Settings(
        tokenizer=options.get("tokenize") or "",
        lm=tuple(map(str, _listed(options.get("lm", ())))),
        ibm1=tuple(map(str, _listed(options.get("ibm1", ())))),
        parser=options.get("parser"),
        source_parser=options.get("source_parser"),
        embeddings=options.get("embeddings"),
        glossary=tuple(terms),
        weights={name: float(weight) for name, weight in options.get("weights", {}).items()},
        guards=options.get("guards", True),
    )
    others = [*settings.lm, *settings.ibm1, *([] if isinstance(glossary, Mapping) else [glossary])]
    dataset = replace(dataset, paths=(*dataset.paths, *map(Path, others)))
    return _with_features(
        dataset, {name: each for name, each in options.get("scores", {}).items() if callable(each)}
    ), settings

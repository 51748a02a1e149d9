"""Settling the settings of a run: languages, the tokeniser, and the outside files that a model depends on."""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from sysselect.dataset import Dataset
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer, language_by_script
from sysselect.features.text.tags import primary_language

FLAGS = {
    "lm": "--lm",
    "ibm1": "--ibm1",
    "parser": "--parser",
    "source_parser": "--source-parser",
    "embeddings": "--embeddings",
}


def complete(settings: Settings, dataset: Dataset, corpus: Corpus) -> Settings:
    """Fill in the languages from the files or else from the script, choose the tokeniser, and check the rest."""
    source = (
        settings.source_tag
        or settings.source_language
        or dataset.source_language
        or language_by_script(corpus.sources or ())
    )
    target = (
        settings.target_tag or settings.target_language or dataset.target_language or language_by_script(corpus.plain)
    )
    for name, weight in settings.weights.items():
        if name not in corpus.names:
            raise InputError(f"--weight names {name}, but the systems are {', '.join(corpus.names) or 'unnamed'}")
        if not 0 <= weight < math.inf:
            raise InputError(f"the weight of {name} must be a number of at least 0")
    for flag, given in (
        ("--glossary", settings.glossary),
        ("--ibm1", settings.ibm1),
        ("--source-parser", settings.source_parser),
    ):
        if given and corpus.sources is None:
            raise InputError(f"{flag} needs the source (-s)")
    for path in (*settings.lm, *settings.ibm1):
        if not Path(path).is_file():
            raise InputError(f"{path}: there is no such file")
    tokenizer = settings.tokenizer or default_tokenizer(primary_language(target))
    return replace(
        settings,
        source_language=primary_language(source),
        target_language=primary_language(target),
        source_tag=source,
        target_tag=target,
        tokenizer=tokenizer,
    )


def with_paths(settings: Settings, change: Callable[[str], str]) -> Settings:
    """The settings with each path of an outside file or folder changed. Names of installed models stay."""

    def path_or_name(text: str) -> str:
        return (
            change(text)
            if text and ("/" in text or "." in text) and (Path(text).is_absolute() or Path(text).exists())
            else text
        )

    def parser(spec: str | None) -> str | None:
        kind, colon, name = (spec or "").partition(":")
        return spec and kind + colon + (change(name) if kind == "pcfg" and name else path_or_name(name))

    return replace(
        settings,
        lm=tuple(map(change, settings.lm)),
        ibm1=tuple(map(change, settings.ibm1)),
        parser=parser(settings.parser),
        source_parser=parser(settings.source_parser),
        embeddings=settings.embeddings and path_or_name(settings.embeddings),
    )


def paths_of(settings: Settings) -> list[str]:
    paths: list[str] = []

    def note(path: str) -> str:
        paths.append(path)
        return path

    with_paths(settings, note)
    return paths


def fingerprint(path: str) -> str:
    """The SHA-256 of a file, or of all the files in a folder."""
    digest = hashlib.sha256()
    for file in sorted(Path(path).rglob("*")) if Path(path).is_dir() else [Path(path)]:
        if not file.is_dir() and file.suffix != ".pyc":
            with file.open("rb") as data:
                digest.update(hashlib.file_digest(data, "sha256").digest())
    return digest.hexdigest()


def for_storing(settings: Settings) -> tuple[Settings, dict[str, str]]:
    """The settings as a model keeps them, without what belongs to one run, and the hash of each outside file."""
    kept = replace(with_paths(settings, lambda path: str(Path(path).absolute())), glossary=(), weights={}, guards=True)
    return kept, {path: fingerprint(path) for path in paths_of(kept)}


def under_model(given: Settings, tuned: Settings, fingerprints: Mapping[str, str], dataset: Dataset) -> Settings:
    """The settings that a model was tuned with. A resource may be given again where it has moved."""
    pairs = [
        (primary_language(dataset.source_language), tuned.source_language),
        (primary_language(dataset.target_language), tuned.target_language),
    ]
    for now, then in [*pairs, (given.tokenizer, tuned.tokenizer)]:
        if now and then and now != then:
            raise InputError(f"the model was tuned for {then}, not {now}; tune again for these files")
    moved = {name: getattr(given, name) for name in FLAGS if getattr(given, name)}
    settings = replace(tuned, **moved, glossary=given.glossary, weights=given.weights, guards=given.guards)
    for name in moved:
        blank = [getattr(with_paths(each, lambda _: ""), name) for each in (settings, tuned)]
        if blank[0] != blank[1] or not getattr(tuned, name):
            raise InputError(f"the model was not tuned with this {FLAGS[name]}; tune again with it")
    for now, then in zip(paths_of(settings), paths_of(tuned), strict=True):
        if not Path(now).exists():
            raise InputError(f"the model was tuned with {then}, which is absent; name its new place with its option")
        if fingerprint(now) != fingerprints[then]:
            raise InputError(f"{now} is not the file that the model was tuned with; restore it or tune again")
    return settings

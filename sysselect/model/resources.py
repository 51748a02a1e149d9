"""The outside resources that a model depends on: their paths, their fingerprints, and who may start them."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import file_cache, files_in
from sysselect.features.settings import Settings
from sysselect.features.text.tags import fuller_tag, same_language
from sysselect.formats import check_output
from sysselect.formats.options import Languages
from sysselect.formats.output_kinds import model_kind

OPTIONS = {
    "lm": "--lm",
    "ibm1": "--ibm1",
    "parser": "--parser",
    "source_parser": "--source-parser",
    "embeddings": "--embeddings",
}
"""The settings that name a resource, with their options."""
RUN_SETTINGS = ("glossary", "weights", "guards", "placeholders", "verbatim", "memory_index", "memory_held_out")
"""The settings that belong to one run, which a model neither keeps nor brings."""
# Our own grammars are plain data. The other parsers' models are packages or pickles, and loading one runs it.
DATA_PARSER = "pcfg"
# sacrebleu's other tokenisers download a model on first use.
OFFLINE_TOKENIZERS = ("", "13a", "zh", "char", "none", "intl", "ja-mecab", "ko-mecab")


def with_paths(settings: Settings, change: Callable[[str], str]) -> Settings:
    """Apply a change to each path of an outside file or folder in the settings. Names of installed models stay.

    These are the files that scoring reads, so a translation memory is there as its index.
    """

    def path_or_name(text: str) -> str:
        spelt_as_path = "/" in text or "." in text
        return change(text) if spelt_as_path and (Path(text).is_absolute() or os.path.exists(text)) else text  # noqa: PTH110

    def parser(spec: str) -> str:
        backend, _, name = spec.partition(":")
        if not name:
            return spec
        return f"{backend}:{change(name) if backend == DATA_PARSER else path_or_name(name)}"

    return replace(
        settings,
        lm=tuple(map(change, settings.lm)),
        ibm1=tuple(map(change, settings.ibm1)),
        parser=settings.parser and parser(settings.parser),
        source_parser=settings.source_parser and parser(settings.source_parser),
        embeddings=settings.embeddings and path_or_name(settings.embeddings),
        memory_index=settings.memory_index and change(settings.memory_index),
    )


def paths_of(settings: Settings) -> list[str]:
    """List the outside files and folders that the settings name."""
    paths: list[str] = []

    def note(path: str) -> str:
        paths.append(path)
        return path

    with_paths(settings, note)
    return paths


@file_cache
def fingerprint(path: str) -> str:
    """Give the SHA-256 of a file, or of all the files in a folder."""
    digest = hashlib.sha256()
    try:
        for file in files_in(path):
            with file.open("rb") as data:
                digest.update(hashlib.file_digest(data, "sha256").digest())
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    return digest.hexdigest()


def languages_of(dataset: Dataset, settings: Settings) -> Languages:
    """Give the source's and the target's tag: the `dataset`'s, or those of a model's `settings` where they say more."""
    return (
        fuller_tag(dataset.source_language, settings.source_tag or settings.source_language),
        fuller_tag(dataset.target_language, settings.target_tag or settings.target_language),
    )


def _with_run_settings(settings: Settings, of_run: Settings) -> Settings:
    return replace(settings, **{name: getattr(of_run, name) for name in RUN_SETTINGS})


def _kind_of(resource: str, settings: Settings) -> object:
    """Give what a resource's setting says apart from its paths: the back end, the name or the number of files."""
    return getattr(with_paths(settings, lambda _: ""), resource)


def _absolute(path: str) -> str:
    return str(Path(path).absolute())


def for_storing(settings: Settings) -> dict[str, Any]:
    """Give the fields of a Dependent that was fitted with these settings."""
    absolute = replace(with_paths(settings, _absolute), memory=tuple(sorted(map(_absolute, settings.memory))))
    kept = _with_run_settings(absolute, Settings())
    return {"settings": kept, "fingerprints": {path: fingerprint(path) for path in (*paths_of(kept), *kept.memory)}}


def active_resources(settings: Settings) -> dict[str, str]:
    """Give the settings whose loading may fetch or run something, each with the option that names it."""
    active = {
        name: f"{OPTIONS[name]} {spec}"
        for name, spec in (("parser", settings.parser), ("source_parser", settings.source_parser))
        if spec and spec.partition(":")[0] != DATA_PARSER
    }
    if settings.embeddings:
        active["embeddings"] = f"{OPTIONS['embeddings']} {settings.embeddings}"
    if settings.tokenizer not in OFFLINE_TOKENIZERS:
        active["tokenizer"] = f"--tokenize {settings.tokenizer}"
    return active


@dataclass(frozen=True, kw_only=True)
class Dependent:
    """What every kind of model has: the settings that it was fitted with, and a file to be kept in."""

    kind: ClassVar[str]

    settings: Settings = field(default_factory=Settings)
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    """The hash of each outside resource, by path."""
    from_file: bool = False
    """Whether it was read from a file, so that the user has not named the resources in its settings."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a path, which may not be one of its own resources."""
        # Storage imports every feature group, which a command without a model must not wait for.
        from sysselect.model.storage import store

        check_output(os.fspath(path), map(Path, self.fingerprints), kind=model_kind(self.kind))
        store(replace(self, from_file=False), self.kind, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read the model at a path. That runs no code, and fetches nothing."""
        from sysselect.model.storage import restore

        return restore(Path(path), cls.kind, cls.from_data)

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Build the model from a file's plain data."""
        from sysselect.model.checks import require
        from sysselect.model.storage import as_type

        model = as_type(data, cls)
        absolute = [path for path in paths_of(model.settings) if Path(path).is_absolute()]
        require(model.fingerprints.keys() >= set(absolute), "it lacks the fingerprint of a resource")
        return replace(model, from_file=True)

    def languages_for(self, dataset: Dataset) -> Languages:
        """Give the source and the target language of a run on a dataset: the dataset's, or else the model's."""
        return languages_of(dataset, self.settings)

    def settings_for(self, given: Settings, dataset: Dataset) -> Settings:
        """Give the settings for running on a dataset: the model's own, with those `given` that belong to the run.

        A resource may be given again where it has moved. One that could fetch or run something must be.
        """
        self._check_languages(given, dataset)
        unnamed = [option for name, option in active_resources(self.settings).items() if not getattr(given, name)]
        if self.from_file and unnamed:
            raise InputError(
                f"the model was tuned with {' '.join(unnamed)}, which may download or run code; "
                "to allow that, give it again"
            )
        moved = {name: getattr(given, name) for name in OPTIONS if getattr(given, name)}
        settings = _with_run_settings(replace(self.settings, **moved), given)
        for name in moved:
            if not getattr(self.settings, name) or _kind_of(name, settings) != _kind_of(name, self.settings):
                raise InputError(f"the model was not tuned with this {OPTIONS[name]}; tune again with it")
        for now, then in zip(paths_of(settings), paths_of(self.settings), strict=True):
            self._check_resource(now, then, named=now in paths_of(given))
        return self._with_memory(settings, given)

    def _with_memory(self, settings: Settings, given: Settings) -> Settings:
        """A team's memory grows daily, and no weight depends on its content, so it may change or be replaced."""
        if given.memory:
            return replace(settings, memory=given.memory, memory_encoding=given.memory_encoding)
        for path in settings.memory:
            if not os.path.isfile(path):  # noqa: PTH113
                raise InputError(f"the model was tuned with {path}, which is absent; name its new place with --memory")
        return settings

    def _check_languages(self, given: Settings, dataset: Dataset) -> None:
        tuned = self.settings
        for now, then in (
            (dataset.source_language, tuned.source_tag or tuned.source_language),
            (dataset.target_language, tuned.target_tag or tuned.target_language),
        ):
            if now and then and not same_language(now, then):
                raise InputError(f"the model was tuned for {then}, not {now}; tune again for these files")
        if given.tokenizer and tuned.tokenizer and given.tokenizer != tuned.tokenizer:
            raise InputError(f"the model was tuned with the tokeniser {tuned.tokenizer}, not {given.tokenizer}")

    def _check_resource(self, now: str, then: str, named: bool) -> None:
        """Only the user may name a folder: a model file could name one that takes hours to read."""
        may_be_folder = named or not self.from_file
        if not (os.path.isfile(now) or (may_be_folder and os.path.isdir(now))):  # noqa: PTH112, PTH113
            raise InputError(f"the model was tuned with {then}, which is absent; name its new place with its option")
        if fingerprint(now) != self.fingerprints.get(then):
            raise InputError(f"{now} is not the file that the model was tuned with; restore it or tune again")

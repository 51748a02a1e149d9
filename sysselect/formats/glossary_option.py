"""The option `glossary`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import file_cache
from sysselect.features.settings import Settings
from sysselect.formats import read_glossary
from sysselect.formats.options import Languages, ScoringOptions, is_path


@file_cache
def _glossary_in(path: Path, encoding: str, languages: Languages) -> tuple[tuple[str, str], ...]:
    return tuple(read_glossary(path, encoding, languages))


def with_glossary(settings: Settings, options: ScoringOptions, languages: Languages) -> Settings:
    """Add the terms of the options' glossary to the settings. Of a table, they are in the columns of the languages."""
    glossary = options.get("glossary")
    if glossary is None:
        return settings
    if is_path(glossary):
        return replace(settings, glossary=_glossary_in(Path(glossary), options.get("encoding", "utf-8"), languages))
    if not isinstance(glossary, Mapping) or not all(
        isinstance(term, str) for pair in glossary.items() for term in pair
    ):
        raise InputError("the glossary must be a path, or map each source term to its translation")
    return replace(settings, glossary=tuple(glossary.items()))

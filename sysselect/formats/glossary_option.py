"""The option `glossary`."""

from collections import deque
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import MAX_RESOURCES, file_cache
from sysselect.features.settings import Glossary, Settings, Term
from sysselect.formats.options import Languages, ScoringOptions, is_path

_NAME = "the glossary"
_USAGE = f"{_NAME} must be a path, map each source term to its translation or a list of them, or be a list of rows"

_recent: deque[tuple[Any, Languages, Glossary]] = deque(maxlen=MAX_RESOURCES)
"""Copies of the dicts and lists that were given last, with their terms. Comparing is far quicker than reading anew."""


def with_glossary(settings: Settings, options: ScoringOptions, languages: Languages) -> Settings:
    """Add to the settings the terms that the options' glossary has for a job's languages."""
    given: Any = options.get("glossary")
    if is_path(given):
        return replace(settings, glossary=_glossary_in(Path(given), options.get("encoding", "utf-8"), languages))
    if given is None or given in ({}, []):
        return settings
    if isinstance(given, Glossary):
        return replace(settings, glossary=given)
    for earlier, their_languages, glossary in tuple(_recent):
        if their_languages == languages and earlier == given:
            return replace(settings, glossary=glossary)
    if isinstance(given, Mapping):
        glossary = _of_mapping(given)
        _recent.append(({source: copy(targets) for source, targets in given.items()}, languages, glossary))
    else:
        glossary = _of_rows(given, languages)
        _recent.append((list(map(dict, given)), languages, glossary))
    return replace(settings, glossary=glossary)


@file_cache
def _glossary_in(path: Path, encoding: str, languages: Languages) -> Glossary:
    from sysselect.formats.glossary import read_glossary

    return read_glossary(path, encoding, languages)


def _of_mapping(translations: Mapping[Any, Any]) -> Glossary:
    from sysselect.formats.glossary import glossary_of

    terms = []
    for source, targets in translations.items():
        for target in targets if isinstance(targets, list | tuple) and targets else [targets]:
            if not all(isinstance(each, str) and each.strip() for each in (source, target)):
                raise InputError(f"{_USAGE}; it has {source!r:.40}: {targets!r:.40}")
            terms.append(Term(source.strip(), target.strip()))
    return glossary_of(terms, (None, None), _NAME)


def _of_rows(rows: Any, languages: Languages) -> Glossary:
    """Read dicts as the rows of a table, whose columns are their keys."""
    from sysselect.formats.glossary import glossary_of
    from sysselect.formats.term_table import columns_of, terms_in

    if not isinstance(rows, Sequence) or not all(isinstance(row, Mapping) for row in rows):
        raise InputError(f"{_USAGE}, each a dict")
    header = list(dict.fromkeys(name for row in rows for name in row))
    columns = columns_of(list(map(str, header)), languages, _NAME)
    if not columns:
        raise InputError(f"the rows of {_NAME} need the keys source and target, or those of two languages")
    cells = [["" if row.get(name) is None else str(row[name]) for name in header] for row in rows]
    return glossary_of(*terms_in(list(enumerate(cells, 1)), columns, languages, f"{_NAME}, row "), _NAME)

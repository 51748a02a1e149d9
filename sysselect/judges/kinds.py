"""The list of the kinds of judge, and the opening of one from what the user wrote."""

import os
from collections.abc import Callable
from importlib import import_module

from sysselect.features.exceptions import InputError
from sysselect.judges.backend import Languages
from sysselect.judges.function import FunctionBackend
from sysselect.judges.judge import Judge

FORMS = {"command": "command:CMD", "comet": "comet:MODEL", "metricx": "metricx:MODEL", "llm": "llm:MODEL@URL"}
"""Each kind is a module of this package with `open_backend(argument, languages)`, imported when it is named."""


def open_judge(
    spec: str | Callable[[str, str | None], float], source_language: str | None, target_language: str | None
) -> Judge:
    """Make the judge that `spec` names. Nothing is started or contacted before the first text that the cache lacks.

    `spec` has one of the FORMS, or is a function that scores a translation, given that text and its source or None.
    `source_language` and `target_language` are language tags, or None where they are unknown.
    """
    if callable(spec):
        return Judge(FunctionBackend(spec))
    kind, _, argument = str(spec).partition(":")
    if kind not in FORMS and os.path.isfile(spec):  # noqa: PTH113, since Path's own raises for a long name
        raise InputError(f"write a table of scores as file:{spec}, and a program as command:{spec}")
    if kind not in FORMS:
        # The spec is not repeated, since a mistyped one may hold a key.
        raise InputError(f"unknown kind of judge; the forms are file:SCORES.tsv, {', '.join(FORMS.values())}")
    if not argument.strip():
        raise InputError(f"the {kind} judge is incomplete; write it as {FORMS[kind]}")
    module = import_module(f"sysselect.judges.{kind}")
    return Judge(module.open_backend(argument.strip(), Languages(source_language, target_language)))

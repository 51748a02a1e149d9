"""Choosing a back end by name. Each is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import file_cache
from sysselect.features.parsing.grammar import load_grammar
from sysselect.features.parsing.interface import Parser
from sysselect.features.text.languages import UNSPACED_LANGUAGES

if TYPE_CHECKING:
    from sysselect.features.parsing.dependencies import SpacyParser

SHIPPED_GRAMMAR = Path(__file__).parent / "fitted" / "english.json.gz"

_BACK_ENDS = ("pcfg", "benepar", "spacy")
_MULTILINGUAL = "xx"
"""This is the language that spaCy gives to a pipeline for many languages."""

AnyParser = TypeVar("AnyParser", bound=Parser)


def load_parser(spec: str, language: str | None) -> Parser:
    """Load the parser that `spec` names: `pcfg`, `pcfg:FILE`, `benepar:NAME_OR_PATH` or `spacy:NAME_OR_PATH`.

    A parser that is known not to suit `language` is refused. It is loaded again only when its files have changed.
    Several threads may load and use it at once.
    """
    backend, _, model = spec.partition(":")
    if spec != "pcfg" and not (backend in _BACK_ENDS and model):
        raise InputError(f"unknown parser {spec!r}; use pcfg, pcfg:FILE, benepar:NAME_OR_PATH or spacy:NAME_OR_PATH")
    language = language and language.replace("_", "-").partition("-")[0].lower()
    if backend == "spacy":
        parser = _load_once(_load_spacy, model)
        if language and parser.language not in (language, _MULTILINGUAL):
            raise InputError(f"{spec} parses {parser.language}, but the text is {language}")
        return parser
    if language in UNSPACED_LANGUAGES:
        raise InputError(f"{spec} needs spaces between words, which {language} lacks; use spacy:NAME")
    if spec == "pcfg" and language and language != "en":
        raise InputError(
            f"the shipped grammar is English, not {language}; use spacy:NAME, benepar:NAME, or pcfg:FILE"
            " with a grammar from: sysselect train grammar TREES... -o FILE"
        )
    if backend == "benepar":
        return _load_once(_load_benepar, model)
    return _load_once(_load_pcfg, model or str(SHIPPED_GRAMMAR))


@file_cache
def _load_once(load: Callable[[str], AnyParser], model: str) -> AnyParser:
    """Load under the one lock of this cache, so that two threads never import the back ends' libraries at once."""
    return load(model)


def _load_pcfg(path: str) -> Parser:
    from sysselect.features.parsing.pcfg import PcfgParser

    return PcfgParser(load_grammar(path))


def _load_benepar(model: str) -> Parser:
    from sysselect.features.parsing.neural import BeneparParser

    return BeneparParser(model)


def _load_spacy(model: str) -> SpacyParser:
    from sysselect.features.parsing.dependencies import SpacyParser

    return SpacyParser(model)

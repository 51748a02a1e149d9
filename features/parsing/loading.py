"""Choosing a back end by name. Each is imported only when it is asked for."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sysselect.features.exceptions import InputError
from sysselect.features.parsing.grammar import load_grammar
from sysselect.features.parsing.interface import Parser
from sysselect.features.text.languages import UNSPACED_LANGUAGES

if TYPE_CHECKING:
    from sysselect.features.parsing.dependencies import SpacyParser

SHIPPED_GRAMMAR = Path(__file__).parent / "fitted" / "english.json.gz"

_MULTILINGUAL = "xx"


def load_parser(spec: str, language: str | None) -> Parser:
    """The parser `pcfg`, `pcfg:FILE`, `benepar:NAME_OR_PATH` or `spacy:NAME_OR_PATH`, loaded once a process.

    A parser that is known not to suit `language` is refused.
    """
    backend, _, model = spec.partition(":")
    if spec != "pcfg" and not (backend in ("pcfg", "benepar", "spacy") and model):
        raise InputError(f"unknown parser {spec!r}; use pcfg, pcfg:FILE, benepar:NAME_OR_PATH or spacy:NAME_OR_PATH")
    language = language and language.replace("_", "-").partition("-")[0].lower()
    if backend == "spacy":
        parser = _load_spacy(model)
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
    return _load_pcfg(model or SHIPPED_GRAMMAR) if backend == "pcfg" else _load_benepar(model)


@cache
def _load_pcfg(path: str | Path) -> Parser:
    from sysselect.features.parsing.pcfg import PcfgParser

    return PcfgParser(load_grammar(path))


@cache
def _load_benepar(model: str) -> Parser:
    from sysselect.features.parsing.neural import BeneparParser

    return BeneparParser(model)


@cache
def _load_spacy(model: str) -> SpacyParser:
    from sysselect.features.parsing.dependencies import SpacyParser

    return SpacyParser(model)

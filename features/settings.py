"""What the user says about the languages, and the resources that they bring."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

# So many terms tell nearly any two glossaries apart.
HASHED_TERMS = 16


class TermStatus(StrEnum):
    """Whether a translation is wanted."""

    PREFERRED = auto()
    ADMITTED = auto()
    """It will do, but a preferred one is better."""
    FORBIDDEN = auto()


class Term(NamedTuple):
    """One translation of a source term. A term that is not to be translated is its own translation."""

    source: str
    """It is empty where the target is forbidden in every segment."""
    target: str
    status: TermStatus = TermStatus.PREFERRED
    match_case: bool = False


class Glossary(tuple[Term, ...]):
    """The terms of a run. Its hash is quick, since its index is looked up for every chunk."""

    languages: tuple[str | None, str | None] = (None, None)
    """The tags of the source and the target terms, where its file declares them."""

    def __hash__(self) -> int:
        return hash((len(self), self[:HASHED_TERMS]))


@dataclass(frozen=True)
class Settings:
    """Everything besides the texts that features and guards depend on. A model stores these fields."""

    source_language: str | None = None
    """The language alone, such as `zh`."""
    target_language: str | None = None
    source_tag: str | None = None
    """The language with any script and region that were named, such as `zh-Hant`."""
    target_tag: str | None = None
    tokenizer: str = ""
    """One of sacrebleu's; empty until it is chosen to suit the language."""
    lm: tuple[str, ...] = ()
    ibm1: tuple[str, ...] = ()
    parser: str | None = None
    source_parser: str | None = None
    embeddings: str | None = None
    glossary: tuple[Term, ...] = ()
    memory: tuple[str, ...] = ()
    """The paths of translation memories."""
    memory_encoding: str = "utf-8"
    """That of the memories that do not state their own."""
    memory_index: str | None = None
    """The folder of the memories' index, once the first pass has found or built it."""
    memory_held_out: bool = False
    """Whether the input is a dev set, whose lines must not see their own units in the memory."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """How far the user trusts each system; 1 where they do not say."""
    guards: bool = True
    placeholders: tuple[str, ...] = ()
    """Regular expressions for the user's own placeholders."""
    verbatim: bool = False
    """Whether candidates stay as they came, with no mending."""
    tolerated: int = 0
    """The set of faults that a dev set's references have themselves, and that are therefore no faults."""
    translated_tags: bool = False
    """Whether a dev set's references translate lone words in angle brackets, such as <laugh/>."""

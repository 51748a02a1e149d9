"""What the user says about the languages, and the resources that they bring."""

from collections.abc import Mapping
from dataclasses import dataclass, field

UNSPACED_LANGUAGES = {"zh": "zh", "yue": "zh", "ja": "char", "th": "char", "km": "char", "lo": "char", "my": "char"}


def default_tokenizer(language: str | None) -> str:
    """sacrebleu's tokeniser for a language, among those that need nothing installed."""
    return UNSPACED_LANGUAGES.get(language or "", "13a")


@dataclass(frozen=True)
class Settings:
    source_language: str | None = None
    target_language: str | None = None
    tokenizer: str = ""
    """One of sacrebleu's; empty until it is chosen to suit the language."""
    lm: tuple[str, ...] = ()
    ibm1: tuple[str, ...] = ()
    parser: str | None = None
    source_parser: str | None = None
    embeddings: str | None = None
    glossary: tuple[tuple[str, str], ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict)
    """How far the user trusts each system; 1 where they do not say."""
    guards: bool = True
    translated_tags: bool = False
    """Whether a dev set's references translate lone words in angle brackets, such as <laugh/>."""

"""Telling which language a text is in, with py3langid's model, which is loaded on first use."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from sysselect.features.disk_cache import Arrays, cache_folder, cached_arrays
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import script_of

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# So many characters tell a language as well as more would.
MAX_CHARACTERS = 1_000

_KIN = (
    {"bs", "hr", "sr"},
    {"id", "ms"},
    {"nb", "nn", "no"},
    {"xh", "zu"},
    {"nso", "st"},
    {"ar", "ary", "arz"},
    {"en", "pcm"},
    {"an", "es", "ext"},
    {"el", "grc"},
    {"hbo", "he"},
    {"wuu", "yue", "zh"},
    {"ku", "sdh"},
    {"uz", "uzs"},
    {"ltg", "lv"},
)
"""Languages that share so many sentences that a line in one of them cannot be held against another."""
# These are the model's own codes for languages whose standard tags differ.
_CODES = {"fil": "tl", "nb": "no", "ki": "kik", "gn": "gug", "ff": "fuv", "kok": "gom"}
# The model has learnt these languages in two scripts, and the others in their usual one only.
_TWO_SCRIPTS = dict.fromkeys(("bs", "sr", "uz"), ("Cyrl", "Latn"))
_NO_LANGUAGE = "zxx"
_PARTS = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")
_LOADING = Lock()


def kin_of(language: str) -> set[str]:
    """Give a language together with those that cannot be told from it."""
    return next((kin for kin in _KIN if language in kin), {language})


def learnt_scripts(language: str) -> tuple[str, ...]:
    """List the scripts in which the model could know a language. It would take romanised Hindi for something else."""
    usual = script_of(language)
    return _TWO_SCRIPTS.get(language, (usual,) if usual else ())


def _unpack() -> Arrays:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        model = LanguageIdentifier.from_model_file(MODEL_FILE)
    except OSError as error:
        raise InputError(f"the language identifier cannot be unpacked ({error}); set TMPDIR to a folder") from error
    return {name: np.asarray(getattr(model, name)) for name in _PARTS}


@cache
def _load() -> "LanguageIdentifier":
    """Load the model from an unpacked copy, since unpacking takes as long as a small job."""
    from py3langid import __version__
    from py3langid.langid import LanguageIdentifier

    parts = cached_arrays(cache_folder("languages") / f"py3langid-{__version__}", _unpack)
    weights, priors, codes, moves, outputs, rows = (parts[name] for name in _PARTS)
    return LanguageIdentifier(weights, priors, codes.tolist(), moves.data, outputs.data, tk_row=rows.data)


def _identifier() -> "LanguageIdentifier":
    # Without the lock, each thread would load a model of its own.
    with _LOADING:
        return _load()


def is_identifiable(language: str) -> bool:
    """Tell whether the model knows a language. This loads it."""
    return _CODES.get(language, language) in _identifier().nb_classes


@dataclass(frozen=True)
class Identification:
    """How likely a text is in each language."""

    scores: Mapping[str, float]
    """Log probabilities, best first, over the square root of the text's size, which makes all sizes compare."""

    @property
    def language(self) -> str:
        """The likeliest language."""
        return next(iter(self.scores))

    def doubt(self, language: str) -> float:
        """Measure how far a language and its kin fall behind the likeliest one; 0 if the model lacks the language."""
        codes = {_CODES.get(each, each) for each in kin_of(language)}
        best = self.scores[self.language]
        return best - max((self.scores[code] for code in codes if code in self.scores), default=best)


def identify(text: str) -> Identification:
    """Score a text in every language that the model knows."""
    text = text[:MAX_CHARACTERS]
    scale = math.sqrt(len(text.encode(errors="replace")) or 1)
    ranked = _identifier().rank(f" {text} ")
    return Identification({code: score / scale for code, score in ranked if code != _NO_LANGUAGE})


def doubt_about(text: str, language: str) -> float:
    """Measure how far a language falls behind the likeliest one for a text, in half the time if that is itself."""
    likeliest, _ = _identifier().classify(f" {text[:MAX_CHARACTERS]} ")
    return 0.0 if likeliest == language else identify(text).doubt(language)

"""Choose one translation for each segment from the outputs of several MT systems."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# An installed package holds features/ and mert/. In a checkout they lie beside this folder.
if not (Path(__file__).parent / "features").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

from sysselect.features.exceptions import InputError, MissingExtraError, SysselectError

if TYPE_CHECKING:
    from sysselect.api import (
        Combination,
        Model,
        Selection,
        ablate,
        combine,
        evaluate,
        evaluate_human,
        load_model,
        oracle,
        stream,
        tune,
        tune_human,
    )

__version__ = "0.1.0"
__all__ = [
    "Combination",
    "InputError",
    "MissingExtraError",
    "Model",
    "Selection",
    "SysselectError",
    "ablate",
    "combine",
    "evaluate",
    "evaluate_human",
    "load_model",
    "oracle",
    "stream",
    "tune",
    "tune_human",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `--help` need not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module 'sysselect' has no attribute {name!r}")
    return getattr(import_module("sysselect.api"), name)

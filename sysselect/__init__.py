"""Choose one translation for each segment from the outputs of several MT systems."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# An installed package holds features/ and mert/. In a checkout they lie beside this folder.
if not (Path(__file__).parent / "features").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

from sysselect.features.exceptions import InputError, MissingExtraError, SysselectError

if TYPE_CHECKING:
    from sysselect.api.evaluation import error_rates, evaluate, evaluate_human, oracle
    from sysselect.api.qe import correlate_qe, load_qe_model, predict_qe, train_qe
    from sysselect.api.selection import Combination, FlaggedError, combine, combine_to, feature_table, stream
    from sysselect.api.training import train_grammar, train_ibm1, train_lm
    from sysselect.api.tuning import ablate, tune, tune_human, tune_nbest
    from sysselect.qe.model import QeModel
    from sysselect.selection.choices import Selection
    from sysselect.selection.model import Model, load_model
    from sysselect.selection.run import Summary

__version__ = "0.2.0"
__all__ = [
    "Combination",
    "FlaggedError",
    "InputError",
    "MissingExtraError",
    "Model",
    "QeModel",
    "Selection",
    "Summary",
    "SysselectError",
    "ablate",
    "combine",
    "combine_to",
    "correlate_qe",
    "error_rates",
    "evaluate",
    "evaluate_human",
    "feature_table",
    "load_model",
    "load_qe_model",
    "oracle",
    "predict_qe",
    "stream",
    "train_grammar",
    "train_ibm1",
    "train_lm",
    "train_qe",
    "tune",
    "tune_human",
    "tune_nbest",
]
_API_MODULES = ("selection", "evaluation", "tuning", "qe", "training")


def __getattr__(name: str) -> Any:
    """Load only as much of the API as it takes to find a name, so that `--help` need not wait for numba."""
    for module in _API_MODULES if name in __all__ else ():
        if found := getattr(import_module(f"sysselect.api.{module}"), name, None):
            return found
    raise AttributeError(f"module 'sysselect' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

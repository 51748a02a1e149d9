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
    from sysselect.api.nbest import tune_nbest
    from sysselect.api.qe import correlate_qe, load_qe_model, predict_qe, train_qe
    from sysselect.api.selection import Combination, FlaggedError, combine, combine_to, feature_table, stream
    from sysselect.api.training import train_grammar, train_ibm1, train_lm
    from sysselect.api.tuning import ablate, tune, tune_human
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
_NAMES_BY_MODULE = {
    "api.evaluation": ("error_rates", "evaluate", "evaluate_human", "oracle"),
    "api.nbest": ("tune_nbest",),
    "api.qe": ("QeModel", "correlate_qe", "load_qe_model", "predict_qe", "train_qe"),
    "api.training": ("train_grammar", "train_ibm1", "train_lm"),
    "api.tuning": ("ablate", "tune", "tune_human"),
}
_USUAL_MODULE = "api.selection"


def __getattr__(name: str) -> Any:
    """Load only the part of the API that has a name, so that no command waits for the code of another."""
    if name not in __all__:
        raise AttributeError(f"module 'sysselect' has no attribute {name!r}")
    module = next((module for module, names in _NAMES_BY_MODULE.items() if name in names), _USUAL_MODULE)
    return getattr(import_module(f"sysselect.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

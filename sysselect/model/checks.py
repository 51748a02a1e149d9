"""Checking that the parts of a stored model fit together, since kernels index their arrays without any check."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sysselect.features.documents.quest import NGRAM_NAMES, Lookup, QuestResources
from sysselect.features.ensemble import Ensemble
from sysselect.features.groups.ibm1 import HalfLexicons
from sysselect.features.groups.lm import HalfModels
from sysselect.features.guards import Fault
from sysselect.features.guards.norms import Norms
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.features.models.kneser_ney import MARKERS, LanguageModel
from sysselect.features.models.lexicon import Lexicon
from sysselect.features.models.svr import Svr
from sysselect.features.posterior.habits import TALLIES, NgramHabits
from sysselect.features.posterior.model import PosteriorModel
from sysselect.features.posterior.reputation import REPUTATION_SIGNALS, Reputation
from sysselect.features.settings import Settings
from sysselect.features.text.letters import LETTERS
from sysselect.mert.pairwise import GRID_POINTS, NaiveBayes
from sysselect.model.calibration import Calibration, KnownScale

# No fitted number comes near this, and products of such numbers stay finite.
MAX_MAGNITUDE = 1e30
MAX_LM_ORDER = 6


class DamageError(ValueError):
    """A part of a model file is not what a model holds. The reader adds the file's name."""


def require(condition: object, cause: str) -> None:
    """Refuse the model, for a cause, unless a condition holds."""
    if not condition:
        raise DamageError(cause)


def _flat(size: int, *arrays: NDArray) -> bool:
    return all(array.shape == (size,) for array in arrays)


def _within(indices: NDArray, size: int) -> bool:
    return bool(((indices >= 0) & (indices < size)).all())


def _is_fault_set(faults: int) -> bool:
    return 0 <= faults <= ~Fault(0)


def _language_model(model: LanguageModel) -> bool:
    return (
        1 <= model.order <= MAX_LM_ORDER
        and _flat(len(MARKERS), model.marker_keys)
        and _flat(model.keys.size, model.keys, model.probabilities, model.backoffs)
        and len(model.table) >= len(MARKERS)
    )


def _lexicon(lexicon: Lexicon) -> bool:
    entries = lexicon.sources.size
    return (
        _flat(entries, lexicon.sources, lexicon.targets)
        and lexicon.probabilities.shape == (entries, 2)
        and bool((lexicon.probabilities >= 0).all())
        and _within(lexicon.sources, len(lexicon.source_words))
        and _within(lexicon.targets, len(lexicon.target_words))
    )


def _posterior(model: PosteriorModel) -> bool:
    return (
        len(model.coefficients) == WORD_ORDERS
        and all(each.ndim == 1 for each in model.coefficients)
        and len(model.memory_coefficients) in (0, WORD_ORDERS)
        and all(each.ndim == 1 for each in model.memory_coefficients)
        and _flat(WORD_ORDERS, model.worths)
        and all(trust >= 0 for trust in model.trust.values())
        and len(model.memories) in (0, WORD_ORDERS)
    )


def _habits(habits: NgramHabits) -> bool:
    return habits.keys.ndim == 1 and habits.tallies.shape == (TALLIES, len(habits.keys) + 1)


def _reputation(reputation: Reputation) -> bool:
    return _flat(REPUTATION_SIGNALS, reputation.scales) and reputation.coefficients.shape == (2, REPUTATION_SIGNALS)


def _svr(svr: Svr) -> bool:
    return (
        _flat(svr.means.size, svr.means, svr.spreads)
        and bool((svr.spreads > 0).all())
        and svr.duals.ndim == 1
        and svr.vectors.shape == (len(svr.duals), len(svr.means))
    )


def _naive_bayes(bayes: NaiveBayes) -> bool:
    return bayes.spreads.ndim == 1 and bayes.log_odds.shape == (len(bayes.spreads), GRID_POINTS)


def _ensemble(ensemble: Ensemble) -> bool:
    return all(vote > 0 for vote in ensemble.votes.values()) and all(map(_is_fault_set, ensemble.faults.values()))


def _norms(norms: Norms) -> bool:
    return LETTERS.start <= norms.script < LETTERS.stop and norms.expansion >= 0 and norms.vocabulary.ndim == 1


def _lookup(lookup: Lookup) -> bool:
    return lookup.keys.ndim == 1 and lookup.values.ndim == 2 and len(lookup.values) == len(lookup.keys) + 1


def _quest(resources: QuestResources) -> bool:
    widths = [lookup.values.shape[1] for lookup in (resources.translations, *resources.quartiles)]
    return widths == [2] + [3] * len(NGRAM_NAMES)


_IS_SOUND: dict[type, Callable[[Any], bool]] = {
    Calibration: lambda calibration: calibration.spread > 0,
    Ensemble: _ensemble,
    HalfLexicons: lambda halves: halves.odd_keys.ndim == 1,
    HalfModels: lambda halves: halves.odd_keys.ndim == 1,
    KnownScale: lambda scale: scale.low < scale.high and scale.unit > 0 and scale.spread > 0,
    LanguageModel: _language_model,
    Lexicon: _lexicon,
    Lookup: _lookup,
    NaiveBayes: _naive_bayes,
    NgramHabits: _habits,
    Norms: _norms,
    PosteriorModel: _posterior,
    QuestResources: _quest,
    Reputation: _reputation,
    Settings: lambda settings: _is_fault_set(settings.tolerated),
    Svr: _svr,
}


def check_stored(value: Any) -> None:
    """Refuse a model, or a part of one, that has a number out of range or arrays whose shapes do not agree."""
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        require(np.all(np.abs(value) <= MAX_MAGNITUDE), "it holds a value that is infinite or not a number")
    elif isinstance(value, Mapping | list | tuple):
        for member in value.values() if isinstance(value, Mapping) else value:
            if not isinstance(member, str):
                check_stored(member)
    elif is_dataclass(value):
        check_stored([getattr(value, field.name) for field in fields(value)])
        is_sound = _IS_SOUND.get(type(value))
        require(not is_sound or is_sound(value), f"the parts of its {type(value).__name__} do not fit together")

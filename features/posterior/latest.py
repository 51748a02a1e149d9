"""The logits that a pool was last given. Fusing needs them again after scoring, and they are costly."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from sysselect.features.arrays import FloatArray
from sysselect.features.pool import Pool
from sysselect.features.posterior.model import Evidence, PosteriorModel, engine_logits, sigmoid, trust_of, with_memory


class Logits(NamedTuple):
    """A model's logit of each slot of a pool, with an array for each order."""

    model: PosteriorModel
    of_engines: list[FloatArray]
    final: list[FloatArray]
    """These also have the translation memory's part, if there is one."""


_LATEST: WeakKeyDictionary[Pool, Logits] = WeakKeyDictionary()


def compute_logits(evidence: Evidence, model: PosteriorModel) -> Logits:
    """Give a `model`'s logits for the `evidence`, which has that model's trust. They are kept while its pool lives."""
    of_engines = engine_logits(evidence, model)
    logits = Logits(model, of_engines, with_memory(of_engines, evidence, model))
    _LATEST[evidence.pool] = logits
    return logits


def posteriors(pool: Pool, model: PosteriorModel) -> list[FloatArray]:
    """Give, for each order, the `model`'s probability that a reference has each slot of a `pool`."""
    logits = _LATEST.get(pool)
    if logits is None or logits.model is not model:
        logits = compute_logits(Evidence(pool, trust_of(pool, model.trust)), model)
    return list(map(sigmoid, logits.final))

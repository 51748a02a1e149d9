"""Minimum error rate training (Och 2003): exact line searches along axes and random directions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np

from sysselect.mert.kernels import FloatArray, bare_kernel
from sysselect.mert.line_search import Candidates, EnvelopeSpace, line_search
from sysselect.mert.problem import Problem

# A step must gain this many points, which rounding alone cannot.
MIN_GAIN = 1e-6
# A climb ends with a sweep that gains less than the last digit that is printed.
MIN_SWEEP_GAIN = 0.01
# This bounds the time of a climb that keeps finding small gains.
MAX_SWEEPS = 25
# This keeps a vector of zeros from being divided by its length.
MIN_LENGTH = 1e-300


@dataclass(frozen=True)
class Optimum:
    """Where a climb ended, and how it got there."""

    weights: FloatArray
    curve: tuple[float, ...]
    """The utility, less any penalty, at the start and after each sweep."""


class Landscape(NamedTuple):
    """What a climb maximises: the utility, less `pull` times the weights' squared distance from the `anchor`."""

    columns: FloatArray
    """The features [feature, candidate], centred in each segment and scaled to unit spread."""
    candidates: Candidates
    pull: float
    anchor: FloatArray
    grain: float
    """Every step is a multiple of this, unless it is zero."""


@bare_kernel
def _project(columns: FloatArray, weights: FloatArray, scores: FloatArray) -> None:
    """Fill `scores` with the weighted sum of the columns. Skipping zero weights makes an axis cheap."""
    for candidate in range(len(scores)):
        scores[candidate] = 0
    for feature in range(len(weights)):
        weight = weights[feature]
        if weight != 0:
            for candidate in range(len(scores)):
                scores[candidate] += weight * columns[feature, candidate]


@bare_kernel
def _sweep(
    landscape: Landscape,
    directions: FloatArray,
    weights: FloatArray,
    scores: FloatArray,
    slopes: FloatArray,
    space: EnvelopeSpace,
    value: float,
) -> float:
    """Move the weights to the best point along each unit direction in turn, and give their new value.

    `scores` and `slopes` are room for a value for each candidate.
    """
    columns, candidates, pull, anchor, grain = landscape
    _project(columns, weights, scores)
    for number in range(len(directions)):
        direction = directions[number]
        _project(columns, direction, slopes)
        # The penalty has a part along the line, which is least at `home`, and a constant part across it.
        home = 0.0
        squared_distance = 0.0
        for feature in range(len(weights)):
            home += (anchor[feature] - weights[feature]) * direction[feature]
            squared_distance += (anchor[feature] - weights[feature]) ** 2
        across = pull * (squared_distance - home**2)
        step, reached = line_search(scores, slopes, candidates, space, pull, home, grain, value + across)
        reached -= across
        if reached > value + MIN_GAIN:
            value = reached
            for feature in range(len(weights)):
                weights[feature] += step * direction[feature]
            for candidate in range(len(scores)):
                scores[candidate] += step * slopes[candidate]
    return value


def _unit(vectors: FloatArray) -> FloatArray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), MIN_LENGTH)


def _climb(problem: Problem, landscape: Landscape, start: FloatArray, random: np.random.Generator) -> Optimum:
    """Sweep along every axis and as many random directions, in random order, until that gains next to nothing."""
    weights = start.copy()
    size = len(weights)
    scores, slopes = np.empty((2, landscape.columns.shape[1]))
    space = EnvelopeSpace.of(landscape.candidates)
    _project(landscape.columns, weights, scores)
    penalty = landscape.pull * float(np.sum((weights - landscape.anchor) ** 2))
    curve = [problem.utility(scores) - penalty]
    for _ in range(MAX_SWEEPS):
        directions = random.permutation(np.vstack([np.eye(size), _unit(random.normal(size=(size, size)))]))
        curve.append(_sweep(landscape, directions, weights, scores, slopes, space, curve[-1]))
        if not landscape.pull:
            weights = _unit(weights)
        if curve[-1] - curve[-2] < MIN_SWEEP_GAIN:
            break
    return Optimum(weights, tuple(curve))


def climbs(
    problem: Problem, start: FloatArray, restarts: int, seed: int, pull: float = 0.0, grain: float = 0.0
) -> list[Optimum]:
    """Climb on `problem` from the weights `start`, and from `restarts` random points drawn from `seed`, on all cores.

    Features are scaled to unit spread inside, and the start to unit length. With a `pull`, weights pay that
    much utility for each unit of squared distance from the start, and every climb begins there. With a `grain`,
    every step is a multiple of it. The weights come back on the features' own scale; a constant feature keeps
    the weight that it started with.
    """
    varying = problem.spreads > 0
    spreads = problem.spreads[varying]
    columns = np.ascontiguousarray((problem.centred(problem.features)[:, varying] / spreads).T)
    length = float(np.linalg.norm(start[varying] * spreads)) or 1.0
    anchor = start[varying] * spreads / length
    candidates = Candidates(problem.statistics, problem.offsets, problem.objective.kind)
    landscape = Landscape(columns, candidates, float(pull), anchor, float(grain))

    def climb(restart: int) -> Optimum:
        random = np.random.default_rng([seed, restart])
        point = anchor if pull or restart == 0 else _unit(random.uniform(-1, 1, len(anchor)))
        reached = _climb(problem, landscape, point, random)
        weights = start.astype(float)
        weights[varying] = reached.weights * length / spreads
        return Optimum(weights, reached.curve)

    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as executor:
        return list(executor.map(climb, range(restarts + 1)))


def mert(problem: Problem, start: FloatArray, restarts: int = 20, seed: int = 0) -> Optimum:
    """Give the best of the climbs on `problem` from `start` and from `restarts` points drawn from `seed`.

    This is the classic algorithm, as in Moses.
    """
    return max(climbs(problem, start, restarts, seed), key=lambda optimum: optimum.curve[-1])

"""Minimum error rate training (Och 2003): exact line searches along axes and random directions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numba
import numpy as np

from sysselect.mert.line_search import line_search
from sysselect.mert.objectives import FloatArray, IntArray, kernel
from sysselect.mert.problem import Problem

MIN_GAIN = 1e-6
MIN_SWEEP_GAIN = 0.01
MAX_SWEEPS = 25


@dataclass(frozen=True)
class Optimum:
    weights: FloatArray
    curve: tuple[float, ...]
    """The utility, less any penalty, at the start and after each sweep."""


@kernel
def _sweep(
    columns: FloatArray,
    statistics: FloatArray,
    offsets: IntArray,
    kind: int,
    directions: FloatArray,
    pull: float,
    anchor: FloatArray,
    weights: FloatArray,
    value: float,
) -> float:
    """Move the weights to the best point along each unit direction in turn; return the new value."""
    scores, slopes = np.empty(columns.shape[1]), np.empty(columns.shape[1])
    _project(columns, weights, scores)
    for direction in directions:
        _project(columns, direction, slopes)
        home = distance = 0.0
        for feature in range(len(weights)):
            home += (anchor[feature] - weights[feature]) * direction[feature]
            distance += (anchor[feature] - weights[feature]) ** 2
        step, reached = line_search(scores, slopes, offsets, statistics, kind, pull, home)
        reached -= pull * (distance - home**2)
        if reached > value + MIN_GAIN:
            value = reached
            for feature in range(len(weights)):
                weights[feature] += step * direction[feature]
            for candidate in range(len(scores)):
                scores[candidate] += step * slopes[candidate]
    return value


@kernel
def _project(columns: FloatArray, weights: FloatArray, scores: FloatArray) -> None:
    scores[:] = 0
    for feature in range(len(weights)):
        weight = weights[feature]
        if weight != 0:
            for candidate in range(len(scores)):
                scores[candidate] += weight * columns[feature, candidate]


def _unit(vectors: FloatArray) -> FloatArray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def _climb(
    problem: Problem,
    columns: FloatArray,
    start: FloatArray,
    anchor: FloatArray,
    pull: float,
    random: np.random.Generator,
) -> Optimum:
    weights, size = start.copy(), len(start)
    scores = np.empty(columns.shape[1])
    _project(columns, weights, scores)
    curve = [problem.utility(scores) - pull * float(np.sum((weights - anchor) ** 2))]
    for _ in range(MAX_SWEEPS):
        directions = random.permutation(np.vstack([np.eye(size), _unit(random.normal(size=(size, size)))]))
        arguments = problem.statistics, problem.offsets, problem.objective.kind, directions, pull, anchor
        curve.append(_sweep(columns, *arguments, weights, curve[-1]))
        weights = weights if pull else _unit(weights)
        if curve[-1] - curve[-2] < MIN_SWEEP_GAIN:
            break
    return Optimum(weights, tuple(curve))


def climbs(problem: Problem, start: FloatArray, restarts: int, seed: int, pull: float = 0.0) -> list[Optimum]:
    """The optimum reached from `start`, and from each of `restarts` random points, on all cores.

    Features are scaled to unit spread inside, and the start to unit length. With a `pull`, weights pay that
    much utility for each unit of squared distance from the start, and every climb begins there. The weights
    come back on the features' own scale; a constant feature keeps the weight that it started with.
    """
    varying = problem.spreads > 0
    spreads = problem.spreads[varying]
    columns = np.ascontiguousarray((problem.centred(problem.features)[:, varying] / spreads).T)
    length = float(np.linalg.norm(start[varying] * spreads)) or 1.0
    anchor = start[varying] * spreads / length

    def climb(restart: int) -> Optimum:
        random = np.random.default_rng([seed, restart])
        point = anchor if pull or not restart else _unit(random.uniform(-1, 1, len(anchor)))
        reached = _climb(problem, columns, point, anchor, float(pull), random)
        weights = start.astype(float)
        weights[varying] = reached.weights * length / spreads
        return Optimum(weights, reached.curve)

    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as executor:
        return list(executor.map(climb, range(restarts + 1)))


def mert(problem: Problem, start: FloatArray, restarts: int = 20, seed: int = 0) -> Optimum:
    """The best of the climbs: the classic algorithm, as in Moses."""
    return max(climbs(problem, start, restarts, seed), key=lambda optimum: optimum.curve[-1])

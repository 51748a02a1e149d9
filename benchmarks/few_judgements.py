"""Simulate a reviewer, and measure what `tune --human` learns from so few picks. Only dev halves are used.

    python benchmarks/few_judgements.py JUDGED [--sets NAME...] [--engines N]

The documents of each dev half are dealt to two parts. On some random lines of one part, the reviewer keeps the untuned
choice unless people scored another candidate higher, and else picks the best. The model is measured on the other part.
The figures are error points saved over the untuned model, as a percentage of the best engine's error points.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table
from judges import Half

import sysselect
from sysselect.formats import Judgements, read_lines

REVIEWED_LINES = (10, 30, 100, 300)
REPEATS = 3


def _documents(test_set: TestSet) -> np.ndarray:
    """Name each dev line's document. In a set that has none, each line is its own."""
    path = test_set.file("dev", "docs.txt")
    lines = len(test_set.output("dev", test_set.systems[0]))
    return np.array(list(read_lines(path))) if path else np.arange(lines).astype(str)


def _inputs(half: Half, documents: np.ndarray, lines: np.ndarray) -> dict[str, Any]:
    return {
        "systems": dict(zip(half.systems, half.texts[lines].T.tolist(), strict=True)),
        "source": [half.sources[line] for line in lines],
        "documents": documents[lines].tolist(),
        "language": half.inputs["language"],
    }


def _picks(half: Half, inputs: dict[str, Any], model: sysselect.Model | None = None) -> np.ndarray:
    return np.array([half.systems.index(each.system) for each in sysselect.combine(**inputs, model=model).selections])


def _review(
    systems: Sequence[str], texts: np.ndarray, errors: np.ndarray, shown: np.ndarray, lines: int, seed: int
) -> Judgements:
    """Pick on so many random `lines`. Shapes: texts and errors [line, system], shown [line]."""
    rng = np.random.default_rng(seed)
    scores = {}
    for line in rng.permutation(len(shown))[:lines].tolist():
        best = np.flatnonzero(errors[line] == errors[line].min())
        picked = texts[line, shown[line] if shown[line] in best else rng.choice(best)]
        scores |= {(line + 1, name): float(text == picked) for name, text in zip(systems, texts[line], strict=True)}
    return Judgements(scores, [])


def _gains(test_set: TestSet, engines: int | None) -> list[float]:
    """Give the gain for each number of reviewed lines. Where a part has fewer lines, all are reviewed."""
    documents = _documents(test_set)
    parts = np.unique(documents, return_inverse=True)[1] % 2
    gains = np.zeros(len(REVIEWED_LINES))
    for seed in range(REPEATS):
        systems = test_set.random_systems(engines, seed) if engines else test_set.systems
        half = Half(test_set, "dev", tuple(sorted(systems)))
        errors = half.error_points()
        for part in range(2):
            seen = np.flatnonzero(parts == part)
            unseen = np.flatnonzero(parts != part)
            reviewed = _inputs(half, documents, seen)
            later = _inputs(half, documents, unseen)
            shown = _picks(half, reviewed)
            untuned = errors[unseen, _picks(half, later)].sum()
            for place, lines in enumerate(REVIEWED_LINES):
                review = _review(half.systems, half.texts[seen], errors[seen], shown, lines, seed)
                model = sysselect.tune_human(**reviewed, human=review).model
                saved = untuned - errors[unseen, _picks(half, later, model)].sum()
                gains[place] += 100 * saved / errors.sum(axis=0).min() / REPEATS
    return gains.tolist()


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--engines", type=int, help="use random subsets of so many engines")
    options = parser.parse_args()
    rows = ([each.name, *_gains(each, options.engines)] for each in load_sets(options.corpora, options.sets))
    print_table(["Set", *(f"{lines} lines" for lines in REVIEWED_LINES)], rows, mean=True, digits=1)


if __name__ == "__main__":
    main()

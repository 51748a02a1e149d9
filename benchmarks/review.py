"""Simulate a reviewer on the dev halves, tune to the decisions, and measure the next run on the test halves.

    python benchmarks/review.py JUDGED [--engines 3|all] [--sets NAME...]

The reviewer confirms a choice unless people scored another candidate better. One who picks then takes the best
candidate; one who edits writes the reference where even that has errors. The measure is that of docs/judges.md.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from corpora import command_line, load_sets, print_table
from judges import FEW_ENGINES, Half, halves_of
from large_inputs import write_lines

import sysselect
from sysselect.formats import read_lines

REVIEWERS = {"Picks, first fifth": (0.2, False), "Picks, all": (1.0, False), "Edits, all": (1.0, True)}
"""The share of the queue that each works through, and whether they edit."""


def decisions(half: Half, share: float, edits: bool) -> Iterator[dict[str, object]]:
    errors = half.error_points()
    references = list(read_lines(half.set.folder / half.name / "ref.txt"))
    queue = sorted(sysselect.combine(**half.inputs).selections, key=lambda selection: -selection.risk)
    for selection in queue[: round(share * len(queue))]:
        index = selection.line - 1
        own = errors[index]
        text = selection.text
        if edits and own.min() > 0:
            text = references[index]
        elif own.min() < own[half.systems.index(selection.system)]:
            text = half.texts[index, own.argmin()]
        yield {"line": selection.line, "source": selection.segment.source, "text": text}


def after_review(half: Half, share: float, edits: bool) -> float:
    """Give the error points that a model saves on a half, once it is tuned to a review of the dev half."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_lines(Path(folder, "decisions.jsonl"), map(json.dumps, decisions(half.dev, share, edits)))
        model = sysselect.tune_human(**half.dev.inputs, human=path).model
    return half.measure(half.combine(model=model).picks)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--engines", choices=[str(FEW_ENGINES), "all"], default="all")
    options = parser.parse_args()

    def rows() -> Iterator[list[object]]:
        for each in load_sets(options.corpora, options.sets):
            halves = halves_of(each, "test", few=options.engines != "all")
            untuned = [half.measure(half.combine().picks) for half in halves]
            tuned = [[after_review(half, *reviewer) for half in halves] for reviewer in REVIEWERS.values()]
            yield [each.name, *(sum(saved) / len(saved) for saved in [untuned, *tuned])]

    print_table(["Error points saved", "Untuned", *REVIEWERS], rows(), mean=True, digits=1)


if __name__ == "__main__":
    main()

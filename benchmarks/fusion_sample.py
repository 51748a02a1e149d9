"""Draw segments that --fuse changed, in English and German, for a blind comparison with the unfused choice.

    python benchmarks/fusion_sample.py CORPORA FOLDER [--half dev] [--seed N]

writes FOLDER/pairs.jsonl, with the two texts in a random order, and FOLDER/key.json. A judge who has not seen the key
writes FOLDER/verdicts.json, which says for each pair which of "A" and "B" have a grammar or meaning fault that the
other lacks, as in {"1": "", "2": "A", "3": "AB"}. With that file in place, the command prints the counts.
"""

import json
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from corpora import TestSet, command_line, load_sets
from large_inputs import write_lines

from sysselect.features.settings import Settings
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy
from sysselect.tuning.references import Recipe, tune_model

SIZE = 100
TUNING_SHARE = 0.6
OTHER_SIDE = {"A": "B", "B": "A"}

ChangedSegment = tuple[str | None, str, str]
"""A source, its unfused choice and its fused one."""


def changed(test_set: TestSet, half: str) -> list[ChangedSegment]:
    """List what fusing changes in a `half`. On dev, the first lines serve for tuning and the rest are fused."""
    dev = test_set.dataset("dev")
    lines = int(TUNING_SHARE * sum(1 for _ in dev.segments())) if half == "dev" else None
    model = tune_model(test_set.dataset("dev", lines=lines), Settings(), Recipe(fuse="spans")).model
    new = replace(dev, segments=lambda: islice(dev.segments(), lines, None)) if lines else test_set.dataset(half)
    runs = (Run(new, model, Settings(), Strategy(fuse=level)) for level in (None, "spans"))
    return [
        (plain.segment.source, plain.text, fused.text)
        for plain, fused in zip(*runs, strict=True)
        if plain.text != fused.text
    ]


def write_sample(folder: Path, segments: Sequence[ChangedSegment], seed: int) -> None:
    """Write a random sample of the `segments` for the judge, and the key that says which side is the fused one."""
    draw = random.Random(seed)
    lines = []
    key = {}
    for number, (source, plain, fused) in enumerate(draw.sample(segments, SIZE), 1):
        key[number] = draw.choice("AB")
        first, second = (fused, plain) if key[number] == "A" else (plain, fused)
        lines.append(json.dumps({"number": number, "source": source, "A": first, "B": second}, ensure_ascii=False))
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / "pairs.jsonl", lines)
    (folder / "key.json").write_text(json.dumps(key))


def print_verdicts(folder: Path) -> None:
    """Count the faults that the judge found on each side."""
    key = json.loads((folder / "key.json").read_text())
    verdicts = json.loads((folder / "verdicts.json").read_text())
    gained = sum(side in verdicts[number] for number, side in key.items())
    lost = sum(OTHER_SIDE[side] in verdicts[number] for number, side in key.items())
    print(f"Of {len(key)} fused segments, {gained} gained a fault and {lost} lost one.")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if (options.folder / "verdicts.json").exists():
        print_verdicts(options.folder)
        return
    sets = [each for each in load_sets(options.corpora, options.sets) if each.target in ("en", "de")]
    write_sample(options.folder, [row for each in sets for row in changed(each, options.half)], options.seed)


if __name__ == "__main__":
    main()

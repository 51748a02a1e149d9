"""Draw segments that --fuse changed, in English and German, for a blind comparison with the unfused choice.

    python benchmarks/fusion_sample.py CORPORA FOLDER [--half dev] [--seed N]

writes FOLDER/pairs.jsonl, with the two texts in a random order, and FOLDER/key.json. A judge who has not seen the key
writes FOLDER/verdicts.json, which says for each pair which of "A" and "B" have a grammar or meaning fault that the
other lacks, as in {"1": "", "2": "A", "3": "AB"}. With that file in place, the command prints the counts.
"""

import json
import random
from dataclasses import replace
from itertools import islice
from pathlib import Path

from corpora import TestSet, command_line, load_sets

from sysselect.features.settings import Settings
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy
from sysselect.tuning.references import Recipe, tune_model

SIZE = 100
TUNING_SHARE = 0.6


def changed(test_set: TestSet, half: str) -> list[tuple[str | None, str, str]]:
    """On `dev`, where the rule is chosen, the first lines tune and the rest are fused."""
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


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if (options.folder / "verdicts.json").exists():
        key, verdicts = (json.loads((options.folder / name).read_text()) for name in ("key.json", "verdicts.json"))
        gained = sum(side in verdicts[number] for number, side in key.items())
        lost = sum({"A": "B", "B": "A"}[side] in verdicts[number] for number, side in key.items())
        print(f"Of {len(key)} fused segments, {gained} gained a fault and {lost} lost one.")
        return
    sets = [each for each in load_sets(options.corpora, options.sets) if each.target in ("en", "de")]
    draw, pairs, key = random.Random(options.seed), [], {}
    for number, (source, plain, fused) in enumerate(
        draw.sample([row for each in sets for row in changed(each, options.half)], SIZE), 1
    ):
        key[number] = side = draw.choice("AB")
        pairs.append(
            {
                "number": number,
                "source": source,
                "A": fused if side == "A" else plain,
                "B": plain if side == "A" else fused,
            }
        )
    options.folder.mkdir(parents=True, exist_ok=True)
    (options.folder / "pairs.jsonl").write_text("".join(json.dumps(pair, ensure_ascii=False) + "\n" for pair in pairs))
    (options.folder / "key.json").write_text(json.dumps(key))


if __name__ == "__main__":
    main()

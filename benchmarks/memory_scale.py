"""What a large translation memory costs, for `memory.py --scale`. Each run is a process of its own."""

import random
from collections.abc import Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import TestSet, print_table
from default_memory import dev_pairs
from processes import OURS, with_memory

JOB = "wmt23-en-de"
# Sentences of these lengths are spliced, so that hardly any two units are alike.
WORDS = range(5, 40)
# Each unit gets one of so many made-up words, most of them rare, since a real memory has a long tail of names.
RARE_WORDS = 300_000
RARE_WORD_SHAPE = 0.3
# The least of so many runs is the one that other work disturbed least.
REPEATS = 3


def write_tmx(path: Path, sets: Sequence[TestSet], units: int) -> None:
    """Write so many `units`, each the start of one pair of the dev halves of some `sets` and the end of another."""
    draw = random.Random(0)
    pairs = [(source.split(), target.split()) for source, target in dev_pairs(sets) if len(source.split()) in WORDS]
    with path.open("w", encoding="utf-8") as file:
        file.write('<tmx version="1.4"><header srclang="en"/><body>\n')
        for _ in range(units):
            starts, ends = draw.choices(pairs, k=2)
            kept = draw.random()
            dropped = draw.random()
            rare = f"w{int(draw.paretovariate(RARE_WORD_SHAPE)) % RARE_WORDS}"
            file.write('<tu changedate="20240101T000000Z">')
            for tag, start, end in zip(("en-US", "de-DE"), starts, ends, strict=True):
                words = [*start[: int(kept * len(start))], rare, *end[int(dropped * len(end)) :]]
                file.write(f'<tuv xml:lang="{tag}"><seg>{escape(" ".join(words))}</seg></tuv>')
            file.write("</tu>\n")
        file.write("</body></tmx>")


def print_costs(corpora: Sequence[TestSet], units: int) -> None:
    """Print the costs of one job of the `corpora` without a memory, while so many `units` are indexed, and later."""
    job = next(each for each in corpora if each.name == JOB)
    inputs = [*map(str, sorted((job.folder / "test" / "systems").iterdir())), "-s", str(job.file("test", "source.txt"))]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_tmx(folder / "m.tmx", [each for each in corpora if (each.source, each.target) == ("en", "de")], units)
        plain = [*OURS, "combine", *inputs, "-l", "en-de", "-o", str(folder / "out.txt")]
        guided = [*plain, "--memory", str(folder / "m.tmx")]
        runs = [("No memory", plain, REPEATS), ("First, with indexing", guided, 1), ("Later", guided, REPEATS)]
        rows = (
            [name, *min(with_memory(*command, XDG_CACHE_HOME=scratch) for _ in range(repeats))]
            for name, command, repeats in runs
        )
        print_table([f"{JOB}, {units:,} units", "Seconds", "Peak GB"], rows)

"""Measure how the time and the memory of each command grow along each axis of its input.

    python benchmarks/growth.py CORPORA [--axes usual long ...] [--commands tune oracle ...]

Every run is a whole process. The inputs are made from wmt13-en-es, starting from 500 segments of five systems.
"""

import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora import TestSet, command_line, load_sets, print_table
from large_inputs import endless, spliced, write_lines
from processes import OURS, with_memory

# Each input's segments, systems, and sentences in a segment.
AXES = {
    "usual": (500, 5, 1),
    "long": (500, 5, 10),
    "102 systems": (20, 102, 1),
    "1,024 systems": (20, 1_024, 1),
    "50,000 segments": (50_000, 5, 1),
}
COMMANDS = {
    "combine": "combine -s source.txt -l en-es -o out.txt",
    "--fuse": "combine -s source.txt -l en-es -o out.txt --fuse",
    "--report": "combine -s source.txt -l en-es -o out.txt --report report.html",
    "tune": "tune -s source.txt -l en-es -r ref.txt -o model",
    "--human": "tune -s source.txt -l en-es --human human.tsv -o model",
    "ablate": "ablate -s source.txt -l en-es -r ref.txt",
    "evaluate": "evaluate -l en-es -r ref.txt",
    "oracle": "oracle -s source.txt -l en-es -r ref.txt",
    "qe": "qe train -s source.txt -d docs.txt -l en-es -r ref.txt -o qe.model",
}
SEGMENTS_PER_DOCUMENT = 2


def make_input(test_set: TestSet, folder: Path, segments: int, systems: int, sentences: int) -> list[str]:
    """Write an input to a folder, and name its systems' files. Those beyond the set's own are spliced from them."""

    def read(name: str) -> list[str]:
        lines = endless(test_set.folder / "test" / name)
        return [" ".join(next(lines) for _ in range(sentences)) for _ in range(segments)]

    draw = random.Random(0)
    real = [read(f"systems/{name}.txt") for name in test_set.systems[:systems]]
    outputs = real + [[spliced(texts, draw) for texts in zip(*real, strict=True)] for _ in range(len(real), systems)]
    names = [f"s{number}" for number in range(systems)]
    for name, output in zip(names, outputs, strict=True):
        write_lines(folder / f"{name}.txt", output)
    for name in "source.txt", "ref.txt":
        write_lines(folder / name, read(name))
    write_lines(folder / "docs.txt", (f"d{line // SEGMENTS_PER_DOCUMENT}" for line in range(segments)))
    scores = (f"{line + 1}\t{name}\t{draw.randrange(100)}" for line in range(segments) for name in names)
    write_lines(folder / "human.tsv", ["line\tsystem\tscore", *scores])
    return [f"{name}.txt" for name in names]


def rows(test_set: TestSet, axes: Sequence[str], commands: Sequence[str], work: Path) -> Iterator[list[object]]:
    files = {}
    for axis in axes:
        (work / axis).mkdir()
        files[axis] = make_input(test_set, work / axis, *AXES[axis])
    for command in commands:
        runs = (with_memory(*OURS, *COMMANDS[command].split(), *files[axis], folder=work / axis) for axis in axes)
        yield [f"`{command}`", *(f"{seconds:.1f} s, {peak:.2f} GB" for seconds, peak in runs)]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--axes", nargs="+", choices=AXES, default=list(AXES))
    names = {name.strip("-"): name for name in COMMANDS}
    parser.add_argument("--commands", nargs="+", choices=names, default=list(names))
    options = parser.parse_args()
    [test_set] = load_sets(options.corpora, ["wmt13-en-es"])
    with tempfile.TemporaryDirectory() as work:
        commands = [names[name] for name in options.commands]
        print_table(["Command", *options.axes], rows(test_set, options.axes, commands, Path(work)))


if __name__ == "__main__":
    main()

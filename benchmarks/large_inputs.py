"""Large inputs made from the test sets. Their lines are distinct and their vocabulary grows, so no cache flatters."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np
from corpora import TestSet

from sysselect.formats import read_lines

RARE_WORD = re.compile(r"\b[^\W\d_]{10,}\b")
ZIPF_WORDS = 200_000
ZIPF_EXPONENT = 1.1


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def endless(path: Path) -> Iterator[str]:
    """Give copies of a file, with each line numbered and each copy's long words given another ending."""
    lines = list(read_lines(path))
    for copy in count():
        ending = "".join(chr(ord("a") + int(digit)) for digit in str(copy)) if copy else ""
        for number, line in enumerate(lines, copy * len(lines)):
            if path.name == "docs.txt":
                yield f"{line}.{copy}"
            else:
                yield line and f"{number} " + RARE_WORD.sub(rf"\g<0>{ending}", line)


def enlarge(test_set: TestSet, lines: int, folder: Path, systems: Sequence[str] | None = None) -> Path:
    """Write a folder like the test half, with so many `lines`."""
    names = ["source.txt", "ref.txt", "docs.txt", *(f"systems/{name}.txt" for name in systems or test_set.systems)]
    (folder / "systems").mkdir(parents=True)
    for name in filter(lambda name: test_set.file("test", name), names):
        write_lines(folder / name, islice(endless(test_set.folder / "test" / name), lines))
    return folder


def spliced(texts: Sequence[str], draw: random.Random) -> str:
    """Give a text that starts as one of these and ends as another, as a sample from a model might."""
    head, tail = (text.split() for text in draw.sample(texts, 2))
    cut = draw.random()
    return " ".join(head[: int(cut * len(head))] + tail[int(cut * len(tail)) :])


def many_candidates(test_set: TestSet, lines: int, size: int, path: Path) -> Path:
    """Write a file for -n, of spliced candidates."""
    draw = random.Random(0)
    segments = islice(zip(*(test_set.output("test", name) for name in test_set.systems), strict=True), lines)
    return write_lines(path, (spliced(texts, draw) for texts in segments for _ in range(size)))


def zipf_text(lines: int, seed: int, path: Path) -> Path:
    """Write lines of 25 independent words on average, which have more distinct word pairs than real text has."""
    lengths = np.random.default_rng(0).integers(5, 46, lines)
    odds = 1 / np.arange(1, ZIPF_WORDS + 1) ** ZIPF_EXPONENT
    names = np.array([f"w{number}" for number in range(ZIPF_WORDS)], object)
    words = names[np.random.default_rng(seed).choice(ZIPF_WORDS, lengths.sum(), p=odds / odds.sum())]
    return write_lines(path, map(" ".join, np.split(words, lengths.cumsum()[:-1])))

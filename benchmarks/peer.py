"""The peer: consensus by chrF alone, as a user would script it with fastchrf.

python benchmarks/peer.py OUTPUT SYSTEM...      or      python benchmarks/peer.py OUTPUT -n N FILE
"""

import sys
from pathlib import Path

from fastchrf import pairwise_chrf

BATCH_PAIRS = 2_000_000


def read(path: str) -> list[str]:
    return Path(path).read_bytes().decode().split("\n")[:-1]


def main() -> None:
    output, *arguments = sys.argv[1:]
    if arguments[0] == "-n":
        count = int(arguments[1])
        lines = read(arguments[2])
        segments = [lines[at : at + count] for at in range(0, len(lines), count)]
    else:
        segments = [list(texts) for texts in zip(*map(read, arguments), strict=True)]
    step = max(1, BATCH_PAIRS // len(segments[0]) ** 2)
    with Path(output).open("w", encoding="utf-8") as file:
        for batch in (segments[at : at + step] for at in range(0, len(segments), step)):
            for texts, matrix in zip(batch, pairwise_chrf(batch, batch), strict=True):
                sums = [sum(row) for row in matrix]
                print(texts[sums.index(max(sums))], file=file)


if __name__ == "__main__":
    main()

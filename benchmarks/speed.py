"""Time the commands and the API beside their peers, in one run.

    python benchmarks/speed.py SHARED [--tables commands parts scale]

SHARED holds corpora/ and peers/. Commands are whole processes with a warm cache; short runs take the best of three.
"""

import argparse
import logging
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpora import TestSet, load_sets, print_table, timed
from fastchrf import pairwise_chrf
from large_inputs import enlarge, many_candidates, zipf_text
from nltk.translate import AlignedSent, IBMModel1
from processes import OURS, best, process, with_memory

import sysselect
from sysselect.api.opening import open_input
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.arrays import offsets_of
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.chrf import pair_chrf
from sysselect.features.models.ibm1 import train_direction
from sysselect.features.text.tokens import characters, code_points, tokenize
from sysselect.formats import read_lines
from sysselect.mert.search import mert
from sysselect.tuning.nbest import nbest_problem

HERE = Path(__file__).parent
PEER = [sys.executable, HERE / "peer.py"]
# The original Hjerson took 0.69 s for 1,515 lines on a machine where fastchrf took 3.3 s for wmt13-en-es.
HJERSON_SECONDS_PER_LINE, HJERSON_FASTCHRF_SECONDS = 0.69 / 1515, 3.3

Row = list[object]


def versus(name: str, ours: float, peer: float) -> Row:
    return [name, ours, peer, f"{peer / ours:.1f}x"]


def systems_in(folder: Path) -> list[Path]:
    return sorted((folder / "systems").iterdir())


def context(folder: Path) -> list[object]:
    return ["-s", folder / "source.txt", "-d", folder / "docs.txt"]


def segments_of(test_set: TestSet) -> list[list[str]]:
    return [list(segment.texts) for segment in test_set.dataset("test").segments()]


def commands(sets: dict[str, TestSet], work: Path) -> Iterator[Row]:
    out, model = work / "out.txt", work / "model"
    for each in sets["wmt13-en-es"], sets["wmt24-en-de"]:
        dev, usual, language = each.folder / "dev", each.folder / "test", ["-l", f"{each.source}-{each.target}"]
        large = enlarge(each, 10 * len(segments_of(each)), work / each.name)
        tuning = ["tune", *systems_in(dev), *context(dev), *language, "-r", dev / "ref.txt", "-o", model]
        yield [f"`tune` `-s -d -l`, {each.name}", best(process, *OURS, *tuning), "", ""]
        for size, folder in ("", usual), (", ten times", large):
            peer = best(process, *PEER, out, *systems_in(folder))
            for label, flags in ("", []), (" `-l`", language), (" `-s -d -m`", [*context(folder), "-m", model]):
                yield versus(
                    f"`combine`{label}, {each.name}{size}",
                    best(process, *OURS, "combine", *systems_in(folder), *flags, "-o", out),
                    peer,
                )

    spanish = sets["wmt13-en-es"]
    usual, samples = spanish.folder / "test", many_candidates(spanish, 100, 256, work / "samples.txt")
    ours = best(process, *OURS, "combine", "-n", 256, samples, "-o", out)
    yield versus("`combine -n 256`, 100 segments", ours, best(process, *PEER, out, "-n", 256, samples))
    sacrebleu = [
        sys.executable,
        "-m",
        "sacrebleu",
        usual / "ref.txt",
        "-m",
        "bleu",
        "chrf",
        "ter",
        "--paired-bs",
        "-f",
        "text",
        "-i",
    ]
    for count in 2, 6:
        files = systems_in(usual)[:count]
        ours = best(process, *OURS, "evaluate", *files, "-r", usual / "ref.txt")
        yield versus(f"`evaluate`, {count} systems, against sacrebleu", ours, best(process, *sacrebleu, *files))
    long, segments = enlarge(spanish, 100_000, work / "long", ["JHU"]), segments_of(spanish)
    hjerson = (
        100_000 * HJERSON_SECONDS_PER_LINE * min(1, best(pairwise_chrf, segments, segments) / HJERSON_FASTCHRF_SECONDS)
    )
    ours = best(process, *OURS, "errors", *systems_in(long), "-r", long / "ref.txt")
    yield versus("`errors`, 100,000 lines, against Hjerson's published rate", ours, hjerson)

    example = HERE.parent / "data" / "test"
    small = [*OURS, "combine", *systems_in(example), *context(example)]
    yield ["`combine -s -d` on data/", best(process, *small), "", ""]
    yield [
        "The same, first run after installing",
        timed(lambda: process(*small, NUMBA_CACHE_DIR=str(work / "cold")))[0],
        "",
        "",
    ]
    yield ["`--help`", best(process, *OURS, "combine", "--help"), "", ""]
    for name, flags in (
        ("oracle", ["-r", usual / "ref.txt"]),
        ("features", []),
        ("combine", ["--report", work / "report.html"]),
    ):
        yield [
            f"`{name}{' --report' * (name == 'combine')} -s -d`, wmt13-en-es",
            best(process, *OURS, name, *systems_in(usual), *context(usual), *flags),
            "",
            "",
        ]


def parts(sets: dict[str, TestSet], shared: Path) -> Iterator[Row]:
    def all_pairs(segments: list[list[str]]) -> None:
        pair_chrf(
            characters(code_points([text for texts in segments for text in texts])),
            Pairs(offsets_of(map(len, segments))),
        )

    for name in "wmt13-en-es", "wmt24-en-de":
        segments = segments_of(sets[name])
        peer, systems = (
            best(pairwise_chrf, segments, segments),
            {system: sets[name].output("test", system) for system in sets[name].systems},
        )
        yield versus(f"All-pairs chrF, {name}, against fastchrf", best(all_pairs, segments), peer)
        yield versus(f"`sysselect.combine`, {name}, against fastchrf", best(sysselect.combine, systems), peer)

    nbest, reference = (shared / "peers" / f"wmt22-de-en.dev.{kind}" for kind in ("nbest", "ref"))
    problem = nbest_problem(ReferencedSet.of(*open_input([nbest], [reference], {"tokenize": "none"})), "bleu")
    start, segments = np.eye(problem.features.shape[1])[0], segments_of(sets["wmt22-de-en"])
    name = f"MERT with 20 restarts (BLEU {mert(problem, start).curve[-1]:.2f}), against fastchrf on wmt22-de-en"
    yield versus(name, best(mert, problem, start), best(pairwise_chrf, segments, segments))

    source, target = (
        tokenize(list(read_lines(sets["wmt13-en-es"].file("test", name))), "13a") for name in ("source.txt", "ref.txt")
    )
    pairs = [AlignedSent(target.words(line), source.words(line)) for line in range(len(source))]
    yield versus(
        "IBM1 on 1,515 pairs, against nltk", best(train_direction, source, target, 5, 0), best(IBMModel1, pairs, 5)
    )

    german = sets["wmt22-en-de"]
    inputs = german.inputs("dev", german.systems[:5])
    model = sysselect.tune(inputs.systems, inputs.references, source=inputs.source, language=inputs.language).model
    lines = [
        (dict(zip(each.systems, each.texts, strict=True)), each.source)
        for each in german.dataset("test", model.systems).segments()
    ]
    yield [
        "`model.select`, 1,000 calls of five candidates and a source",
        best(lambda: [model.select(*line) for line in lines[:1000]]),
        "",
        "",
    ]


def on_cluster(command: list[object]) -> tuple[float, float]:
    """Seconds with two local workers, and the seconds of CPU that the command itself used: the serial part."""
    import resource

    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds = timed(process, *command, "--scheduler", cluster.scheduler_address)[0]
        return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def scale(sets: dict[str, TestSet], work: Path) -> Iterator[Row]:
    spanish, out = sets["wmt13-en-es"], work / "out.txt"
    for lines in 100_000, 1_000_000:
        folder = enlarge(spanish, lines, work / str(lines), spanish.systems[:5])
        command = [*OURS, "combine", *systems_in(folder), "-o", out]
        yield [f"`combine`, {lines:,} segments of five systems", *with_memory(*command)]
        if lines == 100_000:
            yield [
                "`features`, the same",
                *with_memory(*OURS, "features", *systems_in(folder), "-o", work / "table.tsv"),
            ]
    seconds, serial = on_cluster([*command[:-1], work / "remote.txt"])
    same = "the same output" if out.read_bytes() == (work / "remote.txt").read_bytes() else "ANOTHER OUTPUT"
    yield [f"The same on two local Dask workers ({same}; {serial:.0f} s of CPU in the client)", seconds, ""]
    sides = [zipf_text(1_000_000, seed, work / f"side{seed}") for seed in (1, 2)]
    yield ["`train ibm1`, a million pairs", *with_memory(*OURS, "train", "ibm1", *sides, "-o", work / "lexicon.tsv")]
    yield [
        "`train lm`, ten million tokens",
        *with_memory(*OURS, "train", "lm", zipf_text(400_000, 1, work / "text"), "-o", work / "lm.arpa"),
    ]


def main() -> None:
    parser, tables = argparse.ArgumentParser(description=__doc__), ["commands", "parts", "scale"]
    parser.add_argument("shared", type=Path)
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    sets, header = (
        {each.name: each for each in load_sets(options.shared / "corpora")},
        ["Work", "Ours, s", "Peer, s", "Faster"],
    )
    with tempfile.TemporaryDirectory() as folder:
        if "commands" in options.tables:
            print_table(header, commands(sets, Path(folder)))
        if "parts" in options.tables:
            print_table(header, parts(sets, options.shared), digits=3)
        if "scale" in options.tables:
            print_table(["Work", "Seconds", "Peak GB"], scale(sets, Path(folder)))


if __name__ == "__main__":
    main()

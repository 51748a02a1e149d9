"""Time the commands and the API beside their peers, in one run.

    python benchmarks/speed.py SHARED [--baseline FOLDER] [--tables combine small others parts scale]

SHARED holds corpora/ and peers/, and FOLDER an earlier commit, as `pip install --no-deps --target FOLDER` leaves it.
Commands are whole processes with a warm cache; short runs take the best of three.
"""

import argparse
import logging
import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from corpora import TestSet, load_sets, print_table, timed
from fastchrf import pairwise_chrf
from large_inputs import enlarge, many_candidates, zipf_text
from nltk.translate import AlignedSent, IBMModel1
from processes import OURS, best, process, with_memory

import sysselect
from sysselect.api.opening import open_input
from sysselect.features.arrays import offsets_of
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.chrf import pair_chrf
from sysselect.features.models.ibm1 import train_direction
from sysselect.features.text.tokenizers import tokenize
from sysselect.features.text.tokens import characters, code_points
from sysselect.formats import read_lines
from sysselect.mert.search import mert
from sysselect.tuning.nbest import nbest_problem

HERE = Path(__file__).parent
PEER = [sys.executable, HERE / "peer.py"]
TABLES = ("combine", "small", "others", "parts", "scale")

Row = list[object]


def versus(name: str, ours: float, other: float) -> Row:
    return [name, ours, other, f"{other / ours:.1f}x"]


def alone(name: str, ours: float) -> Row:
    return [name, ours, "", ""]


def systems_in(folder: Path, count: int | None = None) -> list[Path]:
    return sorted((folder / "systems").iterdir())[:count]


def segments_of(test_set: TestSet) -> list[list[str]]:
    return [list(segment.texts) for segment in test_set.dataset("test").segments()]


class Timer:
    """The data and a scratch folder, with a method for the rows of each table."""

    def __init__(self, shared: Path, work: Path, baseline: Path | None) -> None:
        self.sets = {each.name: each for each in load_sets(shared / "corpora")}
        self.spanish = self.sets["wmt13-en-es"]
        self.nbest = shared / "peers" / "wmt22-de-en.dev.nbest"
        self.work = work
        self.out = work / "out.txt"
        self.peers_out = work / "peer.txt"
        self.baseline = baseline

    def tuned(self, test_set: TestSet, engines: int | None, installed: Path | None = None) -> list[object]:
        """Tune on some engines of a dev half, and give the options that use the model."""
        dev = test_set.folder / "dev"
        options = ["-l", f"{test_set.source}-{test_set.target}"]
        tuning = ["tune", *systems_in(dev, engines), "-s", dev / "source.txt", "-r", dev / "ref.txt", *options]
        (self.work / "model").unlink(missing_ok=True)
        process(*OURS, *tuning, "-o", self.work / "model", folder=installed)
        return [*options, "-m", self.work / "model"]

    def combining(self, folder: Path, engines: int | None, options: Sequence[object]) -> list[object]:
        return [*OURS, "combine", *systems_in(folder, engines), "-s", folder / "source.txt", *options, "-o", self.out]

    def combine(self) -> Iterator[Row]:
        """Time `combine` with a source, the languages and a tuned model, beside the fastchrf script."""
        lines = len(segments_of(self.spanish))
        large = enlarge(self.spanish, 10 * lines, self.work / "large")
        for engines in 3, 9, 17:
            options = self.tuned(self.spanish, engines)
            for size, folder in (lines, self.spanish.folder / "test"), (10 * lines, large):
                peer = best(process, *PEER, self.peers_out, *systems_in(folder, engines))
                ours = best(process, *self.combining(folder, engines, options))
                yield versus(f"{engines} engines, {size:,} lines", ours, peer)

    def small(self) -> Iterator[Row]:
        """Time the jobs that are mostly start-up, beside the baseline."""

        def times(installed: Path | None) -> dict[str, float]:
            def run(*command: object, **environment: str) -> None:
                process(*command, folder=installed, **environment)

            self.out.unlink(missing_ok=True)
            seconds = {}
            for name in "wmt22-en-de", "wmt22-de-en":
                test_set = self.sets[name]
                command = self.combining(test_set.folder / "test", 3, self.tuned(test_set, 3, installed))
                seconds[f"`combine`, three engines of {name}"] = best(run, *command)
            reference = self.nbest.with_suffix(".ref")
            seconds["`mert`"] = best(run, *OURS, "mert", self.nbest, "-r", reference, "--tokenize", "none")
            example = self.combining(HERE.parent / "data" / "test", None, ["-l", "en-de"])
            dev = HERE.parent / "data" / "dev"
            tuning = [*OURS, "tune", *systems_in(dev), "-r", dev / "ref.txt", "-o", self.work / "example.model"]
            with tempfile.TemporaryDirectory() as cold:
                first, _ = timed(lambda: run(*example, NUMBA_CACHE_DIR=cold, XDG_CACHE_HOME=cold))
                second, _ = timed(lambda: run(*tuning, NUMBA_CACHE_DIR=cold, XDG_CACHE_HOME=cold))
            return seconds | {"The example, first run after installing": first, "The first `tune` after that": second}

        earlier = times(self.baseline) if self.baseline else {}
        for name, ours in times(None).items():
            yield versus(name, ours, earlier[name]) if earlier else alone(name, ours)

    def others(self) -> Iterator[Row]:
        """Time the other commands, beside a peer where there is one."""
        usual = self.spanish.folder / "test"
        reference = usual / "ref.txt"
        samples = many_candidates(self.spanish, 25, 256, self.work / "samples.txt")
        ours = best(process, *OURS, "combine", "-n", 256, samples, "-o", self.out)
        peer = best(process, *PEER, self.peers_out, "-n", 256, samples)
        yield versus("`combine -n 256`, 25 segments, against fastchrf", ours, peer)

        files = systems_in(usual, 2)
        sacrebleu = [sys.executable, "-m", "sacrebleu", reference, "-m", "bleu", "chrf", "ter", "--paired-bs"]
        ours = best(process, *OURS, "evaluate", *files, "-r", reference)
        peer = best(process, *sacrebleu, "-f", "text", "-i", *files)
        yield versus("`evaluate`, two systems, against sacrebleu", ours, peer)
        long = enlarge(self.spanish, 100_000, self.work / "long", self.spanish.systems[:1])
        yield alone(
            "`errors`, 100,000 lines", best(process, *OURS, "errors", *systems_in(long), "-r", long / "ref.txt")
        )
        for engines in 3, 17:
            yield alone(f"`tune`, {engines} engines", best(self.tuned, self.spanish, engines))

    def parts(self) -> Iterator[Row]:
        """Time the API and some kernels in this warm process."""

        def all_pairs(segments: list[list[str]]) -> None:
            texts = [text for texts in segments for text in texts]
            pair_chrf(characters(code_points(texts)), Pairs(offsets_of(map(len, segments))))

        segments = segments_of(self.spanish)
        systems = {system: self.spanish.output("test", system) for system in self.spanish.systems}
        peer, _ = timed(pairwise_chrf, segments, segments)
        yield versus("All-pairs chrF, against fastchrf", best(all_pairs, segments), peer)
        yield versus("`sysselect.combine`, against fastchrf", best(sysselect.combine, systems), peer)

        listed, _ = open_input([self.nbest], [self.nbest.with_suffix(".ref")], {})
        _, problem = nbest_problem(listed, "bleu", "none")
        start = np.eye(problem.features.shape[1])[0]
        yield alone(f"MERT with 20 restarts (BLEU {mert(problem, start).curve[-1]:.2f})", best(mert, problem, start))

        sides = (list(read_lines(self.spanish.folder / "test" / name)) for name in ("source.txt", "ref.txt"))
        source, target = (tokenize(lines, "13a") for lines in sides)
        pairs = [AlignedSent(target.words(line), source.words(line)) for line in range(len(source))]
        peer, _ = timed(IBMModel1, pairs, 5)
        yield versus("IBM1 on 1,515 pairs, against nltk", best(train_direction, source, target, 5, 0), peer)

        german = self.sets["wmt22-en-de"]
        inputs = german.inputs("dev", german.systems[:5])
        model = sysselect.tune(inputs.systems, inputs.references, source=inputs.source, language=inputs.language).model
        test = german.dataset("test", model.systems, 1_000).segments()
        calls = [(dict(zip(each.systems, each.texts, strict=True)), each.source) for each in test]
        seconds = best(lambda: [model.select(*call) for call in calls])
        yield alone("`model.select`, 1,000 calls of five candidates and a source", seconds)

    def scale(self) -> Iterator[Row]:
        """Measure the time and the memory of the jobs that stream, and of the trainers."""
        for lines in 1_000_000, 100_000:
            self.out.unlink(missing_ok=True)
            folder = enlarge(self.spanish, lines, self.work / str(lines), self.spanish.systems[:5])
            command = [*OURS, "combine", *systems_in(folder), "-o"]
            yield [f"`combine`, {lines:,} segments of five systems", *with_memory(*command, self.out)]
        remote = self.work / "remote.txt"
        seconds, serial = on_cluster([*command, remote])
        same = "the same output" if self.out.read_bytes() == remote.read_bytes() else "ANOTHER OUTPUT"
        yield [f"The same on two local Dask workers ({same}; {serial:.1f} s of CPU in the client)", seconds, ""]
        guarded = [*command, self.out, "-s", folder / "source.txt", "-l", "en-es"]
        yield ["`combine`, the 100,000 segments with `-s` and `-l`", *with_memory(*guarded)]
        sides = [zipf_text(100_000, seed, self.work / f"side{seed}") for seed in (1, 2)]
        lexicon = self.work / "lexicon.tsv"
        yield ["`train ibm1`, 100,000 pairs", *with_memory(*OURS, "train", "ibm1", *sides, "-o", lexicon)]
        model = self.work / "lm.arpa"
        yield ["`train lm`, 2.5 million tokens", *with_memory(*OURS, "train", "lm", sides[0], "-o", model)]


def on_cluster(command: Sequence[object]) -> tuple[float, float]:
    """Give a command's seconds with two local workers, and the seconds of CPU that it used itself: the serial part."""
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds, _ = timed(process, *command, "--scheduler", cluster.scheduler_address)
        return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as work:
        timer = Timer(options.shared.resolve(), Path(work), options.baseline)
        for table in options.tables:
            header = ["Work", "Seconds", "Peak GB"] if table == "scale" else ["Work", "Ours, s", "Other, s", "Faster"]
            print_table(header, getattr(timer, table)())


if __name__ == "__main__":
    main()

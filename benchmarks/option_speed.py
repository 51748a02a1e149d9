"""Time each option and format of `combine`, through the command line and the API, on a small and a large input.

    python benchmarks/option_speed.py TERMS

The inputs are three engines of the first set in TERMS, at 200 and at 10,000 lines. Every run has the source and -l.
"""

import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from csv import DictReader
from pathlib import Path
from typing import Any

import openpyxl
import polib
from corpora import TestSet, command_line, load_sets, print_table, timed
from default_memory import dev_pairs
from large_inputs import enlarge, write_lines
from lxml import etree
from processes import OURS, process

import sysselect
from sysselect.formats import read_lines

SIZES = (200, 10_000)
ENGINES = 3
# A reviewer decides one segment in so many.
REVIEWED_EVERY = 5
FLAGS = {"source": "-s", "language": "-l"}

Job = tuple[Sequence[Path], str, dict[str, Any]]
"""The systems' files, the extension of the output, and the API's options."""


def write_po(path: Path, sources: Sequence[str], texts: Sequence[str]) -> None:
    catalog = polib.POFile()
    catalog.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for source, text in zip(sources, texts, strict=True):
        catalog.append(polib.POEntry(msgid=source, msgstr=text))
    catalog.save(path)


def write_json(path: Path, sources: Sequence[str], texts: Sequence[str]) -> None:
    path.write_text(json.dumps({f"key{number}": text for number, text in enumerate(texts)}, indent=2))


def write_xliff(path: Path, sources: Sequence[str], texts: Sequence[str]) -> None:
    root = etree.Element("xliff", version="1.2", nsmap={None: "urn:oasis:names:tc:xliff:document:1.2"})
    file = etree.SubElement(root, "file", {"original": "a", "source-language": "en", "datatype": "plaintext"})
    body = etree.SubElement(file, "body")
    for number, (source, text) in enumerate(zip(sources, texts, strict=True)):
        unit = etree.SubElement(body, "trans-unit", id=str(number))
        etree.SubElement(unit, "source").text = source
        etree.SubElement(unit, "target").text = text
    path.write_bytes(etree.tostring(root))


def write_subtitles(path: Path, texts: Sequence[str]) -> Path:
    """Write each text as a cue. Every third one loses its stop, so that its sentence goes on in the next."""

    def cue(number: int, text: str) -> str:
        start = f"{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}"
        return f"{number}\n{start},000 --> {start},900\n{text.rstrip('.:') if number % 3 == 1 else text}\n"

    return write_lines(path, (cue(number, text) for number, text in enumerate(texts, 1)))


def write_workbook(path: Path, columns: dict[str, Sequence[str]]) -> Path:
    workbook = openpyxl.Workbook()
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        workbook.active.append(row)
    workbook.save(path)
    return path


def text_jobs(test_set: TestSet, folder: Path) -> Iterator[tuple[str, Job]]:
    """Give the jobs that add one option to plain text."""
    files = sorted((folder / "systems").iterdir())
    sources = list(read_lines(folder / "source.txt"))
    draw = random.Random(0)
    scores = [f"{line + 1}\t{file.stem}\t{draw.random()}" for line in range(len(sources)) for file in files]
    write_lines(folder / "judge.tsv", ["line\tsystem\tscore", *scores])
    memory = dict(dev_pairs([test_set]))
    write_po(folder / "memory.po", list(memory), list(memory.values()))
    with (test_set.folder / "test" / "terms.tsv").open(encoding="utf-8") as file:
        terms = [f"{row['source']}\t{row['target']}" for row in DictReader(file, delimiter="\t")]
    pairs = list(enumerate(zip(sources, read_lines(files[0]), strict=True), 1))[::REVIEWED_EVERY]
    decisions = [json.dumps({"line": line, "source": source, "text": text}) for line, (source, text) in pairs]
    added: dict[str, dict[str, Any]] = {
        "Plain text": {},
        "`--no-guards`": {"guards": False},
        "`--judge file:`": {"judge": f"file:{folder / 'judge.tsv'}"},
        "`--memory`": {"memory": folder / "memory.po"},
        "`--glossary`": {"glossary": write_lines(folder / "terms.tsv", ["source\ttarget", *terms])},
        "`--review`": {"review": write_lines(folder / "decisions.jsonl", decisions)},
        "`--report`": {"report": folder / "report.html"},
        "`--fuse`": {"fuse": True},
    }
    for name, options in added.items():
        yield name, (files, "txt", {"source": folder / "source.txt", **options})


def format_jobs(folder: Path) -> Iterator[tuple[str, Job]]:
    """Give the jobs that read and write the same segments in other formats."""
    sources = list(read_lines(folder / "source.txt"))
    outputs = {file.stem: list(read_lines(file)) for file in sorted((folder / "systems").iterdir())}
    write_json(folder / "source.json", sources, sources)
    for name, extension, write in ("PO", "po", write_po), ("JSON", "json", write_json), ("XLIFF", "xlf", write_xliff):
        files = [folder / f"{system}.{extension}" for system in outputs]
        for file, texts in zip(files, outputs.values(), strict=True):
            write(file, sources, texts)
        yield name, (files, extension, {"source": folder / "source.json"} if extension == "json" else {})
    files = [write_subtitles(folder / f"{system}.srt", texts) for system, texts in outputs.items()]
    yield "SRT", (files, "srt", {"source": write_subtitles(folder / "source.srt", sources)})
    yield "xlsx", ([write_workbook(folder / "table.xlsx", {"source": sources, **outputs})], "xlsx", {})


def as_arguments(options: dict[str, Any]) -> Iterator[object]:
    for name, value in options.items():
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        else:
            yield from (FLAGS.get(name, f"--{name}"), value)


def seconds_of(job: Job, language: str, folder: Path) -> list[float]:
    """Time a job as a whole process, and then in this warm one."""
    files, extension, options = job
    options = {**options, "language": language}
    output = folder / f"out.{extension}"
    whole, _ = timed(process, *OURS, "combine", *files, *as_arguments(options), "-o", output)
    output.unlink()
    warm, _ = timed(lambda: sysselect.combine_to(output, files, **options))
    output.unlink()
    return [whole, warm]


def main() -> None:
    test_set = load_sets(command_line(__doc__).parse_args().corpora)[0]
    language = f"{test_set.source}-{test_set.target}"
    rows: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as work:
        for size in SIZES:
            folder = enlarge(test_set, size, Path(work, str(size)), test_set.systems[:ENGINES])
            for name, job in [*text_jobs(test_set, folder), *format_jobs(folder)]:
                if size == SIZES[0]:
                    # A first run compiles any kernel that the job needs, and builds its indexes.
                    seconds_of(job, language, folder)
                rows.setdefault(name, []).extend(seconds_of(job, language, folder))
    header = [f"{size:,} lines, {way}" for size in SIZES for way in ("command", "API")]
    print_table(["Job", *header], ([name, *seconds] for name, seconds in rows.items()))


if __name__ == "__main__":
    main()

import re
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

import sysselect
from sysselect.dataset import Choice
from sysselect.formats import InputPaths, open_dataset, write_choices

# The fixtures give the output without its stamp, which has tests of its own.
STAMP = re.compile(r'"X-Sysselect: .*\n|\r?\n.*sysselect: combined .*\n|,\s*"@@x-sysselect": "[^"]*"')


@pytest.fixture
def engines(save):
    """Save a file for each of the engines a, b, c and so on, and give their paths."""
    return lambda suffix, *contents: [
        save(f"{name}.{suffix}", each) for name, each in zip("abcd", contents, strict=False)
    ]


@pytest.fixture
def merged():
    """Combine files with their order as given and reversed, which must give the same bytes. Give those as text."""

    def merged(paths, encoding="utf-8", **options):
        output = Path(f"out{Path(paths[0]).suffix}")
        results = set()
        for order in (paths, paths[::-1]):
            sysselect.combine_to(output, order, **options)
            results.add(output.read_bytes())
        [result] = results
        return STAMP.sub("", result.decode(encoding))

    return merged


@pytest.fixture
def written():
    """Write the first system's texts that are not blank, except for the given ones, in each order of the files."""

    def choose(segment, texts, doubts, reviewed):
        system, text = next(filter(lambda each: each[1], zip(segment.systems, segment.texts, strict=True)), ("a", ""))
        if segment.id in reviewed:
            segment = replace(segment, reviewed=True, protected=True, texts=[texts.get(segment.id, text)])
        return Choice(segment, texts.get(segment.id, text), system, doubts=doubts.get(segment.id, ()))

    def written(paths, texts=None, doubts=None, reviewed=(), output=None, **options):
        path = Path(output or f"out{Path(paths[0]).suffix}")
        results = set()
        for order in permutations(paths):
            if not output:
                path.unlink(missing_ok=True)
            dataset = open_dataset(InputPaths(order, **{"protect": False, **options}))
            choices = [choose(each, texts or {}, doubts or {}, reviewed) for each in dataset.segments()]
            write_choices(str(path), dataset, choices)
            results.add(path.read_bytes())
        [result] = results
        return re.sub(STAMP.pattern.encode(), b"", result)

    return written


@pytest.fixture(scope="session")
def toolkit():
    """Read a file with translate-toolkit, which shares no code with our readers."""
    factory = pytest.importorskip("translate.storage.factory")

    def read(path):
        from translate.storage import aresource, jsonl10n, properties, resx

        classes = {
            ".xml": aresource.AndroidResourceFile,
            ".json": jsonl10n.JsonNestedFile,
            ".properties": properties.javautf8file,
            ".strings": properties.stringsutf8file,
            ".resx": resx.RESXFile,
        }
        kind = classes.get(Path(path).suffix) or factory.getclass(path)
        return {unit.getid(): unit for unit in kind.parsefile(path).units if unit.getid()}

    return read

import sys

import numpy as np
import pytest
from xopen import xopen

from sysselect import InputError
from sysselect.features.groups.ibm1 import IBM1
from sysselect.features.models.lexicon_files import load_lexicon, source_is_given
from sysselect.features.text.tokenizers import tokenize

TABLE = {("house", "Haus"): 0.9, ("house", "Hof"): 0.1, ("the", "das"): 1.0}
SUFFIXES = [".gz", ".bz2", ".xz", ".zst"]


def entries(path):
    """The source word, target word and forward probability of each entry."""
    lines = load_lexicon((str(path),), True).lines()
    return [tuple(line.split("\t")[:3]) for line in lines]


@pytest.mark.parametrize(
    "line",
    [
        lambda s, t, p: f"{t} {s} {p}",
        lambda s, t, p: f"{s} {t} {p}",
        lambda s, t, p: f"{s}\t{t}\t{np.log(p)}",
        lambda s, t, p: f"{s}\t{t}\t{p}\t{p}",
    ],
    ids=["Moses", "Moses the other way", "fast_align", "ours"],
)
def test_any_table_prefers_the_likely_translation(tmp_path, pool_of, line):
    path = tmp_path / "table"
    path.write_text("".join(line(*words, p) + "\n" for words, p in TABLE.items()))
    pool = pool_of({"a": ["das Haus"], "b": ["das Zelt"]}, source=["the house"], ibm1=path)
    for values in IBM1.score(pool, source_is_given([str(path)], pool.analysis.sources.tokens)).values():
        assert values[0] > values[1] + 1


@pytest.mark.parametrize(
    "content", [b"", b"a b\n", b"a b c\n", b"a b 0.1\nc\n", b"\xff\xfe", b"a b nan\n", b"x y 0.5\n", b"a b 0.5 -1\n"]
)
def test_a_table_that_is_of_no_use_is_refused(tmp_path, content):
    (tmp_path / "table").write_bytes(content)
    with pytest.raises(InputError, match="table"):
        source_is_given([str(tmp_path / "table")], tokenize(["a b"], "none"))


@pytest.mark.parametrize("line", ["{target} {source} 0.5\n", "{source}\t{target}\t0.5\t1\r\n"], ids=["Moses", "ours"])
def test_only_spaces_and_tabs_part_the_fields(tmp_path, line):
    spaces = [space for space in map(chr, range(sys.maxunicode)) if space.isspace() and space not in " \t\r\n"]
    words = [word for space in spaces for word in (f"10{space}000", f"{space}a", f"a{space}", space)]
    path = tmp_path / "table"
    path.write_text("".join(line.format(source=word, target=word) for word in words), encoding="utf-8")
    assert entries(path) == [(word, word, "0.5") for word in words]


def test_runs_of_spaces_and_blank_lines_are_ignored(tmp_path):
    path = tmp_path / "table"
    path.write_text(" Haus \t house  0.5 \n\n \n")
    assert entries(path) == [("house", "Haus", "0.5")]


def test_a_retrained_table_is_seen_in_the_same_process(tmp_path):
    path = tmp_path / "table"
    path.write_text("Haus house 0.5\n")
    assert entries(path) == [("house", "Haus", "0.5")]
    path.write_text("Heim house 0.25\n")
    assert entries(path) == [("house", "Heim", "0.25")]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_misnamed_table_is_refused_with_the_cause(tmp_path, suffix):
    path = tmp_path / f"table{suffix}"
    path.write_text("Haus house 0.5\n" * 10)
    with pytest.raises(InputError, match=rf"named as a \{suffix} file"):
        entries(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_compressed_table_is_read_whole_or_not_at_all(tmp_path, suffix):
    path = tmp_path / f"table{suffix}"
    with xopen(path, "w", threads=0) as file:
        file.writelines(f"t{number} s{number} 0.5\n" for number in range(500))
    assert len(entries(path)) == 500
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:30] + b"\xff" * 30 + whole[60:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="table"):
            entries(path)

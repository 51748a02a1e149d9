import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.dataset import MAX_CHARACTERS
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, read_lines, text

LINES = ["Größe ändern", "", "Datei speichern"]
CLEAN = "Größe ändern\n\nDatei speichern\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.txt", CLEAN.rstrip()),
        ("b.txt", CLEAN + "\n  \n\t\n"),
        ("b.txt", CLEAN.replace("\n", "\r\n")),
        ("b.txt", CLEAN.replace("\n", "\r\r\n")),
        ("b.txt", CLEAN.replace("\n", "\r\n", 1)),
        ("b.txt", "\ufeff" + CLEAN),
        ("b.TXT", CLEAN),
        ("b.txt.gz", gzip.compress(CLEAN.encode())),
        ("b.GZ", gzip.compress(CLEAN.encode())),
        ("b.bz2", bz2.compress(CLEAN.encode())),
        ("b.txt.xz", lzma.compress(CLEAN.encode())),
    ],
    ids=range(11),
)
def test_ways_of_saving_a_file_change_nothing(save, read, ship, name, content):
    files = save("a.txt", "x\ny\nz\n"), save(name, content)
    assert [(each.systems, each.texts[1]) for each in read(*files)] == [(("a", "b"), line) for line in LINES]
    assert ship("out.txt", "b", *files) == CLEAN.encode()


@pytest.mark.parametrize("character", ["\r", "\u2028", "\x85", "\t", "\f", "\0", "\ufeff", "\x1c"])
def test_only_a_line_feed_ends_a_segment(save, ship, character):
    content = f"one{character}two\nthree{character}four\n"
    assert ship("out.txt", "a", save("a.txt", content), save("b.txt", "1\n2\n")) == content.encode()


def test_text_is_written_as_it_came(save, ship):
    content = " Cafe\u0301\xa0noir  \n"
    assert ship("out.txt", "a", save("a.txt", content)) == content.encode()


def test_unequal_files_are_refused_with_each_count_and_the_output_is_kept(save, ship):
    save("out.txt", "old")
    with pytest.raises(InputError, match=r"a\.txt has 3 lines, b\.txt has 2 lines"):
        ship("out.txt", "a", save("a.txt", "1\n2\n3\n"), save("b.txt", "1\n2\n"))
    assert Path("out.txt").read_text() == "old"


def test_a_last_line_that_is_blank_everywhere_is_a_segment(save, read):
    assert len(read(save("a.txt", "1\n\n"), save("b.txt", "1\n\n\n"))) == 2


@pytest.mark.parametrize("repeats", [3, 100_000])
def test_carriage_returns_end_the_lines_of_a_file_with_no_line_feed(save, repeats):
    assert list(read_lines(save("a.txt", "one\r\r" * repeats))) == ["one", ""] * repeats


def test_a_line_feed_in_a_later_block_keeps_carriage_returns_inside_their_line(save):
    line = "one\r" + "x" * text.BLOCK_BYTES
    assert list(read_lines(save("a.txt", f"{line}\ntwo"))) == [line, "two"]


@pytest.mark.parametrize(
    ("encoding", "content"),
    [
        ("latin-1", CLEAN),
        ("utf-16", CLEAN),
        ("utf-16-le", "plain\nwords\n"),
        ("utf-16-be", "plain words"),
        ("utf-16-le", "привет\nмир\n"),
        ("utf-16-le", "привет\rмир\r"),
    ],
)
def test_other_encodings_need_the_option(save, encoding, content):
    path = save("a.txt", content.encode(encoding))
    with pytest.raises(InputError, match=r"a\.txt, line 1.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, encoding)) == content.splitlines()


def test_a_bad_byte_far_into_the_file_is_placed_on_its_line(save):
    with pytest.raises(InputError, match="line 50001"):
        list(read_lines(save("a.txt", "é\n".encode() * 50_000 + b"\xe9\n")))


def test_the_option_does_not_garble_a_utf8_file(save):
    with pytest.raises(InputError, match="is UTF-8"):
        list(read_lines(save("a.txt", CLEAN), "latin-1"))


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(save, encoding):
    with pytest.raises(InputError, match="--encoding"):
        list(read_lines(save("a.txt", CLEAN), encoding))


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("empty.txt", "is empty"),
        ("bom.txt", "is empty"),
        ("folder", "is a folder"),
        ("missing.txt", "No such file"),
        ("cut.gz", "cannot read"),
    ],
)
def test_unusable_files_are_refused(save, read, path, cause):
    save("empty.txt", ""), save("bom.txt", "\ufeff"), save("folder/a.txt", "x")
    save("cut.gz", gzip.compress(CLEAN.encode())[:-9])
    with pytest.raises(InputError, match=cause) as refusal:
        read(path)
    assert path in str(refusal.value)


def test_the_line_limit_is_exact(save, read):
    assert len(read(save("a.txt", "x\n" + "é" * MAX_CHARACTERS + "\r\n"))) == 2
    with pytest.raises(InputError, match=r"line 2.*100,000 characters"):
        read(save("a.txt", "x\n" + "é" * (MAX_CHARACTERS + 1) + "\n"))


def test_too_many_systems_are_refused_on_opening(save):
    with pytest.raises(InputError, match="1,024 candidates"):
        open_dataset(InputPaths([f"s{number}={save('a.txt', 'x')}" for number in range(1025)]))


def test_pipes_can_be_read_many_times(save, monkeypatch):
    out, into = os.pipe()
    os.write(into, b"1\n2\n")
    os.close(into)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"3\n4\n")))
    dataset = open_dataset(InputPaths([f"a=/dev/fd/{out}", f"b=/dev/fd/{out}", "-"], source="-"))
    os.close(out)
    for _ in range(2):
        found = [(each.texts, each.source) for each in dataset.segments()]
        assert found == [(("1", "1", "3"), "3"), (("2", "2", "4"), "4")]


def test_an_ascii_locale_changes_nothing_and_text_needs_no_heavy_import(save):
    script = (
        "import sys; from sysselect.dataset import Choice\n"
        "from sysselect.formats import InputPaths, open_dataset, write_choices\n"
        "data = open_dataset(InputPaths(['a.txt']))\n"
        "write_choices(None, data, (Choice(each, each.texts[0], 'a') for each in data.segments()))\n"
        "assert not {'lxml', 'xopen', 'msgspec'} & set(sys.modules)\n"
        "assert not {'delimited', 'glossary', 'nbest'} & set(vars(sys.modules['sysselect.formats']))"
    )
    save("a.txt", CLEAN)
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == CLEAN.encode()


@pytest.mark.parametrize(
    ("name", "header", "row", "options"),
    [
        ("a.txt", "", "{text}\n", {}),
        ("a.txt", "", "{text}\n", {"candidates": 4}),
        ("a.tsv", "a\tb\n", "{text}\tx\n", {}),
        ("a.jsonl", "", '{{"tgt_text": {{"a": "{text}"}}}}\n', {}),
        ("a.nbest", "", "{number} ||| {text} ||| lm= 1\n", {}),
    ],
)
def test_line_formats_stream(save, read, monkeypatch, name, header, row, options):
    monkeypatch.setattr("sysselect.formats.nbest.MAX_HELD_CHARACTERS", 100_000)
    rows = [row.format(number=number, text="word " * 400) for number in range(4000)]
    read(save(name, header + "".join(rows[:4])), **options)  # Imports are not what is measured.
    save(name, header + "".join(rows))
    tracemalloc.start()
    count = sum(1 for _ in open_dataset(InputPaths([name], **options)).segments())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 4000 // options.get("candidates", 1)
    assert peak < Path(name).stat().st_size / 4


@given(
    lines=st.lists(st.text("aé日😀 \t\u2028", max_size=9), min_size=1),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    block=st.integers(1, 9),
)
def test_lines_survive_any_block_boundary(tmp_path_factory, lines, end, encoding, block):
    path = tmp_path_factory.getbasetemp() / "blocks.txt"
    path.write_bytes("".join(line + end for line in lines).encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", block + 3)
        assert list(read_lines(path, encoding.removesuffix("-sig"))) == lines

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, atomic_output, check_output, open_dataset, read_lines


@pytest.mark.parametrize(
    ("failure", "seen"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left"), InputError),
        (BrokenPipeError(), BrokenPipeError),
    ],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(save, failure, seen):
    with pytest.raises(seen), atomic_output(save("out.txt", "old")) as file:
        file.write(b"part")
        raise failure
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.txt": "old"}


def test_a_sudden_exit_leaves_the_old_file(save):
    script = (
        "import os; from sysselect.formats import atomic_output\n"
        "with atomic_output('out.txt') as file: file.write(b'part'); file.flush(); os._exit(9)"
    )
    save("out.txt", "old")
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert Path("out.txt").read_text() == "old"


def test_links_and_permissions_are_kept(save):
    Path(save("real.txt", "old")).chmod(0o640)
    Path("link.txt").symlink_to("real.txt")
    with atomic_output("link.txt") as file:
        file.write(b"new")
    assert Path("link.txt").is_symlink()
    assert (Path("real.txt").read_text(), Path("real.txt").stat().st_mode & 0o777) == ("new", 0o640)


def test_a_fifo_is_written_in_place(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_output(fifo) as file:
        file.write(b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)
    assert fifo.is_fifo()


@pytest.mark.parametrize("path", [None, "-", "/dev/stdout"])
def test_standard_output_gets_the_bytes(capfdbinary, path):
    check_output(path, [])
    with atomic_output(path) as file:
        file.write("é".encode())
    assert capfdbinary.readouterr().out == "é".encode()


@pytest.mark.parametrize(
    ("suffix", "magic"), [("gz", b"\x1f\x8b"), ("bz2", b"BZh"), ("xz", b"\xfd7z"), ("zst", b"\x28\xb5")]
)
def test_output_is_compressed_reproducibly(save, ship, suffix, magic):
    content = ship(f"out.{suffix}", "a", save("a.txt", "é\n"))
    assert content.startswith(magic)
    assert content == ship(f"again.{suffix}", "a", "a.txt")
    assert list(read_lines(f"out.{suffix}")) == ["é"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("./a.txt", "is the input"),
        ("link.txt", "is the input"),
        ("model", "is the input"),
        (".", "folder"),
        ("new/", "folder"),
        ("missing/out.txt", "no folder"),
        ("out.xlf", "needs XLIFF input"),
        ("out.xml", "needs the source"),
        ("out.ods", "choices go to"),
    ],
)
def test_impossible_outputs_are_refused_at_once(save, path, cause):
    dataset = open_dataset(InputPaths([save("a.txt", "x\n")]))
    Path("link.txt").symlink_to("a.txt")
    with pytest.raises(InputError, match=cause):
        check_output(path, [Path(save("model", "m"))], dataset)


def test_a_read_only_folder_is_refused(save, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions do not bind root.
    with pytest.raises(InputError, match="read-only"):
        check_output("out.txt", [])


def test_line_breaks_become_a_space_in_plain_text(save, ship):
    path = save("a.jsonl", r'{"tgt_text": {"a": "One.\r\n\r\nTwo.\n"}}')
    assert ship("out.txt", "a", path) == b"One. Two.\n"

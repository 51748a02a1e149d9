import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sysselect.features.file_cache import MAX_RESOURCES, file_cache


@pytest.fixture
def load():
    """A loader that gives a new object whenever it really runs."""
    return file_cache(lambda *arguments, **keywords: object())


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table"
    path.write_text("old")
    os.utime(path, (1000, 1000))
    return path


@pytest.mark.parametrize(
    "call",
    [
        lambda load, path: load(path),
        lambda load, path: load(str(path), True),
        lambda load, path: load(("other", str(path))),
        lambda load, path: load(path=path),
        lambda load, path: load(path.parent.parent / path.parent.name),
    ],
)
def test_a_file_is_loaded_again_only_when_it_has_changed(load, table, call):
    first = call(load, table)
    assert call(load, table) is first
    table.write_text("new")
    assert call(load, table) is not first


def test_a_replacement_of_the_same_size_and_time_is_noticed(load, table):
    first = load(table)
    other = table.with_name("other")
    other.write_text("new")
    os.utime(other, (1000, 1000))
    other.replace(table)
    assert load(table) is not first


def test_a_new_file_deep_in_a_folder_is_noticed_but_bytecode_is_not(load, tmp_path):
    (tmp_path / "inner").mkdir()
    first = load(tmp_path)
    (tmp_path / "inner" / "module.pyc").touch()
    assert load(tmp_path) is first
    (tmp_path / "inner" / "weights").touch()
    assert load(tmp_path) is not first


def test_a_relative_path_follows_the_working_folder(load, table, monkeypatch):
    monkeypatch.chdir(table.parent)
    first = load("table")
    Path("inner").mkdir()
    Path("inner/table").write_text("new")
    monkeypatch.chdir("inner")
    assert load("table") is not first


@pytest.mark.parametrize("name", ["some/model", "", "a\0b", "x" * 5000, None], ids=range(5))
def test_an_argument_that_names_no_file_is_only_a_key(load, name):
    assert load(name) is load(name)
    assert load(name) is not load("another")


def test_the_resource_that_was_used_longest_ago_makes_room(load):
    first = [load(number) for number in range(MAX_RESOURCES)]
    load(0)
    load("one more")
    assert load(0) is first[0]
    assert load(1) is not first[1]


def test_an_error_is_not_kept(tmp_path):
    read = file_cache(Path.read_text)
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "late")
    (tmp_path / "late").write_text("here")
    assert read(tmp_path / "late") == "here"


def test_threads_share_the_first_load(table):
    start = threading.Barrier(4)

    @file_cache
    def slow_load(path):
        time.sleep(0.05)
        return object()

    def ask(_):
        start.wait()
        return slow_load(table)

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(ask, range(4)))) == 1

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sysselect.features.arrays import kernels
from sysselect.features.arrays.kernels import in_parallel

MODULE = """
from sysselect.features.arrays.kernels import kernel

@kernel
def double(value):
    return 2 * value
"""
PROGRAM = "import logging, sysselect_probe; logging.basicConfig(level='INFO'); print(sysselect_probe.double(21))"


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("rows", [0, 1, 5, 100])
def test_each_row_is_visited_once(monkeypatch, threads, rows):
    def visit(first, last, visited):
        visited.extend(range(first, last))

    monkeypatch.setattr(kernels, "THREADS", threads)
    visited = []
    in_parallel(visit, rows, visited)
    assert sorted(visited) == list(range(rows))


def test_an_error_in_any_task_reaches_the_caller(monkeypatch):
    def fill(first, last, values):
        values[last - 1] = first

    monkeypatch.setattr(kernels, "THREADS", 3)
    with pytest.raises(IndexError):
        in_parallel(fill, 100, np.zeros(99))


def run_probe(folder):
    """Run a kernel whose source and whose user's home are both in a folder."""
    source = folder / "sysselect_probe.py"
    if not source.exists():
        source.write_text(MODULE)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {"HOME": str(folder / "home"), "XDG_CACHE_HOME": str(folder / "home"), "PYTHONPATH": str(folder)}
    root = Path(__file__).parents[3]
    return subprocess.run([sys.executable, "-c", PROGRAM], env=environment, cwd=root, capture_output=True, text=True)


def test_a_kernel_is_compiled_once_where_it_can_be_kept(tmp_path):
    assert "later runs of this command start at once" in run_probe(tmp_path).stderr
    again = run_probe(tmp_path)
    assert again.stdout == "42\n"
    assert "Compiling" not in again.stderr


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    # Permissions do not stop root, but a file in the place of each cache folder does.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    result = run_probe(tmp_path)
    assert result.stdout == "42\n"
    assert "set NUMBA_CACHE_DIR" in result.stderr


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_kernel_whose_cache_was_cut_short_is_compiled_again(tmp_path, pattern):
    run_probe(tmp_path)
    [damaged] = tmp_path.rglob(pattern)
    damaged.write_bytes(damaged.read_bytes()[: damaged.stat().st_size // 2])
    assert run_probe(tmp_path).stdout == "42\n"

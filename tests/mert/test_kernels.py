import sys
from typing import NamedTuple

from numba.core import caching, config

from sysselect.mert.kernels import kernel


class Renamed(NamedTuple):
    number: int


def first_of(values):
    return values[0]


def double(number):
    return 2 * number


def test_a_kernel_is_cached_where_it_can_be():
    assert kernel(double).stats.cache_path


def test_a_kernel_runs_uncached_where_no_folder_is_writable(monkeypatch):
    def refuse(locator):
        raise PermissionError("read-only file system")

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    compiled = kernel(double)
    assert compiled(21) == 42
    assert compiled.stats.cache_path is None


def test_a_cache_that_names_a_class_which_is_gone_is_made_anew(monkeypatch, tmp_path):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    assert kernel(first_of)(Renamed(3)) == 3
    monkeypatch.delattr(sys.modules[__name__], "Renamed")
    assert kernel(first_of)((4,)) == 4

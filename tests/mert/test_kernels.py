from numba.core import caching

from sysselect.mert.kernels import kernel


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

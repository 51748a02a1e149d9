import numpy as np
import pytest

from sysselect.features.disk_cache import cached_arrays


class Builder:
    calls = 0

    def __call__(self):
        self.calls += 1
        return {"keys": np.arange(1000), "none": np.zeros(0)}


def test_arrays_are_built_once(tmp_path):
    build = Builder()
    for _ in range(2):
        arrays = cached_arrays(tmp_path / "new" / "index", build)
        assert {name: array.tolist() for name, array in arrays.items()} == {"keys": list(range(1000)), "none": []}
    assert build.calls == 1


@pytest.mark.parametrize("kept_bytes", [None, 0, 500])
def test_a_lost_or_damaged_array_is_built_again(tmp_path, kept_bytes):
    build = Builder()
    cached_arrays(tmp_path / "index", build)
    file = tmp_path / "index" / "keys.npy"
    if kept_bytes is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:kept_bytes])
    assert [cached_arrays(tmp_path / "index", build)["keys"][-1] for _ in range(2)] == [999, 999]
    assert build.calls == 2


def test_a_folder_that_cannot_be_made_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert len(cached_arrays(tmp_path / "file" / "index", Builder())["keys"]) == 1000

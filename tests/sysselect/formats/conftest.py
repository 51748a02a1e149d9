import re
from itertools import permutations
from pathlib import Path

import pytest
from lxml import etree

import sysselect
from sysselect.dataset import Choice
from sysselect.formats import InputPaths, open_dataset, write_choices


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file into an empty working folder and give its name back."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture
def combined(tmp_path):
    """Combine XLIFF files in every order, and give each output's root."""

    def combined(files, **options):
        for order in permutations(map(str, files)):
            sysselect.combine(order, **options).save(tmp_path / "out.xlf")
            yield etree.parse(tmp_path / "out.xlf").getroot()

    return combined


@pytest.fixture(scope="session")
def read():
    """All the segments of some system files."""
    return lambda *systems, **options: list(open_dataset(InputPaths(systems, **options)).segments())


@pytest.fixture(scope="session")
def ship():
    """Write one system's texts as the choices, and give the output's bytes without XLIFF's stamp."""

    def ship(path, system, *systems, **options):
        dataset = open_dataset(InputPaths(systems, **options))
        choices = (Choice(each, each.texts[each.systems.index(system)], system) for each in dataset.segments())
        write_choices(str(path), dataset, choices)
        return re.sub(rb"<!-- sysselect: combined \w+ -->", b"", Path(path).read_bytes())

    return ship

import logging
import os
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

Half = namedtuple("Half", "systems source reference documents")
Outcome = namedtuple("Outcome", "status out err")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The public data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the public data in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_cache_folder(tmp_path_factory):
    """Keep the judges' scores, the indexes and the dictionaries out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def example():
    """The small example that ships with the project."""
    return ROOT / "data"


@pytest.fixture
def command(capfd):
    """Run the command line in this process; give its exit status, output and messages."""
    from sysselect.cli.main import run

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    yield invoke
    logger = logging.getLogger("sysselect")
    logger.handlers, logger.propagate = [], True


@pytest.fixture(scope="session")
def half(example):
    """The example's `dev` or `test` half as lists, ready for the API."""

    def read(name):
        def lines(path):
            return path.read_text(encoding="utf-8").splitlines()

        folder = example / name
        systems = {path.stem: lines(path) for path in sorted((folder / "systems").iterdir())}
        return Half(systems, *(lines(folder / f"{part}.txt") for part in ("source", "ref", "docs")))

    return read


@pytest.fixture(scope="session")
def real(shared):
    """The first lines of a public set's half, with its first systems or the named ones."""
    from sysselect.formats import read_lines

    def read(name, half="dev", lines=None, systems=None):
        folder = shared / "corpora" / name / half

        def head(path):
            return list(read_lines(path))[:lines] if path.exists() else None

        paths = [path for path in sorted((folder / "systems").iterdir()) if not systems or path.stem in systems]
        parts = (head(folder / f"{part}.txt") for part in ("source", "ref", "docs"))
        return Half({path.stem: head(path) for path in paths}, *parts)

    return read


@pytest.fixture(scope="session")
def tuned(half):
    """The result of tuning on the example."""
    import sysselect

    dev = half("dev")
    return sysselect.tune(dev.systems, [dev.reference], source=dev.source, documents=dev.documents, language="en-de")


@pytest.fixture(scope="session")
def pool_of():
    """The pool of systems given as lists, with the API's options."""
    from sysselect.api.opening import open_input
    from sysselect.pipeline.sampling import SampledInput

    return lambda systems, references=(), **options: (
        SampledInput.of(*open_input(systems, references, options), True).pool
    )


@pytest.fixture(scope="session")
def brevity(half):
    """Model-made judgements by which the shorter text is always the better, against what consensus would say."""
    return {
        (line, name): -float(len(text))
        for name, lines in half("dev").systems.items()
        for line, text in enumerate(lines, 1)
    }


def pytest_sessionfinish(session):
    """CI installs everything, so there a skipped test is a failure."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("SYSSELECT_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

import os
import shlex
import sys
import textwrap
from pathlib import Path

import pytest

from sysselect.judges import open_judge


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty folder for the judges' scores; the user's own settings are kept out."""
    folder = tmp_path / "cache"
    monkeypatch.setattr("sysselect.judges.cache.cache_folder", lambda: folder / "sysselect" / "judges")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.delenv("SYSSELECT_JUDGE_TIMEOUT", raising=False)
    return folder


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Write a Python script into a fresh working folder, and give the spec that runs it."""
    monkeypatch.chdir(tmp_path)

    def write(body):
        (tmp_path / "judge.py").write_text("import json, os, sys, time\n" + textwrap.dedent(body))
        return f"command:{shlex.quote(sys.executable)} judge.py"

    return write


@pytest.fixture(scope="session")
def installed():
    """Find a program that .ci/judges installs."""

    def find(program):
        path = Path(os.environ.get("SYSSELECT_TEST_JUDGES", Path(sys.prefix, "judges")), program).absolute()
        if not path.exists():
            pytest.skip(f"needs {program}, which .ci/judges installs")
        return path

    return find


@pytest.fixture(scope="session")
def ask():
    """Open a judge, ask it once and close it."""

    def scores(spec, pairs, languages=("en", "de")):
        with open_judge(spec, *languages) as judge:
            return judge.scores(pairs)

    return scores


@pytest.fixture(scope="session")
def sentences(half):
    """A few real pairs of a source and a translation."""
    dev = half("dev")
    return [(dev.source[line], texts[line]) for line in range(3) for texts in dev.systems.values()]


@pytest.fixture(scope="session")
def train_pieces(half):
    """Write a small SentencePiece model, trained on the example."""
    sentencepiece = pytest.importorskip("sentencepiece")
    dev = half("dev")

    def train(path, **options):
        lines = iter([*dev.source, *dev.reference, "source: candidate:"])
        with path.open("wb") as file:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=lines, model_writer=file, vocab_size=300, minloglevel=2, num_threads=1, **options
            )
        return sentencepiece.SentencePieceProcessor(model_file=str(path))

    return train

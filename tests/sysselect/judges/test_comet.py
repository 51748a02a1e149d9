"""The comet judge against the real unbabel-comet, with tiny random checkpoints."""

import json
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import pytest

from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge

Built = namedtuple("Built", "python folder pairs scores")


@pytest.fixture(scope="module")
def built(installed, tmp_path_factory, train_pieces, sentences):
    python = installed("comet/bin/python")
    folder = tmp_path_factory.mktemp("comet")
    (folder / "encoder").mkdir()
    train_pieces(folder / "encoder" / "sentencepiece.bpe.model")
    pairs = [*sentences, ("Hello", ""), ("Long " * 900, "Lang " * 900), *(("a", "b " * size) for size in range(1, 60))]
    (folder / "pairs.json").write_text(json.dumps(pairs))
    subprocess.run([python, "-I", Path(__file__).with_name("build_comet.py")], cwd=folder, check=True)
    return Built(python, folder, pairs, json.loads((folder / "scores.json").read_text()))


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.delenv("SYSSELECT_COMET_PYTHON", raising=False)


def test_the_scores_are_those_of_comets_own_predict(built, monkeypatch):
    monkeypatch.setenv("SYSSELECT_COMET_PYTHON", str(built.python))
    assert max(built.scores) - min(built.scores) > 0.01
    with open_judge(f"comet:{built.folder / 'kiwi'}", "en", "de") as judge:
        assert judge.scores(built.pairs[:1]) == pytest.approx(built.scores[:1], abs=1e-4)
        assert judge.scores(built.pairs) == pytest.approx(built.scores, abs=1e-4)
    monkeypatch.setenv("SYSSELECT_COMET_PYTHON", "not-needed-for-cached-scores")
    with open_judge(f"comet:{built.folder / 'kiwi/checkpoints/model.ckpt'}", "en", "de") as judge:
        assert judge.scores(built.pairs) == pytest.approx(built.scores, abs=1e-4)


def test_a_hub_name_works_with_the_python_of_comet_score(ask, built, tmp_path, monkeypatch):
    repository = tmp_path / "hub" / "models--tests--kiwi"
    shutil.copytree(built.folder / "kiwi", repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    shutil.copy(built.python.with_name("comet-score"), tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert ask("comet:tests/kiwi", built.pairs[:3]) == pytest.approx(built.scores[:3], abs=1e-4)


def test_a_model_that_needs_references_is_refused(ask, built, monkeypatch):
    monkeypatch.setenv("SYSSELECT_COMET_PYTHON", str(built.python))
    with pytest.raises(InputError, match="needs references") as error:
        ask(f"comet:{built.folder / 'with-references'}", built.pairs)
    assert "Traceback" not in str(error.value)


@pytest.mark.parametrize("python", ["", "no-such-python", sys.executable])
def test_without_comet_the_error_says_how_to_set_it_up(ask, monkeypatch, tmp_path, python):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SYSSELECT_COMET_PYTHON", python)
    with pytest.raises(InputError, match=r"pip install unbabel-comet.*\n.*export SYSSELECT_COMET_PYTHON="):
        ask("comet:tests/kiwi", [("a", "b")])


def test_a_path_must_lead_to_one_checkpoint_and_its_settings(tmp_path):
    checkpoint = tmp_path / "checkpoints" / "model.ckpt"
    with pytest.raises(InputError, match="does not exist"):
        open_judge(f"comet:{checkpoint}", None, None)
    with pytest.raises(InputError, match="holds 0 COMET checkpoints"):
        open_judge(f"comet:{tmp_path}", None, None)
    checkpoint.parent.mkdir()
    checkpoint.touch()
    with pytest.raises(InputError, match=r"hparams\.yaml"):
        open_judge(f"comet:{tmp_path}", None, None)

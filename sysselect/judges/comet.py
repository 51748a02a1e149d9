"""`comet:MODEL`: a quality estimation model of COMET (Rei et al. 2020), run in an environment of its own.

unbabel-comet needs NumPy 1 and this package needs NumPy 2, so the two cannot be installed together.
"""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from sysselect.features.exceptions import InputError
from sysselect.judges.backend import Backend, Languages
from sysselect.judges.comet_worker import MAX_TEXTS
from sysselect.judges.protocol import ProcessBackend
from sysselect.judges.versions import local_model, version_of

PYTHON_VARIABLE = "SYSSELECT_COMET_PYTHON"
WORKER = Path(__file__).with_name("comet_worker.py")

# COMET's torchmetrics imports pkg_resources, and a newer sentencepiece fails with COMET's protobuf.
_SETUP = f"""COMET needs NumPy 1, so give it an environment of its own, on Python 3.11 or 3.12:
    python3 -m venv ~/comet-env
    ~/comet-env/bin/pip install unbabel-comet 'setuptools<81' 'sentencepiece<0.2.2'
    export {PYTHON_VARIABLE}=~/comet-env/bin/python"""

# An installer names the interpreter in a script's first line or, if that path is long or has spaces, in its second.
_INTERPRETER = re.compile(r"""^(?:#!|'''exec' )["']?(/[^"'\n]*/python[\d.]*)(?=["'\s])""", re.MULTILINE)


class CometBackend(ProcessBackend):
    """Scores with the COMET `model`: a name on the Hugging Face hub, a checkpoint, or a model's folder."""

    name = "comet"
    needs_source = True
    holds_answers_back = False
    # Setting up a prediction takes long, so a batch is as large as the worker's own.
    max_batch = MAX_TEXTS

    def __init__(self, model: str) -> None:
        super().__init__()
        path = local_model(model)
        self._checkpoint = _checkpoint_in(path) if path else None
        self._model = str(self._checkpoint or model)

    def identity(self) -> object:
        if self._checkpoint is None:
            return (self.name, self._model)
        return (self.name, version_of(self._checkpoint), version_of(_settings_of(self._checkpoint)))

    def command(self) -> Sequence[str]:
        # Isolated mode keeps out PYTHONPATH, and this folder, where `import comet` would find this module.
        return [_comet_python(), "-I", str(WORKER), self._model, _SETUP]


def open_backend(argument: str, languages: Languages) -> Backend:
    """Make the judge for the model `argument`. COMET needs no `languages`."""
    return CometBackend(argument)


def _checkpoint_in(path: Path) -> Path:
    checkpoint = path
    if path.is_dir():
        found = sorted([*path.glob("checkpoints/*.ckpt"), *path.glob("*.ckpt")])
        if len(found) != 1:
            raise InputError(f"{path} holds {len(found)} COMET checkpoints; name one, such as checkpoints/model.ckpt")
        checkpoint = found[0]
    if not _settings_of(checkpoint).is_file():
        raise InputError(f"COMET needs the settings of {checkpoint} in {_settings_of(checkpoint)}, which is missing")
    return checkpoint


def _settings_of(checkpoint: Path) -> Path:
    return checkpoint.parent.parent / "hparams.yaml"


def _comet_python() -> str:
    """Find the Python that has COMET: the one that the user names, or else that of `comet-score`."""
    if chosen := os.environ.get(PYTHON_VARIABLE):
        python = shutil.which(os.path.expanduser(chosen))  # noqa: PTH111, since Path's own raises for an unknown user
        if python is None:
            raise InputError(f"{PYTHON_VARIABLE} is {chosen}, which is not a program. {_SETUP}")
        return python
    if script := shutil.which("comet-score"):
        named = _INTERPRETER.search(Path(script).read_text(errors="replace"))
        python = shutil.which(named[1] if named else Path(script).resolve().with_name("python"))
        if python is not None:
            return python
    raise InputError(f"the comet judge cannot find COMET. {_SETUP}")

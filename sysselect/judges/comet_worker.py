"""The script that COMET's own Python runs. It speaks the protocol of `command:` judges and imports nothing of ours.

Its arguments are the model, and the advice to print if COMET cannot be imported.
"""

import json
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

MAX_TEXTS = 64
"""So many texts outweigh the cost of setting up a prediction, and an interrupted run loses little."""
GPU_BATCH = 16
"""This is COMET's default. A CPU takes one text at a time, so that no score depends on its neighbours' padding."""


def main(name: str, setup: str) -> None:
    """Answer each line of the standard input with the score of the model `name`."""
    # The libraries print to the standard output, so the scores get a copy of it to themselves.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        import comet
        import torch
    except ImportError as error:
        sys.exit(f"{sys.executable} cannot import COMET ({error}). {setup}")
    try:
        model = comet.load_from_checkpoint(_checkpoint(name))
    except Exception as error:
        sys.exit(f"COMET cannot load {name}: {error}")
    if model.requires_references():
        sys.exit(f"{name} needs references; a judge must work without, as Unbabel/wmt22-cometkiwi-da does")
    options = {"gpus": 1, "batch_size": GPU_BATCH} if torch.cuda.is_available() else {"gpus": 0, "batch_size": 1}
    for samples in _batches():
        for score in model.predict(samples, progress_bar=False, num_workers=0, **options).scores:
            print(score, file=answers)
        answers.flush()


def _checkpoint(name: str) -> str:
    if Path(name).is_file():
        return name
    if "/" not in name:
        from comet import download_model

        return download_model(name)
    # COMET's own download hides why it failed, and the usual cause is a licence that has yet to be accepted.
    from huggingface_hub import snapshot_download

    return str(Path(snapshot_download(name), "checkpoints", "model.ckpt"))


def _batches() -> Iterator[list[dict[str, Any]]]:
    """Give the requests that have arrived, without ever waiting for a batch to fill."""
    lines: SimpleQueue[str] = SimpleQueue()
    Thread(target=_read, args=(lines,), daemon=True).start()
    samples = []
    while line := lines.get():
        request = json.loads(line)
        samples.append({"src": request["source"], "mt": request["text"]})
        if lines.empty() or len(samples) == MAX_TEXTS:
            yield samples
            samples = []
    if samples:
        yield samples


def _read(lines: SimpleQueue[str]) -> None:
    # Python aborts at exit if a thread is still reading sys.stdin itself, which would bury the real error.
    with open(sys.stdin.fileno(), closefd=False) as requests:
        for line in requests:
            lines.put(line)
    lines.put("")


if __name__ == "__main__":
    main(*sys.argv[1:])

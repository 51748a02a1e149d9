"""Timing whole processes, and measuring their memory."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from corpora import timed

OURS = [sys.executable, "-m", "sysselect"]
# A run that takes longer than this varies too little to be worth repeating.
MAX_REPEATED_SECONDS = 8
# A small process starts the command, since a child's peak memory counts its parent's.
MEASURE = [sys.executable, Path(__file__).with_name("peak_memory.py")]


def best(function: Callable[..., object], *arguments: object) -> float:
    """Give the seconds that a call takes, as the best of three if it is short."""
    first, _ = timed(function, *arguments)
    if first > MAX_REPEATED_SECONDS:
        return first
    return min(first, *(timed(function, *arguments)[0] for _ in range(2)))


def process(*command: object, folder: Path | None = None, **environment: str) -> str:
    """Run a command in a folder, and give what it prints."""
    # An installed package has its bytecode, so a checkout must be allowed to keep it too.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, cwd=folder, env=environment)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return result.stdout


def with_memory(*command: object, folder: Path | None = None, **environment: str) -> tuple[float, float]:
    """Give the seconds that a command takes, and the peak of all its processes in GB."""
    seconds, peak = process(*MEASURE, *command, folder=folder, **environment).split()
    return float(seconds), int(peak) / 1e9

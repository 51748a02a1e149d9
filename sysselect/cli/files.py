"""Checking a command's outputs before any work is done."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from sysselect.features.exceptions import InputError


def check_outputs(outputs: Sequence[str | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that cannot be written, is an input, or is another output."""
    from sysselect.formats import check_output

    named = [output for output in outputs if output]
    places = [Path(output).resolve() for output in named if not Path(output).is_char_device()]
    if len(set(places)) < len(places):
        raise InputError(f"two of the outputs are one file: {', '.join(named)}")
    read = [Path(path) for path in inputs if path]
    for output in named:
        check_output(output, read)

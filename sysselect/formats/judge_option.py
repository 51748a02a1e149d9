"""The option `judge`: what it may hold, and the joining of its tables of scores to a dataset."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sysselect.dataset import Dataset
from sysselect.features.corpus import JUDGED
from sysselect.features.exceptions import InputError
from sysselect.formats import read_segment_scores, with_scores
from sysselect.formats.options import Feature
from sysselect.judges import Judge

JudgeSpec = str | Feature | Judge
"""A form such as `file:F.tsv` or `command:CMD`, a function of a text and its source, or a judge that is open."""
JudgeOption = JudgeSpec | Sequence[JudgeSpec] | None

FILE = "file:"


def judges_in(judge: JudgeOption) -> list[JudgeSpec]:
    """List the judges that the option names. One that is named twice counts once."""
    if judge is None:
        return []
    specs: list[Any] = list(judge) if isinstance(judge, list | tuple) else [judge]
    for spec in specs:
        if isinstance(spec, os.PathLike):
            raise InputError(f"write a judge's table of scores as '{FILE}{os.fspath(spec)}'")
        if not (isinstance(spec, str | Judge) or callable(spec)):
            raise InputError(f"a judge is a string such as '{FILE}SCORES.tsv' or a function of a text and its source")
    return [spec for place, spec in enumerate(specs) if spec not in specs[:place]]


def check_judge_all(judge: JudgeOption, judge_all: bool) -> None:
    """Refuse the option `judge_all` without a judge."""
    if judge_all and not judges_in(judge):
        raise InputError("--judge-all goes with --judge")


def _is_file(spec: JudgeSpec) -> bool:
    return isinstance(spec, str) and spec.startswith(FILE)


def judge_files(judge: JudgeOption) -> list[str]:
    """List the paths of the option's tables of scores."""
    paths = [str(spec).removeprefix(FILE) for spec in judges_in(judge) if _is_file(spec)]
    if "" in paths:
        raise InputError(f"the file judge is incomplete; write it as {FILE}SCORES.tsv")
    return paths


def live_judges(judge: JudgeOption) -> list[JudgeSpec]:
    """List the option's judges that can score any text, which are all but the files."""
    return [spec for spec in judges_in(judge) if not _is_file(spec)]


def with_judge_files(dataset: Dataset, judge: JudgeOption, encoding: str) -> Dataset:
    """Join the option's tables to a dataset. Candidates that have no systems go by their numbers, from 1."""
    paths = judge_files(judge)
    stems = [Path(path).stem for path in paths]
    for path, stem in zip(paths, stems, strict=True):
        table = read_segment_scores(Path(path), encoding)
        systems = dataset.systems or tuple(sorted({system for _, system in table}))
        if not dataset.systems and not (systems and all(map(str.isdecimal, systems))):
            raise InputError(
                f"these candidates have no systems, so the column system of {path} must number them from 1"
            )
        name = stem if stems.count(stem) == 1 else path
        scored = with_scores(replace(dataset, systems=systems), JUDGED + name, table, path)
        dataset = replace(scored, systems=dataset.systems)
    return dataset

"""Opening the files or lists that an API function is given, and checking its outputs before any work is done."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.patterns import lazy_pattern
from sysselect.features.settings import Settings
from sysselect.formats import (
    InputPaths,
    Judgements,
    SystemPath,
    check_output,
    dataset_from_lists,
    open_dataset,
    read_judgements,
    read_lines,
    read_segment_scores,
    with_scores,
)
from sysselect.formats.earlier_outputs import TEAM, as_team
from sysselect.formats.glossary_option import with_glossary
from sysselect.formats.judge_option import JudgeOption, judge_files, with_judge_files
from sysselect.formats.lists import with_lists
from sysselect.formats.missing_values import blanking_markers
from sysselect.formats.one_segment import as_score, values_for
from sysselect.formats.options import Lines, Options, PathLike, Scores, check_option_names, is_path, listed, settings_of
from sysselect.formats.output_kinds import OutputKind
from sysselect.formats.registry import ReadRequest
from sysselect.formats.scores import with_values
from sysselect.formats.second_rounds import keeping_team_texts
from sysselect.model.resources import Dependent, paths_of

Systems = Mapping[str, Lines] | Sequence[PathLike] | PathLike
References = Sequence[Lines] | Lines

STANDARD_OUTPUT = "-"
# Nobody has more reference files than this, so a longer list of strings is text.
MAX_REFERENCE_FILES = 20
_SPELT_AS_PATH = lazy_pattern(r"\S*[/\\]\S+|\S+\.[A-Za-z]\w{0,4}")


@dataclass(frozen=True)
class Job:
    """What a function reads and writes besides the systems' outputs and the files in its options."""

    model: Dependent = field(default_factory=Dependent)
    known_systems: Sequence[str] = ()
    """The names that a model or judgements use, which files are matched to by their paths."""
    reads: Sequence[object] = ()
    """Other arguments, of which those that are paths are inputs."""
    writes: Mapping[OutputKind, PathLike | None] = field(default_factory=dict)
    """The path of each kind of output, if it is wanted."""
    ships: bool = False
    """Whether the choices are for shipping. If not, the engines' own texts count even where a person's is approved."""
    judge: JudgeOption = None
    """The function's option `judge`, whose tables of scores are joined to the dataset."""
    as_written: bool = False
    """Whether a candidate such as `nan`, which only marks a missing value, stays as it is and does not become blank."""


def _path(value: object) -> Path:
    if not is_path(value):
        raise InputError(f"a file's path is needed in place of {value!r:.60}")
    return Path(value)


def check_outputs(outputs: Mapping[OutputKind, PathLike | None], inputs: Iterable[PathLike]) -> None:
    """Refuse any of the outputs that cannot be written, is an input or another output, or is of another kind."""
    named = {kind: os.fspath(output) for kind, output in outputs.items() if output}
    places = [Path(output).resolve() for output in named.values() if not Path(output).is_char_device()]
    if len(set(places)) < len(places):
        raise InputError(f"two of the outputs are one file: {', '.join(named.values())}")
    read = list(map(_path, inputs))
    for kind, output in named.items():
        check_output(output, read, kind=kind)


def judgements_of(human: Judgements | PathLike, options: Options) -> Judgements:
    """Give the judgements that are at hand or in a file."""
    if isinstance(human, Judgements):
        return human
    return read_judgements(_path(human), options.get("encoding", "utf-8"))


def open_input(
    systems: Systems, references: References, options: Options, job: Job | None = None
) -> tuple[Dataset, Settings]:
    """Open an API function's input. The dataset's `paths` are all the files that the job reads."""
    job = job or Job()
    check_option_names(options, Options)
    settings = settings_of(options)
    systems = systems if isinstance(systems, Mapping) else listed(systems)
    scores = options.get("scores") or {}
    resources = [*paths_of(settings), *settings.memory, *job.model.fingerprints]
    arguments = [*job.reads, options.get("glossary"), *scores.values(), *judge_files(job.judge), *resources]
    others = [os.fspath(each) for each in arguments if isinstance(each, str | os.PathLike)]

    dataset = _open(systems, _reference_sets(references, systems), options, job, others)
    dataset = replace(dataset, paths=(*dataset.paths, *map(Path, others)))
    if not job.as_written:
        dataset = blanking_markers(dataset, job.model.languages_for(dataset)[1])
    for name, given in scores.items():
        dataset = _with_any_scores(dataset, name, given, options.get("encoding", "utf-8"))
    dataset = with_judge_files(dataset, job.judge, options.get("encoding", "utf-8"))
    check_outputs(job.writes, dataset.paths)
    return dataset, with_glossary(settings, options, job.model.languages_for(dataset))


def open_as_it_is(systems: Systems, references: References, options: Options, job: Job) -> tuple[Dataset, Settings]:
    """Open the input of a function that measures the systems, and so must see their texts with nothing mended."""
    dataset, settings = open_input(systems, references, options, replace(job, as_written=not job.ships))
    return dataset, replace(settings, verbatim=True)


def _outputs_of(systems: Systems) -> list[Any]:
    return list(systems.values()) if isinstance(systems, Mapping) else listed(systems)


def _reference_sets(references: References, systems: Systems) -> list[Lines]:
    """Read a list of strings as the paths of several reference sets, or as the text of one."""
    given = listed(references)
    if is_path(references) or not given or not all(isinstance(each, str) for each in given):
        return given
    if len(given) > MAX_REFERENCE_FILES:
        return [given]
    lengths = {len(each) for each in _outputs_of(systems) if isinstance(each, Sized) and not is_path(each)}
    path_like = [os.path.isfile(each) or _SPELT_AS_PATH.fullmatch(each) for each in given]  # noqa: PTH113
    if not lengths:
        return given if any(path_like) or all(len(each.split()) == 1 for each in given) else [given]
    if len(given) not in lengths:
        return given if any(path_like) else [given]
    if all(path_like):
        raise InputError(
            f"the references {given!r:.100} could be paths or text; give paths as pathlib.Path, or text as [[...]]"
        )
    return [given]


def _open(systems: Systems, references: Sequence[Lines], options: Options, job: Job, others: Sequence[str]) -> Dataset:
    source: Any = options.get("source")
    documents: Any = options.get("documents")
    encoding = options.get("encoding", "utf-8")
    parts = [*_outputs_of(systems), *references, *(each for each in (source, documents) if each is not None)]
    if all(map(is_path, parts)):
        return open_dataset(_input_paths(systems, references, options, job, others), job.known_systems)

    def lines(value: Any) -> Any:
        return list(read_lines(Path(value), encoding)) if is_path(value) else value

    context = (lines(source), list(map(lines, references)), lines(documents))
    if all(map(is_path, _outputs_of(systems))):
        paths = _input_paths(systems, (), {**options, "source": None, "documents": None}, job, others)
        dataset = with_lists(open_dataset(paths, job.known_systems), *context)
    elif not isinstance(systems, Mapping):
        raise InputError("with lists of segments, give the systems by name, as in {'deepl': [...], 'google': [...]}")
    elif options.get("candidates"):
        raise InputError("`candidates` goes with one file that holds them all, and not with lists")
    else:
        texts = {as_team(name): lines(each) for name, each in systems.items()}
        dataset = dataset_from_lists(texts, *context, options.get("language"))
        if job.ships and TEAM in texts:
            request = ReadRequest(files=(), guards=options.get("guards", True))
            dataset = keeping_team_texts(dataset, f"the system {TEAM}", request)
    return replace(dataset, paths=(*dataset.paths, *(Path(each) for each in parts if is_path(each))))


def _input_paths(
    systems: Systems, references: Sequence[Lines], options: Options, job: Job, others: Sequence[str]
) -> InputPaths:
    source = options.get("source")
    documents = options.get("documents")
    return InputPaths(
        systems=(
            [SystemPath(str(path), name) for name, path in systems.items()]
            if isinstance(systems, Mapping)
            else list(map(str, listed(systems)))
        ),
        source=str(source) if source else None,
        references=list(map(str, references)),
        documents=str(documents) if documents else None,
        language=options.get("language"),
        encoding=options.get("encoding", "utf-8"),
        candidates=options.get("candidates"),
        other_files=others,
        protect=job.ships,
        guards=options.get("guards", True),
    )


def _with_any_scores(dataset: Dataset, name: str, scores: Scores, encoding: str) -> Dataset:
    if isinstance(scores, str | os.PathLike):
        return with_scores(dataset, name, read_segment_scores(Path(scores), encoding), os.fspath(scores))
    if isinstance(scores, Mapping) and all(isinstance(each, Sized) and not is_path(each) for each in scores.values()):
        return _with_listed_scores(dataset, name, scores)
    if not callable(scores):
        raise InputError(f"the scores {name!r} must be a path, a function, or a list of numbers for each system's name")
    return with_values(dataset, name, lambda _, segment: values_for(segment, name, scores), f"the function {name!r}")


def _with_listed_scores(dataset: Dataset, name: str, scores: Mapping[str, Sequence[float | None]]) -> Dataset:
    table = {
        (line, system): as_score(value, name)
        for system, values in scores.items()
        for line, value in enumerate(values, 1)
    }
    scored = with_scores(dataset, name, table)

    def segments() -> Iterator[Segment]:
        lines = 0
        for segment in scored.segments():
            lines += 1
            yield segment
        for system, values in scores.items():
            if len(values) != lines:
                raise InputError(f"the scores {name!r} have {len(values):,} values for {system}, and need {lines:,}")

    return replace(scored, segments=segments)

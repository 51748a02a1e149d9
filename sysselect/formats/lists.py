"""From Python lists to a Dataset."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace

from sysselect.dataset import MAX_CANDIDATES, MAX_CHARACTERS, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import parse_languages
from sysselect.formats.lost_sources import refusing_lost_sources
from sysselect.formats.side_by_side import describe_lengths
from sysselect.formats.text import too_long

_SHAPES = "each system and each reference is a list with one string for every segment"


def dataset_from_lists(
    systems: Mapping[str, Sequence[str]],
    source: Sequence[str] | None = None,
    references: Sequence[Sequence[str]] = (),
    documents: Sequence[str] | None = None,
    language: str | None = None,
) -> Dataset:
    """Check and copy the lists. `language` is a pair such as `en-de`, or the target alone.

    Each system, each reference, the source and the documents are lists with one string for every segment.
    """
    if not isinstance(systems, Mapping) or not systems or not all(isinstance(name, str) for name in systems):
        raise InputError("wrong shape: systems must map one or more names to lists of translations")
    if len(systems) > MAX_CANDIDATES:
        raise InputError(f"{len(systems):,} systems are over the limit of {MAX_CANDIDATES:,} candidates")
    if not _is_list(references):
        raise InputError(f"wrong shape: references is {_kind(references)}, not a list of lists; {_SHAPES}")
    names = tuple(sorted(systems))
    given = {f"systems[{name!r}]": systems[name] for name in names}
    given |= {f"references[{index}]": reference for index, reference in enumerate(references)}
    end = len(given)
    given |= {key: texts for key, texts in (("source", source), ("documents", documents)) if texts is not None}
    columns = {label: _strings(label, texts) for label, texts in given.items()}
    if len({len(texts) for texts in columns.values()}) > 1:
        lengths = describe_lengths({label: f"{len(texts):,}" for label, texts in columns.items()})
        raise InputError(f"wrong shape: {lengths}; {_SHAPES}. Are the lists transposed?")
    if not any(columns.values()):
        raise InputError("there are no segments")

    def segments() -> Iterator[Segment]:
        for row in zip(*columns.values(), strict=True):
            yield Segment(
                row[: len(names)],
                names,
                None if source is None else row[end],
                row[len(names) : end],
                None if documents is None else row[-1],
            )

    return refusing_lost_sources(Dataset(segments, names, *parse_languages(language)))


def with_lists(
    dataset: Dataset, source: Sequence[str] | None, references: Sequence[Sequence[str]], documents: Sequence[str] | None
) -> Dataset:
    """Give a dataset from files the source, references and documents that are at hand as lists."""
    given = {f"references[{index}]": reference for index, reference in enumerate(references)}
    given |= {key: texts for key, texts in (("source", source), ("documents", documents)) if texts is not None}
    columns = {label: _strings(label, texts) for label, texts in given.items()}

    def segments() -> Iterator[Segment]:
        read = dataset.segments()
        lines = 0
        # The lists come first, so that no segment is used up when they run out.
        for row, segment in zip(zip(*columns.values(), strict=False), read, strict=False):
            lines += 1
            yield replace(
                segment,
                source=segment.source if source is None else row[len(references)],
                references=row[: len(references)] or segment.references,
                document=segment.document if documents is None else row[-1],
            )
        lines += sum(1 for _ in read)
        for label, texts in columns.items():
            if len(texts) != lines:
                raise InputError(f"wrong shape: {label} has {len(texts):,} strings, and the files {lines:,} segments")

    return refusing_lost_sources(replace(dataset, segments=segments))


def _is_list(value: object) -> bool:
    """Tell whether a value is a list. Arrays and data frames' columns count, though they are not Sequences."""
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping | Set)


def _kind(value: object) -> str:
    return f"of type {type(value).__name__}"


def _strings(label: str, texts: Sequence[str]) -> tuple[str, ...]:
    if not _is_list(texts):
        raise InputError(f"wrong shape: {label} is {_kind(texts)}, not a list; {_SHAPES}")
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"wrong shape: {label}[{index}] is {_kind(text)}, not a string; {_SHAPES}")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{label}[{index}]: {too_long()}")
    return tuple(texts)

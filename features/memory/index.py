"""The index of a translation memory: plain arrays, built in bounded memory and then read where they lie on disk."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import IntArray, KeyArray, offsets_of
from sysselect.features.disk_cache import Arrays, cached_arrays
from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import MAX_RESOURCES
from sysselect.features.memory.postings import MAX_UNITS, Postings, postings_of, tallies_of
from sysselect.features.memory.units import TranslationUnit, matching_keys, source_words, target_words
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.features.metrics.slots import ngram_keys
from sysselect.features.text.tokens import Tokens

INDEX_VERSION = 5
"""Raise this with any change to how memories are read or indexed, so that no cached index is taken for a new one."""
PHRASE_ORDERS = 3
"""Few terms have more words than this."""
# A batch is large enough for most of its words to repeat, so that few reach the tokeniser.
BATCH_UNITS = 20_000

_POSTINGS = "-postings"
_TALLIES = "-tallies"
_DECODER = msgspec.msgpack.Decoder(TranslationUnit)


class MemoryIndex:
    """An index that is open for reading. It never changes, so threads may share it."""

    def __init__(self, arrays: Arrays) -> None:
        """Take the `arrays` that IndexBuilder has made."""
        self.sources = Postings(arrays[f"sources{_POSTINGS}"])
        """The units by the matching key of their source."""
        self.targets = Postings(arrays[f"targets{_POSTINGS}"])
        self.phrases = [Postings(arrays[f"phrases{order}{_POSTINGS}"]) for order in range(PHRASE_ORDERS)]
        """For each order, the units by the n-grams of their source."""
        self.ngrams = [arrays[f"ngrams{order}{_TALLIES}"] for order in range(WORD_ORDERS)]
        """For each order, the tallies of the targets' n-grams."""
        self.words = arrays["words"]
        """The key of each word of each target."""
        self.word_offsets = offsets_of(arrays["word-counts"])
        self._records = arrays["records"]
        self._record_offsets = offsets_of(arrays["record-sizes"])

    def __len__(self) -> int:
        return len(self.word_offsets) - 1

    def units(self, numbers: IntArray) -> list[TranslationUnit]:
        """Read the units with these `numbers`."""
        bounds = zip(self._record_offsets[numbers].tolist(), self._record_offsets[numbers + 1].tolist(), strict=True)
        return [_DECODER.decode(self._records[start:end].data) for start, end in bounds]


@lru_cache(maxsize=MAX_RESOURCES)
def open_index(folder: str) -> MemoryIndex:
    """Give the index that is stored in a `folder`, or raise a FileNotFoundError if it is absent or damaged.

    It stays open, and so serves even if another run clears it from the cache.
    """

    def absent() -> Arrays:
        raise FileNotFoundError(f"there is no index in {folder}")

    return MemoryIndex(cached_arrays(Path(folder), absent))


class IndexBuilder(Mapping[str, NDArray]):
    """The arrays of an index by name. They wait in scratch files, so that only one is in memory at a time."""

    def __init__(
        self, units: Iterable[TranslationUnit], scratch: Path, source_tokenizer: str, target_tokenizer: str
    ) -> None:
        """Read the `units` into an empty `scratch` folder, with the tokenisers of the sources and the candidates."""
        self._scratch = scratch
        self._types: dict[str, np.dtype] = {}
        stream = iter(units)
        count = 0
        while batch := list(islice(stream, BATCH_UNITS)):
            if count + len(batch) > MAX_UNITS:
                raise InputError(f"the memory has more than the limit of {MAX_UNITS:,} units")
            for name, part in _parts(batch, count, source_tokenizer, target_tokenizer):
                self._types[name] = part.dtype
                with (scratch / name).open("ab") as file:
                    file.write(part.data)
            count += len(batch)

    def __getitem__(self, name: str) -> NDArray:
        array = np.fromfile(self._scratch / name, self._types[name])
        if name.endswith((_POSTINGS, _TALLIES)):
            array.sort()
        return tallies_of(array) if name.endswith(_TALLIES) else array

    def __iter__(self) -> Iterator[str]:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)


def _parts(
    batch: Sequence[TranslationUnit], first: int, source_tokenizer: str, tokenizer: str
) -> Iterator[tuple[str, NDArray]]:
    """Give each array's part for a batch of units, which are numbered from `first`."""
    numbers = first + np.arange(len(batch))
    yield f"sources{_POSTINGS}", postings_of(matching_keys([unit.source for unit in batch]), numbers)
    yield f"targets{_POSTINGS}", postings_of(matching_keys([unit.target for unit in batch]), numbers)

    sources = source_words(["" if unit.is_respelling else unit.source for unit in batch], source_tokenizer)
    targets = target_words(["" if unit.is_respelling else unit.target for unit in batch], tokenizer)

    def postings(tokens: Tokens, order: int) -> KeyArray:
        keys, texts = ngram_keys(tokens, order)
        return postings_of(keys, numbers[texts])

    for order in range(PHRASE_ORDERS):
        yield f"phrases{order}{_POSTINGS}", postings(sources, order)
    for order in range(WORD_ORDERS):
        yield f"ngrams{order}{_TALLIES}", postings(targets, order)
    yield "words", targets.keys
    yield "word-counts", targets.lengths

    records = list(map(msgspec.msgpack.encode, batch))
    yield "records", np.frombuffer(b"".join(records), np.uint8)
    yield "record-sizes", np.array(list(map(len, records)))

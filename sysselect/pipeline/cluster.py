"""Running the chunk function on a Dask cluster. Workers get all they need over the network."""

import logging
import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sysselect.features.exceptions import InputError, import_extra
from sysselect.features.pool import Pool
from sysselect.model.resources import paths_of, with_paths
from sysselect.pipeline.threads import Chunk, Result, in_order, run_chunk
from sysselect.selection.scorer import Scorer

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
CHUNKS_PER_THREAD = 2


@dataclass(frozen=True)
class Parcel:
    """A scorer with the contents of its outside files, by path and then by place within it."""

    scorer: Scorer
    files: Mapping[str, Mapping[str, bytes]]

    @classmethod
    def of(cls, scorer: Scorer) -> "Parcel":
        def contents(root: Path) -> dict[str, bytes]:
            members = [root, *root.rglob("*")]
            return {str(file.relative_to(root.parent)): file.read_bytes() for file in members if file.is_file()}

        return cls(scorer, {path: contents(Path(path).absolute()) for path in paths_of(scorer.settings)})

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy on another worker unpacks its own files."""
        return Parcel, (self.scorer, self.files)

    @cached_property
    def unpacked(self) -> tuple[Scorer, tempfile.TemporaryDirectory[str]]:
        """The scorer with its files on this machine, and the folder that lives as long as the parcel."""
        folder = tempfile.TemporaryDirectory(prefix="sysselect-")
        places = {path: Path(folder.name, str(number)) for number, path in enumerate(self.files)}
        for path, members in self.files.items():
            for name, data in members.items():
                (places[path] / name).parent.mkdir(parents=True, exist_ok=True)
                (places[path] / name).write_bytes(data)
        settings = with_paths(self.scorer.settings, lambda path: str(places[path] / Path(path).absolute().name))
        return replace(self.scorer, settings=settings), folder


def _run(function: Callable[[Scorer, Pool], Result], parcel: Parcel, pickled: bytes) -> Result:
    return run_chunk(function, parcel.unpacked[0], pickle.loads(pickled))


def map_on_cluster(
    function: Callable[[Scorer, Pool], Result], scorer: Scorer, chunks: Iterable[Chunk], address: str
) -> Iterator[tuple[Chunk, Result]]:
    distributed = import_extra("distributed", "dask")
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(f"the scheduler at {address} has no workers") from error
        # As a task, unlike scattered data, the parcel survives the loss of the workers that hold it. Dask gets
        # bytes because it would else walk every object in search of futures.
        parcel = client.submit(pickle.loads, pickle.dumps(Parcel.of(scorer)), pure=False)
        limit = CHUNKS_PER_THREAD * sum(client.nthreads().values()) + 1

        def submit(chunk: Chunk) -> Any:
            return client.submit(_run, function, parcel, pickle.dumps(chunk), pure=False)

        yield from in_order(submit, chunks, limit)

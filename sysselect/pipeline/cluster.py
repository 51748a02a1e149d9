"""Running a task on each chunk with a Dask cluster. Workers get all they need over the network."""

import logging
import pickle
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from sysselect.features.exceptions import InputError, import_extra
from sysselect.features.file_cache import files_in
from sysselect.model.resources import paths_of, with_paths
from sysselect.pipeline.chunks import Chunk
from sysselect.pipeline.tasks import Result, Task, in_order

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
# One chunk runs while the next is on its way.
CHUNKS_PER_THREAD = 2


@dataclass(frozen=True)
class Parcel(Generic[Result]):
    """A task with the contents of its outside files, by path and then by place within it."""

    task: Task[Result]
    files: Mapping[str, Mapping[str, bytes]]

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out what was unpacked, so that a copy on another worker unpacks its own files."""
        return Parcel, (self.task, self.files)

    @cached_property
    def unpacked(self) -> tuple[Task[Result], tempfile.TemporaryDirectory[str]]:
        """The task with its files on this machine, and the folder that lives as long as the parcel."""
        folder = tempfile.TemporaryDirectory(prefix="sysselect-")
        places = {path: Path(folder.name, str(number)) for number, path in enumerate(self.files)}
        for path, members in self.files.items():
            for name, data in members.items():
                (places[path] / name).parent.mkdir(parents=True, exist_ok=True)
                (places[path] / name).write_bytes(data)
        settings = with_paths(self.task.settings, lambda path: str(places[path] / Path(path).absolute().name))
        return replace(self.task, settings=settings), folder


def _contents(path: str) -> dict[str, bytes]:
    root = Path(path).absolute()
    return {str(file.relative_to(root.parent)): file.read_bytes() for file in files_in(str(root))}


def _run(parcel: Parcel[Result], pickled_chunk: bytes) -> Result:
    task, _ = parcel.unpacked
    return task(pickle.loads(pickled_chunk))


def map_on_cluster(task: Task[Result], chunks: Iterable[Chunk], address: str) -> Iterator[tuple[Chunk, Result]]:
    """Give each chunk with the task's result for it, from the workers of the scheduler at an address."""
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
        files = {path: _contents(path) for path in paths_of(task.settings)}
        parcel = client.submit(pickle.loads, pickle.dumps(Parcel(task, files)), pure=False)
        limit = CHUNKS_PER_THREAD * sum(client.nthreads().values()) + 1
        yield from in_order(lambda chunk: client.submit(_run, parcel, pickle.dumps(chunk), pure=False), chunks, limit)

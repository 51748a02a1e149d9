"""A Python function as a judge."""

from collections.abc import Callable, Iterator, Sequence

from sysselect.judges.backend import Backend, Pair


class FunctionBackend(Backend):
    """Calls `function(text, source)` for each pair. Its own exceptions reach the caller unchanged."""

    name = "function"

    def __init__(self, function: Callable[[str, str | None], float]) -> None:
        self._function = function

    def identity(self) -> None:
        """Keep the scores off the disk, since nothing tells whether a later run's function is the same."""

    def score(self, pairs: Sequence[Pair]) -> Iterator[dict[Pair, float]]:
        for source, text in pairs:
            yield {(source, text): self._function(text, source)}

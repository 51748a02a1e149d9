"""A judge as the rest of the product sees it: each distinct pair is asked once, and its score is kept."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Self

from sysselect.features.exceptions import InputError
from sysselect.judges.backend import Backend, MiscountError, Pair, Refusal, finite_number, quoted
from sysselect.judges.cache import ScoreCache
from sysselect.progress import counted, progress

MAX_REFUSED_SOURCES = 10
"""A judge that refuses the texts of so many segments before it scores any is of no use for this input."""


class Judge:
    """Scores translations without references. Leaving its `with` block stops whatever it has started.

    `name` is the kind of judge, and never holds a command, a URL or a key.
    `calls` counts the texts that the judge itself has scored, and `cached` those that the cache has answered.
    `refused` counts those that it would not score, and `refusal` says why it refused the last of them.
    """

    def __init__(self, backend: Backend) -> None:
        self.name = backend.name
        self.calls = 0
        self.cached = 0
        self.refused = 0
        self.refusal = ""
        self._refused_sources: set[str | None] = set()
        self._backend = backend
        self._cache: ScoreCache | None = None
        self._lock = Lock()
        self._aborted = False

    def __enter__(self) -> Self:
        self._aborted = False
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        self._aborted = error_type is not None
        # The lock is not taken: after Ctrl-C, this is what frees a thread that is waiting for an answer.
        with self._forgetting_after_a_miscount():
            self._backend.close(self._aborted)

    def scores(self, pairs: Sequence[Pair]) -> list[float]:
        """Give a score for each (source, text) of `pairs`. Higher is better, and a text that is refused gets NaN.

        Threads may call this at once, and take turns. What was scored before a failure stays in the cache.
        """
        distinct = list(dict.fromkeys(pairs))
        if self._backend.needs_source and any(source is None for source, _ in distinct):
            raise InputError(f"the {self.name} judge compares each translation with its source; give it with --source")
        with self._lock:
            if self._cache is None:
                self._cache = ScoreCache(self._backend.identity())
            known = self._cache.read(distinct)
            self.cached += len(known)
            missing = [pair for pair in distinct if pair not in known]
            if missing:
                known |= self._ask(missing, self._cache)
        return [known.get(pair, math.nan) for pair in pairs]

    def _ask(self, pairs: Sequence[Pair], cache: ScoreCache) -> dict[Pair, float]:
        self._refuse_if_aborted()
        scores: dict[Pair, float] = {}
        with self._forgetting_after_a_miscount(), progress(f"Asking the {self.name} judge", len(pairs)) as advance:
            try:
                for answers in self._backend.score(pairs):
                    refusals = {pair: answer for pair, answer in answers.items() if isinstance(answer, Refusal)}
                    batch = {pair: self._checked(answer) for pair, answer in answers.items() if pair not in refusals}
                    self.calls += len(batch)
                    cache.write(batch)
                    scores |= batch
                    advance(len(answers))
                    self._count_refusals(refusals)
                    self._refuse_if_aborted()
            except BaseException:
                # Answers that are still on their way must not be taken for those of the next call.
                self._backend.close(abort=True)
                raise
        return scores

    def _count_refusals(self, refusals: Mapping[Pair, Refusal]) -> None:
        """Note the `refusals`. They are not cached, since a change to the server may end them."""
        for (source, _), refusal in refusals.items():
            self.refused += 1
            self.refusal = refusal.reason
            if self.calls or self.cached:
                continue
            self._refused_sources.add(source)
            if len(self._refused_sources) >= MAX_REFUSED_SOURCES:
                texts = counted(self.refused, "text")
                raise InputError(f"the {self.name} judge has refused {texts} and scored none: {refusal.reason}")

    def _refuse_if_aborted(self) -> None:
        """Stop a thread that would go on asking after the run has failed in another."""
        if self._aborted:
            raise InputError(f"the {self.name} judge has been stopped")

    def _checked(self, answer: object) -> float:
        score = finite_number(answer)
        if score is None:
            raise InputError(f"the {self.name} judge gave {quoted(str(answer))}, which is not a finite number")
        return score

    @contextmanager
    def _forgetting_after_a_miscount(self) -> Iterator[None]:
        try:
            yield
        except MiscountError:
            if self._cache is not None:
                self._cache.forget()
            raise

"""The talk with a judge in another process: a JSON object a line goes in, and a number a line comes out."""

import json
import statistics
import time
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sysselect.features.exceptions import InputError
from sysselect.judges.backend import (
    TIMEOUT_VARIABLE,
    Backend,
    MiscountError,
    Pair,
    chosen_timeout,
    finite_number,
    quoted,
)
from sysselect.judges.child import Child
from sysselect.progress import counted

POLL_SECONDS = 0.2
"""A silent process is looked at this often."""
WAITING_SECONDS = 3.0
"""A process that has read all its input and does nothing for so long is taken to be waiting for more."""
IDLE_SECONDS = 120.0
"""A process that neither answers nor computes for so long has hung; this allows for a slow remote service."""
BUSY_SECONDS = 1800.0
"""A process that computes may be downloading or loading a large model, so it gets longer."""
WORK_CPU_SECONDS = 0.05
"""Less CPU time than this is a timer's or a clock tick's, and not work."""
EXIT_SECONDS = 3.0
"""A process gets this long to end by itself before it is killed."""
MAX_WAITS = 2
"""A process that twice running answered only at the end of its input gets that end at once from then on."""
FIRST_BATCH = 3
"""Batches start at this size and double, so that a process which fails early keeps most of its work too."""
HELD_BATCH = 2048
"""A process that holds its answers back is started for each batch, so it gets enough texts to be worth that."""
SURPLUS_PAUSES = 1.5
"""After a number too many, the last answer is still to come. It is awaited for so many of the usual pauses."""
MIN_SURPLUS_SECONDS = 0.002
"""A fast process is awaited for at least this long, since it may just have lost its turn on the CPU."""


class ProcessBackend(Backend):
    """Keeps a process running for as long as it answers what it is sent.

    A number does not say which text it belongs to, so a skipped line would shift all that follow. Texts therefore go
    out in batches, and a batch counts only once it has brought exactly as many numbers.

    A process that reads in batches or does not flush holds its last answers back. Closing its input brings them out,
    at the price of a new process for the next call.
    """

    holds_answers_back = True
    """Whether the process may do that; a script of our own does not."""
    max_batch = 32
    """A failure loses at most so many answers, and the wait between batches costs little beside them."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._timeout: float | None = None
        self._waits = 0
        self._batch = FIRST_BATCH

    @abstractmethod
    def command(self) -> str | Sequence[str]:
        """Give what to start: a line for the shell, or a list of arguments."""

    def score(self, pairs: Sequence[Pair]) -> Iterator[dict[Pair, float]]:
        self._timeout = chosen_timeout()
        done = 0
        while done < len(pairs):
            batch = pairs[done : done + (HELD_BATCH if self._waits else self._batch)]
            yield dict(zip(batch, self._confirmed_scores(batch), strict=True))
            done += len(batch)
            self._batch = min(2 * self._batch, self.max_batch)

    def _confirmed_scores(self, batch: Sequence[Pair]) -> list[float]:
        """Send a `batch`, and give its scores if there is exactly one for each pair."""
        child = self._running_child()
        # JSON's escapes keep the lines ASCII, so that neither the locale nor a Unicode line separator matters.
        lines = [json.dumps({"source": source, "text": text}) + "\n" for source, text in batch]
        child.send("".join(lines).encode())
        if self._waits >= MAX_WAITS:
            child.end_input()
        scores = []
        arrivals = []
        for answered in range(len(batch)):
            scores.append(self._next_score(child, batch, answered))
            arrivals.append(time.monotonic())
        if child.input_open:
            self._waits = 0
            self._refuse_more_output(child, _surplus_seconds(arrivals))
        else:
            self._waits += 1
            self.close(abort=False)
        return scores

    def close(self, abort: bool) -> None:
        child = self._child
        self._child = None
        if child is None:
            return
        try:
            if not abort:
                child.end_input()
                child.status(EXIT_SECONDS)
                self._refuse_more_output(child, POLL_SECONDS)
        finally:
            child.kill()

    def _running_child(self) -> Child:
        if self._child is not None and self._child.status() is not None:
            self.close(abort=False)
        if self._child is None:
            command = self.command()
            try:
                self._child = Child(command, {"PYTHONUNBUFFERED": "1"})
            except (OSError, ValueError) as error:
                raise InputError(f"the {self.name} judge cannot be started: {error}") from error
        self._refuse_more_output(self._child, 0)
        return self._child

    def _next_score(self, child: Child, batch: Sequence[Pair], answered: int) -> float:
        """Read the next score of a `batch`, of which so many texts are `answered`."""
        line = child.read_line(POLL_SECONDS)
        if line is None:
            line = self._wait_for_line(child)
        if not line.endswith(b"\n") and child.status(EXIT_SECONDS):
            # A process that dies while it writes leaves the first digits of a number.
            line = b""
        score = finite_number(line)
        if score is None:
            _, text = batch[answered]
            when = f"after answering {answered:,} of {counted(len(batch), 'text')} in a batch, at {quoted(text)}"
            raise InputError(self._message(child, _describe_failure(child, line, when)))
        return score

    def _wait_for_line(self, child: Child) -> bytes:
        """Wait for a silent process's next line, which is empty if the process has ended."""
        idle_limit = self._timeout or IDLE_SECONDS
        busy_limit = self._timeout or BUSY_SECONDS
        silent_since = time.monotonic()
        idle_since = silent_since
        cpu_seconds = child.cpu_seconds()
        while (line := child.read_line(POLL_SECONDS)) is None:
            now = time.monotonic()
            if child.status() is not None:
                # A process that it started holds the output open.
                child.kill()
            used = child.cpu_seconds()
            if abs(used - cpu_seconds) > WORK_CPU_SECONDS:
                cpu_seconds = used
                idle_since = now
            if now - idle_since > idle_limit or now - silent_since > busy_limit:
                problem = f"gave no answer for {now - silent_since:.0f} s (if it is only slow, set {TIMEOUT_VARIABLE})"
                raise InputError(self._message(child, problem))
            seems_to_wait = self.holds_answers_back and now - idle_since > min(WAITING_SECONDS, idle_limit / 2)
            if seems_to_wait and child.input_open and not child.has_unread_input():
                child.end_input()
        return line

    def _refuse_more_output(self, child: Child, seconds: float) -> None:
        """Raise if the process has printed a score that nobody asked for. Parting words do no harm."""
        while line := child.read_line(seconds):
            if finite_number(line) is not None:
                raise MiscountError(self._message(child, "printed more numbers than it was given lines"))

    def _message(self, child: Child, problem: str) -> str:
        message = f"the {self.name} judge {problem}"
        if errors := child.last_words():
            message += f". Its standard error ends with:\n{errors}"
        return message


def _describe_failure(child: Child, line: bytes, when: str) -> str:
    """Say why a `line` from the `child` is no score. `when` tells how far the batch had come."""
    if line:
        printed = quoted(line.decode(errors="replace").strip())
        return f"printed {printed} where a finite number was expected, {when}"
    status = child.status(EXIT_SECONDS)
    if status is None:
        return f"closed its output {when}"
    if status < 0:
        return f"was killed by signal {-status} {when}"
    if status == 0 and not child.input_open:
        return f"ended {when}; it must print one number for every line"
    return f"ended with exit status {status} {when}"


def _surplus_seconds(arrivals: Sequence[float]) -> float:
    """Give the time in which a process would print one more number, from the `arrivals` of its last ones."""
    pauses = [later - earlier for earlier, later in pairwise(arrivals)] or [0.0]
    return min(max(SURPLUS_PAUSES * statistics.median_high(pauses), MIN_SURPLUS_SECONDS), WAITING_SECONDS)

"""`llm:MODEL@URL`: a language model behind an OpenAI-compatible chat endpoint."""

import os
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from multiprocessing.pool import ThreadPool
from threading import Event

from sysselect.features.exceptions import InputError
from sysselect.judges import prompt
from sysselect.judges.backend import Answers, Backend, Languages, Pair, Refusal, quoted
from sysselect.judges.endpoint import Endpoint, RejectedError, TransientError, UnreadableError, chat_url

REQUESTS_VARIABLE = "SYSSELECT_JUDGE_REQUESTS"
PARALLEL_REQUESTS = 4
"""So many fill a local server's usual slots, and stay within a small account's rate limit."""
FIRST_PAUSE_SECONDS = 0.5
"""The pause before a retry starts here and doubles, as in OpenAI's own client."""
JITTER = 0.25
"""Each pause is shortened at random by up to this share, so that the threads do not return together."""
MAX_WAIT_SECONDS = 120.0
"""A server that asks for a longer wait has reached a daily limit, and the user should hear of it."""
HARMLESS_PAIR = ("10", "10")
"""This is a right translation in any language, and no filter or limit of length objects to it."""


class LlmBackend(Backend):
    """Asks `model`, at the API whose address is `base`, for a score from 0 to 100. It is told the `languages`."""

    name = "llm"
    needs_source = True

    def __init__(self, model: str, base: str, languages: Languages) -> None:
        self._model = model
        self._url = chat_url(base)
        self._instructions = prompt.instructions(languages)
        self._endpoint: Endpoint | None = None
        self._stop = Event()
        self._paused_until = 0.0
        self._left_out: frozenset[str] = frozenset()

    def identity(self) -> object:
        wording = (prompt.VERSION, self._instructions, prompt.QUESTION, prompt.REMINDER)
        return (self.name, self._model, str(self._url), wording)

    def score(self, pairs: Sequence[Pair]) -> Iterator[Answers]:
        endpoint = self._endpoint or Endpoint(self._url)
        self._endpoint = endpoint
        stop = Event()
        self._stop = stop
        failures: list[InputError] = []

        def answer(pair: Pair) -> Answers:
            try:
                return {pair: self._score_or_refusal(endpoint, pair, stop)}
            except InputError as error:
                # The requests that are under way are paid for, so their answers are still collected.
                failures.append(InputError(f"{error}. The text was {quoted(pair[1])}"))
                stop.set()
                return {}

        # Unlike an executor's threads, this pool's do not hold up the exit after Ctrl-C.
        with ThreadPool(min(len(pairs), _parallel_requests())) as pool:
            yield from filter(None, pool.imap_unordered(answer, pairs))
        if failures:
            raise failures[0]

    def close(self, abort: bool) -> None:
        self._stop.set()
        endpoint = self._endpoint
        self._endpoint = None
        if endpoint is not None:
            endpoint.close()

    def _score_or_refusal(self, endpoint: Endpoint, pair: Pair, stop: Event) -> float | Refusal:
        """Servers word their refusals in many ways, so a harmless text tells whether the fault lies in this one."""
        try:
            return self._score_with_retries(endpoint, pair, stop)
        except RejectedError as error:
            self._score_with_retries(endpoint, HARMLESS_PAIR, stop)
            return Refusal(f"{error}. The text was {quoted(pair[1])}")

    def _score_with_retries(self, endpoint: Endpoint, pair: Pair, stop: Event) -> float:
        question = prompt.question(pair)
        # Each kind of failure has its own allowance, so that rate limits do not use up that of unreadable answers.
        failures: Counter[int] = Counter()
        pause = 0.0
        while not stop.wait(max(pause, self._paused_until - time.monotonic())):
            try:
                answer = self._ask(endpoint, question, self._left_out)
                if (score := prompt.read_score(answer)) is not None:
                    return score
                # At temperature 0, the same question would get the same answer.
                question = prompt.question(pair) + prompt.REMINDER
                raise UnreadableError(f"answered {endpoint.quoted(answer)}, not one score from 0 to 100")
            except TransientError as error:
                failures[error.attempts] += 1
                if failures[error.attempts] == error.attempts:
                    kind = RejectedError if isinstance(error, UnreadableError) else InputError
                    raise kind(f"after {failures.total()} attempts, {endpoint.description} {error}") from None
                if error.wait > MAX_WAIT_SECONDS:
                    raise InputError(f"{endpoint.description} {error}, and asks to wait {error.wait:,.0f} s") from None
                # A wait that the server asks for holds for every thread.
                self._paused_until = max(self._paused_until, time.monotonic() + error.wait)
                pause = FIRST_PAUSE_SECONDS * 2 ** (failures[error.attempts] - 1) * random.uniform(1 - JITTER, 1)
        raise InputError("the llm judge has been stopped")

    def _ask(self, endpoint: Endpoint, question: str, left_out: frozenset[str]) -> str:
        """Ask once. Reasoning models may refuse a temperature, and others a system message; they then go without."""
        messages = [{"role": "system", "content": self._instructions}, {"role": "user", "content": question}]
        if "system" in left_out:
            messages = [{"role": "user", "content": f"{self._instructions}\n\n{question}"}]
        sampling = {} if "temperature" in left_out else {"temperature": 0}
        try:
            answer = endpoint.complete({"model": self._model, "messages": messages, **sampling})
        except RejectedError as error:
            named = {part for part in ("system", "temperature") if part in error.reason.lower()}
            if named <= left_out:
                raise
            return self._ask(endpoint, question, left_out | named)
        # A content filter may speak of a "system" too, so only an answer shows that leaving something out helps.
        self._left_out |= left_out
        return answer


def open_backend(argument: str, languages: Languages) -> Backend:
    """Make the judge for an `argument` of the form MODEL@URL, to be told the `languages`."""
    parts = re.fullmatch(r"(.+?)@(https?://.*)", argument, re.IGNORECASE)
    if parts is None:
        raise InputError("write the llm judge as llm:MODEL@URL, such as llm:qwen3@http://localhost:8080/v1")
    return LlmBackend(parts[1], parts[2], languages)


def _parallel_requests() -> int:
    value = os.environ.get(REQUESTS_VARIABLE) or str(PARALLEL_REQUESTS)
    if not value.isdecimal() or int(value) == 0:
        raise InputError(f"{REQUESTS_VARIABLE} must be a positive whole number, not {value!r}")
    return int(value)

"""One request to an OpenAI-compatible chat endpoint: where it goes, with which key, and what its failure means."""

import ipaddress
import json
import os
import time
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from sysselect.features.exceptions import InputError
from sysselect.judges.backend import TIMEOUT_VARIABLE, chosen_timeout, finite_number, quoted

KEY_VARIABLE = "SYSSELECT_JUDGE_API_KEY"
OPENAI_HOST = "api.openai.com"
MAX_PORT = 65_535
ANSWER_SECONDS = 300.0
"""A reasoning model, or a local one on a CPU, may think for minutes."""
CONNECT_SECONDS = 10.0
"""A server that takes longer to accept a connection is not there."""

RATE_LIMIT_ATTEMPTS = 9
"""With doubling pauses, so many outlast a limit that is counted by the minute."""
SERVER_FAULT_ATTEMPTS = 6
"""So many bridge a restart of a few seconds."""
PAID_ATTEMPTS = 3
"""A request that timed out or was answered unreadably may be charged for, so it is repeated less often."""

_QUOTA_CODES = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
)


class TransientError(Exception):
    """A failure that is worth up to so many `attempts` in all, after the `wait` in seconds that the server asks for."""

    def __init__(self, problem: str, attempts: int, wait: float = 0.0) -> None:
        super().__init__(problem)
        self.attempts = attempts
        self.wait = wait


class UnreadableError(TransientError):
    """The model has answered, but with no score."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem, PAID_ATTEMPTS)


class RejectedError(InputError):
    """The endpoint will not score this request, and gave the `reason`. The fault may lie in the text alone."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def chat_url(base: str) -> httpx.URL:
    """Give the address of the chat completions, from that address itself, the API's `base` or the bare server."""
    try:
        url = httpx.URL(base)
    except httpx.InvalidURL:
        raise InputError("the llm judge's URL is not valid; an example is http://localhost:8080/v1") from None
    if not url.host or not 0 <= (url.port or 0) <= MAX_PORT:
        raise InputError("the llm judge's URL has no valid host and port; an example is http://localhost:8080/v1")
    if url.userinfo:
        raise InputError(f"the llm judge's URL must not hold a name or password; put the key in {KEY_VARIABLE}")
    path = url.path.rstrip("/") or "/v1"
    return url.copy_with(path=path.removesuffix("/chat/completions") + "/chat/completions")


class Endpoint:
    """Posts to `url` and nowhere else. Threads may share it. Its messages name the host, but no path, query or key."""

    def __init__(self, url: httpx.URL) -> None:
        self.description = f"the llm judge at {url.netloc.decode()}"
        self._url = url
        self._key = _key_for(url.host)
        self._seconds = chosen_timeout() or ANSWER_SECONDS
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        # A proxy only tunnels HTTPS, but it would read plain HTTP, and it cannot reach this machine's own servers.
        may_use_proxy = url.scheme == "https" and not _is_loopback(url.host)
        try:
            self._client = httpx.Client(
                headers=headers,
                timeout=httpx.Timeout(self._seconds, connect=CONNECT_SECONDS),
                follow_redirects=False,
                verify=httpx.create_ssl_context(),
                trust_env=may_use_proxy,
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            raise InputError(f"{self.description} cannot use the proxy or certificate settings: {error}") from None

    def close(self) -> None:
        """Close the connections."""
        self._client.close()

    def complete(self, request: dict[str, Any]) -> str:
        """Post `request` once and give the model's answer. Raise a TransientError if another attempt may succeed."""
        try:
            response = self._client.post(self._url, content=json.dumps(request))
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            problem = f"gave no answer for {self._seconds:g} s (if it is only slow, set {TIMEOUT_VARIABLE})"
            raise TransientError(problem, PAID_ATTEMPTS) from None
        except (httpx.HTTPError, UnicodeError) as error:
            raise TransientError(f"cannot be reached: {self.quoted(str(error))}", SERVER_FAULT_ATTEMPTS) from None
        if not response.is_success:
            raise self._failure(response)
        try:
            choice = response.json()["choices"][0]
            content = choice["message"].get("content") or ""
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content if part["type"] == "text")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise TransientError(f"sent no chat completion, but {self.quoted(response.text)}", PAID_ATTEMPTS) from None
        if choice.get("finish_reason") == "content_filter":
            raise RejectedError(f"{self.description} withheld its answer, because of a content filter")
        if choice.get("finish_reason") == "length":
            raise UnreadableError(f"ran out of tokens while answering {self.quoted(content)}")
        return content

    def quoted(self, text: str) -> str:
        """Quote the server's `text` without the key, which some servers repeat."""
        return quoted(text.replace(self._key, "[key]") if self._key else text)

    def _failure(self, response: httpx.Response) -> Exception:
        status = response.status_code
        if httpx.codes.is_redirect(status):
            return InputError(
                f"{self.description} redirects (HTTP {status}), which is not followed; name the final URL"
            )
        reason = _reason(response)
        problem = f"answered HTTP {status}: {self.quoted(reason)}"
        if status == httpx.codes.TOO_MANY_REQUESTS:
            if any(code in response.text for code in _QUOTA_CODES):
                return InputError(f"{self.description} has no quota left; it {problem}")
            return TransientError(problem, RATE_LIMIT_ATTEMPTS, _asked_wait(response.headers))
        if response.is_server_error or status in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.CONFLICT):
            return TransientError(problem, SERVER_FAULT_ATTEMPTS, _asked_wait(response.headers))
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            # A gateway may forbid a single text, as well as a key.
            kind = RejectedError if status == httpx.codes.FORBIDDEN else InputError
            return kind(f"{self.description} {problem}; put a key that it accepts in {KEY_VARIABLE}")
        if status == httpx.codes.NOT_FOUND:
            return InputError(f"{self.description} {problem}; check the model's name, and that the URL ends like /v1")
        return RejectedError(f"{self.description} {problem}", reason)


def _key_for(host: str) -> str:
    """Give the key for `host`. OpenAI's is often set for other programs, so it does not go to just any provider."""
    key = os.environ.get(KEY_VARIABLE)
    if key is None and (_is_loopback(host) or host in (OPENAI_HOST, _openai_base_host())):
        key = os.environ.get("OPENAI_API_KEY")
    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("the llm judge's key holds a character that no key has; copy it again")
    return key


def _openai_base_host() -> str | None:
    try:
        return urlsplit(os.environ.get("OPENAI_BASE_URL", "")).hostname
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _reason(response: httpx.Response) -> str:
    try:
        return str(response.json()["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return response.text


def _asked_wait(headers: httpx.Headers) -> float:
    """Give the seconds that the server asks us to wait, which it may write as milliseconds, seconds or a date."""
    if (milliseconds := finite_number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    value = headers.get("retry-after", "")
    if (seconds := finite_number(value)) is not None:
        return seconds
    try:
        return parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0

"""The llm judge against a mock on loopback, which can fail in every way."""

import json
import math
import re
import socket
import threading
import time
from collections import namedtuple
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge
from sysselect.judges.endpoint import _asked_wait, _key_for, chat_url

KEY = "sk-test-0123456789"
PAIR = [("Hello", "42")]
Request = namedtuple("Request", "path headers body time")


def saying(content, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}, {}


def failing(status, message="Sorry", code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, headers


def echo(body):
    """Take the translation, which is a number, for its score."""
    return saying(re.search(r"<translation-\w+>\n(.*)", body["messages"][-1]["content"])[1])


def asking_about(server, text):
    return [request for request in server.requests if f">\n{text}\n</tr" in request.body["messages"][-1]["content"]]


def refusing(word, reply):
    """Give `reply` to each request that holds a word, and score the others."""
    return lambda body: reply if word in body["messages"][-1]["content"] else saying("50")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(Request(self.path, self.headers, body, time.monotonic()))
        reply = self.server.first.pop(0) if self.server.first else self.server.then
        reply = reply(body) if callable(reply) else reply
        if reply is None:
            return
        status, content, headers = reply
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Start a server that gives the `first` replies, and then always the same. None drops the connection."""
    monkeypatch.setattr("sysselect.judges.llm.FIRST_PAUSE_SECONDS", 0.001)
    monkeypatch.setenv("SYSSELECT_JUDGE_API_KEY", KEY)
    servers = []

    def start(*first, then=echo):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.first = list(first)
        server.then = then
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.spec = f"llm:org/model@2024@{server.url}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_the_request_keeps_the_text_apart_from_the_instructions(ask, serve, cache, caplog):
    caplog.set_level(1)
    server = serve()
    assert ask(server.spec, PAIR) == [42]
    (request,) = server.requests
    system, user = request.body["messages"]
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert (request.body["model"], request.body["temperature"]) == ("org/model@2024", 0)
    assert "from English (en) into German (de)" in system["content"]
    assert "Hello" in user["content"]
    assert "Hello" not in system["content"]
    assert KEY not in caplog.text
    assert KEY.encode() not in next(cache.rglob("*.sqlite")).read_bytes()


def test_requests_run_in_parallel_and_keep_their_places(ask, serve):
    together = threading.Barrier(4, timeout=60)

    def reply(body):
        together.wait()
        return echo(body)

    assert ask(serve(then=reply).spec, [("a", str(number)) for number in range(20)]) == list(range(20))


def test_the_cache_tells_models_endpoints_languages_and_prompts_apart(ask, serve, monkeypatch):
    server = serve()
    ask(server.spec, PAIR)
    ask(server.spec + "/chat/completions", PAIR)
    assert len(server.requests) == 1
    ask(server.spec.replace("org/", "other/"), PAIR)
    ask(server.spec.replace("/v1", "/v2"), PAIR)
    ask(server.spec, PAIR, ("en", "nl"))
    ask(server.spec, PAIR, (None, "de"))
    monkeypatch.setattr("sysselect.judges.prompt.VERSION", -1)
    ask(server.spec, PAIR)
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("fault", "attempts", "message"),
    [
        (failing(429), 9, "HTTP 429: 'Sorry'"),
        (failing(500), 6, "HTTP 500"),
        (failing(408), 6, "HTTP 408"),
        ((502, b"<html>Bad gateway", {}), 6, "Bad gateway"),
        (None, 6, "cannot be reached"),
        ((200, b"<html>", {}), 3, "no chat completion"),
        ((200, {"choices": []}, {}), 3, "no chat completion"),
        (saying("Nice!"), 3, "answered 'Nice!', not one score"),
        (saying(None), 3, "not one score"),
        (saying("8", "length"), 3, "ran out of tokens"),
    ],
)
def test_a_passing_fault_is_retried_and_then_reported(ask, serve, fault, attempts, message):
    assert ask(serve(fault, fault).spec, PAIR) == [42]
    server = serve(then=fault)
    with pytest.raises(InputError, match=f"after {attempts} attempts.*{message}"):
        ask(server.spec, PAIR)
    assert len(asking_about(server, "42")) == attempts


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (failing(429, code="insufficient_quota"), "no quota left"),
        (failing(429, code="credit_balance_exhausted"), "no quota left"),
        (failing(429, Retry_After="86400"), "asks to wait 86,400 s"),
        (failing(401, f"Wrong key {KEY}"), "SYSSELECT_JUDGE_API_KEY"),
        (failing(404), "the model's name"),
        (failing(400, "x" * 190 + KEY), "HTTP 400"),
    ],
)
def test_a_lasting_fault_is_reported_at_once_without_secrets(ask, serve, fault, message):
    server = serve(then=fault)
    with pytest.raises(InputError, match=message) as error:
        ask(server.spec + "?token=private", PAIR)
    assert len(asking_about(server, "42")) == 1
    assert KEY[:7] not in str(error.value)
    assert "private" not in str(error.value)


@pytest.mark.parametrize(
    "refusal",
    [
        failing(400, "Rejected by our safety system", "content_filter"),
        failing(400, "Too many tokens", "context_length_exceeded"),
        failing(403, "Flagged by moderation"),
        (413, b"<html>Too large", {}),
        (200, {"choices": [{"message": {"role": "assistant"}, "finish_reason": "content_filter"}]}, {}),
        saying("I cannot help with that."),
    ],
)
def test_a_refused_text_has_no_score_and_is_asked_about_again_later(serve, refusal):
    server = serve(then=refusing("rude", refusal))
    pairs = [("a", "kind"), ("a", "rude"), ("b", "mild")]
    with open_judge(server.spec, None, None) as judge:
        assert judge.scores(pairs) == pytest.approx([50, math.nan, 50], nan_ok=True)
        assert (judge.calls, judge.refused) == (2, 1)
        judge.scores([("c", "later")])
        assert server.requests[-1].body["messages"][0]["role"] == "system"
        server.then = saying("20")
        assert judge.scores(pairs) == [50, 20, 50]


def test_a_run_goes_on_past_a_refused_text_and_reports_it(serve, caplog):
    server = serve(then=refusing("Mist", failing(400, "Filtered")))
    systems = {"a": ["Guten Tag.", "So ein Mist."], "b": ["Hallo.", "So ein Pech."]}
    inputs = {"source": ["Hello.", "What a pity."], "judge": server.spec}
    result = sysselect.combine(systems, **inputs)
    assert (result.summary.judge_calls, result.summary.judge_refused) == (3, 1)
    assert result.selections[1].explanation()["judges"] == {"llm": {"b": 50}}
    assert re.search("1 text got no score.*Filtered.*Mist", caplog.text)
    assert sysselect.evaluate(systems, **inputs).scores
    assert sysselect.load_model().select(["So ein Mist.", "Mist!"], "What a pity.", judge=server.spec).text


def test_an_endpoint_that_refuses_all_the_input_stops_the_run_early(serve):
    server = serve(then=refusing("Satz", failing(400, "Too long")))
    systems = {name: [f"{name} Satz {line}." for line in range(200)] for name in ("Ein", "Der")}
    sources = [f"A sentence {line}." for line in range(200)]
    with pytest.raises(InputError, match=r"scored none.*Too long"):
        sysselect.combine(systems, source=sources, judge=server.spec, judge_all=True)
    assert len(server.requests) < 400


def test_a_time_out_is_retried_and_then_reported(ask, serve, monkeypatch):
    monkeypatch.setenv("SYSSELECT_JUDGE_TIMEOUT", "0.2")
    release = threading.Event()
    with pytest.raises(InputError, match=r"after 3 attempts.*no answer for 0.2 s"):
        ask(serve(then=lambda body: release.wait() and None).spec, PAIR)
    release.set()


def test_a_server_that_is_down_is_reported(ask, serve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot be reached"):
            ask(f"llm:m@http://127.0.0.1:{unused.getsockname()[1]}", PAIR)


def test_retry_after_is_obeyed(ask, serve):
    server = serve(failing(429, Retry_After="0.5"))
    ask(server.spec, PAIR)
    assert server.requests[1].time - server.requests[0].time >= 0.5


def test_retry_after_may_be_a_date_or_milliseconds(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert _asked_wait(httpx.Headers({"Retry-After": formatdate(1e9 + 30, usegmt=True)})) == 30
    assert _asked_wait(httpx.Headers({"Retry-After": "2", "retry-after-ms": "1500"})) == 1.5
    assert _asked_wait(httpx.Headers({"Retry-After": "later"})) == 0


def test_an_unreadable_answer_is_asked_about_in_other_words(ask, serve):
    server = serve(saying("Nice!"), saying([{"type": "thinking"}, {"type": "text", "text": "7"}]))
    assert ask(server.spec, PAIR) == [7]
    assert server.requests[0].body != server.requests[1].body


def test_a_refused_temperature_or_system_message_is_left_out_from_then_on(serve):
    server = serve(failing(400, "Unsupported value: 'temperature'"), failing(400, "System role not supported"))
    with open_judge(server.spec, None, None) as judge:
        assert judge.scores(PAIR) + judge.scores([("a", "7")]) == [42, 7]
    assert len(server.requests) == 4
    assert "temperature" not in server.requests[-1].body
    assert [message["role"] for message in server.requests[-1].body["messages"]] == ["user"]


def test_a_failure_stops_the_requests_and_keeps_what_was_paid_for(ask, serve):
    pairs = [("a", str(number)) for number in range(60)]
    server = serve(*[echo] * 10, then=failing(429, code="insufficient_quota"))
    with pytest.raises(InputError, match="quota"):
        ask(server.spec, pairs)
    assert len(server.requests) <= 14
    server.then = echo
    with open_judge(server.spec, "en", "de") as judge:
        assert judge.scores(pairs) == list(range(60))
    assert (judge.calls, judge.cached) == (50, 10)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(ask, serve, status):
    other = serve()
    with pytest.raises(InputError, match="redirects"):
        ask(serve(failing(status, Location=other.url + "/v1/chat/completions")).spec, PAIR)
    assert other.requests == []


def test_plain_http_never_goes_through_a_proxy(ask, serve, monkeypatch):
    proxy = serve()
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert ask(serve().spec, PAIR) == [42]
    assert proxy.requests == []


def test_the_openai_key_is_not_given_to_other_providers(monkeypatch):
    monkeypatch.delenv("SYSSELECT_JUDGE_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.example/v1")
    assert {_key_for(host) for host in ("api.openai.com", "gateway.example", "localhost", "::1")} == {KEY}
    assert {_key_for(host) for host in ("other.example", "api.openai.com.example")} == {""}
    monkeypatch.setenv("SYSSELECT_JUDGE_API_KEY", "own\n")
    assert _key_for("other.example") == _key_for("api.openai.com") == "own"


@pytest.mark.parametrize(("name", "value"), [("API_KEY", "sk-a\nb"), ("API_KEY", "sk-ä"), ("REQUESTS", "0")])
def test_a_bad_setting_is_refused(ask, serve, monkeypatch, name, value):
    monkeypatch.setenv(f"SYSSELECT_JUDGE_{name}", value)
    with pytest.raises(InputError, match=r"key holds|positive whole") as error:
        ask(serve().spec, PAIR)
    assert "sk-" not in str(error.value)


@pytest.mark.parametrize(
    ("given", "used"),
    [("", "/v1/chat/completions"), ("/api/", "/api/chat/completions"), ("/d?v=1", "/d/chat/completions?v=1")],
)
def test_the_url_is_completed(given, used):
    assert chat_url("http://localhost" + given) == "http://localhost" + used


@pytest.mark.parametrize(
    "url", ["http://", "http://localhost:99999", "http://me:private@localhost", "http://localhost:private"]
)
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="URL") as error:
        open_judge(f"llm:m@{url}", None, None)
    assert "private" not in str(error.value)

"""The llm judge against llama.cpp's real server, with a tiny random model that a grammar makes answer like a judge."""

import math
import re
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import numpy as np
import pytest

from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge, prompt
from sysselect.judges.backend import Languages

WIDTH = 32
CONTEXT = 4096


def write_model(path):
    gguf = pytest.importorskip("gguf")
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(CONTEXT)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁"]
    kinds = gguf.TokenType
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, *[kinds.BYTE] * 256, kinds.NORMAL])
    random = np.random.default_rng(0)
    for name in ("token_embd", "output"):
        writer.add_tensor(f"{name}.weight", random.standard_normal((len(tokens), WIDTH), np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", random.standard_normal((WIDTH, WIDTH), np.float32))
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(WIDTH, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def server(installed, tmp_path_factory):
    program = installed("llama/bin/llama-server")
    folder = tmp_path_factory.mktemp("llama")
    write_model(folder / "tiny.gguf")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"-m tiny.gguf --host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1 --chat-template chatml"
    grammar = 'root ::= "Score: " [1-9] [0-9] "/100"'
    command = [program, *options.split(), "--api-key", "right", "--no-cache-prompt", "--grammar", grammar]
    url = f"http://127.0.0.1:{port}"
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            for _ in range(1200):
                assert process.poll() is None, (folder / "log").read_text()
                with suppress(httpx.TransportError):
                    if httpx.get(f"{url}/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def test_the_scores_are_what_the_server_answers(server, sentences, monkeypatch):
    monkeypatch.setenv("SYSSELECT_JUDGE_API_KEY", "right")
    with open_judge(f"llm:tiny@{server}/v1", "en", "de") as judge:
        scores = judge.scores(sentences)
    assert judge.calls == len(set(sentences))
    system = {"role": "system", "content": prompt.instructions(Languages("en", "de"))}
    with httpx.Client(headers={"Authorization": "Bearer right"}, trust_env=False, timeout=60) as client:
        for pair, score in zip(sentences, scores, strict=True):
            request = {"temperature": 0, "messages": [system, {"role": "user", "content": prompt.question(pair)}]}
            answer = client.post(f"{server}/v1/chat/completions", json=request).json()
            assert answer["choices"][0]["message"]["content"] == f"Score: {score:.0f}/100"


def test_a_wrong_key_is_reported(ask, server, monkeypatch):
    monkeypatch.setenv("SYSSELECT_JUDGE_API_KEY", "wrong")
    with pytest.raises(InputError, match="HTTP 401"):
        ask(f"llm:tiny@{server}", [("a", "b")])


def test_a_text_that_exceeds_the_context_has_no_score(server, monkeypatch):
    monkeypatch.setenv("SYSSELECT_JUDGE_API_KEY", "right")
    with open_judge(f"llm:tiny@{server}", "en", "de") as judge:
        [score] = judge.scores([("a", "b" * CONTEXT)])
    assert math.isnan(score)
    assert re.search(r"HTTP 400.*context", judge.refusal)

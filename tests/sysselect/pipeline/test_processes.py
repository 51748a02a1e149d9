import contextvars
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import sysselect
from sysselect.pipeline import chunks, tasks
from sysselect.pipeline.processes import forked_workers
from sysselect.pipeline.spare_cores import AFTER_COMMAND, may_fork

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]

WAITING_PARENT = """import os, time
from sysselect.pipeline.processes import forked_workers
with forked_workers(lambda _: os.getpid(), 2) as submit:
    print(submit(0).result(), flush=True)
    time.sleep(60)"""
SLOW_COMMAND = """import signal, time
from sysselect.cli.main import main
from sysselect.pipeline import chunks, tasks
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
chunks.SAMPLE_WORK = chunks.CHUNK_WORK = 20
tasks.THREADS = 2
tasks.Task.__call__ = lambda *_: time.sleep(0.3) or print(flush=True) or time.sleep(0.5)
main()"""


@pytest.fixture(autouse=True)
def as_a_command():
    with AFTER_COMMAND:
        yield


def test_processes_choose_as_threads_do(half, monkeypatch):
    monkeypatch.setattr(chunks, "BLOCK_LINES", 5)
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 20)
    monkeypatch.setattr(chunks, "CHUNK_WORK", 20)
    monkeypatch.setattr(tasks, "THREADS", 2)
    test = half("test")
    forks = []
    fork = os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(1) or fork())

    def explanations(forking):
        may_fork.set(forking)
        return [selection.explanation() for selection in sysselect.stream(test.systems, source=test.source)]

    on_threads = contextvars.copy_context().run(explanations, False)
    assert not forks
    assert contextvars.copy_context().run(explanations, True) == on_threads
    assert len(forks) == 2


def test_a_workers_refusal_reaches_the_user():
    def refuse(item):
        raise sysselect.InputError(f"not {item}")

    with pytest.raises(sysselect.InputError, match="not 7"), forked_workers(refuse, 2) as submit:
        submit(7).result()


def test_workers_of_a_failed_run_finish_their_work_after_the_caller_has_cleaned_up(tmp_path):
    cleaned = tmp_path / "cleaned"

    def wait_for_cleaning(_):
        for _ in range(3000):
            if cleaned.exists():
                return os.getpid(), os.getpgrp()
            time.sleep(0.01)
        return None

    with AFTER_COMMAND:
        with suppress(KeyError), forked_workers(wait_for_cleaning, 2) as submit:
            future = submit(0)
            while not future.running():
                time.sleep(0.01)
            raise KeyError
        cleaned.touch()
    worker, group = future.result(timeout=0)
    assert not psutil.pid_exists(worker)
    assert group != os.getpgrp()


def test_a_killed_worker_gives_a_message():
    def die(_):
        os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(sysselect.SysselectError, match="lack of memory"), forked_workers(die, 2) as submit:
        submit(0).result()


def test_workers_end_when_their_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", WAITING_PARENT], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children()) == 2
        parent.kill()
        # The pipe ends only when the last worker has let go of it.
        assert parent.communicate(timeout=30) == (b"", None)


@pytest.mark.parametrize(("request_to_end", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_command_that_is_asked_to_end_leaves_the_old_output_and_no_draft(tmp_path, request_to_end, status):
    for name in "a", "b":
        (tmp_path / f"{name}.txt").write_text("".join(f"{name} Zeile {line}\n" for line in range(300)))
    (tmp_path / "out.txt").write_text("old\n")
    command = [sys.executable, "-c", SLOW_COMMAND, "combine", "a.txt", "b.txt", "-o", "out.txt"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **pipes) as parent:
        parent.stdout.readline()
        os.killpg(parent.pid, getattr(signal, request_to_end))
        _, messages = parent.communicate(timeout=60)
    assert parent.returncode == status
    assert b"Traceback" not in messages
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "b.txt", "out.txt"]
    assert (tmp_path / "out.txt").read_text() == "old\n"

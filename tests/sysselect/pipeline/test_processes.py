import contextvars
import os
import signal
import subprocess
import sys

import psutil
import pytest

import sysselect
from sysselect.pipeline import chunks, tasks
from sysselect.pipeline.processes import forked_workers
from sysselect.pipeline.spare_cores import may_fork

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]

WAITING_PARENT = """import os, time
from sysselect.pipeline.processes import forked_workers
with forked_workers(lambda _: os.getpid(), 2) as submit:
    print(submit(0).result(), flush=True)
    time.sleep(60)"""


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

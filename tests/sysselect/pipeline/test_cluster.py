import socket
import subprocess
import sys
import time

import pytest

import sysselect
from sysselect.pipeline import chunks, cluster

distributed = pytest.importorskip("distributed")


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def running(tmp_path):
    """A scheduler and two workers, whose folder is not ours, so that they find none of our relative paths."""
    address, elsewhere = free_address(), tmp_path / "workers"
    elsewhere.mkdir()

    def start(*arguments):
        flags = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *flags], cwd=elsewhere, stderr=subprocess.DEVNULL
        )

    processes = [start("scheduler", "--host", address)]
    processes += [start("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_cluster_gives_the_local_output_even_when_a_worker_is_killed(
    running, half, example, command, tmp_path, monkeypatch
):
    (address, workers), dev = running, half("dev")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(chunks, "CHUNK_WORK", 1)
    command("train", "ibm1", example / "dev/source.txt", example / "dev/ref.txt", "-o", "table")
    options = {"source": dev.source * 5, "documents": dev.documents * 5, "ibm1": "table", "fuse": True}
    systems = {name: lines * 5 for name, lines in dev.systems.items()}

    remote = []
    for selection in sysselect.stream(systems, scheduler=address, **options):
        remote.append((selection.text, selection.candidate_scores))
        if selection.line == 30:
            workers[0].kill()
            time.sleep(0.2)
    assert remote == [(each.text, each.candidate_scores) for each in sysselect.stream(systems, **options)]


def test_a_scheduler_that_does_not_answer_is_a_clear_error(half, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with pytest.raises(sysselect.InputError, match="no Dask scheduler"):
        sysselect.combine(half("test").systems, scheduler=free_address())

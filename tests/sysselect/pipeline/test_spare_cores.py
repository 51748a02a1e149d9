import subprocess
import sys

import pytest
from numba.core.dispatcher import Dispatcher

import sysselect
from sysselect.mert.first_run import ON_COMPILING
from sysselect.pipeline import warm_up
from sysselect.pipeline.spare_cores import compiling_on_spare_cores


def signatures():
    modules = [module for name, module in sys.modules.items() if name.startswith("sysselect.")]
    kernels = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}
    return {(kernel, signature) for kernel in kernels for signature in kernel.signatures}


def test_the_warm_up_compiles_nothing_that_commands_do_not_use(half):
    dev = half("dev")
    sysselect.tune(dev.systems, [dev.reference], source=dev.source)
    sysselect.combine(dev.systems, source=dev.source)
    sysselect.evaluate(dev.systems, [dev.reference])
    sysselect.oracle(dev.systems, [dev.reference])
    used = signatures()
    for job in warm_up.JOBS:
        job()
    assert signatures() == used


@pytest.mark.parametrize(("cores", "expected"), [(1, 0), (2, 1), (64, len(warm_up.JOBS))])
def test_each_spare_core_gets_a_process_that_ends_with_the_command(monkeypatch, cores, expected):
    started = []
    popen = subprocess.Popen

    def start_one_that_waits(command, **_):
        assert command[-1] == "en-de"
        started.append(popen([sys.executable, "-c", "import time; time.sleep(60)"]))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", start_one_that_waits)
    with pytest.raises(KeyboardInterrupt), compiling_on_spare_cores(lambda: "en-de"):
        assert not started
        ON_COMPILING[-1](cores)
        raise KeyboardInterrupt
    assert len(started) == expected
    assert all(process.returncode for process in started)

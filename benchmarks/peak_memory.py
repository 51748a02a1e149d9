"""Run a command on Linux, and print its seconds and the peak of its memory in bytes, with that of its workers.

python benchmarks/peak_memory.py COMMAND...
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from threading import Thread

import psutil

SECONDS_BETWEEN_LOOKS = 0.25


def watch(sizes: list[int]) -> None:
    """Note from time to time the memory of all of this process's descendants. A page that they share counts once."""
    while True:
        with suppress(psutil.Error):
            sizes.append(sum(each.memory_full_info().pss for each in psutil.Process().children(recursive=True)))
        time.sleep(SECONDS_BETWEEN_LOOKS)


def main() -> None:
    sizes: list[int] = []
    Thread(target=watch, args=[sizes], daemon=True).start()
    start = time.perf_counter()
    subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    # The system knows the exact peak of the largest process, which may lie between two looks.
    largest = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(seconds, max([largest, *sizes]))


if __name__ == "__main__":
    main()

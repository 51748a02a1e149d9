"""A child process whose pipes never block its parent, and which leaves nothing behind."""

import os
import signal
import subprocess
import sys
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

import psutil

KEPT_ERROR_BYTES = 2000
"""The end of the standard error holds the cause, such as the last frames of a traceback."""
MAX_LINE_BYTES = 4096
"""No score is this long, and output without line ends must not fill the memory."""
DRAIN_SECONDS = 1.0
"""A dead process's pipe is read at once, unless a process that escaped from it holds the pipe open."""


class Child:
    """Runs `command`, a line for the shell or a list of arguments, with the extra variables of `environment`.

    Each pipe has a thread of its own, so that a full one never stops the others.
    """

    def __init__(self, command: str | Sequence[str], environment: Mapping[str, str]) -> None:
        self._process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **environment},
            start_new_session=True,
        )
        self.input_open = True
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._output: SimpleQueue[bytes] = SimpleQueue()
        self._errors = bytearray()
        self._error_reader = Thread(target=_read_end, args=(self._process.stderr, self._errors), daemon=True)
        # As a finaliser, this also runs at exit for a judge that nobody closed.
        self.kill = weakref.finalize(self, _kill, self._process, self._input)
        self._error_reader.start()
        Thread(target=_write, args=(self._process.stdin, self._input), daemon=True).start()
        Thread(target=_read_lines, args=(self._process.stdout, self._output), daemon=True).start()

    def send(self, data: bytes) -> None:
        """Queue `data` for the standard input."""
        self._input.put(data)

    def end_input(self) -> None:
        """Close the standard input after all that is queued."""
        self.input_open = False
        self._input.put(None)

    def read_line(self, seconds: float) -> bytes | None:
        """Give the next line of output, an empty one at its end, or None if none comes within `seconds`."""
        try:
            line = self._output.get(timeout=seconds)
        except Empty:
            return None
        if not line:
            # The end stays for the next reader, who would else wait for a dead process.
            self._output.put(line)
        return line

    def status(self, seconds: float = 0) -> int | None:
        """Give the exit status, or None if the process still runs after `seconds`."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def cpu_seconds(self) -> float:
        """Give the CPU time that the process and its descendants have used."""
        seconds = 0.0
        for process in _family(self._process):
            with suppress(psutil.Error):
                times = process.cpu_times()
                seconds += times.user + times.system + times.children_user + times.children_system
        return seconds

    def has_unread_input(self) -> bool:
        """Tell whether input is waiting in the pipe; where the system does not say, the answer is no."""
        if sys.platform == "win32" or self._process.stdin is None:
            return False
        import fcntl
        import termios

        with suppress(OSError, ValueError):
            return any(fcntl.ioctl(self._process.stdin, termios.FIONREAD, bytes(4)))
        return False

    def last_words(self) -> str:
        """Kill the process, and give the end of its standard error."""
        self.kill()
        self._error_reader.join(DRAIN_SECONDS)
        return self._errors.decode(errors="replace").strip()


def _write(pipe: IO[bytes], queue: SimpleQueue[bytes | None]) -> None:
    # A process that has stopped reading is reported by its missing answers.
    with suppress(OSError), pipe:
        while (data := queue.get()) is not None:
            pipe.write(data)
            pipe.flush()


def _read_lines(pipe: IO[bytes], queue: SimpleQueue[bytes]) -> None:
    with pipe:
        while line := pipe.readline(MAX_LINE_BYTES):
            queue.put(line)
    queue.put(b"")


def _read_end(pipe: IO[bytes], end: bytearray) -> None:
    with pipe:
        while data := os.read(pipe.fileno(), KEPT_ERROR_BYTES):
            end += data
            del end[:-KEPT_ERROR_BYTES]


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    if process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            return [parent, *parent.children(recursive=True)]
    return []


def _kill(process: subprocess.Popen[bytes], queue: SimpleQueue[bytes | None]) -> None:
    for member in _family(process):
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        # The group also holds the processes whose parents have gone.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    queue.put(None)

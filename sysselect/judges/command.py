"""`command:CMD`: the user's own program as a judge."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sysselect.judges import cache
from sysselect.judges.backend import Backend, Languages
from sysselect.judges.protocol import ProcessBackend
from sysselect.judges.versions import version_of

_OUTPUT_REDIRECTION = re.compile(r""">+\s*(?:"[^"]*"|'[^']*'|[^\s;&|()]+)""")


class CommandBackend(ProcessBackend):
    """Runs `line` in the shell. Its scores are cached for that line, the working folder and the files that it names.

    A file that the command itself fills, such as a log, would make every run look new. So a named file that was
    missing or empty before the command ran, and is not afterwards, is noted in the cache and left out from then on.
    """

    name = "command"

    def __init__(self, line: str) -> None:
        super().__init__()
        self._line = line
        self._empty: list[Path] = []

    def command(self) -> str:
        return self._line

    def identity(self) -> object:
        line = os.path.expandvars(self._line)
        versions = {path: version_of(path) for path in _named_paths(line) if not self._is_output(path)}
        self._empty = [path for path, version in versions.items() if version is None]
        files = sorted((str(path), version) for path, version in versions.items() if version is not None)
        return (self.name, line, str(Path.cwd()), files)

    def close(self, abort: bool) -> None:
        try:
            super().close(abort)
        finally:
            self._note_outputs()

    def _note_outputs(self) -> None:
        for path in self._empty:
            if version_of(path) is not None:
                with suppress(OSError):
                    self._output_note(path).touch()
        self._empty = []

    def _is_output(self, path: Path) -> bool:
        with suppress(OSError):
            return path.suffix == ".log" or self._output_note(path).exists()
        return False

    def _output_note(self, path: Path) -> Path:
        return cache.cache_folder() / f"{cache.digest((self._line, str(path))).hex()}.output"


def open_backend(argument: str, languages: Languages) -> Backend:
    """Make the judge for the command line `argument`. A command is not told the `languages`."""
    return CommandBackend(argument)


def _named_paths(line: str) -> Iterator[Path]:
    """Give every path that a command line may read: programs, scripts, Python modules and the values of options."""
    folder = Path.cwd()
    previous = ""
    for word in _words(_OUTPUT_REDIRECTION.sub(" ", line)):
        path = folder / os.path.expanduser(word)  # noqa: PTH111, since Path's own raises for an unknown user
        if previous == "cd":
            folder = path
        elif previous == "-m" and re.fullmatch(r"\w+(\.\w+)*", word):
            module = folder.joinpath(*word.split("."))
            yield from (path, module, module.with_suffix(".py"))
        elif path not in (folder, folder / "..", *folder.parents):
            # The folders around the run are left out, since they hold its output.
            yield path
            if program := shutil.which(word):
                yield Path(program).absolute()
        previous = word


def _words(line: str) -> Iterator[str]:
    """Split a command line, and then each quoted part of it too, which may be a command for another shell."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    if os.name == "nt":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError:
        words = line.split()
    for word in words:
        yield word
        if "=" in word:
            yield word.partition("=")[2]
        if " " in word:
            yield from re.findall(r"""[^\s"';&|()=]+""", word)

"""`command:CMD`: the user's own program as a judge."""

import os
import shlex
import shutil
from pathlib import Path

from sysselect.judges.backend import Backend, Languages
from sysselect.judges.protocol import ProcessBackend
from sysselect.judges.versions import version_of


class CommandBackend(ProcessBackend):
    """Runs `line` in the shell."""

    name = "command"

    def __init__(self, line: str) -> None:
        super().__init__(line, {})
        self._line = line

    def identity(self) -> object:
        paths = [Path(shutil.which(word) or word) for word in shlex.split(self._line)]
        return (self.name, self._line, os.fspath(Path.cwd()), [version_of(path) for path in paths])


def open_backend(argument: str, languages: Languages) -> Backend:
    """Make the judge for the command line `argument`. A command is not told the `languages`."""
    return CommandBackend(argument)

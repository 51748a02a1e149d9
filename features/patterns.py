"""Regular expressions that are compiled on first use. A run needs few of them, and compiling all would slow each."""

import re
from typing import Any, cast


class _LazyPattern:
    """Stands in for a compiled pattern, and takes over each of its attributes when that is first asked for."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Give what `re.compile` would for a `pattern` and its `flags`, but compile it only when it is used."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))

"""A catalog or an XLIFF file that has been changed since we wrote it is only replaced if none of its words go."""

import html
import re
import unicodedata
from collections import Counter

from sysselect.dataset import Dataset
from sysselect.formats.files import InputFile, content_of, has_content
from sysselect.formats.history import History, lost_work
from sysselect.formats.names import some_of
from sysselect.formats.stamps import essence

_ESCAPE = re.compile(r"\\u([\da-fA-F]{4})")
_WORD = re.compile(r"(?:\w|[^\0-\x7f])+")


def refuse_losing_changes(path: str, content: bytes, dataset: Dataset) -> None:
    """Refuse to replace a changed output at `path`, unless the new `content` or a file of the `dataset` has it all.

    Comparing words finds notes, flags and attributes in any format, and lets a file pass that was only laid out anew.
    """
    if History.of(path) is not History.CHANGED:
        return
    present = _words(content_of(InputFile(path)))
    lost = present - _words(content)
    inputs = (InputFile(str(each)) for each in dataset.paths if path.endswith(each.suffix) and has_content(str(each)))
    if lost and not any(present <= _words(content_of(each)) for each in inputs):
        words = [repr(word[:40]) for word in lost]
        raise lost_work(path, f"some of its words ({some_of(words)})")


def _words(content: bytes) -> Counter[str]:
    """Count the words of a file's `content`, in whichever way a tool has spelt their accents."""
    text = html.unescape(essence(content).decode(errors="replace"))
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return Counter(_WORD.findall(unicodedata.normalize("NFC", text)))

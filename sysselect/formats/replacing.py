"""An earlier output in a format without keys may hold a person's edits, which new choices would replace."""

from collections.abc import Iterable, Iterator

from sysselect.dataset import Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import lost_work
from sysselect.formats.files import InputFile
from sysselect.formats.names import some_of
from sysselect.formats.receipts import Receipt
from sysselect.formats.registry import TEXT, Format, ReadRequest
from sysselect.formats.text import lines_of


def refuse_changed_output(path: str) -> None:
    """Refuse to replace the file at `path` if its receipt shows that somebody has changed it."""
    receipt = Receipt.of(path)
    if receipt and not receipt.is_untouched:
        raise lost_work(path, "it has been changed since sysselect wrote it, and the changes would be lost")


def refusing_lost_edits(path: str, found: Format, dataset: Dataset, choices: Iterable[Choice]) -> Iterator[Choice]:
    """Pass the `dataset`'s `choices` on, and then refuse if the file at `path` has texts of its own for the same job.

    The file is in the format `found`.
    """
    present = _texts_in(InputFile(path), found)
    unedited = 0
    edited = []
    for line, choice in enumerate(choices, 1):
        yield choice
        if words := next(present, "").split():
            offered = (Choice(choice.segment, each, None) for each in (choice.text, *choice.segment.texts))
            if any(dataset.without_markup(each).text.split() == words for each in offered):
                unedited += 1
            elif not choice.segment.reviewed:
                edited.append(str(line))
    # A file that has mostly other texts is the output of another job.
    if edited and unedited >= len(edited):
        raise lost_work(path, f"it has texts that no input has and that would be lost (line {some_of(edited)})")


def _texts_in(file: InputFile, found: Format) -> Iterator[str]:
    try:
        if found is TEXT:
            yield from lines_of(file)
        else:
            request = ReadRequest([("", file)], protect=False)
            yield from (segment.texts[0] for segment in found.read(request).segments())
    except InputError as error:
        raise InputError(f"cannot write {file} over a file that cannot be checked: {error}") from error

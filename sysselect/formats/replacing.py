"""An earlier output in a format without keys may hold a person's edits, which new choices would replace."""

from collections.abc import Iterable, Iterator

from sysselect.dataset import Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import lost_work
from sysselect.formats.files import InputFile
from sysselect.formats.names import some_of
from sysselect.formats.receipts import Receipt, checksum
from sysselect.formats.registry import TEXT, Format, ReadRequest
from sysselect.formats.text import lines_of


def refuse_changed_output(path: str, found: Format) -> None:
    """Refuse to replace the file at `path`, in the format `found`, if its receipt shows that somebody has edited it."""
    receipt = Receipt.of(path)
    if not receipt or receipt.is_untouched:
        return
    # In any other format, a person may have added notes beside the texts.
    if found is not TEXT or _has_edited_lines(InputFile(path), receipt):
        raise lost_work(path, "it has been changed since sysselect wrote it, and the changes would be lost")


def _has_edited_lines(file: InputFile, receipt: Receipt) -> bool:
    """Tell an edit from the same lines saved again, and from another text that has taken the output's place."""
    written = {*receipt.machine_texts, *receipt.human_texts}
    lines = list(map(checksum, _texts_in(file, TEXT)))
    if len(lines) == len(receipt.machine_texts) + len(receipt.human_texts):
        return lines != list(receipt.machine_texts)
    return not (written - {checksum("")}).isdisjoint(lines)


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

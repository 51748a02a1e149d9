"""An existing file that has no keys is only replaced if no work in it would be lost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from operator import ne
from pathlib import Path

from sysselect.dataset import Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.text.overlap import support
from sysselect.formats.atomic import back_up
from sysselect.formats.files import InputFile
from sysselect.formats.history import lost_work
from sysselect.formats.names import some_of
from sysselect.formats.receipts import Receipt, checksum, digest, is_human
from sysselect.formats.registry import TEXT, Format, ReadRequest
from sysselect.formats.text import lines_of
from sysselect.progress import log

# So many lines show whether a text translates the same source. The fewest still line up if some have been cut later.
SAMPLE_SIZES = (12, 100)
# An editor may have added a title, or joined lines.
MAX_SHIFT = 3
# Over 12 lines of WMT's test sets, an unrelated text in the same language stays under 0.2. A reference, which is like
# an output with every line rewritten, nearly always has over 0.3.
MIN_RESEMBLANCE = 0.25
# A person who changes more lines than this, and a greater share, also words some of them anew.
MAX_PICKS = 10
MAX_PICKED_SHARE = 0.1


class OldFile:
    """A file that the choices for a dataset are to replace, and that may hold a person's work."""

    def __init__(self, path: str, found: Format, dataset: Dataset) -> None:
        """Look at the file at `path`, whose format is `found`, and refuse it if a person has edited our output."""
        self._path = path
        self._found = found
        self._dataset = dataset
        self._is_same_job = found is not TEXT
        self._unchanged: Receipt | None = None
        """Its receipt, if it still has the texts that we wrote."""
        self._needs_copy = False
        if receipt := Receipt.of(path):
            lines = list(map(checksum, _texts_in(InputFile(path), TEXT))) if found is TEXT else []
            if receipt.is_untouched or lines == list(receipt.texts):
                self._unchanged = receipt
            elif self._is_same_job or _is_edited(lines, receipt):
                self._is_same_job = True
                if not _may_be_another_tools(lines, receipt):
                    raise lost_work(path, "the changes")

    def watch(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Pass the `choices` on, and then refuse if they would lose a person's text."""
        if self._unchanged:
            return _keeping_human_texts(self._path, self._unchanged, choices)
        return self._keeping_all_texts(choices)

    def keep_copy(self, new: Path) -> None:
        """Copy the file if it differs from the `new` one in what may be a person's picks, notes or spacing."""
        if self._needs_copy and digest(str(new)) != digest(self._path):
            log.warning(f"{self._path} may have held a person's work, so the old file is kept as {back_up(self._path)}")

    def _keeping_all_texts(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Refuse if the file has a text that no input has, unless it is unrelated plain text.

        An engine's text is far more often an earlier choice than a person's pick, so it may change.
        """
        file = InputFile(self._path)
        first_choices: list[str] = []
        lost = []
        lines_present = 0
        for line, (choice, present) in enumerate(zip_longest(choices, _texts_in(file, self._found)), 1):
            text = ""
            if choice:
                yield choice
                text = self._dataset.without_markup(choice).text
            if line <= max(SAMPLE_SIZES):
                first_choices.append(text)
            words = (present or "").split()
            lines_present += bool(words)
            if words and words != text.split() and not (choice and _may_replace(words, choice, self._dataset)):
                lost.append(str(line))
        if lost and (self._is_same_job or _resembles(lines_of(file), first_choices)):
            raise lost_work(self._path, f"the text of segment {some_of(lost)}")
        # Text that seems unrelated may be a free translation, unless it is a single line that holds the place.
        self._needs_copy = not lost or lines_present > 1


def _is_edited(lines: Sequence[int], receipt: Receipt) -> bool:
    """Tell whether changed `lines` are surely the output's still, and not another text that has taken its place."""
    return len(lines) == len(receipt.texts) or not (set(receipt.texts) - {checksum("")}).isdisjoint(lines)


def _may_be_another_tools(lines: Sequence[int], receipt: Receipt) -> bool:
    """Tell whether so many `lines` have changed that, if all are engines' texts, no person has picked them."""
    changed = sum(map(ne, lines, receipt.texts))
    return not receipt.human_positions and changed > max(MAX_PICKS, MAX_PICKED_SHARE * len(lines))


def _keeping_human_texts(path: str, receipt: Receipt, choices: Iterable[Choice]) -> Iterator[Choice]:
    """Pass the `choices` on, and then refuse if they lack a person's text that the `receipt` of `path` shows.

    Such a text came from an input, so a person's newer text may take its place.
    """
    lost = {position: receipt.texts[position] for position in receipt.human_positions}
    moved = set()
    for position, choice in enumerate(choices):
        yield choice
        if choice.segment.protected or lost.get(position) == checksum(choice.text):
            lost.pop(position, None)
        if is_human(choice.segment):
            moved.add(checksum(choice.text))
    if lines := [str(position + 1) for position, text in lost.items() if text not in moved]:
        raise lost_work(path, f"the text of segment {some_of(lines)}")


def _may_replace(words: list[str], choice: Choice, dataset: Dataset) -> bool:
    """Tell whether a `choice` is a reviewer's, or one of its candidates has these `words`."""
    candidates = (dataset.without_markup(Choice(choice.segment, text, None)) for text in choice.segment.texts)
    return choice.segment.reviewed or any(each.text.split() == words for each in candidates)


def _resembles(lines: Iterable[str], first_choices: Iterable[str]) -> bool:
    """Tell whether the `lines` of a file resemble the `first_choices`, at about the same places."""
    present = list(islice(filter(str.strip, lines), max(SAMPLE_SIZES)))
    chosen = list(filter(str.strip, first_choices))
    # A shift must leave most of the lines, since a single pair may be alike by chance.
    shifts = range(min(MAX_SHIFT, (len(present) - 1) // 2) + 1)
    pairings = [zip(present[shift:], chosen, strict=False) for shift in shifts]
    pairings += [zip(present, chosen[shift:], strict=False) for shift in shifts[1:]]
    for pairs in pairings:
        shares = [1.0 if line in chosen else support(line, text) for line, text in pairs]
        if any(sum(shares[:size]) > MIN_RESEMBLANCE * len(shares[:size]) for size in SAMPLE_SIZES):
            return True
    return False


def _texts_in(file: InputFile, found: Format) -> Iterator[str]:
    try:
        if found is TEXT:
            yield from lines_of(file)
        else:
            request = ReadRequest([("", file)], protect=False)
            yield from (segment.texts[0] for segment in found.read(request).segments())
    except InputError as error:
        raise InputError(f"cannot write {file} over a file that cannot be checked: {error}") from error

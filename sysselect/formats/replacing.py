"""An existing file is only replaced if no work in it would be lost. Catalogs and XLIFF compare their own texts."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from operator import ne

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.overlap import support
from sysselect.formats.atomic import back_up
from sysselect.formats.files import InputFile, content_of, has_content
from sysselect.formats.history import History, lost_work, may_hold_work
from sysselect.formats.names import some_of
from sysselect.formats.receipts import Receipt, checksum, is_human
from sysselect.formats.registry import TEXT, Format, ReadRequest, Writer
from sysselect.formats.stamps import essence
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

_ESCAPE = re.compile(r"\\u([\da-fA-F]{4})")
_WORD = re.compile(r"(?:\w|[^\0-\x7f])+")


def guarding_lines(write: Writer, path: str, found: Format, dataset: Dataset) -> Writer:
    """Make the writer of a `dataset` refuse to lose work at `path`, whose format is `found` and has no keys."""
    if not may_hold_work(path, dataset):
        return write
    check = _check_for(path, found, dataset)
    return lambda file, choices: write(file, check(choices))


def _check_for(path: str, found: Format, dataset: Dataset) -> Callable[[Iterable[Choice]], Iterator[Choice]]:
    """Give the check that choices must pass to replace the file at `path`, or refuse it if a person has edited it."""
    receipt = Receipt.of(path)
    if receipt is None:
        return partial(_keeping_all_texts, path, found, dataset, is_ours=False)
    lines = list(map(checksum, _texts_in(InputFile(path), TEXT))) if found is TEXT else []
    if receipt.is_untouched or lines == list(receipt.texts):
        return partial(_keeping_human_texts, path, receipt)
    is_ours = found is not TEXT or _is_edited(lines, receipt)
    if is_ours and not _may_be_another_tools(lines, receipt):
        raise lost_work(path, "the changes")
    return partial(_keeping_all_texts, path, found, dataset, is_ours=is_ours)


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


def _keeping_all_texts(
    path: str, found: Format, dataset: Dataset, choices: Iterable[Choice], is_ours: bool
) -> Iterator[Choice]:
    """Pass the `choices` on, and then refuse if `path` has a text that no input has.

    Unrelated plain text passes, unless a receipt shows that it `is_ours`. An engine's text is far more often an earlier
    choice than a person's pick, so it may change, but a copy of the file is kept.
    """
    first_choices: list[str] = []
    lost = []
    may_have_picks = False
    for line, (choice, present) in enumerate(zip_longest(choices, _texts_in(InputFile(path), found)), 1):
        text = ""
        if choice:
            yield choice
            text = dataset.without_markup(choice).text
        if line <= max(SAMPLE_SIZES):
            first_choices.append(text)
        words = (present or "").split()
        if not words or words == text.split() or (choice and choice.segment.reviewed):
            continue
        if choice and _is_a_candidate(words, choice.segment, dataset):
            may_have_picks = True
        else:
            lost.append(str(line))
    if lost and (is_ours or found is not TEXT or _is_same_job(lines_of(InputFile(path)), first_choices)):
        raise lost_work(path, f"the text of segment {some_of(lost)}")
    if may_have_picks:
        log.warning(f"{path} had other engines' lines, which a person may have picked; it is kept as {back_up(path)}")


def _is_a_candidate(words: list[str], segment: Segment, dataset: Dataset) -> bool:
    """Tell whether one of a `segment`'s candidates has these `words`."""
    candidates = (dataset.without_markup(Choice(segment, text, None)) for text in segment.texts)
    return any(each.text.split() == words for each in candidates)


def _is_same_job(lines: Iterable[str], first_choices: Iterable[str]) -> bool:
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

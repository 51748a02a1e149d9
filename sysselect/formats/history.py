"""What receipts and stamps tell of a file that an output would replace."""

from enum import Enum

from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.files import InputFile, content_of, has_content
from sysselect.formats.receipts import Receipt, checksum, is_human
from sysselect.formats.registry import formats_named_by
from sysselect.formats.stamps import Stamp, joint_checksum


class History(Enum):
    """What has become of a file. The values are what messages say of it."""

    UNTOUCHED = "sysselect wrote it with a person's texts"
    """It is as we wrote it, so it only holds work if we were given some."""
    CHANGED = "it has been changed since sysselect wrote it"
    UNKNOWN = "sysselect has no record of writing this file"

    @classmethod
    def of(cls, path: str) -> "History":
        """Give the history of the file at `path`."""
        record = _record_of(path)
        if record is None:
            return cls.UNKNOWN
        return cls.UNTOUCHED if record.is_untouched else cls.CHANGED


def may_hold_work(path: str, dataset: Dataset) -> bool:
    """Tell whether there is a file at `path` that must be looked into before the `dataset`'s choices replace it.

    That is any file but an unchanged output of ours, of which the dataset still has every text that was a person's.
    """
    record = _record_of(path)
    if not record or not record.is_untouched:
        return has_content(path)
    given = (checksum(text) for segment in dataset.segments() if is_human(segment) for text in segment.texts)
    if isinstance(record, Stamp):
        return bool(record.human_checksum) and record.human_checksum != joint_checksum(given)
    return bool(record.human_positions) and not record.human_texts.issubset(given)


def lost_work(path: str, loss: str) -> InputError:
    """Give the refusal to replace the file at `path`, which names the `loss`."""
    return InputError(
        f"cannot write {path}: {History.of(path).value}, and {loss} would be lost; if it is only machine output, "
        f"delete it; if it holds a person's work, give it among the systems as {TEAM}={path} and write to another file"
    )


def _record_of(path: str) -> Receipt | Stamp | None:
    """Give a file's receipt or its stamp. The stamp knows better if an output from elsewhere has taken its place."""
    receipt = Receipt.of(path)
    may_have_stamp = has_content(path) and any(each.matches_by_key for each in formats_named_by(path))
    if (receipt and receipt.is_untouched) or not may_have_stamp:
        return receipt
    try:
        return Stamp.of(content_of(InputFile(path))) or receipt
    except InputError:
        return receipt

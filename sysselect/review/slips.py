"""What a reviewer's text breaks. It ships all the same, but not in silence."""

from enum import Enum

from sysselect.dataset import Segment
from sysselect.features.corpus import plain_form
from sysselect.features.facts.comparison import Text, compare_numbers
from sysselect.features.guards import Fault
from sysselect.features.placeholders import Damage, damage_to
from sysselect.features.settings import Settings
from sysselect.review.decisions import Decision
from sysselect.selection.choices import is_refused_by_gettext


class Slip(Enum):
    """A likely mistake, with the words that say it of a text."""

    BLANK = "is blank"
    MARKUP = "has a changed or missing placeholder or tag"
    LINE_BREAK = "differs from its source in a line break at the start or end (gettext refuses that)"
    NUMBER = "has a changed or missing number"

    @property
    def breaks_build(self) -> bool:
        """Whether a program that uses the text would fail. A number may have been changed on purpose."""
        return self is not Slip.NUMBER


def slips_in(decision: Decision, segment: Segment, settings: Settings) -> list[Slip]:
    """Check a `decision` against its `segment`'s source, or else its candidates, as far as the `settings` allow."""
    given = segment.texts if segment.source is None else [segment.source, *segment.other_sources]
    originals = [plain_form(each) for each in given if each.strip()]
    text = plain_form(decision.text)
    if not text.strip():
        return [Slip.BLANK] if originals else []
    slips = [Slip.LINE_BREAK] if is_refused_by_gettext(decision.text, segment) else []
    if not (originals and settings.guards):
        return slips
    is_broken = all(damage_to(original, [text], settings) == [Damage.BROKEN] for original in originals)
    if is_broken and not settings.tolerated & Fault.MARKUP:
        slips.append(Slip.MARKUP)
    language = settings.target_language if segment.source is None else settings.source_language
    own = Text.read(text, settings.target_language)
    shown = None if decision.was is None else Text.read(plain_form(decision.was), settings.target_language)
    if all(_has_wrong_number(own, Text.read(original, language), shown) for original in originals):
        slips.append(Slip.NUMBER)
    return slips


def _has_wrong_number(own: Text, original: Text, shown: Text | None) -> bool:
    """Tell whether the numbers of the reviewer's `own` text are not those of an `original`.

    A number that is only missing or only added may be a matter of wording. It is let pass if the choice that was
    `shown` has the same numbers, since the reviewer has then not changed them.
    """
    difference = compare_numbers(original, own)
    if difference.relabelled or (difference.missing and difference.added):
        return True
    return any(difference) and (shown is None or any(compare_numbers(shown, own)))

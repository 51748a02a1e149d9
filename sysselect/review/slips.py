"""What a reviewer's text breaks. It ships all the same, but not in silence."""

from enum import Enum

from sysselect.dataset import Segment
from sysselect.features.corpus import plain_form
from sysselect.features.facts.comparison import Text, compare_numbers
from sysselect.features.guards import Fault
from sysselect.features.placeholders import Damage, damage_to
from sysselect.features.settings import Settings
from sysselect.review.decisions import Decision


class Slip(Enum):
    """A likely mistake, with the words that say it of a text."""

    BLANK = "is blank"
    MARKUP = "has a changed or missing placeholder or tag"
    NUMBER = "has a changed or missing number"

    @property
    def breaks_build(self) -> bool:
        """Whether a program that uses the text would fail. A number may have been changed on purpose."""
        return self is not Slip.NUMBER


def slips_in(decision: Decision, segment: Segment, settings: Settings) -> list[Slip]:
    """Check a `decision` against its `segment`'s source, or else its candidates, as far as the `settings` allow."""
    originals = segment.texts if segment.source is None else [segment.source, *segment.other_sources]
    models = [plain_form(each) for each in originals if each.strip()]
    text = plain_form(decision.text)
    if not text.strip():
        return [Slip.BLANK] if models else []
    if not (models and settings.guards):
        return []
    slips = []
    is_broken = all(damage_to(model, [text], settings) == [Damage.BROKEN] for model in models)
    if is_broken and not settings.tolerated & Fault.MARKUP:
        slips.append(Slip.MARKUP)
    language = settings.target_language if segment.source is None else settings.source_language
    own = Text.read(text, settings.target_language)
    shown = None if decision.was is None else Text.read(plain_form(decision.was), settings.target_language)
    if all(_has_wrong_number(own, Text.read(model, language), shown) for model in models):
        slips.append(Slip.NUMBER)
    return slips


def _has_wrong_number(own: Text, model: Text, shown: Text | None) -> bool:
    """Tell whether a text's numbers are not its `model`'s. Where one is only missing or added, that may be a wording.

    It is taken for one if the choice that was `shown` has it too, since the reviewer has then not changed it.
    """
    difference = compare_numbers(model, own)
    if difference.relabelled or (difference.missing and difference.added):
        return True
    return any(difference) and (shown is None or any(compare_numbers(shown, own)))

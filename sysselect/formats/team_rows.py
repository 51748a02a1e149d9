"""A text of the team's beside the engines', as the checks of a team's file see it in every format."""

from collections.abc import Sequence
from typing import NamedTuple

from sysselect.features.text.overlap import support

# An engine that has more than this share of the source has not translated it, or writes a close language.
MAX_SOURCE_SHARE = 0.5


class TeamRow(NamedTuple):
    """The team's text for a segment, beside the source and the engines' texts."""

    text: str
    source: str | None
    engines: Sequence[str]
    may_have_slipped: bool = False
    """Whether only its line puts the text beside these engines' texts, and no key or source."""

    @property
    def is_copy(self) -> bool:
        """Whether the text is just its source, while an engine has something to offer."""
        is_same = self.source is not None and self.text.split() == self.source.split()
        return is_same and bool(self.text.strip()) and any(map(str.strip, self.engines))

    @property
    def may_be_untranslated(self) -> bool:
        """Whether the text is running text that most engines have put in quite other words."""
        # That module is slow to load, and reading seldom needs it.
        from sysselect.features.guards.copies import is_translatable

        reworded = [support(self.text, each) <= MAX_SOURCE_SHARE for each in self.engines if each.strip()]
        return any(reworded) and 2 * sum(reworded) >= len(reworded) and is_translatable(self.text)

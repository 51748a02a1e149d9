"""A text of the team's beside the engines', as the checks of a team's file see it in every format."""

from collections.abc import Sequence
from typing import NamedTuple

from sysselect.features.text.overlap import support
from sysselect.formats.missing_values import is_missing

# An engine that has more than this share of a text has much the same words, or writes a close language.
MAX_SHARED = 0.5


class TeamRow(NamedTuple):
    """The team's text for a segment, beside the source and the engines' texts."""

    text: str
    source: str | None
    engines: Sequence[str]
    key: str | None = None
    """The name of its entry, in a format whose keys are not the source."""
    may_have_slipped: bool = False
    """Whether only its line puts the text beside these engines' texts, and no key or source."""

    @property
    def is_copy(self) -> bool:
        """Whether the text is just its source, while an engine has something to offer."""
        is_same = self.source is not None and self.text.split() == self.source.split()
        return is_same and bool(self.text.strip()) and any(map(str.strip, self.engines))

    @property
    def rewordings(self) -> list[str]:
        """The engines' texts that have quite other words than the team's, or none unless half of them have."""
        texts = [each for each in self.engines if each.strip()]
        unlike = [each for each in texts if self.text not in each and support(self.text, each) <= MAX_SHARED]
        return unlike if 2 * len(unlike) >= len(texts) else []

    def holds_a_place(self, language: str | None) -> bool:
        """Tell whether the text is what a tool leaves for a missing translation into a `language`, such as its key."""
        if self.text == self.key and not (self.text.isalpha() or self.text.isdigit() or " " in self.text):
            return self.text not in (self.source, *self.engines)
        return is_missing(self.text, self.source, self.engines, language)

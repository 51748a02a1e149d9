"""Which forms a plural entry needs, and which of the source's forms each of them translates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from sysselect.features.placeholders.plurals import CATEGORIES, has_zero_in_singular, lacks_a_form, names_one_number
from sysselect.features.text.placeholders import PLACEHOLDER
from sysselect.formats.catalogs.model import Entry, Shape

ZERO = "zero"
SINGULAR = "one"
GENERAL = "other"

_COUNT = re.compile(r"%(?:\d\$|\(\w+\))?[,']?l{0,2}[diu]|.*(?:count|num|\bn\b).*", re.IGNORECASE)


@dataclass(frozen=True)
class Plurals:
    """The plural forms of the target language."""

    language: str | None
    numbers: Mapping[str, Sequence[int]]
    """Some of the numbers that take each form, where the files have a rule of their own."""

    def forms(self, versions: Sequence[Entry], sources: Mapping[str, str], shape: Shape) -> dict[str, bool]:
        """Tell of each form that is to be chosen whether an engine needs it, or can leave it to its general form.

        The `versions` are the engines' entries, which have this `shape`, and `sources` has the source's forms.
        """
        if self.numbers:
            return dict.fromkeys(self.numbers, True)
        given = {form for version in versions for form in version.forms}
        needed = {GENERAL, *sources.keys() & {ZERO}}
        if self.language is None:
            # A form that an engine words differently from its general one is most likely one of the language's.
            needed |= {form for version in versions for form in _distinct_forms(version) if form != ZERO}
        elif set(sources or given) != {GENERAL}:
            needed |= _needed_by(self.language, shape is Shape.ORDINAL)
        return {form: form in needed for form in CATEGORIES if form in needed or form in given}

    def sources(
        self, form: str, sources: Mapping[str, str], shape: Shape, texts: Sequence[str], is_finished: bool
    ) -> list[str]:
        """Give the one of the `sources` that a `form` translates, and then the other wordings that it may follow.

        Its entry has this `shape`. It has these `texts`, which may be a person's if it `is_finished`.
        """
        general = sources.get(GENERAL) or list(sources.values())[-1]
        own = sources.get(self._category(form)) or general
        has_count = _placeholders(own) == _placeholders(general)
        may_spell = self._names_one_number(form, shape)
        if may_spell and self._serves_zero_too(form, shape) and ZERO not in sources and not is_finished:
            # French "Un fichier" is wrong for no files. It only passes where the source and all engines have no better.
            may_spell = not has_count and all(_placeholders(text) != _placeholders(general) for text in texts)
        if may_spell:
            return list(dict.fromkeys([own, general, *_without_count(own)]))
        # The source's "one file" will not do for a form that serves 21 too.
        return [own if has_count else general]

    def is_for_zero(self, form: str) -> bool:
        """Tell whether a `form` of a plural serves zero and no other number."""
        if self.numbers:
            return set(self.numbers[form]) == {0}
        return form == ZERO and names_one_number(form, self.language, ordinal=False)

    def _serves_zero_too(self, form: str, shape: Shape) -> bool:
        if self.numbers:
            return {0, 1} <= set(self.numbers[form])
        return form == SINGULAR and shape is Shape.PLURAL and has_zero_in_singular(self.language)

    def _category(self, form: str) -> str:
        if not self.numbers:
            return form
        return SINGULAR if 1 in self.numbers[form] and len(self.numbers) > 1 else GENERAL

    def _names_one_number(self, form: str, shape: Shape) -> bool:
        if self.numbers:
            # Zero is left aside here, as it is in the check by CLDR's rules.
            return bool(self.numbers[form]) and len(set(self.numbers[form]) - {0}) <= 1
        return names_one_number(form, self.language, ordinal=shape is Shape.ORDINAL)


def _placeholders(text: str) -> list[str]:
    return sorted(PLACEHOLDER.findall(text))


def _distinct_forms(version: Entry) -> list[str]:
    return [form for form, text in version.forms.items() if text.strip() and text != version.forms.get(GENERAL)]


@cache
def _needed_by(language: str, ordinal: bool) -> frozenset[str]:
    return frozenset(form for form in CATEGORIES if lacks_a_form(set(CATEGORIES) - {form}, language, ordinal=ordinal))


def _without_count(source: str) -> list[str]:
    """Give the source without each placeholder that may be its count."""
    placeholders = list(dict.fromkeys(PLACEHOLDER.findall(source)))
    counts = [each for each in placeholders if _COUNT.fullmatch(each)]
    if not counts and len(placeholders) == 1:
        counts = placeholders
    # Android wraps a placeholder in a tag, which goes with it.
    return [re.sub(rf"<xliff:g[^<>]*>{re.escape(each)}</xliff:g>|{re.escape(each)}", "1", source) for each in counts]

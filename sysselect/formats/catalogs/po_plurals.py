"""A PO file numbers its plural forms by a rule in its header, and engines do not always agree on that rule."""

import gettext
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from babel.core import UnknownLocaleError
from babel.messages.plurals import get_plural

from sysselect.formats.catalogs.model import Catalog, Shape

Numbers = Mapping[str, Sequence[int]]
"""The everyday numbers that take each form."""

# Every rule in use repeats itself after a hundred, except for the millions.
EVERYDAY_NUMBERS = range(200)

_RULE = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_RULE_IN_HEADER = re.compile(r'(?m)^"Plural-Forms:(?:.*(?<!\\n)"\n)*.*\n')


def numbers_by_form(rule: str) -> Numbers:
    """Sort the everyday numbers into the forms of a Plural-Forms `rule`. One that is not filled in has no forms."""
    if not (match := _RULE.search(rule)):
        return {}
    try:
        form_of = gettext.c2py(match[2].strip())
        forms = [form_of(number) for number in EVERYDAY_NUMBERS]
    except (ValueError, ZeroDivisionError):
        return {}
    return {str(form): tuple(n for n in EVERYDAY_NUMBERS if forms[n] == form) for form in range(int(match[1]))}


def align_plurals(
    engines: Sequence[Catalog], references: Sequence[Catalog], source: Catalog | None, language: str | None
) -> None:
    """Number the forms of all `engines` and `references` by one rule, and put that in the first engine's header.

    The rule is an engine's: the usual one for the `language` if any has it, or else the one that tells most apart.
    The `source` keeps its own.
    """
    plurals = [entry for each in engines for entry in each.entries.values() if entry.shape is Shape.PLURAL]
    if not plurals and not (source and any(entry.shape is Shape.PLURAL for entry in source.entries.values())):
        return
    base = engines[0]
    usual_rule = _usual_rule(language)
    usual = numbers_by_form(usual_rule)
    if ruled := [each for each in engines if each.numbers]:
        leader = max(ruled, key=lambda each: (_groups(each.numbers) == _groups(usual), len(_groups(each.numbers))))
        numbers = leader.numbers
        if numbers != base.numbers and (header := _RULE_IN_HEADER.search(leader.head)):
            _set_rule(base, header[0])
    else:
        [(count, _)] = Counter(len(entry.forms) for entry in plurals).most_common(1) or [(len(usual) or 2, 0)]
        if len(usual) == count:
            _set_rule(base, f'"Plural-Forms: {usual_rule}\\n"\n')
        numbers = usual if len(usual) == count else _guess(count)
    for catalog in [*engines, *references]:
        _renumber(catalog, numbers)


def _usual_rule(language: str | None) -> str:
    try:
        return get_plural(language).plural_forms if language else ""
    except (UnknownLocaleError, ValueError):
        return ""


def _groups(numbers: Numbers) -> set[frozenset[int]]:
    """Give the sets of numbers that a rule tells apart. Teams differ on zero, which is left out."""
    return {frozenset(group) - {0} for group in numbers.values()} - {frozenset()}


def _guess(count: int) -> Numbers:
    """Stand in for an unknown rule of so many forms. Only where there are two is the first surely just for one."""
    numbers: dict[str, Sequence[int]] = {str(form): () for form in range(count)}
    return numbers | {"0": (1,) if count == 2 else (1, 21)}


def _set_rule(base: Catalog, line: str) -> None:
    if _RULE_IN_HEADER.search(base.head):
        base.head = _RULE_IN_HEADER.sub(lambda _: line, base.head)
    elif base.head:
        base.head += line


def _renumber(catalog: Catalog, numbers: Numbers) -> None:
    """Give each plural the forms of a rule. A form is blank where the catalog's own rule has none like it."""
    own = catalog.numbers
    catalog.numbers = numbers
    if not own or own == numbers:
        return
    origins = {form: _counterpart(form, numbers, own) for form in numbers}
    for entry in catalog.entries.values():
        if entry.shape is Shape.PLURAL and entry.translatable:
            forms = {form: entry.forms.get(origin, "") for form, origin in origins.items()}
            if forms != entry.forms:
                entry.forms = forms
                entry.body = ""


def _counterpart(form: str, numbers: Numbers, own: Numbers) -> str:
    if not numbers[form]:
        # The form for fractions or millions may be left to the most general one.
        return max(own, key=lambda each: len(own[each]))
    wanted = set(numbers[form]) - {0} or {0}
    return next((each for each in own if own[each] and (set(own[each]) - {0} or {0}) == wanted), "")

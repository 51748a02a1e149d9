"""Which plural forms a language needs, by the rules of Unicode's CLDR."""

from collections.abc import Collection, Mapping
from functools import cache

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

# Forms that only fractions, millions or zero take are often left to `other`, even by good translators.
EVERYDAY_NUMBERS = range(1, 200)
# A noun keeps its singular after any numeral in these languages, so one form is enough whatever CLDR provides.
ONE_FORM_LANGUAGES = ("az", "bn", "eu", "fa", "fil", "hu", "hy", "ka", "kk", "ky", "mn", "tk", "tl", "tr", "uz")


def lacks_a_form(keys: Collection[str], language: str | None, *, ordinal: bool) -> bool:
    """Tell whether some everyday number has no branch among the `keys`, by its category or its value."""
    if language in ONE_FORM_LANGUAGES and not ordinal:
        return False
    for category, numbers in _numbers_by_category(language, ordinal).items():
        if category != "other" and category not in keys and not all(f"={number}" in keys for number in numbers):
            return True
    return False


def names_one_number(key: str, language: str | None, *, ordinal: bool) -> bool:
    """Tell whether a branch can say its number in words. Russian's `one` cannot, since it serves 21 too."""
    if key.startswith("="):
        return True
    return key in ("zero", "one", "two") and len(_numbers_by_category(language, ordinal).get(key, ())) <= 1


def has_zero_in_singular(language: str | None) -> bool:
    """Tell whether a `language` uses its form `one` for zero too, as French does."""
    return "one" in _numbers_by_category(language, ordinal=False, counts=range(1))


@cache
def _numbers_by_category(
    language: str | None, ordinal: bool, counts: range = EVERYDAY_NUMBERS
) -> Mapping[str, list[int]]:
    """Sort some `counts` into a language's categories; an unknown language has none."""
    if language is None:
        return {}
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return {}
    rule = locale.ordinal_form if ordinal else locale.plural_form
    numbers: dict[str, list[int]] = {}
    for number in counts:
        numbers.setdefault(rule(number), []).append(number)
    return numbers

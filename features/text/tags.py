"""Language tags as users and files write them, read with langcodes into the standard form of BCP 47."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from sysselect.features.exceptions import InputError

if TYPE_CHECKING:
    from langcodes import Language

# These regions are also codes of languages, which few engines translate into: `pt-br` is not Portuguese to Breton.
REGIONAL_FORMS = {"pt-br", "de-ch", "fr-ch", "it-ch", "zh-tw", "zh-sg", "en-sg", "zh-mo", "en-za", "es-co", "es-bo"}
_SEPARATOR = re.compile(r"[-_]")


@cache
def _parse(tag: str) -> "Language | None":
    """Give the language that a tag names, with its script and region only, or None if any part is unknown."""
    from langcodes import Language, tag_is_valid

    with suppress(ValueError):
        # langcodes would take the second language of `zh-yue` or `en-deu` for an extension of the first.
        if tag_is_valid(tag) and not Language.get(tag).extlangs:
            language = Language.get(tag).prefer_macrolanguage()
            if language.language and language.language.isalpha():
                return Language.make(language.language, script=language.script, territory=language.territory)
    return None


def standard_tag(tag: str | None) -> str | None:
    """Give `zh-Hans` for `zho_Hans` and `he` for `iw`; give None for a tag that names no known language."""
    language = _parse(tag.strip()) if tag else None
    return language.to_tag() if language else None


def primary_language(tag: str | None) -> str | None:
    """Give the language of a standard tag without its script and region: `pt` for `pt-BR`."""
    return tag and tag.partition("-")[0]


def script_of(tag: str) -> str | None:
    """Give the ISO 15924 code of the script that a tag names or implies: `Hant` for `zh-TW`, `Cyrl` for `ru`."""
    language = _parse(tag)
    return language.maximize().script if language else None


def same_language(one: str, other: str) -> bool:
    """Tell whether two standard tags may mean the same text: `de` and `de-DE` may, `zh-CN` and `zh-TW` may not."""
    first = _parse(one)
    second = _parse(other)
    if first is None or second is None or first.language != second.language:
        return one == other
    if first.territory and second.territory and first.territory != second.territory:
        return False
    both_say_more = (first.script or first.territory) and (second.script or second.territory)
    return not both_say_more or script_of(one) == script_of(other)


def parse_languages(option: str | None) -> tuple[str | None, str | None]:
    """Give the standard tags of the source and the target in `-l`, which is a pair or a target alone.

    Examples are `en-de`, `eng_Latn-zho_Hans`, `en-US-pt-BR`, `de` and `zh-cn`.
    """
    if option is None:
        return None, None
    option = option.strip()
    whole = standard_tag(option)
    if whole and _names_a_region(option):
        return None, whole
    cuts = [match.start() for match in re.finditer("-", option)] or [m.start() for m in re.finditer("_", option)]
    readings = [(option[:cut], option[cut + 1 :]) for cut in cuts]
    pairs = [reading for reading in readings if all(map(standard_tag, reading))]
    if pairs:
        source, target = max(pairs, key=_plausibility)
        return standard_tag(source), standard_tag(target)
    if whole:
        return None, whole
    raise InputError(f"-l: {option!r} is not a known language pair such as en-de, or target language such as de")


def _names_a_region(tag: str) -> bool:
    """Tell whether the second part of a valid tag is meant as a region, where it could also be a language."""
    language, *rest = _SEPARATOR.split(tag)
    if not rest:
        return False
    standard_case = language.islower() and rest[0].isupper()
    return standard_case or f"{language}-{rest[0]}".lower() in REGIONAL_FORMS


def _plausibility(pair: tuple[str, str]) -> tuple[int, bool]:
    """Rank the ways to cut an option such as `en-pt-br` or `pt-br-en`: a target starts in lower case."""
    return sum(map(_names_a_region, pair)), _SEPARATOR.split(pair[1])[0].islower()

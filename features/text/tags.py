"""Language tags as users and files write them, read with langcodes into the standard form of BCP 47."""

import re
from functools import cache
from typing import TYPE_CHECKING

from sysselect.features.exceptions import InputError
from sysselect.features.patterns import lazy_pattern

if TYPE_CHECKING:
    from langcodes import Language

# These are valid in BCP 47, but private or undetermined, so nothing is known about them.
_NO_LANGUAGE = lazy_pattern(r"und|mul|mis|zxx|q[a-t][a-z]|x-.*|\d+")
_NO_SCRIPT = lazy_pattern(r"Qa[ab][a-z]|Z[a-z]{3}")
_NO_REGION = lazy_pattern(r"AA|ZZ|Q[M-Z]|X[A-JL-Z]")
# mBART writes a language of no particular region as `en_XX`, and gettext writes a script as in `sr@latin`.
_RESPELLINGS = {"_XX": "", "@latin": "-Latn", "@cyrillic": "-Cyrl"}

# These regions are also codes of languages which few engines translate into: `pt-br` is not Portuguese to Breton.
REGIONS_RATHER_THAN_LANGUAGES = frozenset(
    {"ae", "bo", "br", "ch", "co", "cr", "ee", "in", "kg", "kr", "li", "lu", "mo", "ng", "sa", "se", "sg", "tw", "za"}
)
# Users write these both for a regional form and for a pair.
AMBIGUOUS = frozenset({"es-ar", "fr-be", "fr-ca", "nl-be"})
# CLDR has English in most of Europe too, but these alone are usual targets in another language's country.
MINORITY_FORMS = frozenset({"sv-FI", "de-IT"})
# Users write these countries for their languages, so `en-jp` does not mean the English of Japan.
MISTAKEN_CODES = {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "ua": "uk", "vn": "vi"}


@cache
def _parse(tag: str) -> "Language | None":
    """Give the language that a tag names, with its script and region only, or None if any part is unknown."""
    from langcodes import Language, tag_is_valid

    for spelling, standard in _RESPELLINGS.items():
        tag = tag.replace(spelling, standard)
    if not tag.isascii() or not tag_is_valid(tag):
        return None
    # langcodes would take the second language of `en-deu` for an extension of the first.
    if Language.get(tag).extlangs:
        return None
    parts = Language.get(tag).prefer_macrolanguage()
    if _NO_LANGUAGE.fullmatch(parts.language or "und"):
        return None
    if _NO_SCRIPT.fullmatch(parts.script or "") or _NO_REGION.fullmatch(parts.territory or ""):
        return None
    return Language.make(parts.language, script=parts.script, territory=parts.territory)


def standard_tag(tag: str | None) -> str | None:
    """Give `zh-Hans` for `zho_Hans` and `he` for `iw`; give None for a tag that names no known language."""
    language = _parse(tag.strip()) if tag else None
    return language.to_tag() if language else None


def primary_language(tag: str | None) -> str | None:
    """Give the language of a standard tag without its script and region: `pt` for `pt-BR`."""
    return tag and tag.partition("-")[0]


def named_script(tag: str) -> str | None:
    """Give the ISO 15924 code of the script that a tag spells out, as `sr-Latn` does and `sr-RS` does not."""
    language = _parse(tag)
    return language.script if language else None


def script_of(tag: str) -> str | None:
    """Give the ISO 15924 code of the script that a tag names or implies: `Hant` for `zh-TW`, `Cyrl` for `ru`."""
    from langcodes.data_dicts import LIKELY_SUBTAGS

    language = _parse(tag)
    if language is None:
        return None
    # langcodes would guess Latin for a language that it has no data on.
    return language.maximize().script if language.language in LIKELY_SUBTAGS else language.script


def with_script(tag: str, script: str) -> str:
    """Put a script into a standard tag that has none: `sr-RS` and `Latn` give `sr-Latn-RS`."""
    language, *region = tag.split("-")
    return "-".join([language, script, *region])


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


def fuller_tag(named: str | None, known: str | None) -> str | None:
    """Give the tag that was `named`, or the `known` one if none was or it only says more: `sr-Latn` for `sr`."""
    return known if named is None or (known or "").startswith(f"{named}-") else named


def parse_languages(option: str | None) -> tuple[str | None, str | None]:
    """Give the standard tags of the source and the target in `-l`, which is a pair or a target alone.

    Examples are `en-de`, `eng_Latn-zho_Hans`, `en-US-pt-BR`, `de` and `zh-cn`. An option that is unknown, or that
    users write with two meanings, raises an InputError which says how to write it.
    """
    if option is None:
        return None, None
    if not isinstance(option, str):
        raise InputError(f"the language must be one string, such as 'en-de', and not {option!r:.60}")
    option = option.strip()
    pairs = _pairs_in(option)
    if _is_likely_tag(option) and (not pairs or _is_one_tag(option, *pairs[0])):
        return None, standard_tag(option)
    if len(pairs) == 1 and not _is_ambiguous(option, pairs[0][1]):
        source, target = pairs[0]
        return standard_tag(source), standard_tag(target)
    raise InputError(f"-l: {option!r} {_advice(option, pairs)}")


def _pairs_in(option: str) -> list[tuple[str, str]]:
    """List the likely ways to cut an option into a source's tag and a target's."""
    separator = "-" if "-" in option else "_"
    cuts = [(option[: match.start()], option[match.end() :]) for match in re.finditer(separator, option)]
    pairs = [(source, target) for source, target in cuts if _is_likely_tag(source) and _is_likely_tag(target)]
    # In `pt-BR-en` and `en-ca-ES`, the capitals show which part is a region.
    return [(source, target) for source, target in pairs if target[0].islower()] or pairs


def _is_likely_tag(tag: str) -> bool:
    """Tell whether a tag is known, and any region in it is meant as one: `pt-br` is likely and `de-fr` is not."""
    language = _parse(tag)
    if language is None:
        return False
    region = language.territory
    if region is None or region.isdigit() or f"_{region}" in tag:
        return True
    if _is_home(tag):
        return True
    if tag[0].islower() and region in tag:
        return standard_tag(region) is None or _is_locale(tag)
    return region.lower() not in MISTAKEN_CODES and _is_locale(tag)


def _is_home(tag: str) -> bool:
    """Tell whether a tag's region is where its language is most at home, as in `de-DE` and `ca-ES`."""
    language = _parse(tag)
    alone = _parse(language.language or "") if language else None
    return bool(language and alone and alone.maximize().territory == language.territory)


def _is_locale(tag: str) -> bool:
    """Tell whether CLDR has a language in a region, unless that is far likelier a target, as in `en-DE`."""
    from babel.localedata import exists

    language = _parse(tag)
    if language is None or language.territory is None:
        return False
    if _names_its_own_country(language.territory):
        return language.to_tag() in MINORITY_FORMS
    names = (language.language, f"{language.language}_{script_of(tag)}")
    return any(exists(f"{name}_{language.territory}") for name in names)


def _names_its_own_country(code: str) -> bool:
    """Tell whether a code stands both for a language and for that language's country, as `de` and `fi` do."""
    from babel.localedata import exists

    return exists(f"{code.lower()}_{code.upper()}")


def _is_one_tag(option: str, source: str, target: str) -> bool:
    """Tell whether an option which is both a likely tag and a likely pair is meant as the tag."""
    language = _parse(option)
    if language is None or language.territory is None:
        return False
    if source[0].islower() and target[0].isupper():
        return True
    code = target[:2].lower()
    # `CS` is a former code of Serbia, but `sr-cs` is Serbian into Czech.
    if code != language.territory.lower():
        return False
    if code in REGIONS_RATHER_THAN_LANGUAGES or code == language.language:
        return True
    if code == "no":
        return language.language in ("nb", "nn")
    if "-" not in option:
        return not _names_its_own_country(code)
    return _is_home(option) and not _names_its_own_country(code)


def _is_ambiguous(option: str, target: str) -> bool:
    """Tell whether a pair could as well be a language in a region, like `fr-ca` and `en-DE`."""
    written_as_region = option[0].islower() and target[0].isupper() and standard_tag(option) is not None
    return written_as_region or option.lower() in AMBIGUOUS


def _advice(option: str, pairs: list[tuple[str, str]]) -> str:
    """Say why an option is refused, and how to write each thing that it may mean."""
    readings = [
        f"{_unmistakable(source)}-{_unmistakable(target)} for {standard_tag(source)} into {standard_tag(target)}"
        for source, target in pairs
    ]
    if pairs and (whole := standard_tag(option)):
        readings.append(f"{whole.replace('-', '_')} for the target language {whole}")
    if len(readings) > 1:
        return f"is ambiguous; write {', or '.join(readings)}"
    problem = "is not a known language pair such as en-de, or target language such as de"
    for part in re.split(r"[-_]", option.lower()):
        if part in MISTAKEN_CODES:
            return f"{problem}; {part} is a country, and its language is {MISTAKEN_CODES[part]}"
    return problem


def _unmistakable(tag: str) -> str:
    """Write a tag with a code of three letters, which no region has, and with underscores inside it."""
    from langcodes import Language

    language, *rest = (standard_tag(tag) or tag).split("-")
    return "_".join([Language.get(language).to_alpha3(), *rest])

"""What the name of a table's column says: that it holds the source or a limit, and which language it is in."""

import re
from collections.abc import Sequence
from functools import cache

from sysselect.features.text.tags import primary_language, same_language, standard_tag
from sysselect.formats.declared_languages import column_language
from sysselect.formats.delimited import column_key
from sysselect.formats.names import some_of

SOURCE_COLUMNS = (
    *("source", "src", "sourcetext", "srctext", "sourcephrase", "sourcestring", "sourcesegment", "sourcesentence"),
    *("original", "originaltext", "originalstring", "ausgangstext", "quelltext", "quelle", "ausgangssegment"),
    *("textesource", "texteoriginal", "textooriginal", "textofuente", "textodeorigen", "testooriginale", "originale"),
    *("brontekst", "origineel", "källtext", "kildetekst", "lähdeteksti", "tekstźródłowy", "oryginał", "originál"),
    *("исходныйтекст", "исходник", "оригинал", "оригінал", "原文", "源文本", "ソース", "원문"),
)
VAGUE_COLUMNS = (
    *("text", "texte", "texto", "testo", "tekst", "текст", "文本", "テキスト"),
    *("string", "sentence", "phrase", "message", "msgid", "content", "input", "inputtext", "satz"),
)
"""A column with one of these keys is the source in some tables and a translation in others."""

LIMIT_COLUMN = re.compile(
    r"max(?:imum|imale?)?(?:char(?:acter)?s?|bytes?|zeichen|string|text)?(?:len|length|width|size|count|länge|zahl)?"
    r"|(?:char(?:acter)?s?|length|size|bytes?|zeichen|längen)?limit|longueurmax(?:imale)?|文字数制限|字数限制"
    r"|(?:char(?:acter)?s?|length|size|zeichen|längen)(?:count|len|length)?(?:max(?:imum)?|restriction|beschränkung)"
)
"""Matches the key of a column of length limits, once any unit in brackets is taken off."""

# "Chinese (Traditional, Hong Kong SAR China)" is about the longest name of a language.
MAX_LANGUAGE_CHARACTERS = 45

# Teams name their columns in these languages. Each takes a few milliseconds to load.
_NAMING_LANGUAGES = ("en", "de", "fr", "es", "ru", "ja", "zh")
_WITH_REGION = re.compile(r"(.+?) *[(\[]([\w -]+)[)\]]")
_FILLER = re.compile(r"^(?:text|string)[ _]+|[ _]+(?:text|string)$", re.IGNORECASE)
_ROLE_WORDS = r"(?:source|src|original|human|gold|target|text|translation|ref|reference|referenz|référence|referencia)"
_QUALIFIED = re.compile(
    rf"(?:{_ROLE_WORDS}\d*[-_. :]+)*(?P<qualifier>.+?)(?:[-_. :]+\(?{_ROLE_WORDS}\d*\)?)*", re.IGNORECASE
)
_BEFORE_REGION = re.compile(r"([^\W\d_]{4,})[-_, ]+(.+)")
_SOURCE_WORD = re.compile(r"(?<![a-z])(?:source|src|original)(?![a-z])", re.IGNORECASE)


def named_language(name: str) -> str | None:
    """Give the language of a column that is named after one, as `de`, `Englisch`, `English (US)` and `text_en` are."""
    name = _FILLER.sub("", name)
    regional = _WITH_REGION.fullmatch(name)
    base = regional[1] if regional else name
    language = column_language(base) or _languages_by_name(_NAMING_LANGUAGES).get(base.casefold())
    if language and regional:
        return standard_tag(f"{language}-{_regions_by_name().get(column_key(regional[2]), regional[2])}") or language
    loose = None if language else _BEFORE_REGION.fullmatch(name)
    if loose and named_language(loose[1]) and (code := _regions_by_name().get(column_key(loose[2]))):
        return named_language(f"{loose[1]} ({code})")
    return language


def qualifying_language(name: str) -> str | None:
    """Give the language in a name such as `reference_fr`, `Source (en-US)` or `English source`."""
    qualified = _QUALIFIED.fullmatch(name)
    if not qualified:
        return None
    qualifier = qualified["qualifier"]
    return named_language(qualifier[1:-1] if qualifier.startswith(("(", "[")) else qualifier)


def language_in_cell(cell: str, languages: Sequence[str]) -> str | None:
    """Give the language that a cell names as a column would, in one of the job's `languages`, or by a tag of one."""
    if len(cell) > MAX_LANGUAGE_CHARACTERS or cell.endswith((".", "!", "?")):
        return None
    # "Ja", "No" and "Hi" are far likelier words than tags.
    is_short_word = len(cell) == 2 and cell.istitle()
    if not is_short_word and (language := named_language(cell) or qualifying_language(cell)):
        return language
    own = tuple(filter(None, map(primary_language, languages)))
    if own and primary_language(standard_tag(cell)) in own:
        return standard_tag(cell)
    return _languages_by_name(own).get(cell.casefold())


def is_qualified_source(name: str) -> bool:
    """Tell whether a name is that of the source together with its language."""
    return _SOURCE_WORD.search(name) is not None and qualifying_language(name) is not None


def references_in(names: Sequence[str], target_language: str | None) -> list[str]:
    """Keep the references whose names give no other language than the target.

    A ValueError says why if none is left, or if there are several languages and no target.
    """
    languages = {name: language for name in names if (language := qualifying_language(name))}
    wanted = target_language or next(iter(languages.values()), "")
    foreign = [name for name, language in languages.items() if not same_language(language, wanted)]
    if foreign and not target_language:
        raise ValueError(f"the references {some_of(list(languages))} are in different languages; name one with -l")
    if foreign and len(foreign) == len(names):
        raise ValueError(
            f"the reference {foreign[0]!r} is named after {languages[foreign[0]]}, but the target language is "
            f"{target_language}; correct -l, or rename it"
        )
    return [name for name in names if name not in foreign]


@cache
def _regions_by_name() -> dict[str, str]:
    """Give the codes of countries by the keys of their English names, and those of the two Chinese scripts."""
    from babel import Locale

    regions = {column_key(name): code for code, name in Locale("en").territories.items()}
    return regions | {"prc": "CN", "simplified": "Hans", "traditional": "Hant"}


@cache
def _languages_by_name(naming_languages: tuple[str, ...]) -> dict[str, str]:
    """Give the codes of languages by their names. Those without a code of two letters are rarer than engines' names."""
    from babel import Locale, localedata

    locales = map(Locale, filter(localedata.exists, naming_languages))
    names = (each for locale in locales for each in locale.languages.items())
    return {name.casefold(): tag for code, name in names if len(code) == 2 and (tag := standard_tag(code))}

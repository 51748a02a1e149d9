"""The percent sign: printf as C, Objective-C, Java, Go and Python have it, strftime, and Qt."""

import re
from itertools import count

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import PRINTF, QT_ARGUMENT, URL, VARIABLE, Damage

# These languages write 5% as %5, which is also one of Qt's arguments.
SIGN_FIRST_LANGUAGES = ("tr", "az", "eu", "ku")
# These say "one file" and "two files" by the noun alone, so a plural form of theirs may have no count.
DUAL_LANGUAGES = ("ar", "he", "mt")

# Nobody asks for a width of 1, so "%1x%2" and "%1s" are Qt's.
_PERCENT = lazy_pattern(rf"%%|(?!%1[A-Za-z]){PRINTF.pattern}|(?P<qt>{QT_ARGUMENT.pattern})|(?P<stray>%)")
_PROSE = lazy_pattern(
    r"(?<=\d)%(?![\d(%]|[sd@]\b(?!['’]))"  # "5% off", and Hungarian's "5%-a"
    r"|(?<=\d )%(?=-|[a-z]{2})"  # German's "5 %ige"
    r"|%(?=\d\d?[-'’][a-z])"  # Turkish's "%5'i"
    r"|%(?=[\dA-F]{2}%[\dA-F]{2})"  # Encoded bytes
)
# Most percent signs end a word or a clause, and no syntax has such a one.
_MAY_BE_DIRECTIVE = lazy_pattern(r"%(?![.,;:)]?(?:\s|$))")
# Only these count as invented where the source is no format.
_UNMISTAKABLE = lazy_pattern(r"(?<![\d%])%(?:\d\$|\(\w+\)|\.\d)?[sdf@](?![A-Za-z'’])")
_DATE_FIELD = lazy_pattern(r"%[-_0#EO]?([A-Za-z])")
# printf has none of these fields, or not in such company.
_DATE_ONLY = lazy_pattern(r"%[-_0#]?(?:[YyHMIBjZ]|[bm](?=.?.?%)|(?<=%..%)[bm])(?![A-SU-Za-z])")
_QT_SUFFIX = lazy_pattern(r"(%[1-9])(?=[A-Za-z])")
_PERCENTAGE = lazy_pattern(r"(?<![%\d])(\d++) ?%")
_COUNT = lazy_pattern(r"%(?:\((?:n|num|number|count|counter|size|value)\)[ds]|l{0,2}[du])(?= [^\W\d])")
_NAMED_COUNT = lazy_pattern(r"%\((?:n|num|number|count|counter)\)[ds]")

Arguments = set[tuple[int | str, str]]
"""Each argument's position or name, with the way in which it is printed."""


def _check(source: str, text: str, settings: Settings) -> Damage:
    if not (_MAY_BE_DIRECTIVE.search(source) or _MAY_BE_DIRECTIVE.search(text)):
        return Damage.INTACT
    damage = _compare(source, text, settings)
    # One form of a gettext plural may print a count that the source spells out, or the other way round.
    if damage is Damage.BROKEN and _may_be_plural_form(source, text, settings):
        return Damage.DOUBTFUL
    return damage


def _may_be_plural_form(source: str, text: str, settings: Settings) -> bool:
    if "%" not in source:
        return "%" not in _NAMED_COUNT.sub("", text, count=1)
    return settings.target_language in DUAL_LANGUAGES and "%" not in text + _COUNT.sub("", source, count=1)


def _compare(source: str, text: str, settings: Settings) -> Damage:
    source = _without_lookalikes(source)
    text = _without_lookalikes(text)
    if _is_date_format(source):
        # Each language has its own fields and order.
        return broken_if(not _DATE_FIELD.search(text))

    if "1" in _qt_arguments(source):
        # What follows one of Qt's arguments, as in "%2s" or "%2e", is a unit or an ending.
        source = _QT_SUFFIX.sub(r"\1 ", source)
        text = _QT_SUFFIX.sub(r"\1 ", text)
    theirs = list(_PERCENT.finditer(_PROSE.sub(" ", source)))
    if _loses_qt_arguments(source, text, settings):
        return Damage.BROKEN
    if all(match["qt"] or match["stray"] for match in theirs):
        return broken_if(_UNMISTAKABLE.search(text) and not _UNMISTAKABLE.search(source))

    # Where the source doubles its percent signs, a single one would be read as a directive.
    is_strict = not _PROSE.search(source) and not any(match["stray"] for match in theirs)
    ours = list(_PERCENT.finditer(text if is_strict else _PROSE.sub(" ", text)))
    has_stray = is_strict and any(match["stray"] for match in ours)
    mixes = _mixes_styles(ours) and not _mixes_styles(theirs)
    return broken_if(has_stray or mixes or _arguments(ours) != _arguments(theirs))


def _without_lookalikes(text: str) -> str:
    """Blank out the percent signs of other syntaxes: %user%, %{name}, {% if %} and those in addresses."""
    text = VARIABLE.sub(lambda match: " " if match[0][0] == "%" else match[0], text)
    text = URL.sub(lambda match: re.sub(r"%[\dA-Fa-f]{2}", "", match[0]), text)
    return text.replace("{%", " ").replace("%}", " ")


def _is_date_format(source: str) -> bool:
    return bool(_DATE_ONLY.search(source)) and "s" not in _DATE_FIELD.findall(source) and "%(" not in source


def _arguments(directives: list[re.Match[str]]) -> Arguments:
    """Work out what a format takes. Flags and widths are layout, which a translator may change."""
    positions = count(1)
    arguments: Arguments = set()
    for directive in directives:
        if not directive["conversion"]:
            continue
        precision = directive["precision"] or ""
        for size in (directive["width"] or "", precision[1:]):
            if size.startswith("*"):
                arguments.add((int(size[1:-1]) if size.endswith("$") else next(positions), "*"))
        key = directive["name"] or int(directive["number"] or next(positions))
        conversion = directive["conversion"].replace("i", "d")
        arguments.add((key, precision.partition("*")[0] + (directive["length"] or "") + conversion))
    return arguments


def _mixes_styles(directives: list[re.Match[str]]) -> bool:
    """Tell whether some directives are numbered and others not, which C leaves undefined."""
    return len({directive["number"] is None for directive in directives if directive["conversion"]}) > 1


def _loses_qt_arguments(source: str, text: str, settings: Settings) -> bool:
    theirs = _qt_arguments(source)
    ours = _qt_arguments(text)
    if "n" in theirs and "%n" in text:
        # In Java it is a line break, which any word may follow.
        ours.add("n")
    if settings.source_language in SIGN_FIRST_LANGUAGES:
        ours |= theirs & set(_PERCENTAGE.findall(text))
        lowest = {"1", "n"}
    else:
        lowest = {"0", "1", "2", "n"}
    # Arguments are numbered from the start, so "%20" on its own is something else.
    if not theirs & lowest:
        return False
    # A percentage of the source may turn up with its sign first.
    return bool(theirs - ours or ours - theirs - set(_PERCENTAGE.findall(source)))


def _qt_arguments(text: str) -> set[str]:
    return {match["qt"].lstrip("%L") for match in _PERCENT.finditer(text) if match["qt"]}


PERCENT_SIGNS = Syntax(_check, lazy_pattern("%"), invented="%")

"""Names after a sign, as shells, Ruby, Laravel and i18next have them, options of commands, and escaped line breaks."""

import re

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if, distinct, keeps
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import VARIABLE, Damage

_NUMBERED = lazy_pattern(r"\$(?<![A-Za-z\d]\$)[1-9](?!\d|[.,]\d|[A-Za-z]| ?(?:[mb]|tr)illion)")
# "$1" may be a price, and then the translation still speaks of dollars.
_DOLLARS = lazy_pattern(
    r"\$(?![A-Za-z\d{])|USD|d[oóòô]l|đô|дол|δολ|ドル|美[元金]|달러|دولار|دلار|דולר|डॉलर|ดอลล", re.IGNORECASE
)
_WINDOWS_PATH = lazy_pattern(r"[A-Z]:\\|\\\\\w|%\\")
_OPTION = lazy_pattern(r"(?<![^\s(\[\"'`“|])--[a-z][a-z\d]++(?:-[a-z\d]++)*+")
# Two hyphens also stand for a dash, as in "he came --and went-- at once".
_DASH = lazy_pattern(
    r"\w ?--(?![a-z])|\w--|--(?:and|but|or|so|the|that|which|who|it|he|she|we|you|they|an|as|in|to)(?![\w-])"
)


def _check_names(source: str, text: str, _: Settings) -> Damage:
    names = distinct(VARIABLE.findall(source))
    if not all(_keeps_name(source, text, name) for name in names):
        return Damage.BROKEN
    # Beside a variable of the source, a new one with the same sign is no price or punctuation.
    signs = {name[0] for name in names} - {":"}
    if any(name[0] in signs and name not in source for name in distinct(VARIABLE.findall(text))):
        return Damage.BROKEN
    numbered = set(_NUMBERED.findall(source))
    lost = "$1" in numbered and not all(argument in text for argument in numbered)
    return broken_if(lost and not _DOLLARS.search(text))


def _keeps_name(source: str, text: str, name: str) -> bool:
    if name.startswith(":"):
        # Laravel prints :Name with a capital, and :NAME in capitals.
        return keeps(source.lower(), text.lower(), name.lower())
    if name.startswith("${") and (f"{name[1:]} $" in text or f"{name[1:]}$" in text):
        # It was a price, and its sign has moved.
        return True
    if name.startswith("$t("):
        return "".join(name.split()) in "".join(text.split())
    return keeps(source, text, name)


def _check_escapes(source: str, text: str, _: Settings) -> Damage:
    changed = any(source.count(escape) != text.count(escape) for escape in ("\\n", "\\t"))
    return broken_if(changed and not _WINDOWS_PATH.search(source))


def _check_options(source: str, text: str, _: Settings) -> Damage:
    is_lost = not all(keeps(source, text, option) for option in distinct(_OPTION.findall(source)))
    return broken_if(is_lost and not _DASH.search(source))


OPTIONS = Syntax(_check_options, _OPTION)
VARIABLES = Syntax(_check_names, lazy_pattern(r"[$%#:@&](?:(?<=[$%:&])\w|[{(<#:.])"))
ESCAPES = Syntax(_check_escapes, lazy_pattern(r"\\[nt]"), invented="\\n")

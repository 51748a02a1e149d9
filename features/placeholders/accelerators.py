"""The marks of a label's shortcut key: &File in Windows and Qt, _File in GTK."""

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import PLACEHOLDER, URL, Damage

# A longer text is prose, where these signs mean something else.
MAX_LABEL_WORDS = 12

_ENTITY_OR_DOUBLE = lazy_pattern(r"&#?\w{1,32};|&&|__")
_MARKS = {"&": lazy_pattern(r"&[^\W_]"), "_": lazy_pattern(r"_[^\W_]")}
# Within a word, these tell "E&xit" and "Pre_ferences" from "AT&T", "black&white" and "user_name".
_IN_SOURCE = {
    "&": lazy_pattern(r"(?<!\w)&\w|\b[A-Z][a-z]*+&[a-z]|\b[a-z]{1,3}&[a-z]{2}|[a-z]{2}&[a-z]{1,3}\b"),
    "_": lazy_pattern(r"(?<![\w./@#])_[^\W_]|(?<![\w./@#])[A-Z][a-z]*+_[a-z]++(?![\d.]\w)"),
}


def _check(source: str, text: str, _: Settings) -> Damage:
    if len(source.split()) > MAX_LABEL_WORDS:
        return Damage.INTACT
    label = _label(source)
    for sign, mark in _MARKS.items():
        is_emphasis = sign == "_" and label.count(sign) > 1
        if len(mark.findall(label)) == 1 and _IN_SOURCE[sign].search(label) and not is_emphasis:
            # It may stand before any letter, also in an added "(&F)".
            return broken_if(len(mark.findall(_label(text))) != 1)
    return Damage.INTACT


def _label(text: str) -> str:
    """Blank out what has these signs for another reason."""
    for pattern in (URL, PLACEHOLDER, _ENTITY_OR_DOUBLE):
        text = pattern.sub(" ", text.replace("&amp;", "&"))
    return text


ACCELERATORS = Syntax(_check, lazy_pattern(r"[&_]\w"))

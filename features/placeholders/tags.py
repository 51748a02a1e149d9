"""Tags of HTML and XML: their attributes, their nesting, and the content that they protect."""

import re
from collections import Counter
from dataclasses import dataclass

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, is_untranslated
from sysselect.features.placeholders.paired_codes import closes_before_opening
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import ATTRIBUTE, BRACKETED_WORD, TAG, Damage

TRANSLATABLE_ATTRIBUTE = lazy_pattern(
    r"abbr|alt|content|label|placeholder|summary|title|value|data-(?:title|tooltip|confirm)"
    r"|aria-(?:description|label|placeholder|roledescription|valuetext)"
)
# These describe the translation itself, which may add or change them.
LANGUAGE_ATTRIBUTES = ("dir", "lang", "xml:lang")
# Another word order may split one emphasised phrase in two.
EMPHASIS = ("b", "i", "u", "em", "strong")
# A language may raise its ordinal endings, or isolate text of another direction.
TYPOGRAPHY = ("sup", "sub", "bdi")
# What these elements hold is code, or XLIFF's native markup.
PROTECTING_ELEMENTS = ("code", "samp", "tt", "xliff:g", "ph", "bpt", "ept", "it")
PROTECTING_ATTRIBUTES = {("translate", "no"), ("mtype", "protected"), ("class", "notranslate")}

_VOID = ("br", "hr", "img", "input", "wbr")
_UNKNOWN_WORD = lazy_pattern(r"< ?unk ?>", re.IGNORECASE)
_CLOSING_NAME = lazy_pattern(r"</([^\s<>]++)>")
_BRACKETED_PHRASE = lazy_pattern(r"<([^\W\d][^<>/=]{1,80}+)/?>")
_SUBMITTED_VALUE = lazy_pattern(r"<(?:option|param|data|li)\b|type=.?(?:hidden|radio|checkbox)")


@dataclass(frozen=True)
class _Tag:
    """A tag without what may change in translation."""

    name: str
    closes: bool
    is_empty: bool
    attributes: frozenset[tuple[str, str]]


@dataclass(frozen=True)
class _Markup:
    """What the tags of one text amount to."""

    tags: Counter[_Tag]
    misplaced: int
    """How many closing tags do not match the innermost open element."""
    protected: Counter[str]
    """The content of the elements that must not be translated."""
    hollow: int
    """How many elements have nothing in them."""
    phrases: set[str]
    """The values of the attributes that are to be translated."""
    has_other_brackets: bool
    """Whether the text also has angle brackets as punctuation."""


def _check(source: str, text: str, settings: Settings) -> Damage:
    if "<|" in text and "<|" not in source:
        # A model's special token, such as <|im_end|>, in a place where it could not be mended.
        return Damage.BROKEN
    if not _UNKNOWN_WORD.search(source):
        # It is no tag, and the guard against garbled text names it.
        text = _UNKNOWN_WORD.sub(" ", text)
    damage = _compare(source, text, settings)
    if damage is not Damage.BROKEN or not BRACKETED_WORD.search(source):
        return damage
    if _compare(_anonymous(source), _anonymous(text), settings) is Damage.BROKEN:
        return Damage.BROKEN
    return Damage.INTACT if settings.translated_tags else Damage.DOUBTFUL


def _compare(source: str, text: str, settings: Settings) -> Damage:
    theirs = _read(source)
    ours = _read(text)
    added = [tag for tag in ours.tags - theirs.tags if not _may_be_added(tag, theirs)]
    if added or theirs.tags - ours.tags or theirs.protected - ours.protected:
        return Damage.BROKEN
    is_unclosed = _left_open(ours) != _left_open(theirs)
    if is_unclosed or ours.misplaced > theirs.misplaced or closes_before_opening(source, text):
        return Damage.BROKEN
    if ours.hollow > theirs.hollow or any(is_untranslated(each, settings) for each in ours.phrases & theirs.phrases):
        return Damage.DOUBTFUL
    return Damage.INTACT


def attribute_phrases(text: str) -> set[str]:
    """Collect the values of those attributes in a `text` that are to be translated."""
    return _read(text).phrases


def _read(text: str) -> _Markup:
    paired = {name.lower() for name in _CLOSING_NAME.findall(text)}
    tags = Counter[_Tag]()
    protected = Counter[str]()
    phrases: set[str] = set()
    opened: list[tuple[_Tag, int]] = []
    misplaced = 0
    hollow = 0
    # Only the outermost protected element is copied out, which keeps deep nesting linear.
    protector = None
    for match in TAG.finditer(text):
        tag = _tag_of(match, phrases)
        if tag is None:
            continue
        tags[tag] += 1
        if tag.closes and opened and opened[-1][0].name == tag.name:
            start = opened.pop()[1]
            hollow += start == match.start()
            if protector == len(opened):
                protected[text[start : match.start()].strip()] += 1
                protector = None
        elif tag.closes:
            misplaced += 1
        elif tag.name in paired and not tag.is_empty:
            if protector is None and (tag.name in PROTECTING_ELEMENTS or tag.attributes & PROTECTING_ATTRIBUTES):
                protector = len(opened)
            opened.append((tag, match.end()))
    has_other_brackets = sum(map(text.count, "<《〈＜")) > tags.total()
    return _Markup(tags, misplaced, protected, hollow, phrases, has_other_brackets)


def _tag_of(match: re.Match[str], phrases: set[str]) -> _Tag | None:
    """Read a tag, and add its translatable values to `phrases`. A phrase in brackets, <like this>, is no tag."""
    if match["attributes"] and "=" not in match["attributes"]:
        return None
    attributes = set()
    for key, quoted in ATTRIBUTE.findall(match["attributes"]):
        key = key.lower()
        value = quoted[1:-1] if quoted.startswith(("'", '"')) else quoted
        if TRANSLATABLE_ATTRIBUTE.fullmatch(key) and not (key == "value" and _SUBMITTED_VALUE.search(match[0])):
            phrases.add(value)
            attributes.add((key, ""))
        elif key not in LANGUAGE_ATTRIBUTES:
            attributes.add((key, value))
    name = match["tag"].lower()
    is_empty = bool(match["empty"]) or name in _VOID
    return _Tag(name, bool(match["closes"]), is_empty, frozenset(attributes))


def _may_be_added(tag: _Tag, theirs: _Markup) -> bool:
    if tag.name in TYPOGRAPHY:
        return True
    if tag.name in EMPHASIS:
        return tag in theirs.tags
    # A phrase in the source's brackets, such as <file name> or 《书名》, may become a single word in them.
    is_word = not (tag.closes or tag.is_empty or tag.attributes)
    return is_word and theirs.has_other_brackets


def _left_open(markup: _Markup) -> Counter[str]:
    """Count the elements that have no end, among those that a translation may add."""
    balance = Counter[str]()
    for tag, uses in markup.tags.items():
        if tag.name in EMPHASIS + TYPOGRAPHY:
            balance[tag.name] += -uses if tag.closes else uses
    return balance


def _anonymous(text: str) -> str:
    """Make all words and phrases in angle brackets the same, unless a closing tag shows that they are elements."""
    elements = {*_CLOSING_NAME.findall(text), *_VOID}
    return _BRACKETED_PHRASE.sub(lambda word: word[0] if word[1].split()[0] in elements else "<word/>", text)


TAGS = Syntax(_check, lazy_pattern("<"), invented="<")

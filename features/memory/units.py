"""The units of a translation memory, and their texts apart from the codes, which each tool spells in its own way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sysselect.features.arrays import KeyArray
from sysselect.features.corpus import plain_form
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.placeholders import PLACEHOLDER, PRINTF
from sysselect.features.text.tokenizers import tokenize
from sysselect.features.text.tokens import Tokens, text_keys

# An element of HTML or XML. A word or two in angle brackets, such as <file name>, is text to translate.
_TAG = lazy_pattern(r"""</?[A-Za-z0-9][\w:.-]*(?:\s+[\w:.-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>""")
_CODE = lazy_pattern(rf"(?=[$%#:@&{{<\\])(?:{_TAG.pattern}|{PLACEHOLDER.pattern})")
"""A tag or a placeholder."""
# With these elements, TMX and XLIFF stand in for a code of any kind.
_STAND_IN = lazy_pattern(r"<(?:ph|x|it|ut|bpt|ept) id=")
_WRAPPED = lazy_pattern(r"(\s*<([\w:.-]+)(?:\s[^<>]*)?>)(.+)(</\2>\s*)", re.DOTALL)
MEMORY_SYSTEM = "memory"
"""What stands for the system of an exact match."""
ANY_CODE = "\ufffc"
"""Unicode's character for an object within text."""


@dataclass(frozen=True, slots=True)
class TranslationUnit:
    """A source text with the translation that a team has accepted."""

    source: str
    target: str
    date: float | None = None
    """When it was last changed, in seconds since 1970."""
    id: str | None = None
    """What its file calls it, which in a catalog tells the contexts and the plural forms of one source apart."""
    is_respelling: bool = False
    """Whether it repeats another unit with its codes spelt otherwise, and so is no further evidence."""
    context: str | None = None
    """What its file says about its meaning or its place, apart from its id."""
    is_of_other_region: bool = False
    """Whether its target is in the job's language as another region writes it."""


def matching_form(text: str) -> str:
    """Give what the sources of an exact match have in common: the plain form, with any code as good as another."""
    return plain_form(_CODE.sub(ANY_CODE, text))


def without_codes(text: str) -> str:
    """Take the tags and the placeholders out of a `text`."""
    return _CODE.sub("", text)


def is_tag(text: str) -> bool:
    """Tell whether a `text` is one tag."""
    return _TAG.fullmatch(text) is not None


def matching_keys(texts: Sequence[str]) -> KeyArray:
    """Give the hash key of the matching form of each of the `texts`."""
    return text_keys(list(map(matching_form, texts)))


def target_words(texts: Sequence[str], tokenizer: str) -> Tokens:
    """Split `texts`, without their tags, as the `tokenizer` splits the candidates."""
    return tokenize([plain_form(_TAG.sub("", text)) for text in texts], tokenizer)


def source_words(texts: Sequence[str], tokenizer: str) -> Tokens:
    """Split `texts` as `target_words` does, but in lower case, since a heading has the same terms as a sentence."""
    return target_words([text.lower() for text in texts], tokenizer)


def with_codes_of(source: str, unit: TranslationUnit) -> str | None:
    """Give the target of a `unit` that matches a `source` exactly, with that source's codes in place of its own.

    The result is None if the codes differ, and it is not certain which stands for which.
    """
    own = _CODE.findall(unit.source)
    wanted = _CODE.findall(source)
    if own == wanted:
        return unit.target
    if len(own) != len(wanted) or not all(map(_may_stand_for, own, wanted)):
        return None
    places: dict[str, list[int]] = defaultdict(list)
    for place, code in enumerate(own):
        places[code].append(place)
    # Tags that look alike, as closing ones do, keep their order. The values of placeholders need not.
    for code, alike in places.items():
        counterparts = {wanted[place] for place in alike}
        if len(counterparts) > 1 and not all(map(is_tag, [code, *counterparts])):
            return None
    translated = _CODE.findall(unit.target)
    if sorted(own) != sorted(translated):
        return None
    order = [places[code].pop(0) for code in translated]
    unnumbered = [place for place in order if _is_filled_in_order(wanted[place])]
    if unnumbered != sorted(unnumbered):
        return None
    return _CODE.sub(lambda _: wanted[order.pop(0)], unit.target)


def _may_stand_for(one: str, other: str) -> bool:
    """Tell whether two codes may be the same thing. {user} and {file} are not, and may need other words around them."""
    return one == other or (is_tag(one) and is_tag(other)) or any(map(_STAND_IN.match, (one, other)))


def _is_filled_in_order(code: str) -> bool:
    """Tell whether a placeholder takes the next value, as %s and {} do, so that it cannot change places."""
    if directive := PRINTF.fullmatch(code):
        return not (directive["number"] or directive["name"])
    return code.startswith(("{}", "{:", "{!"))


def unwrapped(source: str) -> tuple[str, str, str]:
    """Split a `source` into an opening tag, the text and a closing tag. Tools keep such a pair out of their memory."""
    match = _WRAPPED.fullmatch(source)
    return (match[1], match[3], match[4]) if match else ("", source, "")

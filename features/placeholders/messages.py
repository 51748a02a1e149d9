"""Reading the messages of ICU MessageFormat and Fluent that have branches, such as one for each plural form."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.placeholders import FIELD

# Real messages nest two or three deep. The limit keeps the recursion shallow.
MAX_DEPTH = 10

_ICU_HEAD = lazy_pattern(r"\{\s*+(\w++)\s*+,\s*+(plural|selectordinal|select)\s*+,\s*+(?:offset\s*+:\s*+(\d++))?")
_ICU_KEY = lazy_pattern(r"\s*+([^\s{}]++)\s*+\{")
_END = lazy_pattern(r"\s*+\}")
_ICU_SIGN = lazy_pattern(r"[{}#]|''|'[{}](?:[^']|'')*'?")
_FLUENT_HEAD = lazy_pattern(r"\{\s*+([$-][\w.-]*\w|[A-Z]++\([^(){}]*+\))\s*+->")
_FLUENT_KEY = lazy_pattern(r"\s*+(\*?)\[\s*+([\w.-]++)\s*+\]")
_FLUENT_SIGN = lazy_pattern(r"[{}]|(?<!\S)\*?\[\s*+[\w.-]++\s*+\]")
_FLUENT_LITERAL = lazy_pattern(r'\{\s*+"[^"]{0,200}+"\s*+\}')
_PLURAL_KEY = lazy_pattern(r"zero|one|two|few|many|other|\d+")


class MessageError(ValueError):
    """A message breaks the rules of its syntax."""


@dataclass
class Selector:
    """A choice between branches by the value of an argument."""

    argument: str
    kind: str
    """`plural`, `selectordinal` or `select`."""
    offset: str = ""
    default: str = "other"
    branches: dict[str, "Message"] = field(default_factory=dict)
    """By key. An exact number is written as in ICU, such as `=0`."""


Message = list[str | Selector]


def has_branches(text: str) -> bool:
    """Tell whether a text starts a selector anywhere."""
    return "{" in text and bool(_ICU_HEAD.search(text) or _FLUENT_HEAD.search(text))


def parse(text: str) -> Message:
    """Read a message, or raise MessageError. ICU's `#` becomes a field that names its argument."""
    reader = _Reader(text)
    message = reader.pattern(depth=0, count=None)
    if reader.position < len(text):
        raise MessageError("a brace closes nothing")
    return message


def selectors(message: Message) -> Iterator[tuple[Selector, dict[str, str]]]:
    """Give every selector, each with the keys, by argument, of the branches that lead to it."""
    for part in message:
        if isinstance(part, Selector):
            yield part, {}
            for key, branch in part.branches.items():
                for inner, path in selectors(branch):
                    yield inner, {part.argument: key} | path


def render(message: Message, keys: Mapping[str, str]) -> str:
    """Write a message out with the branches that `keys` names by argument, and otherwise with the default ones."""
    pieces = []
    for part in message:
        if isinstance(part, Selector):
            key = keys.get(part.argument, part.default)
            pieces.append(render(part.branches.get(key, part.branches[part.default]), keys))
        else:
            pieces.append(part)
    return "".join(pieces)


class _Reader:
    """A recursive descent over one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.sign = _ICU_SIGN if _ICU_HEAD.search(text) else _FLUENT_SIGN

    def pattern(self, depth: int, count: str | None) -> Message:
        """Read up to the end of a branch. `count` is the argument that `#` stands for."""
        if depth > MAX_DEPTH:
            raise MessageError("the branches nest too deeply")
        parts: Message = []
        while sign := self.sign.search(self.text, self.position):
            parts.append(self.text[self.position : sign.start()])
            self.position = sign.start()
            if sign[0] == "}" or (depth and sign[0][0] in "*["):
                return parts
            if sign[0] == "{":
                parts.append(self._placeable(depth, count))
                continue
            self.position = sign.end()
            if sign[0] == "#" and count:
                parts.append(f"{{{count}}}")
            else:
                # Braces between apostrophes are only text.
                parts.append(re.sub("[{}]", " ", sign[0]).replace("''", "’"))
        parts.append(self.text[self.position :])
        self.position = len(self.text)
        return parts

    def _placeable(self, depth: int, count: str | None) -> str | Selector:
        if head := self._take(_ICU_HEAD):
            return self._icu_branches(Selector(head[1], head[2], head[3] or ""), depth, count)
        if head := self._take(_FLUENT_HEAD):
            return self._fluent_branches(head[1], depth)
        if self._take(_FLUENT_LITERAL):
            return ""
        if simple := self._take(FIELD):
            return simple[0] if self.sign is _FLUENT_SIGN else "".join(simple[0].split())
        raise MessageError("a brace opens no argument")

    def _icu_branches(self, selector: Selector, depth: int, count: str | None) -> Selector:
        if selector.kind != "select":
            count = selector.argument
        while key := self._take(_ICU_KEY):
            if key[1] in selector.branches:
                raise MessageError("a key is repeated")
            selector.branches[key[1]] = self.pattern(depth + 1, count)
            if not self._take(_END):
                raise MessageError("a branch has no end")
        if not self._take(_END) or "other" not in selector.branches:
            raise MessageError("a selector has no end, or no branch for other values")
        return selector

    def _fluent_branches(self, expression: str, depth: int) -> Selector:
        variable = re.search(r"\$[\w-]+", expression)
        selector = Selector(variable[0] if variable else expression, "select")
        defaults = []
        while key := self._take(_FLUENT_KEY):
            name = f"={key[2]}" if key[2].isdecimal() else key[2]
            selector.branches[name] = self.pattern(depth + 1, None)
            if key[1]:
                defaults.append(name)
        if not self._take(_END) or len(defaults) != 1:
            raise MessageError("a selector has no end, or not one default")
        selector.default = defaults[0]
        # Fluent does not say what it selects by, but the keys show it.
        if all(_PLURAL_KEY.fullmatch(name.lstrip("=")) for name in selector.branches):
            selector.kind = "selectordinal" if "ordinal" in expression else "plural"
        return selector

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

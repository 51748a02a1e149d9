"""What a translation must carry over unchanged: placeholders and tags."""

import re
from collections.abc import Sequence

INTACT, RENAMED, BROKEN = range(3)

PLACEHOLDER = re.compile(
    r"""
      \{\{\s*[\w.]+\s*\}\}                                          # {{name}}
    | \$?\{[\w.]*(?:[:!][^{}\s]*)?\}                                # {count}, {0:.2f}, ${user}
    | \$[A-Z][A-Z_0-9]*\$ | %[A-Z][A-Z_0-9]*% | \\[nt]                 # $NAME$, %NAME%, an escaped line break
    | \{\s*\w+\s*,\s*(?:plural|select|number|date|time)\b           # the head of an ICU message
    | %(?<![\d%]%)(?:\d+\$|\(\w+\))?[-+0]?\d*(?:\.\d+)?l{0,2}[sdifux@](?![a-z])   # %s, %1$d, %(name)s
    | </?[A-Za-z][\w:.-]*(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>   # tags
    """,
    re.VERBOSE,
)
# Text that is the same in every language.
LITERAL = re.compile(r"\S*(?:://|www\.|[@#$\\_])\S*|\S+\.[a-z]{2,4}(?:/\S*)?(?!\w)")
_TRANSLATABLE_ATTRIBUTE = re.compile(r"""\s(?:title|alt|placeholder)\s*=\s*(?:"[^"]*"|'[^']*')""")
# A word in angle brackets, as transcripts have <laugh/> and manuals have <filename>, may rightly be translated.
_BRACKETED_WORD = re.compile(r"<([^\W\d][^\s<>/=]{3,40}) ?/?>")
# The braces after "one" or "other" in an ICU message hold text to translate.
_ICU_CASE = re.compile(r"(\b(?:zero|one|two|few|many|other|male|female)|=\d+)\s*\{(?=\w+\})")
_TAG_NAME = re.compile(r"<(/?)([\w:.-]+)")


def has_markup(text: str) -> bool:
    return any(mark in text for mark in "{%<$\\") and PLACEHOLDER.search(text) is not None


def markup(text: str) -> tuple[list[str], bool]:
    """A text's placeholders and tags, sorted, and whether its paired tags nest. Translations must agree in both."""
    found = PLACEHOLDER.findall(_ICU_CASE.sub(r"\1 ", text) if "plural" in text or "select" in text else text)
    tags = [match.groups() for item in found if not item.endswith("/>") and (match := _TAG_NAME.match(item))]
    paired = {name for closes, name in tags if closes}
    opened: list[str] = []
    nested = True
    for closes, name in tags:
        if closes:
            nested &= bool(opened) and opened.pop() == name
        elif name in paired:
            opened.append(name)
    return sorted("".join(_TRANSLATABLE_ATTRIBUTE.sub("", item).replace("'", '"').split()) for item in found), nested


def damage_to(source: str, translations: Sequence[str]) -> list[int]:
    """INTACT; RENAMED where only unpaired words in angle brackets have changed; or BROKEN."""

    def anonymous(text: str) -> str:
        return _BRACKETED_WORD.sub(lambda tag: tag[0] if f"</{tag[1]}>" in text else "<word/>", text)

    exact, loose = markup(source), markup(anonymous(source))
    return [
        INTACT if markup(text) == exact else RENAMED if markup(anonymous(text)) == loose else BROKEN
        for text in translations
    ]


def translates_tags(sources: Sequence[str], references: Sequence[Sequence[str]]) -> bool:
    """Whether translators often changed the lone words in angle brackets."""
    pairs = zip(sources, references, strict=False)
    damage = [each for source, own in pairs if _BRACKETED_WORD.search(source) for each in damage_to(source, own)]
    return damage.count(RENAMED) >= max(2, len(damage) / 4)


def is_translatable(source: str) -> bool:
    """Whether a source has words to translate, and not only names, numbers, addresses, handles and markup."""
    pieces = [piece for piece in PLACEHOLDER.sub(" ", source).split() if not LITERAL.fullmatch(piece[:200])]
    words = re.findall(r"[^\W\d_]{2,}(?:['’]\w+)?", " ".join(pieces))
    caseless = sum(len(word) for word in words if word.lower() == word.upper())
    return caseless >= 6 or (len(words) >= 2 and any(word.islower() and len(word) > 3 for word in words))

"""What placeholders, tags and addresses look like, for those who must find them or look past them.

Whether a translation keeps them is decided in `features/placeholders/`. Every pattern takes linear time. A repeated
group is made atomic and not possessive, which Python got wrong before 3.11.5.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

from sysselect.features.patterns import lazy_pattern


class Damage(IntEnum):
    """What a translation did to the placeholders of its source."""

    INTACT = 0
    DOUBTFUL = 1
    """It would work and may be right, so it has no fault, but it loses to an intact translation."""
    BROKEN = 2


def _without_groups(pattern: re.Pattern[str]) -> str:
    return re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern)


# A space is a flag too, but "% d" is far more often a percentage before a word.
PRINTF = lazy_pattern(
    r"%(?:(?P<number>[1-9]\d?)\$|\((?P<name>[\w. -]{1,80})\))?[-+#0',]{0,4}+(?P<width>\*(?:\d\d?\$)?|\d{1,3}+)?"
    r"(?P<precision>\.(?:\*(?:\d\d?\$)?|\d{0,3}+))?(?P<length>hh|ll|I64|[hlLqjzt])?"
    r"(?P<conversion>[diouxXeEfFgGaAcCsSpr@]|[bvqtTw]\b)"
)
"""A directive such as %s, %2$d, %-8.2f, %zu or %(name)s."""

QT_ARGUMENT = lazy_pattern(r"%L?(?:\d\d?+(?![\d$]|[.,]\d)|n(?![a-z]{2}))")
"""Qt's %1, %L1 and %n."""

FIELD = lazy_pattern(
    r"\{\{\{?+[^{}\n]{1,200}+\}\}\}?"  # {{name}}, {{price, currency}}
    r"|\{%[^{}\n]{1,200}+(?<=%)\}"  # {% endif %}
    r"|\{\s*+(?:[$-][^\W\d]|[A-Z]++\()[^{}\n]{0,200}+\}"  # Fluent's { $name }, { -brand } and { NUMBER($n) }
    r"|\{\s*+\w++\s*+,\s*+(?:plural|selectordinal|select|choice)\s*+,"  # The head of a message with branches.
    r"|\{\s*+\w++\s*+,\s*+(?:number|date|time|spellout|ordinal|duration|list)\b[^{}\n]{0,200}+\}"
    r"|\{ ?[\w.\[\]-]*+(?:,\s?-?\d++)?(?:![rsa])?(?::(?! [^\W\d])[^{}\n]{0,80}+)? ?\}"  # {}, {count}, {0,-8:N2}
)
"""A placeholder in braces."""

VARIABLE = lazy_pattern(
    r"\$t\([^()\n]{1,200}+\)"  # i18next's nested key
    r"|[$%#]\{[^\W\d][^{}\n]{0,200}+\}|%<\w++>[-+\d.]*+[a-z]"  # ${HOME}, and Ruby's %{name}, #{name} and %<name>s
    r"|\$\([A-Za-z_][\w.]*+\)|%#@\w++@"  # $(NAME), and Apple's %#@files@
    r"|\$(?<![A-Za-z\d$]\$)[A-Za-z_][A-Za-z\d_]*+\$?"  # $HOME, $NAME$
    r"|%(?<![\d%]%)[A-Za-z_][A-Za-z\d_.]++%(?![A-Za-z\d(@]|%(?![A-Z]))"  # %user%, but not %dx%d
    r"""|:(?<![^\s("'“„«‘>]:)[A-Za-z][A-Za-z_]++(?![\d`])"""  # Laravel's :name
    r"|@(?:\.[a-z]++)?:[A-Za-z_]\w*+(?:\.\w++)*|&[a-z]++[A-Z.][\w.]*+;"  # Vue's @:key, XML's &brandName;
)
"""A name after a sign."""

ATTRIBUTE = lazy_pattern(
    r"""\s++(?P<key>[A-Za-z:@][\w:.@-]*+)(?:\s*+=\s*+(?P<value>"[^"<]*+"|'[^'<]*+'|(?>(?:[^\s"'<>/]|/(?!>))+)))?"""
)
"""One attribute of a tag, with the space before it."""

TAG = lazy_pattern(
    r"<(?P<closes>/)?(?P<tag>[A-Za-z][\w:.-]*+|\d\d?(?=/?>))"
    rf"(?P<attributes>(?>(?:{_without_groups(ATTRIBUTE)})*))\s*+(?P<empty>/)?>"
)
"""A tag of HTML or XML, or a numbered one such as <0>."""

URL = lazy_pattern(
    r"(?:(?:https?|ftps?)://|(?<![A-Za-z\d.@/-])(?:www\.(?=[\w-]{1,63}+\.\w)|(?:[a-z\d-]{1,63}+\.){1,4}(?:com|org|net|io|gov|edu)/))"
    r"[!#-&(-;=?-Z_a-z~]++"
)
"""A web address, with any punctuation that follows it."""

EMAIL = lazy_pattern(r"(?<![\w.+-])[\w.+-]{1,64}+@(?:[A-Za-z\d-]{1,63}+\.){1,8}[A-Za-z]{2,24}+", re.ASCII)

BRACKETED_WORD = lazy_pattern(r"<([^\W\d][^\s<>/=]{3,40}+) ?/?>")
"""A word in angle brackets, as transcripts have <laugh/> and manuals <filename>. It may rightly be translated."""

PLACEHOLDER = lazy_pattern(
    r"(?=[$%#:@&{<\\])"  # This only saves trying each alternative at each letter.
    rf"(?:{VARIABLE.pattern}|{FIELD.pattern}"
    rf"|(?<![\d%]){_without_groups(PRINTF)}(?![a-z]{{2}})"
    r"|(?<![\d%])%L?[1-9n](?![\w$'’]|[.,]\d)"  # Qt's arguments, where they are unlikely to be Turkish percentages.
    r"|\\[nt]"
    rf"|(?!<\w++\s[^<>=]*+(?<!/)>){_without_groups(TAG)})"  # A phrase in angle brackets is no tag.
)
"""Any placeholder or tag. It has no groups."""

LITERAL = lazy_pattern(r"(?<!\S)(?:(?=\S*?(?:://|www\.|[@#$\\_]))\S++|\S+\.[a-z]{2,4}(?:/\S*+)?(?!\w))")
"""A run of text without spaces that is the same in every language, such as an address, a handle or a file name."""

# Fewer translated tags than this, or a smaller share of them, may be slips.
MIN_TRANSLATED_TAGS = 2
MIN_TRANSLATED_SHARE = 0.25


def translates_tags(sources: Sequence[str], references: Sequence[Sequence[str]]) -> bool:
    """Tell whether the `references` of each of the `sources` often change the lone words in angle brackets."""
    changed = []
    for source, translations in zip(sources, references, strict=False):
        words = sorted(BRACKETED_WORD.findall(source))
        for translation in translations if words else ():
            theirs = sorted(BRACKETED_WORD.findall(translation))
            changed.append(len(theirs) == len(words) and theirs != words)
    return sum(changed) >= max(MIN_TRANSLATED_TAGS, MIN_TRANSLATED_SHARE * len(changed))

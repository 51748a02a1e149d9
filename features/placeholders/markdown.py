"""Markdown's code, links, images and bold type."""

from collections import Counter

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, distinct
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import Damage

_FENCED = lazy_pattern(r"```[\w-]*+\n([^`]++)```")
_SPAN = lazy_pattern(r"(?<!`)(`{1,3}+)([^`]++)\1(?!`)")
# Backticks also serve as apostrophes, and as opening quotes in `this' style.
_SURE_SPAN = lazy_pattern(r"(?<![A-Za-z\d`])(`{1,3}+)([^`]++)(?<!\s)\1(?![A-Za-z\d`])")
# A link's text may hold an image, its address one pair of brackets, and a title may follow the address.
_LINK = lazy_pattern(
    r"(?=(!?)\[(?>(?:[^\[\]]|\[[^\[\]]*+\])*)\]"
    r"""(?:\(((?>(?:[^\s()\[]|\([^\s()]*+\))+))(?: ++(?:"[^"\n]{0,300}+"|'[^'\n]{0,300}+'))?\)|(\[[\w-]++\])))"""
)
_BOLD = lazy_pattern(r"(?<![\w*])\*\*[^\s*][^*]*+(?<!\s)\*\*(?![\w*])")
# Asterisks within a word, or more than two, hide a swear word.
_BOLD_EDGE = lazy_pattern(r"(?<![\w*])\*\*\w|\w{2}[.!?]?\*\*(?![\w*])")


def fixed_parts(text: str) -> Counter[str]:
    """Count what a translation must keep of a text's Markdown: its code, and where its links and images point."""
    return Counter(span.strip() for _, span in _SURE_SPAN.findall(text)) + _targets(text)


def _check(source: str, text: str, _: Settings) -> Damage:
    spans = {span.strip() for _, span in _SURE_SPAN.findall(_FENCED.sub("", source))}
    unmarked = spans - {span.strip() for _, span in _SPAN.findall(_FENCED.sub("", text))}
    loses_code = any(span not in text for span in distinct(sorted(unmarked)))
    # The comments in a block of code may be translated.
    loses_block = len(_FENCED.findall(source)) > len(_FENCED.findall(text))
    loses_link = _targets(source) - _targets(text)
    loses_bold = _BOLD.search(source) and source.count("**") % 2 == 0 and ("**" not in text or text.count("**") % 2)
    opens_bold = "*" not in source and text.count("**") % 2 and _BOLD_EDGE.search(text)
    if loses_code or loses_block or loses_link or loses_bold or opens_bold:
        return Damage.BROKEN
    # In plain text, backticks are a kind of quotes, which translators turn into their own.
    return Damage.DOUBTFUL if unmarked else Damage.INTACT


def _targets(text: str) -> Counter[str]:
    if "](" not in text and "][" not in text:
        return Counter()
    targets = Counter[str]()
    for image, address, label in _LINK.findall(text):
        # Brackets also follow each other in prose, as in "[Video][Update]".
        if address or label.islower() or label[1:-1].isdecimal():
            targets[image + (address or label)] += 1
    return targets


MARKDOWN = Syntax(_check, lazy_pattern(r"`|\][(\[]|\*\*"), invented="**")

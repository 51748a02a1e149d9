"""Cutting the translations of a document into paragraphs, and finding those whose paragraphs line up."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from sysselect.features.text.overlap import character_runs

# A sentence with fewer different trigrams may well be found in the next paragraph too.
MIN_TRIGRAMS = 12
# A sentence belongs to a neighbouring paragraph if that has this much larger a share of its trigrams than its own has.
CLEAR_LEAD = 0.3
# Text has moved if one paragraph is so many times longer than the other system's, and another as much shorter.
FAR_LENGTH_RATIO = 1.5
# So many bytes are added to each length, since the ratio of two short texts says little.
LENGTH_SMOOTHING = 40

_AFTER_HTML_PARAGRAPH = re.compile(r"(?<=</p>)(\s*)")
_BLANK_LINES = re.compile(r"((?:[ \t\r]*+\n){2,})")
_LINE_BREAKS = re.compile(r"(\r?\n)")
_NOWHERE = re.compile(r"(?!)")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?।؟])\s+|(?<=[。！？])|\n|<br */?>")
_STARTS_AS_JSON = re.compile(r'\s*(?:```json|\{\s*"|\[\s*["{])')
_FENCE = re.compile(r"^```\w*|```$")
_LAST_COMMA = re.compile(r",(?=\s*[]}]\s*$)")


@dataclass(frozen=True)
class Cut:
    """A text as paragraphs, and the white space between them."""

    paragraphs: Sequence[str]
    gaps: Sequence[str] = ()

    @classmethod
    def of(cls, text: str, separator: re.Pattern[str]) -> "Cut":
        """Cut a text at a separator. A text of one paragraph stays exactly as it is."""
        pieces = separator.split(text.rstrip().lstrip("\r\n"))
        if len(pieces) > 1 and not pieces[-1]:
            del pieces[-2:]
        return cls(pieces[::2], pieces[1::2]) if len(pieces) > 1 else cls([text])

    @cached_property
    def _trigrams(self) -> list[set[str]]:
        return list(map(_trigrams, self.paragraphs))

    @cached_property
    def _sentences(self) -> list[tuple[int, set[str]]]:
        """The trigrams of each sentence that has enough, after the number of its paragraph."""
        split = enumerate(map(_SENTENCE_BREAK.split, self.paragraphs))
        found = ((at, _trigrams(sentence)) for at, sentences in split for sentence in sentences)
        return [(at, trigrams) for at, trigrams in found if len(trigrams) >= MIN_TRIGRAMS]

    def lines_up_with(self, other: "Cut") -> bool:
        """Tell whether two cuts with equally many paragraphs have each sentence in the same one."""
        return not (self._strays_in(other) or other._strays_in(self) or self._trades_length_with(other))

    def _trades_length_with(self, other: "Cut") -> bool:
        ratios = [_size(own) / _size(theirs) for own, theirs in zip(self.paragraphs, other.paragraphs, strict=True)]
        return max(ratios) > FAR_LENGTH_RATIO and min(ratios) < 1 / FAR_LENGTH_RATIO

    def _strays_in(self, other: "Cut") -> bool:
        for at, trigrams in self._sentences:
            own = len(trigrams & other._trigrams[at])
            for near in (at - 1, at + 1):
                # What this text has in the neighbouring paragraph too is a repetition, and no sign of a slip.
                if 0 <= near < len(self.paragraphs):
                    lead = len(trigrams & other._trigrams[near] - self._trigrams[near]) - own
                    if lead > CLEAR_LEAD * len(trigrams):
                        return True
        return False


@dataclass(frozen=True)
class Paragraphs:
    """A document's source, and the systems whose translations compete, all cut into the same paragraphs."""

    systems: Mapping[str, Cut]
    source: Cut | None
    separator: re.Pattern[str] = _NOWHERE

    @classmethod
    def whole(cls, texts: Mapping[str, str], source: str | None) -> "Paragraphs":
        """Keep a document in one piece."""
        return cls({name: Cut([text]) for name, text in texts.items()}, None if source is None else Cut([source]))

    @property
    def frame(self) -> Cut:
        """The cut whose white space goes between the chosen paragraphs."""
        return self.source or next(iter(self.systems.values()), Cut([""]))

    def references(self, texts: Sequence[str]) -> list[Cut]:
        """Cut those of the document's references that have as many paragraphs as its translations."""
        cuts = (Cut.of(text, self.separator) for text in texts)
        return [cut for cut in cuts if len(cut.paragraphs) == len(self.frame.paragraphs)]


def align(texts: Mapping[str, str], source: str | None) -> Paragraphs:
    """Cut a document into paragraphs, leaving out the systems that do not line up with the source and the others.

    `texts` are the translations that are not blank, by system. The document stays whole if too few of them line up.
    """
    if not texts:
        return Paragraphs.whole(texts, source)
    models = [source] if source else list(texts.values())
    if _holds_for_most(_STARTS_AS_JSON.match, models):
        return Paragraphs.whole(_with_all_entries(texts, models), source)
    for separator in (_AFTER_HTML_PARAGRAPH, _BLANK_LINES):
        if _holds_for_most(separator.search, models):
            return _aligned(texts, source, separator) or Paragraphs.whole(texts, source)
    # The task does not ask systems to keep single line breaks, so none is left out for them.
    by_line = _aligned(texts, source, _LINE_BREAKS)
    if by_line and len(by_line.systems) == len(texts):
        return by_line
    unbroken = {name: text for name, text in texts.items() if not _BLANK_LINES.search(text.strip())}
    return Paragraphs.whole(unbroken if source and unbroken else texts, source)


def _holds_for_most(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return 2 * len([text for text in texts if test(text.strip())]) >= len(texts)


def _aligned(texts: Mapping[str, str], source: str | None, separator: re.Pattern[str]) -> Paragraphs | None:
    cuts = {name: Cut.of(text, separator) for name, text in sorted(texts.items())}
    frame = Cut.of(source, separator) if source else None
    counts = Counter(len(cut.paragraphs) for cut in cuts.values())
    count = len(frame.paragraphs) if frame else max(counts, key=lambda each: (counts[each], each))
    group = _largest_group({name: cut for name, cut in cuts.items() if len(cut.paragraphs) == count}, frame)
    # Without a source, one system alone does not show what the paragraphs are.
    needed = 1 if frame or len(texts) == 1 else 2
    return Paragraphs(group, frame, separator) if len(group) >= needed else None


def _largest_group(cuts: Mapping[str, Cut], source: Cut | None) -> dict[str, Cut]:
    """Give the most cuts that line up with one of them, trying first those whose lengths are most like the source's.

    Equal counts prove little: a system may have joined two paragraphs and split another.
    """
    if not cuts:
        return {}
    profiles = {name: _profile(cut) for name, cut in cuts.items()}
    usual = _profile(source) if source else list(map(median, zip(*profiles.values(), strict=True)))
    distances = {name: sum(abs(a - b) for a, b in zip(each, usual, strict=True)) for name, each in profiles.items()}
    best: dict[str, Cut] = {}
    for anchor in sorted(cuts, key=distances.__getitem__):
        group = {name: cut for name, cut in cuts.items() if name == anchor or cut.lines_up_with(cuts[anchor])}
        best = max(best, group, key=len)
        if 2 * len(best) > len(cuts):
            break
    return best


def _size(paragraph: str) -> int:
    return len(paragraph.encode()) + LENGTH_SMOOTHING


def _profile(cut: Cut) -> list[float]:
    """Give each paragraph's share of the text's length."""
    total = sum(map(len, cut.paragraphs)) or 1
    return [len(paragraph) / total for paragraph in cut.paragraphs]


def _with_all_entries(texts: Mapping[str, str], models: Sequence[str]) -> Mapping[str, str]:
    """Of the translations of a JSON document, keep those that parse and have the usual number of entries, if any do."""
    counts = Counter(filter(None, map(_entries, models)))
    usual = max(counts, key=lambda each: (counts[each], each), default=None)
    return {name: text for name, text in texts.items() if usual and _entries(text) == usual} or texts


def _entries(text: str) -> int:
    """Count the entries of a JSON document, which may have a code fence and a last comma. A broken one has none."""
    try:
        return len(json.loads(_LAST_COMMA.sub("", _FENCE.sub("", text.strip()))))
    except (ValueError, TypeError, RecursionError):
        return 0


def _trigrams(text: str) -> set[str]:
    return character_runs(re.sub(r"<[^<>]*>", "", text), 3)

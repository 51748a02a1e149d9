"""Writing systems, by their ISO 15924 codes: which ones a tag allows, and which one a text is in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import regex

from sysselect.features.arrays import BoolArray, FloatArray, row_sums
from sysselect.features.text.tags import named_script, primary_language, script_of, with_script
from sysselect.features.text.tokens import CODE_POINTS, Symbols

SIMPLIFIED = "Hans"
TRADITIONAL = "Hant"
CHINESE = (SIMPLIFIED, TRADITIONAL)

SEVERAL_SCRIPTS = {
    **dict.fromkeys(("zh", "yue", "wuu", "lzh"), CHINESE),
    **dict.fromkeys(("sr", "bs", "kk", "uz"), ("Cyrl", "Latn")),
    **dict.fromkeys(("az", "ku"), ("Arab", "Latn")),
    **dict.fromkeys(("ks", "sd"), ("Arab", "Deva")),
    "mn": ("Cyrl", "Mong"),
    "pa": ("Arab", "Guru"),
}
"""The languages whose plain tag leaves the script open, each with the scripts that it is commonly written in."""

CYRILLIC_ALPHABETS = {
    "be": "абвгдеёжзійклмнопрстуўфхцчшыьэюя",
    "bg": "абвгдежзиѝйклмнопрстуфхцчшщъьюя",
    "mk": "абвгдѓеѐжзѕиѝјклљмнњопрстќуфхцчџш",
    "ru": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "sr": "абвгдђежзијклљмнњопрстћуфхцчџш",
    "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
}
"""These languages spell even foreign names with their own letters, so one other letter gives a neighbour away."""

# Texts show a script when so many of them are in it, and they are this share of those in any of the language's.
MIN_SHOWING_TEXTS = 10
MIN_SHOWING_SHARE = 0.75
# A name in Latin letters may stand in any text, but a character of the other form of Chinese does not.
MIN_SHOWING_CHINESE_TEXTS = 2
# So many texts are enough to tell, and so many characters of each.
SHOWING_SAMPLE = 500
SHOWING_CHARACTERS = 200

# These codes name a style of a script, or a mixture. Korean seldom uses Chinese characters any more.
_UNICODE_SCRIPTS = {
    SIMPLIFIED: ("Hani",),
    TRADITIONAL: ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Hrkt": ("Hira", "Kana"),
    "Kore": ("Hang",),
    "Aran": ("Arab",),
}
# Unicode has all its letters below this code point.
_END_OF_LETTERS = 0x34000
_HAN = regex.compile(r"\p{Han}")
# The national character sets put their common characters first, up to these codes.
_LAST_COMMON = {"big5": b"\xc6\x7e", "shift_jis": b"\x98\x72"}
# Hong Kong writes these as the mainland does, though Taiwan's character set lacks them.
_HONG_KONG_FORMS = "着户温悦税脱兑葱卧"


@cache
def scripts_of(tag: str | None) -> tuple[str, ...]:
    """List the scripts that a standard tag allows. The list is empty if that is not known."""
    language = primary_language(tag)
    if tag is None or language is None:
        return ()
    several = SEVERAL_SCRIPTS.get(language, ())
    # A region settles the script of Chinese, but Serbia uses both of its own.
    is_open = tag == language or several != CHINESE
    if several and is_open and not named_script(tag):
        return several
    # The languages with a code of two letters have a settled script. Many of the others do not.
    script = script_of(tag) if len(language) == 2 or several else named_script(tag)
    return (script,) if script and _letters_of(script) else ()


@cache
def _letters_of(script: str) -> regex.Pattern[str] | None:
    """Compile a pattern for runs of a script's letters, or give None if Unicode does not have the script."""
    properties = "".join(rf"\p{{Script_Extensions={name}}}" for name in _UNICODE_SCRIPTS.get(script, (script,)))
    try:
        return regex.compile(rf"[[{properties}]&&[\p{{L}}\p{{M}}]]+", regex.VERSION1)
    except regex.error:
        return None


def _runs(text: str, script: str) -> Iterable[regex.Match[str]]:
    pattern = _letters_of(script)
    return pattern.finditer(text) if pattern else ()


def letters_in(text: str, script: str) -> int:
    """Count the letters of a text that belong to a script."""
    return sum(len(run[0]) for run in _runs(text, script))


def with_letters_in(words: Iterable[str], scripts: Iterable[str]) -> list[str]:
    """List the words that have a letter of one of the scripts."""
    patterns = list(filter(None, map(_letters_of, scripts)))
    return [word for word in words if any(pattern.search(word) for pattern in patterns)]


@cache
def _table_of(script: str) -> BoolArray:
    """Mark the code points of a script's letters."""
    table = np.zeros(CODE_POINTS, bool)
    everything = np.arange(_END_OF_LETTERS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for run in _runs(everything, script):
        table[run.start() : run.end()] = True
    return table


def count_letters_in(points: Symbols, script: str) -> FloatArray:
    """Count a script's letters in each of many texts, which are given as code points."""
    return row_sums(_table_of(script)[points.ids], points.offsets)


def _has(encoding: str, character: str) -> bool:
    return bool(character.encode(encoding, "ignore"))


def _has_as_common(encoding: str, character: str) -> bool:
    return b"" < character.encode(encoding, "ignore") <= _LAST_COMMON[encoding]


@cache
def _chinese_form(character: str) -> str | None:
    """Name the one form of Chinese that uses a character, by the national character sets, or else give None."""
    if not _HAN.match(character):
        return None
    traditional = _has_as_common("big5", character) or character in _HONG_KONG_FORMS
    simplified = _has("gb2312", character)
    if simplified == traditional:
        return None
    return SIMPLIFIED if simplified else TRADITIONAL


def _chinese_form_of(text: str) -> str | None:
    """Tell whether more of a text's characters are Simplified or Traditional; give None where it is even."""
    forms = Counter(map(_chinese_form, text))
    if forms[SIMPLIFIED] == forms[TRADITIONAL]:
        return None
    return max(CHINESE, key=forms.__getitem__)


def in_other_chinese(points: Symbols, script: str) -> BoolArray:
    """Mark the texts, given as code points, that have more of the other form of Chinese than of the named one."""
    leanings = np.zeros(CODE_POINTS, np.int8)
    for point in points.distinct():
        if form := _chinese_form(chr(point)):
            leanings[point] = 1 if form == script else -1
    return row_sums(leanings[points.ids], points.offsets) < 0


def is_chinese_only(character: str) -> bool:
    """Tell whether a character is a Chinese one that Japanese does not have."""
    return bool(_HAN.match(character)) and _has("gbk", character) and not _has("cp932", character)


def is_rare_in_japanese(character: str) -> bool:
    """Tell whether a character is common in Chinese, and rare at most in Japanese."""
    return _chinese_form(character) is not None and not _has_as_common("shift_jis", character)


def _script_among(text: str, scripts: tuple[str, ...]) -> str | None:
    """Name the one of a language's scripts that most of a text is in, if any."""
    if scripts == CHINESE:
        return _chinese_form_of(text)
    return next((script for script in scripts if 2 * letters_in(text, script) > len(text)), None)


def script_kept(texts: Sequence[str], scripts: tuple[str, ...], fewest: int) -> str | None:
    """Name the one of a language's `scripts` that `texts` clearly keep to, if the `fewest` of them or more show it."""
    counts = Counter(filter(None, (_script_among(text[:SHOWING_CHARACTERS], scripts) for text in texts)))
    needed = max(fewest, MIN_SHOWING_SHARE * counts.total())
    return next((script for script in scripts if counts[script] >= needed), None)


def script_shown(tag: str | None, texts: Sequence[str]) -> str | None:
    """Name the script that texts clearly keep to, where their language's tag leaves it open."""
    scripts = scripts_of(tag)
    if len(scripts) < 2:
        return None
    # An even stride could hit the same system in every segment, so the sample is taken from the sorted texts.
    sample = sorted(texts)[:: len(texts) // SHOWING_SAMPLE + 1]
    return script_kept(sample, scripts, MIN_SHOWING_CHINESE_TEXTS if scripts == CHINESE else MIN_SHOWING_TEXTS)


def tag_as_written(tag: str | None, texts: Sequence[str]) -> str | None:
    """Add to a tag the script that texts show, such as a dev set's references: `sr` may become `sr-Latn`."""
    script = script_shown(tag, texts)
    return with_script(tag, script) if tag and script else tag

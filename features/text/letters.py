"""How many characters of each kind a text has: digits, marks of punctuation, capitals and scripts."""

import unicodedata

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.kernels import bare_kernel
from sysselect.features.text.tokens import CODE_POINTS, Symbols

# The columns of the counts. The first ten are the digits, in any script.
DIGITS = slice(0, 10)
STOP, QUESTION, EXCLAMATION, COLON, COMMA = range(10, 15)
OPENING, CLOSING, DASH, STRAIGHT_QUOTE, CURLY_QUOTE, OTHER_MARK = range(15, 21)
MARKS = slice(STOP, OTHER_MARK + 1)
SENTENCE_ENDS = slice(STOP, EXCLAMATION + 1)
OTHER = OTHER_MARK + 1
SCRIPT_NAMES = (
    "LATIN",
    "CYRILLIC",
    "GREEK",
    "ARABIC",
    "HEBREW",
    "DEVANAGARI",
    "HANGUL",
    "CJK",
    "KANA",
    "THAI",
    "KHMER",
    "LAO",
    "MYANMAR",
)
SCRIPT = {name: column for column, name in enumerate(SCRIPT_NAMES, OTHER + 1)}
DENSE_SCRIPTS = slice(SCRIPT["HANGUL"], SCRIPT["KANA"] + 1)
"""In these scripts one character is a syllable or a word."""
OTHER_SCRIPT = OTHER + 1 + len(SCRIPT)
LETTERS = slice(OTHER + 1, OTHER_SCRIPT + 1)
CAPITALS = OTHER_SCRIPT + 1
COLUMNS = CAPITALS + 1

_MARKS = {
    STOP: ".。．।۔։።",
    QUESTION: "?？؟",
    EXCLAMATION: "!！",
    COLON: ":：",
    COMMA: ",，、،;；",
    STRAIGHT_QUOTE: "\"'",
    CURLY_QUOTE: "“”„‟‘’‚«»‹›「」『』",
}
_CATEGORIES = {"Ps": OPENING, "Pe": CLOSING, "Pd": DASH, "Po": OTHER_MARK}

# Each code point's column, with a bit for "looked up" and one for capitals. It is filled as texts need it.
_KNOWN = 64
_CAPITAL = 128
_COLUMN_BITS = _KNOWN - 1
_TABLE = np.zeros(CODE_POINTS, np.uint8)


def kind_of(character: str) -> int:
    """Give the column that counts a `character`."""
    category = unicodedata.category(character)
    if category == "Nd":
        return unicodedata.digit(character)
    if category[0] in "LM":
        name = unicodedata.name(character, "").replace("HALFWIDTH ", "").replace("FULLWIDTH ", "")
        script = "KANA" if name.startswith(("HIRAGANA", "KATAKANA")) else name.partition(" ")[0]
        return SCRIPT.get(script, OTHER_SCRIPT)
    for kind, marks in _MARKS.items():
        if character in marks:
            return kind
    return _CATEGORIES.get(category, OTHER)


@bare_kernel
def _count(points: IntArray, offsets: IntArray, table: IntArray, counts: IntArray) -> bool:
    """Fill in the counts [text, column], and return whether every code point was in the table."""
    known = _KNOWN
    for text in range(len(counts)):
        capitals = 0
        for point in points[offsets[text] : offsets[text + 1]]:
            entry = table[np.uint32(point)]
            counts[text, np.uint32(entry & _COLUMN_BITS)] += 1
            capitals += entry >= _CAPITAL
            known &= entry
        counts[text, CAPITALS] = capitals
    return known > 0


def count_kinds(points: Symbols) -> IntArray:
    """Count the characters of each kind [text, column] among the code `points` of texts."""
    counts = np.zeros((len(points), COLUMNS), np.int32)
    if _count(points.ids, points.offsets, _TABLE, counts):
        return counts
    for point in points.distinct():
        character = chr(point)
        _TABLE[point] = kind_of(character) | _KNOWN | (_CAPITAL if character.isupper() else 0)
    return count_kinds(points)

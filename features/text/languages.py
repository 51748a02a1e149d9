"""What is known about a language: whether it spaces its words, its tokeniser, and how its script gives it away."""

from collections.abc import Sequence

from sysselect.features.arrays import IntArray
from sysselect.features.text.letters import LETTERS, SCRIPT, count_kinds
from sysselect.features.text.tokens import code_points

UNSPACED_LANGUAGES = {
    **dict.fromkeys(("zh", "yue", "wuu", "lzh"), "zh"),
    **dict.fromkeys(("ja", "th", "km", "lo", "my"), "char"),
}
"""The languages that do not space their words, each with the tokeniser that it gets."""
UNSPACED_TOKENIZERS = ("zh", "char", "ja-mecab")
SCRIPT_LANGUAGES = {"CJK": "zh", "THAI": "th", "KHMER": "km", "LAO": "lo", "MYANMAR": "my"}
"""The language that each unspaced script is taken for where none is named."""

# So many texts are enough to show their script.
SCRIPT_SAMPLE = 2_000
# One character of these scripts says as much as a few letters, so Latin names and tags must not hide the language.
MIN_SCRIPT_SHARE = 0.2
# Nor must one stray line among others decide it, so this share of the texts must have the script.
MIN_TEXT_SHARE = 0.5
# Chinese may quote a little kana, and Japanese has far more than this for each Chinese character.
MIN_KANA_PER_HAN = 0.1


def default_tokenizer(language: str | None) -> str:
    """Name sacrebleu's tokeniser for a language, among those that need nothing installed."""
    return UNSPACED_LANGUAGES.get(language or "", "13a")


def language_by_script(texts: Sequence[str]) -> str | None:
    """Name the language of texts in a script that does not space its words; give None for any other script."""
    sample = texts[:: len(texts) // SCRIPT_SAMPLE + 1]
    kinds = count_kinds(code_points(sample))
    letters = kinds[:, LETTERS].sum(axis=1)

    def prevails(counts: IntArray) -> bool:
        enough_texts = (counts > 0).sum() >= MIN_TEXT_SHARE * (letters > 0).sum()
        return bool(enough_texts and counts.sum() > MIN_SCRIPT_SHARE * letters.sum())

    han = kinds[:, SCRIPT["CJK"]]
    kana = kinds[:, SCRIPT["KANA"]]
    if prevails(han + kana) and kana.sum() > MIN_KANA_PER_HAN * han.sum():
        return "ja"
    return next((language for script, language in SCRIPT_LANGUAGES.items() if prevails(kinds[:, SCRIPT[script]])), None)

"""What tools write where an engine gave no text, such as `nan` or `None`. Such a candidate is a blank one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sysselect.dataset import Dataset, Segment
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.tags import primary_language
from sysselect.formats.spreadsheets import CELL_ERROR

# "Keine Angabe" may become "N/A", but nothing longer than this becomes one word. Bytes weigh dense scripts more.
MAX_WORDS_BEHIND_MARKER = 3
MAX_BYTES_BEHIND_MARKER = 30

_ZERO = (
    r"\b(?:0|z[eé]r+o|cero|nil|nul\w*|nol+a?|núll|sıfır|н[уо]л\w*|μηδέν|صفر|אפס|शून्य|không|영)\b"
    r"|[零〇空]|ゼロ|ヌル|ศูนย์"
)
_NOTHING = (
    r"\b(?:no|non|none|not|nothing|kein\w*|nicht\w*|ohne|aucun\w*|sans|rien|néant|ning[uú]n\w*|nada|sin|sem|não"
    r"|nenhum\w*|nessun\w*|niente|cap|bat ere|geen|niet|inge[nt]|inga|intet|ikke|ej|engi\w+|ekkert|ei|puudub|brak"
    r"|żad\w+|[žz][áai]+dn\w+|ni[cč]\w*|n[ie]je?dn\w+|nijedan|bez|brez|nie|nem?|není|nema|nincs|egyik|semmi|nėra"
    r"|joks|nav|nu|yok|hiç\w*|tidak|tiada|wala|hakuna|нет?|ні|н[еія]ма\w*|ни[кчщш]\w+|ніч\w+|без|жод\w+|жоқ"
    r"|отсутств\w+|καν\w+|καμ[ίι]\w+|χωρίς|لا|بلا|بدون|غير|هیچ\w*|ללא|אין|नहीं|নেই|இல்லை"
    r"|[knsb]\W{1,2}[aodv]|n[ad]|н/д|un(?:defin|bestimm)\w+|ind[eé]fini\w*|невизнач\w+|неопредел\w+)\b"
    r"|[无無沒没未不없]|なし|ない|ません|ไม่"
)
_LOADING = r"load|l[aä]d|ład|ch?ar[gi]|carreg|nač[ií]t|yükl|груз|вантаж|読み?込|ロード|加载|載入|로딩"

# Some markers are words too. Each has the pattern of the short texts that it may then translate.
_ENGLISH_WORDS = {"None": _NOTHING, "undefined": _NOTHING, "Loading...": _LOADING, "Loading…": _LOADING}
_WORDS = {
    **_ENGLISH_WORDS,
    **dict.fromkeys(("null", "NULL", "nil"), _ZERO),
    **dict.fromkeys(("NA", "N/A", "n/a"), _NOTHING),
    "NaN": r"not a number|keine zahl|pas un nombre|no es un número|не число|非数",
}
# In these languages `nan` is a preposition or an article.
_LANGUAGES_WITH_NAN = ("ht", "gd")
_CODES = ("nan", "NAN", "<NA>", "NaT", "\\N", "(null)", "<null>", "<nil>", "<None>", "[object Object]")
# People and their tools write these where a translation is still to come. Where "todo" is a word, it may be one.
_REMINDERS = ("TODO", "TBD", "FIXME", "__STRING_NOT_TRANSLATED__", "__NOT_TRANSLATED__", "__MISSING_TRANSLATION__")
_REMINDER = lazy_pattern(rf"[\[(<]*({'|'.join(_REMINDERS)})(?:[-:_ ]+(?i:translat)\w*)?[\])>]*")
_LANGUAGES_WITH_TODO = ("es", "gl", "pt")
_MARKER = lazy_pattern(rf"\s*(?:{'|'.join(map(re.escape, [*_CODES, *_WORDS]))}|{CELL_ERROR.pattern})\s*")


def is_marker(text: str) -> bool:
    """Tell whether a text is only what a data tool or a spreadsheet writes for a missing value."""
    return _MARKER.fullmatch(text) is not None


def without_markers(texts: Sequence[str], source: str | None, target_language: str | None) -> list[str]:
    """Give a segment's translations with a blank for each marker that cannot translate its source.

    Without a source, the other translations show what the text means.
    """
    others = [text.strip() for text in texts if text.strip() and not is_marker(text)]
    language = primary_language(target_language)
    return [
        "" if is_marker(text) and not _may_translate(text.strip(), (source or "").strip(), others, language) else text
        for text in texts
    ]


def is_missing(text: str, source: str | None, others: Sequence[str], target_language: str | None) -> bool:
    """Tell whether a `text` in a person's file only holds the place of a translation, beside the `others` there."""
    text = text.strip()
    source = (source or "").strip()
    reminder = _REMINDER.fullmatch(text)
    if reminder and reminder[1] not in source.upper().replace(":", " ").split() and text not in (source, *others):
        may_be_word = text == "TODO" and primary_language(target_language) in (None, *_LANGUAGES_WITH_TODO)
        return not (may_be_word and source.isupper())
    return is_marker(text) and not without_markers([text, *others], source, target_language)[0]


def blanking_markers(dataset: Dataset, target_language: str | None) -> Dataset:
    """Give the dataset with `without_markers` applied to every segment that no person has signed off."""

    def segments() -> Iterator[Segment]:
        for segment in dataset.segments():
            if segment.protected or not any(map(_MARKER.fullmatch, segment.texts)):
                yield segment
            else:
                yield replace(segment, texts=without_markers(segment.texts, segment.source, target_language))

    return replace(dataset, segments=segments)


def _may_translate(marker: str, source: str, others: Sequence[str], language: str | None) -> bool:
    if CELL_ERROR.fullmatch(marker):
        # Spreadsheets translate the names of their errors, but a failed source cell makes its row fail too.
        return is_marker(source) and not others
    if _bare(marker) == _bare(source):
        return True
    witnesses = [text for text in ([source] if source else others) if _is_short(text)]
    if marker == "nan" and language in _LANGUAGES_WITH_NAN:
        return bool(witnesses)
    if marker not in _WORDS or (marker in _ENGLISH_WORDS and language not in (None, "en")):
        return False
    if not source and not others:
        # Nothing shows what the text means, so the spelling decides: only tools write these two.
        return marker not in ("NaN", "NULL")
    is_confirmed = _bare(marker) in map(_bare, others)
    return any(is_confirmed or re.search(_WORDS[marker], text, re.IGNORECASE) for text in witnesses)


def _bare(text: str) -> str:
    return text.casefold().strip(" .…:()")


def _is_short(text: str) -> bool:
    size = len(text.encode(errors="replace"))
    return size <= MAX_BYTES_BEHIND_MARKER and len(text.split()) <= MAX_WORDS_BEHIND_MARKER

"""The terms that a hand-kept cell of a glossary may mean: without its notes, and each of its synonyms.

Any cell may also be meant to the letter, so it is always its own first reading.
"""

import re
from collections.abc import Iterable

from sysselect.formats.delimited import column_key
from sysselect.formats.status_words import StatusKind, status_kind

# A longer stretch between two separators is a clause, and no synonym.
MAX_SYNONYM_WORDS = 5
# A shorter word beside a bare slash or a comma is part of the term, as in km/h and Smith, Inc.
MIN_SYNONYM_LETTERS = 4

_OUTSIDE_BRACKETS = r"(?![^(\[{]*[)\]}])"
_LIST_MARK = re.compile(rf"[;|\n]{_OUTSIDE_BRACKETS}")
_SPACED_SLASH = re.compile(rf" / {_OUTSIDE_BRACKETS}")
_SLASH = re.compile(rf"/{_OUTSIDE_BRACKETS}")
_COMMA = re.compile(rf",(?! ?(?i:inc|ltd|llc|corp|co|gmbh|s\.a)\.?\s*(?:,|$)){_OUTSIDE_BRACKETS}")
_OR = re.compile(rf" (?:or|oder|ou|oppure|lub|или) {_OUTSIDE_BRACKETS}")
_SHORT_TERM = re.compile(r"[^\W\u0e00-\uffff]+(?:[ -]\w+)?")
"""One or two words, which leave no room for an "or", in a script that has spaces."""
_SLASHED_WORDS = re.compile(r"(?:[^\W\d_][a-zà-ÿа-я]{2,}(?:/|$)){2,}")
_COUNTERPARTS = re.compile(
    r"(?i)read/write|input/output|import/export|date/time|client/server|start/stop|play/pause|show/hide|open/close"
    r"|copy/paste|undo/redo|send/receive|add/remove|true/false|male/female|audio/video|upload/download|buy/sell"
    r"|(?:en|de|dis|un)?(\w{3,})/(?:de|dis|un)\1"
)
"""Words around a slash that make one term together, and are no synonyms."""
_ONE_WORD = re.compile(r"[^\W\d_\u0e00-\uffff]+")
_ENTITY = re.compile(r"&#?\w+;")

_ARTICLE = "(?:der|die|das|de|het|le|la|les|el|los|las|il|lo|the)"
_GENDER = r"(?:[mfn]|n[mf]|nt|masc|fem|neut|[мж]|ср)"
_GRAMMAR = re.compile(
    rf"\s[(\[{{](?:{_ARTICLE}|{_GENDER}\.?)[)\]}}]|(?:,\s*(?:{_ARTICLE}|{_GENDER}\.?)|\s{_GENDER}\.)(?=\s*(?:,|$))"
)
"""The gender that a dictionary gives after a noun."""
_TAIL = re.compile(r"(?: [mfn]|(?:/|, ?)-[a-zà-ÿ]{0,5})+$|, (?:not|nicht|pas|non|не):? .+")
"""A bare gender, an ending or a warning after a translation. It is too unsure a sign to shorten a ban."""
_NO_TARGET = re.compile(r"(?i)[-–—?]+|tb[acd]")
_FIRST_ARTICLE = re.compile(rf"^(?:{_ARTICLE} |l['’])")
_NOTE = re.compile(r"(?<!\S)[(\[]([^()\[\]]+)[)\]](?![^\s,])|（([^（）]+)）$")
_ABBREVIATION = re.compile(r"\s\([A-Z]{2,}\)$")
_ENDING = re.compile(r"(?<=[^\W\d_]{3})\(-?[a-zà-ÿа-я]{1,5}\)(?!\w)")
# In some set phrases, "to" is no sign of an infinitive.
_INFINITIVE = re.compile(
    r"^[Tt]o (?=[a-z])(?!(?:the|an?|my|your|be|do|go|whom|and|top|bottom)\b|(?:date|scale|order|hand)$)|, to$"
)
_PLAIN = re.compile(rf"(?![Tt]o |{_ARTICLE} )[\w -]*")
"""A cell with no other reading. Most are such, and a large glossary loads far sooner for knowing it."""


def source_readings(cell: str, target: str, language: str | None) -> list[str]:
    """Give the terms that a source `cell` in a `language` may mean, beside the `target` cell of its row."""
    if _PLAIN.fullmatch(cell):
        return [cell] if cell else []
    terms = [each for term in _synonyms(cell, target) for each in _phrases(term, target) or [term]]
    return _readings(cell, (_headword(each, language) for each in terms))


def target_readings(cell: str, source: str, language: str | None) -> list[str]:
    """Give the right translations that a `cell` may mean.

    One reading too many only lets a translation pass here, while in a source it would ask for a term. So more
    separators count, unless the `source` cell has them too, as Yes/No has.
    """
    if _PLAIN.fullmatch(cell) and not _TAIL.search(cell) and not _OR.search(cell):
        return [cell] if cell else []
    terms = [_GRAMMAR.sub("", each) for each in _synonyms(cell, source)]
    if not _TAIL.search(source):
        joined = [term.replace("/-", "") for term in terms if "/-" in term and _TAIL.search(term)]
        terms = [_TAIL.sub("", term) for term in terms + joined]
    for separator in (_SLASH, _COMMA, _OR) if _SHORT_TERM.fullmatch(source) else (_SLASH, _COMMA):
        if not separator.search(source):
            terms = [each for term in terms for each in _if_alike(separator.split(term)) or [term]]
    terms = [_headword(term, language) for term in terms if _NOTE.search(source) or not _is_rejected(term)]
    return _readings(cell, [*terms, *(_FIRST_ARTICLE.sub("", term) for term in terms)])


def sure_readings(cell: str) -> list[str]:
    """Give the terms that a source `cell` surely means, as a ban needs. A note may name one sense, so it stays."""
    return _readings(cell, (_ABBREVIATION.sub("", each) for each in _listed(cell)))


def banned_readings(cell: str) -> list[str]:
    """Give the terms that a `cell` surely forbids. In Datei(en) or he/she, the marks may be just what is wrong."""
    return _readings(cell, (_GRAMMAR.sub("", each) for each in _listed(cell)))


def banned_list(cell: str) -> list[str]:
    """Give the terms in a `cell` that holds a list of forbidden ones, which commas separate too."""
    terms = (term.strip() for each in _LIST_MARK.split(cell) for term in _COMMA.split(_GRAMMAR.sub("", each.strip())))
    return list(filter(None, terms))


def says_to_keep(target: str, source: str) -> bool:
    """Tell whether a `target` cell says not to translate the `source`. Software has "read-only" as a real term."""
    is_status = status_kind(target) == StatusKind.KEPT and column_key(target) != "readonly"
    return is_status and status_kind(source) != StatusKind.KEPT and not _is_acronym(target, source)


def awaits_translation(target: str, source: str) -> bool:
    """Tell whether a `target` cell only holds the place of a translation, as TBD or a dash does."""
    return bool(_NO_TARGET.fullmatch(target)) and target != source and not _is_acronym(target, source)


def drops_note(reading: str, source: str, target: str) -> bool:
    """Tell whether a `reading` of the `target` lacks a note that translates the `source` cell's, as in price (net)."""
    cells = (_ABBREVIATION.sub("", source), _GRAMMAR.sub("", target))
    return all(map(_NOTE.search, cells)) and not _NOTE.search(reading)


def shares_marks(source: str, target: str) -> bool:
    """Tell whether two cells have the same kind of mark, which suggests that a text with one needs the other."""
    return any(mark in source and mark in target for mark in "([;|")


def _readings(cell: str, terms: Iterable[str]) -> list[str]:
    words = (" ".join(term.split()) for term in terms if term != cell and any(map(str.isalpha, term)))
    return list(dict.fromkeys([cell, *words])) if cell else []


def _listed(cell: str) -> list[str]:
    """Cut a cell at its semicolons, bars and line breaks, unless it is a sentence or markup."""
    terms = [each.strip() for each in _LIST_MARK.split(cell)]
    if len(terms) == 1 or _ENTITY.search(cell):
        return [cell]
    return terms if all(len(_NOTE.sub("", term).split()) <= MAX_SYNONYM_WORDS for term in terms) else [cell]


def _synonyms(cell: str, other: str) -> list[str]:
    """Cut a cell at a slash between spaces too, unless the `other` cell of its row has a slash, as in On / Off."""
    terms = _listed(cell)
    return terms if "/" in other else [each.strip() for term in terms for each in _SPACED_SLASH.split(term)]


def _phrases(cell: str, target: str) -> list[str]:
    """Give the phrases between a source cell's commas or slashes, if the `target` is too short to translate them all.

    Single words are less sure: read/write is one term, and so is "folder, shared". They count only around a slash, and
    beside a target that is one plain word.
    """
    if _SLASHED_WORDS.fullmatch(cell) and _ONE_WORD.fullmatch(target) and not target.isupper():
        return [] if _COUNTERPARTS.fullmatch(cell) else cell.split("/")
    phrases = _if_alike([each for term in _COMMA.split(cell) for each in _SLASH.split(term)])
    fewest_words = max(2, len(re.findall(r"\w+", target)))
    has_separator = re.search("[,/，、]", target)
    return phrases if not has_separator and all(len(each.split()) >= fewest_words for each in phrases) else []


def _is_acronym(target: str, source: str) -> bool:
    return column_key(target) == "".join(word[0] for word in re.findall(r"\w+", source.casefold()))


def _if_alike(pieces: list[str]) -> list[str]:
    """Give some pieces of a cell if they look like synonyms: whole words, no acronyms, and with one kind of initial."""
    terms = [piece.strip() for piece in pieces]
    are_words = all(
        len(term) >= MIN_SYNONYM_LETTERS
        and len(term.split()) <= MAX_SYNONYM_WORDS
        and term[0].isalpha()
        and not (term.isupper() or term.endswith("-"))
        for term in terms
    )
    return terms if are_words and len({term[0].isupper() for term in terms}) == 1 else []


def _is_rejected(term: str) -> bool:
    """Tell whether a note such as (deprecated) speaks against a term."""
    return any(status_kind(note[0]) == StatusKind.REJECTED for note in _NOTE.finditer(term))


def _headword(term: str, language: str | None) -> str:
    """Take off a term its notes, its optional endings and the "to" of an English infinitive."""
    term = _NOTE.sub("", _ENDING.sub("", _GRAMMAR.sub("", term))).strip()
    return _INFINITIVE.sub("", term) if language in ("en", None) else term

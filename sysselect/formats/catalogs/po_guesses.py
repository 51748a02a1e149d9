"""The guesses of `msgmerge --previous`: fuzzy translations of an older source, which a person may have corrected."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import polib

from sysselect.formats.catalogs.model import ONLY, Entry, Key, Outcome, Shape, Status
from sysselect.formats.catalogs.plurals import GENERAL
from sysselect.formats.catalogs.po_syntax import PREVIOUS, WIDTH, joined

_FIELD = re.compile(r'(?m)^(msgctxt|msgid|msgid_plural)((?:\s+".*")+)')


def mark_drafts(entries: Sequence[Entry]) -> None:
    """Make a draft of each guess among a file's `entries` if its older source stands there with another text.

    A guess counts as no text under its own key, so one whose plural source alone has changed is a draft too.
    """
    guesses = [(_previous_key(each), each) for each in entries if each.status is Status.GUESSED and not each.is_blank]
    texts: defaultdict[Key, set[str]] = defaultdict(set)
    for entry in entries:
        texts[entry.key].add("" if entry.status is Status.GUESSED else _first_text(entry))
    for key, guess in guesses:
        texts[key].add(_first_text(guess))
    for key, guess in guesses:
        if len(texts[key]) > 1:
            guess.status = Status.UNFINISHED


def obsolete_guesses(outcomes: Iterable[Outcome], taken: Collection[Key]) -> Iterator[str]:
    """Give the guesses that the `outcomes` replace as obsolete entries, unless their older source's key is `taken`.

    Nothing shows whether a person has corrected such a text, so it is not dropped.
    """
    seen = set(taken)
    for outcome in outcomes:
        for guess in (outcome.place, *outcome.others):
            is_replaced = guess.status is Status.GUESSED and not guess.is_blank and guess.forms != outcome.texts
            if is_replaced and (key := _previous_key(guess)) not in seen and key[-1]:
                seen.add(key)
                yield "\n" + _obsolete(guess).__unicode__(WIDTH)


def _previous(guess: Entry) -> dict[str, str]:
    """Give the fields of a guess's older source by their keywords."""
    lines = "".join(line.removeprefix("#|").lstrip() for line in PREVIOUS.findall(guess.lead))
    return {"msgid": ""} | {keyword: joined(strings) for keyword, strings in _FIELD.findall(lines)}


def _previous_key(guess: Entry) -> Key:
    fields = _previous(guess)
    return tuple(fields[keyword] for keyword in ("msgctxt", "msgid") if keyword in fields)


def _first_text(entry: Entry) -> str:
    """Give the one form that msgmerge keeps if a message becomes a plural, or stops being one."""
    return next(iter(entry.forms.values()))


def _obsolete(guess: Entry) -> polib.POEntry:
    message = polib.POEntry(**_previous(guess), flags=["fuzzy"], obsolete=True)
    if guess.shape is Shape.PLURAL:
        message.msgid_plural = message.msgid_plural or guess.sources[GENERAL]
        message.msgstr_plural = {int(form): text for form, text in guess.forms.items()}
    else:
        message.msgid_plural = ""
        message.msgstr = guess.forms[ONLY]
    return message

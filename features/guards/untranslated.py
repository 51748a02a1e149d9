"""Finding candidates that leave a sentence, or a part of one, in the source language where a peer translates it."""

from collections.abc import Sequence

import numpy as np
import regex

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict, marked
from sysselect.features.guards.script import target_scripts
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.languages import UNSPACED_TOKENIZERS
from sysselect.features.text.letters import CAPITALS, DENSE_SCRIPTS, LETTERS, SCRIPT
from sysselect.features.text.placeholders import LITERAL, PLACEHOLDER
from sysselect.features.text.scripts import count_letters_in, letters_in
from sysselect.features.text.sentences import split_sentences
from sysselect.features.text.words import words_of

# A candidate gets a closer look if it has so many more letters in copied words than the peer with the fewest.
MIN_COPIED_LETTERS = 9
# Fewer words than this are a term or a name, which may rightly stay.
MIN_WORDS = 3
# So many will do in a whole sentence that is left letter for letter.
MIN_WORDS_VERBATIM = 2
# With this share of a sentence's words it is half translated, and with that share of enough words not at all.
HALF = 0.5
WHOLE = 0.8
MIN_SURE_WORDS = 4
# Related languages share words, so the peers must show that the sentence can do with far fewer.
MAX_PEER_SHARE = 0.25
MIN_TRANSLATING_PEERS = 0.25

_DENSE = "\u3040-\u30ff\u4e00-\u9fff"
_WORD = lazy_pattern(rf"[{_DENSE}]{{2}}|[^\W\d_{_DENSE}]{{2,}}")
# Quotations and code may rightly stay in their language.
_QUOTED = lazy_pattern(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|<code>.*?</code>")
# A title or a program's message is short, and lacks the closing punctuation of quoted speech.
_CITED = lazy_pattern(r"[\"“„«「]\s?(\w[^\"“”„«»「」]{0,60}\w)\s?[\"”“»」]")
# A translation may give the original of a name in brackets or quotes.
_GLOSS = lazy_pattern(r"[(（\[\"“„«「《][^()（）\[\]\"“”„«»「」《》]*+[)）\]\"”“»」》]")
_NOT_LATIN = regex.compile(r"[\p{L}--[\p{Latin}\p{Common}]]{2,}", regex.VERSION1)


def _copied_letters(analysis: Analysis) -> FloatArray:
    """Count each candidate's letters in words of the source, other than capitalised words, which may be names."""
    kinds = analysis.candidates.type_kinds
    letters = kinds[:, LETTERS].sum(axis=1) + 2 * kinds[:, DENSE_SCRIPTS].sum(axis=1)
    is_name = (kinds[:, CAPITALS] > 0) & (kinds[:, CAPITALS] < letters)
    # Words of two letters, such as "in", are the same in many languages by chance.
    letters[is_name | (letters == 2)] = 0
    copied = analysis.copied
    if analysis.settings.tokenizer not in UNSPACED_TOKENIZERS:
        # Such a tokeniser does not find the words of a Chinese or Japanese source.
        copied = copied | (kinds[:, [SCRIPT["CJK"], SCRIPT["KANA"]]].sum(axis=1) > 0)[analysis.slot_types]
    return analysis.slots[0].totals(letters[analysis.slot_types] * copied)


def _ordinary_words(sentence: str) -> set[str]:
    """Give the words of a sentence that a translation would not keep."""
    pieces = PLACEHOLDER.sub(" ", sentence).split()
    words = _WORD.findall(" ".join(piece for piece in pieces if piece.isalpha() or not LITERAL.fullmatch(piece[:200])))
    if sentence.isupper():
        return set(words)
    return {word for word in words if word == word.lower()}


def _shares_kept(words: set[str], texts: Sequence[str]) -> list[float]:
    if all(word >= _DENSE[0] for word in words):
        return [sum(word in text for word in words) / len(words) for text in texts]
    shares = []
    for text in texts:
        # Splitting a text is slow, and most have too few of the words even within other words.
        kept = {word for word in words if word in text}
        if len(kept) > MAX_PEER_SHARE * len(words):
            kept.intersection_update(_WORD.findall(text))
        shares.append(len(kept) / len(words))
    return shares


def _has_alien_word(text: str, scripts: Sequence[str]) -> bool:
    """Tell whether a text has a word in a script that is neither Latin nor one of the target's."""
    runs = _NOT_LATIN.findall(_GLOSS.sub(" ", text))
    foreign = [run for run in runs if not any(letters_in(run, script) for script in scripts)]
    # Handles and addresses are no words.
    return any(run in "".join(words_of(text)) for run in foreign)


def _with_alien_words(inspection: Inspection) -> BoolArray:
    """Mark the candidates that have a word in the source's script or a third one, where a peer has none."""
    corpus = inspection.analysis.corpus
    texts = inspection.analysis.candidates
    scripts = target_scripts(inspection) or (("Latn",) if inspection.norms.script == SCRIPT["LATIN"] else ())
    if not scripts:
        return np.zeros(len(corpus.plain), bool)
    others = texts.letters - texts.kinds[:, SCRIPT["LATIN"]]
    for script in set(scripts) - {"Latn"}:
        others = others - count_letters_in(texts.characters, script)
    is_alien = others > 0
    for candidate in marked(is_alien):
        is_alien[candidate] = _has_alien_word(corpus.plain[candidate], scripts)
    return is_alien & corpus.greatest(inspection.peers() & ~is_alien)


def without_citations(sentence: str, peers: Sequence[str]) -> str:
    """Take out of a sentence each short quotation that most of the peers keep word for word."""
    for cited in _CITED.findall(sentence):
        is_part = len(_WORD.findall(sentence.replace(cited, " "))) >= MIN_WORDS
        if is_part and 2 * sum(cited in peer for peer in peers) > len(peers):
            sentence = sentence.replace(cited, " ")
    return sentence


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    copied = _copied_letters(analysis)
    peers = inspection.peers()
    fewest = corpus.least(np.where(peers, copied, np.inf))
    suspects = (inspection.faults == 0) & (copied >= fewest + MIN_COPIED_LETTERS)
    for segment in np.unique(corpus.segment[suspects]).tolist():
        members = np.array(corpus.candidates_of(segment))
        _inspect(inspection, segment, members[suspects[members]].tolist(), members[peers[members]].tolist(), verdict)
    verdict.lapses[_with_alien_words(inspection)] += 1
    return verdict


def _inspect(inspection: Inspection, segment: int, suspects: list[int], peers: list[int], verdict: Verdict) -> None:
    corpus = inspection.analysis.corpus
    texts = [corpus.plain[suspect] for suspect in suspects]
    peer_texts = [corpus.plain[peer] for peer in peers]
    for sentence in split_sentences(inspection.analysis.sources.plain[segment], inspection.source_language):
        words = _ordinary_words(without_citations(sentence, peer_texts))
        is_closed = sentence.rstrip().endswith(tuple(".!?"))
        if len(words) < (MIN_WORDS_VERBATIM if is_closed else MIN_WORDS):
            continue
        shares = _shares_kept(words, texts)
        if max(shares) < HALF:
            continue
        in_peers = _shares_kept(words, peer_texts)
        if sum(share <= MAX_PEER_SHARE for share in in_peers) < MIN_TRANSLATING_PEERS * len(peers):
            continue
        is_prose = len(_ordinary_words(_QUOTED.sub(" ", sentence))) >= MIN_SURE_WORDS
        for suspect, text, share in zip(suspects, texts, shares, strict=True):
            verdict.lapses[suspect] += (share >= HALF and share * len(words) >= MIN_WORDS) or sentence.strip() in text
            verdict.faulty[suspect] |= is_prose and share >= WHOLE


UNTRANSLATED = Guard(Fault.UNTRANSLATED, _find, needs_source=True)

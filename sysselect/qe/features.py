"""The features of each (block, system) pair of a chunk. Their names start with the name of their set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from sysselect.features.arrays import FloatArray, KeyArray, first_maxima, offsets_of, ratio
from sysselect.features.discourse import discourse_counts
from sysselect.features.documents.agreement import Translations
from sysselect.features.documents.cohesion import content_words, lsa_cohesion, repetition
from sysselect.features.documents.quest import QuestResources
from sysselect.features.groups.base import Columns, in_odd_half
from sysselect.features.groups.errors import MAX_WORDS
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.ngrams import WORD_ORDERS, ngram_totals
from sysselect.features.metrics.ter import ter_edits
from sysselect.features.parsing import is_noun, load_parser, tagged_words
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer
from sysselect.features.text.lemmas import base_forms, has_lemmas
from sysselect.features.text.sentences import split_sentences
from sysselect.features.text.tokenizers import tokenize

SETS = (BASELINE, COHESION, LSA, PSEUDO, CONSENSUS, DISCOURSE) = (
    "baseline", "lc", "lsa", "pseudo", "consensus", "discourse"
)  # fmt: skip
DISCOURSE_LANGUAGE = "en"
# A pseudo-reference that has no vote is farther than any that has, but nearer than the candidate itself.
NO_VOTE = -1e9


@dataclass(frozen=True)
class QeState:
    """What the features were fitted to."""

    sets: Sequence[str]
    resources: Sequence[QuestResources]
    """One from the user's corpus, or those of the even and the odd half of the training text."""
    odd_keys: KeyArray
    ranking: Sequence[str]
    """The systems, best first on the training data. The best is the pseudo-reference."""
    judge_ranges: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The usual scores of each judge that is a feature. Nothing here says how to reach one."""


@dataclass(frozen=True)
class _Side:
    """The source or the target side of the documents."""

    name: str
    language: str | None
    parser: str | None
    parser_option: str


def _sides(settings: Settings) -> tuple[_Side, _Side]:
    return (
        _Side("source", settings.source_language, settings.source_parser, "--source-parser"),
        _Side("target", settings.target_language, settings.parser, "--parser"),
    )


def set_of(feature: str) -> str:
    """Name the set that a feature belongs to."""
    return feature.partition(".")[0]


def left_out(sets: Sequence[str], settings: Settings, systems: int) -> list[str]:
    """List the features of some sets that these settings and so many systems cannot have, each with its reason."""
    notes = [f"{name} (it needs two systems)" for name in (PSEUDO, CONSENSUS) if name in sets and systems < 2]
    for side in _sides(settings):
        if COHESION in sets and not has_lemmas(side.language):
            reason = f"no lemmas for {side.language}" if side.language else "it needs -l"
            notes.append(f"{COHESION}.{side.name}-lemmas ({reason})")
        if COHESION in sets and not side.parser:
            notes.append(f"{COHESION}.{side.name}-nouns (it needs {side.parser_option})")
        if DISCOURSE in sets and side.language != DISCOURSE_LANGUAGE:
            reason = "English only" if side.language else "English only; it needs -l"
            notes.append(f"{DISCOURSE}.{side.name}-* ({reason})")
    return notes


def _prefixed(prefix: str, columns: Columns) -> Columns:
    return {f"{prefix}{name}": values for name, values in columns.items()}


def _baseline(translations: Translations, state: QeState) -> Columns:
    """Average QuEst's features over each translation, from the resources that have not seen the segment."""
    analysis = translations.pool.analysis
    segment = analysis.corpus.segment
    words = analysis.slots[0]
    tables = []
    for resources in state.resources:
        source = {name: values[segment] for name, values in resources.source_features(analysis.sources).items()}
        target = resources.target_features(analysis.candidates, words.totals(~words.repeated))
        tables.append(_prefixed("source-", source) | _prefixed("target-", target))
    by_even = np.column_stack(list(tables[0].values()))
    by_odd = np.column_stack(list(tables[-1].values()))
    values = np.where(in_odd_half(analysis, state.odd_keys)[segment, None], by_even, by_odd)
    return dict(zip(tables[0], translations.means(values, np.ones(len(values))).T, strict=True))


def _against(translations: Translations, merits: FloatArray) -> Columns:
    """Give each translation's BLEU and TER, with each candidate set against the other whose pair has most merit."""
    analysis = translations.pool.analysis
    tokens = analysis.candidates.tokens
    pairs = analysis.pairs
    chosen = first_maxima(np.where(pairs.hypothesis == pairs.reference, -np.inf, merits), pairs.rows)
    others = pairs.reference[chosen]
    lengths = tokens.lengths
    bleu = np.column_stack(
        [lengths, lengths[others], analysis.ngrams.matches[chosen], ngram_totals(lengths, WORD_ORDERS)]
    )
    edits = ter_edits(tokens.head(MAX_WORDS), np.arange(len(tokens)), others)
    ter = ratio(*translations.sums(np.column_stack([edits, lengths[others]])).T)
    return {"bleu": smoothed_bleu(translations.sums(bleu)), "ter": ter}


def _pseudo(translations: Translations, state: QeState) -> Columns:
    """Compare with the best system, which is itself set against the runner-up."""
    analysis = translations.pool.analysis
    merits = analysis.corpus.by_system({name: -rank for rank, name in enumerate(state.ranking)}, -len(state.ranking))
    return _against(translations, merits[analysis.pairs.reference])


def _consensus(translations: Translations) -> Columns:
    """Compare with all the other systems. Of several references TER takes the closest, found by edit distance."""
    pool = translations.pool
    pairs = pool.analysis.pairs
    distances = pair_distances(pool.analysis.candidates.tokens.head(MAX_WORDS), pairs)
    mean_edits = pairs.mean(distances.astype(float), pool.pair_votes) / pool.usual_words
    columns = translations.agreement() | {
        "ter": _against(translations, np.where(pool.pair_votes > 0, -distances, NO_VOTE))["ter"],
        "mean-wer": translations.means(mean_edits[:, None], pool.usual_words)[:, 0],
    }
    bleu, wer = translations.block_means(np.column_stack([columns["mean-bleu"], columns["mean-wer"]])).T
    return columns | {"document-bleu": bleu, "document-wer": wer}


def _of_documents(documents: Sequence[Sequence[str]], side: _Side, sets: Sequence[str]) -> Columns:
    """Give the cohesion and discourse features of one side's documents, each of which is a list of segments."""
    language = side.language
    split = [[sentence for text in texts for sentence in split_sentences(text, language)] for texts in documents]
    sentences = [sentence for own in split for sentence in own]
    tokens = tokenize(sentences, default_tokenizer(language))
    tagged = None
    if side.parser and COHESION in sets:
        tagged = tagged_words(load_parser(side.parser, language), sentences, language)
    rows = []
    for first, last in pairwise(offsets_of(map(len, split))):
        words = [tokens.words(sentence) for sentence in range(first, last)]
        row = {}
        if COHESION in sets:
            content = content_words([word for sentence in words for word in sentence])
            row[f"{COHESION}.{side.name}-words"] = repetition(content)
            if has_lemmas(language):
                row[f"{COHESION}.{side.name}-lemmas"] = repetition(base_forms(content, language))
        if tagged:
            nouns = [word.lower() for sentence in tagged[first:last] for word, tag in sentence if is_noun(tag)]
            row[f"{COHESION}.{side.name}-nouns"] = repetition(nouns)
        if LSA in sets:
            row[f"{LSA}.{side.name}-adjacent"], row[f"{LSA}.{side.name}-all"] = lsa_cohesion(words, language)
        if DISCOURSE in sets and language == DISCOURSE_LANGUAGE:
            counts = discourse_counts(sentences[first:last])
            row |= {f"{DISCOURSE}.{side.name}-{name}": count for name, count in counts.items()}
        rows.append(row)
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def block_features(translations: Translations, state: QeState) -> Columns:
    """Give each translation the features of a state's sets; NaN where one is undefined, as LSA is for one sentence."""
    corpus = translations.pool.corpus
    columns = Columns()
    for name in state.sets:
        if name == BASELINE:
            columns |= _prefixed(f"{name}.", _baseline(translations, state))
        elif name == PSEUDO and len(corpus.names) > 1:
            columns |= _prefixed(f"{name}.", _pseudo(translations, state))
        elif name == CONSENSUS and len(corpus.names) > 1:
            columns |= _prefixed(f"{name}.", _consensus(translations))

    source, target = _sides(translations.pool.analysis.settings)
    sources = [(corpus.sources or ())[first:last] for first, last in pairwise(corpus.blocks)]
    columns |= {
        name: values[translations.blocks] for name, values in _of_documents(sources, source, state.sets).items()
    }
    targets: list[list[str]] = [[] for _ in range(len(translations))]
    for translation, text in zip(translations.of_candidate.tolist(), corpus.plain, strict=True):
        targets[translation].append(text)
    return columns | _of_documents(targets, target, state.sets)

"""The features of each (block, system) pair of a chunk. Their names start with the name of their set."""

from collections.abc import Sequence
from dataclasses import dataclass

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
from sysselect.features.text.tokens import tokenize

SETS = ("baseline", "lc", "lsa", "pseudo", "consensus", "discourse")


@dataclass(frozen=True)
class QeState:
    sets: Sequence[str]
    resources: Sequence[QuestResources]
    """One from the user's corpus, or those of the even and the odd half of the training text."""
    odd_keys: KeyArray
    ranking: Sequence[str]
    """The systems, best first on the training data. The best is the pseudo-reference."""


def left_out(sets: Sequence[str], settings: Settings, systems: int) -> list[str]:
    """The features that these languages and resources cannot have, each with its reason."""
    sides = (
        ("source", settings.source_language, settings.source_parser),
        ("target", settings.target_language, settings.parser),
    )
    notes = [f"{name} (it needs two systems)" for name in ("pseudo", "consensus") if name in sets and systems < 2]
    for side, language, parser in sides:
        if "lc" in sets and not has_lemmas(language):
            notes.append(f"lc.{side}-lemmas ({f'no lemmas for {language}' if language else 'it needs -l'})")
        if "lc" in sets and not parser:
            notes.append(f"lc.{side}-nouns (it needs --{'source-' * (side == 'source')}parser)")
        if "discourse" in sets and language != "en":
            notes.append(f"discourse.{side}-* (English only{'' if language else '; it needs -l'})")
    return notes


def _baseline(translations: Translations, state: QeState) -> Columns:
    analysis = translations.pool.analysis
    words, segment = analysis.slots[0], analysis.corpus.segment
    tables = []
    for resources in state.resources:
        table = {
            f"source-{name}": values[segment] for name, values in resources.source_features(analysis.sources).items()
        }
        target = resources.target_features(analysis.candidates, words.totals(~words.repeated))
        tables.append(table | {f"target-{name}": values for name, values in target.items()})
    first, last = (np.column_stack(list(table.values())) for table in (tables[0], tables[-1]))
    values = np.where(in_odd_half(analysis, state.odd_keys)[segment, None], first, last)
    return dict(zip(tables[0], translations.means(values, np.ones(len(values))).T, strict=True))


def _against(translations: Translations, merits: FloatArray) -> Columns:
    """BLEU and TER of each translation, with each candidate against the pair [pair] that has the most merit."""
    analysis = translations.pool.analysis
    tokens, pairs = analysis.candidates.tokens, analysis.pairs
    chosen = first_maxima(np.where(pairs.hypothesis == pairs.reference, -np.inf, merits), pairs.rows)
    others = pairs.reference[chosen]
    lengths, edits = tokens.lengths, ter_edits(tokens.head(MAX_WORDS), np.arange(len(tokens)), others)
    columns = [lengths, lengths[others], analysis.ngrams.matches[chosen], ngram_totals(lengths, WORD_ORDERS), edits]
    sums = translations.sums(np.column_stack(columns))
    return {"bleu": smoothed_bleu(sums), "ter": ratio(sums[:, -1], sums[:, 1])}


def _pseudo(translations: Translations, state: QeState) -> Columns:
    """Against the best system; the best is itself set against the runner-up."""
    analysis = translations.pool.analysis
    merits = analysis.corpus.by_system({name: -rank for rank, name in enumerate(state.ranking)}, -len(state.ranking))
    return _against(translations, merits[analysis.pairs.reference])


def _consensus(translations: Translations) -> Columns:
    """Against all the other systems. With several references TER takes the closest, found here by edit distance."""
    pool = translations.pool
    tokens, pairs = pool.analysis.candidates.tokens.head(MAX_WORDS), pool.analysis.pairs
    distances = pair_distances(tokens, pairs)
    mean_edits = pairs.mean(distances * 1.0, pool.pair_votes) / pool.usual_words
    columns = translations.agreement() | {
        "ter": _against(translations, np.where(pool.pair_votes > 0, -distances, -1e9))["ter"],
        "mean-wer": translations.means(mean_edits[:, None], pool.usual_words)[:, 0],
    }
    means = translations.block_means(np.column_stack([columns["mean-bleu"], columns["mean-wer"]]))
    return columns | {"document-bleu": means[:, 0], "document-wer": means[:, 1]}


def _of_documents(
    documents: Sequence[Sequence[str]], side: str, sets: Sequence[str], language: str | None, parser: str | None
) -> Columns:
    """Cohesion and discourse features [document], for documents given as their segments."""
    sentences = [[each for text in texts for each in split_sentences(text, language)] for texts in documents]
    flat, bounds = [each for own in sentences for each in own], offsets_of(map(len, sentences))
    tokens = tokenize(flat, default_tokenizer(language))
    tagged = tagged_words(load_parser(parser, language), flat, language) if parser and "lc" in sets else None
    rows = []
    for number, own in enumerate(sentences):
        span, row = range(bounds[number], bounds[number + 1]), {}
        words = [tokens.words(sentence) for sentence in span]
        if "lc" in sets:
            content = content_words([word for each in words for word in each])
            row[f"lc.{side}-words"] = repetition(content)
            if has_lemmas(language):
                row[f"lc.{side}-lemmas"] = repetition(base_forms(content, language))
            if tagged:
                row[f"lc.{side}-nouns"] = repetition(
                    [word.lower() for at in span for word, tag in tagged[at] if is_noun(tag)]
                )
        if "lsa" in sets:
            row[f"lsa.{side}-adjacent"], row[f"lsa.{side}-all"] = lsa_cohesion(words, language)
        if "discourse" in sets and language == "en":
            row |= {f"discourse.{side}-{name}": count for name, count in discourse_counts(own).items()}
        rows.append(row)
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def block_features(translations: Translations, state: QeState) -> Columns:
    """[translation]; NaN where a feature is undefined, as LSA is for a single sentence."""
    corpus, settings = translations.pool.analysis.corpus, translations.pool.analysis.settings
    groups = {"baseline": lambda: _baseline(translations, state)}
    if len(corpus.names) > 1:
        groups |= {"pseudo": lambda: _pseudo(translations, state), "consensus": lambda: _consensus(translations)}
    columns = {f"{s}.{name}": values for s in state.sets if s in groups for name, values in groups[s]().items()}

    sources = [
        (corpus.sources or ())[first:last] for first, last in zip(corpus.blocks, corpus.blocks[1:], strict=False)
    ]
    targets: list[list[str]] = [[] for _ in range(len(translations))]
    for translation, text in zip(translations.of_candidate.tolist(), corpus.plain, strict=True):
        targets[translation].append(text)
    of_sources = _of_documents(sources, "source", state.sets, settings.source_language, settings.source_parser)
    columns |= {name: values[translations.blocks] for name, values in of_sources.items()}
    return columns | _of_documents(targets, "target", state.sets, settings.target_language, settings.parser)

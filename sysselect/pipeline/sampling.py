"""The first pass over an input, which checks it and draws the sample that stands for it, and the second."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sysselect.dataset import Dataset, Segment
from sysselect.features.analysis import Analysis
from sysselect.features.corpus import Corpus
from sysselect.features.ensemble import Ensemble, fit_ensemble
from sysselect.features.exceptions import InputError
from sysselect.features.file_cache import change_check
from sysselect.features.guards import Fault, fault_names
from sysselect.features.guards.direction import check_direction
from sysselect.features.guards.glossary_languages import check_glossary
from sysselect.features.pool import Pool, build_pool
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer, language_by_script
from sysselect.features.text.tags import primary_language
from sysselect.model.resources import languages_of, paths_of
from sysselect.pipeline.chunks import Block, Chunk, build_corpus, draw_sample, in_chunks, read_blocks, segments_of
from sysselect.pipeline.cluster import map_on_cluster
from sysselect.pipeline.memory import with_memory_index
from sysselect.pipeline.shift_finder import ShiftFinder
from sysselect.pipeline.shifts import Shifts, first_of_each
from sysselect.pipeline.tasks import Result, Task, map_locally
from sysselect.progress import log, progress


@dataclass(frozen=True)
class SampledInput:
    """An input, with the sample that stands for it."""

    dataset: Dataset
    blocks: list[Block]
    """The sample."""
    lines: int
    """The number of segments in the whole input."""
    analysis: Analysis
    """That of the sample."""
    shifts: Shifts
    check_resources: Callable[[], None]
    """Refuses to go on if an outside resource has changed, since chunks would then be scored by different ones."""
    tuned: Ensemble | None = None
    """The ensemble of the dev set that the model in use was tuned on."""

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, whole: bool = False) -> "SampledInput":
        """Read a dataset once, and settle the settings that were left open. With `whole`, the sample is all of it."""
        check_resources = change_check(paths_of(settings))
        finder = ShiftFinder(dataset.systems, dataset.keyed, dataset.has_cues)
        stream = finder.watch(read_blocks(dataset.segments()))
        if whole:
            blocks = list(stream)
            lines = sum(len(block.segments) for block in blocks)
        else:
            blocks, lines = draw_sample(stream)
        if not lines:
            raise InputError("the input has no segments")
        corpus = build_corpus(blocks, dataset.systems, mend=not settings.verbatim)
        _check_settings(settings, corpus)
        analysis = Analysis(corpus, with_memory_index(_with_languages(settings, dataset, corpus), corpus, whole))
        if settings.guards and lines > 1:
            check_direction(analysis)
        check_glossary(analysis)
        return cls(dataset, blocks, lines, analysis, finder.shifts, check_resources)

    def in_line(self) -> "SampledInput":
        """Give the input without the lines of any system that has slipped, or refuse it if that would not do."""
        shifts = self.shifts
        if not self.settings.guards:
            return self
        if shifts.incurable:
            raise shifts.incurable[0].refusal()
        if not (shifts.of_systems or shifts.unsure):
            return self
        for shift in first_of_each(shifts.of_systems):
            count = sum(len(each.lines) for each in shifts.of_systems if each.name == shift.name)
            log.warning(f"{shift}, so its shifted lines are left out ({count:,} in all)")
        dataset = replace(self.dataset, segments=lambda: shifts.cure(self.dataset.segments()))
        blocks = [replace(block, segments=list(shifts.cure(block.segments, block.first_line))) for block in self.blocks]
        if not shifts.of_systems:
            return replace(self, dataset=dataset, blocks=blocks)
        corpus = build_corpus(blocks, dataset.systems, mend=not self.settings.verbatim)
        return replace(self, dataset=dataset, blocks=blocks, analysis=Analysis(corpus, self.settings))

    @property
    def corpus(self) -> Corpus:
        """The segments of the sample."""
        return self.analysis.corpus

    @property
    def settings(self) -> Settings:
        """The settings, with the languages and the tokeniser filled in."""
        return self.analysis.settings

    @cached_property
    def pool(self) -> Pool:
        """The pool of the sample, whose ensemble serves the whole input.

        A tuned model's own ensemble says what the input is too small to show. Its votes hold as long as the
        engines are the same, since the model's weights were fitted to them.
        """
        tuned = self.tuned
        if tuned and self.lines == 1:
            return build_pool(self.analysis, tuned)
        ensemble, findings = fit_ensemble(self.analysis)
        if tuned and (ensemble.votes.keys(), ensemble.originals) == (tuned.votes.keys(), tuned.originals):
            ensemble = replace(ensemble, votes=tuned.votes)
        if tuned and not ensemble.norms.reliable:
            return build_pool(self.analysis, replace(ensemble, norms=tuned.norms))
        return build_pool(self.analysis, ensemble, findings)

    def warn_about_systems(self) -> None:
        """Tell the user of duplicate and malformed systems."""
        ensemble = self.pool.ensemble
        for name, original in ensemble.originals.items():
            log.warning(f"{name} and {original} have nearly identical outputs, so they share one vote")
        for name, faults in ensemble.faults.items():
            state = "in another language or script" if faults & Fault.LANGUAGE else " and ".join(fault_names(faults))
            log.warning(f"{name} is {state}, so it wins only where no other is sound")

    def map(
        self, function: Callable[[Pool], Result], scheduler: str | None = None
    ) -> Iterator[tuple[list[Segment], Result]]:
        """Make the second pass: give each chunk's segments, in order, with a function's result for their pool.

        The chunks run on this machine, or on the Dask cluster whose `scheduler` is given.
        """
        if self.lines == len(self.corpus) and scheduler is None:
            result = function(self.pool)
            yield self._checked(self.blocks), result
            return
        task = Task(function, self.settings, self.dataset.systems, self.pool.ensemble)
        chunks = in_chunks(read_blocks(self.dataset.segments()))
        results = map_locally(task, chunks) if scheduler is None else map_on_cluster(task, chunks, scheduler)
        with progress("Scoring", self.lines) as advance:
            for chunk, result in results:
                segments = self._checked(chunk)
                yield segments, result
                advance(len(segments))

    def map_in_turn(self, function: Callable[[Pool], Result]) -> Iterator[tuple[list[Segment], Result]]:
        """Do as `map` does, but in the caller's thread, for a slow function that shows its own progress."""
        if self.lines == len(self.corpus):
            yield from self.map(function)
            return
        task = Task(function, self.settings, self.dataset.systems, self.pool.ensemble)
        done = 0
        for chunk in in_chunks(read_blocks(self.dataset.segments())):
            result = task(chunk)
            segments = self._checked(chunk)
            yield segments, result
            done += len(segments)
            log.info(f"Scored {done:,} of {self.lines:,} segments.")

    def _checked(self, chunk: Chunk) -> list[Segment]:
        """List the segments of a chunk that has been scored, unless a resource has changed meanwhile."""
        self.check_resources()
        return segments_of(chunk)


def _with_languages(settings: Settings, dataset: Dataset, corpus: Corpus) -> Settings:
    """Take the languages from the user or the files, else from a model, else from the script; choose the tokeniser."""
    source, target = languages_of(dataset, settings)
    source = source or language_by_script(corpus.sources or ())
    guess = None if target else language_by_script(corpus.plain)
    tokenizer = settings.tokenizer or default_tokenizer(primary_language(target or guess))
    target = target or (_language_of_most(corpus) if guess and corpus.names else guess)
    return replace(
        settings,
        source_language=primary_language(source),
        target_language=primary_language(target),
        source_tag=source,
        target_tag=target,
        tokenizer=tokenizer,
    )


def _language_of_most(corpus: Corpus) -> str | None:
    """Name the language that most systems show by their script. One system's kana must not make the others Japanese."""
    sources = corpus.sources or [""] * len(corpus)
    texts: dict[int, list[str]] = defaultdict(list)
    for text, system, segment in zip(corpus.plain, corpus.systems.tolist(), corpus.segment.tolist(), strict=True):
        if text and text != sources[segment]:
            texts[system].append(text)
    votes = Counter(map(language_by_script, texts.values()))
    return next((language for language, count in votes.items() if 2 * count > votes.total()), None)


def _check_settings(settings: Settings, corpus: Corpus) -> None:
    for name, weight in settings.weights.items():
        if name not in corpus.names:
            raise InputError(f"--weight names {name}, but the systems are {', '.join(corpus.names) or 'unnamed'}")
        if not 0 <= weight < math.inf:
            raise InputError(f"the weight of {name} must be a number of at least 0")
    of_source = {
        "--glossary": settings.glossary,
        "--ibm1": settings.ibm1,
        "--source-parser": settings.source_parser,
        "--placeholder": settings.placeholders,
    }
    for option, given in of_source.items():
        if given and corpus.sources is None:
            raise InputError(f"{option} needs the source (-s)")
    for path in (*settings.lm, *settings.ibm1):
        if not Path(path).is_file():
            raise InputError(f"{path}: there is no such file")

"""The aligned corpus as files give it, one segment at a time, and the choices that go back to files."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol

from sysselect.features.limits import LengthLimit

# Comparing candidates takes time in the square of their length and of their number, so both have a limit.
MAX_CHARACTERS = 100_000
MAX_CANDIDATES = 1_024

DRAFT = "The translation is an unfinished draft; remove this note when you finish it."
"""The doubt about a text that is kept although its file marks it as unfinished."""
COPIED = "The source is copied, and not translated."
"""The doubt about a text that is only its source."""


@dataclass(frozen=True, slots=True)
class Segment:
    """One unit of translation with all its candidates, as they came. It has at least one candidate."""

    texts: Sequence[str]
    systems: Sequence[str] | None = None
    """The system of each text; None where candidates have no identity, as in an n-best list."""
    source: str | None = None
    references: Sequence[str] = ()
    """Empty where the file has no reference for this segment."""
    document: str | None = None
    id: str | None = None
    """What the file calls this segment, where it has a name."""
    scores: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Outside features by name, with a value for each text; NaN where one is missing."""
    protected: bool = False
    """Whether a person signed off or locked its texts, so that one of them must ship exactly as it is."""
    has_gap: bool = False
    """Whether those protected texts lack a sentence that nobody has translated."""
    reviewed: bool = False
    """Whether its one protected text is a reviewer's decision, which the output marks as reviewed."""
    superseded: Sequence[str] = ()
    """The texts that this decision knowingly replaces, which an earlier output may hold as signed off."""
    entry: str | None = None
    """What neighbouring segments share that must all come from one system, as a plural's forms must."""
    limit: LengthLimit | None = None
    """How long its translation may be."""
    remembered: bool = True
    """Whether a translation memory may learn from it: its file does not mark it as unfinished or fuzzy."""
    other_sources: Sequence[str] = ()
    """Wordings of the source whose placeholders a candidate may have instead, as "one file" may stand for "%d file"."""
    finished: bool = False
    """Whether its texts may be a person's, as they are if it is protected too, though nobody signed them off. They are
    not mended, and are flagged only for what breaks a program or a rule of the team's."""
    may_be_engines: bool = False
    """Whether a finished text was only found in an earlier output or in all the engines' files, so that an engine
    may have filled it in. A wrong number or a copy of the source is then flagged too."""
    compiled: bool = False
    """Whether gettext's compiler gets its text. That leaves out a text with doubts, and refuses one that does not start
    and end with the source's line breaks."""
    is_zero_form: bool = False
    """Whether it is a plural's form for zero alone, which may say "no files" where the source has a count."""
    crossed: Collection[str] = ()
    """The systems whose texts may belong to a nearby segment."""
    open_doubts: str = ""
    """The doubts that the file of a kept text has about it, and that nobody has answered."""
    doubted_system: str | None = None
    """The system whose text those doubts were about, if the file says so."""
    passed_over: Mapping[str, str] | None = None
    """The texts that the systems had in the place of a kept one."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the fields in one step. A cluster's client sends every segment, and the usual way is far slower."""
        return Segment, _field_values(self)

    @property
    def names(self) -> Sequence[str]:
        """The candidates' names are their systems or, if they have none, their numbers from 1."""
        return self.systems or [str(number + 1) for number in range(len(self.texts))]

    def only(self, systems: Collection[str]) -> "Segment | None":
        """Give the segment with the candidates of some `systems`, or None if it has none of theirs."""
        names = self.systems or ()
        kept = [at for at, name in enumerate(names) if name in systems]
        if not kept:
            return None
        scores = {name: [values[at] for at in kept] for name, values in self.scores.items()}
        return replace(self, texts=[self.texts[at] for at in kept], systems=[names[at] for at in kept], scores=scores)


_field_values = attrgetter(*(each.name for each in fields(Segment)))


@dataclass(frozen=True)
class Dataset:
    """Segments that can be read any number of times. Either all have a source or a document, or none."""

    segments: Callable[[], Iterator[Segment]]
    systems: tuple[str, ...] = ()
    """Every system's name, sorted; empty where candidates have no identity."""
    source_language: str | None = None
    """A standard tag, with any script and region."""
    target_language: str | None = None
    paths: tuple[Path, ...] = ()
    """Every file that is read, the first system's first."""
    template: "Template | None" = None
    """The document that the segments came from, if its format can be written back."""
    keyed: bool = False
    """Whether the segments are separate strings that were matched by key, so that no clause moves between them."""
    has_cues: bool = False
    """Whether they are subtitles, whose sentences may run over several segments."""
    is_earlier_output: bool = False
    """Whether it is a table of our own choices, whose edited texts are to stay when other systems join it."""

    def only(self, systems: Collection[str]) -> "Dataset":
        """Give the dataset with some of its systems. A segment that has none of them gets a blank candidate."""
        present = tuple(name for name in self.systems if name in systems)

        def narrow(segment: Segment) -> Segment:
            return segment.only(systems) or replace(segment, texts=[""], systems=present[:1], scores={})

        return replace(self, segments=lambda: map(narrow, self.segments()), systems=present)

    def without_markup(self, choice: "Choice") -> "Choice":
        """Give the choice, and its source, as a format shows them that lacks the input's inline markup."""
        if self.template is None:
            return choice
        segment = choice.segment
        source = segment.source and self.template.plain(segment, segment.source)
        text = self.template.plain(segment, choice.text)
        return Choice(replace(segment, source=source), text, choice.system, doubts=choice.doubts)


@dataclass(frozen=True, slots=True)
class Choice:
    """The text that ships for a segment, and the system that it comes from."""

    segment: Segment
    text: str
    system: str | None
    doubts: Sequence[str] = field(default=(), kw_only=True)
    """Why a person should look at it, in plain words. A format that can ask for a review does so if there are any."""


class Template(Protocol):
    """What a reader keeps of its files, for the writer of the same format to fill with the choices."""

    def plain(self, segment: Segment, text: str) -> str:
        """Give a text of this segment as formats without inline markup show it."""

"""Finding a job's two languages among those of a multilingual file, whose units need not all have the same ones."""

from collections.abc import Sequence

from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import primary_language, same_language, script_of, standard_tag
from sysselect.formats.options import Languages
from sysselect.formats.term_languages import closest_tags

UNKNOWN = "und"
"""The tag of a text that is known to be the source, in a language that its file does not name."""

Tags = tuple[str | None, ...]
"""The language of each text of a unit as its file writes it, or None."""


class OtherRegionError(InputError):
    """A file has the job's target language only as another region writes it."""

    def __init__(self, message: str, tag: str) -> None:
        """Take the `message`, and the file's own `tag` for the language."""
        super().__init__(message)
        self.tag = tag


class LanguageChoice:
    """Picks the source and the target of each unit of one file, and sees that all targets are in one language."""

    def __init__(self, file: object, wanted: Languages) -> None:
        """Prepare for a `file`, as messages name it, and the job's `wanted` languages, either of which may be None."""
        self.usual_source: str | None = None
        """The file's own source language, which counts where the job does not say. The first text's by default."""
        self._file = file
        self._wanted = wanted
        self._picked: dict[Tags, tuple[int, int] | None] = {}
        self._targets: set[str] = set()

    def pick(self, tags: Tags) -> tuple[int, int] | None:
        """Give the places of the source and the target among a unit's `tags`, or None if it lacks either."""
        if tags not in self._picked:
            standard = (tag if tag == UNKNOWN else standard_tag(tag) for tag in tags)
            self._picked[tags] = self._pick({place: tag for place, tag in enumerate(standard) if tag})
        return self._picked[tags]

    def refuse_if_unmatched(self) -> None:
        """Refuse a file that has units, of which none had both languages."""
        if self._picked and not any(self._picked.values()):
            present = sorted({tag for tags in self._picked for tag in tags if tag} - {UNKNOWN})
            source, target = (tag or "another language" for tag in self._wanted)
            listing = ", ".join(present) or "not stated"
            message = f"{self._file} has nothing from {source} into {target}; its languages are {listing}"
            if other := _in_other_region(present, self._wanted):
                raise OtherRegionError(message, other)
            raise InputError(message)

    def _pick(self, tags: dict[int, str]) -> tuple[int, int] | None:
        source, target = self._wanted
        self.usual_source = self.usual_source or next(iter(tags.values()), None)
        if target:
            targets = _places_of(target, tags, list(tags), is_source=False)
            others = [place for place in tags if place not in targets]
            sources = others if source is None and len(others) == 1 else self._sources(tags, others)
        else:
            sources = self._sources(tags, list(tags))
            targets = [place for place in tags if place not in sources]
        if not (sources and targets):
            return None
        self._check_targets([tags[place] for place in targets])
        return sources[0], targets[0]

    def _sources(self, tags: dict[int, str], places: Sequence[int]) -> list[int]:
        return _places_of(self._wanted[0] or self.usual_source or UNKNOWN, tags, places, is_source=True)

    def _check_targets(self, tags: Sequence[str]) -> None:
        for tag in tags:
            if rivals := sorted(other for other in self._targets if not same_language(tag, other)):
                raise InputError(f"{self._file} has both {rivals[0]} and {tag}; name the target language with -l")
            self._targets.add(tag)


def _in_other_region(present: Sequence[str], wanted: Languages) -> str | None:
    """Give the tag that is closest to the job's target among those that differ from it only in their region."""
    from langcodes import tag_distance

    source, target = wanted
    language = primary_language(target)
    if target is None or language == primary_language(source):
        return None
    tags = filter(None, map(standard_tag, present))
    related = [tag for tag in tags if primary_language(tag) == language and script_of(tag) == script_of(target)]
    if any(same_language(tag, target) for tag in related):
        return None
    return min(related, key=lambda tag: tag_distance(target, tag), default=None)


def _places_of(wanted: str, tags: dict[int, str], places: Sequence[int], is_source: bool) -> list[int]:
    """Narrow some places to those whose tags fit a language best."""
    closest = closest_tags([tags[place] for place in places], wanted, is_source)
    return [place for place in places if tags[place] in closest]

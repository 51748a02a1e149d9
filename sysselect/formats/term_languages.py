"""Choosing a job's two languages among those of a multilingual glossary."""

from collections.abc import Sequence

from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import primary_language, same_language, script_of
from sysselect.formats.options import Languages


def choose_languages(tags: Sequence[str], wanted: Languages, place: str, has_source: bool = False) -> Languages:
    """Give the source and the target language among a glossary's `tags`, or refuse the glossary at its `place`.

    With `has_source`, the source terms are in a column that names no language, so there may be no source language.
    """
    source, target = wanted
    known = list(dict.fromkeys(tags))
    sources = closest_tags(known, source, is_source=True) if source else []
    targets = closest_tags(known, target, is_source=False) if target else []
    listing = f"{place}: the glossary has the languages {', '.join(known) or 'of no known tag'}"
    if target and not targets:
        raise InputError(f"{listing}, but the translations are in {target}")
    if source and not sources and not has_source:
        raise InputError(f"{listing}, but the source is in {source}")
    # Of two languages, the one that is left is the other side; with neither known, the first is the source.
    if not target:
        others = [tag for tag in known if tag not in sources]
        targets = others if source or has_source or len(known) != 2 else others[1:]
    if not source and not has_source:
        sources = [tag for tag in known if tag not in targets]
    sources = [tag for tag in sources if tag not in targets]
    if len(targets) != 1 or not (len(sources) == 1 or has_source):
        raise InputError(f"{listing}; name two of them with -l")
    return next(iter(sources), None), targets[0]


def closest_tags(known: Sequence[str], wanted: str, is_source: bool) -> list[str]:
    """List the `known` tags that fit `wanted` best. A source's terms hold in every region, and a target's do not."""
    language = primary_language(wanted)
    fitting = [tag for tag in known if same_language(tag, wanted)]
    in_script = [tag for tag in fitting if script_of(tag) == script_of(wanted)]
    related = [tag for tag in known if is_source and primary_language(tag) == language]
    for tags in ([tag for tag in known if tag == wanted], in_script, fitting, related):
        if tags:
            return tags[:1] if is_source else tags
    return []

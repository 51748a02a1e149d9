"""Refusing a glossary that the text shows to be for other languages, or the wrong way round."""

from dataclasses import replace

from sysselect.features.analysis import Analysis
from sysselect.features.exceptions import InputError
from sysselect.features.guards.direction import check_direction
from sysselect.features.guards.glossary import entries_in, glossary_languages, term_uses
from sysselect.features.guards.habits import NO_HABITS
from sysselect.features.settings import Glossary, TermStatus


def check_glossary(analysis: Analysis) -> None:
    """Raise an InputError if the glossary in the settings of a sample cannot be meant for its text."""
    settings = analysis.settings
    if not settings.glossary or not settings.guards:
        return
    source, target = glossary_languages(settings, NO_HABITS)
    if (source, target) != (settings.source_language, settings.target_language):
        try:
            check_direction(
                Analysis(analysis.corpus, replace(settings, source_language=source, target_language=target))
            )
        except InputError as error:
            raise InputError(f"the glossary's languages do not fit: {error}") from error
    # One segment often has no term, and a service that sends one at a time must not pay for a second index.
    sources = analysis.corpus.sources or ()
    if len(sources) > 1 and not any(entries_in(each, settings, source) for each in sources):
        _check_order(analysis)


def _check_order(analysis: Analysis) -> None:
    """Refuse a glossary whose targets are in the sources, and are translated with its source terms."""
    settings = analysis.settings
    turned = Glossary(
        term._replace(source=term.target, target=term.source)
        for term in settings.glossary
        if term.status != TermStatus.FORBIDDEN and term.source.casefold() != term.target.casefold()
    )
    for use in term_uses(analysis.corpus, replace(settings, glossary=turned), NO_HABITS).values():
        if use.used:
            term = min(use.used)
            raise InputError(
                f"the glossary is the wrong way round: the source has {term.source!r}, and the translations have "
                f"{term.target!r}; swap its columns, or name them after their languages"
            )

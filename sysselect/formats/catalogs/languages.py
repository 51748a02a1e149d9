"""What the languages that catalogs declare say of their roles."""

from collections.abc import Sequence

from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import primary_language, same_language, standard_tag
from sysselect.formats.catalogs.model import Catalog
from sysselect.formats.registry import ReadRequest

# By gettext's convention, this is the language of the messages.
USUAL_SOURCE = "en"


def is_teams_catalog(source: Catalog, engines: Sequence[Catalog], request: ReadRequest) -> bool:
    """Tell whether the `source` file of a `request` is in the `engines`' language, with its sources as ids."""
    if not any(entry.sources for entry in source.entries.values()):
        return False
    own = standard_tag(source.language)
    source_language = primary_language(request.source_language or source.source_language) or USUAL_SOURCE
    if own and primary_language(own) != source_language:
        targets = [request.target_language, *(standard_tag(each.language) for each in engines)]
        return any(same_language(own, target) for target in targets if target)
    # Its header is blank or was never changed, so its texts have to tell.
    translated = [each for each in source.entries.values() if set(each.forms.values()) - {"", *each.sources.values()}]
    shared = [
        entry
        for entry in translated
        if any(entry.key in each.entries and each.entries[entry.key].forms == entry.forms for each in engines)
    ]
    return 2 * len(shared) > len(translated)


def with_source_language(engines: Sequence[Catalog], source: Catalog | None, request: ReadRequest) -> list[Catalog]:
    """Give those `engines` whose files still declare the language of the `source` file or of the `request`'s source.

    Unless the request or another engine names the target language, they are refused.
    """
    tags = [source.language if source else None, *(each.source_language for each in engines)]
    # Without a file's word for it, another language is more likely a reversed -l.
    if primary_language(request.source_language) == USUAL_SOURCE:
        tags.append(USUAL_SOURCE)
    languages = {primary_language(standard_tag(tag)) for tag in tags} - {None}
    copies = [each for each in engines if primary_language(standard_tag(each.language)) in languages]
    others = [standard_tag(each.language) for each in engines if not any(each is copy for copy in copies)]
    target = request.target_language or next(filter(None, others), None)
    if target:
        return [] if primary_language(target) in languages else copies
    if source and copies and all(standard_tag(each.language) == standard_tag(source.language) for each in copies):
        raise InputError(
            f"{copies[0].file} declares {copies[0].language}, as the source {source.file} does; "
            "give the language of the translations with -l"
        )
    return []

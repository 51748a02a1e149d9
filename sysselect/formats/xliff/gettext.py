"""XLIFF that was converted from a gettext catalog, where `approved` says only that an entry is not fuzzy."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.xliff.file import PLURALS, UNIT_TAGS, XliffFile, XliffSegment
from sysselect.formats.xml import Element

_GROUPS = f".//{{*}}group[@restype='{PLURALS}']"


def discount_routine_approvals(files: Mapping[str, XliffFile], earlier: Collection[str]) -> None:
    """Take no sign-off from a unit that all the engines' `files` approve, if their approvals are plainly a converter's.

    They are if the files approve different texts anywhere, or if the team's own file is at hand. The `earlier` systems
    are no engines.
    """
    engines = [each for name, each in files.items() if name != TEAM and name not in earlier]
    texts = {}
    for key in {key for each in engines for key, segment in each.segments.items() if _is_approved(segment)}:
        versions = [each.segments[key] for each in engines if key in each.segments and each.segments[key].text]
        if len(versions) > 1 and all(map(_is_approved, versions)):
            texts[key] = {each.text for each in versions}
    if TEAM in files or any(len(each) > 1 for each in texts.values()):
        for file in engines:
            for key in texts.keys() & file.segments.keys():
                file.segments[key] = replace(file.segments[key], is_approval_routine=True)


def approve_plurals(root: Element, inputs: Iterable[XliffFile]) -> None:
    """Approve each plural under a `root` just if all its forms are, where the `inputs` have that on the group.

    The schema does not allow it there, but some converters go by it.
    """
    if any(each.root.find(f"{_GROUPS}[@approved]") is not None for each in inputs):
        for group in root.iterfind(_GROUPS):
            is_approved = all(unit.get("approved") == "yes" for unit in group.iterchildren(*UNIT_TAGS))
            if is_approved or "approved" in group.attrib:
                group.set("approved", "yes" if is_approved else "no")


def _is_approved(segment: XliffSegment) -> bool:
    return segment.element.get("approved") == "yes" and segment.is_from_gettext

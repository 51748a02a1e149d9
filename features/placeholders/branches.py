"""Checking a message with branches: its selectors, and then each branch as a plain text."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import is_untranslated
from sysselect.features.placeholders.messages import Message, MessageError, Selector, parse, render, selectors
from sysselect.features.placeholders.plurals import CATEGORIES, has_zero_in_singular, lacks_a_form, names_one_number
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import Damage

# Each branch is checked within the whole message, so a long message has fewer checked. Three genders with six
# plural forms each fit into a message of 5,000 characters.
MAX_RENDERED_CHARACTERS = 200_000
# A language may tell more genders apart than the source's, or fewer.
GENDERS = frozenset({"male", "female", "masculine", "feminine", "neuter"})

_EXACT = lazy_pattern(r"=\d+(?:\.\d+)?")


def check_branches(source: str, text: str, settings: Settings, check_plain: Callable[[str, str], Damage]) -> Damage:
    """Judge a translation where it or its source has branches. `check_plain` judges two texts that have none."""
    try:
        theirs = parse(source)
    except MessageError:
        # The source is a fragment, or of another syntax, and only its braces can be counted.
        same = source.count("{") - source.count("}") == text.count("{") - text.count("}")
        return Damage.INTACT if same else Damage.BROKEN
    try:
        ours = parse(text)
    except MessageError:
        return Damage.BROKEN
    if not _keeps_selectors(theirs, ours, settings.target_language) or _joins_lines(source, text):
        return Damage.BROKEN

    counted = {each.argument: each for message in (ours, theirs) for each, _ in selectors(message)}
    counted = {argument: each for argument, each in counted.items() if each.kind != "select"}
    own_selectors = _by_argument(ours)
    verdicts = []
    for keys in islice(_choices(ours), max(1, MAX_RENDERED_CHARACTERS // (len(source) + len(text)))):
        written, shown = _without_counts(render(ours, keys), counted)
        # A form that the source lacks, or words differently, may follow the source's general one.
        models = [_without_counts(render(theirs, each), counted) for each in (keys, _only_selects(keys, counted))]
        verdicts.append(min(check_plain(model, written) for model, _ in models))
        (_, in_same_form), (_, in_general_form) = models
        for argument in (in_same_form | in_general_form) - shown:
            key = keys.get(argument, "other")
            selector = own_selectors.get(argument, counted[argument])
            if not names_one_number(key, settings.target_language, ordinal=selector.kind == "selectordinal"):
                return Damage.BROKEN
            if _serves_zero_too(key, selector, settings.target_language):
                # Where the source spells out its count too, the program may never pass a zero.
                verdicts.append(Damage.BROKEN if argument in in_same_form else Damage.DOUBTFUL)
    if any(is_untranslated(phrase, settings) for phrase in branch_phrases(theirs) & branch_phrases(ours)):
        verdicts.append(Damage.DOUBTFUL)
    return max(verdicts)


def _serves_zero_too(key: str, selector: Selector, language: str | None) -> bool:
    """Tell whether the branch with this `key` is a singular that is also chosen for a count of zero."""
    has_zero_branch = f"={selector.offset or 0}" in selector.branches
    return key == "one" and selector.kind == "plural" and not has_zero_branch and has_zero_in_singular(language)


def _keeps_selectors(theirs: Message, ours: Message, language: str | None) -> bool:
    models = _by_argument(theirs)
    written = _by_argument(ours)
    for argument, model in models.items():
        # A language with one form needs no selector. A Fluent term's attributes are private to each language.
        needs_none = argument.startswith("-") or _fits(Selector(argument, model.kind, model.offset), model, language)
        if not (_fits(written[argument], model, language) if argument in written else needs_none):
            return False
    if _is_declined_term(theirs, ours):
        return True
    # A new selector can only choose by an argument that the program passes.
    fields = set(re.findall(r"\{\s*+(\$?[\w-]++)", render(theirs, {})))
    return all(argument in models or argument in fields or argument.startswith("-") for argument in written)


def _is_declined_term(theirs: Message, ours: Message) -> bool:
    """Tell whether plain words have become Fluent's variants of a term, among which the messages that use it choose."""
    parts = [part for part in ours if not isinstance(part, str) or part.strip()]
    is_selector = len(parts) == 1 and isinstance(parts[0], Selector) and parts[0].argument.startswith("$")
    return is_selector and all(isinstance(part, str) and "{" not in part for part in theirs)


def _by_argument(message: Message) -> dict[str, Selector]:
    """Merge the selectors of each argument, which a message may repeat in every branch of another."""
    merged: dict[str, Selector] = {}
    for each, _ in selectors(message):
        merged.setdefault(each.argument, Selector(each.argument, each.kind, each.offset)).branches |= each.branches
    return merged


def _fits(selector: Selector, model: Selector, language: str | None) -> bool:
    """Tell whether a selector has the keys that the source's `model` and the language ask for."""
    keys = set(selector.branches) | {"other"}
    wanted = set(model.branches) | {"other"}
    if model.kind == "select":
        return keys ^ wanted <= GENDERS and (selector.kind == "select" or keys == {"other"})
    if (selector.kind, selector.offset) != (model.kind, model.offset):
        return False
    if not all(key in CATEGORIES or _EXACT.fullmatch(key) for key in keys):
        return False
    # A branch for an exact number says something of its own, except that `=1` is often just the singular.
    covered = {"=1"} | ({"=0"} if "zero" in keys else set())
    if any(key.startswith("=") for key in wanted - keys - covered):
        return False
    inflects = wanted & {"=1", *CATEGORIES} != {"other"}
    return not (inflects and lacks_a_form(keys, language, ordinal=model.kind == "selectordinal"))


def _joins_lines(source: str, text: str) -> bool:
    """Tell whether Fluent's variants, which must each start a line, have been run together."""
    return "->" in source and bool(re.search(r"\n *+\*\[", source)) and bool(re.search(r"\S *+\*\[", text))


def _choices(message: Message) -> Iterator[dict[str, str]]:
    """Give keys by argument, so that each branch is reached once."""
    yield {}
    for selector, path in selectors(message):
        for key in selector.branches:
            if key != selector.default:
                yield path | {selector.argument: key}


def _only_selects(keys: dict[str, str], counted: dict[str, Selector]) -> dict[str, str]:
    return {argument: key for argument, key in keys.items() if argument not in counted}


def _without_counts(text: str, counted: dict[str, Selector]) -> tuple[str, set[str]]:
    """Take out the fields that print a counted argument, and name the arguments that had one."""
    shown = set()

    def take(field: re.Match[str]) -> str:
        if field[1] not in counted:
            return field[0]
        shown.add(field[1])
        # Any digit would do that no other syntax takes for its first argument.
        return "9"

    return re.sub(r"\{\s*+(?:NUMBER\()?(\$?[\w-]++)[^{}]*+\}", take, text), shown


def branch_phrases(message: Message) -> set[str]:
    """Collect the text of those branches of a `message` that hold no further selector."""
    branches = (branch for selector, _ in selectors(message) for branch in selector.branches.values())
    return {render(branch, {}).strip() for branch in branches if all(isinstance(part, str) for part in branch)}

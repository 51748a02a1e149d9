"""The JSON Lines files of WMT25 and WMT26: the task's own, and each system's, with a whole document on each line."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import primary_language, same_language, standard_tag
from sysselect.formats.files import InputFile
from sysselect.formats.names import some_of
from sysselect.formats.text import MAX_RECORD_CHARACTERS, lines_of

# Ids are en-ja_JP_#_news_#_name in WMT25, and WMT26_###_news_###_eng_Latn_###_bel_Cyrl_###_name in WMT26.
_ID_LANGUAGES = (
    re.compile(r"([a-z]{2,3})(?:_\w+)?-([a-z]{2,3}\w*)_#_"),
    re.compile(r"(?:[^#]+_###_){2}([a-z]{2,3}(?:_\w+)?)_###_([a-z]{2,3}(?:_\w+)?)_###_"),
)


class _Reference(msgspec.Struct):
    ref: str | None = None


class TaskDocument(msgspec.Struct):
    """A line of either kind of file. Its other keys are ignored."""

    doc_id: str | int
    dataset_id: str | None = None
    src_lang: str | None = None
    tgt_lang: str | None = None
    hypothesis: str | msgspec.UnsetType | None = msgspec.UNSET
    src_text: str | None = None
    source_doc: str | None = None
    refs: dict[str, _Reference | str | None] | None = None

    @property
    def source(self) -> str | None:
        """The source, under the key of either year."""
        return self.source_doc if self.src_text is None else self.src_text

    @property
    def references(self) -> list[str]:
        """The references that are not blank, in the order of their names."""
        given = (each for _, each in sorted((self.refs or {}).items()))
        texts = (each.ref if isinstance(each, _Reference) else each for each in given)
        return [text for text in texts if text and text.strip()]


Documents = dict[str, TaskDocument]
"""A file's lines by their ids."""


@dataclass(frozen=True)
class Pair:
    """A document's languages, as standard tags if they are known ones."""

    source: str | None
    target: str | None

    @classmethod
    def of(cls, lines: Sequence[TaskDocument]) -> "Pair":
        """Take each language from the first of a document's lines that names it, or else from its id."""
        source, target = languages_in_id(str(lines[0].doc_id))
        return cls(
            _first_known([*(each.src_lang for each in lines), source]),
            _first_known([*(each.tgt_lang for each in lines), target]),
        )

    def __str__(self) -> str:
        return "-".join(filter(None, [self.source, self.target]))

    def fits(self, wanted: "Pair") -> bool:
        """Tell whether no language differs from one that is wanted."""
        if self.target and wanted.target and not same_language(self.target, wanted.target):
            return False
        return not (self.source and wanted.source) or primary_language(self.source) == primary_language(wanted.source)


def _first_known(tags: Sequence[str | None]) -> str | None:
    """Give the first of some `tags` that names a known language, or else the first as it is written."""
    return next(filter(None, [*map(standard_tag, tags), *tags]), None)


def languages_in_id(doc_id: str) -> tuple[str | None, str | None]:
    """Give the source and the target language as a document's id spells them, if it does."""
    match = next(filter(None, (pattern.match(doc_id) for pattern in _ID_LANGUAGES)), None)
    return (match[1], match[2]) if match else (None, None)


def read_submission(file: InputFile) -> Documents:
    """Read a system's file, every line of which has a `hypothesis`."""
    documents: Documents = {}
    for number, document in _lines(file):
        if document.hypothesis is msgspec.UNSET:
            hint = "; give the task's own file with -s" if document.source is not None else ""
            raise file.error(number, f"there is no hypothesis{hint}")
        _add(documents, document, file, number)
    return documents


def read_task(file: InputFile, wanted: Collection[str]) -> Documents:
    """Read the task's file, and keep the text only of the documents with the `wanted` ids."""
    documents: Documents = {}
    for number, document in _lines(file):
        if document.source is None:
            raise file.error(number, "there is no src_text or source_doc; -s takes the task's own file")
        if str(document.doc_id) not in wanted:
            document = TaskDocument(document.doc_id, src_lang=document.src_lang, tgt_lang=document.tgt_lang)
        _add(documents, document, file, number)
    return documents


def in_one_pair(pairs: Mapping[str, Pair], wanted: Pair) -> list[str]:
    """Give the ids of the documents in the `wanted` languages, of which there must be some, with one target."""
    kept = [key for key, pair in pairs.items() if pair.fits(wanted)]
    present = some_of(sorted({str(pair) for pair in pairs.values() if pair.target}))
    if not kept:
        raise InputError(f"-l gives {wanted}, but the submissions are in {present}")
    targets = {pairs[key].target for key in kept}
    if any(one and other and not same_language(one, other) for one in targets for other in targets):
        raise InputError(f"the submissions have several language pairs ({present}); combine one at a time with -l")
    for key, pair in pairs.items():
        # A mistyped tag must not pass for another language pair, whose documents are left out.
        known = Pair(standard_tag(pair.source), standard_tag(pair.target))
        if known.fits(wanted) and not pair.fits(wanted):
            raise InputError(f"document {key} is in {pair}, which is no known language pair; correct or remove it")
    if None in targets and any(not pair.fits(wanted) for pair in pairs.values()):
        unknown = next(key for key in kept if not pairs[key].target)
        raise InputError(f"the target language of document {unknown} is not known; give the task's own file with -s")
    return kept


def _lines(file: InputFile) -> Iterator[tuple[int, TaskDocument]]:
    decode = msgspec.json.Decoder(TaskDocument).decode
    for number, line in enumerate(lines_of(file, MAX_RECORD_CHARACTERS), 1):
        if line.strip():
            try:
                yield number, decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise file.error(number, f"{error}; each line is one JSON object with a doc_id") from error


def _add(documents: Documents, document: TaskDocument, file: InputFile, line: int) -> None:
    if documents.setdefault(str(document.doc_id), document) != document:
        raise file.error(line, f"document {document.doc_id} occurs twice, with different texts")

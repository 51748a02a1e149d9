"""The file formats. A format is one module and one entry in FORMATS; the module is imported when it is first used."""

import pkgutil
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, BinaryIO

from sysselect.dataset import Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import fuller_tag
from sysselect.formats.files import InputFile, extension

# Enough for a licence comment above a catalog's first entry.
SIGNATURE_BYTES = 4_096

_TWO_SETTINGS = r"(?:(?:[#;\[].*\n|\s)*+[\w.:-]+ *=.*+){2}"
_CODE = (
    r"(?://.*\n|/\*(?s:.*?)\*/|\s)*+"
    r"(?:<\?php|#!/|module\.exports|export (?:default|const) |import .* from ['\"]|(?:const|var|let) \w+(?:: \S+)? = )"
)
# This is a header of three or more tab-separated names, of which one is the source's.
_TABBED_JOB = re.compile(rb"(?i)(?=(?:[^\t\r\n]*\t){2})[^\r\n]*?\b(?:source|src)\b")

Writer = Callable[[BinaryIO, Iterable[Choice]], None]
"""Writes a choice for each of one dataset's segments, in their order."""


class Layout(Enum):
    """How a format spreads systems over files."""

    FILE_PER_SYSTEM = auto()
    """Each file is one system, which is named after its path."""
    ONE_FILE = auto()
    """One file holds all the candidates."""
    MERGED_FILES = auto()
    """Each file names its own systems, and several files can be read together."""


@dataclass(frozen=True)
class ReadRequest:
    """What a format's reader is given."""

    files: Sequence[tuple[str, InputFile]]
    """Each file with its system's name, in the user's order. Where a file names its systems, the name is the
    one in NAME=PATH, or empty."""
    known_systems: Sequence[str] = ()
    """A model's systems, whose spelling the names inside a file take."""
    source_language: str | None = None
    """The standard tag in `-l`."""
    target_language: str | None = None
    protect: bool = True
    """Whether signed-off texts are their segment's only candidates."""
    guards: bool = True
    """Whether the team's file is refused if it is out of step with the engines, or in another language."""
    text_systems: Sequence[str] = ()
    """The paths of the plain text systems that will join the files."""
    engines: Collection[str] = ()
    """The paths that the user has declared to be engines', whatever marks of ours they have."""
    source: InputFile | None = None
    """The file of `-s`, for a format that takes its source in the same format."""
    references: Sequence[InputFile] = ()
    """The files of `-r`, for a format of catalogs."""

    @property
    def file(self) -> InputFile:
        """The first file, which in a format of one file is the only one."""
        return self.files[0][1]

    def in_languages(self, source: str | None, target: str | None) -> "ReadRequest":
        """Give the request with the `source` and `target` tags that its files declare, where it has no fuller ones."""
        source = self.source_language or source
        return replace(self, source_language=source, target_language=fuller_tag(target, self.target_language))

    def refuse_name(self, content: str) -> None:
        """Refuse a name for the first file, whose `content` has several systems."""
        if name := self.files[0][0]:
            raise InputError(f"{self.file} is {content}, not one system, so it cannot be named {name}")


@dataclass(frozen=True)
class Format:
    """A file format. One with neither a reader nor a writer is listed so that it is never taken for plain text."""

    name: str
    """What messages call it."""
    extensions: tuple[str, ...]
    reader: str | None = None
    """`module:function` in this package, from a ReadRequest to a Dataset."""
    writer: str | None = None
    """`module:function` from a path and a Dataset to a Writer. It refuses a dataset that cannot give this format."""
    layout: Layout = Layout.FILE_PER_SYSTEM
    signature: str | None = None
    """A regular expression for how a file starts. It decides where the extension names no format, or several."""
    takes_source: bool = False
    """Whether its reader is given a file of `-s` that is not plain text."""
    is_catalog: bool = False
    """Whether each file has one language's texts by key, so that the source and references are such files too."""
    matches_by_key: bool = False
    """Whether its texts are matched by key. Its reader and writer then know best which texts are a person's."""

    def read(self, request: ReadRequest) -> Dataset:
        """Open the request's files as a dataset."""
        return _load(self.reader)(request)

    def has_read(self, dataset: Dataset) -> bool:
        """Tell whether the dataset comes from catalogs in this format."""
        return self.is_catalog and getattr(dataset.template, "format", None) is self

    def writer_for(self, path: str, dataset: Dataset) -> Writer:
        """Give the function that writes the dataset's choices, or refuse with what this format lacks."""
        if not self.writer:
            written = ", ".join(dict.fromkeys(each.extensions[0] for each in FORMATS if each.writer))
            raise InputError(f"cannot write {path}: {self.name} is not written; choices go to {written} files")
        if self.is_catalog and not self.has_read(dataset):
            raise InputError(f"cannot write {path}: {self.name} needs input in that format, whose texts it replaces")
        return _load(self.writer)(path, dataset)


def _catalog(name: str, extensions: tuple[str, ...], home: str, signature: str | None = None) -> Format:
    """Describe a format whose CatalogFormat is at `home`, as `module:name` in the package of catalogs."""
    functions = (f"catalogs.{home}.read", f"catalogs.{home}.writer")
    return Format(
        name, extensions, *functions, signature=signature, takes_source=True, is_catalog=True, matches_by_key=True
    )


# Its files are read in side_by_side.py, since they can join those of any other format.
TEXT = Format("plain text", (".txt",), writer="text:lines_writer")
TABLE = Format(
    "a table",
    (".csv", ".tsv", ".tab", ".xlsx", ".xlsm"),
    "systems_table:read_table",
    "choices_table:table_writer",
    Layout.ONE_FILE,
    # A header of short names, of which one is a usual one. Unlike a sentence, it has no space after a comma.
    signature=r'(?i)(?=.*[\t,;])(?:[\w"-]{0,30}[\t,;])*"?(?:id|key|line|source|src|text|target|translation)"?'
    r'(?:[\t,;](?! )[\w ".:()-]{0,30})*\r?\n',
)
NUMBERED_LINES = Format("a list of numbered lines", (), signature=r"0\t.*\n1\t.*\n2\t|1\t.*\n2\t.*\n3\t|[SHD]-\d+\t")
NBEST = Format(
    "an n-best list", (".nbest",), "nbest:read_nbest", None, Layout.ONE_FILE, signature=r"\s*[0-9]+ *\|\|\|.*\|\|\|"
)
JSON_LINES = Format(
    "JSON Lines",
    (".jsonl", ".ndjson"),
    "jsonlines:read_json_lines",
    "jsonlines:lines_writer",
    Layout.MERGED_FILES,
    takes_source=True,
)

FORMATS = (
    TEXT,
    TABLE,
    NBEST,
    NUMBERED_LINES,
    JSON_LINES,
    Format("WMT XML", (".xml",), "wmt.xml_sets:read_wmt", "wmt.xml_submission:submission_writer", Layout.MERGED_FILES),
    Format(
        "XLIFF",
        (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"),
        "xliff.reading:read_xliff",
        "xliff.output:writer",
        matches_by_key=True,
    ),
    _catalog("Android XML", (".xml",), "android:FORMAT", r"(?s)\s*(<[?!].*?>\s*)?<resources[\s>/]"),
    _catalog("gettext", (".po", ".pot"), "po:FORMAT", r'(#.*\n|\s)*(msgctxt|msgid) "'),
    _catalog("JSON", (".json", ".arb"), "json_messages:FORMAT", r'[\s[]*\{\s*"[^"\n]*"\s*:|\[\s*\n'),
    _catalog("Fluent", (".ftl",), "fluent:FORMAT"),
    _catalog("Java properties", (".properties",), "properties:FORMAT"),
    _catalog("Apple strings", (".strings",), "apple:FORMAT", r'\s*"[^"\n]*" *= *"[^\n]*";'),
    _catalog("a .NET resource", (".resx", ".resw"), "resx:FORMAT"),
    _catalog("SRT", (".srt",), "subtitles:SRT", r"\s*\d+\s+[\d:,.]+ --> "),
    _catalog("WebVTT", (".vtt",), "subtitles:WEBVTT", r"WEBVTT\s"),
    Format("a compiled catalog", (".mo",)),
    Format("JSON with comments", (".json5", ".jsonc")),
    Format("an Xcode catalog or property list", (".xcstrings", ".stringsdict", ".plist")),
    Format("YAML", (".yaml", ".yml"), signature=r"(?:#.*\n|---|\s)*+[\w-]+:\s*\n +[\w.-]+:\s"),
    Format("a file of settings or code", (".ini", ".toml", ".php", ".js"), signature=f"{_TWO_SETTINGS}|{_CODE}"),
    Format("TMX", (".tmx",)),
    Format("TBX", (".tbx",)),
    Format("a subtitle file", (".ass", ".ssa", ".sbv", ".ttml")),
    Format("a spreadsheet", (".xls", ".ods", ".parquet")),
    Format("a formatted document", (".docx", ".doc", ".odt", ".pptx", ".rtf", ".pdf", ".idml", ".epub")),
    Format("HTML", (".html", ".htm", ".xhtml"), signature=r"(?i)\s*<(!doctype )?html[\s>]"),
    Format("SGML", (".sgm", ".sgml"), signature=r"(?i)\s*<(src|ref|tst)set\s"),
    Format("XML", (".txlf", ".ttx", ".dita"), signature=r"\s*<(\?xml|xliff|dataset|tmx)\s"),
    Format("an archive", (".zip", ".tgz", ".7z", ".sdlppx", ".sdlrpx", ".mqxlz"), signature="PK\x03\x04"),
)


def formats_named_by(path: str) -> list[Format]:
    """Give the formats that have the path's extension, the usual one first."""
    return [each for each in FORMATS if extension(path) in each.extensions]


def format_of(file: InputFile) -> Format:
    """Tell a file's format by its extension and, where that leaves a doubt, by how the file starts."""
    named = formats_named_by(file.name)
    if named == [TEXT]:
        # Decoders write n-best lists to .txt files, and Excel its tables with tabs. Apart from that, the extension is
        # the user's word for it.
        named = [TEXT, NBEST, TABLE] if _TABBED_JOB.match(file.start(SIGNATURE_BYTES)) else [TEXT, NBEST]
    if len(named) == 1:
        return named[0]
    content = file.start(SIGNATURE_BYTES)
    # XML says its own encoding, so the two formats that share its extension must be told apart in UTF-16 too.
    is_utf16 = named and content.startswith((b"\xff\xfe", b"\xfe\xff"))
    start = content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    for each in named or FORMATS:
        if each.signature and re.match(each.signature, start):
            return each
    return named[0] if named else TEXT


def system_format_of(file: InputFile) -> Format:
    """Tell a file's format, and refuse one that is not read: its syntax would be taken for translations."""
    found = format_of(file)
    if found is not TEXT and not found.reader:
        read = ", ".join(dict.fromkeys(each.extensions[0] for each in FORMATS if each.reader or each is TEXT))
        raise InputError(
            f"{file} is {found.name}, which is not read under this name; convert it to one of the formats that are "
            f"({read}). If it is in one of those, give it that extension"
        )
    return found


def readable_format_of(file: InputFile) -> Format:
    """Do the same for a file that is to be read as lines or as a table, which a catalog cannot be."""
    found = system_format_of(file)
    if found.is_catalog:
        raise InputError(
            f"{file} is {found.name}, which is not read as lines or as a table; it can be a system, or the source or "
            "a reference of systems in the same format. If it is plain text, give it the extension .txt"
        )
    return found


def _load(function: str | None) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{function}")

"""Turning a page's content into one HTML file that can load nothing and run only its own script."""

import base64
import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from sysselect import __version__
from sysselect.features.text.tags import script_of
from sysselect.formats import atomic_output
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted
from sysselect.report.figures import Figure
from sysselect.report.marks import fault_meanings
from sysselect.report.phrases import Answer, Link, percentage
from sysselect.report.queue import JOB_DIGITS, ReviewQueue, script_json
from sysselect.report.tally import Tally, commonest
from sysselect.review.belonging import language_of
from sysselect.tables import Table

STYLES = ("base", "summary", "figures", "review", "segment")
# The scripts share one scope. Each uses only those before it, and the last one starts the page.
SCRIPTS = (
    *("data", "dom", "differences", "belonging", "storage", "decisions", "checks", "files", "filters"),
    *("badges", "candidates", "editor", "segment", "list", "actions", "keys", "start"),
)
RIGHT_TO_LEFT = frozenset({"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"})
# The entries are most of the file, so they are written at this mark and never joined into one string.
DATA_MARK = "<!-- data -->"


@dataclass(frozen=True)
class Page:
    """All that a report shows."""

    title: str
    sampled: SampledInput
    answers: Sequence[Answer]
    tally: Tally
    queue: ReviewQueue
    figures: Sequence[Figure]
    tables: Sequence[Table] = ()
    counts_choices: bool = True
    """Whether the table of engines says how often each was chosen."""
    slips: Collection[int] = ()
    """The lines whose reviewed text breaks something."""


def write_page(page: Page, path: str) -> None:
    """Write a page to a path."""
    entries = page.queue.entries()
    before, after = _html(page).split(DATA_MARK)
    with atomic_output(path) as file:
        file.write(before.encode(errors="replace"))
        file.write(b'{"about":' + script_json(_about(page)) + b',"entries":[')
        file.writelines((b",\n" if number else b"\n") + entry for number, entry in enumerate(entries))
        file.write(b"]}")
        file.write(after.encode(errors="replace"))


def _html(page: Page) -> str:
    loader = PackageLoader("sysselect.report")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(Link=Link, counted=counted, percentage=percentage, commonest=commonest)

    def joined(names: Sequence[str], pattern: str) -> str:
        sources = (loader.get_source(environment, pattern.format(name))[0] for name in names)
        # A browser hashes the text with LF line ends, whatever a checkout has made of them.
        return "\n".join(sources).replace("\r\n", "\n")

    style = joined(STYLES, "styles/{}.css")
    script = '"use strict";\n' + joined(SCRIPTS, "scripts/{}.js")
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return environment.get_template("report.html").render(
        page=page, version=__version__, style=style, script=script, policy=policy, faults=fault_meanings()
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _about(page: Page) -> dict[str, object]:
    """Give what the script must know beside the entries."""
    sampled = page.sampled
    engines = page.tally.engines.values()
    return {
        "job": page.queue.job,
        "language": language_of(sampled),
        "shelf": _shelf(sampled),
        "lines": sampled.lines,
        "slips": sorted(page.slips),
        "systems": sorted(name for name, _ in page.tally.ranking(sampled.dataset.systems)),
        "isPlainText": sampled.dataset.template is None,
        "source": _language(sampled.settings.source_tag),
        "target": _language(sampled.settings.target_tag),
        "meanings": fault_meanings(),
        "faults": sorted({fault for engine in engines for fault in engine.faults}),
        "repairs": sorted({repair for engine in engines for repair in engine.repairs}),
    }


def _shelf(sampled: SampledInput) -> str:
    """Name the place where a browser keeps the work on this one of the job's languages.

    If the language is not known, only the engines' texts tell it from another.
    """
    texts = hashlib.sha256(script_json(sorted(sampled.corpus.plain)))
    return sampled.settings.target_tag or texts.hexdigest()[:JOB_DIGITS]


def _language(tag: str | None) -> dict[str, str | None]:
    """Give a language's tag and the direction of its script, as far as they are known."""
    script = script_of(tag) if tag else None
    if script is None:
        return {"tag": tag, "direction": None}
    return {"tag": tag, "direction": "rtl" if script in RIGHT_TO_LEFT else "ltr"}

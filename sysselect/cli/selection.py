"""The commands that stream an input of any size: combine and features."""

from typing import Any

import click

import sysselect
from sysselect.cli import options
from sysselect.progress import counted, describe_calls, log

SYSTEMS_IN_SUMMARY = 6
# Python exits with 1 on a crash, and bad input gives 2.
FLAGGED_STATUS = 3


def _summarise(summary: "sysselect.Summary") -> None:
    picks = summary.picks.most_common(SYSTEMS_IN_SUMMARY)
    shares = ", ".join(f"{name} {count / summary.lines:.0%}" for name, count in picks)
    if len(summary.picks) > len(picks):
        shares += f" and {len(summary.picks) - len(picks)} more"
    log.info(f"Chose for {counted(summary.lines, 'segment')}: {shares}.")
    if summary.set_aside:
        log.info(f"The guards set aside {counted(summary.set_aside, 'broken candidate')}.")
    if summary.mended:
        repairs = ", ".join(f"{name} in {count:,}" for name, count in summary.mended.most_common())
        log.info(f"Mended the choices: {repairs}. --verbatim turns that off.")
    if summary.fused:
        log.info(f"Fused {counted(summary.fused, 'segment')} from several candidates.")
    if summary.judge_calls or summary.judge_cached:
        log.info(describe_calls(summary.judge_calls, summary.judge_cached))
    if summary.reviewed:
        log.info(
            f"Applied the reviewer's decisions to {counted(summary.reviewed, 'segment')}. "
            "In the shares above, a picked or confirmed text counts for its engine."
        )
    if summary.doubtful:
        log.info(f"A person should check {counted(summary.doubtful, 'choice')}; --explain or --report says why.")
    if summary.flagged:
        faults = ", ".join(f"{count:,} {name}" for name, count in summary.flagged.most_common())
        segments = counted(summary.flagged.total(), "segment")
        log.warning(f"no candidate passed every check in {segments} ({faults})")


@click.command(
    epilog=options.example(
        "combine deepl.txt google.txt llm.txt -o best.txt", "combine test/*.txt -s test.en -m en-de.model -o best.txt"
    )
)
@options.systems
@options.model
@options.output("The result, in the format of its extension.  [default: standard output]", default="-")
@click.option("--explain", metavar="FILE", help="Write each segment's scores and flags as JSON Lines.")
@options.report
@click.option("--review", metavar="FILE", help="Apply a reviewer's decisions, as the report saves them.")
@click.option(
    "--strict", is_flag=True, help=f"Write everything, but exit with {FLAGGED_STATUS} if a shipped text is broken."
)
@options.reference_files(help="For the scores in --report only.")
@click.option(
    "--method", type=click.Choice(["model", "greedy", "mbr-bleu", "mbr-chrf"]), default="model", show_default=True
)
@click.option("--level", type=click.Choice(["segment", "document"]), default="segment", show_default=True)
@click.option(
    "--switch-penalty", type=float, default=0.0, metavar="POINTS", help="The cost of changing system within a document."
)
@options.fuse
@options.judge
@options.judge_all
@options.resources
@options.scheduler
def combine(fuse: bool, fuse_level: str | None, **given: Any) -> int:
    """Choose one translation for each segment.

    SYS is a file of translations, or NAME=FILE: plain text, XLIFF, a catalog (PO, JSON, Android and more) or
    subtitles. It may also be one table, XML, JSON Lines or n-best file that holds all the systems.
    """
    try:
        _summarise(sysselect.combine_to(fuse=fuse_level or fuse, **given))
    except sysselect.FlaggedError as error:
        _summarise(error.summary)
        click.echo(f"error: {error}", err=True)
        return FLAGGED_STATUS
    return 0


@click.command(epilog=options.example("features sys/*.txt -s source.txt -o candidates.nbest"))
@options.systems
@click.option(
    "--features", metavar="A,B", callback=options.comma_separated, help="Feature groups, `default`, `all` or `paper`."
)
@options.model
@options.output("Where to write.  [default: standard output]", default="-")
@click.option(
    "--format", "form", type=click.Choice(["tsv", "nbest", "json", "text"]), help="[default: by the extension, or tsv]"
)
@options.resources
@options.scheduler
def features(**given: Any) -> None:
    """Print the features of every candidate, as a table or a Moses n-best list."""
    table = sysselect.feature_table(**given)
    log.info(f"Wrote {len(table.names)} features for each candidate.")

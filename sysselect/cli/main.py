"""The entry point: the list of commands, and what becomes of errors and signals."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from sysselect import SysselectError, __version__
from sysselect.cli import evaluation, options, qe, selection, terminal, train, tuning
from sysselect.pipeline.spare_cores import AFTER_COMMAND, compiling_on_spare_cores, may_fork

USER_ERROR = 2
INTERRUPTED = 130
REQUESTS_TO_END = ("SIGHUP", "SIGINT", "SIGTERM")
OUT_OF_MEMORY = "there is not enough memory for this input; give the command more, or fewer lines or systems"
# A run makes millions of objects and next to no cycles, so collecting often, and again at exit, is waste.
COLLECTION_THRESHOLD = 200_000


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> int | None:
        status = None
        # A reader that has seen enough is no failure.
        with suppress(BrokenPipeError):
            status = super().invoke(context)
        try:
            sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes once more at exit, so what is left needs a sink.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return status


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=options.example("combine deepl.txt google.txt llm.txt -s source.txt -l en-de -o best.txt"),
)
@click.version_option(__version__, message="sysselect %(version)s")
@options.quiet
def cli() -> None:
    """Ship one translation from several MT engines."""


for command in (
    selection.combine,
    selection.features,
    tuning.tune,
    tuning.ablate,
    tuning.mert,
    evaluation.evaluate,
    evaluation.oracle,
    evaluation.errors,
    train.train,
    qe.qe,
):
    cli.add_command(command)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run the command in the arguments, and give its exit status."""
    terminal.attach()
    try:
        return cli.main(arguments, "sysselect", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" See `{context.command_path} --help`." if context else ""
        print(f"error: {error.format_message()}{hint}", file=sys.stderr)
    except SysselectError as error:
        print(f"error: {error}", file=sys.stderr)
    except MemoryError:
        print(f"error: {OUT_OF_MEMORY}", file=sys.stderr)
    except click.Abort:
        return INTERRUPTED
    return USER_ERROR


def _language() -> str | None:
    context = click.get_current_context(silent=True)
    return context.params.get("language") if context else None


def _end(number: int, _: object) -> None:
    """End by an exception, which lets the writers remove their drafts. A second request ends the process at once."""
    signal.signal(number, signal.SIG_DFL)
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    sys.exit(128 + number)


def main() -> None:
    """Run the command in this process's arguments, and exit."""
    for each in signal.Signals:
        # A signal that the caller has turned off, as nohup does, stays off.
        if each.name in REQUESTS_TO_END and signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, _end)
    # Our own threads fill the cores; BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(COLLECTION_THRESHOLD)
    # The system libraries of macOS do not survive a fork, and Windows has none.
    may_fork.set(sys.platform == "linux")
    with AFTER_COMMAND, compiling_on_spare_cores(_language):
        status = run()
    gc.freeze()
    sys.exit(status)

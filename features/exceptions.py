"""The errors that a user can mend. The command line turns each into one message and exit status 2."""

from importlib import import_module
from types import ModuleType


class SysselectError(Exception):
    """Base class: the message names the cause and, where there is one, the remedy."""


class InputError(SysselectError, ValueError):
    """A file, a value or a combination of options cannot be used."""


class MissingExtraError(SysselectError, ImportError):
    """An optional dependency or a resource is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that an extra provides, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module} ({error}); in the sysselect checkout, run: pip install '.[{extra}]'"
        ) from error

"""Model files: a line that names the kind and the format version, then gzipped MessagePack. No code is stored."""

import gzip
import zlib
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from sysselect.features.exceptions import InputError
from sysselect.formats.atomic import atomic_output
from sysselect.formats.files import compressed

FORMAT_VERSION = 1
HEADER_BYTES = 80
NUMERIC_KINDS = "biuf"

Stored = TypeVar("Stored")


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, np.generic):
        return value.item()
    raise NotImplementedError(type(value))


def _decode(_: type, value: Any) -> Any:
    code, shape, data = value
    if np.dtype(code).kind not in NUMERIC_KINDS:
        raise ValueError("an array is not numeric")
    return np.frombuffer(data, code).reshape(shape).copy()


def as_type(value: Any, kind: type[Stored]) -> Stored:
    """Check plain decoded data against a type, and build it."""
    return msgspec.convert(value, kind, dec_hook=_decode, builtin_types=(bytes,))


def store(value: Any, kind: str, path: str | Path) -> None:
    body = gzip.compress(msgspec.msgpack.encode(value, enc_hook=_encode), compresslevel=1, mtime=0)
    with atomic_output(path) as file:
        file.write(f"sysselect {kind} {FORMAT_VERSION}\n".encode() + body)


def restore(path: str | Path, kind: str, build: Any) -> Any:
    """Give the file's plain data to `build`, which types it with `as_type`."""
    try:
        with Path(path).open("rb") as file, compressed(file, str(path), "rb") as view:
            header, body = view.readline(HEADER_BYTES), view.read()
    except (OSError, EOFError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    words = header.decode(errors="replace").split()
    if len(words) != 3 or words[0] != "sysselect" or not words[2].isdecimal():
        raise InputError(f"{path} is not a sysselect model")
    if words[1] != kind:
        raise InputError(f"{path} is a {words[1]} model, and this needs a {kind} model")
    if int(words[2]) > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {words[2]}, from a newer sysselect; this one reads format {FORMAT_VERSION}"
        )
    try:
        return build(msgspec.msgpack.decode(gzip.decompress(body)))
    except (OSError, EOFError, zlib.error, msgspec.MsgspecError, KeyError) as error:
        raise InputError(f"{path} is truncated or damaged ({error})") from error

"""Model files: a line that names the kind and the format version, then gzipped MessagePack. No code is stored."""

import gzip
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

import msgspec
import numpy as np

from sysselect.features.exceptions import InputError
from sysselect.formats.atomic import atomic_output
from sysselect.formats.files import compressed
from sysselect.model.checks import check_stored, require
from sysselect.model.migration import FORMAT_VERSION, migrate

MAGIC = "sysselect"
HEADER_BYTES = 80
# Models are mostly hash keys and fitted numbers, which shrink to no less than a third. A file that expands far
# more is no model, and reading on would only fill the memory.
MAX_EXPANSION = 6
ALWAYS_ALLOWED_BYTES = 2 << 20

Stored = TypeVar("Stored")


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, np.generic):
        return value.item()
    raise NotImplementedError(type(value))


def _decode(array_type: Any, value: Any) -> Any:
    """Build an array whose elements are of the kind that its annotation, such as FloatArray, names."""
    code, shape, data = msgspec.convert(value, tuple[str, list[int], bytes], builtin_types=(bytes,))
    require(code in ("<f4", "<f8", "<i4", "<i8", "<u8", "|b1"), "an array does not hold numbers")
    for wanted in _element_types(array_type):
        require(np.issubdtype(code, wanted), "an array holds the wrong kind of number")
    return np.frombuffer(data, code).reshape(shape).copy()


def _element_types(annotation: Any) -> list[type]:
    """Find numpy's scalar types among an annotation's arguments, however deep this version of numpy nests them."""
    if isinstance(annotation, type) and issubclass(annotation, np.generic):
        return [annotation]
    return [found for argument in get_args(annotation) for found in _element_types(argument)]


def as_type(value: Any, kind: type[Stored]) -> Stored:
    """Check plain decoded data against a type, and build it."""
    return msgspec.convert(value, kind, dec_hook=_decode, builtin_types=(bytes,))


def _size_limit(stored_bytes: int) -> int:
    return ALWAYS_ALLOWED_BYTES + MAX_EXPANSION * stored_bytes


def store(value: Any, kind: str, path: str | Path) -> None:
    """Write a dataclass as a model of some kind."""
    packed = msgspec.msgpack.encode(value, enc_hook=_encode)
    body = gzip.compress(packed, compresslevel=1, mtime=0)
    if len(packed) > _size_limit(len(body)):
        body = gzip.compress(packed, compresslevel=0, mtime=0)
    with atomic_output(path) as file:
        file.write(f"{MAGIC} {kind} {FORMAT_VERSION}\n".encode() + body)


def _version(header: bytes, path: str | Path, kind: str) -> int:
    words = header.decode("ascii", errors="replace").split()
    if len(words) != 3 or words[0] != MAGIC or not words[2].isdecimal():
        raise InputError(f"{path} is not a sysselect model")
    if words[1] != kind:
        raise InputError(f"{path} is a {words[1]} model, and this needs a {kind} model")
    if int(words[2]) > FORMAT_VERSION:
        raise InputError(f"{path} has format {words[2]}, from a newer sysselect; this one reads up to {FORMAT_VERSION}")
    return int(words[2])


def _unpack(view: BinaryIO, limit: int) -> Any:
    with gzip.open(io.BytesIO(view.read(limit + 1))) as body:
        packed = body.read(limit + 1)
    require(len(packed) <= limit, "it expands far more than any model does")
    return msgspec.msgpack.decode(packed)


def restore(path: str | Path, kind: str, build: Callable[[Any], Stored]) -> Stored:
    """Read a model of some kind, in any released format. `build` types its plain data with `as_type`."""
    try:
        stored = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    try:
        with compressed(io.BytesIO(stored), str(path), "rb") as view:
            version = _version(view.readline(HEADER_BYTES), path, kind)
            data = _unpack(view, _size_limit(len(stored)))
        model = build(migrate(data, kind, version))
        check_stored(model)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each decompressor has error classes of its own, and the data may be anything.
        raise InputError(f"{path} is truncated or damaged: {str(error)[:200]}") from error
    return model

import gzip
import tracemalloc

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sysselect
from sysselect import InputError
from sysselect.model.migration import FORMAT_VERSION


def test_a_model_survives_a_round_trip_byte_for_byte(tuned, tmp_path):
    tuned.model.save(tmp_path / "first")
    sysselect.load_model(tmp_path / "first").save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data.replace(b" 2\n", b" 99\n", 1), "newer"),
        (lambda data: data.replace(b"selection", b"qe", 1), "a qe model"),
        (lambda data: b"\x80\x04pickle", "not a sysselect model"),
    ],
)
def test_a_spoilt_model_is_refused(tuned, tmp_path, spoil, message):
    tuned.model.save(path := tmp_path / "model")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        sysselect.load_model(path)


@given(st.binary(max_size=40))
def test_any_bytes_in_a_model_give_a_refusal(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "fuzzed.model"
    path.write_bytes(b"sysselect selection 1\n" + gzip.compress(body))
    with pytest.raises(InputError):
        sysselect.load_model(path)


def plain_data(path):
    header, _, body = path.read_bytes().partition(b"\n")
    return header + b"\n", msgspec.msgpack.decode(gzip.decompress(body))


def rewrite(path, header, data):
    path.write_bytes(header + gzip.compress(msgspec.msgpack.encode(data), 1))


def is_array(node):
    return isinstance(node, list) and len(node) == 3 and isinstance(node[2], bytes)


def places(node, path=()):
    """Every place in plain data, with only the first two members of long collections."""
    yield path, node
    if isinstance(node, dict | list) and not is_array(node):
        keys = list(node) if isinstance(node, dict) else range(len(node))
        for key in keys if len(keys) < 20 else keys[:2]:
            yield from places(node[key], (*path, key))


def mutations(node):
    """Wrong values that still have the right type, which is all that the types cannot catch."""
    if is_array(node):
        code, shape, data = node
        values = np.frombuffer(data, code).reshape(shape)
        wrong = [
            values[:-1],
            values[..., :0],
            values.ravel(),
            values[None],
            np.zeros_like(values),
            values.astype("<i4"),
        ]
        wrong.append(np.full_like(values, np.nan if values.dtype.kind == "f" else 2**31 - 1))
        return [[each.dtype.str, each.shape, each.tobytes()] for each in wrong]
    if isinstance(node, dict | list):
        return [type(node)(), None, True]
    return {float: [np.nan, -1e300, -1.0, 0.0], int: [-1, 0, 2**40], str: ["", "?"], bool: [not node]}.get(
        type(node), []
    )


def spoilt_copies(path):
    header, data = plain_data(path)
    for place, node in list(places(data))[1:]:
        parent = data
        for key in place[:-1]:
            parent = parent[key]
        for wrong in mutations(node):
            parent[place[-1]] = wrong
            rewrite(path, header, data)
            yield place
        parent[place[-1]] = node


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", ["selection", "qe"])
def test_a_model_with_any_one_wrong_value_works_or_is_refused(half, tmp_path, kind):
    dev = half("dev")
    systems = {name: dev.systems[name][:8] for name in ("chatty", "steady")}
    given = {"source": dev.source[:8], "documents": dev.documents[:8]}
    path = tmp_path / "model"
    if kind == "qe":
        sysselect.train_qe(systems, [dev.reference[:8]], features=["baseline", "pseudo"], output=path, **given)
    else:
        sysselect.tune(systems, [dev.reference[:8]], fuse=True, output=path, **given)
        given["fuse"] = True
    use = sysselect.predict_qe if kind == "qe" else sysselect.combine
    refused = 0
    for place in spoilt_copies(path):
        try:
            use(systems, model=path, **given)
        except InputError:
            refused += 1
        except Exception as error:
            pytest.fail(f"a wrong {place} gave {error!r}")
    assert refused > 100


def test_weights_that_are_not_numbers_are_refused(tuned, tmp_path):
    tuned.model.save(path := tmp_path / "model")
    header, data = plain_data(path)
    data["weights"]["posterior.gain"] = float("nan")
    rewrite(path, header, data)
    with pytest.raises(InputError, match="not a number"):
        sysselect.load_model(path)


def test_a_file_that_expands_hugely_is_refused_in_little_memory(tmp_path):
    header = f"sysselect selection {FORMAT_VERSION}\n".encode()
    (tmp_path / "model").write_bytes(header + gzip.compress(bytes(10**7)) * 100)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="expands"):
            sysselect.load_model(tmp_path / "model")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50_000_000


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_model_may_be_compressed_but_not_wrongly_named(tuned, tmp_path, suffix):
    tuned.model.save(tmp_path / f"real.{suffix}")
    assert sysselect.load_model(tmp_path / f"real.{suffix}").weights == tuned.model.weights
    tuned.model.save(tmp_path / "plain")
    with pytest.raises(InputError, match="damaged"):
        sysselect.load_model((tmp_path / "plain").rename(tmp_path / f"plain.{suffix}"))

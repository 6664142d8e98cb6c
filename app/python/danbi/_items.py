"""Takes any array-like as a port's items, unless that would change its kind or a value."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

Array = NDArray[Any]

# Numbers may move to a later kind, and never to an earlier one.
_KINDS = ("bool", "integer", "real", "complex")
_RANK_OF = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
_CLASSES = (bool | np.bool_, int | np.integer, float | np.floating, complex | np.complexfloating)
_CHUNK = 1 << 16


def checked_frames(data: Any, dtype: np.dtype[Any], subject: str) -> Array:
    """Gives `data` as frames by channels. It copies no array, and `assign` can convert all that it gives."""
    try:
        array = _as_array(data, dtype)
    except (TypeError, ValueError, RuntimeError) as fault:
        raise Error(f"{subject} takes an array of {dtype}, and this is none: {fault}") from None
    if array.ndim > 2:
        raise Error(f"{subject} takes the shape (frames,) or (frames, channels), not {array.shape}")
    array = array.reshape(-1, 1) if array.ndim < 2 else array
    if array.size > 0:
        _check(array, dtype, subject)
    return array


def assign(target: Array, source: Array) -> None:
    """Copies and converts. NumPy itself would match the fields of records by their place, not their name."""
    if target.dtype.names and target.dtype != source.dtype:
        for name in target.dtype.names:
            assign(target[name], source[name])
    elif target.dtype.kind == "S":
        np.copyto(target, _encoded(source))
    else:
        np.copyto(target, source, casting="unsafe")


def _as_array(data: Any, dtype: np.dtype[Any]) -> Array:
    if isinstance(data, bytes | bytearray):
        if data and dtype.itemsize > 1:  # Each byte would become an item of its own.
            raise ValueError("it is bytes, which numpy.frombuffer(data, dtype) turns into items")
        return np.frombuffer(data, np.uint8)
    if hasattr(data, "mask") and np.ma.is_masked(data):  # type: ignore[no-untyped-call]
        raise ValueError("it has masked values, which filled() replaces")
    if not isinstance(data, list | tuple | range):
        return np.asarray(data)
    if dtype.names:
        return np.array(_rows(list(data), dtype), _with_objects(dtype))
    array = np.asarray(data)
    # NumPy makes floats of integers that fit no one type, such as 2**63 and 1.
    return np.array(data, object) if dtype.kind in "iu" and array.dtype.kind == "f" else array


def _rows(data: Any, dtype: np.dtype[Any]) -> Any:
    """Checks lists of records, since NumPy would spread a lone number over all fields, or over an array."""
    if isinstance(data, list):
        return [_rows(each, dtype) for each in data]
    names = dtype.names or ()
    if isinstance(data, np.void) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, dict) and set(data) == set(names):
        data = tuple(data[name] for name in names)
    if not isinstance(data, tuple) or len(data) != len(names):
        raise ValueError(f"a record is a tuple or a dict of {', '.join(names)}, not {data!r:.80}")
    fields = []
    for name, value in zip(names, data):
        field = dtype[name]
        if field.base.names:
            value = _rows(list(value) if field.shape else value, field.base)
        if (len(value),) != field.shape if field.shape else not field.names and np.ndim(value) > 0:
            raise ValueError(f"the field '{name}' has the shape {field.shape}")
        fields.append(value)
    return tuple(fields)


def _with_objects(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Gives the same fields as Python's own numbers, which no conversion has touched yet."""
    if not dtype.names:
        return np.dtype(object)
    return np.dtype([(name, _with_objects(dtype[name].base), dtype[name].shape) for name in dtype.names])


def _check(array: Array, dtype: np.dtype[Any], subject: str) -> None:
    if dtype.names:
        if set(array.dtype.names or ()) != set(dtype.names):
            raise Error(
                f"{subject} takes records with the fields {', '.join(dtype.names)}, not {array.dtype}"
            )
        for name in dtype.names:
            field = f"the field '{name}' of {subject}"
            if array.dtype[name].shape != dtype[name].shape:
                raise Error(f"{field} has the shape {dtype[name].shape}, not {array.dtype[name].shape}")
            _check(array[name], dtype[name].base, field)
        return
    if dtype.kind in "SM":
        (_check_texts if dtype.kind == "S" else _check_times)(array, dtype, subject)
        return
    rank = _rank_of(array, f"{subject} takes {dtype}")
    if rank > _RANK_OF[dtype.kind]:
        given = f"{_KINDS[rank]} numbers" + ("" if array.dtype == object else f" ({array.dtype})")
        raise Error(f"{subject} takes {dtype}, and {given} would lose a part; convert them first")
    if not np.can_cast(array.dtype, dtype) and (misfit := _misfit(array, dtype)) is not None:
        raise Error(f"{subject} takes {dtype}, which cannot hold {misfit}")


def _encoded(texts: Array) -> Array:
    if texts.dtype.kind == "S":
        return texts
    encoded = [each.encode() if isinstance(each, str) else each for each in texts.flat]
    return np.array(encoded, "S").reshape(texts.shape)


def _check_texts(array: Array, dtype: np.dtype[Any], subject: str) -> None:
    if array.dtype.kind not in "SU" and not all(isinstance(each, str | bytes) for each in array.flat):
        raise Error(f"{subject} takes text, as str or bytes")
    room = dtype.itemsize - 1  # A zero ends the text.
    if (longest := int(np.char.str_len(_encoded(array)).max())) > room:
        raise Error(f"{subject} holds {room} bytes, and a text has {longest}")


def _check_times(array: Array, dtype: np.dtype[Any], subject: str) -> None:
    if array.dtype == dtype:
        return
    # NumPy would take a number for a time, and would wrap a year that does not fit.
    if array.dtype.kind != "M" and any(isinstance(each, _CLASSES) for each in array.flat):
        raise Error(f"{subject} takes times, such as numpy.datetime64, and no numbers")
    try:
        years = array.astype("M8[us]" if array.dtype.kind != "M" else array.dtype).astype("M8[Y]")
    except (TypeError, ValueError) as fault:
        raise Error(f"{subject} takes times: {fault}") from None
    if ((years < np.datetime64("1678")) | (years > np.datetime64("2261"))).any():
        raise Error(f"{subject} takes times from 1678 to 2261")


def _rank_of(array: Array, wanted: str) -> int:
    if array.dtype.kind in _RANK_OF:
        return _RANK_OF[array.dtype.kind]
    if array.dtype != object:
        raise Error(f"{wanted}, not {array.dtype}")
    rank = 0
    for each in set(map(type, array.flat)):
        ranks = [i for i, classes in enumerate(_CLASSES) if issubclass(each, classes)]
        if not ranks:
            raise Error(f"{wanted}, not {each.__name__}")
        rank = max(rank, ranks[0])
    return rank


def _misfit(array: Array, dtype: np.dtype[Any]) -> object:
    """Gives a value that lies outside the type's range, or None. Floats may round."""
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        ends = (int(array.min()), int(array.max()))
        return next((end for end in ends if not limits.min <= end <= limits.max), None)
    if array.dtype == object:
        try:
            array = array.astype(complex if dtype.kind == "c" else float)
        except OverflowError:
            return "such a large integer"
    if array.dtype.kind in "iu":
        return None
    step = max(_CHUNK * len(array) // array.size, 1)
    with np.errstate(all="ignore"):
        for start in range(0, len(array), step):
            chunk = array[start : start + step]
            overflows = np.isinf(chunk.astype(dtype))
            if overflows.any() and (overflows := overflows & np.isfinite(chunk)).any():
                return chunk[overflows][0]
    return None

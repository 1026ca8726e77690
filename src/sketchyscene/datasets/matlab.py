"""Masks in MATLAB 5 files."""

import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.errors import InputError

_TITLE = b"MATLAB 5.0 MAT-file, written by sketchyscene".ljust(116)
"""In place of SciPy's, which holds the time, so that the same scene gives the same bytes."""
_HEADER_BYTES, _TAG_BYTES = 128, 8
_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_MATRIX, _COMPRESSED = 14, 15
_NUMBER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
_NUMERIC_CLASSES, _COMPLEX = range(6, 16), 0x800
_PREAMBLE_BYTES = 512
"""Room for a matrix's flags, shape and name."""


def mat_bytes(key: str, array: NDArray[Any]) -> bytes:
    """A compressed file. SciPy's own compression takes three times as long on masks, which are all runs."""
    from scipy.io import savemat  # slow to import, and only writers need it

    buffer = BytesIO()
    by_column = cv2.transpose(array).T if array.dtype.kind == "u" else array
    savemat(buffer, {key: by_column})  # type: ignore[arg-type]
    plain = buffer.getbuffer()
    squeezer = zlib.compressobj(strategy=zlib.Z_RLE)
    element = squeezer.compress(plain[_HEADER_BYTES:]) + squeezer.flush()
    return _TITLE + plain[len(_TITLE) : _HEADER_BYTES] + struct.pack("=II", _COMPRESSED, len(element)) + element


def read_matrix(data: bytes, key: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """The real matrix of this name, which must have this shape.

    `scipy.io.loadmat` is not used: one damaged byte can crash the interpreter in it, and it unpacks without a limit.
    """
    order = _BYTE_ORDERS.get(data[_HEADER_BYTES - 4 : _HEADER_BYTES])
    if not order:
        raise InputError("is damaged, or is not in MATLAB's v5 to v7 format; save it with -v7")
    try:
        for kind, content in _elements(memoryview(data)[_HEADER_BYTES:], order):
            is_whole = True
            if kind == _COMPRESSED:
                unpacker = zlib.decompressobj()
                plain = unpacker.decompress(content, _PREAMBLE_BYTES + shape[0] * shape[1] * np.float64().nbytes)
                (kind, content), is_whole = next(_elements(memoryview(plain), order)), unpacker.eof
            if kind != _MATRIX:
                raise ValueError("it holds something other than variables")
            parts = _elements(content, order)
            flags, sides, name = (next(parts)[1] for _ in range(3))
            if name != key.encode():
                continue
            if (found := tuple(np.frombuffer(sides, order + "i4")[:_TAG_BYTES].tolist())) != shape:
                raise InputError(f"{key} is {found}, but the drawing is {shape}")
            (bits,) = struct.unpack_from(order + "I", flags)
            if bits & 0xFF not in _NUMERIC_CLASSES or bits & _COMPLEX:
                raise InputError(f"{key} is not a plain matrix of numbers")
            if not is_whole:  # the checksum comes last
                raise ValueError("it is cut short")
            kind, values = next(parts)
            return np.frombuffer(values, order + _NUMBER_TYPES[kind]).reshape(shape, order="F")
    except InputError:
        raise
    except (ValueError, KeyError, RuntimeError, StopIteration, struct.error, zlib.error):
        raise InputError("is damaged or cut short") from None
    raise InputError(f"has no {key}")


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each element's type and content."""
    while data:
        kind, length = struct.unpack_from(order + "II", data)
        if short_length := kind >> 16:  # up to four bytes lie in the tag itself
            yield kind & 0xFFFF, data[4:_TAG_BYTES][:short_length]
            length = 0
        else:
            yield kind, data[_TAG_BYTES : _TAG_BYTES + length]
        padding = 0 if kind == _COMPRESSED else -length % _TAG_BYTES
        data = data[_TAG_BYTES + length + padding :]

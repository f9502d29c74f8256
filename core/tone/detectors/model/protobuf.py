"""Enough of protocol buffers to take an ONNX file apart in place.

The `onnx` package would add over a second to every start, and copy the 90 MB twice.
"""

from collections.abc import Iterator


def values(message: memoryview, number: int) -> list[memoryview]:
    return [value for each, _, value in _fields(message) if each == number]


def texts(message: memoryview, number: int) -> list[str]:
    return [str(value, "utf-8") for value in values(message, number)]


def integers(message: memoryview, number: int) -> list[int]:
    return [_varint(value, 0)[0] for value in values(message, number)]


def without(message: memoryview, *numbers: int) -> bytes:
    return b"".join(whole for each, whole, _ in _fields(message) if each not in numbers)


def field(number: int, value: bytes | memoryview | int) -> bytes:
    if isinstance(value, int):
        return _as_varint(number << 3) + _as_varint(value)
    return _as_varint(number << 3 | 2) + _as_varint(len(value)) + value


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Each field's number, all its bytes, and its value: an integer or a string of bytes."""
    end = 0
    while (begin := end) < len(message):
        key, start = _varint(message, begin)
        value, end = _varint(message, start)
        if key & 7 == 2:  # the value was a length, and that many bytes follow
            start, end = end, end + value
        if end > len(message):
            raise ValueError("This protocol buffer was cut short.")
        yield key >> 3, message[begin:end], message[start:end]


def _varint(data: memoryview, start: int) -> tuple[int, int]:
    """The integer at `start`, and where it ends."""
    value = 0
    for i, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            return value, start + i + 1
    raise ValueError("This is not a protocol buffer.")


def _as_varint(value: int) -> bytes:
    rest, low = divmod(value, 0x80)
    return bytes([low | 0x80]) + _as_varint(rest) if rest else bytes([low])

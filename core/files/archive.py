"""Open a zip, whether an export or a workbook, with limits that stop a zip bomb."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from core.errors import InputError

# Rows of text stay well under this, however alike they are. A zip bomb reaches 1,000.
MOST_GROWTH = 200
_HARMLESS_BYTES = 20_000_000
_ENCRYPTED = 0x1


def open_zip(file: IO[bytes], advice: str) -> ZipFile:
    try:
        # Slack writes its names in UTF-8, and does not say so.
        return ZipFile(file, metadata_encoding="utf-8")
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"from its first bytes: it is damaged or misnamed. {advice}") from None


def require_unpackable(members: Collection[ZipInfo], most_bytes: int) -> None:
    """Refuse members that are encrypted or too large.

    Nothing needs unpacking for this, since a member never yields more than its stated size.
    """
    for member in members:
        # The other methods unpack a whole block at once, whatever size is stated.
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(
                f"{member.filename}: it has a password or an unusual compression. Unpack it first."
            )
    # Members that start at one place share their packed bytes.
    packed = sum({member.header_offset: member.compress_size for member in members}.values())
    unpacked = sum(member.file_size for member in members)
    if unpacked > min(most_bytes, max(_HARMLESS_BYTES, MOST_GROWTH * packed)):
        raise InputError(
            f"once unpacked: it is too large, at {unpacked // 10**6:,} MB. The limit is "
            f"{most_bytes // 10**6:,} MB, and {MOST_GROWTH} times its packed size."
        )


@contextmanager
def open_member(archive: ZipFile, member: ZipInfo) -> Iterator[IO[bytes]]:
    try:
        with archive.open(member) as file:
            yield file
    except (BadZipFile, EOFError, NotImplementedError, zlib.error):
        raise InputError("while unpacking: the zip is damaged. Download it again.") from None
